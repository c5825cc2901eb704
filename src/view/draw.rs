//! Makes a frame of the rows in sight. No other row is ever styled.

use std::ops::Range;

use super::frame::{Background, Frame, GapRow, Header, LineRow, Row, Slice, Stop, Tree, TreeItem};
use super::layout::{Piece, PieceKind};
use super::{Drawn, Filter, Mark, View, spans, times};
use crate::build::Build;
use crate::evidence::ROOT;
use crate::formats::is_compiler_command;
use crate::outline::{Outcome, Problem, seconds};
use crate::store::{Line, Role};

/// How much of a line is drawn at a time.
pub const DRAWN_BYTES: usize = 6000;
const SPREADABLE_BYTES: usize = 160;
const STRIP_SLICES: u64 = 160;

impl View {
    /// The rows in sight, with a margin for scrolling unless the frame carries a jump.
    pub fn frame(&mut self, build: &Build) -> Frame {
        let total_rows = self.layout.total_rows;
        let rows = self.sight.rows;
        // The first frame after a jump is kept small, to be on screen sooner.
        let margin = if self.jump.is_some() { 2 } else { rows };
        let top = self.top_row();
        let window = top.saturating_sub(margin)..(top + rows + margin).min(total_rows);
        let pieces: Vec<_> = window.clone().filter_map(|row| self.layout.row(row)).collect();
        let headers_above = pieces.first().map_or(0, |piece| piece.headers_above);
        let headers_within = pieces.iter().filter(|piece| piece.kind == PieceKind::Header).count() as u32;
        let current_phase = self.current_phase(build);
        let tree = self.tree(build, items_in(rows), current_phase);
        self.drawn =
            Drawn { rows: window.clone(), items: tree.first..tree.first + tree.items.len() as u32, current_phase };
        Frame {
            total_rows,
            first_row: window.start,
            top_row: top,
            rows: pieces.iter().map(|piece| self.row(build, piece)).collect(),
            headers_beyond: (headers_above, self.layout.total_headers - headers_above - headers_within),
            current: (current_phase != ROOT).then(|| self.header_with_path(build, current_phase)),
            jump: self.jump.take(),
            line_count: build.outline.line_count,
            has_times: build.outline.timing.start.is_some(),
            mark: if let Some(Mark::Lines(first, last)) = self.mark { Some((first, last)) } else { None },
            strip: self.strip(),
            hits: self.hits(build),
            tree,
        }
    }

    fn row(&self, build: &Build, piece: &Piece) -> Row {
        let (phase, lines) = (piece.phase as usize, &piece.lines);
        match piece.kind {
            PieceKind::Header if self.filter == Filter::None => Row::Header(self.header(build, phase)),
            PieceKind::Header => Row::Header(Header { first_line: lines.start, ..self.header_with_path(build, phase) }),
            PieceKind::Lines => Row::Line(self.line_row(build, &build.store().line(lines.start))),
            PieceKind::Gap(reason) => Row::Gap(GapRow { first: lines.start, count: lines.end - lines.start, reason }),
        }
    }

    pub(super) fn header(&self, build: &Build, index: usize) -> Header {
        let phases = &build.outline.phases;
        let phase = &phases.all[index];
        let hits = |lines: &Range<u32>| self.search.as_ref().map_or(0, |search| search.all.count_in(lines));
        Header {
            phase: index as u32,
            id: phases.id(index),
            path: vec![phase.title().into()],
            depth: phases.lineage(index).count() as u32 - 1,
            status: phase.status,
            is_open: !self.folds.is_folded(index),
            is_marked: self.mark == Some(Mark::Phase(index)),
            first_line: phase.first_line(),
            lines: phase.line_count(),
            seconds: phase.millis.map(seconds),
            errors: phase.errors,
            warnings: phase.warnings,
            hits: phase.ranges.iter().map(hits).sum(),
        }
    }

    fn header_with_path(&self, build: &Build, phase: usize) -> Header {
        Header { path: build.outline.phases.path(phase), depth: 0, ..self.header(build, phase) }
    }

    /// One line as it is drawn.
    pub(super) fn line_row(&self, build: &Build, line: &Line) -> LineRow {
        const HIT_REACH: usize = 256;
        let (number, text) = (line.number(), line.shown());
        let problems = &build.outline.problems;
        let problem = problems
            .get(problems.partition_point(|problem| problem.last < number))
            .filter(|problem| problem.first <= number);
        let cause = build.cause().filter(|cause| (cause.line..=cause.last_line).contains(&number));
        let (start, focus) = self.drawn_start(build, line);
        let drawn = start..text.ceil_char_boundary(start + DRAWN_BYTES);
        let searched = &text.as_bytes()[..text.len().min(drawn.end + HIT_REACH)];
        let search = self.search.iter().filter(|search| search.all.lines.binary_search(&number).is_ok());
        let hits: Vec<_> = search.flat_map(|search| search.hits(searched, start.saturating_sub(HIT_REACH))).collect();
        let current_hit = self.current_hit.as_ref().map(|hit| (hit.line, hit.bytes.clone())).or(self.sought.clone());
        let is_command = line.role() == Role::Command || is_compiler_command(text);
        let is_spread = (is_command && text.len() >= SPREADABLE_BYTES).then(|| self.spread.contains(&number));
        let phases = &build.outline.phases;
        let phase = phases.at(number);
        let request = spans::Request {
            drawn: drawn.clone(),
            hits: &hits,
            current_hit: current_hit.filter(|&(line, _)| line == number).map(|(_, bytes)| bytes),
            folders: &self.folders,
            shows_whole_folders: self.shows_whole_folders,
            focus,
            is_in_error: problem.is_some_and(|problem| problem.is_error),
            is_tolerated: phases.all[phase].status == Outcome::Succeeded && build.outcome() != Outcome::Failed,
            is_spread: is_spread == Some(true),
        };
        LineRow {
            number,
            is_marked: matches!(self.mark, Some(Mark::Lines(first, last))
                if (first..=last).contains(&number) && phases.contains(self.phase_of_mark(phases, first, last), phase)),
            time: build.outline.timing.start.and_then(|start| times::gutter(self.gutter, build.store(), line, start)),
            margin: line.margin().trim().into(),
            spans: spans::cut(line, &build.store().palette, &request),
            undrawn: (drawn.start as u32, (text.len() - drawn.end) as u32),
            background: match problem.filter(|problem| problem.line == number) {
                _ if cause.is_some() => Background::Cause,
                Some(Problem { is_error: true, .. }) => Background::Error,
                Some(_) => Background::Warning,
                None => Background::Text,
            },
            is_new: self.new_lines.as_ref().is_some_and(|new| {
                new.get(new.partition_point(|lines| lines.end <= number)).is_some_and(|lines| lines.contains(&number))
            }),
            is_spread,
        }
    }

    /// Where the drawn part of a line starts, and where the message is if it is a cause far along the line.
    pub(super) fn drawn_start(&self, build: &Build, line: &Line) -> (usize, Option<usize>) {
        let (number, text) = (line.number(), line.shown());
        let cause = build.cause().filter(|cause| cause.line == number);
        let focus = cause.and_then(|_| message_start(text));
        let panned = self.pans.get(&number).copied().or(focus.map(|focus| focus.saturating_sub(DRAWN_BYTES / 4)));
        (text.floor_char_boundary(panned.unwrap_or(0).min(text.len().saturating_sub(DRAWN_BYTES))), focus)
    }

    fn tree(&self, build: &Build, rows: u32, current_phase: usize) -> Tree {
        let (phases, items) = (&build.outline.phases.all, &self.branches.items);
        let closed = build.outline.phases.lineage(current_phase).skip(1).filter(|&phase| !self.branches.is_open(phase));
        let standing_for_current = closed.last().unwrap_or(current_phase);
        let current = items.iter().position(|&(phase, ..)| phase == standing_for_current).map(|index| index as u32);
        let (top, margin) =
            (self.top_item.min((items.len() as u32).saturating_sub(rows)), if self.jump.is_some() { 0 } else { rows });
        let first = top.saturating_sub(margin);
        let item = |&(phase, depth, position): &(usize, u32, u32)| TreeItem {
            header: Header { depth, is_open: self.branches.is_open(phase), ..self.header(build, phase) },
            has_children: !phases[phase].children.is_empty(),
            position: (position, phases[phases[phase].parent].children.len() as u32),
        };
        let shown = items.iter().skip(first as usize).take((top - first + rows + margin) as usize);
        Tree { total: items.len() as u32, first, items: shown.map(item).collect(), current }
    }

    fn strip(&self) -> Vec<Slice> {
        let total = u64::from(self.layout.total_rows);
        // Rows that do not fill the pane are marked beside where they stand.
        let height = total.max(self.sight.rows.into());
        let slices = STRIP_SLICES.min(total);
        let mut strip = Vec::new();
        for slice in 0..slices {
            let rows = [slice * total / slices, (slice + 1) * total / slices - 1];
            let [Some(first), Some(last)] = rows.map(|row| self.layout.row(row as u32)) else { continue };
            let lines = first.lines.start.min(last.lines.start)..first.lines.end.max(last.lines.end);
            let position = ((rows[0] + rows[1] + 1) * 500 / height) as u32;
            let found = |holds| {
                self.stop_after(holds, lines.start - 1).filter(|line| lines.contains(line)).map(|line| Slice {
                    position,
                    holds,
                    line,
                })
            };
            strip.extend(found(Stop::Error).or_else(|| found(Stop::Warning)).into_iter().chain(found(Stop::Hit)));
        }
        strip
    }
}

/// Where the message is in a cause that a long run of other output precedes on its line.
#[inline(never)]
fn message_start(text: &str) -> Option<usize> {
    const FAR_BYTES: usize = 110;
    let label = ["error", "Error", "ERROR"]
        .iter()
        .filter_map(|word| text.match_indices(word).find(|&(at, _)| text[at + 5..].starts_with(':')))
        .min();
    label.map(|(at, _)| at).filter(|&at| at > FAR_BYTES)
}

/// How many items of the tree fit beside this many rows; they are taller.
pub fn items_in(rows: u32) -> u32 {
    rows * 3 / 4 + 2
}
