//! Which builds only wait for another, and for which cause in the end.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::digest::Urgency;
use super::jobs::Joined;
use super::packages::{self, Lack};
use super::triage::Blocked;

/// Who makes what, and who waits for whom. Builds are known by their indices.
pub struct Dependencies<'a> {
    builds: &'a [Joined<'a>],
    /// By the key of a product or source, for any target and for each architecture.
    makers: HashMap<(u64, Option<&'a str>), usize>,
    /// For each build, the failed builds whose products it lacks.
    awaited: Vec<Vec<usize>>,
    /// The reverse.
    waiters: Vec<Vec<usize>>,
}

impl<'a> Dependencies<'a> {
    pub fn new(builds: &'a [Joined<'a>]) -> Self {
        let none = vec![Vec::new(); builds.len()];
        let mut dependencies = Self { builds, makers: HashMap::default(), awaited: none.clone(), waiters: none };
        if builds.iter().any(|build| !build.digest.lacks.is_empty()) {
            dependencies.index_makers();
            dependencies.link();
        }
        dependencies
    }

    /// Of several builds of one package, one that failed is the one to wait for.
    fn index_makers(&mut self) {
        for (index, build) in self.builds.iter().enumerate() {
            let [arch, _] = build.target();
            for key in build.digest.makes.iter().copied().chain([packages::key(build.package())]) {
                for arch in [None, arch] {
                    let maker = self.makers.entry((key, arch)).or_insert(index);
                    if build.digest.urgency() < self.builds[*maker].digest.urgency() {
                        *maker = index;
                    }
                }
            }
        }
    }

    fn link(&mut self) {
        for (index, build) in self.builds.iter().enumerate() {
            for lack in &build.digest.lacks {
                if let Some(maker) = self.maker(index, lack)
                    && self.builds[maker].digest.urgency() < Urgency::Cancelled
                {
                    self.awaited[index].push(maker);
                    self.waiters[maker].push(index);
                }
            }
        }
    }

    /// The other build that should have made what `build` lacks, for the same architecture if there is one.
    pub fn maker(&self, build: usize, lack: &Lack) -> Option<usize> {
        let [arch, _] = self.builds[build].target();
        let mut makers = [&lack.key]
            .into_iter()
            .chain(&lack.sources)
            .filter_map(|&key| self.makers.get(&(key, arch)).or_else(|| self.makers.get(&(key, None))).copied());
        makers.find(|&maker| maker != build)
    }

    pub fn is_waiting(&self, build: usize) -> bool {
        !self.awaited[build].is_empty()
    }

    /// The builds that wait for `roots`, nearest first, apart from those that are `claimed`. They are claimed in turn.
    pub fn claim(&self, roots: &[usize], claimed: &mut [bool]) -> Vec<Blocked> {
        for &root in roots {
            claimed[root] = true;
        }
        let (mut blocked, mut queue) = (Vec::new(), VecDeque::from(roots.to_vec()));
        while let Some(waits_for) = queue.pop_front() {
            for &job in &self.waiters[waits_for] {
                if !std::mem::replace(&mut claimed[job], true) {
                    blocked.push(Blocked { job, waits_for });
                    queue.push_back(job);
                }
            }
        }
        blocked
    }

    /// The ring of builds that `build` waits for, in order. It must wait for no failure of another kind.
    pub fn cycle_behind(&self, mut build: usize) -> Vec<usize> {
        let (mut path, mut places) = (Vec::new(), HashMap::<usize, usize>::default());
        while *places.entry(build).or_insert(path.len()) == path.len() {
            path.push(build);
            build = self.awaited[build][0];
        }
        let mut cycle = path.split_off(places[&build]);
        cycle.sort_unstable();
        cycle
    }
}
