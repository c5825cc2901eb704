//! Makes the page and the saved log from a recording.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail};
use buildfold_core::Outcome;
use buildfold_core::ci::environment::Job;
use buildfold_core::input::unpack::{self, Opened};
use buildfold_core::report::wording;
use flate2::read::GzDecoder;

use super::recording::{MAX_MEMORY_BYTES, Recording};
use crate::arguments::{Input, Reading, Run};
use crate::contents::{Contents, Held, Request};
use crate::formats::Formats;
use crate::input::Opening;
use crate::messages::warn;
use crate::output::{self, Output};
use crate::progress::Progress;
use crate::{export, plain_page};

/// Masks and reads the recording. A baseline that cannot be read is left out.
pub fn load(run: &Run, job: &Job, name: &str, recording: Recording, status: u8) -> Result<Contents> {
    let reading = Reading {
        exit_code: Some(status.into()),
        title: run.title.clone().or_else(|| job.title.clone()),
        encoding: run.encoding.clone(),
        formats: run.formats.clone(),
        ..Reading::default()
    };
    let input = Input { paths: vec!["the output".into()], reading, counterpart: None };
    let replay = recording.finish();
    let packs_text = !run.no_script || run.save_log.is_some();
    let load_with = |baseline| {
        let formats = Formats::load(&run.formats, true)?;
        let opened = input.reading.options().unpacker(unpack::decode).open_stream(Box::new(replay.text()?))?;
        let Opened::Text(text) = opened else { bail!("the output is an archive") };
        let (mut chosen, text) = Opening::One(text, Progress::of_bytes(None)).choose(&input, &formats)?;
        chosen.name = name.into();
        chosen.reader.max_memory_bytes = MAX_MEMORY_BYTES;
        Request { input: &input, baseline, output: None, is_masked: true, packs_text }.load_log((chosen, text), formats)
    };
    let Some(baseline) = &run.page.baseline else { return load_with(None) };
    load_with(Some(baseline)).or_else(|error| {
        let contents = load_with(None)?;
        warn(&format!("the page has no baseline: {error:#}"));
        Ok(contents)
    })
}

pub fn write(run: &Run, contents: &Contents) -> Result<()> {
    output::spare_inputs(&run.output, run.page.baseline.iter().chain(&run.formats))?;
    if run.no_script {
        plain_page::write(contents, &run.output)?;
    } else {
        output::write(&run.output, export::html(contents, &run.page)?.as_bytes())?;
    }
    let masked = if contents.masked > 0 { format!("; {}", wording::masked(contents.masked)) } else { String::new() };
    warn(&format!("the page is {}{masked}", run.output.display()));
    Ok(())
}

/// Only a good build's log takes the place of the baseline.
pub fn save_log(run: &Run, log: &Held) -> Result<()> {
    let Some(path) = &run.save_log else { return Ok(()) };
    let is_baseline = |baseline| baseline == path || output::spare_inputs(path, [baseline]).is_err();
    if log.loaded.build.outcome() != Outcome::Succeeded && run.page.baseline.as_ref().is_some_and(is_baseline) {
        return Ok(());
    }
    output::spare_inputs(path, run.formats.iter().chain([&run.output]))?;
    write_log(path, &log.packed).with_context(|| format!("cannot write {}", path.display()))
}

fn write_log(path: &Path, mut packed: &[u8]) -> io::Result<()> {
    let mut output = Output::create(path)?;
    if path.extension().is_some_and(|extension| extension == "gz") {
        io::copy(&mut packed, &mut output.writer)?;
    } else {
        io::copy(&mut GzDecoder::new(packed), &mut output.writer)?;
    }
    output.finish()
}
