//! Reads a log line by line and records what the rules find: phases, diagnostics, verdicts and times.

mod diagnostics;
mod effects;
mod reports;
mod tree;

use std::ops::Range;

pub use diagnostics::Diagnostic;
use diagnostics::Diagnostics;
use effects::Unconfirmed;
use memchr::memmem;
use reports::Reports;
pub use reports::{Claim, Facts, Failure, Report};
use smallvec::SmallVec;
pub use tree::{Node, ROOT, Shape, Tree};

use crate::formats::runners::cues;
use crate::rules::{
    CompiledRule, FormatRef, FormatSet, Kind, Layer, LearnedTags, Match, Matcher, Prefixes, RuleSet, Start, Step,
};
use crate::store::{Reading, Role};

/// A shorter run of noise takes less room than the row that would fold it.
const MIN_NOISE_LINES: u32 = 8;

/// What has been found so far. [`crate::outline`] draws the conclusions.
pub struct Evidence {
    pub rules: RuleSet,
    pub tree: Tree,
    pub diagnostics: Diagnostics,
    pub reports: Reports,
    pub prefixes: Prefixes,
    /// In the order in which they were recognised.
    pub formats: Vec<FormatRef>,
    /// The lines of traced commands.
    pub commands: Vec<u32>,
    /// Lines that state the time, with that time in milliseconds.
    pub moments: Vec<(u32, i64)>,
    /// The lines that a test runner may have printed, each with whether a rule calls it a failed test.
    pub test_lines: Vec<(u32, bool)>,
    pub noise: Vec<Range<u32>>,
    /// The last line that showed a tool at work.
    pub last_work: u32,
    known: FormatSet,
    tags: LearnedTags,
    /// The format that is quoting a file or script.
    quoting: Option<FormatRef>,
    unconfirmed: Option<Unconfirmed>,
    last_border: u32,
    noise_start: Option<u32>,
    lines_taken: u32,
}

/// A line as the terminal left it.
pub struct PaintedLine<'a> {
    pub number: u32,
    pub text: &'a [u8],
    /// The offsets of each `: ` in the text, plus `offset`.
    pub colons: &'a [u32],
    pub offset: usize,
}

impl Evidence {
    pub fn new(rules: &RuleSet) -> Self {
        Self {
            rules: rules.clone(),
            tree: Tree::default(),
            diagnostics: Diagnostics::default(),
            reports: Reports::default(),
            prefixes: Prefixes::default(),
            formats: Vec::new(),
            commands: Vec::new(),
            moments: Vec::new(),
            test_lines: Vec::new(),
            noise: Vec::new(),
            last_work: 0,
            known: FormatSet::default(),
            tags: LearnedTags::default(),
            quoting: None,
            unconfirmed: None,
            last_border: 0,
            noise_start: None,
            lines_taken: 0,
        }
    }

    /// Takes the next line. One that was taken before and has been painted again only gets its reading.
    #[inline]
    pub fn take_line(&mut self, matcher: &mut Matcher, line: &PaintedLine) -> Reading {
        let is_new = line.number > self.lines_taken;
        self.lines_taken = self.lines_taken.max(line.number);
        if line.text.is_empty() {
            self.diagnostics.take_blank();
            return Reading::default();
        }
        if let Some(format) = Prefixes::sniff(&self.rules, line.number, line.text) {
            self.recognise(format);
        }
        let (mut reading, mut found) = self.read(matcher, line);
        // The line that gives a format away may already carry its tag.
        if let Some(Match { rule, .. }) = found
            && !rule.is_shared
            && self.recognise(rule.format)
            && rule.format.tagging.is_some()
        {
            (reading, found) = self.read_again(matcher, line);
        }
        let message = &line.text[reading.prefixes.into()..];
        if self.unconfirmed.is_some() && is_new && !message.trim_ascii().is_empty() {
            self.confirm(matcher, message, found.map(|found| found.rule));
            found = found.filter(|found| self.counts(found.rule, line.number));
        }
        reading.role = found.map_or(Role::Output, |found| found.rule.role);
        // Of the routine lines, which may be most of a log, only those that start with `#` can be a runner's totals.
        if !matches!(reading.role, Role::Routine | Role::Command) || message.starts_with(b"#") {
            self.note_test_line(line.number, message, found.map(|found| found.rule));
        }
        if is_new {
            if let Some(found) = found.filter(|found| found.rule.starts_run) {
                self.start_run(found.rule.format, line.number);
            }
            if self.prefixes.has_task {
                self.follow_tags(line, message);
            }
            reading.role = self.take_message(matcher, line.number, message, found);
            self.track_noise(line.number, reading.role);
        }
        reading
    }

    /// Takes a marker that a service hid in the line about to be taken.
    pub fn take_marker(&mut self, matcher: &mut Matcher, number: u32, marker: &[u8], shares_line: bool) {
        if let Some(found) = matcher.find_start(marker, |_| true) {
            self.recognise(found.rule.format);
            let next = if shares_line { number } else { number + 1 };
            self.apply(found.rule, &matcher.fields(found, marker), number..next);
        }
    }

    /// The lines of the traced commands above a line.
    pub fn commands_before(&self, line: u32) -> &[u32] {
        &self.commands[..self.commands.partition_point(|&command| command < line)]
    }

    /// About how much memory the findings take, or will take in an outline.
    pub fn bytes(&self) -> usize {
        const PHASE_BYTES: usize = 300;
        const STRETCH_BYTES: usize = 40;
        const TEST_LINE_BYTES: usize = 64;
        let lists = [
            size_of_val(&self.diagnostics.all[..]),
            size_of_val(&self.commands[..]),
            size_of_val(&self.moments[..]),
            self.test_lines.len() * TEST_LINE_BYTES,
            self.reports.bytes(),
            self.tree.nodes.len() * PHASE_BYTES + 2 * self.tree.title_bytes,
            (self.tree.segments.len() + self.noise.len()) * STRETCH_BYTES,
        ];
        lists.iter().sum()
    }

    #[inline(always)]
    fn read<'r>(&mut self, matcher: &mut Matcher<'r>, line: &PaintedLine) -> (Reading, Option<Match<'r>>) {
        let (margin, prefixes) = self.prefixes.peel(&self.rules, line.text);
        let mut found = self.find_rule(matcher, line, prefixes);
        let mut reading = Reading { margin, prefixes, ..Reading::default() };
        if self.tags.looks_at(line.number) && found.is_none_or(|found| found.rule.start != Start::Line) {
            self.read_behind_tags(matcher, line, &mut reading, &mut found);
        }
        (reading, found)
    }

    #[inline(always)]
    fn find_rule<'r>(&self, matcher: &mut Matcher<'r>, line: &PaintedLine, prefixes: u8) -> Option<Match<'r>> {
        let start = line.offset + usize::from(prefixes);
        let colons = line.colons.iter().filter_map(|&colon| (colon as usize).checked_sub(start));
        matcher.find(&line.text[prefixes.into()..], colons, |rule| self.counts(rule, line.number))
    }

    /// Peels the tags that this log has taught, as long as no rule knows how the line starts.
    #[inline(never)]
    fn read_behind_tags<'r>(
        &mut self,
        matcher: &mut Matcher<'r>,
        line: &PaintedLine,
        reading: &mut Reading,
        found: &mut Option<Match<'r>>,
    ) {
        const MAX_NESTED: usize = 2;
        let weight = |found: Option<Match>| found.and_then(|found| found.rule.weight);
        for _ in 0..MAX_NESTED {
            let start = usize::from(reading.prefixes);
            let tag = self.tags.observe(line.number, &line.text[start..]);
            let Some(end) = tag.map(|length| start + length).filter(|&end| end <= usize::from(u8::MAX)) else { return };
            let prefixes = self.prefixes.peel_from(&self.rules, line.text, end);
            let inner = self.find_rule(matcher, line, prefixes);
            let starts_line = inner.is_some_and(|inner| inner.rule.start == Start::Line);
            // The tag was the name of the program that complains.
            if !starts_line && weight(inner) < weight(*found) {
                return;
            }
            reading.prefixes = prefixes;
            *found = inner;
            if starts_line {
                return;
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn read_again<'r>(&mut self, matcher: &mut Matcher<'r>, line: &PaintedLine) -> (Reading, Option<Match<'r>>) {
        self.read(matcher, line)
    }

    #[inline(always)]
    fn counts(&self, rule: &CompiledRule, number: u32) -> bool {
        let format = rule.format;
        let is_inside = |part: &str| {
            let has_part =
                |node: usize| memmem::find(self.tree.nodes[node].title.as_bytes(), part.as_bytes()).is_some();
            self.tree.open_phases(format).any(has_part)
        };
        let ends_quote = |quoter: FormatRef| {
            rule.is_marker() && (format == quoter || format.layer > quoter.layer || format.layer == Layer::Service)
        };
        (!rule.needs_format || self.known.contains(format))
            && (!rule.needs_border || self.last_border + 1 == number)
            && rule.needs_phase.as_deref().is_none_or(is_inside)
            && self.quoting.is_none_or(ends_quote)
    }

    /// Returns whether the format is new to this log.
    #[inline]
    fn recognise(&mut self, format: FormatRef) -> bool {
        let is_new = !self.known.contains(format);
        if is_new {
            self.known.insert(format);
            self.formats.push(format);
            self.prefixes.expect(format);
        }
        is_new
    }

    fn start_run(&mut self, format: FormatRef, number: u32) {
        if !self.reports.is_under_way(format) {
            self.tree.forget_tasks(format);
            self.prefixes.forget_task(format);
        }
        self.report(format, number, Claim::Start { command: self.last_command() });
    }

    fn report(&mut self, format: FormatRef, line: u32, claim: Claim) {
        self.reports.add(Report { line, format, phase: self.tree.current(), claim });
    }

    fn last_command(&self) -> u32 {
        self.commands.last().copied().unwrap_or(0)
    }

    #[inline(never)]
    fn follow_tags(&mut self, line: &PaintedLine, message: &[u8]) {
        for tagger in self.prefixes.taggers() {
            let task = tagger.task.clone().map(|task| &line.text[task]);
            if task == tagger.open_task.as_deref() || (task.is_none() && message.trim_ascii().is_empty()) {
                continue;
            }
            let name = task.map(String::from_utf8_lossy);
            if self.tree.switch_task(tagger.format, name.as_slice(), line.number) && !tagger.is_title {
                self.tree.entitle(&line.text[tagger.end..]);
            }
            tagger.open_task = task.map(SmallVec::from);
            self.diagnostics.interrupt();
        }
    }

    #[inline]
    fn take_message(&mut self, matcher: &mut Matcher, number: u32, message: &[u8], found: Option<Match>) -> Role {
        let Some(found) = found else {
            return if self.quoting.is_some() {
                Role::Quoted
            } else if message.trim_ascii_end().is_empty() {
                self.diagnostics.take_blank();
                Role::Output
            } else if self.diagnostics.skip() {
                Role::Output
            } else {
                self.diagnostics.take(number, message, None)
            };
        };
        let rule = found.rule;
        let role = self.diagnostics.take(number, message, Some(found.rule));
        // A line inside a diagnostic is text that the diagnostic quotes.
        if role == Role::Detail {
            return role;
        }
        let is_trouble = matches!(role, Role::Error | Role::Warning | Role::Consequence);
        if is_trouble && rule.step != Some(Step::Task) && !self.prefixes.has_task {
            self.tree.leave_passed_task(number);
        }
        if let Some(Step::Does(activity)) = rule.step {
            self.tree.work(found.rule.format, activity, number, self.last_command());
            self.last_work = number;
        }
        if role == Role::Command && self.tree.is_untitled(rule.format) {
            self.tree.entitle(message);
        }
        if rule.is_traced {
            self.commands.push(number);
        } else if role == Role::Border {
            self.last_border = number;
        }
        if found.rule.has_effects {
            self.take_effects(matcher, found, message, number);
        }
        role
    }

    /// A line that is painted again is followed by all that were below it.
    #[inline]
    fn note_test_line(&mut self, number: u32, message: &[u8], rule: Option<&CompiledRule>) {
        let is_flagged = rule.is_some_and(|rule| rule.role == Role::Error && rule.kind == Kind::Test);
        if is_flagged || cues::is_cued(message) {
            while self.test_lines.pop_if(|&mut (line, _)| line >= number).is_some() {}
            self.test_lines.push((number, is_flagged));
        }
    }

    #[inline]
    fn track_noise(&mut self, number: u32, role: Role) {
        if role == Role::Routine {
            self.noise_start.get_or_insert(number);
        } else if let Some(start) = self.noise_start.take().filter(|start| number - start >= MIN_NOISE_LINES) {
            self.noise.push(start..number);
        }
    }
}
