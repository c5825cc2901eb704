//! What it takes from a CI service, and what it tells GitHub.

use serde_json::json;

use crate::{COMMIT, FAILING_BUILD, Job, text};

/// What buildfold adds to the standard output of a failed build that prints `log` on the other stream.
fn commands(job: &Job, log: &str) -> Vec<String> {
    job.write("printed", log);
    text(&job.run("cat printed >&2; exit 1").stdout).lines().map(Into::into).collect()
}

#[test]
fn each_service_gives_the_title_repository_and_commit() {
    let services = [
        ("GITHUB_ACTIONS GITHUB_JOB GITHUB_REPOSITORY GITHUB_SHA", "example/frob", "github.com"),
        ("GITLAB_CI CI_JOB_NAME CI_PROJECT_URL CI_COMMIT_SHA", "https://gitlab.com/example/frob", "gitlab.com"),
        ("JENKINS_URL JOB_NAME GIT_URL GIT_COMMIT", "https://me:hunter@github.com/example/frob.git", "github.com"),
        (
            "TF_BUILD SYSTEM_JOBDISPLAYNAME BUILD_REPOSITORY_URI BUILD_SOURCEVERSION",
            "https://example@dev.azure.com/example/_git/frob",
            "dev.azure.com",
        ),
        ("BUILDKITE BUILDKITE_LABEL BUILDKITE_REPO BUILDKITE_COMMIT", "git@git.example.org:example/frob.git", ""),
        ("CIRCLECI CIRCLE_JOB CIRCLE_REPOSITORY_URL CIRCLE_SHA1", "git@github.com:example/frob.git", "github.com"),
    ];
    for (names, remote, host) in services {
        let job = Job::new().with("GITHUB_SERVER_URL", "https://github.com");
        let variables = names.split(' ').zip(["true", "unit tests", remote, COMMIT]);
        let job = variables.fold(job, |job, (name, value)| job.with(name, value));
        job.run("true");
        let (page, summary) = (job.page(), job.summary_of("saved.log"));
        let checkout = &summary["checkout"];
        assert_eq!(json!([checkout["repository"], checkout["commit"]]), json!(["example/frob", COMMIT]), "{names}");
        assert_eq!(checkout["url"].as_str().and_then(|url| url.split('/').nth(2)).unwrap_or_default(), host);
        assert!(page.contains("<h1>unit tests</h1>") && page.contains("example/frob at 4f2a91c"), "{names}");
        assert!(!page.contains("hunter"));
    }
}

#[test]
fn only_a_failure_on_github_is_annotated() {
    assert_eq!(text(&Job::new().with("GITLAB_CI", "true").run(FAILING_BUILD).stdout), "cc -c src/frob.c\n");
    let job = Job::on_github();
    assert_eq!(text(&job.run("printf 'a.c:1:1: error: expected'").stdout), "a.c:1:1: error: expected");
    assert!(job.read("summary.md").contains("`Checks / build` succeeded"));
}

#[test]
fn the_report_is_appended_to_the_summary_unless_that_would_make_it_too_large() {
    let job = Job::on_github();
    job.write("summary.md", "Earlier");
    job.run(FAILING_BUILD);
    let summary = job.read("summary.md");
    assert!(summary.starts_with("Earlier\n\n###") && summary.contains("unknown type name"), "{summary}");
    let full = "x".repeat((1 << 20) - 10);
    job.write("summary.md", &full);
    job.run(FAILING_BUILD);
    assert!(job.read("summary.md") == full);
}

#[test]
fn the_cause_is_annotated_at_its_place_in_the_checkout() {
    let job = Job::on_github();
    for file in ["src/frob.c", "lib/deep/only.c", "a/twin.c", "b/twin.c"] {
        job.write(file, "");
    }
    for (spelled, place) in [
        ("./src/frob.c", "file=src/frob.c,line=3,"),
        (job.path("src/frob.c").to_str().unwrap(), "file=src/frob.c,line=3,"),
        ("../deep/only.c", "file=lib/deep/only.c,line=3,"),
        ("twin.c", ""),
        ("/usr/include/frob.h", ""),
    ] {
        let error = format!("{spelled}:3:1: error: unknown type name 'u9'");
        assert_eq!(commands(&job, &error), [format!("::error {place}title=Likely cause::{error}")]);
    }
}

#[test]
fn failed_tests_are_annotated_once_each_within_the_limit() {
    let failure = |n| format!("--- FAIL: TestScale{n} (0.00s)\n    frob_test.go:{n}: got {}\n", "6".repeat(5000));
    let commands = commands(&Job::on_github(), &((1..=30).map(failure).collect::<String>() + "FAIL\n"));
    assert_eq!(commands.len(), 9);
    for (command, n) in commands.iter().zip(1..) {
        assert!(command.starts_with(&format!("::error file=frob_test.go,line={n},title=TestScale{n}::")), "{command}");
        assert!(command.len() < 4096);
    }
}

#[test]
fn text_from_the_log_cannot_become_a_command() {
    let job = Job::on_github();
    let log = "--- FAIL: TestA/b,line=9::c (0.00s)\n    a_test.go:4: 100%0A ##[add-path]x\n        ::set-env name=A::b\nFAIL\n";
    job.write("printed", log);
    let output = job.run("cat printed; exit 1");
    let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
    let added = stdout.strip_prefix(log).unwrap();
    assert!(added.starts_with("::error file=a_test.go,line=4,title=TestA/b%2Cline=9%3A%3Ac::"), "{added}");
    assert!(added.lines().count() == 1 && added.contains("100%250A") && !added.contains("##["), "{added}");
    assert!(stderr.contains("set-env") && !stderr.contains("##["), "{stderr}");
    assert!(!stderr.lines().any(|line| line.trim_start().starts_with("::")), "{stderr}");
}

#[test]
fn an_open_line_and_an_open_group_are_ended_first() {
    let stdout = text(&Job::on_github().run("echo ::group::Compile; printf 'it gave up'; exit 1").stdout);
    assert!(stdout.starts_with("::group::Compile\nit gave up\n::endgroup::\n::error "), "{stdout}");
}
