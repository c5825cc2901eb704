//! Draws the conclusions from an analysis: outcome, cause, and each phase's status, counts and duration.

mod cause;
mod phases;
mod scene;
mod subject;
mod suspects;
pub(crate) mod timing;
mod verdict;

use foldhash::HashSet;
use std::ops::Range;

use crate::analysis::{Analysis, Diagnostic, Failure, ROOT, Shape, Tree};
use crate::log::{Log, Options};
use crate::order::Order;
use crate::rules::{Kind, Layer, Steps, Weight};
use crate::store::Store;
use crate::summary::{self, Cause, Outcome, Reason, Summary};
use crate::wording::cut;
pub(crate) use phases::{Content, Phase, Phases};
use scene::Surveyor;
use timing::Timing;
use verdict::Judgement;

/// A recap repeats what was printed shortly before it.
const RECAP_REACH: usize = 5000;

/// Everything that is concluded about a log.
pub struct Outline {
    /// The summary without its phases.
    pub(crate) head: Summary,
    pub(crate) phases: Phases,
    /// The errors and warnings that count, in order.
    pub(crate) problems: Vec<Problem>,
    pub(crate) timing: Timing,
}

/// An error or a warning that counts.
#[derive(Clone, Copy)]
pub(crate) struct Problem {
    pub first: u32,
    pub line: u32,
    pub last: u32,
    pub is_error: bool,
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
                text: cut(&text, 2000),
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

/// The problems that count, and the errors among them.
#[inline(never)]
fn counted(
    analysis: &Analysis,
    phases: &Phases,
    judgement: &Judgement,
    store: &Store,
    hidden: &[Range<u32>],
) -> (Vec<Problem>, Vec<Diagnostic>) {
    let all = &analysis.diagnostics.all;
    let mut hidden = hidden.iter().peekable();
    let line_count = store.line_count();
    let wording = |diagnostic: &Diagnostic| store.line(diagnostic.line).message().trim().to_owned();
    let (mut seen, mut seen_up_to) = (HashSet::default(), 0);
    let (mut problems, mut errors) = (Vec::with_capacity(all.len()), Vec::new());
    for (index, diagnostic) in all.iter().enumerate() {
        let (&Diagnostic { first, line, last, .. }, weight) = (diagnostic, diagnostic.weight());
        while hidden.next_if(|lines| lines.end <= line).is_some() {}
        if weight == Weight::Hint || line > line_count || hidden.peek().is_some_and(|lines| lines.start <= line) {
            continue;
        }
        if diagnostic.is_in_recap {
            seen.extend(all[seen_up_to.max(index.saturating_sub(RECAP_REACH))..index].iter().map(wording));
            seen_up_to = index;
            if seen.contains(&wording(diagnostic)) {
                continue;
            }
        }
        let is_error = weight > Weight::Warning;
        if is_error && judgement.forgives(phases, line, phases.at(line), weight == Weight::Certain) {
            continue;
        }
        errors.extend(is_error.then_some(*diagnostic));
        problems.push(Problem { first, line, last, is_error });
    }
    // Beside a definite error, a line that only calls itself one is its echo, or a test's chatter.
    let certain: HashSet<_> =
        errors.iter().filter(|error| error.weight() == Weight::Certain).map(|error| phases.at(error.line)).collect();
    let echoes: Vec<_> = errors
        .extract_if(.., |error| error.weight() < Weight::Certain && certain.contains(&phases.at(error.line)))
        .collect();
    problems
        .retain(|problem| !problem.is_error || echoes.binary_search_by_key(&problem.line, |echo| echo.line).is_err());
    (problems, errors)
}

#[inline(never)]
fn count_problems(phases: &mut Phases, problems: &[Problem]) {
    let mut segment = 0;
    for problem in problems {
        while phases.segments.get(segment + 1).is_some_and(|&(start, _)| start <= problem.line) {
            segment += 1;
        }
        let phase = &mut phases.all[phases.segments[segment].1];
        *(if problem.is_error { &mut phase.errors } else { &mut phase.warnings }) += 1;
    }
    for index in (1..phases.all.len()).rev() {
        let Phase { parent, errors, warnings, .. } = phases.all[index];
        phases.all[parent].errors += errors;
        phases.all[parent].warnings += warnings;
    }
}

#[inline(never)]
fn set_statuses(phases: &mut Phases, analysis: &Analysis, judgement: &Judgement, failed_lines: &[u32]) {
    let nodes = &analysis.tree.nodes;
    let line_count = phases.all[ROOT].last_line();
    for index in (1..phases.all.len()).rev() {
        let (phase, node) = (&phases.all[index], &nodes[index]);
        let has_ended = match node.shape {
            Shape::Task => {
                !phase.children.is_empty()
                    && phase.children.iter().all(|&child| phases.all[child].status == Outcome::Succeeded)
            }
            _ => phase.last_line() < line_count || node.is_over,
        };
        let is_closing_word = node.is_aside && judgement.outcome == Outcome::Failed;
        if node.has_failed && judgement.outcome == Outcome::Succeeded {
            phases.all[index].status = Outcome::Failed;
        } else if judgement.outcome == Outcome::Succeeded
            || judgement.passed[index]
            || is_closing_word
            || (has_ended && phase.errors == 0)
        {
            phases.all[index].status = Outcome::Succeeded;
        }
    }
    // A verdict at the end of a job, or one that names its package, falls in whatever phase is last; it marks none.
    let is_own_report = |failure: &&&Failure| {
        let format = failure.rule.entry().format.get();
        format.layer == Layer::Tool || (format.steps != Steps::Silent && failure.target.is_none())
    };
    let reported = judgement.standing.iter().filter(is_own_report).map(|failure| failure.phase);
    let explained = failed_lines.iter().filter(|_| judgement.outcome == Outcome::Failed).map(|&line| phases.at(line));
    let failed: HashSet<_> = reported.filter(|&phase| !nodes[phase].is_aside).chain(explained).collect();
    for phase in failed.into_iter().flat_map(|phase| analysis.tree.lineage(phase)) {
        phases.all[phase].status = Outcome::Failed;
    }
}

#[inline(never)]
fn set_durations(phases: &mut Phases, analysis: &Analysis, timing: &Timing, store: &Store) {
    for (phase, node) in phases.all.iter_mut().zip(&analysis.tree.nodes).filter(|(phase, _)| !phase.ranges.is_empty()) {
        let has_end_marker = node.shape == Shape::Task || (node.shape == Shape::Pair && node.is_over);
        phase.millis = node.took_millis.or_else(|| {
            timing::between(
                timing.start_of(store, phase.first_line())?,
                timing.end_of(store, phase.last_line(), has_end_marker)?,
            )
        });
    }
}
