//! Walks the words of a flattened log, and says what the rules make of the space before each.
//!
//! For the rules, a line starts at each word where a time prefix, a task's tag or a pattern says that one can.

use memchr::{memchr_iter, memchr2};

use crate::rules::clock::Shape;
use crate::rules::{CompiledRule, FormatSet, Head, Layer, MAX_MATCH_BYTES, Match, Matcher, Role, RuleSet, Start};

/// A word is judged only when all that a rule could see after it has arrived.
const LOOKAHEAD: usize = 2 * MAX_MATCH_BYTES;
/// How long a line may run before a log that stamps every line is taken to have stopped doing so.
const MAX_STAMPED_BYTES: u64 = 32 << 10;
/// A match of this length is hardly a coincidence.
const DISTINCTIVE_BYTES: usize = 20;
/// After these words a shell command goes on.
const JOINERS: &[&[u8]] = &[b"&&", b"||", b"then", b"else", b"do", b"echo", b"exec", b"sudo", b"env", b"=", b"+", b"$"];
/// After these a sentence usually does.
const CONNECTIVES: &[&[u8]] = &[
    b"for", b"to", b"of", b"the", b"a", b"an", b"and", b"or", b"with", b"by", b"in", b"is", b"from", b"using", b"as",
    b"|",
];

/// What the rules make of the space before a word. It names no rule, so a new one needs no new weights.
#[derive(Clone, Copy, Default)]
pub struct Hint {
    pub breaks: bool,
    /// Whether the weights have no say.
    pub is_final: bool,
    pub place: Place,
    pub opening: Opening,
    /// The role of the rule that matches from this word on.
    pub role: Role,
    /// Bits that tell kinds of such rules apart.
    pub traits: u8,
    /// The role of the line so far.
    pub line_role: Role,
    /// Whether that line marks a phase or gives a verdict.
    pub is_in_marker: bool,
    /// Whether it starts with a time.
    pub is_stamped: bool,
}

/// Where a word stands beside what the line's own prefix or rule claims.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Place {
    #[default]
    Beyond,
    InPrefix,
    InMatch,
    /// In a match of "anything".
    InLooseMatch,
    AfterPrefix,
    /// After a match that ends in a space.
    Expected,
    /// After a match that runs to the end of its line.
    AfterEnd,
    AfterMatch,
}

/// What starts at a word.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Opening {
    #[default]
    Nothing,
    Tag,
    /// A time of the shape that the log puts on its lines.
    Stamp,
    OtherTime,
    Location,
    Source,
    Clause,
    OneWordMatch,
    ShortMatch,
    LongMatch,
}

/// Offsets count from the start of the flattened text.
#[derive(Default)]
pub struct Hinter {
    known: FormatSet,
    /// The shape of the prefix that the log puts on every line.
    stamp: Option<Shape>,
    line: Line,
    previous_word: u64,
    /// The next word to judge.
    word: u64,
    /// That word does not end before here.
    searched: u64,
    words_seen: u64,
}

/// The line that the rules are in.
#[derive(Default)]
struct Line {
    start: u64,
    /// Its prefix or rule runs up to here.
    claimed: u64,
    /// The place of the words before that.
    inside: Place,
    /// Whether its rule knows that it ends there.
    ends_at_claim: bool,
    /// Whether no break may fall before that.
    is_claim_final: bool,
    role: Role,
    is_marker: bool,
    is_stamped: bool,
}

/// A word in its surroundings.
struct Sight<'t> {
    previous: &'t [u8],
    /// From the word on.
    rest: &'t [u8],
    length: usize,
    follows_feed: bool,
}

impl Hinter {
    /// Hands on each new word of `text`, which starts at the offset `base` and still holds the last word that was
    /// walked. Where a wrapper stamps every line, only the first word of each is.
    #[inline(never)]
    pub fn walk(
        &mut self,
        rules: &RuleSet,
        (base, text): (u64, &[u8]),
        is_complete: bool,
        take: &mut dyn FnMut(u64, &[u8], Hint),
    ) {
        let limit = if is_complete { text.len() } else { text.len().saturating_sub(LOOKAHEAD) };
        let matcher = &mut rules.matcher(true);
        let index = |offset: u64| (offset - base) as usize;
        while index(self.word) < limit {
            let (word, from) = (index(self.word), index(self.searched.max(self.word)));
            let end = memchr2(b' ', b'\n', &text[from..]).map(|end| from + end).or(is_complete.then_some(text.len()));
            self.searched = base + end.unwrap_or(text.len()) as u64;
            let Some(end) = end else { break };
            let sight = Sight {
                previous: &text[index(self.previous_word)..word.saturating_sub(1)],
                rest: &text[word..text.len().min(word + LOOKAHEAD)],
                length: end - word,
                follows_feed: word == 0 || text[word - 1] == b'\n',
            };
            if let Some(hint) = self.hint(rules, matcher, &sight).filter(|_| end > word) {
                take(self.word, &text[word..end], hint);
            }
            self.words_seen += 1;
            self.previous_word = self.word;
            self.word = self.searched + 1;
        }
    }

    fn hint(&mut self, rules: &RuleSet, matcher: &mut Matcher, sight: &Sight) -> Option<Hint> {
        let is_claimed = !sight.follows_feed && self.word < self.line.claimed;
        let is_stamped = !sight.follows_feed && self.line.is_stamped && self.word - self.line.start < MAX_STAMPED_BYTES;
        if !is_claimed && let Some((opening, length)) = self.prefix(rules, sight.rest) {
            let is_final = sight.follows_feed || (opening == Opening::Stamp && self.has_wrappers_stamp());
            let hint = Hint { breaks: true, is_final, opening, is_stamped, ..self.line_so_far() };
            let found = self.find_rule(matcher, &sight.rest[length..], usize::MAX);
            self.start_line(found);
            self.line.claim_prefix(length, opening);
            return Some(hint);
        }
        if is_stamped && self.has_wrappers_stamp() {
            let found = self.find_services_note(matcher, sight)?;
            self.start_line(Some(found));
            return Some(Hint { breaks: true, is_final: true, ..Hint::default() });
        }
        let found = self.find_rule(matcher, sight.rest, sight.length);
        let mut hint = Hint { is_stamped, ..self.line_so_far() };
        if let Some(found) = found {
            hint.opening = Opening::of(found, sight.length);
            hint.role = found.rule.role;
            hint.traits = self.traits(found.rule);
        } else if rules.time_prefix(sight.rest).is_some() {
            hint.opening = Opening::OtherTime;
        }
        if is_claimed || is_stamped {
            hint.is_final = is_claimed && self.line.is_claim_final;
        } else if sight.follows_feed
            || self.line.ends_at_claim
            || found.is_some_and(|found| !self.goes_on(sight.previous, found))
        {
            hint.breaks = true;
            let ends_final_claim = self.line.ends_at_claim && self.line.is_claim_final;
            hint.is_final = sight.follows_feed || ends_final_claim || found.is_some_and(is_decisive);
            self.start_line(found);
        }
        Some(hint)
    }

    /// A service may leave its own notes unstamped. They start with its name in brackets.
    fn find_services_note<'r>(&self, matcher: &mut Matcher<'r>, sight: &Sight) -> Option<Match<'r>> {
        if !sight.rest.starts_with(b"[") || self.word <= self.line.claimed {
            return None;
        }
        let is_services = |rule: &CompiledRule| rule.format.layer == Layer::Service && self.known.contains(rule.format);
        matcher.find_start(sight.rest, |rule| is_services(rule) && !rule.is_shared && !rule.is_also_mid_line)
    }

    fn has_wrappers_stamp(&self) -> bool {
        self.stamp.is_some_and(Shape::is_certain)
    }

    fn line_so_far(&self) -> Hint {
        let line = &self.line;
        let place = if self.word < line.claimed {
            line.inside
        } else if self.word == line.claimed {
            if line.inside == Place::InPrefix { Place::AfterPrefix } else { Place::Expected }
        } else if line.ends_at_claim {
            Place::AfterEnd
        } else if self.previous_word < line.claimed {
            Place::AfterMatch
        } else {
            Place::Beyond
        };
        Hint { place, line_role: line.role, is_in_marker: line.is_marker, ..Hint::default() }
    }

    fn start_line(&mut self, found: Option<Match>) {
        self.line = Line { start: self.word, claimed: self.word, inside: Place::InMatch, ..Line::default() };
        let Some(found @ Match { rule, .. }) = found else { return };
        self.line = Line {
            claimed: self.word + claimed_length(found) as u64,
            inside: if rule.extent.is_loose { Place::InLooseMatch } else { Place::InMatch },
            ends_at_claim: rule.extent.ends_line,
            is_claim_final: is_decisive(found) && !rule.extent.is_loose,
            role: rule.role,
            is_marker: rule.is_marker(),
            ..self.line
        };
        if !rule.is_shared {
            self.known.insert(rule.format);
        }
    }

    fn traits(&self, rule: &CompiledRule) -> u8 {
        let traits = [rule.is_marker(), rule.extent.is_loose, rule.extent.ends_line, self.known.contains(rule.format)];
        traits.into_iter().fold(0, |bits, bit| bits << 1 | u8::from(bit))
    }

    /// Whether the line needs more words after `previous`, so that a match here is a coincidence.
    fn goes_on(&self, previous: &[u8], found: Match) -> bool {
        let start = found.rule.start;
        let is_distinctive =
            start == Start::Clause(Head::Location) || (start == Start::Line && found.end >= DISTINCTIVE_BYTES);
        let is_open_ended = CONNECTIVES.contains(&previous) || matches!(previous.last(), Some(b';' | b',' | b':'));
        self.word == self.line.claimed || (is_open_ended && !is_distinctive) || JOINERS.contains(&previous)
    }

    /// The prefix at the start of `text` and its length, if it is one that this log puts on its lines.
    fn prefix(&mut self, rules: &RuleSet, text: &[u8]) -> Option<(Opening, usize)> {
        const OPENING_WORDS: u64 = 12;
        if let Some(prefix) = rules.time_prefix(text) {
            let opens_log = self.words_seen < OPENING_WORDS && recurs(rules, prefix.shape, &text[prefix.length..]);
            if self.stamp.is_none() && (prefix.shape.is_certain() || opens_log) {
                self.stamp = Some(prefix.shape);
            }
            if self.stamp == Some(prefix.shape) {
                return Some((Opening::Stamp, prefix.length));
            }
        }
        if self.line.is_stamped {
            return None;
        }
        let mut tags =
            rules.formats().filter(|&format| self.known.contains(format)).filter_map(|format| format.tagging);
        let tag = tags.find_map(|tagging| (tagging.find)(text).filter(|tag| tag.task.is_some()))?;
        Some((Opening::Tag, tag.length))
    }

    /// Finds a rule that starts at this word, whose length is `length`, or at the colon that ends it.
    fn find_rule<'r>(&self, matcher: &mut Matcher<'r>, text: &[u8], length: usize) -> Option<Match<'r>> {
        let counts =
            |rule: &CompiledRule| !rule.is_also_mid_line && (!rule.needs_format || self.known.contains(rule.format));
        matcher.find_start(text, counts).or_else(|| {
            let colon =
                length.checked_sub(1).filter(|&colon| text.get(colon..).is_some_and(|at| at.starts_with(b": ")))?;
            matcher.find_clause(text, colon, |rule| counts(rule) && rule.start != Start::Clause(Head::Any))
        })
    }
}

impl Line {
    /// In place of what its rule claims.
    fn claim_prefix(&mut self, length: usize, opening: Opening) {
        *self = Self {
            start: self.start,
            claimed: self.start + length as u64,
            inside: Place::InPrefix,
            is_claim_final: true,
            role: self.role,
            is_stamped: opening == Opening::Stamp,
            ..Self::default()
        };
    }
}

impl Opening {
    fn of(found: Match, word_length: usize) -> Self {
        match found.rule.start {
            Start::Clause(Head::Location) => Self::Location,
            Start::Clause(Head::Source) => Self::Source,
            Start::Clause(_) => Self::Clause,
            _ if found.end <= word_length + 1 => Self::OneWordMatch,
            _ if found.end < DISTINCTIVE_BYTES => Self::ShortMatch,
            _ => Self::LongMatch,
        }
    }
}

/// Whether a match is both beyond doubt and needed for the phases, the outcome or the cause.
fn is_decisive(Match { rule, end, .. }: Match) -> bool {
    let is_distinctive = rule.start == Start::Line && end >= DISTINCTIVE_BYTES && !rule.extent.is_loose;
    rule.is_users || (is_distinctive && (rule.is_marker() || rule.role == Role::Error))
}

/// Whether more times of this shape follow. One alone is a date that some program printed.
fn recurs(rules: &RuleSet, shape: Shape, text: &[u8]) -> bool {
    let times = memchr_iter(b' ', text).filter_map(|space| rules.time_prefix(&text[space + 1..]));
    times.filter(|time| time.shape == shape).count() >= 3
}

/// A match that ends in a space expects another word, unless the space stands for the end of the line.
fn claimed_length(found: Match) -> usize {
    // "Anything" may have matched across many lines.
    const MAX_LOOSE_BYTES: usize = 80;
    let extent = found.rule.extent;
    let length = found.end.saturating_sub(extent.may_end_line.into());
    if extent.is_loose { length.min(MAX_LOOSE_BYTES) } else { length }
}
