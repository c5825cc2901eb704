//! Fits the weights that rank the possible causes of a failure.

mod boosting;
mod examples;
mod tally;
mod wording;

use std::path::Path;

use anyhow::Result;
use buildfold_core::fitting::{self, Model};

use self::boosting::List;
use self::examples::{Example, Variant};
use self::tally::Tallies;
use crate::corpus::{FOLDS, Labelled, fold_of};

/// Writes the weights to `output`, or without one cross-validates.
pub fn run(mut logs: Vec<Labelled>, output: Option<&Path>) -> Result<()> {
    logs.retain(|log| log.has_answer);
    let examples = examples::of(&logs)?;
    let examples: Vec<_> = examples.iter().collect();
    let mut tallies = Tallies::default();
    if let Some(output) = output {
        let model = fit(&examples);
        std::fs::write(output, model.to_bytes())?;
        try_on(&model, &examples, &mut tallies);
    } else {
        for fold in 0..FOLDS {
            let (tested, fitted) = split(&examples, fold);
            try_on(&fit(&fitted), &tested, &mut tallies);
        }
    }
    tallies.print();
    Ok(())
}

fn fit(examples: &[&Example]) -> Model {
    assert!(!examples.is_empty(), "there are no logs to fit to");
    let mut lists = Vec::new();
    // The trees must see the weights of words as they do on projects that those were not fitted to.
    for fold in 0..FOLDS {
        let (own, others) = split(examples, fold);
        if own.is_empty() {
            continue;
        }
        let words = Model { terms: wording::fit(&others), ..Model::default() };
        lists.extend(own.into_iter().filter_map(|example| list(example, &words)));
    }
    let feature_count = lists.first().map_or(0, |list| list.rows[0].features.len()) as u8;
    Model { feature_count, terms: wording::fit(examples), trees: boosting::fit(&lists) }
}

/// `None` if no ranking could get the example right.
fn list(example: &Example, words: &Model) -> Option<List> {
    let merits = example.merits();
    let can_be_right =
        if example.causes.is_empty() { !example.has_verdict } else { merits.iter().any(|&merit| merit > 0.0) };
    if !can_be_right || example.rows.is_empty() {
        return None;
    }
    let mut rows = example.rows.clone();
    fitting::add_wording(words, &mut rows);
    Some(List { rows, merits, has_verdict: example.has_verdict, weight: example.weight })
}

/// The examples of the projects in `fold`, and the rest.
fn split<'a>(examples: &[&'a Example<'a>], fold: u32) -> (Vec<&'a Example<'a>>, Vec<&'a Example<'a>>) {
    examples.iter().partition(|example| fold_of(&example.source.project, FOLDS) == fold)
}

fn try_on(model: &Model, examples: &[&Example], tallies: &mut Tallies) {
    for example in examples {
        let ranking = fitting::rank(model, example.rows.clone(), example.has_verdict);
        tallies.add(example, &ranking);
        let named = ranking.suspects.first().filter(|_| ranking.looks_failed()).map(|best| &example.rows[best.index]);
        let is_right = named.map_or(example.causes.is_empty(), |row| example.is_right(row));
        if !is_right && example.variant == Variant::AsItIs {
            let (name, line) = (&example.source.name, named.map(|row| row.line));
            let chance = ranking.suspects.first().map_or(0, |best| best.chance);
            eprintln!("miss: {name}: line {line:?} with chance {chance}, not {:?}", example.causes.first());
        }
    }
}
