//! The rules that a log is read with.

use std::cell::RefCell;
use std::ops::{Deref, Index, Range};
use std::rc::Rc;

use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::Hir;

use super::clock::{self, Shape, TimePrefix};
use super::format::{FindStreamLabel, Format, FormatRef, ReadEscape, StreamLabel};
use super::matcher::{Automata, Matcher};
use super::meaning::{Meaning, Step};
use super::pattern::{self, Extent};
use super::rule::Rule;
use crate::store::Role;

/// The names of the captures that are recorded wherever they stand.
const FACTS: [&str; 9] =
    ["package", "version", "arch", "distribution", "total", "time", "took", "seconds", "nanoseconds"];

/// Formats, compiled. Clones are cheap, and share the work that reading any log with them has done.
#[derive(Clone)]
pub struct RuleSet(Rc<Compiled>);

struct Compiled {
    formats: Vec<(FormatRef, String)>,
    rules: Vec<CompiledRule>,
    hidden_markers: Vec<(Finder<'static>, Regex)>,
    secret_patterns: Vec<Regex>,
    stream_labels: Vec<FindStreamLabel>,
    /// For logs as they were written, and for those that lost their white space.
    automata: [RefCell<Automata>; 2],
}

/// A format to compile.
pub struct Source<'a> {
    pub name: &'a str,
    pub rules: &'a [Rule<'a>],
    /// Gives its layer and habits.
    pub format: &'static Format,
    pub is_users: bool,
}

/// Why formats do not make a rule set.
#[derive(Debug, thiserror::Error)]
pub enum RuleSetError {
    /// With the pattern and the reason.
    #[error("the pattern {0:?} does not compile: {1}")]
    Pattern(String, String),
    /// With the limit.
    #[error("there are more formats than the limit of {0}")]
    TooManyFormats(usize),
}

/// A rule's place among all rules, which is also its priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleId(pub(super) u16);

/// A rule with what is worked out from it once. It dereferences to its meaning.
pub struct CompiledRule {
    pub id: RuleId,
    pub format: FormatRef,
    pub role: Role,
    /// The path of the phase that it opens or belongs to, or the one title that it begins or ends.
    pub titles: Vec<String>,
    pub needs_phase: Option<String>,
    /// Whether a match must be taken apart: for a title, a fact, a time or an exit status.
    pub has_captures: bool,
    /// Whether it captures a fact about the build, a time or a duration.
    pub tells_facts: bool,
    /// Whether it does more than give its line a role, report a diagnostic or show a tool at work.
    pub has_effects: bool,
    pub extent: Extent,
    /// Whether a user's format has it, so that no built-in rule overrules it.
    pub is_users: bool,
    pub advice: Option<String>,
    pub(super) pattern: Hir,
    meaning: Meaning,
}

impl RuleSet {
    /// Where rules of two formats match one line, the earlier format wins. `secrets` are patterns to mask.
    pub(crate) fn compile<'a>(
        sources: impl IntoIterator<Item = Source<'a>>,
        secrets: &[&str],
    ) -> Result<Self, RuleSetError> {
        let (mut formats, mut rules, mut hidden_markers) = (Vec::new(), Vec::new(), Vec::new());
        for (index, source) in sources.into_iter().enumerate() {
            let format = FormatRef { index, format: source.format };
            formats.push((format, source.name.to_owned()));
            for rule in source.rules {
                rules.push(CompiledRule::new(RuleId(rules.len() as u16), format, rule, source.is_users)?);
            }
            for marker in format.hidden_markers {
                hidden_markers.push((Finder::new(marker.opening), regex(&format!(r"\A({})", marker.pattern))?));
            }
        }
        let secret_patterns = secrets.iter().map(|pattern| regex(pattern)).collect::<Result<_, _>>()?;
        let stream_labels = formats.iter().filter_map(|(format, _)| format.stream_label).collect();
        let automata = [false, true].map(|is_flattened| RefCell::new(Automata::new(&rules, is_flattened)));
        Ok(Self(Rc::new(Compiled { formats, rules, hidden_markers, secret_patterns, stream_labels, automata })))
    }

    pub(crate) fn formats(&self) -> impl Iterator<Item = FormatRef> {
        self.0.formats.iter().map(|(format, _)| *format)
    }

    #[cfg(test)]
    pub(crate) fn all(&self) -> &[CompiledRule] {
        &self.0.rules
    }

    /// As the summary lists it. Empty for rules that belong to no one program.
    pub(crate) fn name(&self, format: FormatRef) -> &str {
        &self.0.formats[format.index].1
    }

    /// Whether a user wrote the format.
    pub(crate) fn is_users(&self, format: FormatRef) -> bool {
        self.0.rules.iter().take_while(|rule| rule.is_users).any(|rule| rule.format == format)
    }

    /// Only one of each kind can be in use at a time.
    pub(crate) fn matcher(&self, is_flattened: bool) -> Matcher<'_> {
        Matcher::new(&self.0.rules, self.0.automata[usize::from(is_flattened)].borrow_mut())
    }

    /// What users' formats call a secret.
    pub(crate) fn secret_patterns(&self) -> &[Regex] {
        &self.0.secret_patterns
    }

    /// Whether some rule has this word in its pattern.
    pub(crate) fn go_by_word(&self, word: &[u8]) -> bool {
        self.0.rules.iter().any(|rule| pattern::has_text(&rule.pattern, word))
    }

    pub(crate) fn private_escapes(&self) -> Vec<ReadEscape> {
        self.formats().filter_map(|format| format.private_escape).collect()
    }

    pub(crate) fn stream_label(&self, line: &[u8]) -> Option<StreamLabel> {
        self.0.stream_labels.iter().find_map(|find| find(line))
    }

    /// The time at the start of a line, with any label of a stream after it.
    #[inline(always)]
    pub(crate) fn time_prefix(&self, line: &[u8]) -> Option<TimePrefix> {
        let mut prefix = clock::find(line)?;
        if prefix.shape == Shape::Service
            && let Some(label) = self.stream_label(line)
        {
            prefix.length = label.prefix_length.min(line.len());
        }
        Some(prefix)
    }

    /// Finds the first marker in `text` that a service hides from the reader.
    pub(crate) fn hidden_marker(&self, text: &[u8]) -> Option<Range<usize>> {
        const MAX_MARKER_BYTES: usize = 400;
        // Regexes have no fast search for several literals on WebAssembly, so each is looked for alone, a stretch at a
        // time.
        const STRETCH_BYTES: usize = 4096;
        let up_to = |start: usize, length: usize| &text[start..text.len().min(start + length)];
        (0..text.len()).step_by(STRETCH_BYTES).find_map(|from| {
            let first = |(opening, marker): &(Finder, Regex)| {
                let stretch = up_to(from, STRETCH_BYTES + opening.needle().len() - 1);
                let mut starts = opening.find_iter(stretch).map(|at| from + at);
                starts.find_map(|start| Some(start..start + marker.find(up_to(start, MAX_MARKER_BYTES))?.end()))
            };
            self.0.hidden_markers.iter().filter_map(first).min_by_key(|marker| marker.start)
        })
    }
}

impl Index<RuleId> for RuleSet {
    type Output = CompiledRule;

    fn index(&self, id: RuleId) -> &CompiledRule {
        &self.0.rules[usize::from(id.0)]
    }
}

impl CompiledRule {
    fn new(id: RuleId, format: FormatRef, rule: &Rule, is_users: bool) -> Result<Self, RuleSetError> {
        let pattern =
            pattern::parse(rule.pattern).map_err(|reason| RuleSetError::Pattern(rule.pattern.into(), reason))?;
        let extent = Extent::of(&pattern);
        // A user cannot say that a rule matches anywhere in a line.
        let is_also_mid_line = rule.meaning.is_also_mid_line || (is_users && extent.is_loose);
        let meaning = Meaning { is_also_mid_line, ..rule.meaning };
        let titles = if matches!(meaning.step, Some(Step::Begins | Step::Ends)) { &[rule.title] } else { rule.path };
        let has_captures = pattern::has_capture(&pattern, &|_| true);
        Ok(Self {
            id,
            format,
            role: meaning.role(),
            titles: titles.iter().map(|&title| title.into()).collect(),
            needs_phase: rule.needs_phase.map(Into::into),
            has_captures,
            tells_facts: has_captures && pattern::has_capture(&pattern, &|name| FACTS.contains(&name)),
            has_effects: has_captures || meaning.is_marker() || meaning.starts_quote,
            extent,
            is_users,
            advice: rule.advice.map(Into::into),
            pattern: pattern::allow_padding(pattern),
            meaning,
        })
    }
}

impl Deref for CompiledRule {
    type Target = Meaning;

    fn deref(&self) -> &Meaning {
        &self.meaning
    }
}

fn regex(pattern: &str) -> Result<Regex, RuleSetError> {
    let compiled = RegexBuilder::new(pattern).unicode(false).build();
    compiled.map_err(|reason| RuleSetError::Pattern(pattern.into(), reason.to_string()))
}
