//! Fits the weights of words: a logistic regression on whether a candidate is a right answer.

use std::collections::{BTreeMap, BTreeSet};

use buildfold_core::fitting::{Model, TERM_DOUBLING};

use super::examples::{Example, Variant};

/// A word that fewer projects use says more about them than about failures.
const MIN_PROJECTS: usize = 3;
const MAX_TERMS: usize = 3000;
const ROUNDS: usize = 40;
const STEP: f64 = 0.25;
const PENALTY: f64 = 0.6;
const BIAS: f64 = -1.0;
/// How much a log's wrong candidates count beside its right ones.
const WRONG_WEIGHT: f64 = 3.0;
/// Each of `n` candidates on one side counts as `n` to this power, so that long logs do not drown short ones.
const CROWD_POWER: f64 = -0.75;

struct Sample {
    terms: Vec<usize>,
    is_right: bool,
    weight: f64,
}

/// The weights by key, in order.
pub fn fit(examples: &[&Example]) -> Vec<(u32, i8)> {
    // The other variants have much the same lines.
    let is_used = |example: &&Example| matches!(example.variant, Variant::AsItIs | Variant::UnknownSystem);
    let examples: Vec<_> = examples.iter().copied().filter(is_used).collect();
    let keys = vocabulary(&examples);
    let samples: Vec<_> = examples.iter().flat_map(|example| samples(example, &keys)).collect();
    // AdaGrad on the whole batch, so the order of the samples does not matter.
    let mut weights = vec![0.0; keys.len()];
    let mut squares = vec![PENALTY; keys.len()];
    for _ in 0..ROUNDS {
        let mut slopes: Vec<f64> = weights.iter().map(|weight| PENALTY * weight).collect();
        for sample in &samples {
            let score = BIAS + sample.terms.iter().map(|&term| weights[term]).sum::<f64>();
            let error = sample.weight * (1.0 / (1.0 + (-score).exp()) - f64::from(sample.is_right));
            for &term in &sample.terms {
                slopes[term] += error;
            }
        }
        for (term, slope) in slopes.into_iter().enumerate() {
            squares[term] += slope * slope;
            weights[term] -= STEP * slope / squares[term].sqrt();
        }
    }
    let round = |weight: f64| (weight / 2f64.ln() * f64::from(TERM_DOUBLING)).round() as i8;
    let mut terms: Vec<_> = keys.into_iter().zip(weights.into_iter().map(round)).collect();
    terms.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight.unsigned_abs()));
    terms.truncate(MAX_TERMS);
    terms.sort_unstable();
    terms
}

fn vocabulary(examples: &[&Example]) -> Vec<u32> {
    let mut projects: BTreeMap<u32, BTreeSet<&str>> = BTreeMap::new();
    for example in examples {
        for &term in example.rows.iter().flat_map(|row| &row.terms) {
            let users = projects.entry(Model::key(term)).or_default();
            if users.len() < MIN_PROJECTS {
                users.insert(&example.source.project);
            }
        }
    }
    projects.into_iter().filter(|(_, users)| users.len() == MIN_PROJECTS).map(|(key, _)| key).collect()
}

fn samples(example: &Example, keys: &[u32]) -> Vec<Sample> {
    let right = example.rows.iter().filter(|row| example.is_right(row)).count();
    let crowd = |count: usize| (count as f64).powf(CROWD_POWER);
    let mut samples = Vec::new();
    for (row, merit) in example.rows.iter().zip(example.merits()) {
        let is_right = merit > 0.0;
        let share =
            if is_right { merit.sqrt() * crowd(right) } else { WRONG_WEIGHT * crowd(example.rows.len() - right) };
        let terms = row.terms.iter().filter_map(|&term| keys.binary_search(&Model::key(term)).ok()).collect();
        samples.push(Sample { terms, is_right, weight: example.weight * share });
    }
    samples
}
