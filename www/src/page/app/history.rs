//! Going from place to place: by a link, through the browser's history, or back to a log that was replaced.

use buildfold_core::report::link::Link;
use buildfold_www::protocol::{Arrival, Document, Place, Refusal, Request};
use wasm_bindgen::JsValue;

use super::App;
use crate::address::{self, Shown};
use crate::client::Answer;
use crate::glue;
use crate::shared::Shared;
use crate::state::{Message, Reply};

/// More than the worker keeps.
const MAX_LEFT: usize = 60;

/// A log that has left the screen, and what the page knew of it.
pub struct Left {
    origin: u32,
    name: String,
    is_held: bool,
    /// The origin of the log that the reader opened in its place.
    replaced_by: Option<u32>,
}

impl App {
    pub(super) fn take_place(&mut self, place: Shared<Place>) {
        if self.is_page() && self.state.document.is_some() {
            address::show(&place);
        }
        if !place.link.is_at_same_place(&self.state.place.link) {
            let [first, last] =
                place.link.lines.map_or([JsValue::NULL; 2], |(first, last)| [first.into(), last.into()]);
            let fragment = format!("#{}", place.link).into();
            self.announce("selection", &[("fragment", fragment), ("first_line", first), ("last_line", last)]);
        }
        self.state.place = place;
    }

    /// Goes where a script or an attribute says.
    pub(super) fn follow(&mut self, link: Link, reply: Reply) {
        if let (Some(underway), None) = (&mut self.underway, &reply) {
            underway.link = Some(link);
            return;
        }
        let has_log = self.state.document.is_some() || self.state.progress.is_some() || link.excerpt.is_some();
        if has_log || reply.is_some() {
            self.go(Request::Follow(link, Arrival::Adjusted), reply);
        }
    }

    pub(super) fn visit(&mut self, link: Link) {
        self.state.is_panel_open = false;
        self.go(Request::Follow(link, Arrival::Jumped), None);
    }

    /// Catches up with the address bar, after Back, Forward or an edit of its fragment.
    pub(super) fn follow_step(&mut self) {
        let link = address::link();
        match address::shown() {
            Shown::Log(step) => {
                if step.origin != self.state.place.step.origin {
                    self.leave_opening();
                }
                self.go(Request::Return(step, link), None);
            }
            _ if self.names_other_log() => self.open_named_log(),
            Shown::LostLog(fingerprint) if fingerprint != self.state.place.step.fingerprint => {
                self.send.emit(Message::failure("that log is no longer kept; open it again"));
            }
            _ if self.state.document.is_none() && self.state.progress.is_none() && link.excerpt.is_none() => {}
            _ => self.go(Request::Follow(link, Arrival::Linked), None),
        }
    }

    fn names_other_log(&self) -> bool {
        let named = self.is_page().then(|| address::parameter("log")).flatten();
        named.is_some() && named != self.state.place.log && self.underway.is_none()
    }

    pub(super) fn undo(&mut self) {
        if let Some(origin) = self.replaced_by(Some(self.state.place.step.origin)).map(|left| left.origin) {
            self.leave_opening();
            self.go(Request::Undo(origin), None);
        }
    }

    fn go(&self, request: Request, reply: Reply) {
        self.ask(request, reply, |answer| Some(Message::Arrived(answer)));
    }

    pub(super) fn finish_arriving(&mut self, answer: Answer) {
        match answer {
            Ok(same_log) if same_log.is_undefined() => {}
            Ok(_) if self.resume_interrupted() => {}
            Ok(summary) => self.announce_with("loaded", &glue::summary(&summary)),
            Err(Refusal::Failed(_)) if self.names_other_log() => self.open_named_log(),
            Err(Refusal::Failed(reason)) => {
                self.send.emit(Message::failure(format!("the link does not fit: {reason}")))
            }
            Err(Refusal::Superseded) => {}
        }
    }

    /// Called before `next` takes the place of the open document.
    pub(super) fn note_leaving(&mut self, next: Option<&Document>) {
        let next = next.map(|next| next.origin);
        let Some(document) =
            self.state.document.as_ref().filter(|document| Some(document.origin) != next && document.origin > 0)
        else {
            return;
        };
        self.left.retain(|left| left.origin != document.origin);
        self.left.drain(..self.left.len().saturating_sub(MAX_LEFT));
        let (origin, name) = (document.origin, document.source.name.clone());
        self.left.push(Left { origin, name, is_held: self.holds_log, replaced_by: None });
        self.holds_log = self.left.iter().any(|left| Some(left.origin) == next && left.is_held);
        self.state.replaced = self.replaced_by(next).map(|left| left.name.clone());
    }

    /// Called when the reader's own action has opened a log in place of the one with this origin.
    pub(super) fn offer_undo(&mut self, replaced: u32) {
        let left = self.left.last_mut().filter(|left| left.origin == replaced);
        if let (Some(left), Some(document)) = (left, &self.state.document) {
            left.replaced_by = Some(document.origin);
            self.state.replaced = Some(left.name.clone());
        }
    }

    fn replaced_by(&self, origin: Option<u32>) -> Option<&Left> {
        self.left.iter().rfind(|left| origin.is_some() && left.replaced_by == origin)
    }

    /// Stops waiting for a log that is being opened.
    pub(super) fn leave_opening(&mut self) {
        self.underway = None;
        self.openings += 1;
        self.state.progress = None;
        self.state.failure = None;
    }
}
