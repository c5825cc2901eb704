//! A log with what is concluded about it.

use std::ops::Range;

use crate::cause::{self, Cause, Reason};
use crate::checkout::{Checkout, Linker, WorkingCopies};
use crate::log::Log;
use crate::outline::{Findings, Outcome, Outline, Tests};
use crate::secrets::Masker;
use crate::store::Store;

/// A log, its outline and its cause.
pub struct Build {
    log: Log,
    pub(crate) outline: Outline,
    /// The cause, then the other failures and the runners-up.
    causes: Vec<Cause>,
    checkout: Option<Checkout>,
}

impl Build {
    /// Judges a log.
    pub fn new(log: Log) -> Self {
        let mut build = Self::unjudged(log);
        build.judge();
        build
    }

    /// A log that is still being read, without phases or an outcome.
    pub fn unjudged(log: Log) -> Self {
        Self { outline: Outline::bare(&log), log, causes: Vec::new(), checkout: None }
    }

    /// A part of a log, with the conclusions that were drawn from all of it.
    pub(crate) fn of_excerpt(log: Log, outline: Outline, cause: Option<Cause>) -> Self {
        Self { log, outline, causes: Vec::from_iter(cause), checkout: None }
    }

    /// Judges the log again, after it has grown.
    pub fn judge(&mut self) {
        let mut findings = Findings::new(&self.log);
        self.causes = cause::find(&findings);
        for cause in &mut self.causes {
            cause::annotate(cause, &self.log);
        }
        // A cause that no rule calls an error is still one, unless there may have been no failure at all.
        if let Some(cause) = self.cause()
            && cause.reason != Reason::LastOutput
            && !(cause.reason == Reason::NoVerdict && cause.is_guess())
        {
            findings.count_cause(cause.as_problem());
        }
        let failed_lines: Vec<_> =
            self.cause().into_iter().chain(self.other_failures()).map(|cause| cause.line).collect();
        self.outline = findings.into_outline(&failed_lines);
        self.link_to_sources();
    }

    fn link_to_sources(&mut self) {
        const MAX_LINKED_TESTS: usize = 10_000;
        let copies = WorkingCopies::find(&self.log);
        self.checkout = copies.main().cloned();
        let mut linker = Linker::new(&copies, &self.log, &self.outline.phases);
        for cause in &mut self.causes {
            cause.file_url = linker.url(cause.file.as_deref(), cause.file_line, cause.line);
        }
        let tests = self.outline.tests.iter_mut().flat_map(|tests| tests.failures.iter_mut().chain(&mut tests.flakes));
        for test in tests.take(MAX_LINKED_TESTS) {
            test.file_url = linker.url(test.file.as_deref(), test.file_line, test.line);
        }
    }

    /// Takes in the lines that the log has gained, and drops all conclusions.
    pub fn catch_up_unjudged(&mut self) {
        self.outline = Outline::bare(&self.log);
        self.causes.clear();
    }

    /// The log.
    pub fn log(&self) -> &Log {
        &self.log
    }

    /// For reading more. What is read counts once the build is judged again.
    pub fn log_mut(&mut self) -> &mut Log {
        &mut self.log
    }

    /// The log's lines.
    pub fn store(&self) -> &Store {
        self.log.store()
    }

    /// A masker that has learnt the log's secrets.
    pub fn masker(&self) -> Masker {
        let mut masker = Masker::new(self.log.rules());
        masker.learn_store(self.store());
        masker
    }

    /// The title that the log was given, or else the package that it names.
    pub fn title(&self) -> Option<&str> {
        self.log.options().title.as_deref().or(self.outline.subject.title.as_deref())
    }

    /// The repository and commit that were built, where the log names them.
    pub fn checkout(&self) -> Option<&Checkout> {
        self.checkout.as_ref()
    }

    /// The verdict.
    pub fn outcome(&self) -> Outcome {
        self.outline.outcome
    }

    /// Why the build failed.
    pub fn cause(&self) -> Option<&Cause> {
        self.causes.first()
    }

    /// Other failures, and other lines that might be the cause.
    pub fn others(&self) -> &[Cause] {
        self.causes.get(1..).unwrap_or_default()
    }

    /// Those of [`Self::others`] that are failures of their own.
    pub(crate) fn other_failures(&self) -> impl Iterator<Item = &Cause> {
        self.others().iter().filter(|other| other.reason == Reason::Independent)
    }

    /// The tests' totals and failures, if any test ran.
    pub fn tests(&self) -> Option<&Tests> {
        self.outline.tests.as_ref()
    }

    /// The lines of the phase with this id.
    pub fn lines_of(&self, id: &str) -> Option<&[Range<u32>]> {
        self.outline.lines_of(id)
    }

    /// The titles of the phases around a line, outermost first.
    pub fn path_at(&self, line: u32) -> Vec<String> {
        self.outline.phases.path(self.outline.phases.at(line))
    }

    /// The lines of each problem, and of the cause with its trail, in order.
    pub(crate) fn problem_blocks(&self) -> Vec<Range<u32>> {
        let mut blocks: Vec<_> = self.outline.problems.iter().map(|problem| problem.first..problem.last + 1).collect();
        if let Some(cause) = self.cause() {
            blocks.extend(cause.chain.iter().map(|quote| quote.line).chain([cause.line]).map(|line| line..line + 1));
            blocks.sort_by_key(|block| block.start);
        }
        blocks
    }
}
