//! Flattens each log, and notes where its lines started.

use buildfold_core::break_fitting::{self, Word};
use buildfold_core::{LineBreaks, Log, Options, RuleSet};

use crate::corpus::{Labelled, hash};

/// Of a log that counts in full, this much of each end is used.
const END_BYTES: f32 = 300e3;
/// A log with more lines than this counts for little more than one that has so many.
const USUAL_LINES: f32 = 100.0;
/// Each of `n` lines of a longer log counts as `n` to this power.
const LINE_POWER: f32 = -0.75;
/// The same for the logs of one project.
const PROJECT_POWER: f32 = -0.4;
/// The same for the logs of one system.
const SYSTEM_POWER: f32 = -0.25;
/// The weight of a space in a short log that is the only one of its project and system.
const FULL_WEIGHT: f32 = 7.0;
/// How much a variant counts beside the log as it is.
const VARIANT_WEIGHT: f32 = 0.5;
const DISGUISED_PERCENT: u32 = 70;

/// How a log was read. The weights must also work where they and the rules know less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variant {
    AsItIs,
    /// Without the rules for any system.
    UnknownSystem,
    /// The same, and with most words spelt in other letters.
    Disguised,
}

/// A flattened log, and its right answer.
pub struct Sample<'a> {
    pub source: &'a Labelled,
    pub variant: Variant,
    pub words: Vec<Word>,
    /// The offsets at which its lines started, in order.
    pub starts: Vec<u64>,
    /// How much each of its spaces counts in the fit.
    pub weight: f32,
}

impl Sample<'_> {
    pub fn starts_line(&self, offset: u64) -> bool {
        self.starts.binary_search(&offset).is_ok()
    }

    /// How many of the real lines are also lines if these are their starts, from 0 to 1.
    pub fn share_of_whole_lines(&self, starts: &[u64]) -> f64 {
        let is_whole = |&index: &usize| {
            let found = starts.binary_search(&self.starts[index]);
            found.is_ok_and(|found| starts.get(found + 1) == self.starts.get(index + 1))
        };
        (0..self.starts.len()).filter(is_whole).count() as f64 / self.starts.len() as f64
    }
}

pub fn of(logs: &[Labelled]) -> Vec<Sample<'_>> {
    let (known, unknown) = (RuleSet::built_in(), RuleSet::unfamiliar(false));
    let mut samples = Vec::new();
    for source in logs {
        let log = Log::from_bytes(&source.text, Options::default(), &known);
        let Some(log) = log.ok().filter(|log| log.line_breaks() != LineBreaks::Recovered) else { continue };
        let count = |is_alike: &dyn Fn(&&Labelled) -> bool| logs.iter().filter(is_alike).count() as f32;
        let share = count(&|other| other.project == source.project).powf(PROJECT_POWER)
            * count(&|other| other.system == source.system).powf(SYSTEM_POWER);
        let lines = ends(&log, (share * END_BYTES) as usize);
        let weight = FULL_WEIGHT * share * (lines.len() as f32 / USUAL_LINES).max(1.0).powf(LINE_POWER);
        let end_of = |end: &mut u64, line: &String| Some(std::mem::replace(end, *end + line.len() as u64 + 1));
        let starts: Vec<_> = lines.iter().scan(0, end_of).collect();
        let text = lines.join(" ").into_bytes();
        for (variant, rules, text, weight) in [
            (Variant::AsItIs, &known, &text, weight),
            (Variant::UnknownSystem, &unknown, &text, VARIANT_WEIGHT * weight),
            (Variant::Disguised, &unknown, &disguise(&text, hash(source.name.as_bytes())), VARIANT_WEIGHT * weight),
        ] {
            let words = break_fitting::words(rules, text);
            samples.push(Sample { source, variant, words, starts: starts.clone(), weight });
        }
    }
    samples
}

/// The lines that lie within `bytes` of either end, with their white space squeezed.
fn ends(log: &Log, bytes: usize) -> Vec<String> {
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut lines: Vec<_> = log.store().lines(1..u32::MAX).map(|line| squeeze(line.text())).collect();
    let (total, mut passed) = (lines.iter().map(String::len).sum::<usize>(), 0);
    lines.retain(|line| {
        passed += line.len();
        !line.is_empty() && (passed < bytes || total - passed < bytes)
    });
    lines
}

/// Shifts the letters of most words along the alphabet. Words that start alike still do.
fn disguise(text: &[u8], seed: u32) -> Vec<u8> {
    let mut text = text.to_vec();
    let shift = |byte: u8, first: u8| first + (byte - first + 1 + (seed % 25) as u8) % 26;
    for word in text.split_mut(|&byte| byte == b' ') {
        let is_chosen = (hash(&word[..word.len().min(3)]) ^ seed) % 100 < DISGUISED_PERCENT;
        if is_chosen && word.first().is_some_and(u8::is_ascii_alphabetic) {
            for byte in word.iter_mut().filter(|byte| byte.is_ascii_alphabetic()) {
                *byte = shift(*byte, if byte.is_ascii_lowercase() { b'a' } else { b'A' });
            }
        }
    }
    text
}

#[cfg(test)]
#[test]
fn a_line_is_whole_only_with_both_its_ends_and_no_break_between() {
    let source = Labelled::default();
    let sample =
        Sample { source: &source, variant: Variant::AsItIs, words: vec![], starts: vec![0, 5, 9, 20], weight: 1.0 };
    let shares =
        [&[0, 5, 9, 20][..], &[0, 5, 7, 9, 20], &[0, 9, 20], &[0]].map(|starts| sample.share_of_whole_lines(starts));
    assert_eq!(shares, [1.0, 0.75, 0.5, 0.0]);
}
