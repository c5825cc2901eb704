//! All that the page draws from, and the messages that change it.

use buildfold_core::Options;
use buildfold_core::report::link::{Link, Screen};
use buildfold_core::report::overview::Overview;
use buildfold_core::report::share::{Draft, Target};
use buildfold_core::view::{Action, Extent, Frame, Query};
use buildfold_www::protocol::{
    Batch, BatchText, Contrast, Document, Event, Place, Progress, Purpose, Request, Sample, Sharing,
};
use futures_channel::oneshot;
use js_sys::Promise;
use wasm_bindgen::JsValue;
use yew::Callback;

use crate::client::Answer;
use crate::formats::Remembered;
use crate::settings::{Settings, Theme};
use crate::shared::Shared;
use crate::source::Failure;

#[derive(Default)]
pub struct State {
    pub document: Option<Shared<Document>>,
    /// As the worker last told it; the page never changes it.
    pub place: Shared<Place>,
    pub batch: Option<Shared<Batch>>,
    pub frame: Shared<Frame>,
    pub overview: Option<Shared<Overview>>,
    pub epoch: u32,
    pub progress: Option<Progress>,
    /// Of a log that has come before the worker.
    pub first_lines: Vec<String>,
    /// Why the last thing that was asked for did not work.
    pub failure: Option<Failure>,
    /// A confirmation that goes away by itself.
    pub toast: Option<String>,
    /// The name of the log that the reader has just replaced, while the page offers to bring it back.
    pub replaced: Option<String>,
    pub settings: Settings,
    pub remembered_formats: Vec<Remembered>,
    /// Why the formats that were last dropped are left out.
    pub format_faults: Vec<String>,
    /// The theme that the embedding page asks for.
    pub host_theme: Theme,
    pub contrast: Option<Shared<Contrast>>,
    pub dialog: Option<Dialog>,
    pub is_dragged_over: bool,
    /// On a narrow screen, whether the side panel covers the log.
    pub is_panel_open: bool,
}

impl State {
    /// The batch, if its table fills the page.
    pub fn table(&self) -> Option<&Shared<Batch>> {
        self.batch.as_ref().filter(|batch| batch.is_opening || matches!(self.place.link.screen, Screen::Batch(_)))
    }
}

/// What the reader is asked for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pick {
    #[default]
    Logs,
    Folder,
    Baseline,
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Help,
    GoToLine,
    Formats,
    Share(Sharing, Shared<Draft>),
}

pub type Reply = Option<oneshot::Sender<Answer>>;
pub type Send = Callback<Message>;

pub enum Message {
    Events(Vec<Event>),
    Fault(String),
    /// Opens a script's source at a place.
    Open(JsValue, Link, Reply),
    /// Opens what the reader dropped or picked, in a way that can be undone.
    Replace(JsValue),
    Paste(JsValue),
    /// Files were dropped, and this resolves to them.
    Dropped(Promise, Pick),
    Try(Sample),
    /// Brings back the log that was last replaced.
    Undo,
    DismissUndo,
    /// The reader went back or forward in the history.
    Stepped,
    /// The worker has gone to a place: in another log if there is a summary.
    Arrived(Answer),
    /// Formats have been checked. The logs that came with them are still to be opened.
    FormatsChecked(Vec<Result<Remembered, String>>, Option<JsValue>),
    /// Forgets the format with this name.
    ForgetFormat(String),
    /// Opens the same source again, with these options.
    Reopen(Options),
    Opened(u32, Result<JsValue, Option<Failure>>, Reply),
    /// The opening with this serial has got the start of its log.
    FirstLines(u32, Vec<String>),
    /// Compares the open log with a source.
    Baseline(JsValue),
    /// Passes a request on to the worker.
    Tell(Request),
    Share(Target, Purpose, bool),
    CopyText(String),
    PickFile(Pick),
    Cancel,
    Act(Action),
    Search(Query, Reply),
    SearchBatch(Query, Reply),
    /// Copies or saves the batch's table, as Markdown or as CSV.
    ShareBatch(BatchText),
    /// Copies a link to the table, or to the group with this id.
    LinkToBatch(Option<String>),
    FocusSearch,
    /// Goes where a script says.
    Follow(Link, Reply),
    /// Goes to a place that the reader chose.
    Visit(Link),
    Scrolled {
        epoch: u32,
        top_row: u32,
        rows: u32,
        by_reader: bool,
    },
    TreeScrolled(u32),
    Copy(Extent),
    /// Copies the selection, or else the marked lines, or else the current phase.
    CopyChosen,
    MarkAll,
    Download(Option<(Extent, String)>),
    Set(Settings),
    Attribute(String),
    /// The element was put into a page, perhaps again.
    Attached,
    ShowDialog(Option<Dialog>),
    TogglePanel,
    DraggedOver(bool),
    Fail(Option<Failure>),
    Toast(String),
    ToastExpired(u32),
}

impl Message {
    pub fn failure(message: impl Into<String>) -> Self {
        Self::Fail(Some(Failure { message: message.into(), download: None }))
    }
}

/// A handler for any event that sends what `message` makes.
pub fn on<E: 'static>(send: &Send, message: impl Fn() -> Message + 'static) -> Callback<E> {
    send.reform(move |_| message())
}

/// A handler for any event that asks for `action`.
pub fn acting<E: 'static>(send: &Send, action: Action) -> Callback<E> {
    on(send, move || Message::Act(action.clone()))
}

/// A handler that sends a message only for some events.
pub fn maybe<E: 'static>(send: &Send, message: impl Fn(E) -> Option<Message> + 'static) -> Callback<E> {
    let send = send.clone();
    Callback::from(move |event| {
        if let Some(message) = message(event) {
            send.emit(message);
        }
    })
}

/// A handler for any event that starts sharing `target`, with secrets masked.
pub fn sharing<E: 'static>(send: &Send, target: Target, purpose: Purpose) -> Callback<E> {
    on(send, move || Message::Share(target, purpose, true))
}

/// A handler for any event that passes `request` on to the worker.
pub fn telling<E: 'static>(send: &Send, request: Request) -> Callback<E> {
    on(send, move || Message::Tell(request.clone()))
}

/// A handler for any event that goes to `link`.
pub fn visiting<E: 'static>(send: &Send, link: Link) -> Callback<E> {
    on(send, move || Message::Visit(link.clone()))
}
