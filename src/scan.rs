//! The loops that look at every byte of a log, sixteen at a time.

use wide::u8x16;

const LANES: usize = 16;
/// The first byte of a byte-order mark, which GitHub repeats in the middle of long logs.
const BOM_START: u8 = 0xEF;
const DELETE: u8 = 0x7F;

/// Finds the first byte that a terminal would not simply print.
#[inline]
pub fn find_control(text: &[u8]) -> Option<usize> {
    let (chunks, rest) = text.as_chunks::<LANES>();
    for (index, chunk) in chunks.iter().enumerate() {
        let bytes = u8x16::from_array(*chunk);
        let low = bytes.min(u8x16::splat(0x1F)).simd_eq(bytes);
        let printed = equal(bytes, b'\n') | equal(bytes, b'\t');
        let found = ((low ^ printed) | equal(bytes, DELETE) | equal(bytes, BOM_START)).to_bitmask();
        if found != 0 {
            return Some(index * LANES + found.trailing_zeros() as usize);
        }
    }
    let is_control =
        |&byte: &u8| (byte < 0x20 && byte != b'\n' && byte != b'\t') || byte == DELETE || byte == BOM_START;
    rest.iter().position(is_control).map(|at| text.len() - rest.len() + at)
}

/// Lists the offsets, from `start` on, of each line feed and of each colon that a space follows.
pub fn find_feeds_and_colons(text: &[u8], start: usize, found: &mut Vec<u32>) {
    const STRIDE: usize = 4 * LANES;
    let mut at = start;
    while let Some(window) = text[at..].first_chunk::<{ STRIDE + 1 }>() {
        let mut mask = 0u64;
        for lane in (0..STRIDE).step_by(LANES) {
            let (bytes, next) = (load(window, lane), load(window, lane + 1));
            let hits = equal(bytes, b'\n') | (equal(bytes, b':') & equal(next, b' '));
            mask |= u64::from(hits.to_bitmask()) << lane;
        }
        while mask != 0 {
            found.push(at as u32 + mask.trailing_zeros());
            mask &= mask - 1;
        }
        at += STRIDE;
    }
    found.extend((at..text.len()).filter(|&at| text[at] == b'\n' || text[at..].starts_with(b": ")).map(|at| at as u32));
}

/// Finds `needle`, which is not empty, whatever the case of its ASCII letters.
#[inline]
pub fn find_ignoring_case(text: &[u8], needle: &[u8]) -> Option<usize> {
    const CASE_BIT: u8 = 0x20;
    let last = needle.len() - 1;
    let is_match = |at: usize| text[at..at + needle.len()].eq_ignore_ascii_case(needle);
    let resembles = |at: usize, byte: u8| equal(load(text, at) | u8x16::splat(CASE_BIT), byte | CASE_BIT);
    let mut at = 0;
    while at + last + LANES <= text.len() {
        let mut mask = (resembles(at, needle[0]) & resembles(at + last, needle[last])).to_bitmask();
        while mask != 0 {
            let candidate = at + mask.trailing_zeros() as usize;
            if is_match(candidate) {
                return Some(candidate);
            }
            mask &= mask - 1;
        }
        at += LANES;
    }
    (at..text.len().saturating_sub(last)).find(|&at| is_match(at))
}

/// Appends `text[..length]`. WebAssembly calls out for a copy of unknown length, which costs more than a short copy does.
#[inline]
pub fn append(to: &mut Vec<u8>, text: &[u8], length: usize) {
    const SHORT: usize = 2 * LANES;
    match text.first_chunk::<SHORT>() {
        Some(chunk) if length <= SHORT && to.capacity() - to.len() >= SHORT => {
            to.extend_from_slice(chunk);
            to.truncate(to.len() - SHORT + length);
        }
        _ => to.extend_from_slice(&text[..length]),
    }
}

#[inline(always)]
fn load(text: &[u8], at: usize) -> u8x16 {
    u8x16::from_array(*text[at..].first_chunk().expect("the caller left room for a vector"))
}

#[inline(always)]
fn equal(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}
