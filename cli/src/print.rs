//! What the command says to a person.

use std::borrow::Cow;
use std::fmt::Write;
use std::io;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use buildfold_core::compare::{Comparison, Rank, Standing};
use buildfold_core::summary::{Cause, Outcome, Phase, Reason, Summary};
use buildfold_core::wording::{counted, cut, duration, grouped};
use buildfold_core::{LineBreaks, Log, Outline};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const MAX_CAUSE_LINES: usize = 12;
const MAX_LINE_CHARS: usize = 200;
/// Of more siblings than this, only the ones that did not succeed are listed.
const MAX_SIBLINGS: usize = 40;

/// Writes a message to standard error.
pub fn warn(message: &str) {
    anstream::eprintln!("{YELLOW}buildfold:{YELLOW:#} {}", inert(message));
}

/// Writes text with our own colours to standard output, or without them where there is no terminal.
pub fn coloured(text: &str) -> Result<()> {
    Ok(io::Write::write_all(&mut anstream::stdout().lock(), text.as_bytes())?)
}

/// Writes JSON or Markdown to standard output.
pub fn data(text: &str) -> Result<()> {
    Ok(io::Write::write_all(&mut io::stdout().lock(), format!("{}\n", inert(text)).as_bytes())?)
}

/// Spells out the characters that a terminal would act on, as JSON does.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_active = |character: char| character.is_control() && !"\n\t".contains(character);
    if !text.contains(is_active) {
        return text.into();
    }
    let spelled = |character: char| {
        if is_active(character) { format!("\\u{:04x}", u32::from(character)) } else { character.into() }
    };
    text.chars().map(spelled).collect::<String>().into()
}

pub fn summary(summary: &Summary, outline: &Outline, name: &str) -> String {
    let colour = colour(summary.outcome).bold();
    let title = inert(summary.title.as_deref().unwrap_or(name));
    let mut out =
        format!("{colour}{} {}{colour:#}  {BOLD}{title}{BOLD:#}\n", summary.outcome.sign(), summary.outcome.label());
    let problems = [counted(summary.errors, "error"), counted(summary.warnings, "warning")];
    let recovered =
        (summary.line_breaks == LineBreaks::Recovered).then(|| "lines recovered from a log without line breaks".into());
    let facts: Vec<_> = summary.facts().into_iter().chain(problems).chain(recovered).collect();
    writeln!(out, "{DIM}{}{DIM:#}", inert(&facts.join(" · "))).ok();
    if let Some(found) = &summary.cause {
        cause(&mut out, summary, found, &outline.path_at(found.line));
    }
    if !summary.phases.is_empty() {
        out.push('\n');
        phases(&mut out, &summary.phases, 0);
    }
    out
}

fn cause(out: &mut String, summary: &Summary, cause: &Cause, path: &[String]) {
    let heading = RED.bold();
    writeln!(out, "\n{heading}{}{heading:#}  {DIM}{}{DIM:#}", summary.cause_heading(), inert(&cause.place(path))).ok();
    for line in cause.text.lines().take(MAX_CAUSE_LINES) {
        writeln!(out, "  {}", inert(line)).ok();
    }
    let independent = summary.others.iter().filter(|other| other.reason == Reason::Independent);
    let command = cause.command.iter().map(|command| ("Printed by", command.line, command.text.clone()));
    for (label, line, text) in command.chain(independent.map(|other| ("Also failed", other.line, other.headline()))) {
        writeln!(out, "{DIM}{label}, line {}:{DIM:#} {}", grouped(line), inert(&cut(&text, MAX_LINE_CHARS))).ok();
    }
}

/// Lists the outer two levels, and deeper ones where something is amiss.
fn phases(out: &mut String, siblings: &[Phase], depth: usize) {
    let indent = "  ".repeat(depth);
    let listed: Vec<_> =
        siblings.iter().filter(|phase| siblings.len() <= MAX_SIBLINGS || phase.status != Outcome::Succeeded).collect();
    if listed.len() < siblings.len() {
        writeln!(out, "{indent}{GREEN}✓{GREEN:#} {DIM}{} more{DIM:#}", grouped((siblings.len() - listed.len()) as u64))
            .ok();
    }
    for phase in listed {
        let colour = colour(phase.status);
        write!(out, "{indent}{colour}{}{colour:#} {}", phase.status.sign(), inert(&phase.title)).ok();
        for (count, noun, colour) in [(phase.errors, "error", RED), (phase.warnings, "warning", YELLOW)] {
            if count > 0 {
                write!(out, "  {colour}{}{colour:#}", counted(count, noun)).ok();
            }
        }
        let took = phase.seconds.map(|seconds| format!(" · {}", duration(seconds))).unwrap_or_default();
        writeln!(out, "  {DIM}{}-{}{took}{DIM:#}", phase.first_line, phase.last_line).ok();
        if depth == 0 || phase.status != Outcome::Succeeded {
            phases(out, &phase.phases, depth + 1);
        }
    }
}

pub fn comparison(comparison: &Comparison, bad: &Log) -> String {
    const MAX_NEW_LINES: usize = 30;
    let mut out = String::new();
    let notes = [
        (comparison.unrelated, "These logs seem to be unrelated."),
        (comparison.swapped, "GOOD failed and BAD did not; are they swapped?"),
    ];
    for (_, note) in notes.iter().filter(|(applies, _)| *applies) {
        writeln!(out, "{YELLOW}{note}{YELLOW:#}\n").ok();
    }
    let Comparison { dependencies, environment, flags, checks, .. } = comparison;
    for (title, changes) in [
        ("Dependencies", dependencies),
        ("Environment", environment),
        ("Compiler flags", flags),
        ("Configure checks", checks),
    ] {
        writeln!(out, "{BOLD}{title}{BOLD:#}{}", if changes.is_empty() { ": no change" } else { "" }).ok();
        for change in changes {
            let rank = match change.rank {
                Some(Rank::NearCause) => "  named near the cause",
                Some(Rank::Toolchain) => "  toolchain",
                None => "",
            };
            writeln!(out, "  {}{YELLOW}{rank}{YELLOW:#}", inert(&cut(&change.to_string(), MAX_LINE_CHARS))).ok();
        }
    }
    writeln!(out, "{BOLD}Phases{BOLD:#}").ok();
    let standing = |side: &Standing, warnings: &str| {
        let (colour, took) =
            (colour(side.status), side.seconds.map(|seconds| format!(" {}", duration(seconds))).unwrap_or_default());
        let own =
            if side.own_warnings > 0 { format!(", {}", counted(side.own_warnings, warnings)) } else { String::new() };
        format!("{colour}{}{colour:#}{took}{own}", side.status.sign())
    };
    for pair in &comparison.phases {
        let depth = pair.id.matches('/').count();
        if depth == 0
            || pair
                .before
                .iter()
                .chain(&pair.after)
                .any(|side| side.own_warnings > 0 || side.status != Outcome::Succeeded)
        {
            let before = pair.before.as_ref().map_or("absent".into(), |side| standing(side, "vanished warning"));
            let after =
                pair.after.as_ref().map_or(if pair.not_reached { "not reached" } else { "absent" }.into(), |side| {
                    standing(side, "new warning")
                });
            writeln!(out, "  {}{}: {before} → {after}", "  ".repeat(depth), inert(&pair.title)).ok();
        }
    }
    writeln!(out, "{BOLD}New lines{BOLD:#}: {}", grouped(comparison.new_line_count())).ok();
    for line in
        comparison.new_lines.iter().flat_map(|&[first, last]| bad.store().lines(first..last + 1)).take(MAX_NEW_LINES)
    {
        writeln!(out, "  {DIM}{:>6}{DIM:#} {}", line.number(), inert(&cut(line.shown(), MAX_LINE_CHARS))).ok();
    }
    out
}

fn colour(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Succeeded => GREEN,
        Outcome::Failed => RED,
        Outcome::Unknown => YELLOW,
    }
}
