//! What a log shows about its own words: how often each recurs, and how often a line seems to start or end there.
//!
//! This is all there is to go by where the weights know none of the words.

use super::terms::Around;
use super::word::pair;

const SLOT_BITS: u32 = 14;
/// The chance of a certain break.
pub const CERTAIN: u16 = 32;
/// At this count a tally is halved, so that it cannot overflow.
const MAX_SEEN: u16 = 1024;

/// What spaces are grouped by.
#[derive(Clone, Copy)]
pub enum Key {
    WordAfter,
    WordBefore,
    /// The start and the shape of the word after.
    LookAfter,
    /// The end and the shape of the word before.
    LookBefore,
    BothWords,
    TwoAfter,
    TwoBefore,
    /// The shape of the word after, and the text of the next.
    SecondAfter,
}

const KEYS: usize = 8;
/// For this many of the first keys, the decisions are counted too.
const DECIDED_KEYS: usize = 3;

/// Where a space is counted, by [`Key`].
#[derive(Clone, Copy, Default)]
pub struct Slots([u16; KEYS]);

/// The spaces that share a key, those that lie ahead included.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub seen: u16,
    /// The sum of their chances to be a break.
    pub chances: u16,
}

/// Those of them that have been decided.
#[derive(Clone, Copy, Default)]
pub struct Decisions {
    pub count: u8,
    pub breaks: u8,
}

pub struct Habits {
    tallies: Vec<Tally>,
    decisions: Vec<Decisions>,
    /// By the slot of a word, its number when it last came. Numbers start at 1.
    last_seen: Vec<u64>,
}

impl Slots {
    #[inline(always)]
    pub fn of([earlier, before, after, later]: &Around) -> Self {
        let hashes = [
            after.text,
            before.text,
            pair(after.head, after.shape),
            pair(before.tail, before.shape),
            pair(before.text, after.text),
            pair(after.text, later.text),
            pair(earlier.text, before.text),
            pair(after.shape, later.text),
        ];
        Self(hashes.map(|hash| (hash >> (u32::BITS - SLOT_BITS)) as u16))
    }

    #[inline(always)]
    fn index(&self, key: usize) -> usize {
        key << SLOT_BITS | usize::from(self.0[key])
    }
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            tallies: vec![Tally::default(); KEYS << SLOT_BITS],
            decisions: vec![Decisions::default(); DECIDED_KEYS << SLOT_BITS],
            last_seen: vec![0; 1 << SLOT_BITS],
        }
    }
}

impl Habits {
    #[inline(always)]
    pub fn count(&mut self, slots: &Slots, chance: u16) {
        for key in 0..KEYS {
            let tally = &mut self.tallies[slots.index(key)];
            if tally.seen == MAX_SEEN {
                tally.halve();
            }
            tally.seen += 1;
            tally.chances += chance;
        }
    }

    #[inline(always)]
    pub fn note_decision(&mut self, slots: &Slots, number: u64, breaks: bool) {
        for key in 0..DECIDED_KEYS {
            let decisions = &mut self.decisions[slots.index(key)];
            if decisions.count == u8::MAX {
                decisions.halve();
            }
            decisions.count += 1;
            decisions.breaks += u8::from(breaks);
        }
        self.last_seen[slots.index(Key::WordAfter as usize)] = number;
    }

    /// Lets earlier words count for half, or a long log would fill every slot.
    #[inline(never)]
    pub fn fade(&mut self) {
        self.tallies.iter_mut().for_each(Tally::halve);
        self.decisions.iter_mut().for_each(Decisions::halve);
    }

    pub fn tally(&self, slots: &Slots, key: Key) -> Tally {
        self.tallies[slots.index(key as usize)]
    }

    pub fn decisions(&self, slots: &Slots, key: Key) -> Decisions {
        self.decisions[slots.index(key as usize)]
    }

    /// The number that the word after the space had when it last came, or 0.
    pub fn last_seen(&self, slots: &Slots) -> u64 {
        self.last_seen[slots.index(Key::WordAfter as usize)]
    }
}

impl Tally {
    fn halve(&mut self) {
        self.seen /= 2;
        self.chances = (self.chances / 2).min(self.seen * CERTAIN);
    }
}

impl Decisions {
    fn halve(&mut self) {
        self.count /= 2;
        self.breaks = (self.breaks / 2).min(self.count);
    }
}
