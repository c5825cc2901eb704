//! Finds what a log builds.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use regex::bytes::Regex;

use super::verdict::Judgement;
use crate::evidence::{Evidence, Facts};
use crate::store::Store;
use crate::text;

/// How many lines above the failure, or the end, are searched for a work folder.
const TAIL_LINES: u32 = 80;
const MAX_READ_BYTES: usize = 1000;

/// What was built, and for what.
#[derive(Default)]
pub struct Subject {
    /// The package and its version.
    pub title: Option<String>,
    pub arch: Option<String>,
    pub distribution: Option<String>,
}

/// The facts of the run that failed, filled in from other runs that built the same package.
pub fn find(evidence: &Evidence, judgement: &Judgement, store: &Store) -> Subject {
    let runs = &judgement.runs.all;
    let failures = &evidence.reports.failures;
    let failed = judgement.standing.iter().filter_map(|failure| {
        let index = failures.partition_point(|other| other.line < failure.line);
        judgement.runs.of_failure[index].map(|run| &runs[run])
    });
    let mut facts = Facts::default();
    for other in failed.chain(runs).map(|run| &run.facts) {
        facts.fill_from(other);
    }
    if facts.version.is_none() {
        let end = judgement.standing.first().map_or(store.line_count(), |failure| failure.line);
        facts.fill_from(&from_work_folder(evidence, store, end).unwrap_or_default());
    }
    let Facts { package, version, arch, distribution, .. } = facts;
    let title = match (package, version) {
        (Some(package), Some(version)) => Some(format!("{package} {version}")),
        (package, _) => package,
    };
    Subject { title, arch, distribution }
}

fn from_work_folder(evidence: &Evidence, store: &Store, end: u32) -> Option<Facts> {
    let lines: Vec<_> = store.lines(end.saturating_sub(TAIL_LINES)..end + 1).rev().collect();
    evidence.rules.formats().filter_map(|format| format.work_folder).find_map(|pattern| {
        thread_local!(static FOLDERS: RefCell<HashMap<&'static str, Rc<Regex>>> = RefCell::default());
        let compile = || Rc::new(text::regex(pattern));
        let folder = FOLDERS.with_borrow_mut(|folders| Rc::clone(folders.entry(pattern).or_insert_with(compile)));
        let found = lines
            .iter()
            .find_map(|line| folder.captures(&line.text().as_bytes()[..line.text().len().min(MAX_READ_BYTES)]))?;
        let field = |name| found.name(name).map(|field| String::from_utf8_lossy(field.as_bytes()).into());
        Some(Facts { package: field("package"), version: field("version"), ..Facts::default() })
    })
}
