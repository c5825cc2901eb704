//! Which phases show in the tree beside the log.

use foldhash::HashMap;

use crate::evidence::ROOT;
use crate::outline::{Outcome, Phases};

/// Branches start open, level by level, while the tree stays about this short.
const COMFORTABLE_ITEMS: usize = 30;

#[derive(Default)]
pub struct Branches {
    open: Vec<bool>,
    /// What the reader chose, which holds while the log grows.
    chosen: HashMap<usize, bool>,
    /// Each phase that shows, with its depth and its place among its siblings.
    pub items: Vec<(usize, u32, u32)>,
}

impl Branches {
    /// Opens the way to every failure and to where a cut-off log ends. If all passed, it opens as much as fits.
    pub fn update(&mut self, phases: &Phases) {
        let mut open: Vec<_> = phases.all.iter().map(|phase| phase.status != Outcome::Succeeded).collect();
        let has_trouble = phases.all[ROOT].children.iter().any(|&phase| open[phase]);
        let mut level = if has_trouble { Vec::new() } else { phases.all[ROOT].children.clone() };
        let mut shown = level.len();
        while !level.is_empty() {
            let next: Vec<_> = level.iter().flat_map(|&phase| &phases.all[phase].children).copied().collect();
            shown += next.len();
            if shown > COMFORTABLE_ITEMS {
                break;
            }
            for &phase in &level {
                open[phase] = true;
            }
            level = next;
        }
        self.open = open;
        self.items.clear();
        self.list(phases, ROOT, 0);
    }

    pub fn is_open(&self, phase: usize) -> bool {
        self.chosen.get(&phase).copied().unwrap_or(self.open.get(phase) == Some(&true))
    }

    pub fn toggle(&mut self, phases: &Phases, phase: usize) {
        self.chosen.insert(phase, !self.is_open(phase));
        self.items.clear();
        self.list(phases, ROOT, 0);
    }

    fn list(&mut self, phases: &Phases, parent: usize, depth: u32) {
        for (position, &child) in (1..).zip(&phases.all[parent].children) {
            self.items.push((child, depth, position));
            if self.is_open(child) {
                self.list(phases, child, depth + 1);
            }
        }
    }
}
