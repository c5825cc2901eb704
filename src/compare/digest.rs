//! A log, reduced for comparing.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::change::{Change, Direction, Subject};
use super::inventory::Inventory;
use crate::gist::{self, Keep};
use crate::log::Log;
use crate::store::Role;

/// A line without words is never a difference.
pub const BLANK: u64 = 0;

#[derive(Default)]
pub struct Digest {
    /// By line number.
    pub gists: Vec<u64>,
    /// The first line with each gist.
    pub known: HashMap<u64, u32>,
    pub inventory: Inventory,
}

impl Digest {
    pub fn new(log: &Log) -> Self {
        let mut digest = Self { gists: vec![BLANK; log.line_count() as usize + 1], ..Self::default() };
        // Long logs repeat themselves, and hashing a line as it stands is several times quicker than finding its gist.
        let (hasher, mut seen) = (foldhash::fast::FixedState::default(), HashMap::default());
        let mut first_lines = Vec::new();
        let mut matcher = log.rules().matcher(false);
        for line in log.store().lines(1..u32::MAX) {
            let message = line.message();
            digest.gists[line.number() as usize] = *seen.entry(hasher.hash_one(message)).or_insert_with(|| {
                // Figures are no difference, except in a package's version.
                let package = digest.inventory.take(&mut matcher, &line, message);
                // An exit status or a count of failures is what such a line is about.
                let keep =
                    if matches!(line.role(), Role::Error | Role::Consequence) { Keep::Figures } else { Keep::Names };
                first_lines.push(line.number());
                package.map_or_else(|| gist::of(message, keep), |package| hasher.hash_one(package))
            });
        }
        // The two tables may each be larger than the log's other findings, so they are not held at once.
        drop(seen);
        digest.known = first_lines.iter().rev().map(|&line| (digest.gists[line as usize], line)).collect();
        digest
    }

    /// Whether this log never printed what the other's line says.
    pub fn lacks(&self, other: &Self, line: u32) -> bool {
        let gist = other.gists[line as usize];
        gist != BLANK && !self.known.contains_key(&gist)
    }
}

/// Makes differences of the lines that give a changed setting. Their gists are alike if only a figure or folder changed.
pub fn tell_apart(good: &mut Digest, bad: &mut Digest, change: &Change) {
    if change.change != Direction::Changed {
        return;
    }
    let (before, after) = (&good.inventory, &bad.inventory);
    let (before, after) = match change.kind {
        Subject::Variable => (&before.variables[&change.name], &after.variables[&change.name]),
        Subject::Check => (&before.checks[&change.name], &after.checks[&change.name]),
        Subject::Package | Subject::Flag => return,
    };
    for (gists, values, others) in [(&mut good.gists, before, after), (&mut bad.gists, after, before)] {
        for value in values.iter().filter(|value| !value.is_among(others)) {
            gists[value.line as usize] = foldhash::fast::FixedState::default().hash_one((&change.name, &value.text));
        }
    }
}
