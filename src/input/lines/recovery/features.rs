//! What the network is told about a space. Each feature has a few levels, of which one holds.

use super::habits::{CERTAIN, Decisions, Habits, Key, Slots, Tally};
use super::terms::{self, Around};
use super::weights::{TERM_UNIT, Weights};
use super::word::{CLASSES, Word};

/// How many features there are.
pub const FEATURES: usize = 52;
/// How many spaces after one are looked at.
pub const AHEAD: usize = 15;
/// How many of a line's first words are kept.
const KEPT_WORDS: usize = 16;
/// Programs wrap their text at about these columns.
const MARGINS: [u64; 12] = [50, 60, 66, 70, 74, 76, 78, 79, 80, 82, 100, 120];

/// A space that its terms leave in doubt.
#[derive(Clone, Copy)]
pub struct Question {
    /// That of the word after it.
    pub offset: u64,
    /// The sum of its terms' weights.
    pub score: i32,
    /// For each feature, the index of the level that holds, among the levels of all.
    pub levels: [u16; FEATURES],
    /// How many levels there are in all.
    pub level_count: u16,
    /// How many features have been measured.
    measured: usize,
}

/// A space as its terms scored it.
#[derive(Clone, Copy, Default)]
pub struct Space {
    pub score: i32,
    pub chance: u16,
    pub slots: Slots,
}

/// A recovered line, as far as it has come.
#[derive(Default)]
pub struct Line {
    /// How many words came before it.
    words_before: u64,
    word_count: u32,
    first_words: [Word; KEPT_WORDS],
    /// The last two words of the line before.
    words_above: [Word; 2],
    /// The score of the break before it.
    score: i32,
    /// The highest score of a space within it.
    best_score: i32,
    brackets: i32,
    quotes: u8,
}

/// All that is known when a space is decided.
pub struct Scene<'a> {
    pub around: &'a Around,
    /// The space before it, itself, and those ahead.
    pub spaces: &'a [Space],
    pub line: &'a Line,
    pub previous_line: &'a Line,
    pub habits: &'a Habits,
    /// See [`doubt`].
    pub doubt: u32,
}

impl Line {
    /// The number of the word that comes next.
    pub fn next_number(&self) -> u64 {
        self.words_before + u64::from(self.word_count) + 1
    }

    /// Makes it an empty line that starts at the word with this number.
    pub fn restart(&mut self, number: u64, around: &Around, space: &Space) {
        self.words_before = number - 1;
        self.word_count = 0;
        self.first_words[1] = around[3];
        self.words_above = [around[0], around[1]];
        self.score = space.score;
        self.best_score = i32::MIN / 2;
        self.brackets = 0;
        self.quotes = 0;
    }

    #[inline(always)]
    pub fn add(&mut self, word: &Word, space: &Space) {
        if let Some(kept) = self.first_words.get_mut(self.word_count as usize) {
            *kept = *word;
        }
        if self.word_count > 0 {
            self.best_score = self.best_score.max(space.score);
        }
        self.word_count += 1;
        self.brackets += i32::from(word.brackets);
        self.quotes ^= word.quotes;
    }
}

impl Scene<'_> {
    #[inline(never)]
    pub fn question(&self, weights: &Weights) -> Question {
        let [first, second, ..] = &self.line.first_words;
        let opening = (first, (self.line.word_count > 1).then_some(second));
        let line_score = weights.sum(&terms::in_line(self.around, opening, self.line.word_count));
        let mut question = Question {
            offset: self.around[2].offset,
            score: self.spaces[1].score + line_score,
            levels: [0; FEATURES],
            level_count: 0,
            measured: 0,
        };
        self.measure_scores(&mut question, weights, line_score);
        self.measure_words(&mut question);
        self.measure_line(&mut question);
        self.measure_likeness(&mut question);
        self.measure_habits(&mut question);
        debug_assert_eq!(question.measured, FEATURES);
        question
    }

    #[inline(always)]
    fn measure_scores(&self, question: &mut Question, weights: &Weights, line_score: i32) {
        question.add_score(question.score, TERM_UNIT, 16);
        question.add_score(self.spaces[1].score, TERM_UNIT, 16);
        question.add_score(line_score, TERM_UNIT / 2, 10);
        let [before, _, next, after_next] = [0, 1, 2, 3].map(|index| self.spaces[index].score);
        for score in [before, next, after_next, self.line.score, self.line.best_score] {
            question.add_score(score, 2 * TERM_UNIT, 8);
        }
        let to_next_break = self.spaces[2..].iter().take_while(|space| space.score <= 0).count();
        question.add(half_octaves(to_next_break as u64), 8);
        // Whether the weights know these words at all.
        for &slot in &terms::near(self.around)[..3] {
            let weight = weights.sum(&[slot]);
            question.add(if weight == 0 { 0 } else { 1 + level_of(weight, TERM_UNIT * 3 / 4, 6) }, 7);
        }
        question.add(self.doubt, 14);
    }

    #[inline(always)]
    fn measure_words(&self, question: &mut Question) {
        let [_, before, after, later] = self.around;
        let first = &self.line.first_words[0];
        for class in [before.start[0], before.end[0], after.start[0], after.end[0], later.start[0], first.start[0]] {
            question.add(class.into(), CLASSES);
        }
        question.add(octaves(before.length), 8);
        question.add(octaves(after.length), 8);
        question.add(after.hint.place as u32 * 2 + u32::from(after.hint.is_stamped), 16);
        question.add(after.hint.line_role as u32, 13);
    }

    #[inline(always)]
    fn measure_line(&self, question: &mut Question) {
        let (Self { line, previous_line, .. }, after) = (self, &self.around[2]);
        let first = &line.first_words[0];
        let width = (after.offset - first.offset).saturating_sub(1);
        let previous_width = (first.offset - previous_line.first_words[0].offset).saturating_sub(1);
        question.add(half_octaves(line.word_count.into()), 14);
        question.add(half_octaves(width / 4), 16);
        question.add_score(line.word_count as i32 - previous_line.word_count as i32, 1, 7);
        question.add((line.brackets.clamp(-1, 2) + 1) as u32 * 4 + u32::from(line.quotes), 16);
        let margins_passed = MARGINS.iter().filter(|&&margin| width + 1 + u64::from(after.length) >= margin).count();
        question.add(if width > 78 { 0 } else { 1 + margins_passed as u32 }, 14);
        let was_wrapped = previous_width + 1 + u64::from(first.length) > 76;
        question.add(bits([previous_width == width, (60..=80).contains(&previous_width), was_wrapped]), 8);
    }

    /// Lines that follow each other often start, go on and end alike.
    #[inline(always)]
    fn measure_likeness(&self, question: &mut Question) {
        let (Self { line, previous_line, .. }, [earlier, before, after, later]) = (self, self.around);
        for [first, second, ..] in [&line.first_words, &previous_line.first_words] {
            question.add(starts_alike(after, first) * LIKENESSES + starts_alike(later, second), LIKENESSES.pow(2));
        }
        let [second_last, last] = &line.words_above;
        question.add(ends_alike(before, last) * LIKENESSES + ends_alike(earlier, second_last), LIKENESSES.pow(2));

        let first = &line.first_words[0];
        let opens_like = |word| starts_alike(word, first) >= SAME_BYTES;
        let above = match line.word_count.cmp(&previous_line.word_count) {
            std::cmp::Ordering::Less => {
                previous_line.first_words.get(line.word_count as usize).map_or(0, |word| 2 + starts_alike(after, word))
            }
            std::cmp::Ordering::Equal => 1,
            std::cmp::Ordering::Greater => 0,
        };
        question.add(above * 2 + u32::from(opens_like(&previous_line.first_words[0])), 2 * (2 + LIKENESSES));
        question.add(starts_alike(before, after) * 4 + bits([opens_like(before), opens_like(later)]), 4 * LIKENESSES);
    }

    #[inline(always)]
    fn measure_habits(&self, question: &mut Question) {
        use Key::*;
        let Space { slots, chance, .. } = &self.spaces[1];
        let tally = |key| self.habits.tally(slots, key);
        for key in [WordAfter, WordBefore, LookAfter, LookBefore, TwoAfter, TwoBefore, SecondAfter] {
            question.add(chance_of_others(tally(key), *chance), 25);
        }
        // A word that follows many different ones tends to start a line.
        for (part, whole) in
            [(BothWords, WordAfter), (BothWords, WordBefore), (TwoAfter, WordAfter), (TwoBefore, WordBefore)]
        {
            question.add(share(tally(part), tally(whole)), 21);
        }
        for key in [WordAfter, WordBefore, LookAfter] {
            question.add(share_of_breaks(self.habits.decisions(slots, key)), 11);
        }
        let [after, before] = [WordAfter, WordBefore].map(|key| octaves(tally(key).seen));
        question.add(after, 8);
        question.add(before, 8);
        question.add_score(after as i32 - before as i32, 1, 9);
        question.add(self.recency() * 2 + u32::from(self.around[2].hint.breaks), 14);
    }

    /// Where the word after the space last came.
    fn recency(&self) -> u32 {
        const RECENT_WORDS: u64 = 100;
        let last = self.habits.last_seen(&self.spaces[1].slots);
        let [start, previous_start] = [self.line, self.previous_line].map(|line| line.words_before + 1);
        let cases = [
            last == 0,
            last > start,
            last == start,
            last > previous_start,
            last == previous_start,
            last + RECENT_WORDS >= start,
        ];
        cases.into_iter().take_while(|&holds| !holds).count() as u32
    }
}

impl Question {
    /// Values beyond the last level count as that.
    #[inline(always)]
    fn add(&mut self, value: u32, levels: u32) {
        self.levels[self.measured] = self.level_count + value.min(levels - 1) as u16;
        self.level_count += levels as u16;
        self.measured += 1;
    }

    #[inline(always)]
    fn add_score(&mut self, score: i32, step: i32, levels: u32) {
        self.add(level_of(score, step, levels), levels);
    }
}

/// How unsure the terms are in a stretch: its close calls for each break.
pub fn doubt(spaces: &[Space]) -> u32 {
    let breaks = spaces.iter().filter(|space| space.score > 0).count();
    let close_calls = spaces.iter().filter(|space| space.score.abs() < 2 * TERM_UNIT).count();
    half_octaves((16 * close_calls / (breaks + 1)) as u64)
}

const LIKENESSES: u32 = 5;
const SAME_BYTES: u32 = 2;

fn starts_alike(one: &Word, other: &Word) -> u32 {
    likeness(one, other, one.head == other.head)
}

fn ends_alike(one: &Word, other: &Word) -> u32 {
    likeness(one, other, one.tail == other.tail)
}

fn likeness(one: &Word, other: &Word, has_same_bytes: bool) -> u32 {
    if one.text == other.text { LIKENESSES - 1 } else { bits([has_same_bytes, one.shape == other.shape]) }
}

/// The mean chance of the other spaces in a tally, and how many they are.
#[inline(always)]
fn chance_of_others(tally: Tally, own: u16) -> u32 {
    const PERCENTS: [u32; 7] = [2, 8, 20, 35, 50, 70, 90];
    let Some(others) = others(tally) else { return 0 };
    let (sum, most) = (u32::from(tally.chances.saturating_sub(own)), others * u32::from(CERTAIN));
    let level = PERCENTS.iter().filter(|&percent| 100 * sum > percent * most).count() as u32;
    1 + level + 8 * (octaves(others) / 2).min(2)
}

/// How many of the other spaces in `whole` are in `part` too, and how many they are.
#[inline(always)]
fn share(part: Tally, whole: Tally) -> u32 {
    const PERCENTS: [u32; 4] = [0, 15, 50, 90];
    let (part, Some(whole)) = (others(part).unwrap_or(0), others(whole)) else { return 0 };
    let level = PERCENTS.iter().filter(|&percent| 100 * part > percent * whole).count() as u32;
    1 + level + 5 * (octaves(whole) / 2).min(3)
}

fn others(tally: Tally) -> Option<u32> {
    (tally.seen > 1).then(|| u32::from(tally.seen) - 1)
}

fn share_of_breaks(Decisions { count, breaks }: Decisions) -> u32 {
    let quarters = (4 * u32::from(breaks)).checked_div(count.into());
    quarters.map_or(0, |quarters| 1 + quarters + 5 * u32::from(count > 2))
}

/// Half of the levels lie below zero.
#[inline(always)]
fn level_of(score: i32, step: i32, levels: u32) -> u32 {
    (score.div_euclid(step) + levels as i32 / 2).clamp(0, levels as i32 - 1) as u32
}

fn bits<const COUNT: usize>(bits: [bool; COUNT]) -> u32 {
    bits.into_iter().fold(0, |number, bit| number << 1 | u32::from(bit))
}

/// 0, 1, 2, 2, 3, 3, 3, 3, 4…
fn octaves(value: impl Into<u32>) -> u32 {
    u32::BITS - value.into().leading_zeros()
}

/// 0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 7…
fn half_octaves(value: u64) -> u32 {
    match value.checked_ilog2() {
        Some(octave @ 1..) => 2 * octave + (value >> (octave - 1) & 1) as u32,
        _ => value as u32,
    }
}
