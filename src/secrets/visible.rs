//! Text without its escapes and NULs, which may stand in the middle of a secret or of its name.
//! A no-break space is a space here, as it is in a log that has been read.

use std::borrow::Cow;
use std::ops::Range;

const ESC: u8 = 0x1B;
const NO_BREAK_SPACE: &[u8] = "\u{A0}".as_bytes();

pub struct Visible<'a> {
    pub text: Cow<'a, [u8]>,
    raw: &'a [u8],
    /// Each escape that was taken out: where it stood in `text`, and its place in `raw`.
    escapes: Vec<(usize, Range<usize>)>,
}

impl<'a> Visible<'a> {
    pub fn of(raw: &'a [u8]) -> Self {
        let (mut text, mut escapes, mut copied) = (Vec::new(), Vec::new(), 0);
        for start in candidates(raw) {
            let Some(length) = (start >= copied).then(|| unseen_length(&raw[start..])).flatten() else { continue };
            text.extend_from_slice(&raw[copied..start]);
            copied = start + length;
            escapes.push((text.len(), start..copied));
            if raw[start..].starts_with(NO_BREAK_SPACE) {
                text.push(b' ');
                copied += 1;
            }
        }
        if escapes.is_empty() {
            return Self { text: raw.into(), raw, escapes };
        }
        text.extend_from_slice(&raw[copied..]);
        Self { text: text.into(), raw, escapes }
    }

    /// The raw text with `mask` in place of each of `ranges`, which are words in order. Escapes in them stay.
    pub fn replace(&self, ranges: &[Range<usize>], mask: &str) -> Vec<u8> {
        let mut replaced = Vec::with_capacity(self.raw.len());
        let mut copied = 0;
        for range in ranges {
            let [first, last] =
                [range.start, range.end - 1].map(|at| self.escapes.partition_point(|escape| escape.0 <= at));
            replaced.extend_from_slice(&self.raw[copied..self.raw_offset(range.start, first)]);
            replaced.extend_from_slice(mask.as_bytes());
            for (_, escape) in &self.escapes[first..last] {
                replaced.extend_from_slice(&self.raw[escape.clone()]);
            }
            copied = self.raw_offset(range.end - 1, last) + 1;
        }
        replaced.extend_from_slice(&self.raw[copied..]);
        replaced
    }

    fn raw_offset(&self, at: usize, escapes_before: usize) -> usize {
        self.escapes[..escapes_before].last().map_or(at, |(stood_at, escape)| escape.end + at - stood_at)
    }
}

/// Where something unseen may start, in order. Some tools write the escape character as `^[`.
fn candidates(raw: &[u8]) -> impl Iterator<Item = usize> {
    let mut escapes = memchr::memchr3_iter(ESC, b'^', 0, raw).peekable();
    let mut spaces = memchr::memchr_iter(NO_BREAK_SPACE[0], raw).peekable();
    std::iter::from_fn(move || {
        spaces.next_if(|space| escapes.peek().is_none_or(|escape| space < escape)).or_else(|| escapes.next())
    })
}

fn unseen_length(text: &[u8]) -> Option<usize> {
    let (rest, is_parameter): (_, fn(&&u8) -> bool) = match text {
        // Its second byte stands for the space.
        _ if text.starts_with(NO_BREAK_SPACE) => return Some(1),
        // UTF-16 without a byte-order mark has one beside each letter.
        [0, ..] => return Some(text.iter().take_while(|&&byte| byte == 0).count()),
        [ESC, b'[', rest @ ..] | [b'^', b'[', b'[', rest @ ..] => (rest, |byte| (b' '..=b'?').contains(byte)),
        // A string, such as a link's address, is looked at like any text.
        [ESC, b']' | b'_' | b'P' | b'\\', ..] => return None,
        [ESC, rest @ ..] => (rest, |byte| (b' '..=b'/').contains(byte)),
        _ => return None,
    };
    let parameters = rest.iter().take_while(is_parameter).count();
    rest.get(parameters)?.is_ascii_graphic().then_some(text.len() - rest.len() + parameters + 1)
}
