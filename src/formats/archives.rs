//! The files that CI services, builders and archivers put in an archive or a folder beside the logs.

use foldhash::{HashMap, HashSet};

use super::jobs::{folder_and_stem, numbered};

/// What a file is to the files around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// As far as its name tells.
    Log,
    /// A further log of the build whose main log is the file at the index `main`.
    Beside {
        main: usize,
    },
    /// A step of the job whose whole log is the file at the index `whole`.
    StepOf {
        whole: usize,
        /// Whether the steps add up to that log, so that they are surely the same text.
        adds_up: bool,
    },
    NoJobsLog,
}

/// The files of one job in GitHub's or Azure's download: `N_JOB.txt`, and again step by step in the folder `JOB`.
#[derive(Default)]
struct Job {
    /// Each with its number.
    wholes: Vec<(i64, usize)>,
    steps: Vec<usize>,
    /// `JOB/system.txt`, in which GitHub tells how it found a runner.
    system: Option<usize>,
}

/// The logs that mock and Copr write of one build, the one with the verdict first.
const MOCK_LOGS: [&str; 4] = ["builder-live", "build", "mock_output", "root"];
const MOCK_BOOKKEEPING: [&str; 5] = ["state", "hw_info", "installed_pkgs", "available_pkgs", "backend"];
const FIRST_STEPS: [&str; 2] = ["1_Set up job.txt", "1_Initialize job.txt"];

/// Takes each file's path and size, in the order of their numbers.
pub fn parts(files: &[(&str, u64)]) -> Vec<Part> {
    let mut parts: Vec<_> =
        files.iter().map(|(path, _)| if is_no_log(path) { Part::NoJobsLog } else { Part::Log }).collect();
    for job in jobs(files) {
        job.mark(files, &mut parts);
    }
    mark_mock_results(files, &mut parts);
    parts
}

/// A numbered file may be a whole job or a step, so it is listed as both. A job with only one of the two stays as it is.
fn jobs(files: &[(&str, u64)]) -> impl Iterator<Item = Job> {
    let mut jobs = HashMap::<(&str, &str), Job>::default();
    for (index, (path, _)) in files.iter().enumerate().filter(|(_, (path, _))| path.ends_with(".txt")) {
        let (folder, stem) = folder_and_stem(path);
        let around = folder.rsplit_once('/').unwrap_or(("", folder));
        if let Some((number, name)) = numbered(stem) {
            jobs.entry((folder, name)).or_default().wholes.push((number, index));
            jobs.entry(around).or_default().steps.push(index);
        } else if stem == "system" {
            jobs.entry(around).or_default().system = Some(index);
        }
    }
    jobs.into_values()
}

impl Job {
    fn mark(&self, files: &[(&str, u64)], parts: &mut [Part]) {
        /// Each step's file has a byte-order mark of its own, and may end its last line differently.
        const SLACK_BYTES: u64 = 8;
        let steps_bytes: u64 =
            self.steps.iter().fold(0, |sum, &step| files[step].1.saturating_sub(SLACK_BYTES).saturating_add(sum));
        let whole = self.wholes.iter().max().map(|&(_, index)| index).filter(|&index| files[index].1 >= steps_bytes);
        let most_bytes = steps_bytes.saturating_add(2 * SLACK_BYTES * self.steps.len() as u64);
        let adds_up =
            |whole: usize| files[whole].1 <= most_bytes.saturating_add(self.system.map_or(0, |system| files[system].1));
        let starts_job = |&step: &usize| FIRST_STEPS.iter().any(|name| files[step].0.ends_with(name));
        let last_step = self.steps.last().filter(|_| self.steps.iter().any(starts_job));
        for &step in &self.steps {
            match (whole, last_step) {
                _ if parts[step] != Part::Log => {}
                (Some(whole), _) => parts[step] = Part::StepOf { whole, adds_up: adds_up(whole) },
                (None, Some(&main)) if main != step => parts[step] = Part::Beside { main },
                _ => {}
            }
        }
        // Older runs have their whole logs under negative numbers, and newer ones a stub beside the log.
        for &(number, index) in &self.wholes {
            if number < 0 && whole != Some(index) {
                parts[index] = Part::NoJobsLog;
            }
        }
        if let Some(system) = self.system.filter(|_| !self.wholes.is_empty() || !self.steps.is_empty()) {
            parts[system] = Part::NoJobsLog;
        }
    }
}

fn mark_mock_results(files: &[(&str, u64)], parts: &mut [Part]) {
    let rank = |stem| MOCK_LOGS.iter().position(|name| *name == stem);
    let mut mains = HashMap::<&str, (usize, usize)>::default();
    // Any program may write a `build.log`, so it takes one of the others to show that a folder is mock's.
    let mut folders = HashSet::default();
    for (index, (path, _)) in files.iter().enumerate() {
        let (folder, stem) = folder_and_stem(path);
        if let Some(rank) = rank(stem) {
            let main = mains.entry(folder).or_insert((rank, index));
            *main = (rank, index).min(*main);
            folders.extend((stem != "build").then_some(folder));
        }
    }
    for (index, (path, _)) in files.iter().enumerate() {
        let (folder, stem) = folder_and_stem(path);
        match mains.get(folder).filter(|_| folders.contains(folder)) {
            Some(&(_, main)) if main != index && rank(stem).is_some() => parts[index] = Part::Beside { main },
            Some(_) if MOCK_BOOKKEEPING.contains(&stem) => parts[index] = Part::NoJobsLog,
            _ => {}
        }
    }
}

fn is_no_log(path: &str) -> bool {
    const PRODUCTS: &str = "deb udeb ddeb dsc changes buildinfo rpm spec ipk";
    const SOURCES: [&str; 3] = [".orig.tar.", ".debian.tar.", ".pkg.tar."];
    const FOLDERS: [&str; 3] = ["Agent Diagnostic Logs", "__MACOSX", ".git"];
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_azures = ["azure-pipelines-expanded.yaml", "initializeLog.txt"].contains(&name);
    let is_finders = name == ".DS_Store" || name.starts_with("._");
    let is_bitbakes = name.starts_with("run.do_") || name == "log.task_order";
    let is_package =
        PRODUCTS.split(' ').any(|product| product == extension) || SOURCES.iter().any(|source| name.contains(source));
    is_azures || is_finders || is_bitbakes || is_package || folder.split('/').any(|folder| FOLDERS.contains(&folder))
}
