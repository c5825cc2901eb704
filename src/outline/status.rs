//! Decides how each phase ended.

use foldhash::HashSet;

use super::outcome::Outcome;
use super::phases::Phases;
use super::verdict::Judgement;
use crate::evidence::{Evidence, Failure, ROOT, Shape};
use crate::rules::{Kind, Layer, Step};

/// `failed_lines` are those of the cause and of the failures beside it.
#[inline(never)]
pub fn set_statuses(phases: &mut Phases, evidence: &Evidence, judgement: &Judgement, failed_lines: &[u32]) {
    for index in (1..phases.all.len()).rev() {
        phases.all[index].status = unblamed_status(phases, index, evidence, judgement);
    }
    if judgement.outcome != Outcome::Failed {
        return;
    }
    let mut blamed: HashSet<_> = failed_lines.iter().map(|&line| phases.at(line)).collect();
    blamed.extend(judgement.standing.iter().filter_map(|failure| reported_phase(failure, evidence)));
    blamed.remove(&ROOT);
    if blamed.is_empty()
        && let Some(failure) = judgement.standing.first()
        && let Some(last) = last_at_work(phases, evidence, judgement, failure.line)
    {
        // A time limit stops whatever is running. Any other failure may lie further back.
        if evidence.rules[failure.rule].kind == Kind::Timeout {
            blamed.insert(last);
        }
        for phase in evidence.tree.lineage(last) {
            phases.all[phase].status = Outcome::Unknown;
        }
    }
    for phase in blamed.into_iter().flat_map(|phase| evidence.tree.lineage(phase)) {
        phases.all[phase].status = Outcome::Failed;
    }
}

/// The status of a phase that is not blamed for the build's failure. Its children have theirs already.
fn unblamed_status(phases: &Phases, index: usize, evidence: &Evidence, judgement: &Judgement) -> Outcome {
    let phase = &phases.all[index];
    let node = &evidence.tree.nodes[index];
    let has_ended = match node.shape {
        Shape::Task => {
            let has_succeeded = |&child: &usize| phases.all[child].status == Outcome::Succeeded;
            !phase.children.is_empty() && phase.children.iter().all(has_succeeded)
        }
        _ => phase.last_line() < phases.all[ROOT].last_line() || node.is_over,
    };
    match judgement.outcome {
        _ if node.is_quote => Outcome::Unknown,
        Outcome::Unknown if judgement.runs.steps[index].is_in_doubt => Outcome::Unknown,
        Outcome::Succeeded if judgement.runs.steps[index].has_failed => Outcome::Failed,
        Outcome::Succeeded => Outcome::Succeeded,
        Outcome::Failed if node.is_aside => Outcome::Succeeded,
        _ if judgement.passed[index] || (has_ended && phase.errors == 0) => Outcome::Succeeded,
        _ => Outcome::Unknown,
    }
}

/// The phase that a report blames. A verdict at the end of a job, or one that names its package, falls in whatever
/// phase is last, and blames none.
fn reported_phase(failure: &Failure, evidence: &Evidence) -> Option<usize> {
    let format = failure.format;
    let ends_its_phase = matches!(evidence.rules[failure.rule].step, Some(Step::Closes(_) | Step::Ends));
    let is_on_the_spot =
        format.layer == Layer::Tool || ends_its_phase || (format.vouches_for_steps && failure.target.is_none());
    (is_on_the_spot && !evidence.tree.nodes[failure.phase].is_aside).then_some(failure.phase)
}

/// The last phase above `line` that did more than clean up, unless it is known to have passed or ran beside others.
fn last_at_work(phases: &Phases, evidence: &Evidence, judgement: &Judgement, line: u32) -> Option<usize> {
    let nodes = &evidence.tree.nodes;
    let above = phases.segments[..=phases.segment_at(line)].iter().map(|&(_, phase)| phase);
    let last = above.rev().find(|&phase| phase != ROOT && phases.lineage(phase).all(|phase| !nodes[phase].is_aside))?;
    (!judgement.passed[last] && nodes[last].shape != Shape::Task).then_some(last)
}
