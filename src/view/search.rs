//! Searches the text as it is shown, a block at a time, and counts every occurrence.

use std::ops::Range;

use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};

use super::Query;
use crate::input::scan;
use crate::store::{Block, Store};

const MAX_QUERY_BYTES: usize = 10_000;
const MAX_REGEX_BYTES: usize = 10 << 20;
/// A slow regex takes some milliseconds for this much text.
const BYTES_BETWEEN_PAUSES: usize = 1000;

/// A search that may not have reached the end of the log yet.
pub struct Search {
    pub query: Query,
    needle: Needle,
    next_block: usize,
    /// How many lines of that block have been searched.
    next_line: usize,
    /// The hits in the whole log.
    pub all: Tally,
    /// Those in the lines that a filter passes, if one is on.
    passed: Option<Tally>,
}

/// How many hits there are in each line.
#[derive(Default)]
pub struct Tally {
    /// The lines with hits, in order.
    pub lines: Vec<u32>,
    /// For each of those, how many hits there are up to its end.
    totals: Vec<u64>,
}

enum Needle {
    Exact(Box<Finder<'static>>),
    AnyCase(Vec<u8>),
    Pattern(Regex),
}

impl Search {
    /// Fails with the reason if the query is no valid regex, or too large.
    pub fn new(query: Query) -> Result<Self, String> {
        if query.text.len() > MAX_QUERY_BYTES {
            return Err(format!("the query is longer than the limit of {MAX_QUERY_BYTES} bytes"));
        }
        let is_simple = !query.is_regex && !query.text.is_empty() && !query.text.contains('\n');
        let needle = if is_simple && query.is_case_sensitive {
            Needle::Exact(Box::new(Finder::new(&query.text).into_owned()))
        } else if is_simple && query.text.is_ascii() {
            Needle::AnyCase(query.text.clone().into())
        } else {
            let pattern = if query.is_regex { query.text.clone() } else { regex::escape(&query.text) };
            let regex = RegexBuilder::new(&pattern)
                .case_insensitive(!query.is_case_sensitive)
                .size_limit(MAX_REGEX_BYTES)
                .build();
            // The error's last line has the reason; those above repeat the pattern.
            let reason = |error: regex::Error| {
                let reason = error.to_string();
                format!("bad regex: {}", reason.lines().last().unwrap_or_default().trim_start_matches("error: "))
            };
            Needle::Pattern(regex.map_err(reason)?)
        };
        Ok(Self { query, needle, next_block: 0, next_line: 0, all: Tally::default(), passed: None })
    }

    pub fn is_complete(&self, store: &Store) -> bool {
        self.next_block >= store.block_count()
    }

    /// Searches on to the end, or until `must_pause` says so.
    pub fn advance(&mut self, store: &Store, must_pause: &mut dyn FnMut() -> bool) {
        while !self.is_complete(store) {
            let block = store.block(self.next_block);
            match self.needle {
                Needle::Pattern(_) => self.match_lines(&block, must_pause),
                _ => self.find_literal(&block),
            }
            if self.next_line < block.lines.len() {
                return;
            }
            (self.next_block, self.next_line) = (self.next_block + 1, 0);
            if must_pause() {
                return;
            }
        }
    }

    /// Forgets the last block that was searched, which may have grown since.
    pub fn rewind(&mut self, store: &Store) {
        (self.next_block, self.next_line) = (self.next_block.min(store.block_count()).saturating_sub(1), 0);
        let first_line = if store.block_count() == 0 { 1 } else { store.block(self.next_block).first_line };
        self.all.lines.truncate(self.all.lines.partition_point(|&line| line < first_line));
        self.all.totals.truncate(self.all.lines.len());
    }

    #[inline(never)]
    fn match_lines(&mut self, block: &Block, must_pause: &mut dyn FnMut() -> bool) {
        let mut unpaused_bytes = 0;
        while let Some(entry) = block.lines.get(self.next_line) {
            let text = &block.text[block.shown_start(self.next_line)..entry.end as usize];
            let found = self.hits(text, 0).count();
            self.record(block, self.next_line, found as u64);
            self.next_line += 1;
            unpaused_bytes += text.len();
            if unpaused_bytes > BYTES_BETWEEN_PAUSES {
                if must_pause() {
                    return;
                }
                unpaused_bytes = 0;
            }
        }
    }

    /// A literal cannot span lines, so it is looked for in the whole block at once.
    #[inline(never)]
    fn find_literal(&mut self, block: &Block) {
        let (mut index, mut start) = (0, 0);
        while let Some(hit) = self.needle.find(&block.text, start) {
            while (block.lines[index].end as usize) < hit.start {
                index += 1;
            }
            start = block.shown_start(index);
            if hit.start >= start {
                self.record(block, index, 1);
                start = hit.end;
            }
        }
        self.next_line = block.lines.len();
    }

    #[inline(always)]
    fn record(&mut self, block: &Block, index: usize, hits: u64) {
        if hits > 0 && !block.lines[index].reading.is_hidden {
            self.all.add(block.first_line + index as u32, hits);
        }
    }

    /// The hits in one line's text, from `start` on. Only in an empty line can a hit be empty.
    pub fn hits<'a>(&'a self, text: &'a [u8], mut start: usize) -> impl Iterator<Item = Range<usize>> + 'a {
        std::iter::from_fn(move || {
            loop {
                let hit = self.needle.find(text, Some(start).filter(|&start| start < text.len().max(1))?)?;
                start = hit.end.max(hit.start + 1);
                if !hit.is_empty() || text.is_empty() {
                    return Some(hit);
                }
            }
        })
    }

    /// Leaves the hits outside `passed` out of [`Self::reachable`]. The ranges are in the order of their starts.
    pub fn confine(&mut self, passed: Option<&[Range<u32>]>) {
        self.passed = passed.map(|ranges| self.all.within(ranges));
    }

    /// The hits that the reader steps through.
    pub fn reachable(&self) -> &Tally {
        self.passed.as_ref().unwrap_or(&self.all)
    }
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, line: u32, hits: u64) {
        let total = self.count() + hits;
        match self.totals.last_mut() {
            Some(last) if self.lines.last() == Some(&line) => *last = total,
            _ => {
                self.lines.push(line);
                self.totals.push(total);
            }
        }
    }

    fn within(&self, ranges: &[Range<u32>]) -> Self {
        let (mut kept, mut ranges) = (Self::default(), ranges.iter().peekable());
        for &line in &self.lines {
            while ranges.next_if(|range| range.end <= line).is_some() {}
            if ranges.peek().is_some_and(|range| range.contains(&line)) {
                kept.add(line, self.count_in(&(line..line + 1)));
            }
        }
        kept
    }

    pub fn count(&self) -> u64 {
        self.totals.last().copied().unwrap_or(0)
    }

    /// How many hits there are above a line.
    pub fn count_before(&self, line: u32) -> u64 {
        self.lines.partition_point(|&other| other < line).checked_sub(1).map_or(0, |index| self.totals[index])
    }

    pub fn count_in(&self, lines: &Range<u32>) -> u64 {
        self.count_before(lines.end) - self.count_before(lines.start)
    }

    /// The line of a hit, by its index from 0, and how many come before it in that line.
    pub fn locate(&self, hit: u64) -> Option<(u32, u32)> {
        let line = *self.lines.get(self.totals.partition_point(|&total| total <= hit))?;
        Some((line, (hit - self.count_before(line)) as u32))
    }
}

impl Needle {
    #[inline]
    fn find(&self, text: &[u8], start: usize) -> Option<Range<usize>> {
        let (at, length) = match self {
            Self::Exact(finder) => (finder.find(&text[start..])?, finder.needle().len()),
            Self::AnyCase(needle) => (scan::find_ignoring_case(&text[start..], needle)?, needle.len()),
            Self::Pattern(regex) => return regex.find_at(text, start).map(|hit| hit.range()),
        };
        Some(start + at..start + at + length)
    }
}

impl Query {
    /// Fails with the reason if it is no valid regex, or too large.
    pub fn check(&self) -> Result<(), String> {
        Search::new(self.clone()).map(drop)
    }
}

/// How many hits a query has in a text. Fails with the reason if it is no valid regex.
pub fn count_hits(store: &Store, query: Query) -> Result<u64, String> {
    let mut search = Search::new(query)?;
    search.advance(store, &mut || false);
    Ok(search.all.count())
}
