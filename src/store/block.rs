//! A run of whole lines, with what is known about each.

use std::ops::Range;

use super::{StyleId, Tone};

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
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Reading {
    /// The length of the time prefix, which the page moves to the gutter.
    pub margin: u8,
    /// The length of all prefixes; rules see what follows.
    pub prefixes: u8,
    pub tone: Tone,
}

/// A style that holds from an offset on.
#[derive(Clone, Copy)]
pub struct Run {
    pub at: u32,
    pub style: StyleId,
}

impl Block {
    /// The offsets of a line, without its line feed.
    #[inline]
    pub fn span(&self, index: usize) -> Range<usize> {
        self.start(index)..self.lines[index].end as usize
    }

    /// Where the text starts that has not been cut into lines yet.
    pub fn indexed_length(&self) -> usize {
        self.start(self.lines.len())
    }

    #[inline]
    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.lines[previous].end as usize + 1)
    }

    /// Makes `style` the style of the text that is appended next.
    #[inline]
    pub fn set_style(&mut self, style: StyleId) {
        let at = self.text.len() as u32;
        match self.runs.last_mut() {
            Some(last) if last.at == at => last.style = style,
            last => {
                if last.map_or(StyleId::default(), |last| last.style) != style {
                    self.runs.push(Run { at, style });
                }
            }
        }
    }

    /// Makes `millis` the time of the text that is appended next.
    #[inline]
    pub fn set_stamp(&mut self, millis: i64) {
        if self.stamps.last().is_none_or(|&(_, last)| last != millis) {
            self.stamps.push((self.text.len() as u32, millis));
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
