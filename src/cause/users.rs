//! What a user's format says about a cause.

use super::found::Cause;
use super::headline;
use crate::log::Log;
use crate::outline::Findings;

/// Adds what the user's rules say of the cause's line, or else of a failure that it led to.
pub fn annotate(cause: &mut Cause, log: &Log) {
    let mut lines = [cause.line].into_iter().chain(cause.chain.iter().map(|quote| quote.line));
    cause.advice = lines.find_map(|line| {
        let line = log.store().line(line);
        let (found, fields) = log.match_users_rule(line.message())?;
        Some(fields.expand(found.rule.advice.as_ref()?).into())
    });
    let line = log.store().line(cause.line);
    let Some((_, fields)) = log.match_users_rule(line.message()) else { return };
    if let Some(message) = fields.get("message") {
        cause.headline = headline::of_message(message);
    }
    if let Some(file) = fields.get("file") {
        cause.file = Some(file.into());
        cause.file_line = fields.get("line").and_then(|line| line.parse().ok());
    }
}

/// Whether a line is in a phase that a user's format has called passed.
pub fn has_passed(findings: &Findings, line: u32) -> bool {
    let Findings { evidence, phases, judgement, .. } = findings;
    let is_users =
        |phase: usize| evidence.tree.nodes[phase].format.is_some_and(|format| evidence.rules.is_users(format));
    phases.lineage(phases.at(line)).any(|phase| judgement.passed[phase] && is_users(phase))
}
