//! `buildfold run`, with real processes.

#![cfg(unix)]

mod pages;
mod recipes;
mod services;
mod signals;
mod streams;

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Arc, Once};

use rustix::process::{Pid, Signal, kill_process, setsid};
use serde_json::Value;
use tempfile::TempDir;

const BUILDFOLD: &str = env!("CARGO_BIN_EXE_buildfold");
const COMMIT: &str = "4f2a91c07be35d1860aa4c9e2f7d03b5c6e81a94";
const FAILING_BUILD: &str =
    "echo 'cc -c src/frob.c'; echo \"src/frob.c:3:1: error: unknown type name 'u9'\" >&2; exit 2";

/// A folder to build in, with an environment that shows no CI service until a test says so.
struct Job {
    folder: TempDir,
    variables: Vec<(String, String)>,
}

impl Job {
    fn new() -> Self {
        // A program that is started in the background ignores SIGINT, and so would all that it starts.
        static HEED_INTERRUPTS: Once = Once::new();
        HEED_INTERRUPTS.call_once(|| {
            signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, Arc::new(true.into()))
                .unwrap();
        });
        Self { folder: tempfile::tempdir().unwrap(), variables: Vec::new() }.with("PATH", env!("PATH"))
    }

    fn on_github() -> Self {
        let job = Self::new();
        let [workspace, summary] = ["", "summary.md"].map(|name| job.path(name).display().to_string());
        job.with("GITHUB_ACTIONS", "true")
            .with("GITHUB_WORKFLOW", "Checks")
            .with("GITHUB_JOB", "build")
            .with("GITHUB_SERVER_URL", "https://github.com")
            .with("GITHUB_REPOSITORY", "example/frob")
            .with("GITHUB_SHA", COMMIT)
            .with("GITHUB_WORKSPACE", workspace.trim_end_matches('/'))
            .with("GITHUB_STEP_SUMMARY", &summary)
    }

    fn with(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// As a service starts it: without a terminal.
    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_clear().envs(self.variables.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // SAFETY: it makes one system call, and allocates nothing.
        unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
        command
    }

    /// The script is in a file, so that the log does not hold its words as the command.
    fn command_with(&self, options: &str, script: &str) -> Command {
        self.write("build.sh", script);
        let mut command = self.program(BUILDFOLD);
        command.arg("run").args(options.split_whitespace()).args(["--", "sh", "build.sh"]);
        command
    }

    fn command(&self, script: &str) -> Command {
        self.command_with("--no-script --save-log saved.log", script)
    }

    fn run(&self, script: &str) -> Output {
        self.command(script).output().unwrap()
    }

    fn page(&self) -> String {
        self.read("build-log.html")
    }

    /// The saved log's lines, without their times.
    fn lines(&self) -> Vec<String> {
        self.read("saved.log").lines().map(|line| line.split_once("Z] ").unwrap().1.into()).collect()
    }

    fn summary_of(&self, log: &str) -> Value {
        serde_json::from_slice(&self.program(BUILDFOLD).args(["summary", "--json", log]).output().unwrap().stdout)
            .unwrap()
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

/// Reads no further than the line.
fn next_line(from: impl Read) -> String {
    BufReader::with_capacity(1, from).lines().next().unwrap().unwrap()
}

/// Starts a build, and waits for its first line.
fn start(mut command: Command) -> Child {
    let mut child = command.spawn().unwrap();
    assert_eq!(next_line(child.stdout.as_mut().unwrap()), "ready");
    child
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}
