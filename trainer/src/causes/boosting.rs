//! Fits the trees by gradient boosting, so that a softmax over each log's candidates favours the right ones.

use std::f64::consts::LN_2;
use std::ops::Range;

use buildfold_core::fitting::{DEPTH, DOUBLING, Row, Tree, Trend};

use crate::random::Random;

const TREES: usize = 400;
const LEARNING_RATE: f64 = 0.07;
const PENALTY: f64 = 2.0;
/// The least curvature on each side of a split.
const MIN_CURVATURE: f64 = 0.3;
/// Each split is the best of this many random ones, which generalises better than the best of all.
const TRIALS: usize = 40;
/// Candidates that pull less than this are sampled, and count for those left out. That saves most of the work.
const WEAK_PULL: f64 = 0.01;

/// The candidates of one log.
pub struct List {
    pub rows: Vec<Row>,
    /// How good an answer each is. All 0 if the log is healthy.
    pub merits: Vec<f64>,
    pub has_verdict: bool,
    pub weight: f64,
}

/// The first and second derivative of the loss.
#[derive(Clone, Copy, Default)]
struct Pull {
    slope: f64,
    curvature: f64,
}

impl Pull {
    fn add(&mut self, other: Self) {
        self.slope += other.slope;
        self.curvature += other.curvature;
    }

    fn sample(self, random: &mut Random) -> Option<Self> {
        const STEPS: usize = 1 << 16;
        let chance = ((self.slope.abs() + self.curvature) / WEAK_PULL).min(1.0);
        let is_taken = (random.below(STEPS) as f64) < chance * STEPS as f64;
        is_taken.then(|| Self { slope: self.slope / chance, curvature: self.curvature / chance })
    }

    fn best_step(self, bounds: &Range<f64>) -> f64 {
        (-self.slope / (self.curvature + PENALTY)).clamp(bounds.start, bounds.end)
    }

    fn gain(self, step: f64) -> f64 {
        -step * (2.0 * self.slope + (self.curvature + PENALTY) * step)
    }
}

pub fn fit(lists: &[List]) -> Vec<Tree> {
    let rows = lists.iter().flat_map(|list| &list.rows);
    let features = rows.clone().next().map_or(&[][..], |row| &row.features).iter().enumerate();
    let columns: Vec<_> = features
        .map(|(index, feature)| Column {
            trend: feature.trend,
            values: rows.clone().map(|row| row.features[index].value).collect(),
        })
        .collect();
    let mut scores: Vec<_> = lists.iter().map(|list| vec![0; list.rows.len()]).collect();
    let mut random = Random(1);
    let mut trees = Vec::new();
    for _ in 0..TREES {
        let pulls = lists.iter().zip(&scores).flat_map(|(list, scores)| pulls(list, scores));
        let samples: Vec<_> =
            pulls.enumerate().filter_map(|(row, pull)| Some((row, pull.sample(&mut random)?))).collect();
        let mut grower = Grower { columns: &columns, tree: Tree::default(), random: &mut random };
        grower.grow(0, &samples, f64::NEG_INFINITY..f64::INFINITY);
        for (list, scores) in lists.iter().zip(&mut scores) {
            for (row, score) in list.rows.iter().zip(scores) {
                *score += grower.tree.score(row);
            }
        }
        trees.push(grower.tree);
    }
    trees
}

/// The loss is the negative logarithm of the merit that one can expect from a candidate drawn by its chance.
fn pulls(list: &List, scores: &[i32]) -> Vec<Pull> {
    let odds: Vec<_> = scores.iter().map(|&score| (f64::from(score) / f64::from(DOUBLING)).exp2()).collect();
    let total = odds.iter().sum::<f64>() + f64::from(!list.has_verdict);
    let expected: f64 = odds.iter().zip(&list.merits).map(|(odds, merit)| odds * merit).sum();
    let pull = |(odds, merit): (&f64, &f64)| {
        let chance = odds / total;
        let wanted = if *merit > 0.0 { odds * merit / expected } else { 0.0 };
        Pull { slope: list.weight * (chance - wanted), curvature: list.weight * chance * (1.0 - chance) }
    };
    odds.iter().zip(&list.merits).map(pull).collect()
}

/// One feature of every candidate.
struct Column {
    trend: Trend,
    values: Vec<u8>,
}

struct Grower<'a> {
    columns: &'a [Column],
    tree: Tree,
    random: &'a mut Random,
}

struct Split {
    feature: usize,
    limit: u8,
    trend: Trend,
    gain: f64,
    /// Between the steps of its two sides.
    middle: f64,
}

impl Grower<'_> {
    /// `bounds` keeps the leaves below a split in the order that its feature's trend demands.
    fn grow(&mut self, node: usize, samples: &[(usize, Pull)], bounds: Range<f64>) {
        let mut total = Pull::default();
        for &(_, pull) in samples {
            total.add(pull);
        }
        if let Some(leaf) = node.checked_sub((1 << DEPTH) - 1) {
            let step = LEARNING_RATE * total.best_step(&bounds);
            self.tree.leaves[leaf] = (step / LN_2 * f64::from(DOUBLING)).round() as i8;
            return;
        }
        let trials = (0..TRIALS).filter_map(|_| self.try_split(samples, total, &bounds));
        // No value is above this limit, so without a split everything goes to the first child.
        let none = Split { feature: 0, limit: u8::MAX, trend: Trend::Either, gain: 0.0, middle: 0.0 };
        let split = trials.fold(none, |best, trial| if trial.gain > best.gain { trial } else { best });
        self.tree.splits[node] = [split.feature as u8, split.limit];
        let (low, high): (Vec<_>, Vec<_>) =
            samples.iter().partition(|&&(row, _)| self.columns[split.feature].values[row] <= split.limit);
        let (below, above) = (bounds.start..split.middle, split.middle..bounds.end);
        let (low_bounds, high_bounds) = match split.trend {
            Trend::For => (below, above),
            Trend::Against => (above, below),
            Trend::Either => (bounds.clone(), bounds),
        };
        self.grow(2 * node + 1, &low, low_bounds);
        self.grow(2 * node + 2, &high, high_bounds);
    }

    fn try_split(&mut self, samples: &[(usize, Pull)], total: Pull, bounds: &Range<f64>) -> Option<Split> {
        let feature = self.random.below(self.columns.len());
        let &Column { trend, ref values } = &self.columns[feature];
        let mut by_value = [Pull::default(); 256];
        for &(row, pull) in samples {
            by_value[usize::from(values[row])].add(pull);
        }
        let mut limits = Vec::new();
        let mut low = Pull::default();
        for (limit, &pull) in by_value.iter().enumerate().filter(|(_, pull)| pull.curvature > 0.0) {
            low.add(pull);
            if low.curvature >= MIN_CURVATURE && total.curvature - low.curvature >= MIN_CURVATURE {
                limits.push((limit as u8, low));
            }
        }
        let &(limit, low) = limits.get(self.random.below(limits.len().max(1)))?;
        let high = Pull { slope: total.slope - low.slope, curvature: total.curvature - low.curvature };
        let (low_step, high_step) = (low.best_step(bounds), high.best_step(bounds));
        let is_allowed = match trend {
            Trend::For => high_step > low_step,
            Trend::Against => high_step < low_step,
            Trend::Either => true,
        };
        let gain = low.gain(low_step) + high.gain(high_step) - total.gain(total.best_step(bounds));
        is_allowed.then_some(Split { feature, limit, trend, gain, middle: low_step.midpoint(high_step) })
    }
}

#[cfg(test)]
mod tests {
    use buildfold_core::fitting::Feature;

    use super::*;

    /// Logs of two candidates, of which the right one has the greater value.
    fn margin(trend: Trend) -> i32 {
        let row = |value| Row { features: vec![Feature { value, trend }], ..Row::default() };
        let list = |_| List { rows: vec![row(0), row(1)], merits: vec![0.0, 1.0], has_verdict: true, weight: 1.0 };
        let trees = fit(&Vec::from_iter((0..20).map(list)));
        trees.iter().map(|tree| tree.score(&row(1)) - tree.score(&row(0))).sum()
    }

    #[test]
    fn a_telling_feature_is_learned() {
        assert!(margin(Trend::For) > 3 * DOUBLING);
    }

    #[test]
    fn nothing_is_learned_against_a_trend() {
        assert_eq!(margin(Trend::Against), 0);
    }
}
