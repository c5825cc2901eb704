//! Pairs the phases of two builds.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use crate::build::Build;
use crate::cause::Quote;
use crate::evidence::ROOT;
use crate::outline::{Outcome, Outline, seconds};

const MAX_QUOTES: usize = 5;
const MAX_QUOTE_CHARS: usize = 400;

/// A phase in either build or both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhasePair {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// How it went in the good build.
    pub before: Option<Standing>,
    /// How it went in the other.
    pub after: Option<Standing>,
    /// Whether it is missing from the other build only because that stopped earlier.
    pub not_reached: bool,
}

impl PhasePair {
    /// How many phases it is in.
    pub fn depth(&self) -> usize {
        self.id.matches('/').count()
    }

    /// Whether either build has trouble or warnings of its own in it.
    pub fn is_notable(&self) -> bool {
        self.before.iter().chain(&self.after).any(|side| side.own_warnings > 0 || side.status != Outcome::Succeeded)
    }
}

/// How a phase went in one build.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// How it ended.
    pub status: Outcome,
    /// How long it took.
    pub seconds: Option<f64>,
    /// How many of its own warnings the other build lacks: the new ones, or for the good build the vanished ones.
    pub own_warnings: u32,
    /// The first of those.
    pub examples: Vec<Quote>,
    /// How many of its own lines the other build lacks.
    pub own_lines: u32,
}

/// Which parts of the good build the other got past.
pub struct Reach<'a> {
    good: &'a Outline,
    /// By phase of the good build.
    is_passed: Vec<bool>,
    /// The last line of the good build in a phase that the other also has and finished.
    last_line: u32,
}

impl<'a> Reach<'a> {
    pub fn new(good: &'a Outline, bad: &Outline) -> Self {
        let statuses: HashMap<_, _> =
            (0..).zip(&bad.phases.all).map(|(index, phase)| (bad.phases.id(index), phase.status)).collect();
        let mut is_passed = vec![bad.outcome == Outcome::Succeeded; good.phases.all.len()];
        let mut last_line = 0;
        let mut has_stopped = false;
        for (index, phase) in good.phases.all.iter().enumerate().skip(1) {
            let status = statuses.get(&good.phases.id(index)).copied();
            is_passed[index] |= is_passed[phase.parent] || status == Some(Outcome::Succeeded);
            has_stopped |= status.is_some_and(|status| status != Outcome::Succeeded) && phase.children.is_empty();
            last_line = if is_passed[index] && !has_stopped { phase.last_line() } else { last_line };
        }
        Self { good, is_passed, last_line }
    }

    pub fn includes(&self, good_line: u32) -> bool {
        let phase = self.good.phases.at(good_line);
        self.is_passed[phase] || (good_line < self.last_line && !self.good.phases.all[phase].children.is_empty())
    }
}

pub type Side<'a> = (&'a Build, &'a Digest);

/// The phases in the order of the good build; those that it lacks follow the one that precedes them in the other.
pub fn pair_up(good: Side, bad: Side, reach: &Reach) -> Vec<PhasePair> {
    let mut before = standings(good, bad.1, |line| reach.includes(line));
    let mut after = standings(bad, good.1, |_| true);
    let by_id = |outline: &'_ Outline| -> HashMap<String, usize> {
        (0..outline.phases.all.len()).map(|index| (outline.phases.id(index), index)).collect()
    };
    let (good_ids, bad_ids) = (by_id(&good.0.outline), by_id(&bad.0.outline));
    let (mut extras, mut previous) = (HashMap::<usize, Vec<usize>>::default(), ROOT);
    for index in in_order(&bad.0.outline) {
        match good_ids.get(&bad.0.outline.phases.id(index)) {
            Some(&shared) => previous = shared,
            None => extras.entry(previous).or_default().push(index),
        }
    }
    let mut pairs = Vec::new();
    for index in [ROOT].into_iter().chain(in_order(&good.0.outline)) {
        let phase = &good.0.outline.phases.all[index];
        if index != ROOT {
            let id = good.0.outline.phases.id(index);
            let after = bad_ids.get(&id).and_then(|&index| after[index].take());
            let not_reached = after.is_none() && !reach.includes(phase.first_line());
            pairs.push(PhasePair { id, title: phase.title().into(), before: before[index].take(), after, not_reached });
        }
        for index in extras.remove(&index).unwrap_or_default() {
            let phase = &bad.0.outline.phases.all[index];
            pairs.push(PhasePair {
                id: bad.0.outline.phases.id(index),
                title: phase.title().into(),
                before: None,
                after: after[index].take(),
                not_reached: false,
            });
        }
    }
    pairs
}

/// The phases, each before those inside it.
fn in_order(outline: &Outline) -> impl Iterator<Item = usize> {
    let mut waiting: Vec<_> = outline.phases.all[ROOT].children.iter().rev().copied().collect();
    std::iter::from_fn(move || {
        waiting.pop().inspect(|&phase| waiting.extend(outline.phases.all[phase].children.iter().rev()))
    })
}

fn standings((build, own): Side, other: &Digest, counts: impl Fn(u32) -> bool) -> Vec<Option<Standing>> {
    let phases = &build.outline.phases;
    let standing = |phase: &crate::outline::Phase| Standing {
        status: phase.status,
        seconds: phase.millis.map(seconds),
        own_warnings: 0,
        examples: Vec::new(),
        own_lines: 0,
    };
    let mut standings: Vec<_> = phases.all.iter().map(standing).collect();
    let mut quoted = HashSet::default();
    for problem in build
        .outline
        .problems
        .iter()
        .filter(|problem| !problem.is_error && other.lacks(own, problem.line) && counts(problem.line))
    {
        let standing = &mut standings[phases.at(problem.line)];
        standing.own_warnings += 1;
        if standing.examples.len() < MAX_QUOTES && quoted.insert(own.gists[problem.line as usize]) {
            standing.examples.push(Quote::of(&build.store().line(problem.line), MAX_QUOTE_CHARS));
        }
    }
    for line in (1..own.gists.len() as u32).filter(|&line| other.lacks(own, line) && counts(line)) {
        standings[phases.at(line)].own_lines += 1;
    }
    standings.into_iter().map(Some).collect()
}
