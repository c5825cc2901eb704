//! Finds the lines in which runners speak of tests.

use super::counts::Counts;
use crate::evidence::Evidence;
use crate::formats::runners::vocabulary::{Block, Pattern, Says, Tally};
use crate::formats::runners::{RUNNERS, cues};
use crate::rules::Parts;
use crate::store::{Line, Store};
use crate::text::cut;

pub const MAX_TEXT_CHARS: usize = 500;
/// A list has ended after this many lines that are no entries. Messages of several lines stand between failures.
const MAX_GAP_LINES: u32 = 60;
const MAX_TOTALS_GAP_LINES: u32 = 2;
const MAX_NAME_LINES: u32 = 12;

/// A line that matched a runner's pattern.
pub struct Mention {
    pub pattern: &'static Pattern,
    pub line: u32,
    /// The line on which the name ends.
    pub last_line: u32,
    /// The line of the same runner's next mention.
    pub next_line: u32,
    /// The test's name, or for totals the whole line.
    pub name: String,
    pub message: Option<String>,
    pub place: Option<(String, u32)>,
    pub counts: Counts,
}

/// For each of [`RUNNERS`], its mentions in order.
pub fn find(evidence: &Evidence, store: &Store) -> Vec<Vec<Mention>> {
    let mut finder = Finder { store, by_runner: RUNNERS.iter().map(|_| Vec::new()).collect(), numbering: None };
    for &(number, is_flagged) in &evidence.test_lines {
        if let Some(line) = store.lines(number..number + 1).next() {
            finder.take(&line, is_flagged);
        }
    }
    let complete = |mentions: Vec<Mention>| {
        if mentions.iter().all(|mention| mention.pattern.is_weak) {
            return Vec::new();
        }
        let mut mentions = with_entries(mentions, store);
        for index in 1..mentions.len() {
            mentions[index - 1].next_line = mentions[index].line;
        }
        mentions
    };
    finder.by_runner.into_iter().map(complete).collect()
}

struct Finder<'a> {
    store: &'a Store,
    by_runner: Vec<Vec<Mention>>,
    /// The runner that is numbering its failures, and the next number.
    numbering: Option<(usize, u32)>,
}

impl Finder<'_> {
    /// A weak match leaves the line to other runners as well, as only the whole log shows whose it is.
    fn take(&mut self, line: &Line, is_flagged: bool) {
        for cued in cues::patterns_for(line.message().as_bytes(), is_flagged) {
            let (runner, pattern) = (cued.runner, cued.pattern);
            if self.by_runner[runner].last().is_some_and(|last| last.last_line >= line.number()) {
                continue;
            }
            let is_numbered = pattern.is_numbered();
            if is_numbered && self.numbering.is_none_or(|(numberer, _)| numberer != runner) {
                continue;
            }
            let Some((mention, number)) = read(pattern, line, self.store) else { continue };
            match (number, self.numbering) {
                (Some(number), Some((_, next))) if number == next => self.numbering = Some((runner, next + 1)),
                (Some(_), _) => continue,
                _ if pattern.starts_numbering => self.numbering = Some((runner, 1)),
                (_, Some((numberer, _))) if numberer == runner => self.numbering = None,
                _ => {}
            }
            // Passes may come by the million, and only their count matters.
            let is_pass = matches!(pattern.says, Says::OnePassed | Says::Nothing) && pattern.entries.is_empty();
            match self.by_runner[runner].last_mut() {
                Some(last) if is_pass && std::ptr::eq(last.pattern, pattern) => last.counts.add(mention.counts),
                _ => self.by_runner[runner].push(mention),
            }
            if !pattern.is_weak {
                return;
            }
        }
    }
}

/// The mention, and the number that it gives a failure.
fn read(pattern: &'static Pattern, line: &Line, store: &Store) -> Option<(Mention, Option<u32>)> {
    let text = untagged(line).trim_ascii();
    let parts = Parts::of(pattern.regex, text)?;
    let mut mention = Mention {
        pattern,
        line: line.number(),
        last_line: line.number(),
        next_line: u32::MAX,
        name: String::new(),
        message: None,
        place: None,
        counts: Counts::default(),
    };
    mention.take_parts(&parts);
    if let Some((offset, regex)) = pattern.neighbour {
        let number = line.number().checked_add_signed(offset)?;
        let neighbour = store.lines(number..number + 1).next()?;
        mention.take_parts(&Parts::of(regex, untagged(&neighbour).trim_ascii())?);
        mention.last_line = mention.line.max(number);
    }
    match pattern.says {
        Says::Totals(order) | Says::Subtotals(order) => {
            mention.counts = Counts::read(text, &parts, order);
            mention.name = cut(text, MAX_TEXT_CHARS);
        }
        Says::OnePassed => mention.counts = Counts::of(Tally::Passed, 1),
        Says::OneSkipped => mention.counts = Counts::of(Tally::Skipped, 1),
        Says::Failure(Block::IndentedAfterName) => mention.take_rest_of_name(store),
        _ => {}
    }
    Some((mention, parts.figure("number")))
}

impl Mention {
    fn take_parts(&mut self, parts: &Parts) {
        if let Some(name) = parts.get("name") {
            self.name = cut(name.trim(), MAX_TEXT_CHARS);
        }
        if let Some(message) = parts.get("message") {
            self.message = Some(cut(message, MAX_TEXT_CHARS));
        }
        if let Some(file) = parts.get("file") {
            self.place = parts.figure("line").map(|line| (file.into(), line));
        }
    }

    fn take_rest_of_name(&mut self, store: &Store) {
        let mut name = self.name.clone();
        let mut below = store.lines(self.line + 1..self.line + MAX_NAME_LINES);
        let mut last_line = self.line;
        while !name.ends_with(':') {
            let Some(line) = below.next().filter(|line| !line.message().trim().is_empty()) else { return };
            name = format!("{name} {}", untagged(&line).trim());
            last_line = line.number();
        }
        name.pop();
        self.name = cut(&name, MAX_TEXT_CHARS);
        self.last_line = last_line;
    }
}

/// Adds the entries below each heading of a list.
fn with_entries(mentions: Vec<Mention>, store: &Store) -> Vec<Mention> {
    if mentions.iter().all(|mention| mention.pattern.entries.is_empty()) {
        return mentions;
    }
    let mut all = Vec::with_capacity(mentions.len());
    let mut mentions = mentions.into_iter().peekable();
    while let Some(heading) = mentions.next() {
        let (entries, mut last_entry) = (heading.pattern.entries, heading.line);
        all.push(heading);
        let Some(first) = entries.first() else { continue };
        let gap = if matches!(first.says, Says::Totals(_)) { MAX_TOTALS_GAP_LINES } else { MAX_GAP_LINES };
        for line in store.lines(last_entry + 1..mentions.peek().map_or(u32::MAX, |next| next.line)) {
            if line.number() - last_entry > gap {
                break;
            }
            if let Some((entry, _)) = entries.iter().find_map(|pattern| read(pattern, &line, store)) {
                last_entry = line.number();
                all.push(entry);
            }
        }
    }
    all
}

/// The line without its tag, but still indented.
pub fn untagged(line: &Line) -> &str {
    let message = line.message();
    &message[message.len() - cues::untagged(message.as_bytes()).len()..]
}
