//! Tells the CI service what became of the build. The build was read from masked text.

use std::fs::File;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use buildfold_core::ci::annotations::{self, Annotation, END_GROUP, MAX_ANNOTATIONS, MAX_SUMMARY_BYTES};
use buildfold_core::ci::environment::Job;
use buildfold_core::report::share::job_summary;
use buildfold_core::report::{inert, spelled_out};
use buildfold_core::{Build, Outcome};

use super::sources::Sources;
use crate::masking;

pub fn append_summary(job: &Job, build: &Build, name: &str) -> Result<()> {
    let Some(path) = &job.summary_file else { return Ok(()) };
    let report = job_summary(build, name, Some(&mut masking::masker(build.log().rules())));
    let report = format!("\n\n{}\n", inert(report.trim_end()));
    let append = || {
        let mut file = File::options().append(true).create(true).open(path)?;
        ensure!(file.metadata()?.len() + report.len() as u64 <= MAX_SUMMARY_BYTES, "it is full");
        Ok(file.write_all(report.as_bytes())?)
    };
    append().context("cannot add to the job summary")
}

/// Prints the commands that mark the cause and the failed tests. A command counts only at the start of a line.
pub fn annotate(job: &Job, build: &Build, is_mid_line: bool) -> Result<()> {
    if !job.takes_annotations || build.outcome() != Outcome::Failed {
        return Ok(());
    }
    let mut out = io::stdout().lock();
    if is_mid_line {
        writeln!(out)?;
    }
    if annotations::ends_in_group(build.store()) {
        writeln!(out, "{END_GROUP}")?;
    }
    let sources = Sources::new(job.folder.as_deref());
    for Annotation { title, message, file, line } in failures(build).take(MAX_ANNOTATIONS) {
        let file = file.and_then(|file| sources.find(&file)).map(|file| spelled_out(&file));
        writeln!(out, "{}", Annotation { title: spelled_out(&title), message: spelled_out(&message), file, line })?;
    }
    Ok(())
}

/// The cause, and then the failed tests that it is not part of, with their files as the log spells them.
fn failures(build: &Build) -> impl Iterator<Item = Annotation> {
    let cause = build.cause();
    let tests = build.tests().into_iter().flat_map(|tests| &tests.failures);
    let is_cause = move |first, last| cause.is_some_and(|cause| (first..=last).contains(&cause.line));
    let (own, others): (Vec<_>, Vec<_>) = tests.partition(|test| is_cause(test.first_line, test.last_line));
    let first = cause.map(|cause| {
        let (file, line) = match own.first() {
            Some(test) if cause.file.is_none() => (test.file.clone(), test.file_line),
            _ => (cause.file.clone(), cause.file_line),
        };
        let heading = || build.headline().cause_heading().into();
        let title = own.first().map_or_else(heading, |test| test.name.clone());
        Annotation { title, message: cause.text.clone(), file, line }
    });
    first.into_iter().chain(own.into_iter().skip(1).chain(others).map(|test| Annotation {
        title: test.name.clone(),
        message: if test.message.is_empty() { format!("{} failed", test.name) } else { test.message.clone() },
        file: test.file.clone(),
        line: test.file_line,
    }))
}
