//! Bug reports and job summaries. Text from a log only ever stands in code spans and fences, where nothing is markup.

use std::collections::BTreeMap;

use super::excerpt::line_with_escapes;
use super::gate::Gate;
use super::section::Section;
use super::telling;
use crate::build::Build;
use crate::cause::Cause;
use crate::compare::Change;
use crate::outline::Outcome;
use crate::report::spelled_out;
use crate::report::wording::{counted, grouped};
use crate::text::cut;

/// What a tracker's form, a chat or a prompt takes without fuss.
const MAX_REPORT_BYTES: usize = 8000;
const MAX_LINK_BYTES: usize = 2500;
const MAX_LINE_CHARS: usize = 300;
/// The most telling line may hold a whole error.
const MAX_FIRST_LINE_CHARS: usize = 900;
const MAX_SPAN_BYTES: usize = 200;
const MAX_LIST_BYTES: usize = 700;
const MAX_SCRIPT_BYTES: usize = 600;
/// Half a command or address would mislead, so a longer one is left out.
const MAX_WHOLE_BYTES: usize = 400;

/// What a report is about.
pub struct Report<'a> {
    pub build: &'a Build,
    pub section: &'a Section,
    /// The log's file name.
    pub name: &'a str,
    pub changes: &'a [&'a Change],
    pub link: Option<&'a str>,
}

impl Report<'_> {
    /// The findings, then as many of the most telling lines as fit, then the changes and the link.
    pub fn write(&self, gate: &mut Gate) -> String {
        let start = self.heading(gate) + &self.finding(gate) + &self.tests(gate);
        let changes: Vec<_> = self.changes.iter().map(|change| gate.change(change)).collect();
        let end = list("Changed since the baseline", changes.len(), changes, gate) + &self.link();
        let room = MAX_REPORT_BYTES.saturating_sub(start.len() + end.len());
        start + &self.quotation(room, gate) + &end
    }

    fn heading(&self, gate: &mut Gate) -> String {
        let head = self.build.headline();
        let outcome = match head.outcome {
            Outcome::Unknown => "has no verdict".into(),
            outcome => outcome.label().to_ascii_lowercase(),
        };
        let exit_code = self.build.log().options().exit_code.map(|code| format!("exit status {code}"));
        let facts: Vec<_> = head.facts().into_iter().chain(exit_code).collect();
        let (title, facts) = (code(head.title.as_deref().unwrap_or(self.name), gate), code(&facts.join(" · "), gate));
        let notices = list("Not all of the input was read", head.notices.len(), head.notices.clone(), gate);
        let explanation = self.build.explanation(&mut |phase| code(&gate.title(self.build, phase), gate));
        let notices = explanation.map_or_default(|text| format!("\n{text}\n")) + &notices;
        let commit = head.checkout.and_then(|checkout| address("commit", &checkout.commit_url?, gate));
        format!("### {} {title} {outcome}\n\n{facts}{}\n{notices}", head.outcome.sign(), commit.unwrap_or_default())
    }

    /// The cause, if the section holds it, or else where the section is.
    fn finding(&self, gate: &mut Gate) -> String {
        let Some((first, last)) = self.section.lines else { return String::new() };
        let phases = &self.build.outline.phases;
        let holds = |line| (first..=last).contains(&line) && phases.contains(self.section.phase, phases.at(line));
        let mut place = |phase, line: u32| {
            let path = gate.path(self.build, phase).join(" › ");
            let path = if path.is_empty() { path } else { format!(" in {}", code(&path, gate)) };
            format!("{path}, line {}", grouped(line))
        };
        let Some(cause) = self.build.cause().filter(|cause| holds(cause.line)) else {
            return format!("\n**Excerpt**{}\n", place(self.section.phase, first));
        };
        let what = if cause.is_guess() { "No clear error; most likely" } else { cause.kind.label() };
        let place = place(phases.at(cause.line), cause.line);
        let headline = code(&gate.headline(cause), gate);
        let others = self.build.other_failures();
        let others: Vec<_> = others.filter(|_| !self.section.is_chosen).map(|other| gate.headline(other)).collect();
        let advice = list("Advice", cause.advice.iter().len(), cause.advice.clone(), gate);
        let others =
            if self.names_tests() { String::new() } else { list("Other failures", others.len(), others, gate) };
        let source = cause.file_url.as_ref().and_then(|url| address("source", url, gate)).unwrap_or_default();
        let fault = cause.machine_fault.map_or_default(|fault| format!("\n{}\n", fault.label()));
        let (script, rerun) = (self.script(cause, gate), self.rerun(cause, gate).unwrap_or_default());
        format!("\n**{what}**{place}: {headline}{source}\n{fault}{advice}{script}{rerun}{others}")
    }

    /// As many lines as fit of what the step ran. They are read from the log, where no secret is cut in two.
    fn script(&self, cause: &Cause, gate: &mut Gate) -> String {
        let Some(script) = &cause.script else { return String::new() };
        let (mut text, mut end) = (String::new(), script.line);
        for line in self.build.store().lines(script.line..script.last_line + 1) {
            let masked = gate.text(line.message());
            let row = spelled_out(&cut(masked.trim_end(), MAX_LINE_CHARS));
            if !text.is_empty() && text.len() + row.len() > MAX_SCRIPT_BYTES {
                break;
            }
            text += &(row + "\n");
            end = line.number();
        }
        let fence = "`".repeat(longest_tick_run(&text).max(2) + 1);
        let rest =
            (end < script.last_line).then(|| format!(" (its start; it ends on line {})", grouped(script.last_line)));
        format!("\n**The step ran**{}\n\n{fence}sh\n{text}{fence}\n", rest.unwrap_or_default())
    }

    /// Quoting may disguise a secret in a test's name, so the name has to pass too.
    fn rerun(&self, cause: &Cause, gate: &mut Gate) -> Option<String> {
        let rerun =
            cause.rerun.as_ref().filter(|rerun| rerun.len() <= MAX_WHOLE_BYTES && spelled_out(rerun) == **rerun)?;
        let mut failures = self.build.tests().into_iter().flat_map(|tests| &tests.failures);
        let name = failures.find(|test| test.rerun == cause.rerun).map(|test| &test.name);
        let passes = name.into_iter().chain([rerun]).all(|text| gate.text(text) == **text);
        passes.then(|| format!("\n**Run it again:** {}\n", span(rerun)))
    }

    fn names_tests(&self) -> bool {
        !self.section.is_chosen && self.build.tests().is_some_and(|tests| !tests.failures.is_empty())
    }

    /// One test for each message comes before a second for any.
    fn tests(&self, gate: &mut Gate) -> String {
        let Some(tests) = self.build.tests().filter(|_| !self.section.is_chosen) else { return String::new() };
        if !self.names_tests() {
            return format!("\n**Tests: {}**\n", tests.wording());
        }
        let groups = tests.groups();
        let (firsts, rest) = (groups.iter().map(|group| group[0]), groups.iter().flat_map(|group| &group[1..]));
        let names = firsts.chain(rest.copied()).map(|test| test.name.clone());
        list(&format!("Tests: {}", tests.wording()), tests.failures.len(), names, gate)
    }

    fn link(&self) -> String {
        // Angle brackets keep an address whole, whatever is in it.
        let address =
            self.link.map(|link| spelled_out(&link.replace('<', "%3C").replace('>', "%3E").replace(' ', "%20")));
        match address {
            Some(address) if address.len() > MAX_LINK_BYTES => "\nThe link is too long for a report.\n".into(),
            Some(address) => format!("\n[Open in buildfold](<{address}>)\n"),
            None => String::new(),
        }
    }

    /// The most telling lines that fit into `room` bytes, in the log's order.
    fn quotation(&self, room: usize, gate: &mut Gate) -> String {
        /// The fence and the sentence below it.
        const FRAME_BYTES: usize = 140;
        let (log, mut quoted) = (self.build.log(), BTreeMap::<u32, String>::new());
        let (mut room, mut ticks) = (room.saturating_sub(FRAME_BYTES), 2);
        for number in telling::lines(self.build, self.section) {
            if quoted.contains_key(&number) {
                continue;
            }
            let Some(line) = log.store().lines(number..number + 1).next() else { continue };
            let limit = if quoted.is_empty() { MAX_FIRST_LINE_CHARS } else { MAX_LINE_CHARS };
            let text = spelled_out(line_with_escapes(&line, &log.store().palette, limit, gate).0.trim_end());
            // A line that joins a stretch shares its mark.
            let is_joined = quoted.contains_key(&(number - 1)) || quoted.contains_key(&(number + 1));
            if text.is_empty() && !is_joined {
                continue;
            }
            let run = longest_tick_run(&text).max(ticks);
            let cost = text.len() + 1 + if is_joined { 0 } else { mark(number).len() } + 2 * (run - ticks);
            let Some(left) = room.checked_sub(cost) else { break };
            (room, ticks) = (left, run);
            quoted.insert(number, text);
        }
        if quoted.is_empty() {
            return String::new();
        }
        let marked = |(&number, text): (&u32, &String)| match quoted.contains_key(&(number - 1)) {
            true => format!("{text}\n"),
            false => format!("{}{text}\n", mark(number)),
        };
        let (lines, fence) = (quoted.iter().map(marked).collect::<String>(), "`".repeat(ticks + 1));
        format!("\n{fence}text\n{lines}{fence}\n{}", self.left_out(&quoted))
    }

    fn left_out(&self, quoted: &BTreeMap<u32, String>) -> String {
        let errors = self.build.outline.problems.iter().filter(|problem| problem.is_error);
        let errors = errors.filter(|error| !quoted.contains_key(&error.line)).count() as u32;
        match (self.build.log().line_count().saturating_sub(quoted.len() as u32), errors) {
            (0, _) => String::new(),
            (lines, 0) => format!("\nLeft out: {}.\n", counted(lines, "line")),
            (lines, _) => format!("\nLeft out: {}, with {}.\n", counted(lines, "line"), counted(errors, "error")),
        }
    }
}

/// A link to follow a fact, unless its address holds a secret.
fn address(label: &str, url: &str, gate: &mut Gate) -> Option<String> {
    (url.len() <= MAX_WHOLE_BYTES && gate.text(url) == url).then(|| format!(" ([{label}](<{url}>))"))
}

/// Stands above each stretch of quoted lines.
fn mark(number: u32) -> String {
    format!("@ line {number}\n")
}

/// As many as fit of `count` facts from the log, under a heading.
fn list(heading: &str, count: usize, items: impl IntoIterator<Item = String>, gate: &mut Gate) -> String {
    if count == 0 {
        return String::new();
    }
    let (mut text, mut left) = (format!("\n**{heading}**\n\n"), count);
    for item in items {
        let row = format!("- {}\n", code(&item, gate));
        if text.len() + row.len() > MAX_LIST_BYTES {
            return format!("{text}- and {} more\n", grouped(left as u64));
        }
        text += &row;
        left -= 1;
    }
    text
}

pub fn code(text: &str, gate: &mut Gate) -> String {
    let whole = spelled_out(&gate.text(text).replace(char::is_control, " "));
    let text = &whole[..whole.floor_char_boundary(MAX_SPAN_BYTES)];
    let ellipsis = if text.len() < whole.len() { "…" } else { "" };
    span(&format!("{text}{ellipsis}"))
}

fn span(text: &str) -> String {
    let ticks = "`".repeat(longest_tick_run(text) + 1);
    let padding = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

fn longest_tick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
