//! Which lines tell most about a failure, for a report that has room for only some.

use std::ops::Range;

use foldhash::HashSet;

use super::section::Section;
use crate::build::Build;
use crate::cause::Cause;
use crate::evidence::ROOT;
use crate::gist::{self, Keep};
use crate::outline::{Outcome, Problem};
use crate::store::{Line, Role};

const CAUSE_LINES: u32 = 16;
const CONTEXT_LINES: u32 = 5;
/// What another error gets before any gets more.
const OPENING_LINES: u32 = 3;
const BLOCK_LINES: u32 = 25;
/// Tools sum up just above the report that they failed.
const SUMMARY_LINES: usize = 9;
const TAIL_LINES: u32 = 60;
/// The errors that go before the cause's wider context.
const FIRST_ERRORS: usize = 6;
const MAX_ERRORS: usize = 60;
/// How many errors are compared to find those that differ.
const MAX_COMPARED: usize = 5000;
/// More chosen lines than this cannot fit.
const MAX_CHOSEN_LINES: u32 = 4000;

/// Line numbers, the most telling first. Some come more than once.
pub fn lines(build: &Build, section: &Section) -> Vec<u32> {
    match section.lines {
        Some((first, last)) if section.is_chosen && !section.is_phase => {
            let chosen =
                first.max(1)..last.min(build.log().line_count()).min(first.saturating_add(MAX_CHOSEN_LINES)) + 1;
            let around = section.with_context(&build.outline, first, chosen.end - 1, CONTEXT_LINES);
            chosen.chain(around.into_iter().flatten()).collect()
        }
        _ if section.is_phase => of_phase(build, section.phase),
        _ if build.outcome() == Outcome::Succeeded => Vec::new(),
        _ => of_phase(build, ROOT),
    }
}

fn of_phase(build: &Build, phase: usize) -> Vec<u32> {
    let (phases, count) = (&build.outline.phases, build.log().line_count());
    let holds = |line: u32| (1..=count).contains(&line) && phases.contains(phase, phases.at(line));
    let cause = build.cause().filter(|cause| holds(cause.line));
    let chain = || cause.iter().flat_map(|cause| &cause.chain).map(|report| report.line).filter(|&line| holds(line));
    let end = chain().max().unwrap_or(if phase == ROOT { count } else { phases.all[phase].last_line() });
    let tail = tail(build, end);
    let errors = distinct_errors(build, holds);
    let (first_errors, later_errors) = errors.split_at(errors.len().min(FIRST_ERRORS));
    let above = |line: u32, count: u32| (line.saturating_sub(count)..line + 1).rev();
    // Tasks that ran beside a line's own are no context for it.
    let beside = |line: u32, lines: Range<u32>| {
        let own = phases.at(line);
        lines.filter(move |&other| other <= count && phases.contains(own, phases.at(other)))
    };
    let opening =
        |most: u32| move |error: &Problem| beside(error.line, error.line..(error.last + 1).min(error.line + most));

    let mut lines = Vec::new();
    lines.extend(cause.map(Cause::as_problem).iter().flat_map(opening(CAUSE_LINES)));
    let probe = cause.and_then(|cause| cause.probe.as_ref());
    lines.extend(probe.iter().flat_map(|probe| [probe.complaint.line, probe.check.line, probe.complaint.line - 1]));
    lines.extend(chain().rev().take(3));
    lines.extend(cause.and_then(|cause| cause.command.as_ref()).map(|command| command.line));
    if let Some(Cause { line, last_line, .. }) = cause {
        lines.extend(beside(*line, line.saturating_sub(CONTEXT_LINES).max(1)..*line));
        lines.extend(beside(*line, last_line + 1..last_line + 1 + CONTEXT_LINES / 2));
    }
    lines.extend(tail.iter().take(SUMMARY_LINES));
    lines.extend(first_errors.iter().flat_map(opening(OPENING_LINES)));
    lines.extend(chain().flat_map(|line| above(line, OPENING_LINES)));
    lines.extend(later_errors.iter().map(|error| error.line));
    for error in cause.map(Cause::as_problem).iter().chain(first_errors) {
        lines.extend(opening(BLOCK_LINES)(error));
        lines.extend(above(error.line, (error.line - error.first).clamp(OPENING_LINES, BLOCK_LINES)));
    }
    lines.extend(later_errors.iter().flat_map(opening(OPENING_LINES)));
    lines.extend(tail);
    lines.retain(|&line| holds(line));
    lines
}

/// The lines up to `end`, last first, without routine and repeats.
fn tail(build: &Build, end: u32) -> Vec<u32> {
    let mut seen = HashSet::default();
    let tells = |line: &Line| {
        let is_routine = matches!(line.role(), Role::Routine | Role::Progress);
        !is_routine && (line.message().trim().is_empty() || seen.insert(gist::of(line.message(), Keep::Names)))
    };
    let lines = build.store().lines(end.saturating_sub(TAIL_LINES).max(1)..end + 1);
    lines.rev().filter(tells).map(|line| line.number()).collect()
}

/// The suspects, a test for each message and the other errors, each gist once.
fn distinct_errors(build: &Build, holds: impl Fn(u32) -> bool) -> Vec<Problem> {
    let suspects = build.cause().into_iter().chain(build.others()).map(Cause::as_problem);
    let tests = build.tests().map_or_default(|tests| tests.groups()).into_iter().map(|group| Problem {
        first: group[0].first_line,
        line: group[0].line,
        last: group[0].last_line,
        is_error: true,
    });
    let others = build.outline.problems.iter().copied().filter(|problem| problem.is_error);
    let mut seen = HashSet::default();
    let is_new = |error: &Problem| seen.insert(gist::of(build.store().line(error.line).message(), Keep::Names));
    let all = suspects.chain(tests).chain(others).filter(|error| holds(error.line));
    all.take(MAX_COMPARED).filter(is_new).take(MAX_ERRORS).collect()
}
