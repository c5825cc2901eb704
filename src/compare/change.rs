//! One difference between two builds, and its wording.

use serde::{Deserialize, Serialize};

use super::words::{self, Mark, Piece};

/// A package, variable, flag or check that differs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// What sort of thing it is.
    pub kind: Subject,
    /// Its name.
    pub name: String,
    /// Its version or value in the good build.
    pub before: Option<String>,
    /// Its version or value in the other.
    pub after: Option<String>,
    /// How it differs.
    pub change: Direction,
    /// Its place among the few leading changes, from 1.
    pub lead: Option<u32>,
    /// Why it is listed early.
    pub reason: Option<Relevance>,
    /// A coarser form of `reason`.
    pub rank: Option<Rank>,
    /// The line of the other build's log that shows it.
    pub line: Option<u32>,
    /// The text to look for in that line, which may be thousands of characters long.
    pub mention: Option<String>,
}

/// What a change is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// An installed package or a library.
    Package,
    /// An environment variable.
    Variable,
    /// A compiler flag.
    Flag,
    /// A configure check.
    Check,
}

/// How something differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// To an earlier version.
    Downgraded,
    /// To a later version.
    Upgraded,
    /// To another value.
    Changed,
    /// Only the good build has it.
    Removed,
    /// Only the other build has it.
    Added,
}

/// Why a change is more likely to matter, the strongest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relevance {
    /// The cause's message names it.
    InCause,
    /// It is the tool that failed, or steers that tool.
    FailingTool,
    /// The lines around the cause name it, or it is a check that failed just before.
    NearCause,
    /// It is a check that used to pass.
    NowFails,
    /// It is or steers a tool that compiles, links or drives the build.
    Toolchain,
}

/// The two reasons that the JSON field `rank` tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rank {
    /// The cause or the lines around it show it.
    NearCause,
    /// It is a package that compiles, links or drives the build.
    Toolchain,
}

impl Change {
    pub(super) fn new(kind: Subject, name: &str, before: Option<String>, after: Option<String>) -> Self {
        let change = match (&before, &after) {
            (Some(_), Some(_)) => Direction::Changed,
            (Some(_), None) => Direction::Removed,
            (None, _) => Direction::Added,
        };
        let name = name.into();
        Self { kind, name, before, after, change, lead: None, reason: None, rank: None, line: None, mention: None }
    }

    /// `1.2 → 1.3`, `added 1.3` or `removed 1.2`. Of a long list of words, only those that it gained and lost.
    pub fn phrase(&self) -> Vec<Piece<'_>> {
        let piece = |mark, text| Piece { mark, text };
        match (self.kind, self.before.as_deref(), self.after.as_deref()) {
            (_, Some(before), Some(after)) => words::phrase(before, after),
            (Subject::Flag, None, _) => vec![piece(Mark::Same, "added")],
            (Subject::Flag, _, None) => vec![piece(Mark::Same, "removed")],
            (Subject::Check, None, Some(after)) => vec![piece(Mark::New, after), piece(Mark::Same, " (a new check)")],
            (_, None, after) => vec![piece(Mark::Same, "added "), piece(Mark::New, after.unwrap_or_default())],
            (_, Some(before), None) => vec![piece(Mark::Same, "removed "), piece(Mark::Gone, before)],
        }
    }

    /// The words of its values that only one build has: the other build's first.
    pub(super) fn changed_words(&self) -> Vec<&str> {
        let [before, after] = [&self.before, &self.after].map(|value| value.as_deref().unwrap_or_default());
        [words::lacking(after, before), words::lacking(before, after)].concat()
    }
}

impl std::fmt::Display for Change {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: ", self.name)?;
        self.phrase().iter().try_for_each(|piece| formatter.write_str(piece.text))
    }
}

impl Direction {
    /// As a word.
    pub fn label(self) -> &'static str {
        match self {
            Self::Upgraded => "upgraded",
            Self::Downgraded => "downgraded",
            Self::Changed => "changed",
            Self::Added => "added",
            Self::Removed => "removed",
        }
    }
}

impl Relevance {
    /// Why the change stands out, in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::InCause => "named in the cause",
            Self::FailingTool => "concerns the failing tool",
            Self::NearCause => "near the cause",
            Self::NowFails => "passed before",
            Self::Toolchain => "toolchain",
        }
    }
}
