//! Small operations on text that every stage needs.

use std::borrow::Cow;

use regex::bytes::{Regex, RegexBuilder};

/// `1843` as `1,843`.
pub fn grouped(number: impl Into<u64>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `text`, cut to `limit` characters with an ellipsis as the last.
pub fn cut(text: &str, limit: usize) -> String {
    shortened(text, limit).into_owned()
}

/// As [`cut`], without a copy of a text that fits.
pub(crate) fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    let mut ends = text.char_indices().skip(limit.saturating_sub(1));
    match (text.len() > limit).then(|| (ends.next(), ends.next())) {
        Some((Some((end, _)), Some(_))) => format!("{}…", &text[..end]).into(),
        _ => text.into(),
    }
}

/// Compiles a regex of the program's own. Its classes and its `(?i)` know ASCII alone, so it compiles quickly.
pub(crate) fn regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
}

pub(crate) fn regex_in_any_case(pattern: &str) -> Regex {
    regex(&format!("(?i){pattern}"))
}
