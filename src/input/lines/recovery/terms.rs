//! The terms of a space: the words around it, alone and in pairs, each hashed to the slot of a weight.

use super::word::{Word, pair};

/// How many slots there are. Most are empty, so that an unknown term seldom takes another's weight.
pub const SLOTS: usize = 1 << SLOT_BITS;
const SLOT_BITS: u32 = 20;
/// How many terms the words around a space give.
pub const NEAR_TERMS: usize = 24;
/// How many more the line so far gives.
pub const LINE_TERMS: usize = 7;
/// Words further into a line are not told apart by their position.
const MAX_POSITION: u32 = 12;

/// The two words before a space, and the two after it.
pub type Around = [Word; 4];

/// The first three are those of the word before, the word after, and both.
#[inline(always)]
pub fn near([earlier, before, after, later]: &Around) -> [u32; NEAR_TERMS] {
    let bytes = u32::from_le_bytes;
    let [after_start, before_end, earlier_end] = [after.start, before.end, earlier.end].map(u16::from_le_bytes);
    let (hint, breaks) = (after.hint, u8::from(after.hint.breaks));
    let line_kind = bytes([hint.line_role as u8, hint.is_in_marker.into(), after.start[0], 0]);
    slots(
        0,
        [
            before.text,
            after.text,
            pair(before.text, after.text),
            earlier.text,
            later.text,
            pair(earlier.text, before.text),
            pair(after.text, later.text),
            before.shape.into(),
            after.shape.into(),
            pair(before_end, after_start),
            pair(before.shape, after.shape),
            pair(earlier.shape, before.shape),
            pair(after.shape, later.shape),
            before.tail.into(),
            after.head.into(),
            pair(before.text, after_start),
            pair(before_end, after.text),
            pair(earlier_end, bytes([before.end[0], after.start[0], later.start[0], 0])),
            pair(before.head, after.start[0]),
            pair(after.tail, bytes([breaks, before.end[0], 0, 0])),
            bytes([breaks, hint.place as u8, hint.opening as u8, hint.is_stamped.into()]),
            bytes([breaks, hint.opening as u8, hint.role as u8, hint.traits]),
            pair(line_kind, bytes([breaks, hint.place as u8, 0, 0])),
            pair(after.shape, bytes([breaks, later.hint.breaks.into(), later.hint.opening as u8, 0])),
        ],
    )
}

/// `opening` is the first word of the line and any second, and `position` its count of words up to the space.
#[inline(always)]
pub fn in_line([_, before, after, _]: &Around, opening: (&Word, Option<&Word>), position: u32) -> [u32; LINE_TERMS] {
    let (first, second) = opening;
    let position = position.min(MAX_POSITION);
    slots(
        NEAR_TERMS,
        [
            pair(first.text, before.text),
            pair(first.text, after.text),
            pair(first.text, before.shape),
            pair(first.text, u16::from_le_bytes(after.start)),
            pair(first.text, position),
            pair(second.map_or(0, |second| second.text), position),
            pair(pair(first.shape, position), after.start[0]),
        ],
    )
}

/// Equal values of two kinds of term get different slots.
#[inline(always)]
fn slots<const COUNT: usize>(first_kind: usize, mut values: [u32; COUNT]) -> [u32; COUNT] {
    for (kind, value) in (first_kind as u32 + 1..).zip(&mut values) {
        *value = pair(kind, *value ^ *value >> 16) >> (u32::BITS - SLOT_BITS);
    }
    values
}
