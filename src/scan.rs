//! The loops that look at every byte of a log, sixteen at a time.

use wide::u8x16;

const LANES: usize = 16;
const STRIDE: usize = 4 * LANES;
/// The first byte of a byte-order mark, which GitHub repeats in the middle of long logs.
const BOM_START: u8 = 0xEF;
const DELETE: u8 = 0x7F;

/// Finds the first byte that a terminal would not simply print.
#[inline(never)]
pub fn find_control(text: &[u8]) -> Option<usize> {
    let is_clean = |stride: &&[u8; STRIDE]| {
        let lanes = stride.as_chunks::<LANES>().0.iter();
        !lanes.map(controls).fold(u8x16::splat(0), |all, found| all | found).any()
    };
    let clean = text.as_chunks::<STRIDE>().0.iter().take_while(is_clean).count() * STRIDE;
    let (chunks, rest) = text[clean..].as_chunks::<LANES>();
    let mut last = [b' '; LANES];
    last[..rest.len()].copy_from_slice(rest);
    chunks
        .iter()
        .chain([&last])
        .enumerate()
        .find_map(|(index, chunk)| Some(clean + index * LANES + first_control(chunk)?))
}

/// As [`find_control`], and appends the text before that byte to `copy`.
#[inline(always)]
pub fn copy_until_control(text: &[u8], copy: &mut Vec<u8>) -> Option<usize> {
    // WebAssembly calls out for a copy of unknown length, which costs more than the bytes between two escapes do.
    const NEAR_BYTES: usize = 256;
    let mut at = 0;
    while let Some(chunk) = text[at..].first_chunk::<LANES>().filter(|_| at < NEAR_BYTES) {
        copy.extend_from_slice(chunk);
        if let Some(control) = first_control(chunk) {
            copy.truncate(copy.len() - LANES + control);
            return Some(at + control);
        }
        at += LANES;
    }
    let control = find_control(&text[at..]).map(|control| at + control);
    copy.extend_from_slice(&text[at..control.unwrap_or(text.len())]);
    control
}

#[inline(always)]
fn first_control(chunk: &[u8; LANES]) -> Option<usize> {
    let found = controls(chunk).to_bitmask();
    (found != 0).then(|| found.trailing_zeros() as usize)
}

#[inline(always)]
fn controls(chunk: &[u8; LANES]) -> u8x16 {
    let bytes = u8x16::from_array(*chunk);
    let low = bytes.min(u8x16::splat(0x1F)).simd_eq(bytes);
    let printed = equal(bytes, b'\n') | equal(bytes, b'\t');
    (low ^ printed) | equal(bytes, DELETE) | equal(bytes, BOM_START)
}

/// Lists the offsets, from `start` on, of each line feed and of each colon that a space follows.
#[inline(never)]
pub fn find_feeds_and_colons(text: &[u8], start: usize, found: &mut Vec<u32>) {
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

#[inline(always)]
fn load(text: &[u8], at: usize) -> u8x16 {
    u8x16::from_array(*text[at..].first_chunk().expect("the caller left room for a vector"))
}

#[inline(always)]
fn equal(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}
