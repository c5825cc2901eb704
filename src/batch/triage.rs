//! Many logs, sorted by cause.

use serde::{Deserialize, Serialize};

use super::digest::Failure;
use crate::outline::Outcome;
use crate::rules::Kind;

/// The builds of a batch, sorted by cause. All lists of numbers are indices into `jobs`. Each job is in exactly one of
/// a group's `logs` or `blocked`, `cancelled`, `unknown` and `succeeded`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Triage {
    /// Every build, in the order of their names.
    pub jobs: Vec<Job>,
    /// The causes, those that stop most builds first.
    pub groups: Vec<Group>,
    /// Stopped from outside while another job failed. If none did, they are a group.
    pub cancelled: Vec<usize>,
    /// Without a verdict.
    pub unknown: Vec<usize>,
    /// Those that succeeded.
    pub succeeded: Vec<usize>,
    /// The tests that fail in most jobs, those first.
    pub tests: Vec<TestRow>,
    /// How many more tests fail.
    pub more_tests: usize,
    /// Files that could not be read.
    pub unread: Vec<Omitted>,
    /// Files that need not be read.
    pub set_aside: Vec<Omitted>,
    /// What may be missing, apart from any one file.
    pub notices: Vec<String>,
    /// How many files are still to be read.
    pub pending: usize,
}

/// One build, which may have several files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// The file to open, as [`Batch::find`](super::Batch::find) takes it.
    pub name: String,
    /// A short name that no other job has: the package, or the job without its number.
    pub label: String,
    /// The verdict.
    pub outcome: Outcome,
    /// Its own cause.
    pub cause: Option<Failure>,
    /// How many builds of its group wait for it, through any number of steps.
    pub blocks: usize,
    /// Its other files.
    pub related: Vec<String>,
    /// What could not be read of its files.
    pub notices: Vec<String>,
}

/// The failures that have one cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// For links: hex digits that depend on the cause alone, and hold no text.
    pub id: String,
    /// What went wrong.
    pub headline: String,
    /// What kind of failure it is.
    pub kind: Kind,
    /// The source file and line, if all its logs name the same.
    pub place: Option<String>,
    /// Whether the cause is a guess in all its logs.
    pub is_guess: bool,
    /// Whether the machine is probably at fault, and not what was built.
    pub is_machines: bool,
    /// If its builds lack a package for which no failure here is to blame, what is known of that package's build.
    pub lacked: Option<Origin>,
    /// What its jobs share, as in `only on 3.13`.
    pub shared: Option<String>,
    /// The builds that failed this way. There is at least one, and those that block most come first.
    pub logs: Vec<usize>,
    /// The builds that only lack what these should have made, through any number of steps. Each comes
    /// after the one that it waits for.
    pub blocked: Vec<Blocked>,
}

/// What a batch knows of the build of a package that is lacked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// It has no log here.
    NoLog,
    /// This job builds it, and did not fail by itself.
    Job(usize),
    /// The group's builds lack each other's products.
    Cycle,
}

/// A build that waits for another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blocked {
    /// The one that waits.
    pub job: usize,
    /// The one that it waits for, which is in the same group.
    pub waits_for: usize,
}

/// A test, and where it fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestRow {
    /// As its runner spells it.
    pub name: String,
    /// The jobs in which it fails.
    pub jobs: Vec<usize>,
    /// What those share, as in `only on 3.13`.
    pub shared: Option<String>,
}

/// A file that is in no job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Omitted {
    /// Its path, through any archives.
    pub name: String,
    /// Why it was not read.
    pub reason: String,
}

impl Triage {
    /// How many builds failed, by themselves or for want of another. Cancelled ones do not count.
    pub fn failed(&self) -> usize {
        self.groups.iter().map(Group::stopped).sum()
    }

    /// How many builds only wait for another.
    pub fn blocked(&self) -> usize {
        self.groups.iter().map(|group| group.blocked.len()).sum()
    }

    /// The verdict on all of them. Success needs every file to have been read.
    pub fn outcome(&self) -> Outcome {
        let is_whole = self.pending == 0 && self.unread.is_empty() && self.notices.is_empty();
        if !self.groups.is_empty() {
            Outcome::Failed
        } else if is_whole && self.unknown.is_empty() && !self.succeeded.is_empty() {
            Outcome::Succeeded
        } else {
            Outcome::Unknown
        }
    }

    /// The job that a file belongs to.
    pub fn job_of(&self, name: &str) -> Option<&Job> {
        self.jobs.iter().find(|job| job.name == name || job.related.iter().any(|related| related == name))
    }
}

impl Group {
    /// How many builds it stops.
    pub fn stopped(&self) -> usize {
        self.logs.len() + self.blocked.len()
    }
}
