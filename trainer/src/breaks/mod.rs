//! Fits the weights that recover line breaks. Any log with its breaks is an example, once it is flattened.

mod network;
mod samples;
mod terms;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use buildfold_core::break_fitting::{self, Weights};
use samples::{Sample, Variant};

use crate::corpus::{FOLDS, Labelled, fold_of};

/// A shorter log says little about how well its lines come back.
const MIN_TESTED_LINES: usize = 30;

/// Writes the weights to `output`, or without one cross-validates.
pub fn run(logs: Vec<Labelled>, output: Option<&Path>) -> Result<()> {
    let samples = samples::of(&logs);
    let samples: Vec<_> = samples.iter().collect();
    ensure!(!samples.is_empty(), "there are no logs to fit to");
    match output {
        Some(output) => std::fs::write(output, fit(&samples).to_bytes())?,
        None => {
            cross_validate(&samples, "new project", |log| &log.project);
            cross_validate(&samples, "new system", |log| &log.system);
        }
    }
    Ok(())
}

fn fit(samples: &[&Sample]) -> Weights {
    const INNER_FOLDS: u32 = 3;
    // The network must see the terms' scores as they are on logs that those were not fitted to. A project's logs are
    // held out together, and for the variants that the rules do not know, a system's.
    let fold = |sample: &Sample| {
        let (log, is_familiar) = (sample.source, sample.variant == Variant::AsItIs);
        let fold = fold_of(if is_familiar { &log.project } else { &log.system }, INNER_FOLDS);
        (is_familiar, fold)
    };
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &sample in samples {
        groups.entry(fold(sample)).or_default().push(sample);
    }
    let scored = groups.into_values().map(|own| (terms::fit(&of_other_projects(samples, &own)), own));
    Weights { levels: network::fit(&Vec::from_iter(scored)), ..terms::fit(samples) }
}

fn of_other_projects<'a>(all: &[&'a Sample<'a>], held_out: &[&Sample]) -> Vec<&'a Sample<'a>> {
    let projects: BTreeSet<_> = held_out.iter().map(|sample| &sample.source.project).collect();
    all.iter().copied().filter(|sample| !projects.contains(&sample.source.project)).collect()
}

/// Prints the mean share of whole lines in logs that were held out by `key`, for each folder and system.
fn cross_validate(samples: &[&Sample], title: &str, key: fn(&Labelled) -> &String) {
    let mut shares: BTreeMap<_, Vec<[f64; 2]>> = BTreeMap::new();
    for fold in 0..FOLDS {
        let is_held_out = |sample: &&Sample| fold_of(key(sample.source), FOLDS) == fold;
        let held_out: Vec<_> = samples.iter().copied().filter(is_held_out).collect();
        let weights = fit(&of_other_projects(samples, &held_out));
        for sample in held_out {
            if sample.variant == Variant::Disguised || sample.starts.len() < MIN_TESTED_LINES {
                continue;
            }
            let by_rules = sample.words.iter().filter(|word| word.breaks_by_rules()).map(|word| word.offset).collect();
            let by_weights = break_fitting::line_starts(&sample.words, &weights, &mut |space| weights.breaks(space));
            let whole = [by_rules, by_weights].map(|starts| sample.share_of_whole_lines(&starts));
            for system in ["all", &sample.source.system] {
                shares.entry((sample.variant, &sample.source.corpus, system)).or_default().push(whole);
            }
        }
    }
    for ((variant, corpus, system), shares) in shares {
        let count = shares.len();
        let [rules, whole] = [0, 1].map(|by| 100.0 * shares.iter().map(|share| share[by]).sum::<f64>() / count as f64);
        println!(
            "{title}, {variant:?} {corpus} {system}: {count} logs, {whole:.1}% whole ({rules:.1}% by the rules alone)"
        );
    }
}
