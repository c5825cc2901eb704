//! Fits the weights of terms: a logistic regression on whether a space was a break, cut down to the terms that many
//! projects need.

use std::collections::BTreeMap;

use buildfold_core::break_fitting::{self, LINE_TERMS, NEAR_TERMS, SLOTS, TERM_UNIT, Weights};

use super::network::logistic;
use super::samples::{Sample, Variant};
use crate::random::Random;

/// How many terms are left after each pass over the spaces.
const KEPT_TERMS: [usize; 4] = [40_000, 20_000, 20_000, 20_000];
const STEP: f32 = 0.2;
/// A smaller slope is not worth a step.
const MIN_SLOPE: f32 = 0.002;
/// How often a term is left out, so that the others learn to do without it.
const DROPOUT: f32 = 0.1;
/// How many times likelier a break is to be sampled than another space.
const BREAK_FAVOUR: f32 = 3.0;
/// How much is taken off a term's worth for the project that needs it most.
const OWN_PROJECT_DISCOUNT: f32 = 0.7;
/// Scores are scaled by this when a term's worth is judged, as they are too sure on the spaces they were fitted to.
const MODESTY: f32 = 0.7;

#[derive(Clone, Copy)]
struct Space {
    /// Those of the line come last.
    slots: [u32; NEAR_TERMS + LINE_TERMS],
    is_break: bool,
    weight: f32,
}

/// Weights without a network.
pub fn fit(samples: &[&Sample]) -> Weights {
    let mut random = Random(1);
    let mut projects: BTreeMap<&str, Vec<Space>> = BTreeMap::new();
    for sample in samples.iter().filter(|sample| sample.variant != Variant::Disguised) {
        draw(sample, &mut random, projects.entry(&sample.source.project).or_default());
    }
    let mut spaces: Vec<_> = projects.values().flatten().copied().collect();
    random.shuffle(&mut spaces);
    let mut regression = Regression { terms: vec![Term { weight: 0.0, squares: 1.0 }; SLOTS], random };
    let mut term_count = SLOTS;
    for kept in KEPT_TERMS {
        for space in &spaces {
            regression.learn(space);
        }
        if kept < std::mem::replace(&mut term_count, kept) {
            regression.prune(projects.values(), kept);
        }
    }
    let mut weights = Weights::default();
    for (rounded, term) in weights.terms.iter_mut().zip(regression.terms) {
        *rounded = (term.weight * TERM_UNIT as f32).round() as i8;
    }
    weights
}

/// Takes each space with a chance in proportion to its weight.
fn draw(sample: &Sample, random: &mut Random, spaces: &mut Vec<Space>) {
    const SHARES: [f32; 2] = [0.75, 0.5];
    let weight = sample.weight * SHARES[sample.variant as usize];
    let (mut line_start, mut starts) = (0, sample.starts.iter().peekable());
    for (index, word) in sample.words.iter().enumerate().skip(1) {
        while starts.next_if(|&&start| start < word.offset).is_some() {}
        let is_break = starts.peek() == Some(&&word.offset);
        let chance = (weight * if is_break { BREAK_FAVOUR } else { 1.0 }).min(1.0);
        if word.final_answer().is_none() && random.fraction() < chance {
            let (near, in_line) = break_fitting::terms(&sample.words, line_start, index);
            let slots = std::array::from_fn(|term| *near.get(term).unwrap_or_else(|| &in_line[term - NEAR_TERMS]));
            spaces.push(Space { slots, is_break, weight: weight / chance });
        }
        if is_break {
            line_start = index;
        }
    }
}

#[derive(Clone, Copy)]
struct Term {
    weight: f32,
    /// The sum of its slopes' squares, as in AdaGrad. Once that is infinite, the weight stays as it is.
    squares: f32,
}

struct Regression {
    terms: Vec<Term>,
    random: Random,
}

impl Regression {
    fn learn(&mut self, space: &Space) {
        // The near terms must also score a space alone, before its line is known.
        let offered = if self.random.below(2) == 0 { &space.slots[..NEAR_TERMS] } else { &space.slots };
        let (mut slots, mut count) = (space.slots, 0);
        for &slot in offered {
            slots[count] = slot;
            count += usize::from(self.random.fraction() >= DROPOUT);
        }
        let slope = space.weight * (logistic(self.score(&slots[..count])) - f32::from(space.is_break));
        if slope.abs() < MIN_SLOPE {
            return;
        }
        for &slot in &slots[..count] {
            let term = &mut self.terms[slot as usize];
            term.squares += slope * slope;
            term.weight -= STEP * slope / term.squares.sqrt();
        }
    }

    fn score(&self, slots: &[u32]) -> f32 {
        slots.iter().map(|&slot| self.terms[slot as usize].weight).sum()
    }

    /// Keeps the terms that are worth most: the sum over the projects of the root of what each would lose without it.
    fn prune<'a>(&mut self, projects: impl Iterator<Item = &'a Vec<Space>>, kept: usize) {
        let (mut worths, mut greatest, mut losses) = (vec![0f32; SLOTS], vec![0f32; SLOTS], vec![0f32; SLOTS]);
        for spaces in projects {
            for space in spaces {
                let (score, sign) = (self.score(&space.slots), if space.is_break { -MODESTY } else { MODESTY });
                for slot in space.slots.map(|slot| slot as usize) {
                    let weight = self.terms[slot].weight;
                    if weight != 0.0 {
                        losses[slot] += space.weight * logistic(sign * (score - weight)) * weight * weight;
                    }
                }
            }
            for slot in spaces.iter().flat_map(|space| space.slots).map(|slot| slot as usize) {
                let worth = std::mem::take(&mut losses[slot]).sqrt();
                worths[slot] += worth;
                greatest[slot] = greatest[slot].max(worth);
            }
        }
        let worth = |&slot: &usize| worths[slot] - OWN_PROJECT_DISCOUNT * greatest[slot];
        let mut slots: Vec<_> = (0..SLOTS).collect();
        slots.sort_by(|one, other| worth(other).total_cmp(&worth(one)));
        for &slot in &slots[kept..] {
            self.terms[slot] = Term { weight: 0.0, squares: f32::INFINITY };
        }
    }
}
