//! What `buildfold summary --json` prints and the element's `open()` returns.

use serde::{Deserialize, Serialize, Serializer};

use crate::lines::LineBreaks;
pub use crate::rules::Kind;
use crate::store::Line;
use crate::wording::cut;

/// The outcome of a log, its cause and its phases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The package and its version, where the log names them.
    pub title: Option<String>,
    /// The architecture that was built for.
    pub arch: Option<String>,
    /// The distribution or machine that was built for.
    pub distribution: Option<String>,
    /// The systems and tools that were recognised, outermost first.
    pub formats: Vec<String>,
    /// How many lines there are.
    pub lines: u32,
    /// Where the line numbers come from.
    pub line_breaks: LineBreaks,
    /// How long the build took.
    #[serde(serialize_with = "whole_if_possible")]
    pub seconds: Option<f64>,
    /// The verdict.
    pub outcome: Outcome,
    /// Errors in their own right: no consequences, repeats or tolerated ones.
    pub errors: u32,
    /// Warnings, without repeats in recaps.
    pub warnings: u32,
    /// Why the build failed.
    pub cause: Option<Cause>,
    /// Other failures, and other lines that might be the cause.
    pub others: Vec<Cause>,
    /// The outermost phases.
    pub phases: Vec<Phase>,
}

/// How a build or a phase ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The log says that it succeeded, or went on as only success allows.
    Succeeded,
    /// The log says that it failed.
    Failed,
    /// The log is cut off, or gives no verdict.
    #[default]
    Unknown,
}

impl Outcome {
    /// Orders several logs: failed ones first, then those without a verdict.
    pub fn urgency(self) -> u8 {
        match self {
            Self::Failed => 0,
            Self::Unknown => 1,
            Self::Succeeded => 2,
        }
    }
}

/// The lines that say why a build failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// The line with the message.
    pub line: u32,
    /// Where its context or traceback starts.
    pub first_line: u32,
    /// Where its excerpt and notes end.
    pub last_line: u32,
    /// What kind of failure it is.
    pub kind: Kind,
    /// The id of the innermost phase around it.
    pub phase: Option<String>,
    /// The message and its continuation lines, without prefixes, cut at 2,000 characters.
    pub text: String,
    /// Why these lines were chosen.
    pub reason: Reason,
    /// The command that printed them, where the log shows it.
    pub command: Option<Quote>,
    /// The reports of failure that lead from here to the verdict.
    pub chain: Vec<Quote>,
}

impl Cause {
    /// The message on one line. A first line that only introduces the next is joined with it.
    pub fn headline(&self) -> String {
        let mut lines = self.text.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines.next().unwrap_or_default();
        lines.next().filter(|_| first.ends_with([':', '!'])).map_or(first.into(), |second| format!("{first} {second}"))
    }
}

/// Why a line was named as a cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// It is the first error of the step that failed.
    FirstError,
    /// No tool reported a definite error; it is the complaint nearest to the failure.
    NearestComplaint,
    /// Nothing looks like an error; it is the last thing that the failing step printed.
    LastOutput,
    /// The log gives no verdict, but shows this error.
    NoVerdict,
    /// It belongs to another failure in the same log.
    Independent,
    /// It came next when the candidates were ranked.
    RunnerUp,
    /// A link that carried an excerpt named it.
    Shared,
}

/// A line of the log, cut if it is long.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quote {
    /// Its number.
    pub line: u32,
    /// Its text without prefixes.
    pub text: String,
}

impl Quote {
    pub(crate) fn of(line: &Line, max_chars: usize) -> Self {
        Self { line: line.number(), text: cut(line.message().trim(), max_chars) }
    }
}

/// A named part of a build.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    /// A path that is the same in the next build of the same package.
    pub id: String,
    /// Its name.
    pub title: String,
    /// Its first line.
    pub first_line: u32,
    /// Its last line.
    pub last_line: u32,
    /// The first and last line of each stretch, if other work came between them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<[u32; 2]>,
    /// How it ended.
    pub status: Outcome,
    /// How long it took.
    #[serde(serialize_with = "whole_if_possible")]
    pub seconds: Option<f64>,
    /// Errors in it and in its phases.
    pub errors: u32,
    /// Warnings in it and in its phases.
    pub warnings: u32,
    /// The phases inside it.
    pub phases: Vec<Phase>,
}

fn whole_if_possible<S: Serializer>(seconds: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match seconds {
        Some(seconds) if seconds.fract() == 0.0 && serializer.is_human_readable() => {
            serializer.serialize_i64(*seconds as i64)
        }
        _ => seconds.serialize(serializer),
    }
}
