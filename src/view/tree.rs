//! Which phases show in the tree beside the log.

use crate::analysis::ROOT;
use crate::outline::Phases;
use crate::summary::Outcome;

/// Branches start open, level by level, while the tree stays about this short.
const COMFORTABLE_ITEMS: usize = 30;

#[derive(Default)]
pub struct Branches {
    open: Vec<bool>,
    /// Each phase that shows, with its depth and its place among its siblings.
    pub items: Vec<(usize, u32, u32)>,
}

impl Branches {
    /// Opens the way to every failure, to where a cut-off log ends, and as much else as fits.
    pub fn initial(phases: &Phases) -> Self {
        let mut open: Vec<_> = phases.all.iter().map(|phase| phase.status != Outcome::Succeeded).collect();
        let mut level = phases.all[ROOT].children.clone();
        let mut shown = level.len();
        while !level.is_empty() {
            let next: Vec<_> = level.iter().flat_map(|&phase| &phases.all[phase].children).copied().collect();
            shown += next.len();
            if shown > COMFORTABLE_ITEMS {
                break;
            }
            level.iter().for_each(|&phase| open[phase] = true);
            level = next;
        }
        let mut branches = Self { open, items: Vec::new() };
        branches.list(phases, ROOT, 0);
        branches
    }

    pub fn is_open(&self, phase: usize) -> bool {
        self.open[phase]
    }

    pub fn toggle(&mut self, phases: &Phases, phase: usize) {
        self.open[phase] ^= true;
        self.items.clear();
        self.list(phases, ROOT, 0);
    }

    fn list(&mut self, phases: &Phases, parent: usize, depth: u32) {
        for (position, &child) in (1..).zip(&phases.all[parent].children) {
            self.items.push((child, depth, position));
            if self.open[child] {
                self.list(phases, child, depth + 1);
            }
        }
    }
}
