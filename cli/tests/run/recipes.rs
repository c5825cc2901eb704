//! The scripts in `docs/ci.md`, as each service's shell runs them.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use rustix::process::Signal;

use crate::{BUILDFOLD, FAILING_BUILD, Job, send, start};

const DOCS: &str = include_str!("../../../docs/ci.md");

struct Recipe {
    heading: &'static str,
    /// The shell and its options, before the script's file.
    shell: &'static [&'static str],
}

const GITHUB_SHELL: &[&str] = &["bash", "-e"];
const GITHUB: Recipe = Recipe { heading: "## GitHub Actions", shell: GITHUB_SHELL };
const GITHUB_BASELINE: Recipe = Recipe { heading: "### Baseline on GitHub", shell: GITHUB_SHELL };
const GITLAB_SHELL: &[&str] = &["bash", "-eo", "pipefail"];
const GITLAB: Recipe = Recipe { heading: "## GitLab CI", shell: GITLAB_SHELL };
const GITLAB_BASELINE: Recipe = Recipe { heading: "### Baseline on GitLab", shell: GITLAB_SHELL };
const JENKINS: Recipe = Recipe { heading: "## Jenkins", shell: &["sh", "-xe"] };

impl Recipe {
    fn block(&self) -> &'static str {
        DOCS.split_once(&format!("\n{}\n", self.heading)).unwrap().1.split("```").nth(1).unwrap()
    }

    fn script(&self) -> &'static str {
        let line = self.block().lines().find(|line| line.contains("buildfold run")).unwrap().trim();
        let script = ["- run: ", "- ", "sh '"].iter().find_map(|start| line.strip_prefix(start)).unwrap();
        script.trim_end_matches('\'')
    }

    /// The files that the service is told to keep.
    fn kept(&self) -> Vec<&'static str> {
        let lines =
            self.block().lines().filter(|line| ["path:", "paths:", "artifacts:"].iter().any(|key| line.contains(key)));
        lines.flat_map(|line| line.split([' ', '[', ']', ',', '\''])).filter(|word| word.contains('.')).collect()
    }

    /// `build` stands in for make.
    fn command(&self, job: &Job, build: &str) -> Command {
        job.write("bin/make", &format!("#!/bin/sh\n{build}\n"));
        fs::set_permissions(job.path("bin/make"), Permissions::from_mode(0o755)).unwrap();
        job.write("step.sh", &format!("{}\n", self.script()));
        let folders =
            [&job.path("bin"), Path::new(BUILDFOLD).parent().unwrap()].map(|folder| folder.display().to_string());
        let mut command = job.program(self.shell[0]);
        command.args(&self.shell[1..]).arg("step.sh").env("PATH", format!("{}:{}", folders.join(":"), env!("PATH")));
        command
    }

    fn check(&self) {
        for (build, status) in [(":", 0), ("seq 5000 | gzip", 0), (FAILING_BUILD, 2)] {
            let job = Job::on_github();
            assert_eq!(self.command(&job, build).output().unwrap().status.code(), Some(status), "{build}");
            assert!(!self.kept().is_empty() && self.kept().iter().all(|file| job.path(file).exists()), "{build}");
            assert_eq!(job.page().contains("unknown type name"), status != 0);
        }
    }
}

#[test]
#[cfg_attr(not(feature = "viewer"), ignore = "it needs the viewer")]
fn github_keeps_the_status_and_a_page() {
    GITHUB.check();
}

#[test]
#[cfg_attr(not(feature = "viewer"), ignore = "it needs the viewer")]
fn gitlab_keeps_the_status_and_a_page() {
    GITLAB.check();
}

#[test]
fn jenkins_keeps_the_status_and_a_page() {
    JENKINS.check();
}

/// GitHub signals the step's shell alone.
#[test]
fn a_cancellation_on_github_reaches_the_build() {
    for recipe in [GITHUB, GITHUB_BASELINE] {
        let job = Job::on_github();
        let child = start(recipe.command(&job, "sh -c 'echo ready; exec sleep 600'; exit $?"));
        send(&child, Signal::INT);
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert!(job.read("summary.md").contains("cancelled by SIGINT"));
    }
}

#[test]
fn the_cache_keeps_the_last_good_log() {
    for recipe in [GITHUB_BASELINE, GITLAB_BASELINE] {
        let job = Job::new();
        for (build, status) in [(FAILING_BUILD, 2), ("echo fine", 0), (FAILING_BUILD, 2)] {
            assert_eq!(recipe.command(&job, build).output().unwrap().status.code(), Some(status));
        }
        assert_eq!(job.summary_of(recipe.kept()[0])["outcome"], "succeeded");
        assert!(cfg!(not(feature = "viewer")) || job.page().contains("data-holds=\"baseline\""));
    }
}
