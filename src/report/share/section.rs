//! Which lines are shared, and their text.

use std::ops::Range;

use super::gate::Gate;
use super::{Target, excerpt};
use crate::build::Build;
use crate::evidence::ROOT;
use crate::log::Log;
use crate::outline::Outline;
use crate::report::link::Link;
use crate::store::Line;

/// The lines that are shared.
pub struct Section {
    pub lines: Option<(u32, u32)>,
    /// The innermost phase around them.
    pub phase: usize,
    /// Whether they are that whole phase.
    pub is_phase: bool,
    /// Whether the reader chose them. If not, they give way to keep the link short.
    pub is_chosen: bool,
}

pub struct Quoted {
    pub number: u32,
    pub plain: String,
    pub coloured: String,
}

impl Section {
    pub fn new(build: &Build, target: Target, marked: &Link) -> Self {
        let outline = &build.outline;
        let phases = &outline.phases;
        let hit = marked.hit.map(|(line, _)| (line, line));
        let marked_phase = marked.phase.as_deref().filter(|_| hit.is_none()).and_then(|id| phases.find(id));
        match (target, marked_phase, hit.or(marked.lines)) {
            (Target::Phase(phase), ..) if (1..phases.all.len()).contains(&(phase as usize)) => {
                Self::of_phase(outline, phase as usize)
            }
            (Target::Current, Some(phase), _) => Self::of_phase(outline, phase),
            (Target::Lines(first, last), ..) | (Target::Current, _, Some((first, last))) => {
                Self { lines: Some((first, last)), phase: phases.around(first, last), is_phase: false, is_chosen: true }
            }
            _ => Self::of_cause(build),
        }
    }

    fn of_phase(outline: &Outline, phase: usize) -> Self {
        let found = &outline.phases.all[phase];
        Self { lines: Some((found.first_line(), found.last_line())), phase, is_phase: true, is_chosen: true }
    }

    pub fn of_cause(build: &Build) -> Self {
        let lines = build.cause().map(|cause| (cause.line, cause.last_line));
        Self {
            lines,
            phase: lines.map_or(ROOT, |(first, _)| build.outline.phases.at(first)),
            is_phase: false,
            is_chosen: false,
        }
    }

    /// The lines with some more around them, without those of other phases and tasks.
    pub fn with_context(&self, outline: &Outline, first: u32, last: u32, context: u32) -> Vec<Range<u32>> {
        let (start, end) = (first.saturating_sub(context), last.saturating_add(1 + context / 2));
        let ranges =
            outline.phases.all[self.phase].ranges.iter().map(|range| range.start.max(start)..range.end.min(end));
        ranges.filter(|range| !range.is_empty()).collect()
    }
}

/// The first `most` of the lines, each cut at the limit for its number.
pub fn quote(
    log: &Log,
    ranges: &[Range<u32>],
    most: usize,
    limit: impl Fn(u32) -> usize,
    gate: &mut Gate,
) -> Vec<Quoted> {
    let start = ranges.first().map_or(1, |range| range.start);
    let lines =
        ranges.iter().flat_map(|range| log.store().lines(range.start..range.end.min(start + excerpt::MAX_SPAN)));
    let quoted = |line: Line| {
        let (plain, coloured) = excerpt::line_with_escapes(&line, &log.store().palette, limit(line.number()), gate);
        Quoted { number: line.number(), plain, coloured }
    };
    lines.take(most).map(quoted).collect()
}
