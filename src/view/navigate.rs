//! Takes the reader to lines, phases and problems.

use std::ops::Range;

use super::draw::DRAWN_BYTES;
use super::frame::{Alignment, Jump, Stop};
use super::place::{Mark, Spot};
use super::{Filter, View};
use crate::build::Build;
use crate::outline::Outcome;

/// Lines that come out of a gap around the one that is gone to.
const CONTEXT_LINES: u32 = 3;

impl View {
    pub(super) fn set_mark(&mut self, mark: Option<Mark>) {
        (self.mark, self.current_hit, self.sought) = (mark, None, None);
    }

    pub(super) fn go_to_lines(&mut self, build: &Build, first: u32, last: u32) {
        let [first, last] = [first, last].map(|line| line.clamp(1, build.outline.line_count.max(1)));
        self.set_mark(Some(Mark::Lines(first, last)));
        self.show(build, first, last);
    }

    pub(super) fn go_to_text(&mut self, build: &Build, line: u32, text: &str) {
        self.go_to_lines(build, line, line);
        let start = build.store().lines(line..line.saturating_add(1)).next().and_then(|line| {
            let shown = line.shown();
            let mut starts = shown.match_indices(text).map(|(start, _)| start);
            starts
                .find(|&start| !shown[..start].ends_with(|before: char| before.is_alphanumeric() || before == '-'))
                .or(shown.find(text))
        });
        if let Some(bytes) = start.filter(|_| !text.is_empty()).map(|start| start..start + text.len()) {
            self.pan_to(build, line, &bytes);
            self.sought = Some((line, bytes));
        }
    }

    pub(super) fn go_to_phase(&mut self, build: &Build, phase: usize) {
        let first_line = build.outline.phases.all[phase].first_line();
        let spot = Spot::Phase(phase, first_line);
        self.set_mark(Some(Mark::Phase(phase)));
        (self.cursor, self.is_following) = (Some(spot), false);
        self.folds.unfold(&build.outline.phases, phase);
        self.folds.reveal(first_line..first_line + 1);
        self.lay_out(build);
        self.scroll(self.row_of(spot), Alignment::Top);
    }

    /// Goes to where the log opens: its cause, or else its end if it gives no verdict, or else its top.
    pub(super) fn go_to_start(&mut self, build: &Build) {
        self.set_mark(None);
        self.cursor = None;
        self.scroll(0, Alignment::Start);
        match build.cause() {
            Some(cause) => {
                self.folds.reveal(cause.first_line..cause.line);
                self.show(build, cause.line, cause.last_line);
            }
            None if stops_in_a_phase(build) => self.show(build, build.outline.line_count, build.outline.line_count),
            None => {}
        }
    }

    /// Unfolds lines and scrolls to the first.
    pub(super) fn show(&mut self, build: &Build, first: u32, last: u32) {
        let phases = &build.outline.phases;
        let marked = self.phase_of_mark(phases, first, last);
        for &(_, phase) in &phases.segments[phases.segment_at(first)..=phases.segment_at(last)] {
            if phases.contains(marked, phase) {
                self.folds.unfold(phases, phase);
            }
        }
        let context = if self.filter == Filter::None { CONTEXT_LINES } else { 0 };
        self.folds.reveal(first.saturating_sub(context)..last.saturating_add(1 + context));
        (self.cursor, self.is_following) = (Some(Spot::Line(first)), false);
        self.lay_out(build);
        self.scroll(self.layout.row_of_line(first), Alignment::Middle);
    }

    /// Moves along a huge line if these bytes of it are not drawn.
    pub(super) fn pan_to(&mut self, build: &Build, line: u32, bytes: &Range<usize>) {
        let (start, _) = self.drawn_start(build, &build.store().line(line));
        if bytes.start < start || bytes.end > start + DRAWN_BYTES {
            self.pans.insert(line, bytes.start.saturating_sub(DRAWN_BYTES / 4));
        }
    }

    pub(super) fn scroll(&mut self, row: u32, alignment: Alignment) {
        self.sight.top_row =
            row.saturating_sub(if alignment == Alignment::Middle { self.sight.rows * 2 / 5 } else { 0 });
        self.jump = Some(Jump { row, alignment });
    }

    pub(super) fn scroll_back(&mut self, top_row: u32) {
        self.scroll(top_row, if top_row == 0 { Alignment::Start } else { Alignment::Top });
    }

    /// Goes on from the row that was last gone to if that is in sight, else from what is; wraps around at the ends.
    pub(super) fn step(&mut self, build: &Build, stop: Stop, is_forward: bool) {
        match stop {
            Stop::Hit => self.step_to_hit(build, is_forward),
            Stop::Phase => self.step_to_phase(build, is_forward),
            Stop::Error | Stop::Warning => {
                let lines = &self.problem_lines[usize::from(stop == Stop::Error)];
                if let Some(line) = neighbour(lines, self.reading_line(is_forward), is_forward) {
                    self.go_to_lines(build, line, line);
                }
            }
        }
    }

    pub(super) fn step_in_group(&mut self, build: &Build, group: usize, is_forward: bool) {
        let from = self.reading_line(is_forward);
        if let Some(line) = self.groups.get(group).and_then(|lines| neighbour(lines, from, is_forward)) {
            self.go_to_lines(build, line, line);
        }
    }

    /// The first line below `line` with an error, a warning or a hit.
    pub(super) fn stop_after(&self, stop: Stop, line: u32) -> Option<u32> {
        let lines = match stop {
            Stop::Hit => &self.search.as_ref()?.reachable().lines,
            _ => &self.problem_lines[usize::from(stop == Stop::Error)],
        };
        lines.get(lines.partition_point(|&other| other <= line)).copied()
    }

    /// The line to go on from.
    fn reading_line(&self, is_forward: bool) -> u32 {
        match self.cursor_in_sight() {
            Some(Spot::Line(line)) => line,
            Some(Spot::Phase(_, first_line)) => first_line - u32::from(is_forward),
            None => self.top_line() - u32::from(is_forward),
        }
    }

    fn step_to_phase(&mut self, build: &Build, is_forward: bool) {
        let (phases, from) = (&build.outline.phases.all, self.reading_line(is_forward));
        // Phases are numbered in the order in which they open.
        let mut existing = (1..phases.len()).filter(|&phase| !phases[phase].ranges.is_empty());
        let next = match (self.cursor_in_sight(), is_forward) {
            (Some(Spot::Phase(current, _)), true) => existing.find(|&phase| phase > current),
            (Some(Spot::Phase(current, _)), false) => existing.rfind(|&phase| phase < current),
            (_, true) => existing.find(|&phase| phases[phase].first_line() > from),
            (_, false) => existing.rfind(|&phase| phases[phase].first_line() < from),
        };
        if let Some(phase) = next {
            self.go_to_phase(build, phase);
        }
    }
}

/// Whether the log gives no verdict because it ends inside a step that has not finished.
fn stops_in_a_phase(build: &Build) -> bool {
    let phases = &build.outline.phases;
    let mut around_the_end = phases.lineage(phases.at(build.outline.line_count));
    build.outcome() != Outcome::Succeeded && around_the_end.any(|phase| phases.all[phase].status != Outcome::Succeeded)
}

/// The next of `lines` after `from`, or the one before it; wraps around at the ends.
fn neighbour(lines: &[u32], from: u32, is_forward: bool) -> Option<u32> {
    let found = if is_forward {
        lines.get(lines.partition_point(|&line| line <= from)).or(lines.first())
    } else {
        lines[..lines.partition_point(|&line| line < from)].last().or(lines.last())
    };
    found.copied()
}
