//! The phases that are worth a row where there is room for few, as in a terminal.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use crate::build::Build;
use crate::evidence::ROOT;
use crate::outline::{Outcome, Phase, Phases, seconds};

/// Of more siblings than this, only so many that did not succeed and the few largest of the rest are listed.
const MAX_SIBLINGS: usize = 40;
const LARGEST_SIBLINGS: usize = 8;

/// One row of the list.
pub enum Row {
    /// A phase.
    Phase(BriefPhase),
    /// So many more siblings failed or had no verdict.
    MoreAmiss(usize),
    /// So many more succeeded.
    MorePassed(usize),
}

/// A phase, without those inside it.
pub struct BriefPhase {
    /// Its name.
    pub title: String,
    /// From its first line to its last.
    pub lines: RangeInclusive<u32>,
    /// How it ended.
    pub status: Outcome,
    /// How long it took.
    pub seconds: Option<f64>,
    /// Errors in it and in its phases.
    pub errors: u32,
    /// Warnings in it and in its phases.
    pub warnings: u32,
}

impl Build {
    /// The outer two levels of phases, and deeper ones where something is amiss. Each row comes with its depth.
    pub fn brief_phases(&self) -> Vec<(usize, Row)> {
        let phases = &self.outline.phases;
        let cause = self.cause().map_or(ROOT, |cause| phases.at(cause.line));
        let mut lister = Lister { phases, cause, rows: Vec::new() };
        lister.list(ROOT, 0);
        lister.rows
    }
}

struct Lister<'a> {
    phases: &'a Phases,
    /// The phase that the cause is in.
    cause: usize,
    rows: Vec<(usize, Row)>,
}

impl Lister<'_> {
    fn list(&mut self, parent: usize, depth: usize) {
        let (all, siblings) = (&self.phases.all, &self.phases.all[parent].children);
        let (mut passed, mut amiss): (Vec<usize>, _) =
            siblings.iter().partition(|&&index| all[index].status == Outcome::Succeeded);
        let (mut more_passed, mut more_amiss) = (0, 0);
        if siblings.len() > MAX_SIBLINGS {
            more_passed = keep_greatest(&mut passed, LARGEST_SIBLINGS, |index| size(&all[index]));
            more_amiss = keep_greatest(&mut amiss, MAX_SIBLINGS, |index| {
                (self.phases.contains(index, self.cause), all[index].status == Outcome::Failed)
            });
        }
        let mut listed = [passed, amiss].concat();
        listed.sort_by_key(|&index| all[index].first_line());
        for index in listed {
            self.rows.push((depth, Row::Phase(BriefPhase::of(&all[index]))));
            if (depth == 0 && more_passed == 0) || all[index].status != Outcome::Succeeded {
                self.list(index, depth + 1);
            }
        }
        self.rows.extend((more_amiss > 0).then_some((depth, Row::MoreAmiss(more_amiss))));
        self.rows.extend((more_passed > 0).then_some((depth, Row::MorePassed(more_passed))));
    }
}

impl BriefPhase {
    fn of(phase: &Phase) -> Self {
        Self {
            title: phase.title().into(),
            lines: phase.first_line()..=phase.last_line(),
            status: phase.status,
            seconds: phase.millis.map(seconds),
            errors: phase.errors,
            warnings: phase.warnings,
        }
    }
}

/// Of equals it keeps the first. Returns how many it left out.
fn keep_greatest<K: Ord>(phases: &mut Vec<usize>, count: usize, key: impl Fn(usize) -> K) -> usize {
    phases.sort_by_key(|&index| Reverse(key(index)));
    phases.drain(count.min(phases.len())..).len()
}

fn size(phase: &Phase) -> impl Ord + use<> {
    let whole_seconds = phase.millis.map(|millis| seconds(millis) as u64);
    (whole_seconds, phase.warnings, phase.children.len(), phase.last_line() - phase.first_line())
}
