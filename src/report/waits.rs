//! The longest times that a log was silent.

use serde::{Deserialize, Serialize};

use crate::formats::progress;
use crate::outline::timing::{between, millis};
use crate::outline::{Outline, seconds};
use crate::store::Store;
use crate::text::cut;

const MIN_MILLIS: i64 = 2000;
const MAX_TEXT_CHARS: usize = 200;
const MAX_READ_BYTES: usize = 8000;

/// A time without output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    /// How long it was.
    pub seconds: f64,
    /// The last line with any text before it.
    pub line: u32,
    /// The file or test that this line names, or else its text.
    pub after: String,
}

/// The longest first. None if the lines have no times.
#[inline(never)]
pub fn longest(outline: &Outline, store: &Store, count: usize) -> Vec<Wait> {
    if outline.timing.start.is_none() {
        return Vec::new();
    }
    let mut longest: Vec<(i64, u32)> = Vec::new();
    let mut previous = None;
    for line in store.lines(1..u32::MAX).filter(|line| !line.message().trim().is_empty()) {
        let Some(now) = millis(&line) else { continue };
        if let Some((before, then)) = previous.replace((line.number(), now))
            && let Some(wait) = between(then, now).filter(|&wait| wait >= MIN_MILLIS)
        {
            longest.insert(longest.partition_point(|&(other, _)| other >= wait), (wait, before));
            longest.truncate(count);
        }
    }
    let describe = |(wait, number)| {
        let line = store.line(number);
        let text = line.message()[..line.message().floor_char_boundary(MAX_READ_BYTES)].trim();
        Wait {
            seconds: seconds(wait),
            line: number,
            after: cut(progress::subject(text).unwrap_or(text), MAX_TEXT_CHARS),
        }
    };
    longest.into_iter().map(describe).collect()
}
