//! What `buildfold summary --json` prints and the element's `open()` returns.

use serde::{Deserialize, Serialize, Serializer};

use crate::build::Build;
use crate::cause::Cause;
use crate::checkout::Checkout;
use crate::evidence::ROOT;
use crate::input::LineBreaks;
pub use crate::outline::{FailedTest, ProblemGroup, Severity, Tests};
use crate::outline::{Grouping, Outcome, Phases, seconds};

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

impl Build {
    /// All that is concluded about it.
    pub fn summary(&self) -> Summary {
        let problems = Grouping::new(&self.outline.problems, self.log()).groups;
        Summary {
            tests: self.tests().cloned(),
            problems,
            phases: children(&self.outline.phases, ROOT),
            ..self.headline()
        }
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
            explanation: self.explanation(&mut |phase| outline.phases.all[phase].title.clone()),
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

fn children(phases: &Phases, parent: usize) -> Vec<Phase> {
    let summarise = |&index: &usize| {
        let phase = &phases.all[index];
        let stretches = if phase.ranges.len() > 1 { &phase.ranges[..] } else { &[] };
        Phase {
            id: phase.id.clone(),
            title: phase.title.clone(),
            first_line: phase.first_line(),
            last_line: phase.last_line(),
            ranges: stretches.iter().map(|range| [range.start, range.end - 1]).collect(),
            status: phase.status,
            seconds: phase.millis.map(seconds),
            errors: phase.errors,
            warnings: phase.warnings,
            phases: children(phases, index),
        }
    };
    phases.all[parent].children.iter().map(summarise).collect()
}

fn whole_if_possible<S: Serializer>(seconds: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match seconds {
        Some(seconds) if seconds.fract() == 0.0 && serializer.is_human_readable() => {
            serializer.serialize_i64(*seconds as i64)
        }
        _ => seconds.serialize(serializer),
    }
}
