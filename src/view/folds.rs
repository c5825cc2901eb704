//! Which phases are folded, and which stretches of lines are left out.

use std::ops::Range;

use super::frame::GapReason;
use crate::build::Build;
use crate::evidence::ROOT;
use crate::outline::{Outline, Phases};

/// How many lines show on each side of a problem, and at each end of a long stretch.
const CONTEXT_LINES: u32 = 12;
/// Leaving out fewer quiet lines saves the reader nothing.
const MIN_QUIET_LINES: u32 = 60;

#[derive(Clone, Default)]
pub struct Folds {
    /// By phase. One that is not listed is open.
    folded: Vec<bool>,
    /// In order, and apart.
    gaps: Vec<(Range<u32>, GapReason)>,
}

impl Folds {
    /// A failed build is open at its cause and folded elsewhere; any other is an outline.
    #[inline(never)]
    pub fn initial(build: &Build) -> Self {
        let (outline, noise) = (&build.outline, build.log().noise());
        let phases = &outline.phases;
        let mut folds = Self { folded: vec![true; phases.all.len()], gaps: Vec::new() };
        let mut focus = ROOT;
        match build.cause() {
            Some(cause) => focus = phases.at(cause.line),
            None => {
                while let [only] = phases.all[focus].children[..] {
                    focus = only;
                }
            }
        }
        folds.unfold(phases, focus);
        // A log that is one stretch of text, with no cause to open at, is shown whole.
        let is_plain_text = build.cause().is_none() && phases.all[focus].children.is_empty();
        let open = phases.lineage(focus).chain([ROOT]).filter(|_| !is_plain_text);
        for range in open.flat_map(|phase| &phases.all[phase].own) {
            folds.leave_out_quiet(outline, range.clone());
        }
        folds.gaps.sort_by_key(|(lines, _)| lines.start);
        let is_free = |run: &&Range<u32>| folds.stretches((*run).clone()).all(|(_, reason)| reason.is_none());
        let noise: Vec<_> =
            noise.iter().filter(is_free).map(|run| (run.start + 1..run.end - 1, GapReason::Noise)).collect();
        folds.gaps.extend(noise);
        folds.gaps.sort_by_key(|(lines, _)| lines.start);
        if let Some(cause) = build.cause() {
            folds.reveal(cause.first_line.saturating_sub(CONTEXT_LINES)..cause.last_line + 1 + CONTEXT_LINES);
        }
        folds
    }

    /// Leaves out all but `kept`, which are in order, of the first `line_count` lines.
    pub fn keeping(kept: &[Range<u32>], line_count: u32) -> Self {
        let (mut gaps, mut next) = (Vec::new(), 1);
        for lines in kept.iter().chain([&(line_count + 1..line_count + 1)]) {
            gaps.extend((next < lines.start).then_some((next..lines.start, GapReason::Filtered)));
            next = next.max(lines.end);
        }
        Self { folded: Vec::new(), gaps }
    }

    fn leave_out_quiet(&mut self, outline: &Outline, lines: Range<u32>) {
        let later = &outline.problems[outline.problems.partition_point(|problem| problem.last < lines.start)..];
        let shown =
            later.iter().take_while(|problem| problem.first < lines.end).map(|problem| problem.first..problem.last + 1);
        let mut start = lines.start;
        for stop in shown.chain(std::iter::once(lines.end..lines.end)) {
            if stop.start.saturating_sub(start) >= MIN_QUIET_LINES + 2 * CONTEXT_LINES {
                self.gaps.push((start + CONTEXT_LINES..stop.start - CONTEXT_LINES, GapReason::Quiet));
            }
            start = stop.end;
        }
    }

    pub fn is_folded(&self, phase: usize) -> bool {
        phase != ROOT && self.folded.get(phase) == Some(&true)
    }

    pub fn set_folded(&mut self, phase: usize, is_folded: bool) {
        self.folded.resize(self.folded.len().max(phase + 1), false);
        self.folded[phase] = is_folded;
    }

    pub fn fold_all(&mut self, phases: &Phases) {
        self.folded = vec![true; phases.all.len()];
    }

    /// Unfolds every phase, and opens the gaps that no filter made.
    pub fn unfold_all(&mut self) {
        self.folded.clear();
        self.gaps.retain(|&(_, reason)| reason == GapReason::Filtered);
    }

    /// Unfolds a phase and those around it.
    pub fn unfold(&mut self, phases: &Phases, phase: usize) {
        phases.lineage(phase).for_each(|phase| self.set_folded(phase, false));
    }

    /// Takes lines out of the gaps.
    pub fn reveal(&mut self, lines: Range<u32>) {
        let touched = self.gaps.partition_point(|(gap, _)| gap.end <= lines.start)
            ..self.gaps.partition_point(|(gap, _)| gap.start < lines.end);
        if lines.is_empty() || touched.is_empty() {
            return;
        }
        let ((first, first_reason), (last, last_reason)) =
            (self.gaps[touched.start].clone(), self.gaps[touched.end - 1].clone());
        let rest = [(first.start..lines.start, first_reason), (lines.end..last.end, last_reason)];
        self.gaps.splice(touched, rest.into_iter().filter(|(gap, _)| !gap.is_empty()));
    }

    /// Cuts `lines` into stretches that show, and gaps with their reason.
    pub fn stretches(&self, mut lines: Range<u32>) -> impl Iterator<Item = (Range<u32>, Option<GapReason>)> {
        let mut gaps = self.gaps[self.gaps.partition_point(|(gap, _)| gap.end <= lines.start)..].iter().peekable();
        std::iter::from_fn(move || {
            let (end, reason) = match gaps.next_if(|(gap, _)| gap.start <= lines.start) {
                Some((gap, reason)) => (gap.end, Some(*reason)),
                None => (gaps.peek().map_or(u32::MAX, |(gap, _)| gap.start), None),
            };
            let stretch = lines.start..end.min(lines.end);
            lines.start = stretch.end;
            (!stretch.is_empty()).then_some((stretch, reason))
        })
    }
}
