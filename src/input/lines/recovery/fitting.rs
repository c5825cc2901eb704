//! What the trainer shares with line recovery, so that weights are fitted to the very features that they are used on.

use super::cutter::{Answer, Cutter};
pub use super::features::{FEATURES, Question};
use super::hints::Hinter;
use super::terms;
pub use super::terms::{LINE_TERMS, NEAR_TERMS, SLOTS};
pub use super::weights::{NETWORK_UNIT, TERM_SHARE, TERM_UNIT, UNITS, Weights};
pub use super::word::Word;
use crate::rules::RuleSet;

/// The words of a flattened log, at any of which a line may start.
pub fn words(rules: &RuleSet, text: &[u8]) -> Vec<Word> {
    let mut words = Vec::new();
    Hinter::default().walk(rules, (0, text), true, &mut |offset, word, hint| words.push(Word::new(offset, word, hint)));
    words
}

/// The slots of the terms of the space before `words[index]`, in a line that began at `words[line_start]`.
pub fn terms(words: &[Word], line_start: usize, index: usize) -> ([u32; NEAR_TERMS], [u32; LINE_TERMS]) {
    let around = [-2, -1, 0, 1].map(|step| words.get(index.wrapping_add_signed(step)).copied().unwrap_or_default());
    let line = &words[line_start..index];
    (terms::near(&around), terms::in_line(&around, (&line[0], line.get(1)), line.len() as u32))
}

/// The offsets at which lines start, if `answer` decides the spaces that the terms of `weights` leave in doubt.
pub fn line_starts(words: &[Word], weights: &Weights, answer: Answer) -> Vec<u64> {
    let mut cutter = Cutter::default();
    for &word in words {
        cutter.push(word, weights, answer);
    }
    cutter.finish(weights, answer);
    cutter.starts
}

#[cfg(test)]
#[test]
fn the_weights_were_fitted_to_these_features() {
    let weights = super::BUILT_IN_WEIGHTS.and_then(Weights::of_this_release).unwrap();
    let mut counts = Vec::new();
    line_starts(&words(&RuleSet::built_in(), b"one. Two"), &Weights::default(), &mut |question| {
        counts.push(usize::from(question.level_count));
        false
    });
    assert_eq!(counts, [weights.levels.len()], "run `make break-weights`");
}
