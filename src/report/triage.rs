//! A triage in words, the same on the page and in the command.

use super::wording::{counted, grouped};
use crate::batch::{Group, Job, Origin, Triage};
use crate::outline::Outcome;

impl Triage {
    /// `155 of 251 failed`, `All 96 succeeded`.
    pub fn heading(&self) -> String {
        let count = |count: usize| grouped(count as u64);
        let all = count(self.jobs.len());
        match self.outcome() {
            Outcome::Failed => format!("{} of {all} failed", count(self.failed())),
            Outcome::Succeeded if self.jobs.len() > 1 => format!("All {all} succeeded"),
            _ if self.succeeded.is_empty() => format!("{} without a verdict", counted(self.jobs.len() as u64, "log")),
            _ => format!("{} of {all} succeeded", count(self.succeeded.len())),
        }
    }

    /// What is said beside the heading: `3 causes`, `150 builds only wait for another`.
    pub fn facts(&self) -> Vec<String> {
        let (blocked, unread) = (self.blocked() as u64, self.unread.len() as u64);
        let unknown = if self.unknown.len() == self.jobs.len() { 0 } else { self.unknown.len() as u64 };
        let (causes, cancelled, pending) = (self.groups.len() as u64, self.cancelled.len() as u64, self.pending as u64);
        let waits = if blocked == 1 { "waits" } else { "wait" };
        let facts = [
            (causes, counted(causes, "cause")),
            (blocked, format!("{} only {waits} for another", counted(blocked, "build"))),
            (cancelled, format!("{} cancelled", grouped(cancelled))),
            (unknown, format!("{} without a verdict", grouped(unknown))),
            (unread, format!("{} not read", counted(unread, "file"))),
            (pending, format!("{} still to read", grouped(pending))),
        ];
        facts.into_iter().filter(|(count, _)| *count > 0).map(|(_, fact)| fact).collect()
    }

    /// What is said under a group's headline: its kind, its place, whose fault it is and what its jobs share.
    pub fn facts_of(&self, group: &Group) -> Vec<String> {
        let origin = group.lacked.and_then(|origin| match origin {
            Origin::NoLog => Some("no log of it here".into()),
            Origin::Job(job) => Some(match self.jobs[job].outcome {
                Outcome::Succeeded => format!("though {} succeeded", self.jobs[job].label),
                _ => format!("{} did not finish", self.jobs[job].label),
            }),
            Origin::Cycle => None,
        });
        let facts = [
            Some(group.kind.label().into()),
            group.is_guess.then(|| "a guess".into()),
            group.place.clone(),
            group.is_machines.then(|| "probably the machine's, not the code's".into()),
            origin,
            group.shared.clone(),
        ];
        facts.into_iter().flatten().collect()
    }
}

impl Job {
    /// Its label, and if it is not the only log of its `group`, how many it blocks: `frob (blocks 149)`.
    pub fn label_in(&self, group: &Group) -> String {
        match self.blocks {
            count @ 1.. if group.logs.len() > 1 => format!("{} (blocks {})", self.label, grouped(count as u64)),
            _ => self.label.clone(),
        }
    }
}

impl Group {
    /// `blocks 149 more`.
    pub fn blocks(&self) -> Option<String> {
        (!self.blocked.is_empty()).then(|| format!("blocks {} more", grouped(self.blocked.len() as u64)))
    }
}
