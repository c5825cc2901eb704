//! Decides which spaces were line breaks, a stretch of words at a time.
//!
//! First the terms score every space of the stretch, which shows the log's habits. Then the spaces are decided in order,
//! and the network is asked about each that its terms leave in doubt.

use super::features::{self, Line, Question, Scene, Space};
use super::habits::{CERTAIN, Habits, Slots};
use super::terms::{self, Around};
use super::weights::{TERM_UNIT, Weights};
use super::word::Word;

const STRETCH_WORDS: usize = 8192;
/// A stretch of very long words ends sooner.
const MAX_STRETCH_BYTES: u64 = 4 << 20;
/// After this many stretches, the habits fade.
const FADE_STRETCHES: u32 = 8;
/// A space with a lower score is no break.
const MIN_SCORE: i32 = -6 * TERM_UNIT;
/// The score of a space whose answer is final.
const FINAL_SCORE: i32 = 20 * TERM_UNIT;
/// How many words before a space are looked at.
const BEHIND: usize = 2;

/// Says whether a space in doubt was a break.
pub type Answer<'a> = &'a mut dyn FnMut(&Question) -> bool;

/// Takes words one at a time, and gives the same breaks however they came.
pub struct Cutter {
    /// The last words that were decided, then those that are not.
    words: Vec<Word>,
    /// The space before each word, as far as they are scored.
    spaces: Vec<Space>,
    /// Where the stretch started.
    stretch_start: u64,
    stretches: u32,
    habits: Habits,
    line: Line,
    previous_line: Line,
    /// The offsets of the words that were found to start a line.
    pub starts: Vec<u64>,
}

impl Default for Cutter {
    fn default() -> Self {
        Self {
            words: vec![Word::default(); BEHIND],
            spaces: vec![Space::default(); BEHIND],
            stretch_start: 0,
            stretches: 0,
            habits: Habits::default(),
            line: Line::default(),
            previous_line: Line::default(),
            starts: Vec::new(),
        }
    }
}

impl Cutter {
    /// Takes the next word.
    #[inline]
    pub fn push(&mut self, word: Word, weights: &Weights, answer: Answer) {
        self.words.push(word);
        if self.words.len() >= STRETCH_WORDS || word.offset - self.stretch_start > MAX_STRETCH_BYTES {
            self.stretch_start = word.offset;
            self.score(weights);
            self.decide(self.spaces.len().saturating_sub(features::AHEAD).max(BEHIND), weights, answer);
        }
    }

    /// Decides the last words.
    pub fn finish(&mut self, weights: &Weights, answer: Answer) {
        self.words.push(Word::default());
        self.score(weights);
        let end = self.spaces.len();
        self.spaces.resize(end + features::AHEAD, Space { score: FINAL_SCORE, ..Space::default() });
        self.decide(end, weights, answer);
    }

    #[inline(never)]
    fn score(&mut self, weights: &Weights) {
        self.stretches += 1;
        if self.stretches.is_multiple_of(FADE_STRETCHES) {
            self.habits.fade();
        }
        for around in self.words[self.spaces.len() - BEHIND..].array_windows() {
            let score = match around[BEHIND].final_answer() {
                Some(true) => FINAL_SCORE,
                Some(false) => -FINAL_SCORE,
                None => weights.sum(&terms::near(around)),
            };
            let space = Space { score, chance: chance(score), slots: Slots::of(around) };
            self.habits.count(&space.slots, space.chance);
            self.spaces.push(space);
        }
    }

    /// Decides the words up to `end`, and lets go of them.
    #[inline(never)]
    fn decide(&mut self, end: usize, weights: &Weights, answer: Answer) {
        let doubt = features::doubt(&self.spaces);
        for (index, around) in (BEHIND..end).zip(self.words.array_windows()) {
            let around: &Around = around;
            let (word, space) = (&around[BEHIND], &self.spaces[index]);
            let breaks = word.final_answer().unwrap_or_else(|| {
                let Self { line, previous_line, habits, .. } = &*self;
                let spaces = &self.spaces[index - 1..=index + features::AHEAD];
                let scene = Scene { around, spaces, line, previous_line, habits, doubt };
                space.score >= MIN_SCORE && answer(&scene.question(weights))
            });
            if breaks {
                let number = self.line.next_number();
                std::mem::swap(&mut self.line, &mut self.previous_line);
                self.line.restart(number, around, space);
                self.starts.push(word.offset);
            }
            self.habits.note_decision(&space.slots, self.line.next_number(), breaks);
            self.line.add(word, space);
        }
        self.words.drain(..end - BEHIND);
        self.spaces.drain(..end - BEHIND);
    }
}

/// The logistic function, in steps of a half.
fn chance(score: i32) -> u16 {
    const CHANCES: [u16; 18] = [0, 1, 1, 2, 3, 5, 7, 10, 14, 18, 22, 25, 27, 29, 30, 31, 31, CERTAIN];
    let step = score.div_euclid(TERM_UNIT / 2) + CHANCES.len() as i32 / 2;
    CHANCES[step.clamp(0, CHANCES.len() as i32 - 1) as usize]
}
