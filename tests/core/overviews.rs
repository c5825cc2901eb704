//! What a log with no failure says: where the time went, and why its outcome is unknown.

use buildfold_core::report::overview::Scale;
use buildfold_core::report::share::job_summary;
use buildfold_core::report::summary::Phase;

use crate::{fixture, read};

const TWO_BUILDS: &str = "\
[  0s] Executing(%prep): sh
[ 10s] Executing(%build): sh
[ 10s] + ./tools build -j8
[ 11s] [ 50%] Building C object CMakeFiles/a.dir/train.c.o
[ 70s] a.c:1:1: warning: unused variable 'n' [-Wunused-variable]
[ 70s] + ./runtime build -j8
[ 70s] -- The C compiler identification is GNU 14.2.0
[ 75s] + ./runtime build
[ 75s] [ 50%] Building C object CMakeFiles/b.dir/run.c.o
[ 99s] b.c:1:1: warning: unused variable 'm' [-Wunused-variable]
[100s] b.c:2:1: warning: no newline [-Wnewline-eof]
";

fn seconds(phase: &Phase) -> Option<i64> {
    phase.seconds.map(|seconds| seconds.round() as i64)
}

#[test]
fn the_overview_has_the_timeline_the_waits_and_the_warnings() {
    let overview = read(TWO_BUILDS).overview();
    assert_eq!(overview.scale, Scale::Time);
    let percent = |share: f32| (share * 100.0).round() as u32;
    let bars: Vec<_> =
        overview.bars.iter().map(|bar| (bar.row, &bar.title[..], percent(bar.start), percent(bar.width))).collect();
    assert_eq!(
        bars[..4],
        [(0, "rpmbuild", 0, 100), (1, "%prep", 0, 10), (1, "%build", 10, 90), (2, "./tools build", 10, 60)]
    );
    let wait = &overview.waits[0];
    assert_eq!((wait.seconds, wait.line, &wait.after[..]), (59.0, 4, "train.c.o"));
    let warnings: Vec<_> = overview.warnings.iter().map(|group| (group.count, group.line)).collect();
    assert_eq!(warnings, [(2, 5), (1, 11)]);
}

#[test]
fn repeated_steps_are_named_by_their_commands_and_keep_their_ids() {
    let steps = read(TWO_BUILDS).summary().phases.remove(0).phases.remove(1).phases;
    let names: Vec<_> = steps.iter().map(|step| (&step.title[..], step.id.rsplit('/').next().unwrap())).collect();
    assert_eq!(names, [("./tools build", "make"), ("configure (cmake)", "configure"), ("./runtime build", "make-2")]);
}

#[test]
fn without_times_the_overview_shows_where_the_lines_went() {
    let overview = read("Executing(%prep): sh\nExecuting(%build): sh\none\ntwo\n").overview();
    let bars: Vec<_> = overview.bars.iter().map(|bar| (bar.depth, bar.start, bar.width)).collect();
    assert_eq!((overview.scale, &bars[..]), (Scale::Lines, &[(0, 0.0, 1.0), (1, 0.0, 0.25), (1, 0.25, 0.75)][..]));
}

#[test]
fn no_bars_overlap_and_no_phase_is_shorter_than_one_inside_it() {
    fn check(phase: &Phase, name: &str) {
        for child in &phase.phases {
            assert!(phase.seconds.is_none() || phase.seconds >= child.seconds, "{name}: {}", child.id);
            check(child, name);
        }
    }
    for name in ["bitbake-console", "github-buildkit", "gitlab", "obs", "travis", "azure", "colcon"] {
        let build = read(fixture(name));
        for phase in &build.summary().phases {
            check(phase, name);
        }
        for [left, right] in build.overview().bars.array_windows() {
            assert!(left.row < right.row || left.start + left.width <= right.start + 0.002, "{name}: {}", right.title);
        }
    }
}

#[test]
fn a_travis_fold_lasts_as_long_as_its_commands() {
    let command = |name: &str, start: u64, length: u64| {
        let [start, length] = [1_772_532_000 + start, length].map(|seconds| seconds * 1_000_000_000);
        format!(
            "travis_time:start:a\r\x1b[0K$ {name}\ndone\ntravis_time:end:a:start={start},finish={},duration={length}\r\x1b[0K",
            start + length
        )
    };
    let fold = |name: &str, commands: String| {
        format!("travis_fold:start:{name}\r\x1b[0K{commands}travis_fold:end:{name}\r\x1b[0K")
    };
    let log =
        fold("git", command("git clone", 0, 600)) + &fold("cache", command("fetch", 600, 5) + &command("add", 605, 6));
    let summary = read(log + "\n").summary();
    assert_eq!(summary.phases.iter().map(seconds).collect::<Vec<_>>(), [Some(600), Some(11)]);
    assert_eq!(summary.seconds, Some(611.0));
}

#[test]
fn sbuilds_summary_gives_its_sections_their_times() {
    let section = |name: &str| format!("+{0}+\n| {name:76} |\n+{0}+\n\nwork\n", "-".repeat(78));
    let sections =
        ["Install package build dependencies", "Build environment", "Build", "Summary"].map(section).concat();
    let log =
        format!("sbuild (Debian sbuild) 0.85.0 (04 January 2023) on shed\n{sections}Build-Time: 22\nInstall-Time: 5\n");
    let times: Vec<_> =
        read(log).summary().phases.iter().filter_map(|phase| Some((phase.id.clone(), seconds(phase)?))).collect();
    assert_eq!(times, [("install-package-build-dependencies".into(), 5), ("build".into(), 22)]);
}

#[test]
fn unknown_explains_itself() {
    let explained = |log: &str| read(log).headline().explanation;
    assert_eq!(
        explained("Executing(%prep): sh\nExecuting(%build): sh\nworking\n").unwrap(),
        "No errors. The log stops in %build, before rpmbuild gives its verdict."
    );
    assert_eq!(explained("hello\n").unwrap(), "No errors. Nothing in the log says whether the build succeeded.");
    let action = "Current runner version: '2.330.0'\n##[group]Run pond/setup@v1\nwith:\n##[endgroup]\n##[error]Cloning\n\
                  ##[group]Run make\nmake\nshell: sh {0}\n##[endgroup]\nCleaning up orphan processes\n";
    assert_eq!(
        explained(action).unwrap(),
        "The step Run pond/setup@v1 printed an error. The log does not say whether it failed."
    );
    assert_eq!(read(fixture("obs")).headline().explanation, None);

    let build =
        read("Running with gitlab-runner 18.4.0\nsection_start:1:step_script\r\n$ deploy --password=swordfish99\n");
    let report = job_summary(&build, "frob.log", Some(&mut build.masker()));
    assert!(report.contains("No errors. The log stops in `deploy --password=[masked]`, before GitLab CI"), "{report}");
}
