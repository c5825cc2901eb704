//! What a reader can ask of a view.

use serde::{Deserialize, Serialize};

use super::Stop;
use crate::report::query::Filter;

/// A change to what shows. Phases are named as in [`super::Header::phase`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// Folds or unfolds a phase.
    Toggle(u32),
    /// Folds every phase.
    FoldAll,
    /// Unfolds every phase and gap.
    UnfoldAll,
    /// Shows or hides a phase's children in the tree.
    ToggleBranch(u32),
    /// Shows `count` lines of a gap from `first` on.
    Reveal {
        /// The first line to show.
        first: u32,
        /// How many.
        count: u32,
    },
    /// Unfolds, marks and scrolls to the lines from the first to the second.
    GoToLines(u32, u32),
    /// Unfolds, marks and scrolls to a phase.
    GoToPhase(u32),
    /// Takes the mark away, and scrolls to the cause.
    GoToCause,
    /// Marks the lines from the first to the second.
    Mark(u32, u32),
    /// Takes the mark away.
    Unmark,
    /// Goes to the next one.
    Next(Stop),
    /// Goes to the previous one.
    Previous(Stop),
    /// Goes to the next member of a group of problems.
    NextInGroup(u32),
    /// Goes to the previous one.
    PreviousInGroup(u32),
    /// Marks a line, and scrolls to this text in it.
    GoToText(u32, String),
    /// Shows long folders in full, or as chips again.
    ToggleFolders,
    /// Shows only some lines.
    Filter(Filter),
    /// Draws a huge line from this byte on.
    Pan(u32, u32),
    /// Shows a command as one argument to a row, or as one row again.
    Spread(u32),
    /// Changes what the gutter shows.
    Gutter(Gutter),
}

impl Action {
    /// Whether it takes the reader to the log's rows, from whatever covers them.
    pub fn leads_to_rows(&self) -> bool {
        !matches!(self, Self::Gutter(_) | Self::ToggleBranch(_))
    }
}

/// What the gutter shows of each line's time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gutter {
    /// The time since the log began.
    #[default]
    Elapsed,
    /// The time since the line before.
    Delta,
    /// The time as the log gives it.
    Clock,
    /// Nothing.
    Off,
}

impl Gutter {
    /// Its name in the stored settings.
    pub fn key(self) -> &'static str {
        match self {
            Self::Elapsed => "elapsed",
            Self::Delta => "delta",
            Self::Clock => "clock",
            Self::Off => "off",
        }
    }

    /// The one with this name, or else the default.
    pub fn from_key(key: &str) -> Self {
        [Self::Delta, Self::Clock, Self::Off].into_iter().find(|gutter| gutter.key() == key).unwrap_or_default()
    }
}

/// The part of the rows that is in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sight {
    /// The row at the top of the log pane.
    pub top_row: u32,
    /// How many rows fit in the pane.
    pub rows: u32,
    /// Whether the reader has scrolled since the log was opened.
    pub has_scrolled: bool,
}

impl Default for Sight {
    fn default() -> Self {
        Self { top_row: 0, rows: 50, has_scrolled: false }
    }
}

/// Text to copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Extent {
    /// From one line and byte of it up to another, in the order of the rows. A byte past the line's end stands for its end.
    Between((u32, u32), (u32, u32)),
    /// The lines that a mark from the first to the second holds.
    Lines(u32, u32),
    /// A phase; 0 is the whole log.
    Phase(u32),
}
