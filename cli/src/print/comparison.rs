//! A comparison, for a terminal. Each list is cut short, and says by how much.

use std::fmt::Write;

use anstyle::Style;
use buildfold_core::Log;
use buildfold_core::compare::{Change, Comparison, Mark, PhasePair, Standing};
use buildfold_core::report::wording::{counted, duration, grouped, sentence};
use buildfold_core::text::cut;

use super::{BOLD, DIM, GREEN, MAX_LINE_CHARS, RED, YELLOW, colour, inert};

const MAX_CHANGES: usize = 10;
const MAX_PHASES: usize = 25;
const MAX_NEW_LINES: usize = 20;
/// Of the new lines that are shown, so many may follow the cause.
const LINES_AFTER_CAUSE: usize = 10;

pub fn comparison(comparison: &Comparison, pairs: impl ExactSizeIterator<Item = PhasePair>, bad: &Log) -> String {
    let mut out = String::new();
    let notes = [
        (comparison.unrelated, "These logs seem to be unrelated."),
        (comparison.swapped, "GOOD failed and BAD did not; are they swapped?"),
    ];
    let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned());
    for note in notes.chain(comparison.notices.iter().map(|notice| sentence(&inert(notice)))) {
        writeln!(out, "{YELLOW}{note}{YELLOW:#}\n").ok();
    }
    let leading = comparison.highlights();
    if !leading.is_empty() {
        writeln!(out, "{BOLD}Most likely to matter{BOLD:#}").ok();
        for change in leading {
            write_change(&mut out, change);
        }
        out.push('\n');
    }
    super::tests::new_failures(&mut out, comparison);
    changes(&mut out, "Dependencies", &comparison.dependencies);
    changes(&mut out, "Environment", &comparison.environment);
    changes(&mut out, "Compiler flags", &comparison.flags);
    changes(&mut out, "Configure checks", &comparison.checks);
    phases(&mut out, pairs);
    new_lines(&mut out, comparison, bad);
    out
}

fn changes(out: &mut String, title: &str, changes: &[Change]) {
    writeln!(out, "{BOLD}{title}{BOLD:#}{}", if changes.is_empty() { ": no change" } else { "" }).ok();
    for change in changes.iter().take(MAX_CHANGES) {
        write_change(out, change);
    }
    left_out(out, changes.len().saturating_sub(MAX_CHANGES), "more change");
}

fn write_change(out: &mut String, change: &Change) {
    write!(out, "  {}: ", inert(&cut(&change.name, MAX_LINE_CHARS))).ok();
    let mut room = MAX_LINE_CHARS;
    for piece in change.phrase() {
        let style = match piece.mark {
            Mark::Same => Style::new(),
            Mark::Gone => RED.bold(),
            Mark::New => GREEN.bold(),
        };
        let length = piece.text.chars().count();
        write!(out, "{style}{}{style:#}", inert(&cut(piece.text, room))).ok();
        if length > room {
            break;
        }
        room -= length;
    }
    let reason = change.reason.map(|reason| format!("  {YELLOW}{}{YELLOW:#}", reason.label()));
    writeln!(out, "{}", reason.unwrap_or_default()).ok();
}

/// Where there are too many, only those in which the builds differ.
fn phases(out: &mut String, pairs: impl ExactSizeIterator<Item = PhasePair>) {
    writeln!(out, "{BOLD}Phases{BOLD:#}{}", if pairs.len() == 0 { ": none" } else { "" }).ok();
    let status = |side: &Option<Standing>| side.as_ref().map(|side| side.status);
    // Ever narrower choices. One more than fits shows that a choice is too wide.
    let (mut choices, mut wanted): ([Vec<PhasePair>; 3], _) = (Default::default(), 0);
    for pair in pairs.filter(|pair| pair.depth() == 0 || pair.is_notable()) {
        wanted += 1;
        let was_run = pair.is_notable() && !pair.not_reached;
        let ended_otherwise = was_run && status(&pair.before) != status(&pair.after);
        for (choice, belongs) in choices.iter_mut().zip([true, was_run, ended_otherwise]) {
            if belongs && choice.len() <= MAX_PHASES {
                choice.push(pair.clone());
            }
        }
    }
    let shown = choices.iter().find(|choice| choice.len() <= MAX_PHASES);
    let shown = shown.map_or_else(|| &choices[2][..MAX_PHASES], Vec::as_slice);
    for pair in shown {
        let absence = if pair.not_reached { "not reached" } else { "absent" };
        let before = pair.before.as_ref().map_or("absent".into(), |side| standing(side, "vanished warning"));
        let after = pair.after.as_ref().map_or(absence.into(), |side| standing(side, "new warning"));
        writeln!(out, "  {}{}: {before} → {after}", "  ".repeat(pair.depth()), inert(&pair.title)).ok();
    }
    left_out(out, wanted - shown.len(), "more phase");
}

fn standing(side: &Standing, warning: &str) -> String {
    let colour = colour(side.status);
    let took = side.seconds.map_or_default(|seconds| format!(" {}", duration(seconds)));
    let own = if side.own_warnings > 0 { format!(", {}", counted(side.own_warnings, warning)) } else { String::new() };
    format!("{colour}{}{colour:#}{took}{own}", side.status.sign())
}

/// Those around the cause, or without one the first.
fn new_lines(out: &mut String, comparison: &Comparison, bad: &Log) {
    let count = comparison.new_line_count() as usize;
    writeln!(out, "{BOLD}New lines{BOLD:#}: {}", grouped(count as u64)).ok();
    let numbers = || comparison.new_lines.iter().flat_map(|&[first, last]| first..=last);
    let up_to_cause = numbers().take_while(|&line| Some(line) <= comparison.cause_line).count();
    let end = (up_to_cause + LINES_AFTER_CAUSE).max(MAX_NEW_LINES).min(count);
    let start = end.saturating_sub(MAX_NEW_LINES);
    left_out(out, start, "earlier line");
    for number in numbers().take(end).skip(start) {
        writeln!(out, "  {DIM}{number:>6}{DIM:#} {}", inert(&cut(bad.store().line(number).shown(), MAX_LINE_CHARS)))
            .ok();
    }
    left_out(out, count - end, "later line");
}

fn left_out(out: &mut String, count: usize, noun: &str) {
    if count > 0 {
        writeln!(out, "  {DIM}… {}; --json lists them{DIM:#}", counted(count as u64, noun)).ok();
    }
}
