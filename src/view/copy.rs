//! The text of what the reader chose, from the store, so that folds and undrawn rows make no difference to it.

use std::ops::Range;

use super::{Extent, Filter, View};
use crate::build::Build;
use crate::evidence::ROOT;
use crate::outline::{Content, Phases};

/// The most text that is copied at once, in bytes; a browser's strings end at 512 MiB.
pub const MAX_COPIED_BYTES: usize = 256 << 20;

impl View {
    /// The text as shown, folds included. `None` past [`MAX_COPIED_BYTES`].
    pub fn text(&self, build: &Build, extent: &Extent) -> Option<String> {
        let phases = &build.outline.phases;
        let (ranges, ends) = match *extent {
            Extent::Phase(phase) => (phases.all.get(phase as usize)?.ranges.to_vec(), None),
            Extent::Lines(first, last) => (self.marked_ranges(phases, first, last), None),
            Extent::Between(from, to) => (self.ranges_between(phases, from.0, to.0), Some((from, to))),
        };
        let mut text = String::new();
        for line in ranges.into_iter().flat_map(|lines| build.store().lines(lines)) {
            let shown = line.shown();
            let at = |(number, byte): (u32, u32)| {
                (number == line.number()).then(|| shown.floor_char_boundary(byte as usize))
            };
            let (start, end) = ends.map_or((None, None), |(from, to)| (at(from), at(to)));
            text.push_str(shown.get(start.unwrap_or(0)..end.unwrap_or(shown.len())).unwrap_or_default());
            text.extend(end.is_none().then_some('\n'));
            if text.len() > MAX_COPIED_BYTES {
                return None;
            }
        }
        // A marked line is pasted without a line break after it.
        if matches!(extent, Extent::Lines(..)) {
            text.pop();
        }
        Some(text)
    }

    /// The phase that a mark keeps to: inside one task, the lines of the others are not on screen.
    pub(super) fn phase_of_mark(&self, phases: &Phases, first: u32, last: u32) -> usize {
        if self.filter == Filter::None { phases.around(first, last) } else { ROOT }
    }

    fn marked_ranges(&self, phases: &Phases, first: u32, last: u32) -> Vec<Range<u32>> {
        let ranges = phases.all[self.phase_of_mark(phases, first, last)].ranges.iter();
        ranges.map(|lines| lines.start.max(first)..lines.end.min(last.saturating_add(1))).collect()
    }

    /// The lines from one row to another. Those of tasks that ran side by side are not in the order of their numbers.
    fn ranges_between(&self, phases: &Phases, from: u32, to: u32) -> Vec<Range<u32>> {
        if self.filter != Filter::None {
            return self.marked_ranges(phases, from, to);
        }
        let mut ranges = Vec::new();
        add_in_order_of_rows(phases, phases.around(from, to), &mut ranges);
        if let Some(last) = ranges.iter().position(|lines| lines.contains(&to)) {
            ranges.truncate(last + 1);
            ranges[last].end = to + 1;
        }
        let Some(first) = ranges.iter().position(|lines| lines.contains(&from)) else { return Vec::new() };
        ranges[first].start = from;
        ranges.split_off(first)
    }
}

fn add_in_order_of_rows(phases: &Phases, phase: usize, ranges: &mut Vec<Range<u32>>) {
    for content in phases.contents(phase) {
        match content {
            Content::Lines(lines) => ranges.push(lines),
            Content::Phase(child) => add_in_order_of_rows(phases, child, ranges),
        }
    }
}
