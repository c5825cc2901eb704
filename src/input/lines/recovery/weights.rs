//! The fitted weights: one for each telling term, and a network with one hidden layer. All of it is integers, so every
//! platform gives the same answer.

use super::features::Question;
use super::terms::SLOTS;

/// The terms' score rises by this much where the natural logarithm of the odds of a break rises by one.
pub const TERM_UNIT: i32 = 8;
/// The same for the network's score.
pub const NETWORK_UNIT: i32 = 32;
/// What the terms' score is multiplied by in the network's.
pub const TERM_SHARE: i32 = 2;
/// The count of hidden units. The first half speak for a break, and the rest against it.
pub const UNITS: usize = 24;

/// A page fetches the file only for a log that needs it.
#[cfg(target_family = "wasm")]
pub const BUILT_IN: Option<&[u8]> = None;
#[cfg(not(target_family = "wasm"))]
pub const BUILT_IN: Option<&[u8]> = Some(include_bytes!("weights.bin"));

const CHECKSUM: u32 = checksum(include_bytes!("weights.bin"));

/// Scores the spaces of a flattened log.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// By slot.
    pub terms: Box<[i8; SLOTS]>,
    /// What each level of each feature adds to the hidden units.
    pub levels: Vec<[i8; UNITS]>,
}

impl Default for Weights {
    fn default() -> Self {
        Self { terms: vec![0; SLOTS].try_into().expect("it has that length"), levels: Vec::new() }
    }
}

impl Weights {
    /// `None` for any file but this release's, such as one from a stale cache.
    pub(crate) fn of_this_release(bytes: &[u8]) -> Option<Self> {
        (checksum(bytes) == CHECKSUM).then(|| Self::from_bytes(bytes))
    }

    #[inline(always)]
    pub(super) fn sum(&self, slots: &[u32]) -> i32 {
        slots.iter().map(|&slot| i32::from(self.terms[slot as usize % SLOTS])).sum()
    }

    /// Whether the space was a line break.
    #[inline(never)]
    pub fn breaks(&self, question: &Question) -> bool {
        let mut units = [0i16; UNITS];
        for &level in &question.levels {
            for (unit, &weight) in units.iter_mut().zip(&self.levels[usize::from(level)]) {
                *unit += i16::from(weight);
            }
        }
        let votes = |units: &[i16]| units.iter().map(|&unit| i32::from(unit.max(0))).sum::<i32>();
        TERM_SHARE * question.score + votes(&units[..UNITS / 2]) > votes(&units[UNITS / 2..])
    }

    /// The count of levels in two bytes and their weights, then the steps from each term's slot to the next, then the
    /// terms' weights. Like bytes stand together, so that they compress well.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::from((self.levels.len() as u16).to_le_bytes());
        bytes.extend(self.levels.as_flattened().iter().map(|weight| weight.cast_unsigned()));
        let (mut weights, mut step) = (Vec::new(), 0);
        for &weight in self.terms.iter() {
            if weight != 0 || step == u8::MAX {
                bytes.push(std::mem::take(&mut step));
                weights.push(weight.cast_unsigned());
            }
            step += 1;
        }
        bytes.extend(weights);
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let level_count = usize::from(u16::from_le_bytes([bytes[0], bytes[1]]));
        let (levels, terms) = bytes[2..].split_at(level_count * UNITS);
        let levels = levels.as_chunks::<UNITS>().0.iter().map(|level| level.map(u8::cast_signed)).collect();
        let (steps, weights) = terms.split_at(terms.len() / 2);
        let (mut read, mut slot) = (Self { levels, ..Self::default() }, 0);
        for (&step, weight) in steps.iter().zip(weights) {
            slot += usize::from(step);
            read.terms[slot] = weight.cast_signed();
        }
        read
    }
}

const fn checksum(mut bytes: &[u8]) -> u32 {
    let mut hash = 0x811C_9DC5;
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        bytes = rest;
    }
    hash
}

#[cfg(test)]
#[test]
fn weights_come_back_from_their_bytes() {
    let mut weights = Weights { levels: vec![[-128; UNITS], [3; UNITS]], ..Weights::default() };
    for (slot, weight) in [(0, 5), (1, -7), (256, 1), (90_000, 127), (SLOTS - 1, -2)] {
        weights.terms[slot] = weight;
    }
    assert!(Weights::from_bytes(&weights.to_bytes()) == weights);
}
