//! The markers that GitLab and Travis print for their own viewers and hide from the reader.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::bytes::Regex;

use crate::pattern;

const PATTERN: &str = concat!(
    r"^(section_(start|end):\d+:[\w.-]+(\[[\w=,]*\])?",
    r"|travis_fold:(start|end):[\w.:/-]+",
    r"|travis_time:(start|end):[\w.:=,-]+)",
);
const MAX_LENGTH: usize = 400;

/// Finds the first marker in `text`.
pub fn find(text: &[u8]) -> Option<Range<usize>> {
    // Regexes have no fast search for several literals on WebAssembly, so each is looked for alone, a stretch at a
    // time.
    const STRETCH: usize = 4096;
    static OPENINGS: LazyLock<[Finder; 2]> = LazyLock::new(|| [Finder::new("section_"), Finder::new("travis_")]);
    static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern::ascii(PATTERN));

    let marker_at = |at: usize| Some(at..at + MARKER.find(&text[at..text.len().min(at + MAX_LENGTH)])?.end());
    (0..text.len()).step_by(STRETCH).find_map(|from| {
        let stretch = &text[from..text.len().min(from + STRETCH + "section_".len() - 1)];
        let first_of = |opening: &Finder| opening.find_iter(stretch).find_map(|at| marker_at(from + at));
        OPENINGS.iter().filter_map(first_of).min_by_key(|marker| marker.start)
    })
}
