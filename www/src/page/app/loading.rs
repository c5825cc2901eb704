//! Opening a source, and what the page shows while and after it does.

use buildfold_core::Options;
use buildfold_core::report::link::Link;
use buildfold_www::protocol::{Arrival, Opening, Progress, Refusal, Request, Sample};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AbortController, AbortSignal, Url};

use super::App;
use crate::address::{self, Shown};
use crate::client::Answer;
use crate::held::Known;
use crate::source::{self, Failure};
use crate::state::{Message, Reply};
use crate::{first_lines, glue};

/// A log that is being opened, and what waits for it.
#[derive(Default)]
pub struct Underway {
    /// The origin of the log that it replaces, if the reader can undo that.
    replaces: Option<u32>,
    baseline: Option<JsValue>,
    /// What the reader dropped while only its first lines showed.
    replacement: Option<JsValue>,
    /// Where the `goto` attribute has said to go meanwhile.
    pub link: Option<Link>,
    pub has_stale_formats: bool,
}

/// Who opens a log.
#[derive(Clone, Copy, PartialEq)]
enum Opener {
    /// The address bar, or the `src` attribute.
    Address,
    Script,
    Reader,
}

impl App {
    /// Opens what the address bar or the `src` attribute names: a log, or else an excerpt.
    pub(super) fn open_named_log(&mut self) {
        match self.named("log", "src") {
            Some(url) => self.open_source(url.into(), Some(self.start()), Opener::Address, None),
            None => self.open_linked_excerpt(),
        }
    }

    fn open_linked_excerpt(&mut self) {
        if self.start().excerpt.is_some() {
            self.openings += 1;
            let opening = self.opening(Options::default(), self.start(), Arrival::Linked);
            self.ask(Request::OpenExcerpt(opening), None, |answer| match answer {
                Err(Refusal::Failed(reason)) => Some(Message::failure(reason)),
                _ => None,
            });
        }
    }

    pub(super) fn close(&mut self) {
        self.cancel();
        self.leave_opening();
        self.client.tell(Request::Close);
    }

    pub(super) fn load_named_baseline(&mut self) {
        let is_ready = self.state.document.as_ref().is_some_and(|document| document.is_complete);
        if let Some(url) = is_ready.then(|| self.named("baseline", "baseline")).flatten() {
            self.load_baseline(url.into());
        }
    }

    /// The address in a parameter of the page, or else in an attribute.
    fn named(&mut self, parameter: &str, attribute: &str) -> Option<Url> {
        let address = self.parameter(parameter).or(self.host.get_attribute(attribute))?;
        source::url(&address).map_err(|message| self.fail(Failure { message, download: None })).ok()
    }

    fn parameter(&self, name: &str) -> Option<String> {
        self.is_page().then(|| address::parameter(name)).flatten()
    }

    /// Where the address bar or the `goto` attribute says to start.
    fn start(&self) -> Link {
        let in_address = self.is_page().then(address::link).filter(|link| *link != Link::default());
        in_address.unwrap_or_else(|| Link::parse(&self.host.get_attribute("goto").unwrap_or_default()))
    }

    /// Opens what a script hands over.
    pub(super) fn open(&mut self, source: JsValue, link: Link, reply: Reply) {
        self.open_source(source, Some(link).filter(|link| *link != Link::default()), Opener::Script, reply);
    }

    /// Opens a source so that the reader can return to the log that was open.
    pub(super) fn replace(&mut self, source: JsValue) {
        match &mut self.underway {
            // The worker must have the log before it can keep it for Undo.
            Some(underway) if !self.state.first_lines.is_empty() => underway.replacement = Some(source),
            _ => self.open_source(source, None, Opener::Reader, None),
        }
    }

    /// Takes the first lines away, now that the worker has the log or has refused it.
    pub(super) fn end_first_lines(&mut self) {
        self.state.first_lines.clear();
        if let Some(source) = self.underway.as_mut().and_then(|underway| underway.replacement.take()) {
            self.send.emit(Message::Replace(source));
        }
    }

    pub(super) fn try_sample(&self, sample: Sample) {
        let (client, send) = (self.client.clone(), self.send.clone());
        yew::platform::spawn_local(async move {
            let files = |sample| client.0.ask(Request::Sample(sample), Vec::new());
            let is_comparison = sample == Sample::Baseline;
            let Ok(logs) = files(if is_comparison { Sample::Failure } else { sample }).await else { return };
            send.emit(Message::Replace(logs));
            if is_comparison && let Ok(baseline) = files(sample).await {
                send.emit(Message::Baseline(baseline));
            }
        });
    }

    fn open_source(&mut self, source: JsValue, link: Option<Link>, opener: Opener, reply: Reply) {
        let (is_first, keeps_previous) = (self.state.document.is_none(), opener == Opener::Reader);
        let is_export = self.host.has_attribute("holds-log");
        let is_held = is_export && is_first && !keeps_previous;
        if is_first {
            self.holds_log = is_held;
        }
        // What an exported page says of its own log is not true of another.
        let attribute = |name| self.host.get_attribute(name).filter(|_| is_held || !is_export);
        let options = Options {
            exit_code: attribute("exit-code").and_then(|code| code.parse().ok()),
            title: attribute("title").filter(|title| !title.is_empty()),
            as_it_came: attribute("as-it-came").is_some(),
            encoding: None,
        };
        // A link is for the first whole log that is opened, even one that the reader has to drop.
        let awaits_log = is_first || self.state.place.link.excerpt.is_some();
        let link = link.or_else(|| awaits_log.then(|| self.start())).unwrap_or_default();
        let chosen_for_export = self.host.get_attribute("data-file").filter(|_| is_held && link == Link::default());
        let link = if chosen_for_export.is_some() { Link::of_file(chosen_for_export) } else { link };
        let link_is_for = match address::shown() {
            Shown::LostLog(fingerprint) if keeps_previous && self.is_page() => Some(fingerprint),
            _ => None,
        };
        let arrival = match opener {
            Opener::Reader if !is_first => Arrival::Jumped,
            Opener::Address => Arrival::Linked,
            _ if is_held => Arrival::Linked,
            _ => Arrival::Adjusted,
        };
        let mut known = if is_held { Known::of_log(&self.host) } else { Known::default() };
        known.parameter = match opener {
            Opener::Address => self.parameter("log"),
            Opener::Reader => source.dyn_ref::<Url>().map(Url::href),
            Opener::Script => None,
        };
        let opening = Opening { keeps_previous, link_is_for, ..self.opening(options, link, arrival) };
        let replaces = self.state.document.as_ref().filter(|_| keeps_previous).map(|document| document.origin);
        self.send_source(source, known, opening, Request::Open, reply);
        self.underway = Some(Underway { replaces, ..Underway::default() });
    }

    pub(super) fn load_baseline(&mut self, source: JsValue) {
        self.state.is_dragged_over = false;
        if let Some(underway) = &mut self.underway {
            underway.baseline = Some(source);
            if self.state.progress.is_some()
                || self.state.document.as_ref().is_some_and(|document| !document.is_complete)
            {
                self.toast("The comparison starts when the log has been read".into());
            }
            return;
        }
        let address = source.dyn_ref::<Url>().map(Url::href);
        let is_held =
            self.host.has_attribute("holds-log") && address.is_some() && address == self.host.get_attribute("baseline");
        self.holds_log &= is_held;
        let mut known = if is_held { Known::of_baseline(&self.host) } else { Known::default() };
        let opening = match address {
            Some(_) => {
                known.parameter = self.parameter("baseline");
                let link = Link { is_start: self.start().is_start, ..self.state.place.link.clone() };
                self.opening(Options::default(), link, Arrival::Linked)
            }
            None => self.opening(Options::default(), Link::default(), Arrival::Jumped),
        };
        self.send_source(source, known, opening, Request::Baseline, None);
    }

    /// Reads the log on screen again if another action cut its reading short, and returns whether it did.
    pub(super) fn resume_interrupted(&mut self) -> bool {
        let Some(document) = self.state.document.clone().filter(|document| !document.is_complete) else { return false };
        let failure = self.state.failure.take();
        let link = self.state.place.link.clone();
        let opener = if document.source.parameter.is_some() { Opener::Address } else { Opener::Script };
        match document.source.url.as_deref().and_then(|address| source::url(address).ok()) {
            Some(url) => self.open_source(url.into(), Some(link), opener, None),
            None => self.reopen(document.options.clone(), link),
        }
        self.state.failure = failure;
        true
    }

    fn send_source(
        &mut self,
        source: JsValue,
        known: Known,
        opening: Opening,
        request: fn(Opening) -> Request,
        reply: Reply,
    ) {
        let name = source::name(&source);
        let (serial, signal) = self.begin_opening(&name, source.is_instance_of::<Url>(), opening.keeps_previous);
        let (client, send, formats) = (self.client.clone(), self.send.clone(), self.formats());
        let on_first_lines =
            self.state.document.is_none().then(|| send.reform(move |lines| Message::FirstLines(serial, lines)));
        yew::platform::spawn_local(async move {
            let formats = formats.await;
            let resolved = source::resolve(&source, &signal, |response| {
                if let Some(on_read) = on_first_lines {
                    first_lines::read(response, on_read);
                }
            })
            .await;
            let result = match resolved {
                _ if signal.aborted() => Err(None),
                Ok(resolved) => {
                    let (sources, bodies) = resolved.into_iter().unzip();
                    let (sources, name) = (known.add_to(sources), known.name);
                    outcome(client.0.ask(request(Opening { sources, name, formats, ..opening }), bodies).await)
                }
                Err(failure) => Err(Some(failure)),
            };
            let named =
                |failure: Failure| Failure { message: format!("cannot open {name}: {}", failure.message), ..failure };
            send.emit(Message::Opened(serial, result.map_err(|failure| failure.map(named)), reply));
        });
    }

    pub(super) fn reopen(&mut self, options: Options, link: Link) {
        let (serial, signal) = self.begin_opening("the log", false, true);
        let (opening, formats) = (self.opening(options, link, Arrival::Adjusted), self.formats());
        let (client, send) = (self.client.clone(), self.send.clone());
        self.underway = Some(Underway::default());
        yew::platform::spawn_local(async move {
            let request = Request::Reopen(Opening { formats: formats.await, ..opening });
            let result = if signal.aborted() { Err(None) } else { outcome(client.0.ask(request, Vec::new()).await) };
            send.emit(Message::Opened(serial, result, None));
        });
    }

    pub(super) fn cancel(&mut self) {
        self.abort_fetching();
        self.client.tell(Request::Cancel);
        self.state.progress = None;
        self.state.first_lines.clear();
    }

    pub(super) fn abort_fetching(&mut self) {
        if let Some(controller) = self.fetching.take() {
            controller.abort();
        }
    }

    /// Returns whether there is anything new to draw.
    pub(super) fn finish_opening(
        &mut self,
        serial: u32,
        result: Result<JsValue, Option<Failure>>,
        reply: Reply,
    ) -> bool {
        let is_latest = serial == self.openings;
        if is_latest {
            self.end_first_lines();
        }
        let had_progress = is_latest && self.state.progress.take().is_some();
        let underway = self.underway.take_if(|_| is_latest).unwrap_or_default();
        let answer = match result {
            // A baseline has no summary to hand on.
            Ok(nothing) if nothing.is_undefined() => Ok(nothing),
            Ok(json) => {
                let summary = glue::summary(&json);
                self.announce_with("loaded", &summary);
                if is_latest {
                    self.go_on_after(&underway);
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
        if has_failed && underway.replaces.is_some() {
            self.resume_interrupted();
        } else if has_failed && is_latest && self.state.document.is_none() {
            self.open_linked_excerpt();
        }
        if let Some(reply) = reply {
            reply.send(answer).ok();
        }
        had_progress || has_failed || underway.replaces.is_some()
    }

    /// Does what had to wait for a log to be read.
    fn go_on_after(&mut self, underway: &Underway) {
        if let Some(replaced) = underway.replaces {
            self.offer_undo(replaced);
        }
        if let Some(link) = underway.link.clone() {
            self.follow(link, None);
        }
        if underway.has_stale_formats {
            self.read_again();
        }
        match underway.baseline.clone() {
            Some(baseline) => self.load_baseline(baseline),
            None if self.holds_log || !self.host.has_attribute("holds-log") => self.load_named_baseline(),
            None => {}
        }
    }

    fn opening(&self, options: Options, link: Link, arrival: Arrival) -> Opening {
        Opening { options, link, arrival, gutter: self.state.settings.time, ..Opening::default() }
    }

    /// Returns the opening's serial, and what aborts its requests.
    fn begin_opening(&mut self, name: &str, is_slow_to_start: bool, leaves_log_to_worker: bool) -> (u32, AbortSignal) {
        // The worker ends a load that has the screen in a way that keeps what it has read.
        let is_on_screen = self.state.document.as_ref().is_some_and(|document| !document.is_complete);
        if !(leaves_log_to_worker && is_on_screen) {
            if self.state.progress.is_some() {
                self.cancel();
            }
            self.abort_fetching();
        }
        self.state.failure = None;
        self.state.first_lines.clear();
        self.state.progress =
            is_slow_to_start.then(|| Progress { name: name.into(), bytes: 0, size: None, is_live: false });
        self.openings += 1;
        (self.openings, self.fetching.insert(AbortController::new().expect("every browser has one")).signal())
    }
}

fn outcome(answer: Answer) -> Result<JsValue, Option<Failure>> {
    answer.map_err(|refusal| match refusal {
        Refusal::Superseded => None,
        Refusal::Failed(message) => Some(Failure { message, download: None }),
    })
}
