//! Outcomes, and the statuses of phases.

use buildfold_core::Outcome::{self, Failed, Succeeded, Unknown};
use buildfold_core::report::summary::Phase;
use buildfold_core::{Build, Kind, LineBreaks, Log, Options};

use crate::{fixture, read, read_with, rules, summary, text};

const ERROR: &str = "ring.c:4:2: error: unknown type name 'u8'\n";
const MAKE_FAILS: &str = "make: *** [Makefile:9: ring.o] Error 1\n";
const PYTEST_PASSES: &str = "==== test session starts ====\nt.py ..\n==== 2 passed in 0.02s ====\n";
const IMAGE_IS_BUILT: &str =
    "#1 [internal] load build definition from Dockerfile\n#1 DONE 0.1s\n#2 naming to frob done\n#2 DONE 0.1s\n";

fn outcome(log: &str) -> Outcome {
    read(log).outcome()
}

/// Each phase as its sign and title, indented by its depth.
fn tree(log: &str) -> Vec<String> {
    fn list(phases: &[Phase], depth: usize, rows: &mut Vec<String>) {
        for phase in phases {
            let sign = match phase.status {
                Succeeded => '+',
                Failed => '-',
                Unknown => '?',
            };
            rows.push(format!("{}{sign} {}", "  ".repeat(depth), phase.title));
            list(&phase.phases, depth + 1, rows);
        }
    }
    let mut rows = Vec::new();
    list(&summary(&read(log)).phases, 0, &mut rows);
    rows
}

fn github_job(steps: &[&str]) -> String {
    format!("Current runner version: '2.330.0'\n{}Post job cleanup.\nCleaning up orphan processes\n", steps.concat())
}

fn script(command: &str, output: &str) -> String {
    format!("##[group]Run {command}\n{command}\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]\n{output}")
}

fn action(name: &str, output: &str) -> String {
    format!("##[group]Run {name}\nwith:\n  level: 3\n##[endgroup]\n{output}")
}

#[test]
fn a_tools_success_must_be_the_last_word() {
    assert_eq!(outcome(PYTEST_PASSES), Succeeded);
    assert_eq!(outcome(&format!("{PYTEST_PASSES}report written, 0 errors\n")), Succeeded);
    for sequel in ["+ ./deploy\n", "upload failed, giving up\n", &"copying a file\n".repeat(40)] {
        assert_eq!(outcome(&format!("{PYTEST_PASSES}{sequel}")), Unknown, "{sequel}");
    }
    for sequel in ["Segmentation fault (core dumped)\n", ERROR, "lint exited with code 2\n"] {
        assert_eq!(outcome(&format!("{PYTEST_PASSES}{sequel}")), Failed, "{sequel}");
    }
    assert_eq!(outcome(&format!("{ERROR}{PYTEST_PASSES}")), Unknown);
}

#[test]
fn a_builders_success_does_not_speak_for_what_runs_after_it() {
    assert_eq!(outcome(IMAGE_IS_BUILT), Succeeded);
    assert_eq!(outcome(&format!("{IMAGE_IS_BUILT}+ cc ring.c\n{ERROR}")), Failed);
    assert_eq!(outcome(&format!("{IMAGE_IS_BUILT}{}", "serving a request\n".repeat(100))), Unknown);
}

#[test]
fn a_log_without_a_verdict_has_failed_only_if_it_ends_in_the_failure() {
    assert_eq!(outcome(&format!("cc -c ring.c\n{ERROR}")), Failed);
    assert_eq!(outcome("packing\nstep `pack` exited with status code 3\n"), Failed);
    assert_eq!(outcome("packing\nstep `pack` exited with status code 0\n"), Unknown);
    assert_eq!(outcome(&format!("{ERROR}{}", "trying another compiler\n".repeat(10))), Unknown);
    assert_eq!(outcome(&format!("Started by timer\n{ERROR}")), Unknown);
}

#[test]
fn a_pass_is_a_retry_only_in_the_same_folder() {
    let runs = |folder: &str| {
        let failure =
            "==== test session starts ====\nFAILED t.py::test_a - assert 1 == 2\n==== 1 failed in 0.02s ====\n";
        outcome(&format!("+ cd a\n+ pytest\n{failure}+ cd {folder}\n+ pytest\n{PYTEST_PASSES}"))
    };
    assert_eq!((runs("a"), runs("../b")), (Succeeded, Failed));
}

#[test]
fn no_part_of_a_services_failed_log_reads_as_a_success() {
    for name in ["azure", "buildkite", "github-buildkit", "gitlab", "jenkins", "taskcluster", "teamcity", "travis"] {
        let log = fixture(name);
        for end in (0..log.len()).filter(|&at| log[at] == b'\n') {
            assert_ne!(read_with(&log[..=end], Options::default()).outcome(), Succeeded, "{name} up to byte {end}");
        }
    }
    let task = "=== Task Starting ===\nExecuting command 0: chmod\n   Exit Code: 0\nExecuting command 1: ./run\n";
    assert_eq!(outcome(task), Unknown);
    assert_eq!(outcome(&format!("{task}   Exit Code: 0\n=== Task Finished ===\nTask Duration: 9s\n")), Succeeded);
}

#[test]
fn a_log_that_did_not_arrive_whole_cannot_succeed() {
    let mut log = Log::from_bytes(PYTEST_PASSES.as_bytes(), Options::default(), &rules()).unwrap();
    log.add_notice("the file is cut off".into());
    assert_eq!(Build::new(log).outcome(), Unknown);
}

#[test]
fn a_github_script_fails_by_its_exit_code_and_an_action_by_its_error() {
    let error = "##[error]Version 1.2 is taken\n";
    let next = &script("make", "built\n");
    assert_eq!(outcome(&github_job(&[&script("npx lint@9 . || true", error), next])), Succeeded);
    assert_eq!(outcome(&github_job(&[&script("./publish", error)])), Unknown);
    for name in ["frob/publish@v1", "./.github/actions/publish", "docker://publisher"] {
        assert_eq!(outcome(&github_job(&[&action(name, error)])), Failed, "{name}");
    }
    assert_eq!(outcome(&github_job(&[next, "Post job cleanup.\n", error])), Failed);
    let by_runner = "##[error]Unable to process file command 'output' successfully.\n";
    assert_eq!(outcome(&github_job(&[&script("./list", by_runner), next])), Failed);
}

#[test]
fn a_composite_step_that_is_allowed_to_fail_fails_no_job() {
    let job = |conclusion: &str| {
        let end = format!("##[end-action id=probe;outcome=failure;conclusion={conclusion};duration_ms=9]\n");
        outcome(&github_job(&[&script("which ccache", "##[error]Process completed with exit code 1.\n"), &end]))
    };
    assert_eq!((job("success"), job("failure")), (Succeeded, Failed));
}

#[test]
fn a_scripts_groups_nest_and_hide_nothing() {
    let groups = format!("##[group]Run tests\nRunning tests\n##[group]Unit\n{ERROR}##[endgroup]\n##[endgroup]\n");
    let log = github_job(&[&script("./ci", &groups), "##[error]Process completed with exit code 2.\n"]);
    assert_eq!(tree(&log)[1..4], ["- Run ./ci", "  - Run tests", "    - Unit"]);
    assert_eq!(summary(&read(&log)).errors, 1);
}

#[test]
fn typed_workflow_commands_are_read() {
    let log = "::group::Lint\n::warning::slow\n::error file=a.c,line=4::tabs are mixed\n::endgroup::\n";
    let summary = summary(&read(log));
    assert_eq!((&*summary.phases[0].title, summary.errors, summary.warnings), ("Lint", 1, 1));
    assert_eq!(outcome(&format!("::group::Test\n{PYTEST_PASSES}::endgroup::\n")), Succeeded);
}

#[test]
fn each_of_acts_jobs_has_its_own_closing_word() {
    let job = |name: &str, verdict: &str| {
        let lines = [
            "🚀  Start image=node:22",
            "⭐ Run Main Lint",
            "  ❗  ::error::tabs are mixed",
            "  ❌  Failure - Main Lint",
            verdict,
        ];
        lines.map(|line| format!("[CI/{name}] {line}\n")).concat()
    };
    let (tolerant, strict) = (job("docs", "🏁  Job succeeded"), job("code", "🏁  Job failed"));
    assert_eq!((outcome(&tolerant), tree(&tolerant)), (Succeeded, vec!["+ CI/docs".into(), "  - Lint".into()]));
    for (log, line) in [(format!("{strict}{tolerant}"), 3), (format!("{tolerant}{strict}"), 8)] {
        let build = read(log);
        assert_eq!((build.outcome(), build.cause().unwrap().line), (Failed, line));
    }
    assert_eq!(outcome(&format!("{tolerant}[CI/code] ⭐ Run Main Lint\n")), Unknown);
}

#[test]
fn a_cancelled_job_is_not_called_a_timeout() {
    let kind = |error: &str| read(github_job(&[&script("make", error)])).cause().unwrap().kind;
    assert_ne!(kind("##[error]The operation was canceled.\n"), Kind::Timeout);
    assert_eq!(kind("##[error]The action 'Test' has timed out after 5 minutes.\n"), Kind::Timeout);
}

#[test]
fn the_closing_word_outranks_failures_inside_it() {
    let job = format!("Started by timer\n[Pipeline] {{ (Try)\n{ERROR}{MAKE_FAILS}ERROR: script returned exit code 2\n");
    let log = format!("{job}[Pipeline] // stage\nFinished: SUCCESS\n");
    assert_eq!((outcome(&log), tree(&log)), (Succeeded, vec!["- Try".into()]));
    assert_eq!(outcome(&format!("{job}Finished: FAILURE\nStarted by timer\nFinished: SUCCESS\n")), Failed);
}

#[test]
fn reaching_the_end_outranks_nothing() {
    let job = |task: &str, output: &str| {
        let step = format!("##[section]Starting: Fetch\nTask         : {task}\n{output}##[section]Finishing: Fetch\n");
        outcome(&format!("##[section]Starting: Job\n{step}##[section]Finishing: Job\n"))
    };
    let failure = "##[error]Bash exited with code '22'.\n";
    let retry = "##[warning]RetryHelper encountered task failure, will retry (attempt #: 1 out of 3) after 1000 ms\n";
    assert_eq!(job("Bash", failure), Failed);
    assert_eq!(job("Bash", &format!("{failure}{retry}")), Succeeded);
    assert_eq!(job("Bash", &format!("{failure}{retry}{failure}")), Failed);
    assert_eq!((job("Bash", "##[error]In red\n"), job("NuGet", "##[error]No feed\n")), (Unknown, Failed));
}

#[test]
fn an_ignored_error_excuses_only_the_makes_below_it() {
    let ignored = "make: [Makefile:4: doc] Error 1 (ignored)\n";
    for log in [[ERROR, MAKE_FAILS, ignored], [ERROR, ignored, MAKE_FAILS]] {
        let summary = summary(&read(log.concat()));
        assert_eq!((summary.outcome, summary.errors), (Failed, 1), "{log:?}");
    }
    let summary = summary(&read(format!("{ERROR}make[1]: *** [Makefile:9: ring.o] Error 1\n{ignored}")));
    assert_eq!((summary.outcome, summary.errors), (Unknown, 0));
}

#[test]
fn only_the_last_probe_in_a_config_log_counts() {
    let log = "This file contains any messages produced by compilers while\n\
        configure:10: checking for C compiler version\ngcc: error: unrecognized command-line option '-V'\n\
        configure:20: checking for crc32 in -lz\n/usr/bin/ld: cannot find -lz: No such file or directory\n";
    let failed = summary(&read(format!("{log}configure:22: error: zlib is required\nconfigure: exit 1\n")));
    assert_eq!((failed.outcome, failed.errors), (Failed, 1));
    let passed = summary(&read(format!("{log}configure: exit 0\n")));
    assert_eq!((passed.outcome, passed.errors), (Unknown, 0));
}

#[test]
fn nix_fails_at_the_end_of_an_evaluation_trace() {
    let trace = "error:\n       … while evaluating the attribute 'src'\n         at /src/frob.nix:3:5:\n\n";
    let build = read(format!("{trace}       error: undefined variable 'frob'\n"));
    assert_eq!((build.outcome(), build.cause().unwrap().line), (Failed, 5));
}

#[test]
fn a_helper_nests_in_its_override_without_line_breaks_too() {
    let log = format!(
        "dpkg-buildpackage: info: source package frob\n   debian/rules override_dh_auto_configure\n\
        dh_auto_configure -- -DFROB=ON\nCMake Error at CMakeLists.txt:3 (message):\n==> CMakeCache.txt <==\nA:BOOL=ON\n\
        dh_auto_configure: error: cmake .. returned exit code 1\n{MAKE_FAILS}"
    );
    for log in [log.clone(), log.split_whitespace().collect::<Vec<_>>().join(" ")] {
        assert_eq!(tree(&log), ["- override_dh_auto_configure", "  - dh_auto_configure", "    ? CMakeCache.txt"]);
    }
}

#[test]
fn a_time_limit_fails_the_step_that_was_running() {
    let log = "Running with gitlab-runner 18.4.0\nsection_start:1:step_script\r\x1b[0K\n\
        section_start:1:section_script_step_1\r\x1b[0K$ ./check\nsection_end:1:section_script_step_1\r\x1b[0K\nwaiting\n\
        section_end:9:step_script\r\x1b[0K\nERROR: Job failed: script timeout: context deadline exceeded\n";
    assert_eq!(tree(log), ["- step_script", "  - ./check"]);
}

#[test]
fn a_full_disk_is_no_tasks_fault() {
    let log = "NOTE: Resolving any missing task queue dependencies\nNOTE: recipe frob-1.2-r0: task do_fetch: Started\n\
        ERROR: No new tasks can be executed since the disk space monitor action is \"STOPTASKS\"!\n";
    assert_eq!((outcome(log), tree(log)), (Failed, vec!["? frob-1.2-r0".into(), "  ? do_fetch".into()]));
}

#[test]
fn lines_that_only_resemble_markers_open_no_phases() {
    let backtrace = "#0  0x0000555555555139 in f () at a.c:3\n#10 0x0000555555555160 in main () at a.c:9\n";
    assert_eq!(tree(&format!("{IMAGE_IS_BUILT}+ gdb frob\n{backtrace}")).len(), 2);
    let obs = "Using BUILD_ROOT=/var/tmp/root\n... running 01-add_user\n----- building frob.spec (user abuild)\n";
    assert_eq!(tree(obs), ["+ Set up build root"]);
}

/// A failed build, whose last lines are understood only from their start.
const BUILD: &str = "configuring\n\nthe cache is cold\nno options given\nchecking for gcc... gcc\nTraceback (most recent call last):\n  \
    File \"gen.py\", line 3, in <module>\nKeyError: 'ring'\nmake: *** [Makefile:9: ring.o] Error 1\n";

#[test]
fn an_unknown_wrappers_prefix_blinds_no_rule() {
    let prefixes = [
        "[build] ",
        "[0] ",
        "[  +16 ms] ",
        "@pond/api:build: ",
        "apps/api build: ",
        "api-1  | ",
        "Job #2 - \"build\": ",
        "remote: ",
        "9:05:01 PM: ",
        "10:00:00  ",
        "Mar  3 10:00:00 forge builder[4242]: ",
        "2026-03-03T10:00:00+01:00 [runner] ",
        "2026-03-03 10:00:00 UTC ",
        "[outer] api-1  | ",
    ];
    for prefix in prefixes {
        let build = read(BUILD.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>());
        let cause = build.cause().map(|cause| (cause.line, &*cause.text));
        assert_eq!((build.outcome(), cause), (Failed, Some((8, "KeyError: 'ring'"))), "{prefix}");
    }
}

#[test]
fn a_tag_on_the_first_line_does_not_hide_that_a_job_started() {
    let log: String =
        format!("Started by timer\n{PYTEST_PASSES}").lines().map(|line| format!("[job] {line}\n")).collect();
    assert_eq!(outcome(&log), Unknown);
}

#[test]
fn a_prefix_is_learned_far_down_a_long_log_too() {
    let tagged: String = BUILD.lines().map(|line| format!("[build] {line}\n")).collect();
    let log = "quiet\n".repeat(30_003) + &"[build] fetching\n".repeat(10) + &tagged;
    assert_eq!(read_with(log.as_bytes(), Options::default()).cause().unwrap().text, "KeyError: 'ring'");
}

#[test]
fn a_programs_own_name_or_level_is_no_prefix() {
    for line in ["cp: cannot stat 'ring'", "[error] ring is not defined", "ring.c:4:2: note: here", "[3/80] ring"] {
        let build = read(format!("{line}\n").repeat(8));
        assert_eq!(build.store().line(8).message(), line);
    }
}

#[test]
fn escapes_written_with_a_caret_are_applied_unless_the_log_has_real_ones() {
    assert_eq!(text(&read("^[[1;31mred^[[0m\ngrep '^[[:space:]]'\n")), "red\ngrep '^[[:space:]]'\n");
    assert_eq!(text(&read("\x1b[1mdiff\x1b[0m\nwanted ^[[31m\n")), "diff\nwanted ^[[31m\n");
}

#[test]
fn a_log_whose_line_feeds_became_spaces_is_recovered() {
    let log = text(&read(fixture("sbuild")));
    let flattened = read(log.replace('\n', " "));
    assert_eq!((flattened.log().line_breaks(), flattened.outcome()), (LineBreaks::Recovered, Failed));
    assert!(flattened.cause().unwrap().text.contains("The wibble library is too old"));
    assert_eq!(text(&read(log.replace('\n', "\r "))), log);
}

#[test]
fn a_mock_log_that_was_appended_to_ends_as_its_last_build_of_each_package_did() {
    let build = |package: &str, end: &str| {
        let start = "ENTER ['do_with_status'](['rpmbuild'])\nBuilding target platforms: x86_64\n";
        let source = format!("{start}Wrote: /SRPMS/{package}-1-1.src.rpm\nChild return code was: 0\n");
        format!("Mock Version: 6.0\n{source}{start}Executing(%prep): /bin/sh -e /tmp/a\n{end}")
    };
    let end = "error: Bad exit status from /tmp/a (%prep)\nChild return code was: 1\nEXCEPTION: [Error('failed')]\n";
    let passes = build("ring", "Wrote: /RPMS/ring-1-1.x86_64.rpm\nChild return code was: 0\n");
    let after = |second: &str| outcome(&format!("{}{}{passes}", build("ring", end), build(second, end)));
    assert_eq!((after("ring"), after("pond")), (Succeeded, Failed));
}

#[test]
fn an_actions_error_is_in_doubt_if_the_job_went_on() {
    let (next, upload) = (&script("make", "built\n"), &action("actions/upload-artifact@v4", "Uploaded\n"));
    for message in ["WARNING: no such version", "Cloning into 'frob'...", "Input required: token"] {
        let setup = &action("pond/setup@v1", &format!("##[error]{message}\n"));
        assert_eq!(outcome(&github_job(&[setup])), Failed, "{message}");
        assert_eq!(outcome(&github_job(&[setup, upload, next])), Failed, "{message}");
        assert_eq!(outcome(&github_job(&[setup, next])), Unknown, "{message}");
        let broke = &action("pond/build@v1", &format!("{ERROR}make: *** [all] Error 1\n##[error]{message}\n"));
        assert_eq!(outcome(&github_job(&[broke, next])), Failed, "{message}");
        let fails = script("make check", &format!("{ERROR}##[error]Process completed with exit code 2.\n"));
        let build = read(github_job(&[setup, next, &fails]));
        assert_eq!(build.cause().and_then(|cause| cause.phase.as_deref()), Some("run-make-check"), "{message}");
    }
}
