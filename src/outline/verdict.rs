//! Decides which reports of failure stand, and from them the outcome.

use std::ops::Range;

use super::excuses::Excuses;
use super::outcome::Outcome;
use super::phases::Phases;
use super::runs::{Run, Runs};
use super::{ending, retries};
use crate::evidence::{Diagnostic, Evidence, Failure};
use crate::log::Log;
use crate::rules::{FormatRef, Layer, Weight};

/// A tool's failure this far from the end of a cut-off log may have been tolerated by the wrapper around it.
const TAIL_LINES: u32 = 300;

pub struct Judgement<'a> {
    pub outcome: Outcome,
    /// The failures that nothing excused, in order. None unless the outcome is `failed`.
    pub standing: Vec<&'a Failure>,
    /// By phase: whether it, or one around it, is known to have passed.
    pub passed: Vec<bool>,
    pub runs: Runs,
    excuses: Excuses,
    /// The lines of builds that failed and were then tried again with success.
    pub retried: Vec<Range<u32>>,
}

/// Why an outcome is unknown.
#[derive(Clone, Copy)]
pub enum Doubt {
    /// This format began, and the log ends before its verdict.
    Unfinished(FormatRef),
    /// This step printed an error, which may or may not have failed it.
    Step(usize),
    /// Nothing gives a verdict for the whole log.
    NoVerdict,
}

impl<'a> Judgement<'a> {
    #[inline(never)]
    pub fn new(log: &'a Log, phases: &Phases) -> Self {
        let evidence = log.evidence();
        let mut runs = Runs::new(evidence, phases);
        let mut passed = vec![false; phases.all.len()];
        for (index, phase) in phases.all.iter().enumerate().skip(1) {
            passed[index] = passed[phase.parent] || runs.vouches_for(&evidence.tree, index);
        }
        let excuses = Excuses::new(std::mem::take(&mut runs.excuses));
        let retried = retries::find(&runs.all, evidence, log.store());
        let mut judgement = Self { outcome: Outcome::Unknown, standing: Vec::new(), passed, runs, excuses, retried };
        for (index, failure) in evidence.reports.failures.iter().enumerate() {
            if judgement.runs.of_failure[index].is_some()
                && !judgement.forgives(phases, failure.line, failure.phase, true)
            {
                judgement.standing.push(failure);
            }
        }
        judgement.outcome = judgement.decide(log, phases);
        if judgement.outcome != Outcome::Failed {
            judgement.standing.clear();
        }
        judgement
    }

    /// Whether the build went past trouble at `line`. Trouble that `is_certain` needs more than a tool's word.
    pub fn forgives(&self, phases: &Phases, line: u32, phase: usize, is_certain: bool) -> bool {
        let retried = self.retried.get(self.retried.partition_point(|lines| lines.end <= line));
        self.outcome == Outcome::Succeeded
            || self.passed[phase]
            || retried.is_some_and(|lines| lines.contains(&line))
            || self.excuses.cover(phases, line, phase, is_certain)
    }

    pub fn doubt(&self, evidence: &Evidence, phases: &Phases) -> Option<Doubt> {
        if self.outcome != Outcome::Unknown {
            return None;
        }
        let unfinished =
            self.unfinished(evidence, phases).filter(|run| run.is_wrapper() && !run.format.name.is_empty());
        let outermost = unfinished.map(|run| run.format).max_by_key(|format| format.layer);
        let step = || {
            self.runs
                .steps
                .iter()
                .position(|step| step.is_in_doubt)
                .or_else(|| self.last_script_with_error(evidence, phases))
        };
        Some(outermost.map(Doubt::Unfinished).or_else(|| step().map(Doubt::Step)).unwrap_or(Doubt::NoVerdict))
    }

    fn decide(&self, log: &Log, phases: &Phases) -> Outcome {
        match log.options().exit_code {
            Some(0) => Outcome::Succeeded,
            Some(_) => Outcome::Failed,
            None if self.shows_failure(log, phases) => Outcome::Failed,
            // The failure may be in what could not be read, and so may the real end.
            None if !log.notices().is_empty() => Outcome::Unknown,
            None if self.unfinished(log.evidence(), phases).any(Run::is_wrapper) => Outcome::Unknown,
            None if self.shows_success(log, phases) => Outcome::Succeeded,
            None if self.breaks_off_in_failure(log, phases) => Outcome::Failed,
            None => Outcome::Unknown,
        }
    }

    /// A wrapper's failure always counts. A tool's counts unless a wrapper went on from it and was then cut off.
    fn shows_failure(&self, log: &Log, phases: &Phases) -> bool {
        let wrapper_start =
            self.unfinished(log.evidence(), phases).filter(|run| run.is_wrapper()).map(|run| run.first_line).min();
        self.standing.iter().any(|failure| {
            let is_in_wrapper = wrapper_start.is_some_and(|start| start <= failure.line);
            let ends_the_log = failure.line + TAIL_LINES > log.line_count() && failure.line >= log.evidence().last_work;
            failure.format.layer > Layer::Tool || !is_in_wrapper || ends_the_log
        })
    }

    /// Success needs a word that speaks for the whole log.
    fn shows_success(&self, log: &Log, phases: &Phases) -> bool {
        let evidence = log.evidence();
        let words = self.runs.all.iter().filter_map(|run| Some((run.format.layer, run.passed_at?)));
        let Some((layer, line)) = words.max() else { return false };
        let outermost = evidence.formats.iter().map(|format| format.layer).max().unwrap_or(layer);
        if layer == Layer::Service {
            let is_in_doubt = self.runs.steps.iter().any(|step| step.is_in_doubt);
            return !is_in_doubt && !self.has_doubtful_last_step(evidence, phases, line);
        }
        // Builders leave parts of their logs in files that have no closing word. Services do not.
        if outermost == Layer::Service {
            return false;
        }
        if layer > Layer::Tool {
            return ending::is_closed_by_wrapper(log, line);
        }
        let is_certain = |error: &Diagnostic| error.weight == Weight::Certain;
        outermost == Layer::Tool
            && self.unfinished(log.evidence(), phases).next().is_none()
            && !self.errors(evidence, phases).any(is_certain)
            && ending::is_closed_by_tool(log, line)
    }

    /// Whether work began after a service's word on `line`, or the last work before it may have failed.
    fn has_doubtful_last_step(&self, evidence: &Evidence, phases: &Phases, line: u32) -> bool {
        last_step(evidence, phases).is_some_and(|last| phases.all[last].first_line() > line)
            || self.last_script_with_error(evidence, phases).is_some()
    }

    /// A failed step is the last to run, so an error that the last script printed may have been the service's own.
    fn last_script_with_error(&self, evidence: &Evidence, phases: &Phases) -> Option<usize> {
        let mut reports = evidence.reports.failures.iter().zip(&self.runs.of_failure);
        last_step(evidence, phases)
            .filter(|&last| reports.any(|(failure, run)| run.is_none() && phases.contains(last, failure.phase)))
    }

    /// Nothing gave a verdict, but the log ends as only a failure does.
    fn breaks_off_in_failure(&self, log: &Log, phases: &Phases) -> bool {
        let last_word = self.runs.all.iter().filter_map(|run| run.passed_at).max();
        ending::is_failure(log, self.errors(log.evidence(), phases).next_back(), last_word)
    }

    /// The errors that nothing excuses.
    fn errors<'e>(&self, evidence: &'e Evidence, phases: &Phases) -> impl DoubleEndedIterator<Item = &'e Diagnostic> {
        evidence.diagnostics.all.iter().filter(|error| {
            let is_certain = error.weight == Weight::Certain;
            error.weight >= Weight::Likely && !self.forgives(phases, error.line, phases.at(error.line), is_certain)
        })
    }

    /// The runs that started and gave no verdict, apart from those inside something that succeeded.
    fn unfinished(&self, evidence: &Evidence, phases: &Phases) -> impl Iterator<Item = &Run> {
        let nodes = &evidence.tree.nodes;
        self.runs.all.iter().filter(|run| run.is_started && !run.has_verdict()).filter(|run| {
            let phase = phases.at(run.first_line);
            let host = phases.lineage(phase).find(|&phase| nodes[phase].format != Some(run.format));
            let is_in_passed_phase = host.is_some_and(|host| self.passed[host]);
            !is_in_passed_phase && !self.excuses.reach_over(run.first_line)
        })
    }
}

/// A service's last step that did more than clean up.
fn last_step(evidence: &Evidence, phases: &Phases) -> Option<usize> {
    let nodes = &evidence.tree.nodes;
    let is_service = |format: FormatRef| format.layer == Layer::Service && !format.name.is_empty();
    (1..nodes.len()).rfind(|&phase| {
        nodes[phase].format.is_some_and(is_service)
            && !phases.all[phase].ranges.is_empty()
            && phases.lineage(phase).all(|outer| !nodes[outer].is_aside)
    })
}
