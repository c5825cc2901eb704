//! Reads the browser's selection as places in the log, so that copying takes the text from the data.

use buildfold_core::view::{Extent, Frame};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Node};

use crate::glue;

/// A row that the selection starts or ends in.
pub struct End {
    pub row: Element,
    /// A line, and a byte of it.
    pub place: (u32, u32),
}

/// What the reader has chosen in the pane inside `root`: the selection, else the marked lines.
pub fn chosen(root: &Element, frame: &Frame) -> Option<Extent> {
    let selected = ends(root).filter(|[start, end]| start.place != end.place);
    let marked = frame.mark.map(|(first, last)| Extent::Lines(first, last));
    selected.map(|[start, end]| Extent::Between(start.place, end.place)).or(marked)
}

/// Both ends of a selection among the rows inside `root`.
pub fn ends(root: &Element) -> Option<[End; 2]> {
    let rows = root.query_selector(".rows").ok()??;
    let [start, start_offset, end, end_offset] = &glue::selection_ends(&rows.get_root_node())[..] else { return None };
    let find = |node: &JsValue, offset: &JsValue| end_at(&rows, node.dyn_ref()?, offset.as_f64()? as u32);
    match (find(start, start_offset), find(end, end_offset)) {
        (Some(start), Some(end)) => Some([start, end]),
        // The other end has run out of the rows, into a spacer or a neighbour.
        (Some(start), None) => Some([start, edge(rows.last_element_child()?, u32::MAX)?]),
        (None, Some(end)) => Some([edge(rows.first_element_child()?, 0)?, end]),
        (None, None) => None,
    }
}

/// Whether any text on the page is selected.
pub fn is_range() -> bool {
    glue::window().get_selection().ok().flatten().is_some_and(|selection| selection.type_() == "Range")
}

pub fn clear_selection() {
    if let Ok(Some(selection)) = glue::window().get_selection() {
        selection.remove_all_ranges().ok();
    }
}

fn end_at(rows: &Element, node: &Node, offset: u32) -> Option<End> {
    if rows.is_same_node(Some(node)) {
        let later = std::iter::successors(node.first_child(), Node::next_sibling).skip(offset as usize);
        return edge(later.filter_map(|child| child.dyn_into().ok()).next()?, 0);
    }
    let element = node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element())?;
    let row = element.closest(".row").ok()?.filter(|row| rows.contains(Some(row)))?;
    let Some(text) = row.query_selector(".text").ok()? else { return edge(row, 0) };
    let before = glue::document().create_range().ok()?;
    before.select_node_contents(&text).ok()?;
    if before.compare_point(node, offset).ok()? <= 0 {
        before.set_end(node, offset).ok()?;
    }
    edge(row, number(&text, "data-start").unwrap_or(0) + String::from(before.to_string()).len() as u32)
}

fn edge(row: Element, byte: u32) -> Option<End> {
    let place = match number(&row, "data-line") {
        Some(line) => (line, byte),
        None => (number(&row, "data-first")?, 0),
    };
    Some(End { row, place })
}

fn number(element: &Element, attribute: &str) -> Option<u32> {
    element.get_attribute(attribute)?.parse().ok()
}
