//! What changed between a good build and another of the same thing.

mod beside;
mod change;
mod clues;
mod differences;
mod digest;
mod inventory;
mod names;
mod phases;
mod ranking;
mod values;
mod words;

use std::ops::Range;

pub use beside::Beside;
pub use change::{Change, Direction, Rank, Relevance, Subject};
use clues::Clues;
use differences::Side;
use digest::Digest;
use foldhash::HashSet;
use phases::{Pairs, Reach};
pub use phases::{PhasePair, Standing};
use serde::{Deserialize, Serialize};
pub use words::{Mark, Piece, pick_out};

use crate::build::Build;
use crate::outline::{FailedTest, Outcome};
use crate::store::Line;
use crate::text::grouped;

/// What `buildfold compare --json` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Installed packages. Like the next three lists, it starts with those most likely to matter.
    pub dependencies: Vec<Change>,
    /// Environment variables.
    pub environment: Vec<Change>,
    /// Compiler flags.
    pub flags: Vec<Change>,
    /// Configure checks.
    pub checks: Vec<Change>,
    /// The failed tests that did not fail in the good build.
    pub new_failures: Vec<FailedTest>,
    /// How many tests failed in both builds.
    pub old_failures: u32,
    /// The phases of both builds.
    pub phases: Vec<PhasePair>,
    /// The first and last line of each stretch that the good build never printed.
    pub new_lines: Vec<[u32; 2]>,
    /// The line of the other build's cause.
    pub cause_line: Option<u32>,
    /// Whether the logs seem to be of different things.
    pub unrelated: bool,
    /// Whether the one given as good failed, and the other did not.
    pub swapped: bool,
    /// What of either log could not be read, and why.
    pub notices: Vec<String>,
}

/// A comparison, and what it takes to show one phase side by side.
pub struct Compared {
    /// The findings.
    pub comparison: Comparison,
    good: Digest,
    bad: Digest,
    pairs: Pairs,
}

impl Compared {
    /// Compares `bad` with `good`.
    pub fn new(good: &Build, bad: &Build) -> Self {
        let mut compared = Self::without_phases(good, bad);
        compared.comparison.phases = compared.phases(good, bad).collect();
        compared
    }

    /// For a caller that takes what it needs from [`Self::phases`]. A list of them all may be larger than the logs.
    pub fn without_phases(good_build: &Build, bad_build: &Build) -> Self {
        let (mut good, mut bad) = (Digest::new(good_build.log()), Digest::new(bad_build.log()));
        let reach = Reach::new(&good_build.outline, &bad_build.outline);
        let baseline_reach =
            (good_build.outcome() == Outcome::Failed).then(|| Reach::new(&bad_build.outline, &good_build.outline));
        let changes = differences::find(
            Side { inventory: &good.inventory, was_reached: &|line| reach.includes(line) },
            Side {
                inventory: &bad.inventory,
                was_reached: &|line| baseline_reach.as_ref().is_none_or(|reach| reach.includes(line)),
            },
        );
        let changes = ranking::rank(changes, &Clues::new(bad_build));
        for change in &changes {
            digest::tell_apart(&mut good, &mut bad, change);
        }
        let of = |kind| changes.iter().filter(|change| change.kind == kind).cloned().collect();
        let package = |build: &Build| build.title()?.split(' ').next().map(String::from);
        let is_of_one_package = good_build.outline.formats.iter().all(|format| !format.builds_many_packages);
        let shared = bad.known.keys().filter(|gist| good.known.contains_key(gist)).count();
        let good_notices = good_build.log().notices().iter().map(|notice| format!("in the baseline, {notice}"));
        let failed_before: HashSet<_> = failures(good_build).iter().map(|test| &test.name).collect();
        let (old, new): (Vec<_>, Vec<_>) =
            failures(bad_build).iter().partition(|test| failed_before.contains(&test.name));
        let comparison = Comparison {
            new_failures: new.into_iter().cloned().collect(),
            old_failures: old.len() as u32,
            dependencies: of(Subject::Package),
            environment: of(Subject::Variable),
            flags: of(Subject::Flag),
            checks: of(Subject::Check),
            cause_line: bad_build.cause().map(|cause| cause.line),
            phases: Vec::new(),
            new_lines: new_lines(&good, &bad, good_build, bad_build),
            unrelated: match package(good_build).zip(package(bad_build)) {
                Some((one, other)) if one != other && is_of_one_package => true,
                _ => shared * 5 < good.known.len().min(bad.known.len()),
            },
            notices: good_notices.chain(bad_build.log().notices().iter().cloned()).collect(),
            swapped: good_build.outcome() == Outcome::Failed && bad_build.outcome() != Outcome::Failed,
        };
        let pairs = Pairs::new((good_build, &good), (bad_build, &bad), &reach);
        Self { comparison, good, bad, pairs }
    }

    /// The phases of both builds.
    pub fn phases(&self, good: &Build, bad: &Build) -> impl ExactSizeIterator<Item = PhasePair> {
        self.pairs.iter(&good.outline.phases, &bad.outline.phases)
    }

    /// The differences within the phase with this id, or within the whole logs if it is empty. There is at least one row.
    pub fn beside(&self, good: &Build, bad: &Build, id: &str) -> Vec<Beside> {
        beside::rows((good, &self.good), (bad, &self.bad), id)
    }

    /// The new lines, in order.
    pub fn new_ranges(&self) -> Vec<Range<u32>> {
        self.comparison.new_lines.iter().map(|&[first, last]| first..last + 1).collect()
    }
}

impl Comparison {
    /// The few changes that are most likely to matter, the likeliest first.
    pub fn highlights(&self) -> Vec<&Change> {
        let leading: Vec<_> = self.changes().filter(|change| change.lead.is_some()).collect();
        (1..).map_while(|place| leading.iter().copied().find(|change| change.lead == Some(place))).collect()
    }

    /// The changes of all four lists.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        [&self.dependencies, &self.environment, &self.flags, &self.checks].into_iter().flatten()
    }

    /// `2 new, 1 that failed before`, if any test failed.
    pub fn failures_wording(&self) -> Option<String> {
        let (new, old) = (self.new_failures.len() as u32, self.old_failures);
        (new + old > 0).then(|| format!("{} new, {} that failed before", grouped(new), grouped(old)))
    }

    /// How many lines are new.
    pub fn new_line_count(&self) -> u32 {
        self.new_lines.iter().map(|[first, last]| last - first + 1).sum()
    }
}

fn failures(build: &Build) -> &[FailedTest] {
    build.tests().map_or(&[], |tests| &tests.failures)
}

fn new_lines(good: &Digest, bad: &Digest, good_build: &Build, bad_build: &Build) -> Vec<[u32; 2]> {
    // A cause may differ from a harmless line only in a figure.
    let cause = bad_build.cause().filter(|_| good_build.cause().is_none());
    let is_new_cause = cause.map(|cause| bad_build.store().line(cause.line)).filter(|cause| {
        let is_same = |line: Line| {
            good.gists[line.number() as usize] == bad.gists[cause.number() as usize]
                && line.message() == cause.message()
        };
        !good.lacks(bad, cause.number()) && !good_build.store().lines(1..u32::MAX).any(is_same)
    });
    let mut ranges: Vec<[u32; 2]> = Vec::new();
    for line in (1..bad.gists.len() as u32)
        .filter(|&line| good.lacks(bad, line) || is_new_cause.as_ref().is_some_and(|cause| cause.number() == line))
    {
        match ranges.last_mut() {
            Some([_, last]) if *last + 1 == line => *last = line,
            _ => ranges.push([line, line]),
        }
    }
    ranges
}
