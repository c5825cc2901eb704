//! Hands out the files to read, and keeps what became of each.

use std::collections::VecDeque;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::digest::{Digest, Urgency};
use super::grouping;
use super::jobs::ReadLog;
use super::triage::{Omitted, Triage};
use crate::error::{Error, MAX_MEMBERS};
use crate::formats::archives::{self, Part};
use crate::formats::jobs::{folder_and_stem, job_name, lasting_name, numbered};
use crate::input::unpack::Entry;
use crate::outline::Outcome;
use crate::text::grouped;

/// Of more files than this that could not be read whole, the rest are only counted.
const MAX_NOTICES: usize = 10;

/// `H` is whatever its owner needs to open a file.
#[derive(Clone)]
pub struct Batch<H> {
    handles: Vec<H>,
    files: Vec<File>,
    by_name: HashMap<String, usize>,
    queue: VecDeque<usize>,
    counts: Counts,
    /// What is known to be missing, apart from any one file.
    notices: Vec<String>,
}

#[derive(Clone, Default)]
struct Counts {
    /// Files that came out of no archive.
    outermost: usize,
    /// Files that are waiting or being read.
    pending: usize,
    archives: usize,
    logs: usize,
}

#[derive(Clone)]
struct File {
    name: String,
    /// The index of the first file that was added with it, or with the archive that it came out of.
    added_with: usize,
    is_member: bool,
    /// The main log of its build, if that is another file.
    main: Option<usize>,
    /// The files that repeat its text, each with whether that is sure.
    repeats: Vec<(usize, bool)>,
    /// How many files have been given its name.
    namesakes: u32,
    state: State,
}

#[derive(Clone, PartialEq)]
enum State {
    /// Waiting or being read.
    Pending,
    /// Its members have taken its place. With why some may be missing.
    Archive(Option<String>),
    /// Read only if its main log, which has the same text, cannot be read whole. Where that is not sure, it is also
    /// read if that log shows no failure.
    Repeat,
    /// Read only if there is no other log.
    Spare,
    Link,
    Log(Box<Digest>),
    Unread(String),
}

/// One file of a batch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// Its path, through any archives.
    pub name: String,
    /// What became of it.
    pub fate: Fate,
}

/// What became of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    /// It was read, with this outcome and the headline of its cause.
    Log(Outcome, Option<String>),
    /// It could not be read, for this reason.
    Unread(String),
    /// It need not be read, for this reason.
    SetAside(String),
}

impl<H> Default for Batch<H> {
    fn default() -> Self {
        Self {
            handles: Vec::new(),
            files: Vec::new(),
            by_name: HashMap::default(),
            queue: VecDeque::new(),
            counts: Counts::default(),
            notices: Vec::new(),
        }
    }
}

impl<H> Batch<H> {
    /// Adds one file that the user named. All such files are added before any is read.
    pub fn add(&mut self, name: &str, handle: H) {
        self.add_all(vec![(Entry { name: name.into(), size: 0, is_link: false }, handle)]);
    }

    /// Adds the files of a folder, or files that were picked together, by their paths. As in an archive, those of one
    /// build act as one, and those that are no logs are set aside.
    pub fn add_all(&mut self, files: Vec<(Entry, H)>) {
        self.counts.outermost += files.len();
        self.push_all(files, None);
    }

    /// Notes that something is missing from the files.
    pub fn add_notice(&mut self, notice: String) {
        self.notices.push(notice);
    }

    /// Hands out the next file to open, once. `None` may only mean that others are still being read, which can bring
    /// more: see [`Self::pending`].
    pub fn next_unread(&mut self) -> Option<usize> {
        if self.counts.pending == 0 && self.counts.logs == 0 {
            self.wake_spares();
        }
        self.queue.pop_front()
    }

    /// Takes back a file that was handed out and not read.
    pub fn put_back(&mut self, index: usize) {
        self.queue.push_front(index);
    }

    /// How many files are waiting or being read. The batch is complete when this is 0 after [`Self::next_unread`] gave none.
    pub fn pending(&self) -> usize {
        self.counts.pending
    }

    /// Whether this file is the only log that there can be, so that it can be shown without being read first.
    pub fn is_only(&self, index: usize) -> bool {
        self.files.len() - self.counts.archives == 1 && !matches!(self.files[index].state, State::Archive(_))
    }

    /// Records that a file is a log.
    pub fn record_log(&mut self, index: usize, digest: Digest) {
        let (is_whole, has_failed) = (digest.notices.is_empty(), digest.outcome == Outcome::Failed);
        self.wake_repeats(index, |is_sure| !is_whole || !(is_sure || has_failed));
        self.counts.logs += 1;
        self.settle(index, State::Log(Box::new(digest)));
    }

    /// Records why a file cannot be read.
    pub fn record_fault(&mut self, index: usize, reason: String) {
        self.wake_repeats(index, |_| true);
        self.settle(index, State::Unread(reason));
    }

    /// Records that a file is an archive, and why some of its members may be missing.
    pub fn record_archive(&mut self, index: usize, members: Vec<(Entry, H)>, fault: Option<String>) {
        if members.is_empty() {
            return self.record_fault(index, fault.unwrap_or_else(|| Error::NoLog.to_string()));
        }
        if self.files.len() - self.counts.outermost + members.len() > MAX_MEMBERS {
            return self.record_fault(index, Error::TooManyMembers.to_string());
        }
        self.counts.archives += 1;
        self.push_all(members, Some(index));
        self.settle(index, State::Archive(fault));
    }

    /// The file with this name, or else the only one whose path ends in it.
    pub fn find(&self, name: &str) -> Option<usize> {
        let is_file = |index: &usize| !matches!(self.files[*index].state, State::Archive(_));
        self.by_name.get(name).copied().filter(is_file).or_else(|| {
            let ending = format!("/{name}");
            let mut found = (0..self.files.len()).filter(is_file).filter(|&index| self.name(index).ends_with(&ending));
            found.next().filter(|_| found.next().is_none())
        })
    }

    /// The log of the job that has the log `name` in another run, whatever their numbers, versions and dates.
    pub fn counterpart(&self, name: &str) -> Option<usize> {
        let (job, lasting) = (job_name(name), lasting_name(job_name(name)));
        let likeness = |file: &File| {
            let folders = folder_and_stem(name).0.rsplit('/').zip(folder_and_stem(&file.name).0.rsplit('/'));
            let shared_folders = folders.take_while(|(one, other)| one == other).count();
            let has_same_stem = folder_and_stem(name).1 == folder_and_stem(&file.name).1;
            (job_name(&file.name) == job, shared_folders, has_same_stem)
        };
        let is_candidate = |&index: &usize| {
            let File { name, state, .. } = &self.files[index];
            matches!(state, State::Log(_) | State::Pending | State::Repeat) && lasting_name(job_name(name)) == lasting
        };
        let best =
            self.in_order().into_iter().rev().filter(is_candidate).max_by_key(|&index| likeness(&self.files[index]))?;
        // Jobs that differ only in a figure, as in `test-3.9`, may be different ones.
        let namesakes = (0..self.files.len()).filter(is_candidate).filter(|&index| self.files[index].main.is_none());
        (job_name(self.name(best)) == job || namesakes.count() == 1).then_some(best)
    }

    /// The log to show: one that has the cause which stops most builds, or else the first without a verdict. Fails
    /// with why there is none.
    pub fn most_urgent(&self) -> Result<usize, String> {
        let triage = self.triage();
        if let Some(group) = triage.groups.first() {
            return Ok(self.by_name[&triage.jobs[group.logs[0]].name]);
        }
        let urgency = |index: usize| match &self.files[index].state {
            State::Log(digest) => Some((digest.urgency(), index)),
            State::Pending => Some((Urgency::Unknown, index)),
            _ => None,
        };
        let most_urgent = self.in_order().into_iter().filter_map(urgency).min_by_key(|&(urgency, _)| urgency);
        most_urgent.map(|(_, index)| index).ok_or_else(|| match &self.files[..] {
            [File { state: State::Unread(reason), .. }] => reason.clone(),
            [File { state: State::Archive(_), .. }, ..] => {
                [Error::NoLog.to_string()].into_iter().chain(self.notices_beside(None)).collect::<Vec<_>>().join("; ")
            }
            _ => self.notices_beside(None).join("; "),
        })
    }

    /// The logs that have been read so far, sorted by cause.
    pub fn triage(&self) -> Triage {
        let (mut logs, mut triage) = (Vec::new(), Triage { pending: self.pending(), ..Triage::default() });
        for index in self.in_order() {
            let File { name, main, state, .. } = &self.files[index];
            let omitted = |reason| Omitted { name: name.clone(), reason };
            match state {
                State::Log(digest) => logs.push(ReadLog { index, name, main: *main, digest }),
                _ => match self.fate(index) {
                    Some(Fate::Unread(reason)) => triage.unread.push(omitted(reason)),
                    Some(Fate::SetAside(reason)) => triage.set_aside.push(omitted(reason)),
                    _ => {}
                },
            }
        }
        triage.notices = self.general_notices();
        grouping::sort_by_cause(&logs, &mut triage);
        triage
    }

    /// A file's path, through any archives.
    pub fn name(&self, index: usize) -> &str {
        &self.files[index].name
    }

    /// What opens a file.
    pub fn handle(&self, index: usize) -> &H {
        &self.handles[index]
    }

    /// The files that have been read as logs, in order.
    pub fn logs(&self) -> Vec<usize> {
        self.in_order().into_iter().filter(|&index| self.digest(index).is_some()).collect()
    }

    /// What is kept of a file that has been read as a log.
    pub fn digest(&self, index: usize) -> Option<&Digest> {
        match &self.files[index].state {
            State::Log(digest) => Some(digest),
            _ => None,
        }
    }

    /// Every file but the archives: the logs, failed ones first, and then the others.
    pub fn listings(&self) -> Vec<Listing> {
        let mut indices = self.in_order();
        indices.sort_by_key(|&index| match &self.files[index].state {
            State::Log(digest) => (0, Some(digest.urgency())),
            State::Unread(_) => (1, None),
            _ => (2, None),
        });
        let listing = |index| Some(Listing { name: self.name(index).into(), fate: self.fate(index)? });
        indices.into_iter().filter_map(listing).collect()
    }

    /// What could not be read of all files but the one that is `shown`, which tells of itself.
    pub fn notices_beside(&self, shown: Option<usize>) -> Vec<String> {
        self.notices_of(&|index| Some(index) != shown)
    }

    /// What could not be read, apart from what the logs tell of themselves.
    pub fn left_out(&self) -> Vec<String> {
        self.notices_of(&|index| self.digest(index).is_none())
    }

    fn notices_of(&self, is_told: &dyn Fn(usize) -> bool) -> Vec<String> {
        let others = self.in_order().into_iter().filter(|&index| is_told(index)).map(|index| &self.files[index]);
        let mut of_files = others.filter_map(|file| match &file.state {
            State::Unread(reason) => Some(format!("could not read {}: {reason}", file.name)),
            State::Log(digest) => digest.notices.first().map(|notice| format!("in {}, {notice}", file.name)),
            _ => None,
        });
        let mut notices = self.general_notices();
        notices.extend(of_files.by_ref().take(MAX_NOTICES));
        match of_files.count() {
            0 => {}
            1 => notices.push("1 more file could not be read whole".into()),
            more => notices.push(format!("{} more files could not be read whole", grouped(more as u64))),
        }
        notices
    }

    fn general_notices(&self) -> Vec<String> {
        let of_archive = |file: &File| match &file.state {
            State::Archive(Some(fault)) => Some(format!("logs may be missing from {}: {fault}", file.name)),
            _ => None,
        };
        let mut of_archives: Vec<_> = self.files.iter().filter_map(of_archive).collect();
        of_archives.sort_unstable();
        [self.notices.clone(), of_archives].concat()
    }

    fn fate(&self, index: usize) -> Option<Fate> {
        Some(match &self.files[index].state {
            State::Pending | State::Archive(_) => return None,
            State::Log(digest) => Fate::Log(digest.outcome, digest.cause.as_ref().map(|cause| cause.headline.clone())),
            State::Unread(reason) => Fate::Unread(reason.clone()),
            State::Repeat => Fate::SetAside(format!("it repeats a part of {}", self.name(self.files[index].main?))),
            State::Spare => Fate::SetAside("it is no job's log".into()),
            State::Link => Fate::SetAside("it is a link to another file".into()),
        })
    }

    /// The indices follow the order in which archives happened to be opened. This order does not.
    fn in_order(&self) -> Vec<usize> {
        let key = |(index, file): (usize, &'_ File)| (file.added_with, natural_order(&self.files[index].name), index);
        let mut keys: Vec<_> = self.files.iter().enumerate().map(key).collect();
        keys.sort_unstable();
        keys.into_iter().map(|(.., index)| index).collect()
    }

    fn push_all(&mut self, mut entries: Vec<(Entry, H)>, archive: Option<usize>) {
        let first = self.files.len();
        let added_with = archive.map_or(first, |archive| self.files[archive].added_with);
        let named = archive.filter(|&archive| self.files[archive].is_member || self.counts.outermost > 1);
        let folder = named.map_or_default(|archive| format!("{}/", self.name(archive)));

        entries.sort_by(|(one, _), (other, _)| natural_order(&one.name).cmp(&natural_order(&other.name)));
        let sizes: Vec<_> = entries.iter().map(|(entry, _)| (entry.name.as_str(), entry.size)).collect();
        let parts = archives::parts(&sizes);
        for ((entry, handle), &part) in entries.into_iter().zip(&parts) {
            let (state, main) = match part {
                _ if entry.is_link => (State::Link, None),
                Part::Log => (State::Pending, None),
                Part::Beside { main } => (State::Pending, Some(first + main)),
                Part::StepOf { whole, .. } => (State::Repeat, Some(first + whole)),
                Part::NoJobsLog => (State::Spare, None),
            };
            if state == State::Pending {
                self.queue.push_back(self.files.len());
                self.counts.pending += 1;
            }
            let (name, is_member) = (self.unique(format!("{folder}{}", entry.name)), archive.is_some());
            self.by_name.insert(name.clone(), self.files.len());
            self.files.push(File { name, added_with, is_member, main, repeats: Vec::new(), namesakes: 1, state });
            self.handles.push(handle);
        }
        for (index, part) in (first..).zip(parts) {
            if let Part::StepOf { whole, adds_up } = part {
                self.files[first + whole].repeats.push((index, adds_up));
            }
        }
    }

    /// Files from different folders may share a name.
    fn unique(&mut self, name: String) -> String {
        let Some(&first) = self.by_name.get(&name) else { return name };
        loop {
            self.files[first].namesakes += 1;
            let unique = format!("{name} ({})", self.files[first].namesakes);
            if !self.by_name.contains_key(&unique) {
                return unique;
            }
        }
    }

    fn settle(&mut self, index: usize, state: State) {
        self.counts.pending -= usize::from(self.files[index].state == State::Pending);
        self.files[index].state = state;
    }

    fn wake_spares(&mut self) {
        for index in 0..self.files.len() {
            self.wake(index, &State::Spare);
        }
    }

    fn wake_repeats(&mut self, whole: usize, is_needed: impl Fn(bool) -> bool) {
        for (index, is_sure) in std::mem::take(&mut self.files[whole].repeats) {
            if is_needed(is_sure) {
                self.wake(index, &State::Repeat);
            }
        }
    }

    fn wake(&mut self, index: usize, sleeping: &State) {
        if self.files[index].state == *sleeping {
            self.files[index].state = State::Pending;
            self.counts.pending += 1;
            self.queue.push_back(index);
        }
    }
}

/// By folder, then by the number that a name starts with.
fn natural_order(path: &str) -> (&str, Option<i64>, &str) {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    (folder, numbered(name).map(|(number, _)| number), name)
}
