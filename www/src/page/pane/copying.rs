//! Copies the selection from the log's data, not from the rows that happen to be drawn.

use buildfold_core::view::{Extent, Row};
use buildfold_www::protocol::Request;
use web_sys::{ClipboardEvent, Element};
use yew::Context;

use super::selection::{self, End};
use super::{Message, Pane};
use crate::keys;

impl Pane {
    /// The rows in which the selection starts and ends, with their indices.
    pub(super) fn selected_rows(&self) -> Vec<(u32, Row)> {
        let drawn = self.drawn_rows();
        let row_of = |end: End| {
            let above = std::iter::successors(end.row.previous_element_sibling(), Element::previous_element_sibling);
            drawn.get(above.count()).map(|&(index, row)| (index, row.clone()))
        };
        let ends = self.element.cast().and_then(|element| selection::ends(&element));
        ends.into_iter().flatten().filter_map(row_of).collect()
    }

    pub(super) fn fetch_selection(&self, context: &Context<Self>) {
        const MAX_LINES_AHEAD: u32 = 50_000;
        let extent = self.element.cast().and_then(|element| selection::chosen(&element, &self.drawn));
        if let Some(extent @ (Extent::Between((from, _), (to, _)) | Extent::Lines(from, to))) = extent
            && from.abs_diff(to) < MAX_LINES_AHEAD
        {
            let text = context.props().client.0.ask(Request::Text(extent.clone()), Vec::new());
            context.link().send_future_batch(async {
                text.await.ok().and_then(|text| text.as_string()).map(|text| Message::Fetched(extent, text))
            });
        }
    }

    /// Fills a copy event if it is the pane's and the text is at hand; returns what to copy if it is not at hand.
    pub(super) fn copy(&self, event: &ClipboardEvent, is_page: bool) -> Option<Extent> {
        let element = self.element.cast::<Element>()?;
        let ends = selection::ends(&element);
        let has_other_selection = ends.is_none() && selection::is_range();
        let is_own = ends.is_some() || is_page || element.closest(".app:focus-within").ok()?.is_some();
        if keys::is_in_field(event) || has_other_selection || !is_own {
            return None;
        }
        let extent = selection::chosen(&element, &self.drawn)?;
        let Some((_, text)) = self.fetched.as_ref().filter(|(fetched, _)| *fetched == extent) else {
            return Some(extent);
        };
        event.clipboard_data()?.set_data("text/plain", text).ok();
        event.prevent_default();
        None
    }
}
