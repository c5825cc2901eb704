//! The loops that look at every byte of a log, sixteen at a time.
//!
//! Each spells out its four vectors, so that its speed does not depend on the compiler unrolling a loop.

use wide::u8x16;

const LANES: usize = 16;
const STRIDE: usize = 4 * LANES;
/// The first byte of a byte-order mark, which GitHub repeats in the middle of long logs.
pub const BOM_START: u8 = 0xEF;
/// The first byte of a no-break space, which text copied from a web page or a mail has in place of spaces.
pub const NO_BREAK_START: u8 = 0xC2;
const DELETE: u8 = 0x7F;

/// Finds the first byte that may not be stored as it is.
#[inline(never)]
pub fn find_control(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    while let Some(stride) = text[at..].first_chunk::<STRIDE>() {
        let found = [
            controls(load(stride, 0)),
            controls(load(stride, 16)),
            controls(load(stride, 32)),
            controls(load(stride, 48)),
        ];
        if any(found) {
            return Some(at + mask(found).trailing_zeros() as usize);
        }
        at += STRIDE;
    }
    (at..text.len()).find(|&at| controls(u8x16::splat(text[at])).any())
}

/// Copies `text` up to its first control, and returns that length. It may write up to a vector more.
#[inline(always)]
pub fn copy_until_control(text: &[u8], copy: &mut [u8]) -> usize {
    let (mut at, copy) = (0, &mut copy[..text.len()]);
    while let Some(chunk) = text[at..].first_chunk::<LANES>() {
        copy[at..][..LANES].copy_from_slice(chunk);
        let found = controls(u8x16::from_array(*chunk)).to_bitmask();
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += LANES;
    }
    copy[at..].copy_from_slice(&text[at..]);
    find_control(&text[at..]).map_or(text.len(), |control| at + control)
}

#[inline(always)]
fn controls(bytes: u8x16) -> u8x16 {
    let low = bytes.min(u8x16::splat(0x1F)).simd_eq(bytes);
    let printed = equal(bytes, b'\n') | equal(bytes, b'\t');
    (low ^ printed) | equal(bytes, DELETE) | equal(bytes, BOM_START) | equal(bytes, NO_BREAK_START)
}

/// Lists the offsets, from `start` on, of each line feed and of each colon that a space follows.
#[inline(never)]
pub fn find_feeds_and_colons(text: &[u8], start: usize, found: &mut Vec<u32>) {
    #[inline(always)]
    fn hits(window: &[u8], lane: usize) -> u8x16 {
        let (bytes, next) = (load(window, lane), load(window, lane + 1));
        equal(bytes, b'\n') | (equal(bytes, b':') & equal(next, b' '))
    }
    let mut at = start;
    while let Some(window) = text[at..].first_chunk::<{ STRIDE + 1 }>() {
        let mut mask = mask([hits(window, 0), hits(window, 16), hits(window, 32), hits(window, 48)]);
        while mask != 0 {
            found.push(at as u32 + mask.trailing_zeros());
            mask &= mask - 1;
        }
        at += STRIDE;
    }
    found.extend((at..text.len()).filter(|&at| text[at] == b'\n' || text[at..].starts_with(b": ")).map(|at| at as u32));
}

/// Finds `needle`, which is not empty, whatever the case of its ASCII letters.
#[inline(never)]
pub fn find_ignoring_case(text: &[u8], needle: &[u8]) -> Option<usize> {
    const CASE_BIT: u8 = 0x20;
    #[inline(always)]
    fn hits(starts: &[u8], ends: &[u8], lane: usize, (first, last): (u8, u8)) -> u8x16 {
        let fold = u8x16::splat(CASE_BIT);
        equal(load(starts, lane) | fold, first) & equal(load(ends, lane) | fold, last)
    }
    let reach = needle.len() - 1;
    let edges = (needle[0] | CASE_BIT, needle[reach] | CASE_BIT);
    let is_match = |at: usize| text[at..at + needle.len()].eq_ignore_ascii_case(needle);
    let mut at = 0;
    while let Some(ends) = text.get(at + reach..at + reach + STRIDE) {
        let starts = &text[at..][..STRIDE];
        let mut mask = mask([
            hits(starts, ends, 0, edges),
            hits(starts, ends, 16, edges),
            hits(starts, ends, 32, edges),
            hits(starts, ends, 48, edges),
        ]);
        while mask != 0 {
            let candidate = at + mask.trailing_zeros() as usize;
            if is_match(candidate) {
                return Some(candidate);
            }
            mask &= mask - 1;
        }
        at += STRIDE;
    }
    (at..text.len().saturating_sub(reach)).find(|&at| is_match(at))
}

#[inline(always)]
fn any([first, second, third, fourth]: [u8x16; 4]) -> bool {
    (first | second | third | fourth).any()
}

/// One bit for each byte.
#[inline(always)]
fn mask([first, second, third, fourth]: [u8x16; 4]) -> u64 {
    u64::from(first.to_bitmask() | second.to_bitmask() << 16)
        | u64::from(third.to_bitmask() | fourth.to_bitmask() << 16) << 32
}

#[inline(always)]
fn load(text: &[u8], at: usize) -> u8x16 {
    u8x16::from_array(*text[at..].first_chunk().expect("the caller left room for a vector"))
}

#[inline(always)]
fn equal(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}
