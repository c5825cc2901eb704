//! Copies the selection from the log's data, not from the rows that happen to be drawn.

use buildfold_core::view::Extent;
use buildfold_www::protocol::Request;
use web_sys::{ClipboardEvent, Element};
use yew::Context;

use super::selection::{self, End};
use super::{Message, Pane};
use crate::{glue, keys};

impl Pane {
    pub(super) fn selection(&self) -> Option<[End; 2]> {
        selection::ends(&self.rows.cast::<Element>()?, &self.drawn_rows())
    }

    pub(super) fn fetch_selection(&self, context: &Context<Self>) {
        const MAX_LINES_AHEAD: u32 = 50_000;
        let extent = selection::extent(self.selection().as_ref(), &self.drawn);
        if let Some(extent @ Extent::Between(from, to)) = extent
            && from.0.abs_diff(to.0) < MAX_LINES_AHEAD
        {
            let text = context.props().client.ask(Request::Text(extent.clone()), Vec::new());
            context.link().send_future_batch(async {
                text.await.ok().and_then(|text| text.as_string()).map(|text| Message::Fetched(extent, text))
            });
        }
    }

    /// Fills a copy event if it is the pane's and the text is at hand; returns what to copy if it is not at hand.
    pub(super) fn copy(&self, event: &ClipboardEvent, is_page: bool) -> Option<Extent> {
        let (ends, element) = (self.selection(), self.element.cast::<Element>()?);
        let has_other_selection = ends.is_none() && glue::window().get_selection().ok()??.type_() == "Range";
        let is_own = ends.is_some() || is_page || element.matches(":focus-within").ok()?;
        if keys::is_in_field(event) || has_other_selection || !is_own {
            return None;
        }
        let extent = selection::extent(ends.as_ref(), &self.drawn)?;
        let Some((_, text)) = self.fetched.as_ref().filter(|(fetched, _)| *fetched == extent) else {
            return Some(extent);
        };
        event.clipboard_data()?.set_data("text/plain", text).ok();
        event.prevent_default();
        None
    }
}
