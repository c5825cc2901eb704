//! What a view hands to whoever draws it: the rows in sight, and nothing else of the log.

use serde::{Deserialize, Serialize};

use crate::outline::Outcome;
use crate::report::wording::{counted, duration};

/// One state of the screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// How many rows there are in all.
    pub total_rows: u32,
    /// The index of the first of `rows`.
    pub first_row: u32,
    /// The row that is taken to be at the top of the pane.
    pub top_row: u32,
    /// The rows in sight and a margin around them.
    pub rows: Vec<Row>,
    /// How many of the rows above, and below, are headers, which are taller.
    pub headers_beyond: (u32, u32),
    /// The phase that is being read, unless that is the log as a whole.
    pub current: Option<Header>,
    /// Where to scroll to.
    pub jump: Option<Jump>,
    /// The number of the log's last line.
    pub line_count: u32,
    /// Whether lines have times.
    pub has_times: bool,
    /// The first and last of the marked lines.
    pub mark: Option<(u32, u32)>,
    /// What each equal slice of the rows holds.
    pub strip: Vec<Slice>,
    /// The state of the search.
    pub hits: Option<Hits>,
    /// The phases in the tree beside the log, as far as they are in sight.
    pub tree: Tree,
}

impl Frame {
    /// The phase that is being read; 0 is the whole log.
    pub fn current_phase(&self) -> u32 {
        self.current.as_ref().map_or(0, |header| header.phase)
    }
}

/// A request to scroll.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Jump {
    /// The row to bring into sight.
    pub row: u32,
    /// Where to put it.
    pub alignment: Alignment,
}

/// Where a row goes when it is scrolled to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Alignment {
    /// At the top, with whatever stands above the rows in sight too.
    Start,
    /// At the top.
    Top,
    /// A little above the middle.
    Middle,
    /// Where the top row was before the rows changed.
    Kept,
}

/// A row of the log pane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Row {
    /// The start of a phase.
    Header(Header),
    /// A line of the log.
    Line(LineRow),
    /// Lines that are left out until a click.
    Gap(GapRow),
}

/// A phase, in the log or in the tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// Names the phase in an [`super::Action`].
    pub phase: u32,
    /// Names the phase in a link.
    pub id: String,
    /// Its title, after those of the phases around it where these are not shown above.
    pub path: Vec<String>,
    /// How far it is indented.
    pub depth: u32,
    /// How it ended.
    pub status: Outcome,
    /// Whether what is in it shows.
    pub is_open: bool,
    /// Whether a link or a key led here.
    pub is_marked: bool,
    /// The first line below it.
    pub first_line: u32,
    /// How many lines it has.
    pub lines: u32,
    /// How long it took.
    pub seconds: Option<f64>,
    /// Its errors.
    pub errors: u32,
    /// Its warnings.
    pub warnings: u32,
    /// Its search hits.
    pub hits: u64,
}

impl Header {
    /// Its length and duration in words.
    pub fn facts(&self) -> String {
        counted(self.lines, "line") + &self.seconds.map_or_default(|seconds| format!(" · {}", duration(seconds)))
    }
}

/// A line, or as much of a huge one as is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineRow {
    /// Its number.
    pub number: u32,
    /// For the gutter.
    pub time: Option<String>,
    /// Its time prefix, as written.
    pub margin: String,
    /// Its text.
    pub spans: Vec<Span>,
    /// How many bytes of it come before the spans, and after them.
    pub undrawn: (u32, u32),
    /// What it is part of.
    pub background: Background,
    /// Whether the mark holds it.
    pub is_marked: bool,
    /// Whether the baseline never printed it.
    pub is_new: bool,
    /// Whether it is a command that can be shown as one argument to a row, and whether it is.
    pub is_spread: Option<bool>,
}

/// What a line is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Background {
    /// Nothing special.
    Text,
    /// The message of a warning.
    Warning,
    /// The message of an error.
    Error,
    /// The cause.
    Cause,
}

impl Background {
    /// The CSS class for a line's background.
    pub fn class(self) -> &'static str {
        match self {
            Self::Text => "",
            Self::Warning => "has-warning",
            Self::Error => "has-error",
            Self::Cause => "is-cause",
        }
    }
}

/// Text with one look.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The text.
    pub text: String,
    /// CSS classes.
    pub class: String,
    /// CSS declarations, for colours that the log chose.
    pub style: String,
    /// An http or https address.
    pub link: Option<String>,
    /// For a long folder, the few letters that are drawn in its place.
    pub chip: Option<String>,
}

/// A stretch of lines that is left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GapRow {
    /// Its first line.
    pub first: u32,
    /// How many lines it hides.
    pub count: u32,
    /// Why they are left out.
    pub reason: GapReason,
}

/// Why lines are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GapReason {
    /// They hold no problems.
    Quiet,
    /// They are routine chatter.
    Noise,
    /// The filter does not pass them.
    Filtered,
}

/// A slice of the rows that holds something to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slice {
    /// How far down it is, in thousandths.
    pub position: u32,
    /// What it holds.
    pub holds: Stop,
    /// The first line with that.
    pub line: u32,
}

/// Something to step to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    /// An error.
    Error,
    /// A warning.
    Warning,
    /// The start of a phase.
    Phase,
    /// A search hit.
    Hit,
}

/// The state of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hits {
    /// How many occurrences were found in the lines that the filter passes.
    pub count: u64,
    /// How many were found in the others.
    pub filtered_out: u64,
    /// Which of them is current, from 1.
    pub current: Option<u64>,
    /// Whether the whole log has been searched.
    pub is_complete: bool,
}

/// A window on the tree of phases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    /// How many items show in all.
    pub total: u32,
    /// The index of the first of `items`.
    pub first: u32,
    /// The items in sight.
    pub items: Vec<TreeItem>,
    /// The index of the item for the current phase, or for the innermost one around it that shows.
    pub current: Option<u32>,
}

/// A phase in the tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeItem {
    /// The phase; it is open if its children show in the tree.
    pub header: Header,
    /// Whether it has phases inside.
    pub has_children: bool,
    /// Its place among its siblings, from 1, and their number.
    pub position: (u32, u32),
}
