//! The `buildfold` command.

mod arguments;
mod input;
mod print;
mod site;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

use arguments::{Arguments, Command, Input};

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has seen enough.
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            print::warn(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<()> {
    match arguments.command {
        Command::Summary { input, json } => summary(&input, json),
        Command::Text { input, phase } => text(&input, phase.as_deref()),
        Command::Site { dir } => site::write(&dir),
        Command::Serve { port } => site::serve(port),
    }
}

fn summary(input: &Input, as_json: bool) -> Result<()> {
    let loaded = input::load(input)?;
    let outline = loaded.log.outline();
    let summary = outline.summary(&loaded.log);
    if as_json {
        return Ok(writeln!(io::stdout(), "{}", print::inert(&serde_json::to_string(&summary)?))?);
    }
    let mut out = anstream::stdout().lock();
    Ok(out.write_all(print::summary(&summary, &outline, &loaded.name).as_bytes())?)
}

fn text(input: &Input, phase: Option<&str>) -> Result<()> {
    let log = input::load(input)?.log;
    let ranges = match phase {
        Some(id) => log
            .outline()
            .lines_of(id)
            .with_context(|| format!("there is no phase {id:?}; `buildfold summary --json` lists their ids"))?
            .to_vec(),
        None => std::iter::once(1..u32::MAX).collect(),
    };
    let is_terminal = io::stdout().is_terminal();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for line in ranges.into_iter().flat_map(|lines| log.store().lines(lines)) {
        let text = if is_terminal { print::inert(line.text()) } else { line.text().into() };
        out.write_all(text.as_bytes())?;
        out.write_all(b"\n")?;
    }
    Ok(out.flush()?)
}
