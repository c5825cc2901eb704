//! What `buildfold summary --json` prints and the element's `open()` returns.

use serde::{Deserialize, Serialize};

pub use super::phase_list::Phase;
use super::phase_list::{self, whole_if_possible};
use crate::build::Build;
use crate::cause::Cause;
use crate::checkout::Checkout;
use crate::evidence::ROOT;
use crate::input::LineBreaks;
pub use crate::outline::{FailedTest, ProblemGroup, Severity, Tests};
use crate::outline::{Grouping, Outcome, seconds};

/// The outcome of a log, its cause and its phases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The package and its version, where the log names them.
    pub title: Option<String>,
    /// The architecture that was built for.
    pub arch: Option<String>,
    /// The distribution or machine that was built for.
    pub distribution: Option<String>,
    /// The repository and commit that were built, where the log names them.
    pub checkout: Option<Checkout>,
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
    /// Why the outcome is unknown, in a sentence or two.
    pub explanation: Option<String>,
    /// Errors in their own right: no consequences, repeats or tolerated ones.
    pub errors: u32,
    /// Warnings, without repeats in recaps.
    pub warnings: u32,
    /// Why the build failed.
    pub cause: Option<Cause>,
    /// Other failures, and other lines that might be the cause.
    pub others: Vec<Cause>,
    /// The tests' totals and failures, if any test ran.
    pub tests: Option<Tests>,
    /// The errors and warnings, with repeats grouped: errors in order, then warnings with the most frequent first.
    pub problems: Vec<ProblemGroup>,
    /// What of the input could not be read, and why.
    pub notices: Vec<String>,
    /// The outermost phases.
    pub phases: Vec<Phase>,
}

impl Build {
    /// All that is concluded about it.
    pub fn summary(&self) -> Summary {
        Summary { phases: phase_list::nest(self.phase_list()), ..self.summary_without_phases() }
    }

    /// For a caller that takes them from [`Self::phase_list`].
    pub fn summary_without_phases(&self) -> Summary {
        let problems = Grouping::new(&self.outline.problems, self.log()).groups;
        Summary { tests: self.tests().cloned(), problems, ..self.headline() }
    }

    /// The summary without its failed tests, problems and phases, which take time to list.
    pub fn headline(&self) -> Summary {
        let (log, outline) = (self.log(), &self.outline);
        Summary {
            title: self.title().map(Into::into),
            arch: outline.subject.arch.clone(),
            distribution: outline.subject.distribution.clone(),
            checkout: self.checkout().cloned(),
            formats: outline.formats.iter().map(|&format| log.rules().name(format).into()).collect(),
            lines: log.origin_lines.unwrap_or(outline.line_count),
            line_breaks: log.line_breaks(),
            seconds: outline.millis.map(seconds),
            outcome: outline.outcome,
            explanation: self.explanation(&mut |phase| outline.phases.all[phase].title().into()),
            errors: outline.phases.all[ROOT].errors,
            warnings: outline.phases.all[ROOT].warnings,
            cause: self.cause().cloned(),
            others: self.others().into(),
            tests: self.tests().map(Tests::totals),
            problems: Vec::new(),
            notices: log.notices().into(),
            phases: Vec::new(),
        }
    }
}
