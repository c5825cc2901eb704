//! The fragment of a link: `#L120`, `#L120-L130` or `#phase=ID`, and further keys after `&`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::input::lines::LineBreaks;
use crate::log::{Log, Options};
use crate::report::query::{Filter, Query};
use crate::store::Line;
use crate::text::cut;

/// A note is a sentence or two.
pub const MAX_NOTE_CHARS: usize = 280;

/// What a link names. Keys that this release does not know are ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The first and last line. With a phase, the lines that it had when the link was made.
    pub lines: Option<(u32, u32)>,
    /// A phase's id.
    pub phase: Option<String>,
    /// A log in an archive.
    pub file: Option<String>,
    /// The search to restore.
    pub query: Option<Query>,
    /// The filter to restore.
    pub filter: Filter,
    /// The search's current hit: its line, and how many come before it in that line.
    pub hit: Option<(u32, u32)>,
    /// Whether it names the place where the log opens, so that no comparison opens in its stead.
    pub is_start: bool,
    /// What fills the page.
    pub screen: Screen,
    /// The log of the same batch that is the baseline.
    pub against: Option<String>,
    /// The [`Log::fingerprint`] of the log that it was made in.
    pub fingerprint: Option<u32>,
    /// In a log with recovered lines, whose numbers a later release may change: how many bytes other than white space
    /// come before the first line, and how many up to the end of the last.
    pub offsets: Option<(u64, u64)>,
    /// How its sender read the log.
    pub options: Options,
    /// What its sender says about the place.
    pub note: Option<String>,
    /// The packed [`crate::report::share::Excerpt`] that it carries.
    pub excerpt: Option<String>,
    /// The users' formats that it carries, packed.
    pub formats: Option<String>,
}

/// What fills the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Screen {
    /// The log's rows.
    #[default]
    Log,
    /// The comparison with the baseline.
    Comparison,
    /// The table of many logs, at the group with this id.
    Batch(Option<String>),
}

impl Link {
    /// Reads a fragment, with or without its `#`.
    pub fn parse(fragment: &str) -> Self {
        let mut link = Self::default();
        let mut query = Query::default();
        for (key, value) in form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes()) {
            match &*key {
                "phase" => link.phase = Some(value.into()),
                "file" => link.file = Some(value.into()),
                "compare" => link.screen = Screen::Comparison,
                "start" => link.is_start = true,
                "logs" => link.screen = Screen::Batch(None),
                "group" => link.screen = Screen::Batch(Some(value.into())),
                "against" => link.against = Some(value.into()),
                "hit" => {
                    let (line, earlier) = value.split_once('.').unwrap_or((&value, "0"));
                    link.hit = line.parse().ok().zip(earlier.parse().ok());
                }
                "id" => link.fingerprint = u32::from_str_radix(&value, 16).ok(),
                "at" => {
                    link.offsets =
                        value.split_once('-').and_then(|(start, end)| start.parse().ok().zip(end.parse().ok()))
                }
                "title" => link.options.title = Some(value.into()),
                "exit-code" => link.options.exit_code = value.parse().ok(),
                "encoding" => link.options.encoding = Some(value.into()),
                "as-it-came" => link.options.as_it_came = true,
                "note" => link.note = Some(cut(value.trim(), MAX_NOTE_CHARS)).filter(|note| !note.is_empty()),
                "x" => link.excerpt = Some(value.into()),
                "f" => link.formats = Some(value.into()),
                "q" => query.text = value.into(),
                "regex" => query.is_regex = true,
                "case" => query.is_case_sensitive = true,
                "filter" => link.filter = Filter::from_key(&value),
                "only" => link.filter = Filter::Phase(value.into()),
                key => link.lines = parse_lines(key).or(link.lines),
            }
        }
        link.query = (!query.text.is_empty()).then_some(query);
        link
    }

    /// Whether it names no more than a log, and how to read it.
    pub fn names_no_place(&self) -> bool {
        *self
            == Self {
                file: self.file.clone(),
                formats: self.formats.clone(),
                options: self.options.clone(),
                ..Self::default()
            }
    }

    /// Whether the two differ at most in their search and filter, so that going from one to the other is no jump.
    pub fn is_at_same_place(&self, other: &Self) -> bool {
        self.lines == other.lines
            && self.phase == other.phase
            && self.file == other.file
            && self.screen == other.screen
            && self.against == other.against
    }

    /// How to read the log: as the link says, and otherwise as `own` does.
    pub fn options_over(&self, own: Options) -> Options {
        let linked = self.options.clone();
        Options {
            as_it_came: linked.as_it_came || own.as_it_came,
            encoding: linked.encoding.or(own.encoding),
            exit_code: linked.exit_code.or(own.exit_code),
            title: linked.title.or(own.title),
        }
    }

    /// The start of one log of a batch, or of the only log.
    pub fn of_file(file: Option<String>) -> Self {
        Self { file, ..Self::default() }
    }

    /// Adds what it takes to find the place again in a later release, and to notice another log.
    pub fn anchor_in(&mut self, log: &Log) {
        self.fingerprint = Some(log.fingerprint());
        self.offsets = self.lines.filter(|_| log.line_breaks() == LineBreaks::Recovered).map(|(first, last)| {
            let start: u64 = log.store().lines(1..first).map(printed_bytes).sum();
            (start, start + log.store().lines(first..last.saturating_add(1)).map(printed_bytes).sum::<u64>())
        });
    }

    /// The lines that it names in `log`, under today's numbers.
    pub fn lines_in(&self, log: &Log) -> Option<(u32, u32)> {
        let Some((start, end)) =
            self.offsets.filter(|_| log.origin.is_none() && self.fingerprint == Some(log.fingerprint()))
        else {
            return self.lines;
        };
        let mut ends = log.store().lines(1..u32::MAX).scan(0, |total, line| {
            let number = line.number();
            *total += printed_bytes(line);
            Some((number, *total))
        });
        let first = ends.find(|&(_, total)| total > start)?;
        Some((first.0, [first].into_iter().chain(ends).find(|&(_, total)| total >= end)?.0))
    }
}

fn printed_bytes(line: Line) -> u64 {
    line.text().bytes().filter(|byte| !byte.is_ascii_whitespace()).count() as u64
}

fn parse_lines(key: &str) -> Option<(u32, u32)> {
    let (first, last) = key.split_once('-').unwrap_or((key, key));
    let (first, last): (u32, u32) =
        (first.strip_prefix('L')?.parse().ok()?, last.trim_start_matches('L').parse().ok()?);
    Some((first.min(last), first.max(last)))
}

/// Writes the fragment without its `#`.
impl fmt::Display for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // A slash is safe in a fragment, and keeps a phase's id readable.
        let pair = |key: &str, value: &str| {
            format!(
                "{key}={}",
                form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>().replace("%2F", "/")
            )
        };
        let mut parts = Vec::from_iter(self.phase.as_deref().map(|id| pair("phase", id)));
        parts.extend(
            self.lines
                .map(|(first, last)| if first == last { format!("L{first}") } else { format!("L{first}-L{last}") }),
        );
        parts.extend(self.file.as_deref().map(|name| pair("file", name)));
        if let Some(query) = &self.query {
            parts.push(pair("q", &query.text));
            parts.extend(query.is_regex.then(|| "regex".into()));
            parts.extend(query.is_case_sensitive.then(|| "case".into()));
            parts.extend(self.hit.map(|(line, earlier)| match earlier {
                0 => format!("hit={line}"),
                _ => format!("hit={line}.{earlier}"),
            }));
        }
        match &self.filter {
            Filter::None => {}
            Filter::Phase(id) => parts.push(pair("only", id)),
            filter => parts.push(pair("filter", filter.key())),
        }
        parts.extend(self.is_start.then(|| "start".into()));
        parts.extend(self.against.as_deref().map(|name| pair("against", name)));
        match &self.screen {
            Screen::Log => {}
            Screen::Comparison => parts.push("compare".into()),
            Screen::Batch(None) => parts.push("logs".into()),
            Screen::Batch(Some(group)) => parts.push(pair("group", group)),
        }
        parts.extend(self.offsets.map(|(start, end)| format!("at={start}-{end}")));
        parts.extend(self.fingerprint.map(|fingerprint| format!("id={fingerprint:x}")));
        let Options { as_it_came, encoding, exit_code, title } = &self.options;
        parts.extend(title.as_deref().map(|title| pair("title", title)));
        parts.extend(exit_code.map(|code| format!("exit-code={code}")));
        parts.extend(encoding.as_deref().map(|label| pair("encoding", label)));
        parts.extend(as_it_came.then(|| "as-it-came".into()));
        parts.extend(self.note.as_deref().map(|note| pair("note", note)));
        parts.extend(self.formats.as_deref().map(|formats| pair("f", formats)));
        parts.extend(self.excerpt.as_deref().map(|excerpt| pair("x", excerpt)));
        formatter.write_str(&parts.join("&"))
    }
}
