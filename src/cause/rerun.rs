//! Finds the command that runs a cause's task again.

use crate::evidence::Shape;
use crate::formats::reruns::{RERUNS, Rerun, Side};
use crate::outline::Findings;
use crate::rules::{Layer, MAX_MATCH_BYTES};
use crate::store::Line;

pub fn of_task(findings: &Findings, line: u32) -> Option<String> {
    let Findings { evidence, phases, store, .. } = findings;
    // A task beside it, or another step of the job, may have failed too.
    let is_apart = |&phase: &usize| {
        let node = &evidence.tree.nodes[phase];
        let is_job_step = node.format.is_some_and(|format| format.layer == Layer::Service && !format.name.is_empty());
        node.shape == Shape::Task || (is_job_step && !matches!(node.shape, Shape::Activity(_)))
    };
    let task_at = |line: u32| phases.lineage(phases.at(line)).find(is_apart);
    let task = task_at(line);
    let path = phases.path(phases.at(line));
    let is_shown = |rerun: &&Rerun| evidence.formats.iter().any(|format| format.name == rerun.format);
    RERUNS.iter().filter(is_shown).find_map(|rerun| {
        let command = |near: Line| {
            let text = (task_at(near.number()) == task).then(|| near.message())?;
            rerun.command_for(&text[..text.floor_char_boundary(MAX_MATCH_BYTES)], &path)
        };
        match rerun.side {
            Side::Above(reach) => store.lines(line.saturating_sub(reach)..line + 1).rev().find_map(command),
            Side::Below(reach) => store.lines(line..line.saturating_add(reach)).find_map(command),
        }
    })
}
