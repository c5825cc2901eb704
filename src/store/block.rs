//! A run of whole lines, with what is known about each.

use std::ops::Range;

use super::{Role, StyleId};

/// Offsets count from the start of the block, so a log's size is not bound by their width.
#[derive(Clone, Default)]
pub struct Block {
    pub first_line: u32,
    /// UTF-8 without escapes. Each line ends in a line feed.
    pub text: Vec<u8>,
    pub lines: Vec<Entry>,
    /// Where the style changes. Text before the first run is plain.
    pub runs: Vec<Run>,
    /// Times that came in escape sequences, in milliseconds, each from its offset on.
    pub stamps: Vec<(u32, i64)>,
}

/// One line of a block.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// The offset of its line feed.
    pub end: u32,
    pub reading: Reading,
}

/// How a line was understood.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// The length of the time prefix, which the page moves to the gutter.
    pub margin: u8,
    /// The length of all prefixes; rules see what follows.
    pub prefixes: u8,
    pub role: Role,
    /// Whether the line was painted over, or joined to an earlier one.
    pub is_hidden: bool,
}

/// A style that holds from an offset on.
#[derive(Clone, Copy)]
pub struct Run {
    pub at: u32,
    pub style: StyleId,
}

impl Reading {
    pub(super) fn to_bytes(self) -> [u8; 4] {
        [self.margin, self.prefixes, self.role as u8, self.is_hidden.into()]
    }

    pub(super) fn from_bytes([margin, prefixes, role, is_hidden]: [u8; 4]) -> Self {
        let role = postcard::from_bytes(&[role]).expect("a role is written as its number");
        Self { margin, prefixes, role, is_hidden: is_hidden != 0 }
    }
}

impl Block {
    /// Empties the block to come after `full`, with room for `bytes` of text.
    pub fn follow(&mut self, full: Option<&Self>, first_line: u32, bytes: usize) {
        /// The next block is likely to be much like the last, and growing a list copies it.
        fn prepare<T>(list: &mut Vec<T>, last: &[T]) {
            list.clear();
            list.reserve(last.len().min(1 << 16) * 9 / 8);
        }
        self.first_line = first_line;
        self.text.clear();
        self.text.shrink_to(bytes);
        self.text.reserve_exact(bytes);
        let Some(full) = full else { return };
        prepare(&mut self.lines, &full.lines);
        prepare(&mut self.runs, &full.runs);
        prepare(&mut self.stamps, &full.stamps);
        self.stamps.extend(full.stamps.last().map(|&(_, millis)| (0, millis)));
    }

    /// The offsets of a line, without its line feed.
    #[inline]
    pub fn span(&self, index: usize) -> Range<usize> {
        self.start(index)..self.lines[index].end as usize
    }

    /// Where a line starts after its time prefix.
    #[inline]
    pub fn shown_start(&self, index: usize) -> usize {
        self.start(index) + usize::from(self.lines[index].reading.margin)
    }

    /// Where the text starts that has not been cut into lines yet.
    pub fn indexed_length(&self) -> usize {
        self.start(self.lines.len())
    }

    #[inline]
    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.lines[previous].end as usize + 1)
    }

    /// Makes `style` the style of the text from offset `at` on.
    #[inline(always)]
    pub fn set_style(&mut self, at: usize, style: StyleId) {
        let at = at as u32;
        match self.runs.last_mut() {
            Some(last) if last.at == at => last.style = style,
            last => {
                if last.map_or(StyleId::default(), |last| last.style) != style {
                    self.runs.push(Run { at, style });
                }
            }
        }
    }

    /// Makes `millis` the time of the text from offset `at` on.
    #[inline(always)]
    pub fn set_stamp(&mut self, at: usize, millis: i64) {
        if self.stamps.last().is_none_or(|&(_, last)| last != millis) {
            self.stamps.push((at as u32, millis));
        }
    }

    /// Drops the text from `length` on, which must be the start of a line.
    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        self.lines.truncate(self.lines.partition_point(|entry| (entry.end as usize) < length));
        self.runs.truncate(self.runs.partition_point(|run| run.at as usize <= length));
        self.stamps.truncate(self.stamps.partition_point(|&(at, _)| at as usize <= length));
    }
}
