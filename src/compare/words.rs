//! Picks out the words in which two texts differ. As with lines, their order plays no part.

use std::ops::Range;

use foldhash::HashSet;

/// Values that share this many words are not written out in a phrase.
const MANY_SHARED_WORDS: usize = 3;

/// A stretch of a value or a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece<'a> {
    /// Which builds have it.
    pub mark: Mark,
    /// Its text.
    pub text: &'a str,
}

/// Which builds have a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Both.
    Same,
    /// Only the good one.
    Gone,
    /// Only the other.
    New,
}

/// Both texts whole, in pieces. Where one word took another's place, only the part that differs is marked.
pub fn pick_out<'a>(before: &'a str, after: &'a str) -> [Vec<Piece<'a>>; 2] {
    let (mut gone, mut new) = (own_ranges(before, after), own_ranges(after, before));
    if gone.is_empty() && new.is_empty() {
        gone.push(0..before.len());
        new.push(0..after.len());
    }
    if gone.len() == new.len() {
        for (gone, new) in gone.iter_mut().zip(&mut new) {
            let (start, end) = shared_ends(&before[gone.clone()], &after[new.clone()]);
            for range in [gone, new] {
                *range = range.start + start..range.end - end;
            }
        }
    }
    [pieces(before, &gone, Mark::Gone), pieces(after, &new, Mark::New)]
}

/// `1.2 → 1.3`, or for long lists `gained -a -b; lost -c`.
pub fn phrase<'a>(before: &'a str, after: &'a str) -> Vec<Piece<'a>> {
    let same = |text| Piece { mark: Mark::Same, text };
    let (new, gone) = (lacking(after, before), lacking(before, after));
    if ranges(after).len() - new.len() < MANY_SHARED_WORDS || (new.is_empty() && gone.is_empty()) {
        return pick_out(before, after).join(&same(" → "));
    }
    let mut phrase = Vec::new();
    for (verb, mark, words) in [("gained", Mark::New, new), ("lost", Mark::Gone, gone)] {
        if !words.is_empty() {
            phrase.extend((!phrase.is_empty()).then_some(same("; ")));
            phrase.push(same(verb));
            phrase.extend(words.into_iter().flat_map(|text| [same(" "), Piece { mark, text }]));
        }
    }
    phrase
}

/// The words of `text` that `other` lacks.
pub fn lacking<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    own_ranges(text, other).into_iter().map(|range| &text[range]).collect()
}

/// Where the words of `text` that `other` lacks stand.
pub fn own_ranges(text: &str, other: &str) -> Vec<Range<usize>> {
    let known: HashSet<_> = ranges(other).into_iter().map(|range| &other[range]).collect();
    let mut own = ranges(text);
    own.retain(|range| !known.contains(&text[range.clone()]));
    own
}

/// Words end at a space, and at the colons in a list of folders.
fn ranges(text: &str) -> Vec<Range<usize>> {
    let is_gap = |at: usize, byte: u8| {
        byte.is_ascii_whitespace() || (byte == b':' && text[at..].starts_with(":/") && !text[at..].starts_with("://"))
    };
    let gaps = text.bytes().enumerate().filter(|&(at, byte)| is_gap(at, byte)).map(|(at, _)| at);
    let mut start = 0;
    let between = gaps.chain([text.len()]).map(|end| std::mem::replace(&mut start, end + 1)..end);
    between.filter(|range| !range.is_empty()).collect()
}

/// Runs of letters and digits, and single signs.
pub fn tokens(text: &str) -> Vec<&str> {
    let runs = text.split_inclusive(|character: char| !character.is_alphanumeric());
    let apart = runs.flat_map(|run| <[&str; 2]>::from(run.split_at(run.trim_end_matches(is_sign).len())));
    apart.filter(|token| !token.is_empty()).collect()
}

fn is_sign(character: char) -> bool {
    !character.is_alphanumeric()
}

/// How many bytes two texts share at their start and at their end, in whole tokens. A lone sign does not count.
fn shared_ends(one: &str, other: &str) -> (usize, usize) {
    let (one, other) = (tokens(one), tokens(other));
    let start = one.iter().zip(&other).take_while(|(one, other)| one == other).count();
    let end =
        one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    let bytes = |shared: &[&str]| match shared {
        [only] if only.starts_with(is_sign) => 0,
        _ => shared.iter().map(|token| token.len()).sum(),
    };
    (bytes(&one[..start]), bytes(&one[one.len() - end..]))
}

fn pieces<'a>(text: &'a str, marked: &[Range<usize>], mark: Mark) -> Vec<Piece<'a>> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    for range in marked {
        pieces.push(Piece { mark: Mark::Same, text: &text[at..range.start] });
        pieces.push(Piece { mark, text: &text[range.clone()] });
        at = range.end;
    }
    pieces.push(Piece { mark: Mark::Same, text: &text[at..] });
    pieces.retain(|piece| !piece.text.is_empty());
    pieces
}
