//! Puts line breaks back into a log in which every run of white space became one space.
//!
//! The rules give a hint at each word, and fitted weights decide. `docs/recovery.md` describes the method.

mod cutter;
mod features;
pub mod fitting;
mod habits;
mod hints;
mod terms;
mod weights;
mod word;

use cutter::Cutter;
use hints::Hinter;
pub use weights::{BUILT_IN as BUILT_IN_WEIGHTS, Weights};
use word::Word;

use crate::rules::RuleSet;

/// Gives the same lines however the text arrives.
pub struct Recovery {
    hinter: Hinter,
    cutter: Cutter,
    /// Without them, the rules alone decide.
    weights: Option<Weights>,
    /// How many bytes have been handed on.
    handed_on: u64,
}

impl Recovery {
    pub fn new(weights: Option<Weights>) -> Self {
        Self { hinter: Hinter::default(), cutter: Cutter::default(), weights, handed_on: 0 }
    }

    /// Turns spaces of `text` into line feeds, and returns the length of the whole lines, which the caller takes away.
    pub fn restore(&mut self, rules: &RuleSet, text: &mut [u8], is_complete: bool) -> usize {
        let Self { hinter, cutter, weights, handed_on } = self;
        hinter.walk(rules, (*handed_on, text), is_complete, &mut |offset, word, hint| match weights {
            Some(weights) => cutter.push(Word::new(offset, word, hint), weights, &mut |space| weights.breaks(space)),
            None => cutter.starts.extend(hint.breaks.then_some(offset)),
        });
        if is_complete && let Some(weights) = weights {
            cutter.finish(weights, &mut |space| weights.breaks(space));
        }
        let mut whole = 0;
        for start in cutter.starts.drain(..).filter(|start| start > handed_on) {
            whole = (start - *handed_on) as usize;
            text[whole - 1] = b'\n';
        }
        *handed_on += whole as u64;
        whole
    }
}

/// How many breaks the rules alone would put into one line.
pub fn count_breaks_by_rules(rules: &RuleSet, line: &[u8]) -> usize {
    let mut count = 0;
    Hinter::default()
        .walk(rules, (0, line), true, &mut |offset, _, hint| count += usize::from(hint.breaks && offset > 0));
    count
}
