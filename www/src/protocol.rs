//! The messages between the page and its worker. Each travels in postcard's format, with files and long texts beside it.

use buildfold_core::batch::Triage;
use buildfold_core::compare::Comparison;
use buildfold_core::report::link::{Link, Screen};
use buildfold_core::report::overview::Overview;
use buildfold_core::report::share::{Draft, FormatOrigin, Target};
use buildfold_core::report::summary::Summary;
use buildfold_core::view::{Action, Extent, Frame, Gutter, Query, Sight};
use buildfold_core::{Options, Outcome};
use serde::{Deserialize, Serialize};

/// From the page. One with an id gets one [`Event::Answer`].
#[derive(Serialize, Deserialize)]
pub struct Envelope {
    /// Names the answer.
    pub id: Option<u32>,
    /// What is asked.
    pub request: Request,
}

/// What the page asks of the worker.
#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    /// Opens the sources that travel beside it. Answers with the summary as JSON and, apart, the list of its phases.
    Open(Opening),
    /// Answers with the files of a sample.
    Sample(Sample),
    /// Opens the same sources again: another of their logs, or with other options.
    Reopen(Opening),
    /// Opens the excerpt that a link's fragment carries.
    OpenExcerpt(Opening),
    /// Compares the open log with the source that travels beside it.
    Baseline(Opening),
    /// Brings back the replaced log with this [`Document::origin`]. Answers as [`Request::Open`] does.
    Undo(u32),
    /// Goes to a step of the history. Answers as [`Request::Follow`] does.
    Return(Step, Link),
    /// Answers with the name that a format gives itself, or fails with why it is none.
    CheckFormat(FormatFile),
    /// Makes the baseline the log, and the log the baseline.
    Swap,
    /// Forgets the open log.
    Close,
    /// Forgets the baseline.
    DropBaseline,
    /// Changes what fills the page.
    Show(Screen),
    /// Answers with the lines of the phase with this id side by side, encoded.
    Beside(String),
    /// Asks for [`Event::Draft`].
    Share(Sharing),
    /// Stops loading, and returns to what was open before.
    Cancel,
    /// Stops loading, and keeps what was read.
    Stop,
    /// Says what is in sight. Ignored if a frame with a later epoch has been sent since.
    Look(u32, Sight),
    /// Says which item is at the top of the tree.
    LookAtTree(u32),
    /// Changes what shows.
    Act(Action),
    /// Answers with the number of hits.
    Search(Query),
    /// Counts the hits in every log of the batch. Answers once it has begun.
    SearchBatch(Query),
    /// Answers with the batch as text that may leave the machine.
    ShareBatch(BatchText),
    /// From one worker to another: reads the text that travels beside it. Answers with what the task finds, encoded.
    Examine(Box<Opening>, Task),
    /// Goes to what a link names. Answers as [`Request::Open`] does if that is in another log.
    Follow(Link, Arrival),
    /// Answers with text.
    Text(Extent),
    /// Answers with the file as it came.
    Original,
    /// Answers with the failed tests, encoded: at most this many groups, and tests in each.
    Tests(u32),
    /// Answers with the groups of problems, encoded.
    Problems,
    /// Asks for [`Event::Overview`].
    Overview,
    /// Answers with where the time went, encoded.
    Times,
}

/// What the empty page offers.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Sample {
    /// A build that failed.
    Failure,
    /// The good build before it.
    Baseline,
    /// The logs of a rebuild.
    Batch,
}

/// What is to be found out about each log of a batch.
#[derive(Clone, Serialize, Deserialize)]
pub enum Task {
    /// Its outcome and cause.
    Digest,
    /// How many hits it has.
    Count(Query),
}

/// A batch as text.
#[derive(Clone, Serialize, Deserialize)]
pub enum BatchText {
    /// A report.
    Markdown,
    /// A row for each build.
    Csv,
    /// A link to the table, or to the group with this id.
    Link(Option<String>, Addresses),
}

/// Where others can see what is open.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Addresses {
    /// A viewer.
    pub viewer: Option<String>,
    /// This page, if it holds the open log.
    pub holder: Option<String>,
    /// This page, whatever it holds.
    pub host: Option<String>,
}

/// What to open, and how.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Opening {
    /// One for each Blob or stream beside the message.
    pub sources: Vec<Source>,
    /// What to call the sources together, if their own names do not say.
    pub name: Option<String>,
    /// How to read it.
    pub options: Options,
    /// Where to start.
    pub link: Link,
    /// If the link was left in the address bar by a log that is gone, that log's fingerprint. It holds for no other.
    pub link_is_for: Option<u32>,
    /// How the reader comes to it.
    pub arrival: Arrival,
    /// What the gutter shows.
    pub gutter: Gutter,
    /// Users' formats; of two with one name, the first counts.
    pub formats: Vec<FormatFile>,
    /// Whether the log that it replaces is kept for [`Request::Undo`].
    pub keeps_previous: bool,
}

/// A user's format, unchecked.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FormatFile {
    /// What to call it.
    pub name: String,
    /// Its text, or why that could not be had.
    pub text: Result<String, String>,
    /// Where it came from.
    pub origin: FormatOrigin,
}

/// What to share, and how.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Sharing {
    /// What.
    pub target: Target,
    /// What the reader asked for.
    pub purpose: Purpose,
    /// Whether secrets are masked.
    pub is_masked: bool,
    /// Where a link can lead.
    pub addresses: Addresses,
}

/// Why a draft is made.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    /// To copy the link at once, unless it would carry text from the log.
    QuickLink,
    /// To copy the report at once.
    QuickReport,
    /// To look at the link.
    Link,
    /// To look at the report.
    Report,
}

/// A comparison, cut to what a page can draw.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    /// The baseline's title or name.
    pub baseline: String,
    /// The baseline's outcome.
    pub outcome: Outcome,
    /// The findings, without the ranges of new lines.
    pub comparison: Comparison,
    /// How many lines are new.
    pub new_lines: u32,
    /// How many changes and phases were left out.
    pub omitted: usize,
}

/// A file or a stream.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// What to call it.
    pub name: String,
    /// Its length in bytes. A stream of unknown length is followed live.
    pub size: Option<u64>,
    /// Where it was loaded from.
    pub url: Option<String>,
    /// What the address bar calls it, if it is to name it.
    pub parameter: Option<String>,
    /// What is known to be missing from it, or from the files that came with it.
    pub notices: Vec<String>,
    /// What is known to be missing from this log of an exported batch.
    pub own_notices: Vec<String>,
    /// Whether it has been unpacked and decoded already, whatever it looks like.
    pub is_text: bool,
    /// How many values were masked before it got here.
    pub masked: u32,
}

/// From the worker, several to a message.
#[derive(Serialize, Deserialize)]
pub enum Event {
    /// Loading has got this far, or has ended.
    Progress(Option<Progress>),
    /// What is open has changed.
    Document(Option<Box<Document>>),
    /// The logs that were opened together, if there are several.
    Batch(Option<Box<Batch>>),
    /// What happened in the log with this [`Document::serial`].
    Overview(u32, Box<Overview>),
    /// New rows. The epoch grows with each jump.
    Frame(u32, Box<Frame>),
    /// Where the reader is has changed.
    Place(Box<Place>),
    /// The comparison with the baseline, if there is one.
    Contrast(Option<Box<Contrast>>),
    /// A link and a report.
    Draft(Sharing, Box<Draft>),
    /// A request is done; its result travels beside the message.
    Answer(u32, Result<(), Refusal>),
}

/// Why a request was not carried out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    /// It was cancelled, or a later one took its place.
    Superseded,
    /// With a message for the reader.
    Failed(String),
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self::Failed(message)
    }
}

/// How far loading has got.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// What is being read.
    pub name: String,
    /// Bytes of the source so far.
    pub bytes: u64,
    /// Bytes of the source in all.
    pub size: Option<u64>,
    /// Whether it is a stream that is being followed.
    pub is_live: bool,
}

/// The log that is open.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// Differs for each log that is opened.
    pub serial: u32,
    /// The same for all logs of the files that were opened together.
    pub origin: u32,
    /// Where it came from.
    pub source: Source,
    /// Its summary, without phases.
    pub summary: Summary,
    /// The titles of the phases around its cause.
    pub cause_path: Vec<String>,
    /// How many tests failed with the message of the one that the cause is in.
    pub tests_with_cause: u32,
    /// How it was read.
    pub options: Options,
    /// What the reader should know about that.
    pub notices: Vec<Notice>,
    /// The names of the users' formats that it was read with.
    pub formats: Vec<String>,
    /// Its name in its batch, if it came with others.
    pub file: Option<String>,
    /// While it is followed, its last line if that has not ended.
    pub unfinished_line: Option<String>,
    /// Whether it has been read to its end.
    pub is_complete: bool,
}

impl Document {
    /// Whether it is a whole log that has no cause to open at.
    pub fn has_no_failure_to_show(&self) -> bool {
        self.is_complete && self.summary.cause.is_none() && !self.is_excerpt()
    }

    /// Whether it came inside a link.
    pub fn is_excerpt(&self) -> bool {
        self.notices.iter().any(|notice| matches!(notice, Notice::Excerpt(..)))
    }
}

/// The logs that were opened together, as far as they have been read.
#[derive(Serialize, Deserialize)]
pub struct Batch {
    /// What to call them.
    pub name: String,
    /// Their builds, by cause.
    pub triage: Triage,
    /// The search of all logs, if there is one.
    pub matches: Option<Matches>,
    /// Whether none of them is open yet, so that their table covers what is.
    pub is_opening: bool,
}

/// How far a search of all logs has got.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Matches {
    /// What is searched for.
    pub query: Query,
    /// The logs that have hits, with how many.
    pub counts: Vec<(String, u64)>,
    /// The logs that could not be read again.
    pub missed: u32,
    /// Whether all have been searched.
    pub is_complete: bool,
}

/// Something about how a log was read.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    /// Its lines were recovered.
    Recovered,
    /// Its text was taken out of a web page.
    WebPage,
    /// Some bytes were not UTF-8.
    InvalidBytes,
    /// A user's format is left out, as this says.
    Format(String),
    /// It is an excerpt that came in a link, from a log of this many lines, with these changes since a good build.
    Excerpt(u32, Vec<String>),
    /// The link that led here is cut off or does not fit this log, as this says.
    Link(String),
}

/// Where the reader is. The worker owns it, and the page's address is its written form.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The [`Source::parameter`] of the log.
    pub log: Option<String>,
    /// That of the baseline.
    pub baseline: Option<String>,
    /// The place in them.
    pub link: Link,
    /// Which log it is, for what no address can name.
    pub step: Step,
    /// How the reader came here.
    pub arrival: Arrival,
}

/// Which log a step of the history shows.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Its [`Document::origin`].
    pub origin: u32,
    /// Its [`Document::serial`].
    pub serial: u32,
    /// Its fingerprint, which outlasts a reload.
    pub fingerprint: u32,
}

/// How the reader came to a place.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Arrival {
    /// By a link, which stays in the address bar as it was written.
    #[default]
    Linked,
    /// By a change that is no jump, such as typing a search.
    Adjusted,
    /// By a jump, which Back undoes.
    Jumped,
}

impl Arrival {
    /// For the last part of a journey whose jump has been told.
    pub fn without_jump(self) -> Self {
        if self == Self::Jumped { Self::Adjusted } else { self }
    }
}

/// Writes a message. The format names no fields, which keeps the modules small; so no field may be skipped,
/// which is why a summary travels without its phases.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(message).expect("every length is known")
}

/// Reads a message.
pub fn decode<'a, T: Deserialize<'a>>(message: &'a [u8]) -> T {
    postcard::from_bytes(message).expect("both sides are built from this module")
}

/// Writes what leaves the viewer or is stored.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it has only string keys")
}
