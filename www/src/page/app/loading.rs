//! Opening a source, and what the page shows while and after it does.

use buildfold_core::Options;
use buildfold_www::protocol::{Document, Notice, Opening, Progress, Refusal, Request};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AbortController, Url};

use super::App;
use crate::client::Answer;
use crate::source::{self, Failure};
use crate::state::{Message, Reply};
use crate::{address, glue};

impl App {
    /// Opens what the address bar or the `src` attribute names: a log, or else an excerpt.
    pub(super) fn open_named_log(&mut self) {
        match self.named("log", "src") {
            Some(url) => self.open(url.into(), String::new(), None),
            None if super::carries_excerpt(&self.start()) => self.follow_to_excerpt(),
            None => {}
        }
    }

    pub(super) fn load_named_baseline(&mut self) {
        let is_ready = self.state.document.as_ref().is_some_and(|document| document.is_complete);
        if let Some(url) = is_ready.then(|| self.named("baseline", "baseline")).flatten() {
            self.load_baseline(url.into());
        }
    }

    /// The address in a parameter of the page, or else in an attribute.
    fn named(&mut self, parameter: &str, attribute: &str) -> Option<Url> {
        let address =
            self.is_page().then(|| address::parameter(parameter)).flatten().or(self.host.get_attribute(attribute))?;
        source::url(&address).map_err(|message| self.fail(Failure { message, download: None })).ok()
    }

    /// Where the address bar or the `goto` attribute says to start.
    fn start(&self) -> String {
        let in_address = self.is_page().then(address::fragment).filter(|fragment| !fragment.is_empty());
        in_address.or(self.host.get_attribute("goto")).unwrap_or_default()
    }

    fn follow_to_excerpt(&mut self) {
        self.openings += 1;
        self.ask(Request::OpenExcerpt(self.opening(Options::default(), self.start())), None, Message::failure);
    }

    pub(super) fn open(&mut self, source: JsValue, fragment: String, reply: Reply) {
        let attribute = |name| self.host.get_attribute(name);
        let options = Options {
            exit_code: attribute("exit-code").and_then(|code| code.parse().ok()),
            title: attribute("title").filter(|title| !title.is_empty()),
            as_it_came: attribute("as-it-came").is_some(),
            encoding: None,
        };
        // A link's fragment is for the first whole log that is opened, even one that the reader has to drop.
        let is_whole =
            |document: &Document| !document.notices.iter().any(|notice| matches!(notice, Notice::Excerpt(..)));
        let is_first = fragment.is_empty() && !self.state.document.as_deref().is_some_and(is_whole);
        self.is_following_link = is_first;
        self.holds_log = is_first && self.host.has_attribute("holds-log") && self.state.document.is_none();
        let opening = self.opening(options, if is_first { self.start() } else { fragment });
        self.send_source(source, opening, Request::Open, reply);
    }

    pub(super) fn load_baseline(&mut self, source: JsValue) {
        self.holds_log &= self
            .host
            .get_attribute("baseline")
            .is_some_and(|own| source.dyn_ref::<Url>().is_some_and(|url| url.href() == own));
        if self.is_page() {
            let address = source.dyn_ref::<Url>().map(Url::href);
            address::keep_parameter("baseline", address.as_deref());
        }
        let fragment = if source.is_instance_of::<Url>() { self.fragment.clone() } else { "compare".into() };
        self.send_source(source, self.opening(Options::default(), fragment), Request::Baseline, None);
    }

    /// Keeps the address bar, and links to an exported page, from naming logs that have changed places or gone.
    pub(super) fn follow_baseline(&mut self, request: &Request) {
        self.holds_log &= !matches!(request, Request::Swap);
        match request {
            Request::Swap if self.is_page() => address::swap_logs(),
            Request::DropBaseline if self.is_page() => _ = address::keep_parameter("baseline", None),
            _ => {}
        }
    }

    fn send_source(&mut self, source: JsValue, opening: Opening, request: fn(Opening) -> Request, reply: Reply) {
        let name = source::name(&source);
        let serial = self.begin_opening(&name, source.is_instance_of::<Url>());
        let controller = AbortController::new().expect("every browser has one");
        let signal = self.fetching.insert(controller).signal();
        let (client, send) = (self.client.clone(), self.send.clone());
        yew::platform::spawn_local(async move {
            let resolved = if source.is_undefined() { Ok(Vec::new()) } else { source::resolve(&source, &signal).await };
            let result = match resolved {
                _ if signal.aborted() => Err(None),
                Ok(resolved) => {
                    let (sources, bodies) = resolved.into_iter().unzip();
                    outcome(client.ask(request(Opening { sources, ..opening }), bodies).await)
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
            // A baseline has no summary to hand on.
            Ok(nothing) if nothing.is_undefined() => Ok(nothing),
            Ok(json) => {
                let summary = glue::summary(&json);
                self.show_source();
                self.announce_with("loaded", &summary);
                if is_latest && (self.holds_log || !self.host.has_attribute("holds-log")) {
                    self.load_named_baseline();
                }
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
    fn show_source(&mut self) {
        if let Some(document) = self.state.document.as_ref().filter(|_| self.is_page()) {
            let is_named = address::keep_parameter("log", document.source.url.as_deref());
            if !std::mem::take(&mut self.is_following_link) {
                address::show_fragment(&self.fragment, false);
                if !is_named {
                    address::keep_parameter("baseline", None);
                }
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
