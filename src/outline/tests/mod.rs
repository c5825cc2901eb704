//! Finds the tests that failed, and the totals, in what their runners printed.

mod block;
mod counts;
mod mentions;
mod nesting;
mod results;
mod runs;

use std::ops::Range;

use foldhash::HashMap;
use mentions::Mention;
pub use results::{FailedTest, Tests};
use runs::{Attempts, Run};

use super::phases::Phases;
use crate::evidence::Evidence;
use crate::formats::runners::RUNNERS;
use crate::formats::runners::vocabulary::{Runner, Says};
use crate::rules::Parts;
use crate::store::Store;

/// What a log says of its tests.
#[derive(Default)]
pub struct TestFindings {
    /// `None` if no test ran.
    pub tests: Option<Tests>,
    /// What the tests that passed on a retry printed when they failed; in order, and without overlaps.
    flaky_lines: Vec<Range<u32>>,
}

impl TestFindings {
    /// `retried` are the lines of commands that failed and then succeeded, in order.
    #[inline(never)]
    pub fn new(evidence: &Evidence, store: &Store, phases: &Phases, retried: &[Range<u32>]) -> Self {
        let mut by_runner = mentions::find(evidence, store);
        nesting::drop_inner(&mut by_runner, phases);
        let mut collector =
            Collector { store, phases, retried, tests: Tests::default(), has_run: false, flaky_lines: Vec::new() };
        for (runner, mentions) in RUNNERS.iter().zip(&by_runner) {
            collector.take_runner(runner, mentions);
        }
        let Collector { mut tests, has_run, mut flaky_lines, .. } = collector;
        tests.failures.sort_by_key(|test| test.line);
        tests.flakes.sort_by_key(|test| test.line);
        flaky_lines.sort_by_key(|lines| lines.start);
        flaky_lines.dedup_by(|later, earlier| {
            let overlaps = later.start <= earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
        Self { tests: (has_run || tests.total() > 0).then_some(tests), flaky_lines }
    }

    /// Whether the line is of a failure that a retry made good.
    pub fn is_flaky(&self, line: u32) -> bool {
        covers(&self.flaky_lines, line)
    }
}

fn covers(ranges: &[Range<u32>], line: u32) -> bool {
    ranges.get(ranges.partition_point(|lines| lines.end <= line)).is_some_and(|lines| lines.start <= line)
}

struct Collector<'a> {
    store: &'a Store,
    phases: &'a Phases,
    retried: &'a [Range<u32>],
    tests: Tests,
    has_run: bool,
    flaky_lines: Vec<Range<u32>>,
}

impl Collector<'_> {
    fn take_runner(&mut self, runner: &Runner, mentions: &[Mention]) {
        self.has_run |= mentions.iter().any(|mention| mention.pattern.says == Says::Ran);
        // By name, whether it is flaky.
        let mut known = HashMap::default();
        for run in runs::split(runner, mentions) {
            self.take_run(runner, &Run::new(runner, run, self.retried), run, &mut known);
        }
    }

    /// What the lines from a run's last mention to the next run say of where its tests were.
    fn scope(&self, runner: &Runner, mentions: &[Mention]) -> Option<String> {
        const REACH: u32 = 300;
        let (pattern, last) = (runner.scope?, mentions.last()?);
        let mut below = self.store.lines(last.line..last.next_line.min(last.line + REACH));
        below.find_map(|line| Some(Parts::of(pattern, mentions::untagged(&line).trim())?.get("scope")?.into()))
    }

    fn take_run<'m>(
        &mut self,
        runner: &Runner,
        run: &Run<'m>,
        mentions: &[Mention],
        known: &mut HashMap<&'m str, bool>,
    ) {
        let scope = if run.tests.is_empty() { None } else { self.scope(runner, mentions) };
        let (mut new, mut repeated, mut new_flakes) = (0, 0, 0);
        for test in &run.tests {
            let is_flaky = test.is_flaky || test.mentions.iter().all(|mention| covers(self.retried, mention.line));
            if is_flaky {
                let blocks = test
                    .mentions
                    .iter()
                    .chain(&test.outputs)
                    .map(|it| block::lines(runner, it, self.store, self.phases));
                self.flaky_lines.extend(blocks);
            }
            match known.get(test.name) {
                Some(false) if !is_flaky => repeated += 1,
                // A runner may list a flaky test's failure again after its totals.
                Some(_) if is_flaky || run.counts.failed.is_none() => {}
                _ => {
                    known.insert(test.name, is_flaky);
                    *(if is_flaky { &mut new_flakes } else { &mut new }) += 1;
                    self.add(runner, test, scope.as_deref(), is_flaky);
                }
            }
        }
        // The runner's own figure is better than a count of names, which may be alike or not printed.
        let failed = match run.counts.failed {
            _ if new == 0 && repeated > 0 => 0,
            Some(stated) if stated > 0 => stated.saturating_sub(repeated).max(new.min(stated)),
            _ => new,
        };
        let tests = &mut self.tests;
        tests.failed = tests.failed.saturating_add(failed);
        tests.passed = tests.passed.saturating_add(run.counts.passed(new + repeated));
        tests.skipped = tests.skipped.saturating_add(run.counts.skipped);
        tests.flaky = tests.flaky.saturating_add(run.counts.flaky.max(new_flakes));
    }

    fn add(&mut self, runner: &Runner, test: &Attempts, scope: Option<&str>, is_flaky: bool) {
        let list = if is_flaky { &mut self.tests.flakes } else { &mut self.tests.failures };
        list.push(block::describe(runner, test, scope, self.store, self.phases));
    }
}
