//! Fits the network by stochastic gradient descent, on the spaces that it meets when it cuts the logs itself. So it
//! also learns what to do after a mistake of its own.

use buildfold_core::break_fitting::{self, FEATURES, NETWORK_UNIT, Question, TERM_SHARE, UNITS, Weights};

use super::samples::Sample;
use crate::random::Random;

const ROUNDS: usize = 4;
const PASSES_PER_ROUND: usize = 2;
const FIRST_STEP: f32 = 0.015;
/// What the step is multiplied by after each pass.
const STEP_DECAY: f32 = 0.66;
/// How often the right answer is taken while cutting, in place of the network's.
const GUIDANCE: f32 = 0.15;
/// How often a feature is left out, so that the others learn to do without it.
const DROPOUT: f32 = 0.05;
/// A greater weight would make a step overshoot.
const MAX_WEIGHT: f32 = 3.0;
const FIRST_SPREAD: f32 = 0.15;
/// What a hidden unit adds to the logarithm of the odds.
const VOTE: f32 = 0.5;

struct Space {
    question: Question,
    is_break: bool,
    weight: f32,
}

struct Network {
    levels: Vec<[f32; UNITS]>,
}

/// Each group of samples comes with the terms' weights to score it by.
pub fn fit(groups: &[(Weights, Vec<&Sample>)]) -> Vec<[i8; UNITS]> {
    let (mut random, mut step) = (Random(1), FIRST_STEP);
    let mut network = Network { levels: Vec::new() };
    for _ in 0..ROUNDS {
        let mut spaces = Vec::new();
        for (terms, samples) in groups {
            for sample in samples {
                network.cut(sample, terms, &mut random, &mut spaces);
            }
        }
        let level_count = spaces.first().map_or(0, |space| space.question.level_count.into());
        let at_random = || std::array::from_fn(|_| (random.fraction() - 0.5) * FIRST_SPREAD);
        network.levels.resize_with(level_count, at_random);
        for _ in 0..PASSES_PER_ROUND {
            random.shuffle(&mut spaces);
            for space in &spaces {
                network.learn(space, step, &mut random);
            }
            step *= STEP_DECAY;
        }
    }
    let round = |weight: f32| (weight * VOTE * NETWORK_UNIT as f32).round() as i8;
    network.levels.into_iter().map(|level| level.map(round)).collect()
}

impl Network {
    /// Takes each space in doubt with a chance in proportion to its weight.
    fn cut(&self, sample: &Sample, terms: &Weights, random: &mut Random, spaces: &mut Vec<Space>) {
        let chance = sample.weight.min(1.0);
        break_fitting::line_starts(&sample.words, terms, &mut |&question| {
            let is_break = sample.starts_line(question.offset);
            if random.fraction() < chance {
                spaces.push(Space { question, is_break, weight: (sample.weight / chance).min(MAX_WEIGHT) });
            }
            if random.fraction() < GUIDANCE { is_break } else { score(&question, &self.units(&question.levels)) > 0.0 }
        });
    }

    /// All 0 before the first round.
    fn units(&self, levels: &[u16]) -> [f32; UNITS] {
        let mut units = [0.0; UNITS];
        for weights in levels.iter().filter_map(|&level| self.levels.get(usize::from(level))) {
            for (unit, weight) in units.iter_mut().zip(weights) {
                *unit += weight;
            }
        }
        units
    }

    fn learn(&mut self, space: &Space, step: f32, random: &mut Random) {
        let (mut levels, mut count) = ([0; FEATURES], 0);
        for &level in &space.question.levels {
            levels[count] = level;
            count += usize::from(random.fraction() >= DROPOUT);
        }
        let units = self.units(&levels[..count]);
        let slope = space.weight * (logistic(score(&space.question, &units)) - f32::from(space.is_break));
        let steps: [f32; UNITS] = std::array::from_fn(|unit| step * slope * vote(unit) * f32::from(units[unit] > 0.0));
        for &level in &levels[..count] {
            for (weight, step) in self.levels[usize::from(level)].iter_mut().zip(steps) {
                *weight -= step;
            }
        }
    }
}

/// The logarithm of the odds of a break.
fn score(question: &Question, units: &[f32; UNITS]) -> f32 {
    let votes: f32 = units.iter().enumerate().map(|(unit, value)| vote(unit) * value.max(0.0)).sum();
    (TERM_SHARE * question.score) as f32 / NETWORK_UNIT as f32 + votes
}

fn vote(unit: usize) -> f32 {
    if unit < UNITS / 2 { VOTE } else { -VOTE }
}

pub fn logistic(score: f32) -> f32 {
    1.0 / (1.0 + (-score).exp())
}
