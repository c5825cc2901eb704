//! The root component: it holds the state, passes messages on to the worker, and hands its parts what they show.

mod history;
mod layout;
mod loading;
mod output;
mod own_formats;
mod picking;

use std::time::Duration;

use buildfold_core::report::link::Link;
use buildfold_core::view::{Action, Sight};
use buildfold_www::protocol::{BatchText, Document, Event, Refusal, Request};
use gloo_events::EventListener;
use history::Left;
use loading::Underway;
use wasm_bindgen::JsValue;
use web_sys::{AbortController, CustomEvent, CustomEventInit, HtmlElement, HtmlInputElement};
use yew::platform::time::sleep;
use yew::prelude::*;

use crate::client::{Answer, Client};
use crate::formats::Remembered;
use crate::settings::{Settings, Theme};
use crate::shared::Shared;
use crate::source::Failure;
use crate::state::{Message, Pick, Reply, State};
use crate::{glue, keys, listeners};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: HtmlElement,
}

pub struct App {
    state: State,
    host: HtmlElement,
    client: Shared<Client>,
    send: Callback<Message>,
    /// Whether the reader has scrolled since the log was opened.
    has_scrolled: bool,
    /// Counts the sources that began to open.
    openings: u32,
    /// Counts the toasts that were shown.
    toasts: u32,
    /// Counts the times that the element was put into a page.
    attachments: u32,
    fetching: Option<AbortController>,
    underway: Option<Underway>,
    /// The logs that have left the screen and may come back, the latest last.
    left: Vec<Left>,
    root: NodeRef,
    search_box: NodeRef,
    file_picker: NodeRef,
    picking: Pick,
    /// Whether the open log is the one that an exported page holds.
    holds_log: bool,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (host, scope) = (context.props().host.clone(), context.link());
        let send = scope.callback(std::convert::identity);
        let own = scope.clone();
        let on_key = move |event: &KeyboardEvent| keys::message(event, &own.get_component()?.state);
        let mut app = Self {
            state: State { settings: Settings::load(), remembered_formats: Remembered::load(), ..State::default() },
            client: Shared(Client::start(scope.callback(Message::Events), scope.callback(Message::Fault))),
            has_scrolled: false,
            openings: 0,
            toasts: 0,
            attachments: 0,
            fetching: None,
            underway: None,
            left: Vec::new(),
            root: NodeRef::default(),
            search_box: NodeRef::default(),
            file_picker: NodeRef::default(),
            picking: Pick::default(),
            holds_log: false,
            _listeners: listeners::listen(&host, &send, on_key),
            send,
            host,
        };
        app.take_attribute("theme");
        app.take_attribute("src");
        if app.is_page() {
            listeners::greet_parent();
        }
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Events(events) => {
                for event in events {
                    self.take_event(event);
                }
                self.show_title();
            }
            Message::Fault(reason) => {
                let State { settings, host_theme, remembered_formats, .. } = std::mem::take(&mut self.state);
                self.state = State { settings, host_theme, remembered_formats, ..State::default() };
                self.left.clear();
                self.fail(Failure { message: reason, download: None });
            }
            Message::Open(source, link, reply) => self.open(source, link, reply),
            Message::Replace(source) => self.take_files(source),
            Message::Paste(_) if self.underway.is_some() => {
                self.toast("A log is being read, so nothing was pasted".into())
            }
            Message::Paste(source) => self.take_files(source),
            Message::Dropped(files, pick) => self.take_dropped(files, pick),
            Message::Try(sample) => self.try_sample(sample),
            Message::Undo => self.undo(),
            Message::DismissUndo => self.state.replaced = None,
            Message::Stepped => self.follow_step(),
            Message::Arrived(answer) => self.finish_arriving(answer),
            Message::FormatsChecked(checked, logs) => self.remember_formats(checked, logs),
            Message::ForgetFormat(name) => self.forget_format(&name),
            Message::Reopen(options) => self.reopen(options, Link::of_file(self.state.place.link.file.clone())),
            Message::Opened(serial, result, reply) => return self.finish_opening(serial, result, reply),
            Message::FirstLines(serial, lines) => {
                if serial == self.openings && self.underway.is_some() && self.state.document.is_none() {
                    self.state.first_lines = lines;
                }
            }
            Message::Baseline(source) => self.load_baseline(source),
            Message::Tell(request) => {
                self.holds_log &= !matches!(request, Request::Swap);
                self.client.tell(request);
            }
            Message::Share(target, purpose, is_masked) => self.share(target, purpose, is_masked),
            Message::CopyText(text) => self.copy_text(&js_sys::Promise::resolve(&JsValue::from(text)), "Copied"),
            Message::PickFile(pick) => self.ask_for_files(pick),
            Message::Cancel => self.cancel(),
            Message::Act(action) => {
                let uncovers_rows = action.leads_to_rows();
                self.client.tell(Request::Act(action));
                return uncovers_rows && std::mem::take(&mut self.state.is_panel_open);
            }
            Message::Search(query, reply) => self.ask(Request::Search(query), reply, |_| None),
            Message::SearchBatch(query, reply) => self.ask(Request::SearchBatch(query), reply, |_| None),
            Message::ShareBatch(text) => self.share_batch(text),
            Message::LinkToBatch(group) => self.share_batch(BatchText::Link(group, self.addresses())),
            Message::FocusSearch => {
                if let Some(search_box) = self.search_box.cast::<HtmlInputElement>() {
                    search_box.focus().ok();
                    search_box.select();
                }
            }
            Message::Follow(link, reply) => self.follow(link, reply),
            Message::Visit(link) => self.visit(link),
            Message::Scrolled { epoch, top_row, rows, by_reader } => {
                self.has_scrolled |= by_reader;
                self.client.tell(Request::Look(epoch, Sight { top_row, rows, has_scrolled: self.has_scrolled }));
                return false;
            }
            Message::TreeScrolled(top_item) => {
                self.client.tell(Request::LookAtTree(top_item));
                return false;
            }
            Message::Copy(extent) => self.copy(extent),
            Message::CopyChosen => self.copy_chosen(),
            Message::MarkAll => {
                crate::pane::clear_selection();
                self.client.tell(Request::Act(Action::Mark(1, self.state.frame.line_count)));
            }
            Message::Download(part) => self.download(part),
            Message::Set(settings) => self.set(settings),
            Message::Attached => self.attachments += 1,
            Message::Attribute(name) => self.take_attribute(&name),
            Message::ShowDialog(dialog) => self.state.dialog = dialog,
            Message::TogglePanel => self.state.is_panel_open ^= true,
            Message::DraggedOver(is_over) => {
                return std::mem::replace(&mut self.state.is_dragged_over, is_over) != is_over;
            }
            Message::Fail(Some(failure)) => self.fail(failure),
            Message::Fail(None) => self.state.failure = None,
            Message::Toast(text) => self.toast(text),
            Message::ToastExpired(serial) => _ = self.state.toast.take_if(|_| serial == self.toasts),
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        self.lay_out()
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.abort_fetching();
        self.client.stop(&Refusal::Superseded);
    }
}

impl App {
    fn is_page(&self) -> bool {
        self.host.has_attribute("page")
    }

    fn take_attribute(&mut self, name: &str) {
        let value = self.host.get_attribute(name);
        match name {
            "theme" => self.state.host_theme = Theme::named(&value.unwrap_or_default()),
            "goto" => self.follow(Link::parse(&value.unwrap_or_default()), None),
            "format" => self.read_again(),
            "baseline" if value.is_none() => self.client.tell(Request::DropBaseline),
            "baseline" => self.load_named_baseline(),
            "src" if value.is_none() && self.openings > 0 => self.close(),
            _ => self.open_named_log(),
        }
    }

    fn take_event(&mut self, event: Event) {
        match event {
            Event::Progress(progress) => self.state.progress = progress,
            Event::Document(document) => self.take_document(document.map(Shared::new)),
            Event::Batch(batch) => self.state.batch = batch.map(Shared::new),
            Event::Overview(serial, overview) => {
                let is_current = self.state.document.as_ref().is_some_and(|document| document.serial == serial);
                self.state.overview = is_current.then(|| Shared::new(overview));
            }
            Event::Frame(epoch, frame) => (self.state.epoch, self.state.frame) = (epoch, Shared::new(frame)),
            Event::Place(place) => self.take_place(Shared::new(place)),
            Event::Contrast(contrast) => {
                if contrast.is_some() {
                    self.announce("compared", &[]);
                }
                self.state.contrast = contrast.map(Shared::new);
            }
            Event::Draft(sharing, draft) => self.take_draft(sharing, *draft),
            Event::Answer(..) => {}
        }
    }

    fn take_document(&mut self, document: Option<Shared<Document>>) {
        let serial = |document: &Option<Shared<Document>>| document.as_ref().map(|document| document.serial);
        if serial(&document) != serial(&self.state.document) {
            self.has_scrolled = false;
            self.state.overview = None;
        }
        if self.state.overview.is_none() && document.as_deref().is_some_and(Document::has_no_failure_to_show) {
            self.client.tell(Request::Overview);
        }
        self.note_leaving(document.as_deref());
        self.state.document = document;
        self.end_first_lines();
    }

    fn show_title(&self) {
        let title = match (self.state.table(), &self.state.document) {
            (Some(batch), _) => format!("{} {} · buildfold", batch.triage.outcome().sign(), batch.name),
            (None, Some(document)) if document.is_complete => {
                let summary = &document.summary;
                format!(
                    "{} {} · buildfold",
                    summary.outcome.sign(),
                    summary.title.as_ref().unwrap_or(&document.source.name)
                )
            }
            _ => "buildfold".into(),
        };
        if self.is_page() && glue::document().title() != title {
            glue::document().set_title(&title);
        }
    }

    /// Passes the answer on to `reply`, and sends the message that `on_answer` makes of it.
    fn ask(&self, request: Request, reply: Reply, on_answer: fn(Answer) -> Option<Message>) {
        let (answer, send) = (self.client.0.ask(request, Vec::new()), self.send.clone());
        yew::platform::spawn_local(async move {
            let answer = answer.await;
            if let Some(message) = on_answer(answer.clone()) {
                send.emit(message);
            }
            reply.map(|reply| reply.send(answer));
        });
    }

    fn set(&mut self, settings: Settings) {
        if settings.time != self.state.settings.time {
            self.client.tell(Request::Act(Action::Gutter(settings.time)));
        }
        if settings.theme != self.state.settings.theme {
            self.state.host_theme = Theme::Auto;
        }
        let before = std::mem::replace(&mut self.state.settings, settings);
        if !settings.save_changes(before) {
            self.toast("This page has no storage, so the setting lasts only until it closes".into());
        }
    }

    fn fail(&mut self, failure: Failure) {
        self.announce("error", &[("message", failure.message.as_str().into())]);
        self.state.failure = Some(failure);
    }

    fn toast(&mut self, text: String) {
        const SHOWN_FOR: Duration = Duration::from_secs(3);
        self.toasts += 1;
        let (send, serial) = (self.send.clone(), self.toasts);
        yew::platform::spawn_local(async move {
            sleep(SHOWN_FOR).await;
            send.emit(Message::ToastExpired(serial));
        });
        self.state.toast = Some(text);
    }

    /// Dispatches an event on the element, with an object of `fields` as its detail.
    fn announce(&self, name: &str, fields: &[(&str, JsValue)]) {
        let detail = js_sys::Object::new();
        for (key, value) in fields {
            js_sys::Reflect::set(&detail, &(*key).into(), value).ok();
        }
        self.announce_with(name, &detail);
    }

    /// Listeners run once the update is over, so that they can call the element.
    fn announce_with(&self, name: &str, detail: &JsValue) {
        let init = CustomEventInit::new();
        init.set_detail(detail);
        let (host, event) = (self.host.clone(), CustomEvent::new_with_event_init_dict(name, &init));
        yew::platform::spawn_local(async move { drop(event.and_then(|event| host.dispatch_event(&event))) });
    }
}
