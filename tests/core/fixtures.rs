//! Each log in `tests/fixtures`, with its right answer and a snapshot of its outline.
//! `INSTA_UPDATE=always cargo test` rewrites the snapshots.

use std::fmt::Write;

use buildfold_core::Outcome::{Failed, Succeeded, Unknown};
use buildfold_core::report::summary::{Phase, Summary};
use buildfold_core::{LineBreaks, Options, Outcome, Reason};

use crate::{fixture, read, summary};

/// Each fixture's outcome, and words from its cause.
const ANSWERS: &[(&str, Outcome, &str)] = &[
    ("ansible", Failed, "No package matching"),
    ("automake-missing-file", Failed, "required file './AUTHORS'"),
    ("autopkgtest", Failed, "table of factors"),
    ("autotest", Failed, "exit code was 1"),
    ("azure", Failed, "error CS0103"),
    ("bazel", Failed, "Fehler: »u9«"),
    ("bitbake-console", Failed, "unknown type name"),
    ("bitbake-disk-full", Failed, "disk space monitor"),
    ("bitbake-task", Failed, "undefined reference to `frob_init'"),
    ("buildkite", Failed, "not ok 3"),
    ("buildroot", Failed, "Hunk #1 FAILED"),
    ("cargo-link", Failed, "unable to find library"),
    ("catkin", Succeeded, ""),
    ("circleci", Failed, "over its budget"),
    ("cloud-build", Failed, "unknown type name"),
    ("codebuild", Failed, "no input"),
    ("colcon", Failed, "does not name a type"),
    ("conda-build", Failed, "No module named 'wibble'"),
    ("cpanm", Failed, "Installing Frob::Scale failed"),
    ("ctest-segfault", Failed, "SegFault"),
    ("cypress", Succeeded, ""),
    ("dart-test", Failed, "Frob scales [E]"),
    ("docker", Failed, "Unable to locate package"),
    ("dpkg-autoconf-pkgconfig", Failed, "configure: error: Package requirements"),
    ("dpkg-gensymbols", Failed, "symbols or patterns disappeared"),
    ("dpkg-pybuild-import", Failed, "No module named 'wibble'"),
    ("elixir-test", Failed, "test scales"),
    ("esp-idf", Failed, "partition is too small"),
    ("flatpak", Failed, "unknown type name"),
    ("ginkgo", Failed, "Expected 6 to equal 4"),
    ("github-allowed-failure", Failed, "KeyError"),
    ("github-buildkit", Failed, "unknown type name"),
    ("github-run-view", Failed, "--- FAIL: TestScale"),
    ("gitlab", Failed, "undefined secret"),
    ("go-race", Failed, "DATA RACE"),
    ("go-test", Failed, "Scale(2) = 6, want 4"),
    ("gradle", Failed, "scales() FAILED"),
    ("gtest-expect", Failed, ": Failure"),
    ("heroku", Failed, "Could not find a version"),
    ("homebrew", Failed, "unknown type name"),
    ("jenkins", Failed, "frobtest: not found"),
    ("launchpad-cut-off", Unknown, ""),
    ("make-german-link", Failed, "cannot find -lwibble"),
    ("make-keep-going", Failed, "error: "),
    ("make-ok-ignored", Unknown, ""),
    ("makepkg", Failed, "... FAILED"),
    ("maven-compile", Failed, ".java:["),
    ("meson-test", Failed, " FAIL "),
    ("mock", Failed, "+ test -f"),
    ("mock-root", Failed, "nothing provides"),
    ("netlify", Succeeded, ""),
    ("next", Failed, "window is not defined"),
    ("ninja-generator", Failed, "KeyError"),
    ("nix", Failed, "unknown type name"),
    ("node-jest", Failed, "scales"),
    ("node-mocha-timeout", Failed, "Timeout of 2000ms"),
    ("node-tsc", Failed, "error TS"),
    ("obs", Failed, "'uint32_t' was not declared"),
    ("opam", Failed, "Unbound module Wibble"),
    ("openwrt", Failed, "missing dependencies for the following"),
    ("openwrt-quiet", Failed, "frob failed to build"),
    ("pbuilder", Succeeded, ""),
    ("perl-strict", Failed, "Global symbol"),
    ("platformio", Failed, "does not name a type"),
    ("playwright", Failed, "frob.spec.ts:9:5"),
    ("portage", Failed, "Killed signal"),
    ("pre-commit", Failed, "files were modified"),
    ("python-ok-unittest", Succeeded, ""),
    ("python-pytest", Failed, "TypeError: unsupported"),
    ("r-cmd-check", Failed, "could not find function"),
    ("render", Failed, "No module named 'wibble'"),
    ("retried", Succeeded, ""),
    ("rpmbuild-unpackaged", Failed, "Installed (but unpackaged)"),
    ("ruby-rspec", Failed, "Frob scales"),
    ("sbuild", Failed, "The wibble library is too old"),
    ("sbt", Failed, "not found: value factor"),
    ("several-builds", Failed, "frob.c:3:1"),
    ("sphinx", Failed, "Could not import extension"),
    ("swift-test", Failed, "XCTAssertEqual failed"),
    ("taskcluster", Failed, "TEST-UNEXPECTED-FAIL"),
    ("teamcity", Failed, "Unresolved reference"),
    ("terraform", Failed, "provisioner error"),
    ("tex", Failed, "Undefined control sequence"),
    ("tox", Failed, "KeyError"),
    ("travis", Failed, "the limit was exceeded"),
    ("turborepo", Failed, "error TS2304"),
    ("vcpkg", Failed, "status code 404"),
    ("vercel", Failed, "No Output Directory"),
    ("vite", Failed, "failed to resolve import"),
    ("webpack", Failed, "Can't resolve 'wibble'"),
    ("xcodebuild", Failed, "cannot find 'factor'"),
    ("zephyr", Failed, "undefined node label"),
    ("zephyr-twister", Succeeded, ""),
];

fn fault(name: &str, summary: &Summary, outcome: Outcome, words: &str) -> Option<String> {
    let cause = summary.cause.as_ref().map(|cause| cause.text.as_str());
    let is_right = summary.outcome == outcome
        && cause.map_or(words.is_empty(), |cause| !words.is_empty() && cause.contains(words));
    (!is_right).then(|| format!("{name}: {:?}, {cause:?}", summary.outcome))
}

fn assert_none(faults: impl Iterator<Item = String>) {
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_fixture_has_its_outcome_and_cause() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap();
    let logs =
        files.filter(|file| file.as_ref().unwrap().path().extension().is_some_and(|extension| extension == "log"));
    assert_eq!(logs.count(), ANSWERS.len(), "every fixture needs an answer");
    assert_none(
        ANSWERS
            .iter()
            .filter_map(|&(name, outcome, words)| fault(name, &summary(&read(fixture(name))), outcome, words)),
    );
}

#[test]
fn each_fixture_keeps_its_outline() {
    for (name, ..) in ANSWERS {
        let outline = outline(&summary(&crate::read_with(&fixture(name), Options::default())));
        insta::with_settings!({snapshot_path => "../fixtures", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(*name, outline);
        });
    }
}

#[test]
fn a_distribution_log_without_line_breaks_gives_the_same_answer() {
    let systems = [
        "bitbake-",
        "buildroot",
        "dpkg",
        "launchpad",
        "make-",
        "obs",
        "pbuilder",
        "portage",
        "rpmbuild",
        "sbuild",
        "github-buildkit",
    ];
    let answers = ANSWERS.iter().filter(|(name, ..)| systems.iter().any(|system| name.starts_with(system)));
    assert_none(answers.filter_map(|&(name, outcome, words)| {
        let flat = crate::text(&read(fixture(name))).split_whitespace().collect::<Vec<_>>().join(" ");
        let (alone, pasted) = (summary(&read(&flat)), summary(&read(format!("Here is my log:\n{flat}\n"))));
        assert_eq!((alone.line_breaks, pasted.lines), (LineBreaks::Recovered, alone.lines + 1), "{name}");
        fault(name, &alone, outcome, words)
    }));
}

#[test]
fn the_cause_comes_with_its_command_and_its_trail() {
    let cause = summary(&read(fixture("obs"))).cause.unwrap();
    assert!(cause.command.unwrap().text.ends_with("src/pass.cpp"));
    let chain: Vec<_> = cause.chain.iter().map(|quote| quote.text.split(' ').next().unwrap()).collect();
    assert_eq!(chain, ["make[2]:", "error:", "worker7"]);
}

#[test]
fn a_second_failed_test_is_an_independent_failure() {
    let others = summary(&read(fixture("gradle"))).others;
    assert_eq!((others[0].reason, others[0].line), (Reason::Independent, 5));
}

#[test]
fn a_step_that_starts_again_follows_the_one_that_was_broken_off() {
    let log =
        read("Mock Version: 6.0\nStart: build phase\nStart: rpmbuild\none\nStart: rpmbuild\ntwo\nFinish: rpmbuild\n");
    let ids: Vec<_> = summary(&log).phases[0].phases.iter().map(|phase| phase.id.clone()).collect();
    assert_eq!(ids, ["build-phase/rpmbuild", "build-phase/rpmbuild-2"]);
}

#[test]
fn a_step_may_have_the_name_of_its_job() {
    let markers = ["Starting: Build", "Starting: Build", "Finishing: Build", "Starting: Test"];
    let summary = summary(&read(markers.map(|marker| format!("##[section]{marker}\nwork\n")).concat()));
    let ids: Vec<_> = summary.phases[0].phases.iter().map(|phase| &*phase.id).collect();
    assert_eq!((ids, summary.outcome), (vec!["build/build", "build/test"], Outcome::Unknown));
}

#[test]
fn no_break_spaces_change_no_verdict() {
    let verdict = |text: &str| {
        let Summary { outcome, cause, .. } = summary(&read(text));
        (outcome, cause.map(|cause| cause.line))
    };
    for (name, ..) in ANSWERS {
        let text = String::from_utf8_lossy_owned(fixture(name));
        assert_eq!(verdict(&text.replace(' ', "\u{A0}")), verdict(&text), "{name}");
    }
}

#[test]
fn make_is_understood_with_a_space_before_its_colon() {
    let cause = summary(&read("make\u{A0}: *** [Makefile:9: frob.o] Killed\n")).cause.unwrap();
    assert_eq!(cause.kind.label(), "Out of memory or space");
}

#[test]
fn an_exit_code_overrules_the_log() {
    let with = |text: &str, code| {
        summary(&crate::read_with(text.as_bytes(), Options { exit_code: Some(code), ..Options::default() }))
    };
    let failed = with("+ ./frobgen\nfrobgen: table 7 is over its budget\n", 3);
    assert_eq!((failed.outcome, failed.cause.unwrap().line), (Failed, 2));
    let passed = with("a.c:1:1: error: no\nmake: *** [Makefile:9: all] Error 1\n", 0);
    assert_eq!((passed.outcome, passed.cause, passed.errors), (Succeeded, None, 0));
}

fn outline(summary: &Summary) -> String {
    let mut out = format!("{:?} {:?}\n{}\n", summary.outcome, summary.title, summary.facts().join(" · "));
    writeln!(out, "{} errors, {} warnings", summary.errors, summary.warnings).unwrap();
    if let Some(cause) = &summary.cause {
        writeln!(
            out,
            "cause {}-{} {:?} {:?}: {}",
            cause.line, cause.last_line, cause.kind, cause.reason, cause.headline
        )
        .unwrap();
    }
    list(&mut out, &summary.phases, 0);
    out
}

fn list(out: &mut String, phases: &[Phase], depth: usize) {
    for phase in phases {
        let (indent, id) = ("  ".repeat(depth), phase.id.rsplit('/').next().unwrap());
        let lines = if phase.ranges.is_empty() {
            format!("{}-{}", phase.first_line, phase.last_line)
        } else {
            format!("{:?}", phase.ranges)
        };
        let seconds = phase.seconds.map_or_default(|seconds| format!(" {seconds}s"));
        writeln!(out, "{indent}{} {} #{id} {lines}{seconds}", phase.status.sign(), phase.title).unwrap();
        list(out, &phase.phases, depth + 1);
    }
}

#[test]
fn spaces_at_the_ends_of_lines_change_nothing() {
    // GitLab joins lines, which would put the spaces in the middle of words.
    for &(name, ..) in ANSWERS.iter().filter(|(name, ..)| *name != "gitlab") {
        let text = String::from_utf8(fixture(name)).unwrap();
        let [plain, padded] = [text.clone(), text.lines().map(|line| format!("{line}  \n")).collect()].map(|text| {
            let summary = summary(&crate::read_with(text.as_bytes(), Options::default()));
            (summary.title, summary.outcome, summary.cause.map(|cause| cause.line), summary.phases)
        });
        assert_eq!(plain, padded, "{name}");
    }
}
