//! Reads a log line by line and records what the rules find: phases, diagnostics, verdicts and times.

mod diagnostics;
mod prefixes;
mod runs;
mod tree;

use std::ops::Range;

pub use diagnostics::Diagnostic;
use diagnostics::Diagnostics;
use prefixes::Prefixes;
use runs::Runs;
pub use runs::{Facts, Failure, Pardon, Run};
pub use tree::{Node, ROOT, Shape, Tree};

use crate::clock;
use crate::matcher::{Entry, Fields, FormatId, FormatSet, Match, Matcher};
use crate::rules::{Layer, Rule, Step, Verdict};
use crate::store::{Reading, Tone};

/// A shorter run of noise takes less room than the row that would fold it.
const MIN_NOISE_LINES: u32 = 8;

/// What has been found so far. [`crate::outline`] draws the conclusions.
#[derive(Default)]
pub struct Analysis {
    pub tree: Tree,
    pub diagnostics: Diagnostics,
    pub runs: Runs,
    pub prefixes: Prefixes,
    /// In the order in which they were recognised.
    pub formats: Vec<FormatId>,
    /// The lines of traced commands.
    pub commands: Vec<u32>,
    /// Lines that state the time, with that time in milliseconds.
    pub moments: Vec<(u32, i64)>,
    pub noise: Vec<Range<u32>>,
    /// The last line that showed a tool at work.
    pub last_work: u32,
    known: FormatSet,
    /// The format that is quoting a file or script.
    quoting: Option<FormatId>,
    last_border: u32,
    noise_start: Option<u32>,
    lines_taken: u32,
}

/// One line on its way through the analysis.
pub struct Input<'a> {
    pub number: u32,
    pub text: &'a [u8],
    /// The offsets of each `: ` in the text, plus `offset`.
    pub colons: &'a [u32],
    pub offset: usize,
}

impl Analysis {
    /// Takes the next line. One that was taken before and has been painted again only gets its reading.
    #[inline]
    pub fn take_line(&mut self, matcher: &mut Matcher, line: &Input) -> Reading {
        let is_new = line.number > self.lines_taken;
        self.lines_taken = self.lines_taken.max(line.number);
        if line.text.is_empty() {
            self.diagnostics.take_blank();
            return Reading::default();
        }
        if let Some(format) = Prefixes::sniff(line.number, line.text) {
            self.recognise(format);
        }
        let (mut reading, mut found) = self.read(matcher, line);
        // The line that gives a format away may already carry its tag.
        if let Some(Match { entry, .. }) = found
            && !entry.rule.is_shared
            && self.recognise(entry.format)
            && entry.format.get().tag.is_some()
        {
            (reading, found) = self.read_again(matcher, line);
        }
        let message = &line.text[reading.prefixes.into()..];
        reading.tone = found.map_or(Tone::Plain, |found| found.entry.rule.tone);
        if is_new {
            if let Some(found) = found.filter(|found| found.entry.rule.starts_run) {
                self.start_run(found.entry, line.number);
            }
            if self.prefixes.has_task {
                self.follow_tags(line, message);
            }
            reading.tone = self.take_message(matcher, line.number, message, found);
            self.track_noise(line.number, reading.tone);
        }
        reading
    }

    /// Takes a marker that a service hid in the line about to be taken.
    pub fn take_marker(&mut self, matcher: &mut Matcher, number: u32, marker: &[u8], shares_line: bool) {
        if let Some(found) = matcher.find_start(marker, |_| true) {
            self.recognise(found.entry.format);
            let next = if shares_line { number } else { number + 1 };
            self.apply(found, &matcher.fields(found, marker), number..next);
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
        let Runs { all, failures, pardons, .. } = &self.runs;
        let lists = [
            size_of_val(&self.diagnostics.all[..]),
            size_of_val(&self.commands[..]),
            size_of_val(&self.moments[..]),
            size_of_val(&all[..]),
            size_of_val(&failures[..]),
            size_of_val(&pardons[..]),
            self.tree.nodes.len() * PHASE_BYTES,
            (self.tree.segments.len() + self.noise.len()) * STRETCH_BYTES,
        ];
        lists.iter().sum()
    }

    #[inline(always)]
    fn read(&mut self, matcher: &mut Matcher, line: &Input) -> (Reading, Option<Match>) {
        let (margin, prefixes) = self.prefixes.peel(line.text);
        let start = line.offset + usize::from(prefixes);
        let colons = line.colons.iter().filter_map(|&colon| (colon as usize).checked_sub(start));
        let found = matcher.find(&line.text[prefixes.into()..], colons, |entry| self.counts(entry, line.number));
        (Reading { margin, prefixes, tone: Tone::Plain }, found)
    }

    #[cold]
    #[inline(never)]
    fn read_again(&mut self, matcher: &mut Matcher, line: &Input) -> (Reading, Option<Match>) {
        self.read(matcher, line)
    }

    #[inline]
    fn counts(&self, entry: &Entry, number: u32) -> bool {
        let (rule, format) = (entry.rule, entry.format);
        let is_inside = |part| self.tree.open_phases(format).any(|node| self.tree.nodes[node].title.contains(part));
        let ends_quote =
            |quoter: FormatId| rule.is_marker() && (format == quoter || format.get().layer > quoter.get().layer);
        (!rule.needs_format || self.known.contains(format))
            && (!rule.needs_border || self.last_border + 1 == number)
            && rule.needs_phase.is_none_or(is_inside)
            && self.quoting.is_none_or(ends_quote)
    }

    /// Returns whether the format is new to this log.
    #[inline]
    fn recognise(&mut self, format: FormatId) -> bool {
        let is_new = !self.known.contains(format);
        if is_new {
            self.known.insert(format);
            self.formats.push(format);
            self.prefixes.expect(format);
        }
        is_new
    }

    fn start_run(&mut self, entry: &Entry, number: u32) {
        if self.runs.start(entry.format, number, self.commands.last().copied().unwrap_or(0)) {
            self.tree.forget_tasks(entry.format);
            for tagger in self.prefixes.taggers().iter_mut().filter(|tagger| tagger.format == entry.format) {
                tagger.open_task.iter_mut().for_each(Vec::clear);
            }
        }
    }

    #[inline(never)]
    fn follow_tags(&mut self, line: &Input, message: &[u8]) {
        for tagger in self.prefixes.taggers() {
            let task = tagger.task.clone().map(|task| &line.text[task]);
            if task == tagger.open_task.as_deref() || (task.is_none() && message.trim_ascii().is_empty()) {
                continue;
            }
            let path: Vec<String> = task.iter().map(|task| String::from_utf8_lossy(task).into()).collect();
            if self.tree.switch_task(tagger.format, &path, line.number) && tagger.is_titled_by_line {
                self.tree.rename(String::from_utf8_lossy(message).trim());
            }
            tagger.open_task = task.map(Into::into);
            self.diagnostics.interrupt();
        }
    }

    #[inline]
    fn take_message(&mut self, matcher: &Matcher, number: u32, message: &[u8], found: Option<Match>) -> Tone {
        let Some(found) = found else {
            return if self.quoting.is_some() {
                Tone::Quoted
            } else if message.trim_ascii_end().is_empty() {
                self.diagnostics.take_blank();
                Tone::Plain
            } else if self.diagnostics.skip() {
                Tone::Plain
            } else {
                self.diagnostics.take(number, message, None)
            };
        };
        let rule = found.entry.rule;
        let tone = self.diagnostics.take(number, message, Some(found));
        // A line inside a diagnostic is text that the diagnostic quotes.
        if tone == Tone::Detail {
            return tone;
        }
        if let Some(Step::Does(activity)) = rule.step {
            self.tree.work(found.entry.format, activity, number, self.commands.last().copied().unwrap_or(0));
            self.last_work = number;
        }
        if rule.is_traced {
            self.commands.push(number);
        } else if tone == Tone::Border {
            self.last_border = number;
        }
        if found.entry.has_effects {
            self.apply(found, &matcher.fields(found, message), number..number + 1);
        }
        tone
    }

    /// Carries out a rule. A phase that it opens starts at `lines.start`; one that it ends stops before `lines.end`.
    #[inline(never)]
    fn apply(&mut self, found: Match, fields: &Fields, lines: Range<u32>) {
        let (rule, format, number) = (found.entry.rule, found.entry.format, lines.start);
        self.quoting = rule.starts_quote.then_some(format);
        self.open_phase(rule, format, fields, number);
        let ended = match rule.step {
            Some(Step::Ends(title)) => self.tree.find_pair(format, &fields.expand(title)),
            _ => None,
        };
        if found.entry.has_captures {
            self.learn(format, fields, number, ended);
        }
        if let Some(verdict) = rule.verdict {
            self.judge(found, verdict, fields, number, ended);
        }
        if let Some(node) = ended {
            self.tree.end(node, lines.end);
        } else if let Some(Step::Closes(depth)) = rule.step {
            self.tree.leave(format, depth, lines.end);
        }
    }

    fn open_phase(&mut self, rule: &Rule, format: FormatId, fields: &Fields, number: u32) {
        let from = number - u32::from(rule.needs_border);
        let expand = |path: &[&str]| path.iter().map(|title| fields.expand(title)).collect::<Vec<_>>();
        let before = self.tree.current();
        match rule.step {
            Some(Step::Opens(path)) => self.tree.open(format, &expand(path), false, from),
            Some(Step::Within(path)) => self.tree.open(format, &expand(path), true, from),
            Some(Step::Begins(title)) => self.tree.begin(format, &fields.expand(title), from),
            Some(Step::Leaves(depth)) => self.tree.leave(format, depth, from),
            Some(Step::Task(path)) => _ = self.tree.switch_task(format, &expand(path), from),
            Some(Step::Names(title)) if self.tree.current_mut().title.is_empty() => {
                self.tree.rename(&fields.expand(title))
            }
            _ => {}
        }
        if rule.is_aside && self.tree.current() != before && self.tree.current() != ROOT {
            self.tree.current_mut().is_aside = true;
        }
    }

    fn learn(&mut self, format: FormatId, fields: &Fields, number: u32, ended: Option<usize>) {
        let run = self.runs.latest(format, number);
        run.facts.learn(fields);
        run.total_millis = fields.get("total").and_then(clock::duration_millis).or(run.total_millis);
        self.moments.extend(fields.get("time").and_then(clock::moment_millis).map(|millis| (number, millis)));
        if let Some(took) = fields.get("took")
            && let Some(node) = ended.or_else(|| self.tree.open_phases(format).next())
        {
            // A bare number is Travis's, in nanoseconds.
            let nanoseconds = took.parse::<i64>().ok();
            self.tree.nodes[node].took_millis =
                nanoseconds.map(|took| took / 1_000_000).or_else(|| clock::duration_millis(took));
        }
    }

    fn judge(&mut self, found: Match, verdict: Verdict, fields: &Fields, number: u32, ended: Option<usize>) {
        let format = found.entry.format;
        let open: Vec<_> = self.tree.open_phases(format).collect();
        let is_task = |node: &usize| self.tree.nodes[*node].shape == Shape::Task && !open.contains(node);
        let task = self.tree.lineage(self.tree.current()).find(is_task).unwrap_or(ROOT);
        let has_failed = verdict == Verdict::Fails || fields.get("code").is_some_and(|code| code != "0");
        match verdict {
            _ if has_failed => {
                self.runs.fail(found.id, number, self.tree.current(), fields.get("target"));
                // A rules file may ignore a helper's failure, which the next step then shows.
                let is_final = format.get().layer != Layer::Sequencer;
                open.into_iter().for_each(|node| self.tree.nodes[node].has_failed |= is_final);
            }
            // An end marker speaks for the run only if it ends the outermost phase.
            Verdict::Passes
                if matches!(found.entry.rule.step, Some(Step::Ends(_))) && ended != open.last().copied() => {}
            Verdict::Passes => self.runs.pass(format, number, task),
            Verdict::StepPasses => open.first().into_iter().for_each(|&node| self.tree.nodes[node].has_passed = true),
            Verdict::Excuses(reach) => {
                let first = number.saturating_sub(reach);
                self.runs.excuse(first..number + 1, task);
                open.into_iter().for_each(|node| self.tree.nodes[node].has_failed = false);
            }
            Verdict::Fails => {}
        }
    }

    #[inline]
    fn track_noise(&mut self, number: u32, tone: Tone) {
        if tone == Tone::Noise {
            self.noise_start.get_or_insert(number);
        } else if let Some(start) = self.noise_start.take().filter(|start| number - start >= MIN_NOISE_LINES) {
            self.noise.push(start..number);
        }
    }
}
