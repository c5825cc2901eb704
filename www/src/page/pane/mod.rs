//! The log pane. Only the rows of the last frame are in the page; see `geometry` for how it scrolls.

mod bars;
mod copying;
mod focus;
mod overview;
mod rows;
mod scroller;
mod selection;

use std::time::Duration;

use buildfold_core::report::overview::Overview;
use buildfold_core::view::geometry::Spacers;
use buildfold_core::view::{Action, Extent, Filter, Frame, Jump, Row};
pub use focus::focus;
use focus::tab_to_rows_in_sight;
use gloo_events::{EventListener, EventListenerOptions};
use scroller::{Anchor, Scroller};
pub use selection::{chosen, clear_selection};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use crate::client::Client;
use crate::glue;
use crate::shared::Shared;
use crate::state::{self, Send};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub frame: Shared<Frame>,
    pub overview: Option<Shared<Overview>>,
    pub unfinished_line: Option<String>,
    pub epoch: u32,
    pub wrap: bool,
    pub filter: Filter,
    /// The log's name, if one is open.
    pub name: Option<String>,
    /// What the sender of a link says about the marked rows.
    pub note: Option<String>,
    /// A browser forgets how far an element was scrolled each time this grows.
    pub attachments: u32,
    pub is_page: bool,
    pub client: Shared<Client>,
    pub send: Send,
}

pub struct Pane {
    element: NodeRef,
    rows: NodeRef,
    /// What is on screen, which lags behind the properties during an update.
    drawn: Shared<Frame>,
    epoch: u32,
    /// Rows out of sight in which the selection ends, with their indices, in order.
    pinned: Vec<(u32, Row)>,
    /// The place to keep through the update under way.
    anchor: Option<Anchor>,
    /// Where the pane was last seen to be.
    last_anchor: Option<Anchor>,
    /// The last jump, until the pane has been seen where it led.
    last_jump: Option<Jump>,
    /// Whether the pane has been hidden or moved since it was last placed, so that it cannot be measured.
    is_adrift: bool,
    /// Where the pane itself last scrolled to; any other position is the reader's doing.
    own_top: f64,
    /// Keeps the pane from snapping left when its widest row scrolls away.
    min_width: f64,
    /// Whether a jump is still to be painted, before which no margin rows are asked for.
    is_settling: bool,
    /// The line number that was last clicked without shift.
    clicked: Option<u32>,
    /// A copy event cannot wait, so the selected text is fetched ahead of it.
    fetched: Option<(Extent, String)>,
    resizes: Option<(ResizeObserver, Closure<dyn Fn()>)>,
    _copies: EventListener,
}

pub enum Message {
    Scrolled,
    Resized,
    Settled,
    Clicked(MouseEvent),
    Key(KeyboardEvent),
    Selected,
    Fetched(Extent, String),
}

impl Component for Pane {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (scope, send, is_page) = (context.link().clone(), context.props().send.clone(), context.props().is_page);
        let copies = EventListener::new_with_options(
            &glue::document(),
            "copy",
            EventListenerOptions::enable_prevent_default(),
            move |event| {
                let unfetched = scope.get_component().and_then(|pane| pane.copy(event.unchecked_ref(), is_page));
                if let Some(extent) = unfetched {
                    send.emit(state::Message::Copy(extent));
                }
            },
        );
        Self {
            element: NodeRef::default(),
            rows: NodeRef::default(),
            drawn: context.props().frame.clone(),
            epoch: 0,
            pinned: Vec::new(),
            anchor: None,
            last_anchor: None,
            last_jump: None,
            is_adrift: false,
            own_top: 0.0,
            min_width: 0.0,
            is_settling: false,
            clicked: None,
            fetched: None,
            resizes: None,
            _copies: copies,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        match message {
            Message::Resized | Message::Settled | Message::Scrolled if self.is_adrift || !self.is_laid_out() => {
                (self.is_adrift, self.is_settling) = (true, false);
                return self.is_laid_out();
            }
            Message::Resized if self.is_settling => {}
            Message::Settled => {
                self.is_settling = false;
                return self.report(props, false);
            }
            Message::Scrolled | Message::Resized => return self.report(props, matches!(message, Message::Scrolled)),
            Message::Clicked(event) => drop(self.click(&event, &props.send)),
            // The browser animates these, and would be interrupted by each frame on the way.
            Message::Key(event) => match (&*event.key(), self.scroller()) {
                ("Home", Some(scroller)) => scroller.scroll_to(0.0),
                ("End", Some(scroller)) => scroller.scroll_to(scroller.element.scroll_height().into()),
                _ => {}
            },
            Message::Selected => self.fetch_selection(context),
            Message::Fetched(extent, text) => self.fetched = Some((extent, text)),
        }
        false
    }

    fn changed(&mut self, context: &Context<Self>, before: &Props) -> bool {
        let frame = &context.props().frame;
        // Measuring makes the browser lay the old rows out, which a jump has no use for.
        let is_placed_anew = *frame != self.drawn
            && frame.jump.is_some_and(|jump| jump.alignment != buildfold_core::view::Alignment::Kept);
        self.is_adrift |= before.attachments != context.props().attachments;
        self.anchor = self.anchor.or_else(|| {
            self.scroller().filter(|_| !is_placed_anew && !self.is_adrift).map(|scroller| scroller.anchor())
        });
        let window = frame.first_row..frame.first_row + frame.rows.len() as u32;
        let is_same_rows = frame.total_rows >= self.drawn.total_rows && context.props().epoch == self.epoch;
        let mut pinned = if is_same_rows { self.selected_rows() } else { Vec::new() };
        pinned.retain(|(index, own)| {
            !window.contains(index) && frame.rows.iter().all(|row| rows::key(row) != rows::key(own))
        });
        pinned.dedup_by_key(|(index, _)| *index);
        if before.name != context.props().name || is_placed_anew || context.props().wrap {
            (self.min_width, self.fetched) = (0.0, None);
        }
        (self.drawn, self.pinned) = (frame.clone(), pinned);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, scope, frame) = (context.props(), context.link(), &*self.drawn);
        let spacers = Spacers::around(frame);
        let window = frame.first_row..frame.first_row + frame.rows.len() as u32;
        let time_width = frame
            .rows
            .iter()
            .filter_map(|row| if let Row::Line(line) = row { line.time.as_ref() } else { None })
            .map(String::len)
            .max();
        let widths = format!(
            "--digits:{};--time:{}",
            frame.line_count.max(100).ilog10() + 1,
            time_width.map_or(0, |width| width.max(5) + 2)
        );
        let onkeydown = scope.batch_callback(|event: KeyboardEvent| {
            if event.key() == "Tab" && !event.shift_key() {
                tab_to_rows_in_sight(&event);
            }
            matches!(&*event.key(), "Home" | "End").then(|| {
                event.prevent_default();
                Message::Key(event)
            })
        });
        let first_marked =
            window.clone().zip(&frame.rows).find(|(_, row)| rows::starts_mark(row, frame.mark)).map(|(index, _)| index);
        let note_at = |index: u32| props.note.as_deref().filter(|_| first_marked == Some(index));
        html! {
            <main class="pane" inert={props.name.is_none()}>
                { bars::top(frame, props.name.as_deref().unwrap_or_default(), &props.filter, &props.send) }
                <div class={classes!("scroller", props.wrap.then_some("wrap"), (self.min_width > 0.0).then_some("panned"))} ref={&self.element} ~style={widths} tabindex="0" role="region" aria-label="Log"
                    onscroll={scope.callback(|_| Message::Scrolled)} onclick={scope.callback(Message::Clicked)}
                    onmouseup={scope.callback(|_| Message::Selected)} {onkeydown}>
                    { props.overview.as_ref().map(|overview| overview::view(overview, &props.send)) }
                    <div ~style={format!("height:{}px;width:{}px", spacers.above as u32, self.min_width as u32)} />
                    <div class="rows" role="list" ref={&self.rows}>
                        { for self.drawn_rows().into_iter().map(|(index, row)| rows::view(row, note_at(index), !window.contains(&index), &props.send)) }
                    </div>
                    <div ~style={format!("height:{}px", spacers.below as u32)} />
                    if let Some(text) = &props.unfinished_line {
                        <div class="row line unfinished"><span class="gutter" /><span class="text">{ text }</span></div>
                    }
                </div>
                { bars::strip(&self.drawn, &props.send) }
                { bars::marked(frame, &props.send) }
            </main>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        const MARGIN_DELAY: Duration = Duration::from_millis(60);
        let (props, mut anchor) = (context.props(), self.anchor.take());
        let mut jump = self.drawn.jump.filter(|_| self.epoch != props.epoch);
        self.epoch = props.epoch;
        self.last_jump = jump.or(self.last_jump);
        if self.is_adrift && self.is_laid_out() {
            (jump, anchor, self.is_adrift) = (self.last_jump, self.last_anchor, false);
        }
        self.is_adrift |= jump.is_some() && !self.is_laid_out();
        let Some(scroller) = self.scroller() else { return };
        if is_first {
            let on_resize = context.link().callback(|()| Message::Resized);
            let on_resize = Closure::<dyn Fn()>::new(move || on_resize.emit(()));
            let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).expect("every browser has one");
            observer.observe(&scroller.element);
            self.resizes = Some((observer, on_resize));
            return;
        }
        let top_before = anchor.map(|_| scroller.top());
        match (jump, anchor) {
            (Some(jump), _) => scroller.jump(jump, anchor.unwrap_or(Anchor::at(0))),
            (None, Some(anchor)) => scroller.restore(anchor),
            (None, None) => return,
        }
        let top = scroller.top();
        if props.is_page && props.name.is_some() && glue::is_focus_free() {
            scroller.element.focus().ok();
        }
        if top_before != Some(top) {
            self.own_top = top;
        }
        if jump.is_some() {
            self.is_settling = true;
            context.link().send_future(async {
                yew::platform::time::sleep(MARGIN_DELAY).await;
                Message::Settled
            });
        } else if anchor.is_some() {
            context.link().send_message(Message::Resized);
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        if let Some((observer, _)) = &self.resizes {
            observer.disconnect();
        }
    }
}

impl Pane {
    fn is_laid_out(&self) -> bool {
        self.element.cast::<Element>().is_some_and(|element| element.client_height() > 0)
    }

    fn scroller(&self) -> Option<Scroller<'_>> {
        let pinned_above = self.pinned.iter().filter(|(index, _)| *index < self.drawn.first_row).count() as u32;
        Some(Scroller { element: self.element.cast()?, rows: self.rows.cast()?, frame: &self.drawn, pinned_above })
    }

    /// The rows in the page, in order, with their indices.
    fn drawn_rows(&self) -> Vec<(u32, &Row)> {
        let mut rows: Vec<_> = (self.drawn.first_row..).zip(&self.drawn.rows).collect();
        for (own, row) in &self.pinned {
            rows.insert(rows.partition_point(|(index, _)| index < own), (*own, row));
        }
        rows
    }

    /// Tells the worker what is in sight. Returns whether the pane must be drawn again.
    fn report(&mut self, props: &Props, has_scrolled: bool) -> bool {
        let Some(scroller) = self.scroller() else { return false };
        let (anchor, rows, top) = (scroller.anchor(), scroller.rows_in_sight(), scroller.top());
        let left = scroller.element.scroll_left() as f64;
        let min_width = if left > 0.0 { left + f64::from(scroller.element.client_width()) } else { 0.0 };
        let has_panned = (std::mem::replace(&mut self.min_width, min_width) > 0.0) != (min_width > 0.0);
        let by_reader = has_scrolled && (top - self.own_top).abs() > 2.0;
        // The scroll event of the pane's own jump must not bring the margin rows forward.
        if has_scrolled && !by_reader {
            return has_panned;
        }
        if by_reader {
            self.own_top = f64::NEG_INFINITY;
        }
        (self.last_anchor, self.last_jump) = (Some(anchor), None);
        props.send.emit(state::Message::Scrolled { epoch: self.epoch, top_row: anchor.row, rows, by_reader });
        has_panned
    }

    /// A click on a line number marks the line. With shift, or as the second tap, it marks the range from the last one.
    fn click(&mut self, event: &MouseEvent, send: &Send) -> Option<()> {
        let target = event.target_dyn_into::<Element>()?;
        if target.matches(".folder") == Ok(true) && !selection::is_range() {
            send.emit(state::Message::Act(Action::ToggleFolders));
        }
        let line = target.get_attribute("data-number")?.parse().ok()?;
        let is_tap = js_sys::Reflect::get(event, &"pointerType".into()).is_ok_and(|kind| kind == "touch");
        let marked = self.drawn.mark.filter(|(first, last)| event.shift_key() || (is_tap && first == last));
        let from =
            marked.map(|(first, last)| self.clicked.filter(|clicked| [first, last].contains(clicked)).unwrap_or(first));
        self.clicked = from.or(Some(line));
        clear_selection();
        send.emit(state::Message::Act(Action::Mark(from.unwrap_or(line), line)));
        Some(())
    }
}
