//! Judges the evidence: the outcome, the problems that count, and each phase's lines, status and duration.

mod ending;
mod excuses;
mod groups;
mod ids;
mod outcome;
mod phases;
mod problems;
mod retries;
mod runs;
mod script;
mod status;
mod subject;
mod tests;
pub(crate) mod timing;
mod titles;
mod verdict;

use std::ops::Range;

pub(crate) use groups::Grouping;
pub use groups::{ProblemGroup, Severity};
pub(crate) use ids::MAX_TITLE_CHARS;
pub use outcome::Outcome;
pub(crate) use phases::{Content, Phase, Phases};
pub(crate) use problems::Problem;
use problems::{count_problems, counted};
pub use script::Script;
use status::set_statuses;
use subject::Subject;
use tests::TestFindings;
pub use tests::{FailedTest, Tests};
use timing::{Timing, set_durations};
pub(crate) use verdict::{Doubt, Judgement};

use crate::evidence::{Diagnostic, Evidence, ROOT, Tree};
use crate::log::Log;
use crate::rules::FormatRef;
use crate::store::Store;

/// What is concluded about a log, apart from its cause.
pub struct Outline {
    pub outcome: Outcome,
    /// Why the outcome is unknown, if it is and the whole log was judged.
    pub doubt: Option<Doubt>,
    pub subject: Subject,
    /// The named formats that were recognised, outermost first.
    pub formats: Vec<FormatRef>,
    /// How many lines the log had when it was judged.
    pub line_count: u32,
    pub millis: Option<i64>,
    pub phases: Phases,
    /// The errors and warnings that count, in order.
    pub problems: Vec<Problem>,
    /// `None` if no test ran.
    pub tests: Option<Tests>,
    pub timing: Timing,
}

/// The part of an outline that the search for the cause starts from. The rest depends on what that finds.
pub struct Findings<'a> {
    pub evidence: &'a Evidence,
    pub store: &'a Store,
    pub phases: Phases,
    pub judgement: Judgement<'a>,
    /// The errors that count, in order.
    pub errors: Vec<Diagnostic>,
    pub tests: TestFindings,
    problems: Vec<Problem>,
}

impl<'a> Findings<'a> {
    pub fn new(log: &'a Log) -> Self {
        let (evidence, store) = (log.evidence(), log.store());
        let phases = Phases::new(&evidence.tree, store.line_count(), log.rules());
        let judgement = Judgement::new(log, &phases);
        let tests = TestFindings::new(evidence, store, &phases, &judgement.retried);
        let (mut problems, mut errors) = counted(evidence, &phases, &judgement, store, log.hidden_lines());
        problems.retain(|problem| !problem.is_error || !tests.is_flaky(problem.line));
        errors.retain(|error| !tests.is_flaky(error.line));
        Self { evidence, store, phases, judgement, errors, tests, problems }
    }

    /// Counts the cause as an error, unless its phase has one already.
    pub fn count_cause(&mut self, cause: Problem) {
        let phase = self.phases.at(cause.line);
        if self.errors.iter().all(|error| self.phases.at(error.line) != phase) {
            self.problems.retain(|problem| problem.last < cause.first || problem.first > cause.last);
            self.problems.insert(self.problems.partition_point(|problem| problem.line < cause.line), cause);
        }
    }

    /// `failed_lines` are those of the cause and of the failures beside it.
    pub fn into_outline(self, failed_lines: &[u32]) -> Outline {
        let Self { evidence, store, mut phases, judgement, problems, tests, .. } = self;
        let timing = Timing::new(evidence, store);
        count_problems(&mut phases, &problems);
        set_statuses(&mut phases, evidence, &judgement, failed_lines);
        set_durations(&mut phases, evidence, &timing, store);
        titles::improve(&mut phases, evidence, store);
        let mut formats = evidence.formats.clone();
        formats.retain(|&format| !evidence.rules.name(format).is_empty());
        formats.sort_by_key(|format| std::cmp::Reverse(format.layer));
        let stated_total =
            judgement.runs.all.iter().filter_map(|run| run.facts.total_millis).reduce(i64::saturating_add);
        let millis = timing.total().or(stated_total.filter(|_| timing.start.is_none())).max(phases.all[ROOT].millis);
        Outline {
            outcome: judgement.outcome,
            doubt: judgement.doubt(evidence, &phases),
            subject: subject::find(evidence, &judgement, store),
            formats,
            line_count: store.line_count(),
            millis,
            phases,
            problems,
            tests: tests.tests,
            timing,
        }
    }
}

impl Outline {
    /// The lines so far and no conclusions, which takes no time to make.
    pub fn bare(log: &Log) -> Self {
        Self {
            outcome: Outcome::Unknown,
            doubt: None,
            subject: Subject::default(),
            formats: Vec::new(),
            line_count: log.line_count(),
            millis: None,
            phases: Phases::new(&Tree::default(), log.line_count(), log.rules()),
            problems: Vec::new(),
            tests: None,
            timing: Timing::new(log.evidence(), log.store()),
        }
    }

    /// An excerpt brings its conclusions with it. All its lines lie in the phases on `path`, which ended in `status`.
    pub fn of_excerpt(log: &Log, title: &str, outcome: Outcome, path: &[String], status: Outcome) -> Self {
        let first_line = log.store().lines(1..u32::MAX).next().map_or(1, |line| line.number());
        let mut phases = Phases::new(&Tree::along(path, first_line), log.line_count(), log.rules());
        let problems = Findings::new(log).problems;
        count_problems(&mut phases, &problems);
        for phase in &mut phases.all {
            phase.status = status;
        }
        let subject = Subject { title: Some(title.into()), ..Subject::default() };
        Self { outcome, subject, phases, problems, ..Self::bare(log) }
    }

    /// The lines of the phase with this id.
    pub fn lines_of(&self, id: &str) -> Option<&[Range<u32>]> {
        self.phases.find(id).map(|phase| &self.phases.all[phase].ranges[..])
    }
}

pub(crate) fn seconds(millis: i64) -> f64 {
    millis as f64 / 1000.0
}
