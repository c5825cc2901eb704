//! Reads the browser's selection as places in the log, so that copying takes the text from the data.

use buildfold_core::view::{Extent, Frame, Row};
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use crate::glue;

/// A row that the selection starts or ends in.
#[derive(Clone, PartialEq)]
pub struct End {
    pub row_index: u32,
    pub row: Row,
    /// A line, and a byte of it.
    pub place: (u32, u32),
}

/// Both ends of a selection in `rows`, whose children are the `drawn` rows with their indices.
pub fn ends(rows: &Element, drawn: &[(u32, &Row)]) -> Option<[End; 2]> {
    let [start, start_offset, end, end_offset] = &glue::selection_ends(&rows.get_root_node())[..] else { return None };
    let find = |node: &wasm_bindgen::JsValue, offset: &wasm_bindgen::JsValue| {
        end_at(rows, drawn, node.dyn_ref()?, offset.as_f64()? as u32)
    };
    match (find(start, start_offset), find(end, end_offset)) {
        (Some(start), Some(end)) => Some([start, end]),
        // The other end has run out of the rows, into a spacer or a neighbour.
        (Some(start), None) => Some([start, edge(*drawn.last()?, u32::MAX)]),
        (None, Some(end)) => Some([edge(*drawn.first()?, 0), end]),
        (None, None) => None,
    }
}

/// What Ctrl-C copies: the selection, else the marked lines.
pub fn extent(ends: Option<&[End; 2]>, frame: &Frame) -> Option<Extent> {
    let selected = ends
        .filter(|[start, end]| start.place != end.place)
        .map(|[start, end]| Extent::Between(start.place, end.place));
    selected.or(frame.mark.map(Extent::lines))
}

fn end_at(rows: &Element, drawn: &[(u32, &Row)], node: &Node, offset: u32) -> Option<End> {
    if rows.is_same_node(Some(node)) {
        let index = std::iter::successors(node.first_child(), Node::next_sibling)
            .take(offset as usize)
            .filter(|child| child.has_type::<Element>())
            .count();
        return drawn.get(index).map(|&row| edge(row, 0));
    }
    let element = node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element())?;
    let row = element.closest(".row").ok()?.filter(|row| rows.contains(Some(row)))?;
    let index = std::iter::successors(row.previous_element_sibling(), Element::previous_element_sibling).count();
    let Some(text) = row.query_selector(".text").ok()? else { return Some(edge(*drawn.get(index)?, 0)) };
    let before = glue::document().create_range().ok()?;
    before.select_node_contents(&text).ok()?;
    if before.compare_point(node, offset).ok()? <= 0 {
        before.set_end(node, offset).ok()?;
    }
    let start = text.get_attribute("data-start").and_then(|start| start.parse().ok()).unwrap_or(0);
    Some(edge(*drawn.get(index)?, start + String::from(before.to_string()).len() as u32))
}

fn edge((row_index, row): (u32, &Row), byte: u32) -> End {
    let place = match row {
        Row::Line(line) => (line.number, byte),
        Row::Gap(gap) => (gap.first, 0),
        Row::Header(header) => (header.first_line, 0),
    };
    End { row_index, row: row.clone(), place }
}
