//! The command line.

use std::path::PathBuf;

use buildfold_core::Options;
use clap::{Args, Parser, Subcommand};

/// Shows the phases of a build log and why the build failed.
#[derive(Parser)]
#[command(version, after_help = "The exit status is 0 when the log was read, whatever the build did.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the outcome, the cause and the phases
    Summary {
        #[command(flatten)]
        input: Input,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the plain text, with escapes applied and removed
    Text {
        #[command(flatten)]
        input: Input,
        /// Print only this phase; `summary --json` lists the ids
        #[arg(long, value_name = "ID")]
        phase: Option<String>,
    },
    /// Write the static site
    Site {
        /// The folder to write to; it is made if it is missing
        dir: PathBuf,
    },
    /// Serve the site on this machine only
    Serve {
        /// The port to try first
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
}

#[derive(Args)]
pub struct Input {
    /// The log: plain, gzip, xz, zstd, bzip2, zip or a saved web page; - for standard input
    pub log: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading the log")]
pub struct Reading {
    /// The log to read in an archive [default: the first that failed]
    #[arg(long, value_name = "NAME")]
    pub file: Option<String>,
    /// The job's exit status, which a log captured inside the job cannot know
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub exit_code: Option<i32>,
    /// What to call the build
    #[arg(long, value_name = "T")]
    pub title: Option<String>,
    /// The text's encoding, such as windows-1252, if it is not UTF-8 and has no byte-order mark
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<String>,
    /// Leave a log that lost its line breaks, or a saved web page, as it came
    #[arg(long)]
    pub as_it_came: bool,
}

impl Reading {
    pub fn options(&self) -> Options {
        let Self { exit_code, title, encoding, as_it_came, .. } = self.clone();
        Options { as_it_came, encoding, exit_code, title }
    }
}
