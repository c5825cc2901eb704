//! Measures and moves the scrolling element.

use buildfold_core::view::geometry::{ROW_PX, Spacers};
use buildfold_core::view::{Alignment, Frame, Jump};
use wasm_bindgen::JsCast;
use web_sys::{HtmlCollection, HtmlElement};

/// The pane's elements, with the frame that they show.
pub struct Scroller<'a> {
    pub element: HtmlElement,
    pub rows: HtmlElement,
    pub frame: &'a Frame,
    /// How many pinned rows stand before the frame's own.
    pub pinned_above: u32,
}

/// What is at the top of the pane.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub row: u32,
    /// How much of the row is above the top edge.
    pub fraction: f64,
    /// Where the pane is if that is not among the rows.
    pub edge: Option<Edge>,
}

#[derive(Clone, Copy)]
pub enum Edge {
    /// In what stands above the rows, or at the very top.
    Start(f64),
    /// At its very end, among rows that are not drawn yet.
    End,
}

impl Anchor {
    pub fn at(row: u32) -> Self {
        Self { row, fraction: 0.0, edge: None }
    }
}

impl Scroller<'_> {
    pub fn top(&self) -> f64 {
        // web-sys rounds it, which would make rows jitter at fractional zoom.
        js_sys::Reflect::get(&self.element, &"scrollTop".into()).ok().and_then(|top| top.as_f64()).unwrap_or(0.0)
    }

    pub fn rows_in_sight(&self) -> u32 {
        (f64::from(self.element.client_height()) / ROW_PX).ceil() as u32 + 1
    }

    pub fn anchor(&self) -> Anchor {
        let (top, spacers) = (self.top(), Spacers::around(self.frame));
        let is_at_end =
            top > 0.0 && top + f64::from(self.element.client_height()) + 2.0 >= f64::from(self.element.scroll_height());
        if is_at_end && spacers.below > 0.0 {
            let row = self.frame.total_rows.saturating_sub(self.rows_in_sight());
            return Anchor { edge: Some(Edge::End), ..Anchor::at(row) };
        }
        let above_rows = self
            .rows
            .previous_element_sibling()
            .map_or(0, |spacer| spacer.unchecked_into::<HtmlElement>().offset_top());
        if top <= above_rows.into() {
            return Anchor { edge: Some(Edge::Start(top)), ..Anchor::at(0) };
        }
        if let Some(row) = spacers.row_at(top - f64::from(above_rows), self.rows.offset_height().into()) {
            return Anchor { fraction: row.fract(), ..Anchor::at(row as u32) };
        }
        let (mut low, mut high) = (self.frame.first_row, self.frame.first_row + self.frame.rows.len() as u32);
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.extent(middle).is_some_and(|(start, _)| start <= top + 0.5) { low = middle } else { high = middle }
        }
        let fraction = self.extent(low).map_or(0.0, |(start, height)| (top - start) / height);
        Anchor { fraction, ..Anchor::at(low) }
    }

    /// Puts the anchor back at the top, if its row is drawn.
    pub fn restore(&self, anchor: Anchor) {
        match (anchor.edge, self.extent(anchor.row)) {
            (Some(Edge::Start(top)), _) => self.scroll_to(top),
            (Some(Edge::End), _) => self.scroll_to(self.element.scroll_height().into()),
            (None, Some((start, height))) => self.scroll_to(start + anchor.fraction * height),
            (None, None) => {}
        }
    }

    pub fn jump(&self, jump: Jump, before: Anchor) {
        match jump.alignment {
            Alignment::Kept => self.restore(Anchor { fraction: before.fraction, ..Anchor::at(jump.row) }),
            Alignment::Start => {
                self.element.set_scroll_left(0);
                self.scroll_to(0.0);
            }
            Alignment::Top => {
                self.element.set_scroll_left(0);
                self.restore(Anchor::at(jump.row));
            }
            Alignment::Middle => _ = self.centre(jump.row),
        }
    }

    /// Also brings a hit or a message that lies deep in the line into sight.
    fn centre(&self, row: u32) -> Option<()> {
        const ABOVE: f64 = 0.4;
        let (start, _) = self.extent(row)?;
        let (row, pane) = (self.row(row)?, self.element.get_bounding_client_rect());
        let focus = [".current", ".focus"]
            .iter()
            .find_map(|class| row.query_selector(class).ok()?)
            .map(|focus| focus.get_bounding_client_rect());
        let depth = focus.as_ref().map_or(0.0, |focus| focus.top() - row.get_bounding_client_rect().top());
        let left = focus.map_or(0.0, |focus| focus.left() - pane.left() + self.element.scroll_left() as f64);
        let width = f64::from(self.element.client_width());
        let wraps = row.matches(".marked, .is-cause, .wrap .row") == Ok(true);
        self.element.set_scroll_left(if left > width * 0.85 && !wraps { left - width * ABOVE } else { 0.0 } as _);
        self.scroll_to(start + depth - (f64::from(self.element.client_height()) * ABOVE / ROW_PX).floor() * ROW_PX);
        Some(())
    }

    /// Setting the position interrupts smooth scrolling, so it is set only if it is off.
    pub fn scroll_to(&self, top: f64) {
        if (top - self.top()).abs() >= 1.0 {
            js_sys::Reflect::set(&self.element, &"scrollTop".into(), &top.into()).ok();
        }
    }

    /// Where a drawn row starts in the scrolled content, and its height.
    fn extent(&self, row: u32) -> Option<(f64, f64)> {
        self.row(row).map(|row| (row.offset_top().into(), f64::from(row.offset_height()).max(1.0)))
    }

    fn row(&self, row: u32) -> Option<HtmlElement> {
        let index = row.checked_sub(self.frame.first_row).filter(|&index| (index as usize) < self.frame.rows.len())?;
        let children: HtmlCollection = self.rows.children();
        children.item(self.pinned_above + index).map(JsCast::unchecked_into)
    }
}
