//! Opening a source, and what the page shows while and after it does.

use buildfold_core::Options;
use buildfold_www::protocol::{Opening, Progress, Refusal, Request};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AbortController, Url};

use super::App;
use crate::client::Answer;
use crate::source::{self, Failure};
use crate::state::{Message, Reply};
use crate::{address, glue};

impl App {
    pub(super) fn open_address(&mut self, address: &str, fragment: String) {
        match source::url(address) {
            Ok(url) => self.open(url.into(), fragment, None),
            Err(message) => self.fail(Failure { message, download: None }),
        }
    }

    pub(super) fn open(&mut self, source: JsValue, fragment: String, reply: Reply) {
        let attribute = |name| self.host.get_attribute(name);
        let options = Options {
            exit_code: attribute("exit-code").and_then(|code| code.parse().ok()),
            title: attribute("title"),
            ..Options::default()
        };
        // A link's fragment is for the first log that is opened, even one that the reader has to drop.
        let start = self.state.document.is_none().then(|| {
            let in_address = self.is_page().then(address::fragment).filter(|fragment| !fragment.is_empty());
            in_address.or(attribute("goto"))
        });
        let opening = self.opening(options, start.flatten().unwrap_or(fragment));
        let name = source::name(&source);
        let is_remote = source.is_instance_of::<Url>();
        let serial = self.begin_opening(&name, is_remote);
        let controller = AbortController::new().expect("every browser has one");
        let signal = self.fetching.insert(controller).signal();
        let (client, send) = (self.client.clone(), self.send.clone());
        yew::platform::spawn_local(async move {
            let resolved = if source.is_undefined() { Ok(Vec::new()) } else { source::resolve(&source, &signal).await };
            let result = match resolved {
                _ if signal.aborted() => Err(None),
                Ok(resolved) => {
                    let (sources, bodies) = resolved.into_iter().unzip();
                    outcome(client.ask(Request::Open(Opening { sources, ..opening }), bodies).await)
                }
                Err(failure) => Err(Some(failure)),
            };
            let named =
                |failure: Failure| Failure { message: format!("cannot open {name}: {}", failure.message), ..failure };
            send.emit(Message::Opened(serial, result.map_err(|failure| failure.map(named)), reply));
        });
    }

    pub(super) fn reopen(&mut self, options: Options, fragment: String) {
        let serial = self.begin_opening("the log", false);
        let (answer, send) =
            (self.client.ask(Request::Reopen(self.opening(options, fragment)), Vec::new()), self.send.clone());
        yew::platform::spawn_local(async move { send.emit(Message::Opened(serial, outcome(answer.await), None)) });
    }

    pub(super) fn cancel(&mut self) {
        self.fetching.take().iter().for_each(AbortController::abort);
        self.client.tell(Request::Cancel);
        self.state.progress = None;
    }

    /// Returns whether there is anything new to draw.
    pub(super) fn finish_opening(
        &mut self,
        serial: u32,
        result: Result<JsValue, Option<Failure>>,
        reply: Reply,
    ) -> bool {
        let is_latest = serial == self.openings;
        let had_progress = is_latest && self.state.progress.take().is_some();
        let answer = match result {
            Ok(json) => {
                let summary = glue::summary(&json);
                self.show_source(serial);
                self.announce_with("loaded", &summary);
                Ok(summary)
            }
            Err(Some(failure)) if is_latest => {
                self.fail(failure.clone());
                Err(Refusal::Failed(failure.message))
            }
            Err(_) => Err(Refusal::Superseded),
        };
        let has_failed = answer.is_err();
        reply.map(|reply| reply.send(answer));
        had_progress || has_failed
    }

    /// Keeps the address bar from naming a log, or a place in one, that is no longer open.
    fn show_source(&self, serial: u32) {
        let named = address::parameter("log").and_then(|address| source::url(&address).ok()).map(|url| url.href());
        if let Some(document) = self.state.document.as_ref().filter(|_| self.is_page()) {
            if named != document.source.url {
                address::forget_parameter("log");
            }
            if serial > 1 {
                address::show_fragment(&self.fragment, false);
            }
        }
    }

    fn opening(&self, options: Options, fragment: String) -> Opening {
        Opening { sources: Vec::new(), options, fragment, gutter: self.state.settings.time }
    }

    fn begin_opening(&mut self, name: &str, is_slow_to_start: bool) -> u32 {
        if self.state.progress.is_some() {
            self.cancel();
        }
        self.fetching.take().iter().for_each(AbortController::abort);
        (self.state.failure, self.state.is_dragged_over) = (None, false);
        self.state.progress =
            is_slow_to_start.then(|| Progress { name: name.into(), bytes: 0, size: None, is_live: false });
        self.openings += 1;
        self.openings
    }
}

fn outcome(answer: Answer) -> Result<JsValue, Option<Failure>> {
    answer.map_err(|refusal| match refusal {
        Refusal::Superseded => None,
        Refusal::Failed(message) => Some(Failure { message, download: None }),
    })
}
