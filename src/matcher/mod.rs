//! Finds the rule that a line matches, trying every format's rules in one pass.

mod automaton;
mod head;
mod rewrite;

use std::cell::{OnceCell, RefCell};
use std::sync::LazyLock;

use automaton::Automaton;
use regex_automata::util::captures::Captures;
use regex_automata::{Anchored, Input, meta};
use regex_syntax::hir::Hir;

use crate::formats::FORMATS;
use crate::rules::{Format, Head, Rule, Weight};
use crate::store::Tone;

/// Rules see this much of a line, or of a clause.
pub const MAX_MATCH_BYTES: usize = 2048;

/// A format's place in [`FORMATS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FormatId(u8);

/// A rule's place among all rules, which is also its priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleId(u16);

/// The formats that a log has shown so far.
pub struct FormatSet(Vec<bool>);

/// A rule with what is worked out from it once.
pub struct Entry {
    pub rule: &'static Rule,
    pub format: FormatId,
    /// Whether a match must be taken apart: for a title, a fact, a time or an exit status.
    pub has_captures: bool,
    /// Whether it does more than colour its line, report a diagnostic or show a tool at work.
    pub has_effects: bool,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |format, rule: &'static Rule| {
        let has_captures = rule.pattern.contains("(?<");
        Entry { rule, format, has_captures, has_effects: has_captures || rule.is_marker() || rule.starts_quote }
    };
    FormatId::all().flat_map(|format| format.get().rules.iter().map(move |rule| entry(format, rule))).collect()
});

/// Where a rule matched in a line.
#[derive(Clone, Copy)]
pub struct Match {
    pub id: RuleId,
    pub entry: &'static Entry,
    pub start: usize,
    pub end: usize,
}

/// The compiled rules, for logs as they were written or for those that lost their white space.
pub struct Matcher {
    lines: Automaton,
    clauses: Automaton,
    entries: &'static [Entry],
    is_flattened: bool,
    patterns: Vec<(Hir, OnceCell<meta::Regex>)>,
}

/// Runs `work` with the thread's matcher, which is compiled on first use and learns from every log it sees.
pub fn with_matcher<T>(is_flattened: bool, work: impl FnOnce(&mut Matcher) -> T) -> T {
    thread_local!(static MATCHERS: [RefCell<Option<Matcher>>; 2] = const { [RefCell::new(None), RefCell::new(None)] });
    MATCHERS.with(|matchers| {
        work(matchers[usize::from(is_flattened)].borrow_mut().get_or_insert_with(|| Matcher::new(is_flattened)))
    })
}

impl Matcher {
    fn new(is_flattened: bool) -> Self {
        let mut builder = regex_syntax::ParserBuilder::new();
        builder.unicode(false).utf8(false);
        let parse = |entry: &Entry| {
            let pattern = builder.build().parse(entry.rule.pattern).expect("a test compiles every rule");
            (if is_flattened { rewrite::relax(&pattern) } else { rewrite::allow_padding(&pattern) }, OnceCell::new())
        };
        let patterns: Vec<_> = ENTRIES.iter().map(parse).collect();
        let automaton = |is_clause: bool| {
            let ids = (0..ENTRIES.len()).filter(|&id| ENTRIES[id].rule.head.is_some() == is_clause);
            Automaton::new(ids.map(|id| (RuleId(id as u16), &patterns[id].0)))
        };
        Self { lines: automaton(false), clauses: automaton(true), entries: &ENTRIES, is_flattened, patterns }
    }

    /// Finds the rule for `text`, among those that `counts` allows. `colons` are the offsets of each `: ` in it.
    #[inline(always)]
    pub fn find(
        &mut self,
        text: &[u8],
        colons: impl Iterator<Item = usize>,
        counts: impl Fn(&Entry) -> bool,
    ) -> Option<Match> {
        let by_start = self.find_start(text, &counts);
        // Parallel jobs write their diagnostics into the middle of each other's progress lines, and a recovered line
        // may have one after its context.
        let is_flattened = self.is_flattened;
        let is_passive = |rule: &Rule| match rule.tone {
            Tone::Noise | Tone::Progress | Tone::Context => rule.verdict.is_none(),
            tone => tone == Tone::Command && is_flattened && !rule.is_traced,
        };
        let mut best = by_start;
        for colon in colons {
            let tone = match best.map(|found| found.entry.rule) {
                Some(rule) if !is_passive(rule) => break,
                rule => rule.map(|rule| rule.tone),
            };
            let outranks = |rule: &Rule| match tone {
                None => true,
                Some(tone) if tone == Tone::Context || is_flattened => {
                    rule.head == Some(Head::Location) || rule.weight == Some(Weight::Certain)
                }
                Some(_) => rule.head == Some(Head::Location),
            };
            let counts = |entry: &Entry| outranks(entry.rule) && counts(entry);
            best = self.find_clause(text, colon, counts).or(best);
        }
        best
    }

    /// Tries the rules for how a line starts.
    #[inline(always)]
    pub fn find_start(&mut self, text: &[u8], counts: impl Fn(&Entry) -> bool) -> Option<Match> {
        let entries = self.entries;
        let (id, end) = self.lines.find(text, |id| counts(&entries[usize::from(id.0)]))?;
        Some(Match { id, entry: &entries[usize::from(id.0)], start: 0, end })
    }

    /// Tries the rules for what follows the `: ` at `colon`.
    #[inline(always)]
    pub fn find_clause(&mut self, text: &[u8], colon: usize, counts: impl Fn(&Entry) -> bool) -> Option<Match> {
        let (entries, start) = (self.entries, colon + 2);
        let (id, length) = self.clauses.find(&text[start..], |id| {
            let entry = &entries[usize::from(id.0)];
            counts(entry) && entry.rule.head.is_some_and(|head| head::fits(head, &text[..colon]))
        })?;
        Some(Match { id, entry: &entries[usize::from(id.0)], start, end: start + length })
    }

    /// Takes a match apart.
    #[inline(never)]
    pub fn fields<'t>(&self, found: Match, text: &'t [u8]) -> Fields<'t> {
        let text = &text[found.start..text.len().min(found.start + MAX_MATCH_BYTES)];
        let captures = found.entry.has_captures.then(|| {
            let (pattern, regex) = &self.patterns[usize::from(found.id.0)];
            let regex = regex.get_or_init(|| {
                let config = meta::Config::new().utf8_empty(false).auto_prefilter(false).hybrid(false);
                meta::Builder::new().configure(config).build_from_hir(pattern).expect("a test compiles every rule")
            });
            let mut captures = regex.create_captures();
            regex.search_captures(&Input::new(text).anchored(Anchored::Yes), &mut captures);
            captures
        });
        Fields { text, captures }
    }
}

/// The named parts of a match.
pub struct Fields<'t> {
    text: &'t [u8],
    captures: Option<Captures>,
}

impl Fields<'_> {
    pub fn get(&self, name: &str) -> Option<&str> {
        // A rule has so few groups that a search is quicker than the library's hashing.
        let captures = self.captures.as_ref()?;
        let group = captures.group_info().pattern_names(captures.pattern()?).position(|other| other == Some(name))?;
        str::from_utf8(&self.text[captures.get_group(group)?.range()]).ok().map(str::trim_end)
    }

    /// Puts the captures in place of each `$name`.
    pub fn expand(&self, template: &str) -> String {
        match &self.captures {
            Some(captures) if template.contains('$') => {
                String::from_utf8_lossy(&captures.interpolate_bytes(self.text, template.as_bytes())).trim().into()
            }
            _ => template.into(),
        }
    }
}

impl FormatId {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..FORMATS.len()).map(|index| Self(index as u8))
    }

    #[inline]
    pub fn get(self) -> &'static Format {
        FORMATS[self.index()]
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl RuleId {
    pub fn entry(self) -> &'static Entry {
        &ENTRIES[usize::from(self.0)]
    }

    pub fn rule(self) -> &'static Rule {
        self.entry().rule
    }

    pub fn format(self) -> &'static Format {
        self.entry().format.get()
    }
}

impl Default for FormatSet {
    fn default() -> Self {
        Self(vec![false; FORMATS.len()])
    }
}

impl FormatSet {
    #[inline]
    pub fn contains(&self, format: FormatId) -> bool {
        self.0[format.index()]
    }

    pub fn insert(&mut self, format: FormatId) {
        self.0[format.index()] = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rule that wins on `text` in a log that has shown only `format`.
    fn winner(matcher: &mut Matcher, text: &str, wanted: &Entry) -> Option<Match> {
        let colons = text.match_indices(": ").map(|(at, _)| at);
        matcher.find(text.as_bytes(), colons, |entry| {
            let is_gated = entry.rule.needs_phase.is_some() || entry.rule.needs_border;
            std::ptr::eq(entry, wanted) || !is_gated && (!entry.rule.needs_format || entry.format == wanted.format)
        })
    }

    #[test]
    fn each_rule_wins_its_example() {
        let mut matcher = Matcher::new(false);
        let mut losers = Vec::new();
        for entry in ENTRIES.iter() {
            let example = entry.rule.example;
            match winner(&mut matcher, example, entry) {
                Some(found) if std::ptr::eq(found.entry, entry) => {
                    assert!(matcher.fields(found, example.as_bytes()).captures.is_none_or(|found| found.is_match()));
                }
                other => losers.push(format!("{example:?} matches {:?}", other.map(|found| found.entry.rule.pattern))),
            }
        }
        assert!(losers.is_empty(), "{}", losers.join("\n"));
    }

    #[test]
    fn each_rule_matches_its_example_without_the_white_space() {
        let mut matcher = Matcher::new(true);
        let is_missed = |entry: &&Entry| {
            let example = entry.rule.example.split_whitespace().collect::<Vec<_>>().join(" ");
            let colons = example.match_indices(": ").map(|(at, _)| at);
            matcher.find(example.as_bytes(), colons, |other| std::ptr::eq(other, *entry)).is_none()
        };
        let missed: Vec<_> = ENTRIES.iter().filter(is_missed).map(|entry| entry.rule.pattern).collect();
        assert!(missed.is_empty(), "{missed:#?}");
    }
}
