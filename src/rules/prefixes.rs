//! Peels the prefixes that wrappers put on each line, from the outside in.

use std::ops::Range;

use smallvec::SmallVec;

use super::clock::{self, Shape};
use super::format::{FormatRef, Tagging};
use super::set::RuleSet;

const MAX_NESTED: usize = 5;
/// A format that is known by its tag must show it within this many lines.
const OPENING_LINES: u32 = 3;
/// A time that any program might print is a wrapper's once this many lines in a row have it.
const CONVINCING_STREAK: u32 = 4;

#[derive(Default)]
pub struct Prefixes {
    taggers: Vec<Tagger>,
    /// By a line's first byte, whether any of their tags can start so.
    may_open_tag: ByteSet,
    /// Whether the line just peeled is in a task, or is the first after one.
    pub has_task: bool,
    /// The shape of the time that belongs in the gutter.
    shape: Option<Shape>,
    streak: u32,
    /// The fewest spaces that have stood between that time and a line's text, beyond the first.
    padding: Option<usize>,
    pub timed_lines: u32,
    pub written_lines: u32,
}

struct ByteSet([bool; 256]);

impl Default for ByteSet {
    fn default() -> Self {
        Self([false; 256])
    }
}

/// A recognised format that tags lines.
pub struct Tagger {
    pub format: FormatRef,
    tagging: Tagging,
    /// The task that its tag named on the line just peeled.
    pub task: Option<Range<usize>>,
    pub is_title: bool,
    /// Where that tag ended.
    pub end: usize,
    /// The task that the lines before belonged to.
    pub open_task: Option<SmallVec<u8, 64>>,
}

impl Prefixes {
    /// Starts peeling the format's tag, if it has one.
    pub fn expect(&mut self, format: FormatRef) {
        let Some(tagging) = format.tagging else { return };
        for byte in 0..=u8::MAX {
            self.may_open_tag.0[usize::from(byte)] |= tagging.openings.is_empty() || tagging.openings.contains(&byte);
        }
        self.taggers.push(Tagger { format, tagging, task: None, is_title: false, end: 0, open_task: None });
        self.taggers.sort_by_key(|tagger| std::cmp::Reverse(tagger.format.layer));
    }

    /// The format that an opening line's tag gives away.
    pub fn sniff(rules: &RuleSet, number: u32, line: &[u8]) -> Option<FormatRef> {
        let is_found = |tagging: Tagging| tagging.identifies_format && (tagging.find)(line).is_some();
        (number <= OPENING_LINES).then(|| rules.formats().find(|format| format.tagging.is_some_and(is_found)))?
    }

    /// Makes the format's next tag open a task, even if it is the same as the last.
    pub fn forget_task(&mut self, format: FormatRef) {
        for tagger in self.taggers.iter_mut().filter(|tagger| tagger.format == format) {
            if let Some(name) = &mut tagger.open_task {
                name.clear();
            }
        }
    }

    pub fn taggers(&mut self) -> &mut [Tagger] {
        &mut self.taggers
    }

    /// Returns the lengths of the time prefix and of all prefixes.
    #[inline(always)]
    pub fn peel(&mut self, rules: &RuleSet, line: &[u8]) -> (u8, u8) {
        self.written_lines += 1;
        let expects_prefix = self.streak > 0 || self.has_task || self.may_open_tag.0[usize::from(line[0])];
        if !expects_prefix && clock::find(line).is_none() {
            return (0, 0);
        }
        self.peel_all(rules, line)
    }

    /// Goes on peeling a line from `start`, where a learned tag ends, and returns the length of all prefixes.
    pub fn peel_from(&mut self, rules: &RuleSet, line: &[u8], start: usize) -> u8 {
        self.peel_nested(rules, line, start, false).1
    }

    #[inline(never)]
    fn peel_all(&mut self, rules: &RuleSet, line: &[u8]) -> (u8, u8) {
        for tagger in &mut self.taggers {
            tagger.task = None;
        }
        self.peel_nested(rules, line, 0, true)
    }

    #[inline(always)]
    fn peel_nested(&mut self, rules: &RuleSet, line: &[u8], mut length: usize, mut may_be_margin: bool) -> (u8, u8) {
        let mut margin = 0;
        for _ in 0..MAX_NESTED {
            let (rest, room) = (&line[length..], usize::from(u8::MAX) - length);
            if let Some(prefix) = rules.time_prefix(rest).filter(|prefix| prefix.length <= room) {
                length += prefix.length;
                if std::mem::take(&mut may_be_margin) && self.is_wrappers(prefix.shape) {
                    if !prefix.shape.is_certain() && length < usize::from(u8::MAX) {
                        length += self.padding(&line[length..]);
                    }
                    margin = length;
                }
                continue;
            }
            let mut untried = self.taggers.iter_mut().filter(|tagger| tagger.task.is_none());
            let tagged = untried
                .find_map(|tagger| Some(((tagger.tagging.find)(rest).filter(|tag| tag.length <= room)?, tagger)));
            let Some((tag, tagger)) = tagged else { break };
            tagger.task = tag.task.map(|task| length + task.start..length + task.end);
            tagger.is_title = tag.is_title;
            may_be_margin &= tagger.tagging.identifies_format;
            length += tag.length;
            tagger.end = length;
        }
        if may_be_margin {
            self.streak = 0;
        }
        self.has_task = self.taggers.iter().any(|tagger| tagger.task.is_some() || tagger.open_task.is_some());
        (margin as u8, length as u8)
    }

    /// Some wrappers put two spaces after the time. Then no line has fewer.
    fn padding(&mut self, rest: &[u8]) -> usize {
        let spaces = rest.len() - rest.trim_ascii_start().len();
        if spaces < rest.len() {
            self.padding = Some(self.padding.map_or(spaces, |fewest| fewest.min(spaces)));
        }
        usize::from(self.padding == Some(1) && rest.starts_with(b" "))
    }

    fn is_wrappers(&mut self, shape: Shape) -> bool {
        self.streak += 1;
        let is_convincing =
            self.written_lines == 1 || (self.streak >= CONVINCING_STREAK && self.streak * 2 >= self.written_lines);
        if self.shape.is_none() && (shape.is_certain() || is_convincing) {
            self.shape = Some(shape);
        }
        let is_wrappers = self.shape == Some(shape);
        self.timed_lines += u32::from(is_wrappers);
        is_wrappers
    }
}
