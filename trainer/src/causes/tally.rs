//! Counts how well rankings did, for the trainer's report.

use std::collections::BTreeMap;

use buildfold_core::fitting::Ranking;

use super::examples::{Example, Variant};

/// The chances, in thousandths, for which the report shows how often a cause is right.
const LEVELS: [u32; 7] = [0, 500, 700, 800, 850, 900, 950];

#[derive(Default)]
pub struct Tallies(BTreeMap<(Variant, String), Tally>);

#[derive(Default)]
struct Tally {
    failed: u32,
    by_rules: u32,
    right: u32,
    in_three: u32,
    sure: u32,
    sure_and_right: u32,
    /// For each level, how many causes reach it, and how many of those are right.
    levels: [(u32, u32); LEVELS.len()],
    healthy: u32,
    alarms: u32,
    sure_alarms: u32,
}

impl Tallies {
    pub fn add(&mut self, example: &Example, ranking: &Ranking) {
        let corpus = if matches!(example.variant, Variant::AsItIs | Variant::Flattened) {
            &example.source.corpus
        } else {
            "all"
        };
        let tally = self.0.entry((example.variant, corpus.into())).or_default();
        let suspects = if ranking.looks_failed() { &ranking.suspects[..] } else { &[] };
        if example.causes.is_empty() {
            tally.healthy += 1;
            tally.alarms += u32::from(!suspects.is_empty());
            tally.sure_alarms += u32::from(suspects.first().is_some_and(|best| best.is_sure));
            return;
        }
        tally.failed += 1;
        tally.by_rules += u32::from(example.rows.iter().any(|row| row.is_prior_choice && example.is_right(row)));
        let Some(best) = suspects.first() else { return };
        let is_right = example.is_right(&example.rows[best.index]);
        tally.sure += u32::from(best.is_sure);
        tally.sure_and_right += u32::from(best.is_sure && is_right);
        tally.right += u32::from(is_right);
        tally.in_three += u32::from(suspects.iter().take(3).any(|one| example.is_right(&example.rows[one.index])));
        for (_, (reached, right)) in LEVELS.iter().zip(&mut tally.levels).filter(|(level, _)| best.chance >= **level) {
            *reached += 1;
            *right += u32::from(is_right);
        }
    }

    pub fn print(&self) {
        for ((variant, corpus), tally) in &self.0 {
            let Tally { failed, by_rules, right, in_three, healthy, alarms, sure_alarms, .. } = tally;
            println!(
                "{variant:?} {corpus}: {right} of {failed} right ({by_rules} by the rules alone), {in_three} in the first \
                 three; {alarms} alarms ({sure_alarms} sure) in {healthy} healthy logs"
            );
            let level = |(level, (reached, right))| format!("{level}: {right}/{reached}");
            let levels: Vec<_> = LEVELS.into_iter().zip(tally.levels).map(level).collect();
            println!("    sure: {}/{} right; by least chance  {}", tally.sure_and_right, tally.sure, levels.join("  "));
        }
    }
}
