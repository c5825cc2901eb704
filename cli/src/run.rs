//! `buildfold run`: runs a build, and leaves its page.

mod page;
mod process;
mod recording;
mod service;
mod signals;
mod sources;
mod streams;

use std::ffi::OsString;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use anyhow::Result;
use buildfold_core::ci::environment::Job;
use buildfold_core::ci::run::Remark;
use buildfold_core::report::defused;
use buildfold_core::{Build, Checkout, Outcome};
use process::Ending;
use recording::Recording;

use crate::arguments::Run;
use crate::contents::Shown;
use crate::messages::warn;
use crate::print;

/// A longer command is no name for a build, and its program stands for it.
const MAX_NAME_BYTES: usize = 80;

/// Gives the command's status, whatever becomes of the page.
pub fn run(run: &Run) -> ExitCode {
    let job = Job::of(|name| std::env::var(name).ok());
    let mut recording = Recording::new();
    introduce(run, &job, &mut recording);
    let ending = process::run(&run.command, &mut recording);
    // A panic has printed its message.
    panic::catch_unwind(AssertUnwindSafe(|| tell_of(report(run, &job, recording, &ending)))).ok();
    ending.status.into()
}

/// What the job knows goes into the log itself, so that whatever reads the log knows it too.
fn introduce(run: &Run, job: &Job, recording: &mut Recording) {
    if let Some(title) = run.title.as_ref().or(job.title.as_ref()) {
        recording.remark(&Remark::Job { title });
    }
    if let Some(checkout) = job.remote.as_ref().and_then(|remote| Checkout::new(remote, job.commit.as_deref())) {
        let repository = checkout.url.as_ref().unwrap_or(&checkout.repository);
        let (commit, folder) = (checkout.commit.as_deref(), job.folder.as_deref());
        recording.remark(&Remark::Checkout { repository, commit, folder });
    }
    recording.remark(&Remark::Started { command: &spelled(&run.command) });
}

fn report(run: &Run, job: &Job, recording: Recording, ending: &Ending) -> Result<()> {
    if ending.is_mid_line.stderr {
        writeln!(io::stderr()).ok();
    }
    let command = spelled(&run.command);
    let name = if command.len() <= MAX_NAME_BYTES { command } else { spelled(&run.command[..1]) };
    let contents = page::load(run, job, &name, recording, ending.status)?;
    let Shown::Log(log) = &contents.shown else { unreachable!("a recording is one log") };
    let (build, name) = (&log.loaded.build, &log.loaded.name);
    // These take no time, and a cancelled job may have little left.
    tell_of(service::append_summary(job, build, name));
    tell_of(service::annotate(job, build, ending.is_mid_line.stdout));
    tell_of(page::write(run, &contents));
    tell_of(page::save_log(run, log));
    if build.outcome() == Outcome::Failed { print_cause(build, name) } else { Ok(()) }
}

/// On standard error, so that standard output is the command's alone.
fn print_cause(build: &Build, name: &str) -> Result<()> {
    Ok(write!(anstream::stderr().lock(), "\n{}", defused(&print::verdict(build, name)))?)
}

fn tell_of(result: Result<()>) {
    if let Err(error) = result {
        warn(&format!("{error:#}"));
    }
}

/// For reading, not for a shell: an escape inside a secret would hide it from the masker.
fn spelled(command: &[OsString]) -> String {
    let word = |word: &OsString| match word.to_string_lossy() {
        word if word.is_empty() || word.contains(char::is_whitespace) => format!("'{word}'"),
        word => word.into(),
    };
    command.iter().map(word).collect::<Vec<_>>().join(" ")
}
