//! What happened in a build and where its time went, for a log with no failure to show.

use serde::{Deserialize, Serialize};

use super::waits;
pub use super::waits::Wait;
use crate::build::Build;
use crate::evidence::ROOT;
use crate::outline::{Content, Grouping, Outcome, Outline, Phases, ProblemGroup, Severity, seconds};

const MAX_LISTED: usize = 5;
const MAX_ROWS: usize = 6;
/// A narrower bar could be neither seen nor clicked.
const MIN_WIDTH: f32 = 0.004;

/// A timeline, the longest waits and the commonest warnings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// What the width of a bar stands for.
    pub scale: Scale,
    /// By row, and in each from left to right.
    pub bars: Vec<Bar>,
    /// The longest first. None if the lines have no times.
    pub waits: Vec<Wait>,
    /// The most frequent first.
    pub warnings: Vec<ProblemGroup>,
}

/// What a timeline measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Time.
    Time,
    /// Lines, since the log does not say when most of its phases ran.
    #[default]
    Lines,
}

/// A phase on the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    /// Names the phase in an action.
    pub phase: u32,
    /// Its name.
    pub title: String,
    /// How it ended.
    pub status: Outcome,
    /// How many phases are around it.
    pub depth: u8,
    /// Its depth, or lower if other phases ran beside it. No two bars in a row overlap.
    pub row: u8,
    /// Where it starts, from 0 to 1.
    pub start: f32,
    /// Its share of the whole.
    pub width: f32,
    /// How long it took, if that is known.
    pub seconds: Option<f64>,
    /// How many lines it has.
    pub lines: u32,
}

impl Build {
    /// Reads the time of every line, so it is made only when asked for.
    pub fn overview(&self) -> Overview {
        let outline = &self.outline;
        let (scale, extents) = match by_time(outline) {
            Some(extents) => (Scale::Time, extents),
            None => (Scale::Lines, by_lines(&outline.phases)),
        };
        let groups = Grouping::new(&outline.problems, self.log()).groups.into_iter();
        Overview {
            scale,
            bars: lay_out(&outline.phases, &extents),
            waits: waits::longest(outline, self.store(), MAX_LISTED),
            warnings: groups.filter(|group| group.severity == Severity::Warning).take(MAX_LISTED).collect(),
        }
    }
}

/// Where a phase starts and ends, from 0 to 1.
type Extent = [f32; 2];

/// By phase, if the times that are known make up most of the build.
fn by_time(outline: &Outline) -> Option<Vec<Extent>> {
    let all = &outline.phases.all;
    let total = all
        .iter()
        .filter_map(|phase| Some(phase.span()?.end))
        .chain(outline.millis)
        .max()
        .filter(|&total| total > 0)?;
    let known =
        all[ROOT].children.iter().filter_map(|&child| all[child].span()).map(|span| (span.end - span.start) as f32);
    let extent = |span: std::ops::Range<i64>| [span.start, span.end].map(|millis| millis as f32 / total as f32);
    (2.0 * known.sum::<f32>() >= total as f32)
        .then(|| all.iter().map(|phase| phase.span().map_or_default(extent)).collect())
}

/// By phase. The lines of tasks that ran side by side are gathered, as in the outline.
fn by_lines(phases: &Phases) -> Vec<Extent> {
    let total = phases.all[ROOT].line_count().max(1) as f32;
    let mut starts = vec![0; phases.all.len()];
    for parent in 0..phases.all.len() {
        let mut next = starts[parent];
        for content in phases.contents(parent) {
            next += match content {
                Content::Lines(lines) => lines.end - lines.start,
                Content::Phase(child) => {
                    starts[child] = next;
                    phases.all[child].line_count()
                }
            };
        }
    }
    let extents = phases.all.iter().zip(starts).map(|(phase, start)| [start, start + phase.line_count()]);
    extents.map(|extent| extent.map(|lines| lines as f32 / total)).collect()
}

/// Puts each phase in the first row below its parent that has room, the widest of its siblings first.
fn lay_out(phases: &Phases, extents: &[Extent]) -> Vec<Bar> {
    /// Neighbours' times are rounded apart.
    const OVERLAP: f32 = MIN_WIDTH / 4.0;
    let width = |phase: usize| extents[phase][1] - extents[phase][0];
    let mut rows: [Vec<Bar>; MAX_ROWS] = Default::default();
    // Each with the row and the depth of its children.
    let mut parents = std::collections::VecDeque::from([(ROOT, 0, 0)]);
    while let Some((parent, first_row, depth)) = parents.pop_front() {
        let mut children: Vec<_> =
            phases.all[parent].children.iter().copied().filter(|&child| width(child) >= MIN_WIDTH).collect();
        children.sort_by(|&one, &other| width(other).total_cmp(&width(one)));
        for child in children {
            let ([start, end], phase) = (extents[child], &phases.all[child]);
            let is_clear = |bar: &Bar| bar.start + bar.width <= start + OVERLAP || end <= bar.start + OVERLAP;
            let Some(row) = (first_row..MAX_ROWS).find(|&row| rows[row].iter().all(is_clear)) else { continue };
            let bar = Bar {
                phase: child as u32,
                title: phase.title().into(),
                status: phase.status,
                depth,
                row: row as u8,
                start,
                width: end - start,
                seconds: phase.millis.map(seconds),
                lines: phase.line_count(),
            };
            rows[row].insert(rows[row].partition_point(|other| other.start < start), bar);
            parents.push_back((child, row + 1, depth + 1));
        }
    }
    rows.into_iter().flatten().collect()
}
