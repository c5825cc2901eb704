//! What the command says to a person.

mod comparison;
pub mod json;
mod summary;
mod tests;
mod triage;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use buildfold_core::Outcome;
use buildfold_core::batch::{Fate, Listing};
use buildfold_core::report::summary::Summary;
use buildfold_core::report::wording::sentence;
use buildfold_core::report::{defused, inert, spelled_out};
pub use comparison::comparison;
use serde::Serialize;
pub use summary::{summary, verdict};
pub use triage::triage;

use crate::input::Loaded;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const MAX_LINE_CHARS: usize = 200;

/// Writes text with our own colours to standard output, or without them where there is no terminal.
pub fn coloured(text: &str) -> Result<()> {
    Ok(anstream::stdout().lock().write_all(defused(text).as_bytes())?)
}

/// Writes Markdown or CSV to standard output.
pub fn data(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout().lock(), "{}", spelled_out(text))?)
}

/// The summary, and what became of each file if the log is one of several in an archive.
pub fn json_summary(loaded: &Loaded) -> Result<()> {
    #[derive(Serialize)]
    struct Printed<'a> {
        #[serde(flatten)]
        summary: Summary,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        files: Vec<File<'a>>,
    }
    #[derive(Serialize)]
    struct File<'a> {
        name: &'a str,
        shown: bool,
        outcome: Option<Outcome>,
        not_read: Option<&'a str>,
    }
    let files = loaded.files.iter().map(|Listing { name, fate }| {
        let (outcome, not_read) = match fate {
            Fate::Log(outcome, _) => (Some(*outcome), None),
            Fate::Unread(reason) | Fate::SetAside(reason) => (None, Some(reason.as_str())),
        };
        File { name, shown: *name == loaded.name, outcome, not_read }
    });
    json::print(&Printed { summary: loaded.build.summary(), files: files.collect() })
}

/// A remark below some output, if there is one.
pub fn footnote(message: Option<&str>) -> String {
    message.map_or_default(|message| format!("\n{DIM}{}{DIM:#}\n", inert(&sentence(message))))
}

fn colour(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Succeeded => GREEN,
        Outcome::Failed => RED,
        Outcome::Unknown => YELLOW,
    }
}
