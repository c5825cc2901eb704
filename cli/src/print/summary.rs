//! A summary, for a terminal.

use std::fmt::Write;

use buildfold_core::report::brief::{BriefPhase, Row};
use buildfold_core::report::overview::Overview;
use buildfold_core::report::summary::Summary;
use buildfold_core::report::wording::{
    SUSPECTS_SHOWN, counted, duration, grouped, problem_counts, sentence, shorten_paths,
};
use buildfold_core::text::cut;
use buildfold_core::{Build, Cause, LineBreaks, Outcome, Probe, Reason, Script};

use super::{BOLD, DIM, GREEN, MAX_LINE_CHARS, RED, YELLOW, colour, inert};

const MAX_CAUSE_LINES: usize = 12;
const MAX_SCRIPT_LINES: usize = 8;
const HEADLINE_LINES: usize = 3;
const MAX_ROW_CHARS: usize = 100;
/// A shorter wait is not worth a line.
const MIN_WAIT_SECONDS: f64 = 10.0;

pub fn summary(build: &Build, name: &str) -> String {
    let mut out = verdict(build, name);
    if let Some(tests) = build.tests() {
        super::tests::tests(&mut out, tests);
    }
    let rows = build.brief_phases();
    if !rows.is_empty() {
        out.push('\n');
        phases(&mut out, &rows);
    }
    if build.cause().is_none() && build.outcome() != Outcome::Failed {
        overview(&mut out, &build.overview());
    }
    out
}

/// The outcome and the cause.
pub fn verdict(build: &Build, name: &str) -> String {
    let summary = &build.headline();
    let colour = colour(summary.outcome).bold();
    let title = inert(summary.title.as_deref().unwrap_or(name));
    let mut out =
        format!("{colour}{} {}{colour:#}  {BOLD}{title}{BOLD:#}\n", summary.outcome.sign(), summary.outcome.label());
    let problems = [counted(summary.errors, "error"), counted(summary.warnings, "warning")];
    let recovered =
        (summary.line_breaks == LineBreaks::Recovered).then(|| "lines recovered from a log without line breaks".into());
    let facts: Vec<_> = summary.facts().into_iter().chain(problems).chain(recovered).collect();
    writeln!(out, "{DIM}{}{DIM:#}", inert(&facts.join(" · "))).ok();
    if let Some(explanation) = &summary.explanation {
        writeln!(out, "{}", inert(explanation)).ok();
    }
    for notice in &summary.notices {
        writeln!(out, "{YELLOW}{}{YELLOW:#}", inert(&sentence(notice))).ok();
    }
    if let Some(found) = &summary.cause {
        cause(&mut out, summary, found, &build.path_at(found.line));
    }
    out
}

fn overview(out: &mut String, overview: &Overview) {
    let waits = overview.waits.iter().filter(|wait| wait.seconds >= MIN_WAIT_SECONDS);
    let waits = waits.map(|wait| (duration(wait.seconds), format!("after {}", wait.after), wait.line));
    let warnings = overview.warnings.iter().map(|group| {
        let code = group.code.as_ref().map_or_default(|code| format!("{code}: "));
        (format!("{}×", grouped(group.count)), code + &shorten_paths(&group.message), group.line)
    });
    for (heading, rows) in [("Longest waits", waits.collect::<Vec<_>>()), ("Commonest warnings", warnings.collect())] {
        if !rows.is_empty() {
            writeln!(out, "\n{BOLD}{heading}{BOLD:#}").ok();
        }
        for (figure, text, line) in rows {
            writeln!(out, "  {figure:>7} {}  {DIM}line {}{DIM:#}", inert(&cut(&text, MAX_ROW_CHARS)), grouped(line))
                .ok();
        }
    }
}

fn cause(out: &mut String, summary: &Summary, cause: &Cause, path: &[String]) {
    let heading = if cause.is_guess() { YELLOW.bold() } else { RED.bold() };
    writeln!(out, "\n{heading}{}{heading:#}  {DIM}{}{DIM:#}", summary.cause_heading(), inert(&cause.place(path))).ok();
    if !is_plain_from(&cause.text, &cause.headline) {
        writeln!(out, "  {BOLD}{}{BOLD:#}", inert(&cause.headline)).ok();
    }
    for line in cause.text.lines().take(MAX_CAUSE_LINES) {
        writeln!(out, "  {}", inert(line)).ok();
    }
    if let Some(fault) = cause.machine_fault {
        writeln!(out, "{YELLOW}{}{YELLOW:#}", fault.label()).ok();
    }
    for (label, text) in [("Advice", &cause.advice), ("Source", &cause.file_url), ("Run it again", &cause.rerun)] {
        if let Some(text) = text {
            writeln!(out, "{DIM}{label}:{DIM:#} {}", inert(text)).ok();
        }
    }
    if let Some(found) = &cause.script {
        script(out, found);
    }
    let mut quote = |label: &str, line: u32, text: &str| {
        writeln!(out, "{DIM}{label}, line {}:{DIM:#} {}", grouped(line), inert(&cut(text, MAX_LINE_CHARS))).ok();
    };
    let script_line = cause.script.as_ref().map(|script| script.line);
    if let Some(command) = cause.command.as_ref().filter(|command| Some(command.line) != script_line) {
        quote("Printed by", command.line, &command.text);
    }
    if let Some(Probe { check, complaint }) = &cause.probe {
        quote("The check", check.line, &check.text);
        quote("Failed with", complaint.line, &complaint.text);
    }
    for (index, other) in summary.others.iter().enumerate() {
        if other.reason == Reason::Independent {
            quote("Also failed", other.line, &other.headline);
        } else if cause.is_guess() && index < SUSPECTS_SHOWN {
            quote("Or perhaps", other.line, &other.headline);
        }
    }
}

fn script(out: &mut String, script: &Script) {
    write!(out, "{DIM}The step ran, line {}:{DIM:#}", grouped(script.line)).ok();
    let count = script.text.lines().count();
    for line in script.text.lines().take(MAX_SCRIPT_LINES) {
        write!(out, "{}{}", if count == 1 { " " } else { "\n  " }, inert(line)).ok();
    }
    if count > MAX_SCRIPT_LINES {
        write!(out, "\n  {DIM}{}{DIM:#}", counted((count - MAX_SCRIPT_LINES) as u64, "more line")).ok();
    }
    out.push('\n');
}

/// Whether the headline would only repeat the first lines of the text.
fn is_plain_from(text: &str, headline: &str) -> bool {
    let start: String = text.lines().take(HEADLINE_LINES).collect();
    headline.split(' ').all(|word| start.contains(word.rsplit('…').find(|part| !part.is_empty()).unwrap_or(word)))
}

fn phases(out: &mut String, rows: &[(usize, Row)]) {
    for (depth, row) in rows {
        out.push_str(&"  ".repeat(*depth));
        match row {
            Row::Phase(listed) => phase(out, listed),
            Row::MoreAmiss(count) => {
                let more = counted(*count as u64, "more phase");
                writeln!(out, "{DIM}… {more} failed or had no verdict; --json lists them{DIM:#}").ok();
            }
            Row::MorePassed(count) => {
                let more = counted(*count as u64, "smaller phase");
                writeln!(out, "{GREEN}✓{GREEN:#} {DIM}{more} succeeded{DIM:#}").ok();
            }
        }
    }
}

fn phase(out: &mut String, phase: &BriefPhase) {
    let colour = colour(phase.status);
    write!(out, "{colour}{}{colour:#} {}", phase.status.sign(), inert(&phase.title)).ok();
    for (noun, count) in problem_counts(phase.errors, phase.warnings) {
        let colour = if noun == "error" { RED } else { YELLOW };
        write!(out, "  {colour}{count}{colour:#}").ok();
    }
    let lines = match (phase.lines.start(), phase.lines.end()) {
        (first, last) if first == last => format!("line {first}"),
        (first, last) => format!("lines {first}-{last}"),
    };
    let took = phase.seconds.map_or_default(|seconds| format!(" · {}", duration(seconds)));
    writeln!(out, "  {DIM}{lines}{took}{DIM:#}").ok();
}
