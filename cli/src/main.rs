//! The `buildfold` command.

mod arguments;
mod bundle;
mod contents;
mod export;
mod files;
mod formats;
mod input;
mod masking;
mod messages;
mod output;
mod plain_lines;
mod plain_page;
mod plain_table;
mod print;
mod progress;
mod reader;
#[cfg(unix)]
mod run;
mod site;
mod survey;
mod triage;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use arguments::{Arguments, Command, Input, Page};
use buildfold_core::compare::Compared;
use buildfold_core::report::share::job_summary;
use buildfold_core::report::{inert, wording};
use clap::Parser;
use contents::Request;
use formats::Formats;
use input::Loaded;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    #[cfg(unix)]
    if let Some(Command::Run(run)) = &arguments.command {
        return run::run(run);
    }
    match execute(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has seen enough.
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            messages::warn(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn execute(arguments: Arguments) -> Result<()> {
    match arguments.command {
        None => {
            let input = Input { paths: arguments.paths, reading: arguments.reading, counterpart: None };
            export::open_in_browser(&input, &arguments.page)
        }
        Some(Command::Summary { input, json: true, .. }) => print::json_summary(&load(&input)?),
        Some(Command::Summary { input, markdown: true, no_mask, .. }) => report(&input, !no_mask),
        Some(Command::Summary { input, .. }) => {
            let loaded = input::load(&input, &Formats::load(&input.reading.formats, false)?)?;
            let summary = print::summary(&loaded.build, &loaded.name);
            print::coloured(&(summary + &print::footnote(loaded.choice().as_deref())))
        }
        Some(Command::Triage { input, form, no_mask }) => triage::print(&input, &form, !no_mask),
        Some(Command::Text { input, phase }) => text(&input, phase.as_deref()),
        Some(Command::Html { input, output, no_script, no_mask, page }) => {
            html(&input, &page, &output, !no_script, !no_mask)
        }
        Some(Command::Compare { good, bad, json, reading }) => {
            compare(good, &Input { paths: vec![bad], reading, counterpart: None }, json)
        }
        Some(Command::Run(_)) => bail!("`run` needs a Unix system"),
        Some(Command::Site { dir }) => site::write(&dir),
        Some(Command::Serve { port }) => site::serve(port),
    }
}

fn load(input: &Input) -> Result<Loaded> {
    load_with(input, &Formats::load(&input.reading.formats, false)?)
}

/// Says which log it read, if it had to choose.
fn load_with(input: &Input, formats: &Formats) -> Result<Loaded> {
    let loaded = input::load(input, formats)?;
    if let Some(choice) = loaded.choice().filter(|_| input.reading.file.is_none()) {
        messages::warn(&choice);
    }
    Ok(loaded)
}

fn report(input: &Input, is_masked: bool) -> Result<()> {
    let Loaded { build, name, .. } = load_with(input, &Formats::load(&input.reading.formats, is_masked)?)?;
    let mut masker = is_masked.then(|| masking::masker(build.log().rules()));
    if let Some(masker) = &mut masker {
        masker.learn_store(build.store());
    }
    print::data(job_summary(&build, &name, masker.as_mut()).trim_end())
}

fn html(input: &Input, page: &Page, output: &Path, has_scripts: bool, is_masked: bool) -> Result<()> {
    output::spare_inputs(output, input.paths.iter().chain(&page.baseline).chain(&input.reading.formats))?;
    let baseline = page.baseline.as_deref();
    let contents = Request { input, baseline, output: Some(output), is_masked, packs_text: has_scripts }.load()?;
    if has_scripts {
        output::write(output, export::html(&contents, page)?.as_bytes())?;
    } else {
        plain_page::write(&contents, output)?;
    }
    if contents.masked > 0 {
        messages::warn(&format!("{}; --no-mask leaves secrets in", wording::masked(contents.masked)));
    }
    Ok(())
}

fn compare(good: PathBuf, bad: &Input, as_json: bool) -> Result<()> {
    let formats = Formats::load(&bad.reading.formats, false)?;
    let loaded = load_with(bad, &formats)?;
    let good = input::load(&bad.baseline(good, &loaded.name)?, &formats)?.build;
    let bad = &loaded.build;
    if as_json {
        return print::json::print(&Compared::new(&good, bad).comparison);
    }
    let compared = Compared::without_phases(&good, bad);
    print::coloured(&print::comparison(&compared.comparison, compared.phases(&good, bad), bad.log()))
}

fn text(input: &Input, phase: Option<&str>) -> Result<()> {
    let build = load(input)?.build;
    let ranges = match phase {
        Some(id) => build
            .lines_of(id)
            .with_context(|| format!("there is no phase {id:?}; `buildfold summary --json` lists their ids"))?
            .to_vec(),
        None => std::iter::once(1..u32::MAX).collect(),
    };
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for line in ranges.into_iter().flat_map(|lines| build.store().lines(lines)) {
        out.write_all(inert(line.text()).as_bytes())?;
        out.write_all(b"\n")?;
    }
    Ok(out.flush()?)
}
