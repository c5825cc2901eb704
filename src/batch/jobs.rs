//! Joins the files of one build, and names each build.

use foldhash::HashMap;

use super::digest::{Digest, Urgency};
use super::triage::Job;
use crate::formats::jobs::{folder_and_stem, job_name, numbered, package_name};

/// A file that has been read as a log.
pub struct ReadLog<'a> {
    /// Its place in the batch.
    pub index: usize,
    pub name: &'a str,
    /// The place of its build's main log, where the names tell that this is another file.
    pub main: Option<usize>,
    pub digest: &'a Digest,
}

/// The logs of one build.
pub struct Joined<'a> {
    /// The one that speaks for it comes first.
    logs: Vec<&'a ReadLog<'a>>,
    /// What its files call it.
    pub name: &'a str,
    /// What the first log says.
    pub digest: &'a Digest,
}

/// The builds, in the order of their first logs.
pub fn join<'a>(logs: &'a [ReadLog<'a>]) -> Vec<Joined<'a>> {
    let named_by = naming_logs(logs);
    let (mut builds, mut places) = (Vec::<(usize, Vec<&ReadLog>)>::new(), HashMap::<usize, usize>::default());
    for log in logs {
        let main = log.main.or(named_by.get(&log.index).copied()).unwrap_or(log.index);
        let place = *places.entry(main).or_insert(builds.len());
        if place == builds.len() {
            builds.push((main, Vec::new()));
        }
        builds[place].1.push(log);
    }
    builds.into_iter().map(|(main, logs)| Joined::new(main, logs)).collect()
}

/// For each log whose path another log prints, that other's build.
fn naming_logs<'a>(logs: &[ReadLog<'a>]) -> HashMap<usize, usize> {
    /// A file's own name has a process id. Its folders tell which is meant where two have the same.
    const MAX_FOLDERS: usize = 3;
    let endings = |path: &'a str| (0..=MAX_FOLDERS).rev().map(move |folders| ending(path, folders));
    let mut namers = HashMap::<&str, Option<usize>>::default();
    for log in logs {
        let build = Some(log.main.unwrap_or(log.index));
        for ending in log.digest.named_logs.iter().flat_map(|path| endings(path.as_str())) {
            let namer = namers.entry(ending).or_insert(build);
            *namer = namer.filter(|_| *namer == build);
        }
    }
    let namer = |log: &ReadLog<'a>| Some((log.index, (*endings(log.name).find_map(|ending| namers.get(ending))?)?));
    logs.iter().filter(|log| !namers.is_empty() && log.digest.named_logs.is_empty()).filter_map(namer).collect()
}

fn ending(path: &str, folders: usize) -> &str {
    path.rmatch_indices('/').nth(folders).map_or(path, |(at, _)| &path[at + 1..])
}

impl<'a> Joined<'a> {
    /// A failure in any file is the build's, but only the main log can say that it succeeded.
    fn new(main: usize, mut logs: Vec<&'a ReadLog<'a>>) -> Self {
        let telling = |log: &ReadLog| {
            let is_vague = log.digest.cause.as_ref().is_none_or(|cause| cause.is_guess);
            match log.digest.urgency() {
                Urgency::Lacking => (Urgency::Failed, false, false),
                Urgency::Unknown | Urgency::Succeeded => (Urgency::Unknown, false, log.index != main),
                urgency => (urgency, is_vague, log.index != main),
            }
        };
        let path = logs.iter().find(|log| log.index == main).unwrap_or(&logs[0]).name;
        let is_in_steps = logs.len() > 1 && logs.iter().all(|log| is_step_beside(log.name, path));
        let name = if is_in_steps { ending(folder_and_stem(path).0, 0) } else { job_name(path) };
        let first = (0..logs.len()).min_by_key(|&at| telling(logs[at])).unwrap_or_default();
        logs[..=first].rotate_right(1);
        Self { digest: logs[0].digest, logs, name }
    }

    /// The source package, as a log or else the files' names give it.
    pub fn package(&self) -> &'a str {
        self.stated_package().unwrap_or_else(|| package_name(self.name))
    }

    pub fn stated_package(&self) -> Option<&'a str> {
        self.logs.iter().find_map(|log| log.digest.package.as_deref())
    }

    /// The architecture and the distribution.
    pub fn target(&self) -> [Option<&'a str>; 2] {
        let arch = self.logs.iter().find_map(|log| log.digest.arch.as_deref());
        [arch, self.logs.iter().find_map(|log| log.digest.distribution.as_deref())]
    }

    /// What it may be called, shortest first.
    fn label(&self, level: Level) -> String {
        let short = self.stated_package().filter(|package| self.logs[0].name.contains(package)).unwrap_or(self.name);
        match (level, self.target()) {
            (Level::Short, _) | (Level::WithArch, [None, _]) => short.into(),
            (Level::WithArch, [Some(arch), _]) => format!("{short} ({arch})"),
            (Level::Job, _) => self.name.into(),
            (Level::Path, _) => self.logs[0].name.into(),
        }
    }
}

fn is_step_beside(path: &str, other: &str) -> bool {
    let (folder, stem) = folder_and_stem(path);
    folder == folder_and_stem(other).0 && numbered(stem).is_some()
}

#[derive(Clone, Copy)]
enum Level {
    Short,
    WithArch,
    Job,
    Path,
}

/// Each build under the shortest label that tells it from the others.
pub fn describe(builds: &[Joined]) -> Vec<Job> {
    let mut labels: Vec<_> = builds.iter().map(|build| build.label(Level::Short)).collect();
    for level in [Level::WithArch, Level::Job, Level::Path] {
        let mut counts = HashMap::<&str, usize>::default();
        for label in &labels {
            *counts.entry(label).or_default() += 1;
        }
        let repeated: Vec<_> = (0..labels.len()).filter(|&index| counts[labels[index].as_str()] > 1).collect();
        for index in repeated {
            labels[index] = builds[index].label(level);
        }
    }
    let job = |(build, label): (&Joined, String)| Job {
        name: build.logs[0].name.into(),
        label,
        outcome: build.digest.outcome,
        cause: build.digest.cause.clone(),
        blocks: 0,
        related: build.logs[1..].iter().map(|log| log.name.into()).collect(),
        notices: build.logs.iter().flat_map(|log| log.digest.notices.iter().cloned()).collect(),
    };
    builds.iter().zip(labels).map(job).collect()
}
