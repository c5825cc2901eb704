//! Pairs the phases of two builds.

use foldhash::{HashMap, HashMapExt, HashSet};
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use crate::build::Build;
use crate::cause::Quote;
use crate::evidence::ROOT;
use crate::outline::{Outcome, Outline, Phase, Phases, seconds};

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
    /// By phase of the good build, the other's phase with the same id.
    counterparts: Vec<Option<u32>>,
    /// By phase of the good build.
    is_passed: Vec<bool>,
    /// The last line of the good build in a phase that the other also has and finished.
    last_line: u32,
}

impl<'a> Reach<'a> {
    pub fn new(good: &'a Outline, bad: &Outline) -> Self {
        let counterparts = counterparts(&good.phases, &bad.phases);
        let mut is_passed = vec![bad.outcome == Outcome::Succeeded; good.phases.all.len()];
        let mut last_line = 0;
        let mut has_stopped = false;
        for (index, phase) in with_lines(&good.phases) {
            let status = counterparts[index].map(|other| bad.phases.all[other as usize].status);
            is_passed[index] |= is_passed[phase.parent] || status == Some(Outcome::Succeeded);
            has_stopped |= status.is_some_and(|status| status != Outcome::Succeeded) && phase.children.is_empty();
            last_line = if is_passed[index] && !has_stopped { phase.last_line() } else { last_line };
        }
        Self { good, counterparts, is_passed, last_line }
    }

    pub fn includes(&self, good_line: u32) -> bool {
        let phase = self.good.phases.at(good_line);
        self.is_passed[phase] || (good_line < self.last_line && !self.good.phases.all[phase].children.is_empty())
    }
}

/// Ids are the same if the parents' are, and the names too.
fn counterparts(own: &Phases, other: &Phases) -> Vec<Option<u32>> {
    let mut by_name = HashMap::with_capacity(other.all.len());
    by_name.extend(with_lines(other).map(|(index, phase)| ((phase.parent as u32, other.name(index)), index as u32)));
    let mut counterparts = vec![None; own.all.len()];
    counterparts[ROOT] = Some(ROOT as u32);
    for (index, phase) in with_lines(own) {
        counterparts[index] =
            counterparts[phase.parent].and_then(|parent| by_name.get(&(parent, own.name(index))).copied());
    }
    counterparts
}

/// Each comes after its parent.
fn with_lines(phases: &Phases) -> impl Iterator<Item = (usize, &Phase)> {
    phases.all.iter().enumerate().filter(|(index, phase)| *index != ROOT && !phase.ranges.is_empty())
}

pub type Side<'a> = (&'a Build, &'a Digest);

/// The phases of both builds, in a fraction of the room that a [`PhasePair`] for each takes.
pub struct Pairs {
    all: Vec<Pair>,
    before: Novelties,
    after: Novelties,
}

/// A phase's index in each build.
#[derive(Clone, Copy)]
struct Pair {
    good: Option<u32>,
    bad: Option<u32>,
    not_reached: bool,
}

impl Pairs {
    /// In the order of the good build; those that it lacks follow the one that precedes them in the other.
    pub fn new(good: Side, bad: Side, reach: &Reach) -> Self {
        let (good_phases, bad_phases) = (&good.0.outline.phases, &bad.0.outline.phases);
        let mut shared = vec![None; bad_phases.all.len()];
        for (index, counterpart) in (0..).zip(&reach.counterparts) {
            if let Some(counterpart) = *counterpart {
                shared[counterpart as usize] = Some(index);
            }
        }
        // Those that the good build lacks, each with the phase of that build which it follows.
        let (mut extras, mut previous) = (Vec::new(), ROOT as u32);
        for index in in_order(bad_phases) {
            match shared[index] {
                Some(shared) => previous = shared,
                None => extras.push((previous, index as u32)),
            }
        }
        let mut followers = vec![&extras[..0]; good_phases.all.len()];
        for run in extras.chunk_by(|one, other| one.0 == other.0) {
            followers[run[0].0 as usize] = run;
        }
        let mut all = Vec::new();
        for index in [ROOT].into_iter().chain(in_order(good_phases)) {
            if index != ROOT {
                let bad = reach.counterparts[index];
                let not_reached = bad.is_none() && !reach.includes(good_phases.all[index].first_line());
                all.push(Pair { good: Some(index as u32), bad, not_reached });
            }
            all.extend(followers[index].iter().map(|&(_, bad)| Pair {
                good: None,
                bad: Some(bad),
                not_reached: false,
            }));
        }
        let before = Novelties::new(good, bad.1, &|line| reach.includes(line));
        Self { all, before, after: Novelties::new(bad, good.1, &|_| true) }
    }

    pub fn iter(&self, good: &Phases, bad: &Phases) -> impl ExactSizeIterator<Item = PhasePair> {
        self.all.iter().map(move |pair| {
            let named = pair.good.map(|index| (good, index)).or(pair.bad.map(|index| (bad, index)));
            let (phases, index) = named.expect("one build has it");
            PhasePair {
                id: phases.id(index as usize),
                title: phases.all[index as usize].title().into(),
                before: pair.good.map(|index| self.before.standing(good, index as usize)),
                after: pair.bad.map(|index| self.after.standing(bad, index as usize)),
                not_reached: pair.not_reached,
            }
        })
    }
}

/// The phases, each before those inside it.
fn in_order(phases: &Phases) -> impl Iterator<Item = usize> {
    let mut waiting: Vec<_> = phases.all[ROOT].children.iter().rev().copied().collect();
    std::iter::from_fn(move || waiting.pop().inspect(|&phase| waiting.extend(phases.all[phase].children.iter().rev())))
}

/// By phase, what one build printed and the other did not.
struct Novelties {
    lines: Vec<u32>,
    /// How many, and the first of them.
    warnings: HashMap<usize, (u32, Vec<Quote>)>,
}

impl Novelties {
    fn new((build, own): Side, other: &Digest, counts: &dyn Fn(u32) -> bool) -> Self {
        let phases = &build.outline.phases;
        let is_novel = |line: u32| other.lacks(own, line) && counts(line);
        let mut novelties = Self { lines: vec![0; phases.all.len()], warnings: HashMap::default() };
        let mut quoted = HashSet::default();
        for problem in build.outline.problems.iter().filter(|problem| !problem.is_error && is_novel(problem.line)) {
            let (count, examples) = novelties.warnings.entry(phases.at(problem.line)).or_default();
            *count += 1;
            if examples.len() < MAX_QUOTES && quoted.insert(own.gists[problem.line as usize]) {
                examples.push(Quote::of(&build.store().line(problem.line), MAX_QUOTE_CHARS));
            }
        }
        for line in (1..own.gists.len() as u32).filter(|&line| is_novel(line)) {
            novelties.lines[phases.at(line)] += 1;
        }
        novelties
    }

    fn standing(&self, phases: &Phases, index: usize) -> Standing {
        let (own_warnings, examples) = self.warnings.get(&index).cloned().unwrap_or_default();
        let Phase { status, millis, .. } = phases.all[index];
        Standing { status, seconds: millis.map(seconds), own_warnings, examples, own_lines: self.lines[index] }
    }
}
