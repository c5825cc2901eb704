//! A cause as it is reported.

use serde::{Deserialize, Serialize};

use super::passage::Passage;
use super::{headline, machine, source};
pub use crate::formats::machine::MachineFault;
use crate::outline::{Problem, Script};
use crate::rules::Kind;
use crate::store::{Line, Store};
use crate::text::cut;

pub const MAX_TEXT_CHARS: usize = 2000;
pub const MAX_QUOTE_CHARS: usize = 300;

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
    /// What went wrong and to what, on one line that can be read without the log.
    pub headline: String,
    /// The source file that the message is about, as the log spells it.
    pub file: Option<String>,
    /// The line in that file.
    pub file_line: Option<u32>,
    /// How sure it is that this is the cause.
    pub confidence: Confidence,
    /// Why these lines were chosen.
    pub reason: Reason,
    /// The command that printed them, where the log shows it.
    pub command: Option<Quote>,
    /// The reports of failure that lead from here to the verdict.
    pub chain: Vec<Quote>,
    /// What a user's format says to do about it.
    pub advice: Option<String>,
    /// The address of `file` and `file_line` on the repository's forge, if the file is known to be in the checkout.
    pub file_url: Option<String>,
    /// All that its step ran, where the log shows that.
    pub script: Option<Script>,
    /// A command for a POSIX shell that runs just the test or task that failed.
    pub rerun: Option<String>,
    /// What gave out, if the failure is probably the machine's and not the code's.
    pub machine_fault: Option<MachineFault>,
    /// The configure check behind it, if the log has `config.log`.
    pub probe: Option<Probe>,
}

impl Cause {
    pub(crate) fn as_problem(&self) -> Problem {
        Problem { first: self.first_line, line: self.line, last: self.last_line, is_error: true }
    }

    /// Whether its confidence is low.
    pub fn is_guess(&self) -> bool {
        self.confidence == Confidence::Low
    }

    /// The cause that an excerpt names, if its lines are there.
    pub(crate) fn shared(store: &Store, line: u32, last_line: u32, kind: Kind, confidence: Confidence) -> Option<Self> {
        let lines: Vec<_> = store.lines(line..last_line.saturating_add(1)).collect();
        let text = lines.iter().map(|line| line.shown()).collect::<Vec<_>>().join("\n");
        let line = lines.first()?.number();
        let passage = Passage::new(store, line, line, last_line);
        let (headline, kind) = headline::write(&passage, kind);
        let (file, file_line) = source::find(&passage, kind);
        Some(Self {
            headline,
            file,
            file_line,
            confidence,
            line,
            first_line: line,
            last_line: lines.last()?.number(),
            kind,
            phase: None,
            text: cut(&text, MAX_TEXT_CHARS),
            reason: Reason::Shared,
            command: None,
            chain: Vec::new(),
            advice: None,
            file_url: None,
            script: None,
            rerun: None,
            machine_fault: machine::fault(store, line, last_line, kind),
            probe: None,
        })
    }
}

/// How sure a cause is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// Nothing else in the log comes close.
    High,
    /// It is the best of several suspects, or nothing in the log is a clear error.
    Low,
}

/// Why a line was named as a cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// It is the error that best explains the failure, which is mostly the first of its step.
    FirstError,
    /// No rule calls it an error, but it is the complaint that best explains the failure.
    NearestComplaint,
    /// Nothing looks like an error; it is among the last things that the failing step printed.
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

/// The check at which a configure script gave up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    /// What it looked for.
    pub check: Quote,
    /// What the compiler, linker or other program said.
    pub complaint: Quote,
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
