//! When lines were printed, and how long phases took.

use super::phases::{Phase, Phases};
use crate::evidence::{Evidence, Node, Shape};
use crate::rules::clock::{self, DAY_MILLIS};
use crate::store::{Line, Store};

/// How far from a phase's edge a line with a time may stand.
const STAMP_REACH: u32 = 20;
const MOMENT_REACH: u32 = 2;

/// A log's times: on nearly every line, or only where a marker states one.
#[derive(Default)]
pub struct Timing {
    /// The time of the first line, if lines have times.
    pub start: Option<i64>,
    end: Option<i64>,
    moments: Vec<(u32, i64)>,
}

impl Timing {
    pub fn new(evidence: &Evidence, store: &Store) -> Self {
        let count = store.line_count();
        let is_prefixed = evidence.prefixes.timed_lines * 3 >= evidence.prefixes.written_lines;
        let is_timed = is_prefixed || store.lines(count..count + 1).any(|line| line.stamp().is_some());
        let edge = |lines: &mut dyn Iterator<Item = Line>| {
            is_timed.then(|| lines.take(1000).find_map(|line| millis(&line))).flatten()
        };
        let (start, end) = (edge(&mut store.lines(1..count + 1)), edge(&mut store.lines(1..count + 1).rev()));
        Self { start, end, moments: evidence.moments.clone() }
    }

    /// The time from the first line to the last.
    pub fn total(&self) -> Option<i64> {
        match (self.start, self.end, &self.moments[..]) {
            (Some(start), Some(end), _) => between(start, end),
            (_, _, [(_, first), .., (_, last)]) => between(*first, *last),
            _ => None,
        }
    }

    /// When a phase that starts at `line` started.
    fn start_of(&self, store: &Store, line: u32) -> Option<i64> {
        if self.start.is_some() {
            return store.lines(line..line + STAMP_REACH).find_map(|line| millis(&line));
        }
        let moment = self.moments.get(self.moments.partition_point(|&(at, _)| at < line))?;
        (moment.0 <= line + MOMENT_REACH).then_some(moment.1)
    }

    /// When a phase whose last line is `line` ended. Unless it `has_end_marker`, that is when the next began.
    fn end_of(&self, store: &Store, line: u32, has_end_marker: bool) -> Option<i64> {
        let last = || match self.start {
            Some(_) => store.lines(line.saturating_sub(STAMP_REACH)..line + 1).rev().find_map(|line| millis(&line)),
            None => self.start_of(store, line),
        };
        if has_end_marker { last() } else { self.start_of(store, line + 1).or_else(last) }
    }

    /// The time that the log starts at, by its lines or its markers.
    fn origin(&self, nodes: &[Node]) -> Option<i64> {
        let first_stated = || nodes.iter().find_map(|node| node.start_millis);
        self.start.or_else(first_stated).or(self.moments.first().map(|&(_, millis)| millis))
    }
}

/// Gives each phase its start and duration. The whole log gets only what spans its phases.
#[inline(never)]
pub fn set_durations(phases: &mut Phases, evidence: &Evidence, timing: &Timing, store: &Store) {
    let nodes = &evidence.tree.nodes;
    let origin = timing.origin(nodes);
    for (index, node) in nodes.iter().enumerate().skip(1) {
        let outer = phases.all[node.parent].span();
        let phase = &mut phases.all[index];
        if phase.ranges.is_empty() {
            continue;
        }
        let has_end_marker = node.shape == Shape::Task || (node.shape == Shape::Pair && node.is_over);
        let stated_start = node.start_millis.filter(|_| timing.start.is_none());
        let start = stated_start.or_else(|| timing.start_of(store, phase.first_line()));
        phase.start_millis = origin.zip(start).and_then(|(origin, start)| between(origin, start));
        let measured = || {
            let millis = between(start?, timing.end_of(store, phase.last_line(), has_end_marker)?)?;
            // The next line with a time may come after its parent has ended.
            let room = outer.zip(phase.start_millis).map(|(outer, start)| outer.end - start);
            Some(room.filter(|&room| room >= 0).map_or(millis, |room| millis.min(room)))
        };
        phase.millis = node.took_millis.or_else(measured).or(node.summed_up_millis);
    }
    for index in (0..nodes.len()).rev() {
        cover_children(phases, index);
    }
}

/// A phase lasts at least as long as those inside it.
fn cover_children(phases: &mut Phases, index: usize) {
    let phase = &phases.all[index];
    let children = || phase.children.iter().map(|&child| &phases.all[child]);
    let spans = children().chain([phase]).filter_map(Phase::span);
    let whole = spans.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end));
    let known = phase.millis.max(whole.as_ref().map(|whole| whole.end - whole.start));
    let millis = known.and(children().map(|child| child.millis).fold(known, Option::max));
    let phase = &mut phases.all[index];
    phase.millis = millis;
    phase.start_millis = whole.map(|whole| whole.start).or(phase.start_millis);
}

/// The time of a line, from its prefix or an escape sequence.
pub fn millis(line: &Line) -> Option<i64> {
    line.stamp().or_else(|| clock::margin_millis(line.margin()))
}

/// A time of day starts again at midnight. Any other time that runs backwards gives no duration.
pub fn between(start: i64, end: i64) -> Option<i64> {
    let passes_midnight = start < DAY_MILLIS && start - end > DAY_MILLIS / 2;
    Some(end - start + if passes_midnight { DAY_MILLIS } else { 0 }).filter(|&millis| millis >= 0)
}
