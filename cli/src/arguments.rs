//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use buildfold_core::Options;
use clap::{Args, Parser, Subcommand};

/// Shows the phases of a build log and why the build failed.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
#[command(after_help = "With PATH and no command, the logs open in the browser.\n\
    The exit status is 0 when the log was read, whatever the build did; `run` gives the command's.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The logs, folders or archives to open in the browser; - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub page: Page,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the outcome, the cause and the phases
    Summary {
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Print Markdown that fits a GitHub job summary, with secrets masked
        #[arg(long, conflicts_with = "json")]
        markdown: bool,
        /// Leave secrets in the Markdown
        #[arg(long)]
        no_mask: bool,
        #[command(flatten)]
        input: Input,
    },
    /// Sort many logs by why they failed
    #[command(mut_arg("file", |file| file.hide(true)))]
    #[command(mut_arg("exit_code", |code| code.hide(true)))]
    Triage {
        #[command(flatten)]
        form: Form,
        /// Leave secrets in the Markdown or CSV
        #[arg(long)]
        no_mask: bool,
        #[command(flatten)]
        input: Input,
    },
    /// Print the plain text, with escapes applied and removed
    Text {
        /// Print only this phase; `summary --json` lists the ids
        #[arg(long, value_name = "ID")]
        phase: Option<String>,
        #[command(flatten)]
        input: Input,
    },
    /// Write one page that holds the viewer and the logs, with secrets masked
    Html {
        /// The page to write; - for standard output
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Write plain HTML and a style sheet beside it, for hosts that block scripts
        #[arg(long, conflicts_with = "baseline")]
        no_script: bool,
        /// Leave secrets in the page
        #[arg(long)]
        no_mask: bool,
        #[command(flatten)]
        page: Page,
        #[command(flatten)]
        input: Input,
    },
    /// Print what changed between a good build and a bad one
    Compare {
        /// The log of the good build
        good: PathBuf,
        /// The log of the bad build
        bad: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        reading: Reading,
    },
    /// Run a build, write its page with secrets masked, and exit with its status
    Run(Run),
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
    /// A log (plain, gzip, xz, zstd, bzip2 or a saved web page), folder, zip or tar; - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// For a baseline, the name of the log that it is compared with.
    #[arg(skip)]
    pub counterpart: Option<String>,
}

#[derive(Args)]
pub struct Run {
    /// The page to write
    #[arg(short, long, value_name = "PAGE", default_value = "build-log.html")]
    pub output: PathBuf,
    /// Write plain HTML and a style sheet beside it, for hosts that block scripts
    #[arg(long, conflicts_with = "baseline")]
    pub no_script: bool,
    /// Also write the masked log, gzipped if FILE ends in .gz; if FILE is the baseline, only when the command succeeds
    #[arg(long, value_name = "FILE")]
    pub save_log: Option<PathBuf>,
    #[command(flatten)]
    pub page: Page,
    /// What to call the build [default: what the CI service calls the job]
    #[arg(long, value_name = "T")]
    pub title: Option<String>,
    /// The output's encoding, such as windows-1252, if it is not UTF-8
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<String>,
    /// A TOML file with rules of your own; may be repeated
    #[arg(long = "format", value_name = "FILE")]
    pub formats: Vec<PathBuf>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Form {
    /// Print JSON, with each log's summary
    #[arg(long)]
    pub json: bool,
    /// Print Markdown, with secrets masked
    #[arg(long)]
    pub markdown: bool,
    /// Print a row of CSV for each build, with secrets masked
    #[arg(long)]
    pub csv: bool,
}

#[derive(Args)]
pub struct Page {
    /// The log of a good build, to compare with
    #[arg(long, value_name = "LOG")]
    pub baseline: Option<PathBuf>,
    /// The address of a public viewer, for links from a page that others cannot open
    #[arg(long, value_name = "URL", env = "BUILDFOLD_VIEWER")]
    pub viewer: Option<String>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading the log")]
pub struct Reading {
    /// Which of several logs to read, by its file or its job [default: one whose failure stops most builds]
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
    /// A TOML file with rules of your own; may be repeated
    #[arg(long = "format", value_name = "FILE")]
    pub formats: Vec<PathBuf>,
}

impl Input {
    /// The good build's log: of several, that of the same job; read the same way, but with an outcome of its own.
    pub fn baseline(&self, path: PathBuf, member: &str) -> Result<Self> {
        ensure!(path != *"-" || !self.paths.contains(&path), "only one of the logs can come from standard input");
        let reading = Reading { exit_code: None, title: None, ..self.reading.clone() };
        Ok(Self { paths: vec![path], reading, counterpart: Some(member.into()) })
    }
}

impl Reading {
    pub fn options(&self) -> Options {
        let Self { exit_code, title, encoding, as_it_came, .. } = self.clone();
        Options { as_it_came, encoding, exit_code, title }
    }
}
