//! Draws the conclusions from an analysis: outcome, cause, and each phase's status, counts and duration.

mod cause;
mod phases;
mod problems;
mod scene;
mod status;
mod subject;
mod suspects;
pub(crate) mod timing;
mod verdict;

use std::ops::Range;

pub(crate) use phases::{Content, Phase, Phases};
pub(crate) use problems::Problem;
use problems::{count_problems, counted};
use scene::Surveyor;
use status::set_statuses;
use timing::{Timing, set_durations};
use verdict::Judgement;

use crate::analysis::{Analysis, ROOT, Tree};
use crate::log::{Log, Options};
use crate::order::Order;
use crate::rules::Kind;
use crate::store::Store;
use crate::summary::{self, Cause, Outcome, Reason, Summary};
use crate::wording::cut;

/// Everything that is concluded about a log.
pub struct Outline {
    /// The summary without its phases.
    pub(crate) head: Summary,
    pub(crate) phases: Phases,
    /// The errors and warnings that count, in order.
    pub(crate) problems: Vec<Problem>,
    pub(crate) timing: Timing,
}

impl Outline {
    pub(crate) fn new(analysis: &Analysis, store: &Store, hidden: &[Range<u32>], options: &Options) -> Self {
        let mut phases = Phases::new(&analysis.tree, store.line_count());
        let judgement = Judgement::new(analysis, &phases, store, options.exit_code);
        let (mut problems, errors) = counted(analysis, &phases, &judgement, store, hidden);
        let mut causes = cause::find(&Surveyor { analysis, phases: &phases, store }, &judgement, &errors).into_iter();
        let (cause, others) = (causes.next(), causes.collect::<Vec<_>>());
        // A cause that no rule calls an error is still one.
        let has_error = |cause: &Cause| errors.iter().any(|error| phases.at(error.line) == phases.at(cause.line));
        if let Some(cause) = cause.as_ref().filter(|cause| cause.reason != Reason::LastOutput && !has_error(cause)) {
            problems.retain(|problem| problem.last < cause.first_line || problem.first > cause.last_line);
            let own = Problem { first: cause.first_line, line: cause.line, last: cause.last_line, is_error: true };
            problems.insert(problems.partition_point(|problem| problem.line < cause.line), own);
        }
        let independent = others.iter().filter(|other| other.reason == Reason::Independent);
        let failed_lines: Vec<_> = cause.iter().chain(independent).map(|cause| cause.line).collect();
        let timing = Timing::new(analysis, store);
        count_problems(&mut phases, &problems);
        set_statuses(&mut phases, analysis, &judgement, &failed_lines);
        set_durations(&mut phases, analysis, &timing, store);

        let facts = subject::find(analysis, &judgement, store);
        let title = facts
            .package
            .map(|package| facts.version.map_or(package.clone(), |version| format!("{package} {version}")));
        let mut formats: Vec<_> =
            analysis.formats.iter().map(|format| format.get()).filter(|format| !format.name.is_empty()).collect();
        formats.order_by_key(|format| std::cmp::Reverse(format.layer));
        let stated_total = analysis.runs.all.iter().filter_map(|run| run.total_millis).reduce(i64::saturating_add);
        let total = if timing.start.is_some() { timing.total() } else { timing.total().or(stated_total) };
        let head = Summary {
            title: options.title.clone().or(title),
            arch: facts.arch,
            distribution: facts.distribution,
            formats: formats.iter().map(|format| format.name.into()).collect(),
            lines: store.line_count(),
            seconds: total.map(seconds),
            outcome: judgement.outcome,
            errors: phases.all[ROOT].errors,
            warnings: phases.all[ROOT].warnings,
            cause,
            others,
            ..Summary::default()
        };
        Self { head, phases, problems, timing }
    }

    pub(crate) fn bare(analysis: &Analysis, store: &Store) -> Self {
        Self {
            head: Summary { lines: store.line_count(), ..Summary::default() },
            phases: Phases::new(&Tree::default(), store.line_count()),
            problems: Vec::new(),
            timing: Timing::new(analysis, store),
        }
    }

    /// An excerpt brings its conclusions with it. `cause` is its first and last line, and its kind.
    pub(crate) fn of_excerpt(
        log: &Log,
        title: &str,
        outcome: Outcome,
        path: &[String],
        cause: Option<(u32, u32, Kind)>,
    ) -> Self {
        let (store, mut outline) = (log.store(), log.outline());
        let first_line = store.lines(1..u32::MAX).next().map_or(1, |line| line.number());
        outline.phases = Phases::new(&Tree::along(path, first_line), store.line_count());
        let cause = cause.and_then(|(line, last, kind)| {
            let lines: Vec<_> = store.lines(line..last.saturating_add(1)).collect();
            let text = lines.iter().map(|line| line.shown()).collect::<Vec<_>>().join("\n");
            let (line, last_line) = (lines.first()?.number(), lines.last()?.number());
            Some(Cause {
                line,
                first_line: line,
                last_line,
                kind,
                phase: None,
                text: cut(&text, cause::MAX_TEXT_CHARS),
                reason: Reason::Shared,
                command: None,
                chain: Vec::new(),
            })
        });
        count_problems(&mut outline.phases, &outline.problems);
        let status = if cause.is_some() { outcome } else { Outcome::Unknown };
        outline.phases.all.iter_mut().for_each(|phase| phase.status = status);
        let (title, Summary { errors, warnings, lines, .. }) = (Some(title.into()), outline.head);
        outline.head = Summary { title, outcome, cause, errors, warnings, lines, ..Summary::default() };
        outline
    }

    /// The lines of each problem, and of the cause with its trail, in order.
    pub(crate) fn problem_blocks(&self) -> impl Iterator<Item = Range<u32>> {
        let mut blocks: Vec<_> = self.problems.iter().map(|problem| problem.first..problem.last + 1).collect();
        if let Some(cause) = &self.head.cause {
            blocks.extend(cause.chain.iter().map(|quote| quote.line).chain([cause.line]).map(|line| line..line + 1));
            blocks.order_by_key(|block| block.start);
        }
        blocks.into_iter()
    }

    /// The summary of `log`, whose outline this is.
    pub fn summary(&self, log: &Log) -> Summary {
        Summary { phases: self.summarise(ROOT), ..self.headline(log) }
    }

    /// The summary without its phases.
    pub fn headline(&self, log: &Log) -> Summary {
        Summary {
            line_breaks: log.line_breaks(),
            lines: log.origin_lines.unwrap_or(self.head.lines),
            ..self.head.clone()
        }
    }

    /// The lines of the phase with this id.
    pub fn lines_of(&self, id: &str) -> Option<&[Range<u32>]> {
        self.phases.find(id).map(|phase| &self.phases.all[phase].ranges[..])
    }

    /// The titles of the phases around a line, outermost first.
    pub fn path_at(&self, line: u32) -> Vec<String> {
        self.phases.path(self.phases.at(line))
    }

    fn summarise(&self, parent: usize) -> Vec<summary::Phase> {
        let summarise = |&index: &usize| {
            let phase = &self.phases.all[index];
            let is_interleaved = phase.ranges.len() > 1;
            summary::Phase {
                id: phase.id.clone(),
                title: phase.title.clone(),
                first_line: phase.first_line(),
                last_line: phase.last_line(),
                ranges: phase
                    .ranges
                    .iter()
                    .filter(|_| is_interleaved)
                    .map(|range| [range.start, range.end - 1])
                    .collect(),
                status: phase.status,
                seconds: phase.millis.map(seconds),
                errors: phase.errors,
                warnings: phase.warnings,
                phases: self.summarise(index),
            }
        };
        self.phases.all[parent].children.iter().map(summarise).collect()
    }
}

pub(crate) fn seconds(millis: i64) -> f64 {
    millis as f64 / 1000.0
}
