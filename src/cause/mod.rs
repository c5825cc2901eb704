//! Names the cause of a failure in four stages: candidates, features, rank, explain. `docs/causes.md` has the method.

mod candidates;
mod explain;
mod features;
pub mod fitting;
mod found;
mod headline;
mod machine;
mod model;
mod others;
mod passage;
mod prior;
mod probe;
mod rank;
mod rerun;
mod row;
mod scene;
mod source;
mod users;
mod words;

use candidates::Candidate;
use explain::Describer;
pub use found::{Cause, Confidence, MachineFault, Probe, Quote, Reason};
use model::Model;
use rank::Ranking;
use scene::Scene;
pub use users::annotate;
use words::Words;

use crate::evidence::Diagnostic;
use crate::outline::{Findings, Outcome};
use crate::rules::Weight;

/// The cause, then independent failures and runners-up.
#[inline(never)]
pub fn find(findings: &Findings) -> Vec<Cause> {
    let outcome = findings.judgement.outcome;
    if outcome == Outcome::Succeeded {
        return Vec::new();
    }
    let scene = findings.main_scene();
    let mut candidates = candidates::gather(findings, &scene);
    candidates.retain(|candidate| !users::has_passed(findings, candidate.line));
    let rows = features::measure(findings, &scene, &candidates);
    let by_rules = rows.iter().position(|row| row.is_prior_choice).map(|index| &candidates[index]);
    let ranking = rank::rank(Model::built_in(), rows, outcome == Outcome::Failed);
    let Some((best, confidence)) = choose(findings, &scene, &candidates, &ranking, by_rules) else { return Vec::new() };

    let describer = Describer { findings, scene: &scene };
    let probe = probe::find(findings.store, best.line);
    let mut causes = vec![Cause { confidence, probe, ..describer.describe(&best, reason(&best, outcome)) }];
    for (other, reason) in others::choose(findings, &best, &candidates, &ranking.suspects) {
        causes.push(describer.describe(&other, reason));
    }
    causes
}

fn choose(
    findings: &Findings,
    scene: &Scene,
    candidates: &[Candidate],
    ranking: &Ranking,
    by_rules: Option<&Candidate>,
) -> Option<(Candidate, Confidence)> {
    if let Some(error) = users_error(findings, scene) {
        return Some((error, Confidence::High));
    }
    let Some(suspect) = ranking.suspects.first() else {
        // Nothing was printed but the report of failure.
        let line = findings.store.lines(scene.report?..scene.report? + 1).next()?;
        return Some((Candidate::of_line(findings.store, &line, Words::of(line.message())), Confidence::Low));
    };
    let mut best = &candidates[suspect.index];
    // Between lines that say nothing of trouble the ranking has little to go by, and the last is the best guess.
    if !best.is_complaint()
        && let Some(last) = by_rules.filter(|choice| !choice.is_complaint())
    {
        best = last;
    }
    let confidence = if suspect.is_sure { Confidence::High } else { Confidence::Low };
    ranking.looks_failed().then(|| (best.clone(), confidence))
}

/// The first error that a user's own format reports in a phase that failed. The user knows better than any ranking.
fn users_error(findings: &Findings, scene: &Scene) -> Option<Candidate> {
    let Findings { evidence, phases, judgement, .. } = findings;
    let is_users = |error: &&Diagnostic| evidence.rules[error.rule].is_users;
    let reported = judgement.standing.first().map(|failure| failure.phase);
    let is_in_failed_phase = |error: &&Diagnostic| {
        let phase = phases.at(error.line);
        reported.is_none_or(|reported| reported == phase) || phases.contains(scene.phase, phase)
    };
    let mut errors = findings.errors.iter().filter(is_users).filter(is_in_failed_phase);
    errors.find_map(|error| Candidate::of_diagnostic(findings.store, error))
}

fn reason(cause: &Candidate, outcome: Outcome) -> Reason {
    if outcome == Outcome::Unknown {
        Reason::NoVerdict
    } else if cause.weight() >= Some(Weight::Likely) {
        Reason::FirstError
    } else if cause.is_complaint() {
        Reason::NearestComplaint
    } else {
        Reason::LastOutput
    }
}
