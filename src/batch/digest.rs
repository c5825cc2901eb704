//! The little that is kept of each log.

use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::packages::{self, Lack};
use super::signature::Subject;
use crate::build::Build;
use crate::cause::Cause;
use crate::formats::jobs;
use crate::outline::Outcome;
use crate::rules::Kind;
use crate::text::{self, cut};

const MAX_TESTS: usize = 100;
const MAX_NAMED_LOGS: usize = 100;
const MAX_TEXT_CHARS: usize = 300;

/// What a batch keeps of a log. It is small, and can be sent between threads or workers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Digest {
    /// The verdict.
    pub outcome: Outcome,
    /// The package and its version, or the job.
    pub title: Option<String>,
    /// Why it failed.
    pub cause: Option<Failure>,
    /// Whether it was stopped from outside before it had failed.
    pub is_cancelled: bool,
    /// The first tests that failed.
    pub failed_tests: Vec<String>,
    /// What could not be read of it.
    pub notices: Vec<String>,
    pub(super) arch: Option<String>,
    pub(super) distribution: Option<String>,
    /// The source package that it builds.
    pub(super) package: Option<String>,
    /// The keys of the packages that it should make.
    pub(super) makes: Vec<u64>,
    /// The packages for want of which it failed.
    pub(super) lacks: Vec<Lack>,
    /// The paths of other logs of this build.
    pub(super) named_logs: Vec<String>,
}

/// A cause, in short.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// What went wrong, on one line.
    pub headline: String,
    /// What kind of failure it is.
    pub kind: Kind,
    /// The source file and line, as in `src/frob.c:66`.
    pub place: Option<String>,
    /// Its line in the log.
    pub line: u32,
    /// Whether its confidence is low.
    pub is_guess: bool,
    /// Whether the machine is probably at fault, and not what was built.
    pub is_machines: bool,
    /// The same for all failures with this cause.
    pub(super) signature: u64,
}

impl Digest {
    /// With the log's own words. [`Digest::masked`] makes one for reports and links.
    pub fn of(build: &Build) -> Self {
        Self::worded(build, build.cause().map(|cause| cause.headline.clone()), &mut |text| text.into())
    }

    /// `headline` is that of the cause. All other text passes `mask` before it is cut.
    pub(crate) fn worded(build: &Build, headline: Option<String>, mask: &mut dyn FnMut(&str) -> String) -> Self {
        let keep: &mut dyn FnMut(&str) -> String = &mut |text| cut(&mask(text), MAX_TEXT_CHARS);
        let (subject, has_failed) = (&build.outline.subject, build.outcome() == Outcome::Failed);
        let package = packages::source(build).map(|package| keep(&package));
        let failure = |(cause, headline): (&Cause, String)| Failure {
            signature: Subject { build, cause, headline: &headline, package: package.as_deref() }.signature(keep),
            headline,
            kind: cause.kind,
            place: cause.file.as_ref().map(|file| match cause.file_line {
                Some(line) => format!("{}:{line}", keep(file)),
                None => keep(file),
            }),
            line: cause.line,
            is_guess: cause.is_guess(),
            is_machines: cause.machine_fault.is_some(),
        };
        let cause = build.cause().zip(headline).map(failure);
        let tests = build.tests().map_or(&[][..], |tests| &tests.failures);
        let mut digest = Self {
            outcome: build.outcome(),
            title: build.title().map(&mut *keep),
            cause,
            is_cancelled: build.cause().is_some_and(is_cancellation),
            failed_tests: tests.iter().take(MAX_TESTS).map(|test| keep(&test.name)).collect(),
            notices: build.log().notices().iter().map(|notice| keep(notice)).collect(),
            arch: subject.arch.as_deref().map(&mut *keep),
            distribution: subject.distribution.as_deref().map(&mut *keep),
            package,
            ..Self::default()
        };
        if has_failed {
            digest.makes = packages::products(build);
            digest.lacks = packages::lacks(build, keep);
            digest.named_logs = named_logs(build);
        }
        digest
    }

    /// Orders logs by how much they need a look.
    pub(super) fn urgency(&self) -> Urgency {
        match self.outcome {
            Outcome::Failed if self.is_cancelled => Urgency::Cancelled,
            Outcome::Failed if !self.lacks.is_empty() => Urgency::Lacking,
            Outcome::Failed => Urgency::Failed,
            Outcome::Unknown => Urgency::Unknown,
            Outcome::Succeeded => Urgency::Succeeded,
        }
    }
}

/// The most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Failed,
    Lacking,
    Cancelled,
    Unknown,
    Succeeded,
}

/// A job that was cut short has no clear error, so any complaint before that may be guessed for its cause.
fn is_cancellation(cause: &Cause) -> bool {
    static CANCELLED: LazyLock<Regex> = LazyLock::new(|| text::regex(jobs::CANCELLED));
    let says_so = |text: &str| CANCELLED.is_match(text.as_bytes());
    let is_first_report = cause.chain.first().is_some_and(|report| says_so(&report.text));
    says_so(&cause.text) || (cause.is_guess() && cause.kind != Kind::Timeout && is_first_report)
}

fn named_logs(build: &Build) -> Vec<String> {
    let (store, finder, mut paths) = (build.store(), memmem::Finder::new(jobs::NAMES_LOG), Vec::new());
    for index in 0..store.block_count() {
        let block = store.block(index);
        for at in finder.find_iter(&block.text).take(MAX_NAMED_LOGS - paths.len()) {
            let rest = &block.text[at + jobs::NAMES_LOG.len()..];
            let length = rest.iter().take(MAX_TEXT_CHARS).take_while(|byte| !byte.is_ascii_whitespace()).count();
            paths.push(String::from_utf8_lossy(&rest[..length]).into());
        }
    }
    paths
}
