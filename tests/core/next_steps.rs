//! What a cause says to do next: its script, the command that runs it again, whose fault it is, and its probe.

use buildfold_core::report::share::job_summary;
use buildfold_core::{Build, Cause, MachineFault, Options};

use crate::{fixture, read, read_with};

fn failed(log: &str) -> Build {
    read_with(log.as_bytes(), Options { exit_code: Some(1), ..Options::default() })
}

fn cause(log: &str) -> Cause {
    failed(log).cause().unwrap().clone()
}

fn report(build: &Build) -> String {
    job_summary(build, "frob.log", Some(&mut build.masker()))
}

fn github_step(script: &str, output: &str) -> String {
    let first = script.lines().next().unwrap();
    format!(
        "Current runner version: '2.330.0'\n##[group]Run {first}\n{script}\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]\n{output}"
    )
}

fn pytest(name: &str, message: &str) -> String {
    format!("=== short test summary info ===\nFAILED {name} - {message}\n=== 1 failed in 0.1s ===\n")
}

const ERROR: &str = "a.c:3:1: error: unknown type name 'u9'\n";

#[test]
fn the_script_is_whole() {
    let script = "set -eu\nmake \\\n  CC=clang\nmake check";
    let azure = "##[section]Starting: Build\nTask         : Bash\nScript contents:\n";
    for log in [
        github_step(script, ERROR),
        format!("{azure}{script}\n===== Starting Command Output =====\n{ERROR}"),
        format!("#!/bin/bash -eo pipefail\n{script}\n\n{ERROR}"),
    ] {
        assert_eq!(cause(&log).script.unwrap().text, script, "{log}");
    }
    for (echoed, script) in [
        ("sh -c '\n  make\n'", "sh -c '\n  make\n'"),
        ("make \\\n  all", "make \\\n  all"),
        ("echo don't\ndone", "echo don't"),
    ] {
        let log = format!("travis_time:start:0a1b\r$ {echoed}\ncc a.c\na.c:3:1: error: no\n");
        assert_eq!(cause(&log).script.unwrap().text, script);
    }
    assert_eq!(cause(&format!("##[group]Run pond/build@v1\nwith:\n  a: b\n##[endgroup]\n{ERROR}")).script, None);
}

#[test]
fn a_step_is_titled_by_its_first_whole_command_and_keeps_its_id() {
    for (script, id) in
        [("make \\\n  CC=clang\nmake check", "run-make"), ("set -eu\n# Build\nmake CC=clang", "run-set-eu")]
    {
        let step = read(github_step(script, ERROR)).summary().phases.remove(1);
        assert_eq!((&step.title[..], &step.id[..]), ("Run make CC=clang", id));
    }
}

#[test]
fn a_failed_test_or_task_has_a_command_that_runs_it_again() {
    let maven = "[ERROR] org.frob.FrobTest.adds -- Time elapsed: 0.01 s <<< FAILURE!\njava.lang.AssertionError: no\n\n\
                 [ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 0\n\
                 [ERROR] Failed to execute goal org.apache.maven.plugins:maven-surefire-plugin:3.5.2:test (default-test)\n";
    let gradle = "FrobTest > adds() FAILED\n    java.lang.AssertionError\n4 tests completed, 1 failed\n> Task :app:test FAILED\n";
    let cargo = "test a::adds ... FAILED\ntest result: FAILED. 8 passed; 1 failed; 0 ignored\n\
                 error: test failed, to rerun pass `-p frob --lib`\n";
    let unittest = "FAIL: test_adds (tests.Frob)\nAssertionError: no\nRan 1 test in 0.1s\n";
    for (log, command) in [
        (&pytest("t/a.py::test_adds[a b]", "KeyError")[..], "pytest 't/a.py::test_adds[a b]'"),
        (unittest, "python -m unittest tests.Frob.test_adds"),
        (maven, "mvn test '-Dtest=FrobTest#adds' '-Dsurefire.failIfNoSpecifiedTests=false'"),
        (gradle, "./gradlew :app:test --tests FrobTest.adds"),
        (cargo, "cargo test -p frob --lib a::adds"),
        ("--- FAIL: TestAdds/by_two (0.00s)\n", "go test ./... -run '^TestAdds$/by_two$'"),
        ("  ● Frob › adds (twice)\n\n    no\nTests:       1 failed, 1 total\n", "npx jest -t '^Frob adds .twice.$'"),
        (" FAIL  src/a.test.ts > Frob > adds\n", "npx vitest run src/a.test.ts '--testNamePattern=adds$'"),
        ("  Failed Frob.Tests.Adds(n: 2) [3 ms]\n", "dotnet test --filter Frob.Tests.Adds"),
        ("3/9 Test #3: sums ....***Failed  0.01 sec\n", "ctest --output-on-failure -R '^sums$'"),
        (" 3/9 frob:unit / sums    FAIL    0.01s   exit status 1\nOk:   8\n", "meson test sums"),
        (
            "Failures:\n  1) Frob adds\n     # ./spec/a_spec.rb:3\n2 examples, 1 failure\n",
            "bundle exec rspec '--example=Frob adds'",
        ),
    ] {
        assert_eq!(failed(log).tests().unwrap().failures[0].rerun.as_deref(), Some(command));
    }
    assert_eq!(cause(&pytest("t/a.py::test_adds", "KeyError: 'a'")).rerun.unwrap(), "pytest t/a.py::test_adds");
    for name in ["bitbake-console", "bitbake-task"] {
        assert_eq!(read(fixture(name)).cause().unwrap().rerun.as_deref(), Some("bitbake -c compile frob"), "{name}");
    }
}

#[test]
fn an_error_that_names_no_task_is_not_that_of_the_last_one() {
    let started =
        "NOTE: Resolving any missing task queue dependencies\nNOTE: recipe frob-1.2-r0: task do_fetch: Started\n";
    let passed = format!("{started}NOTE: recipe frob-1.2-r0: task do_fetch: Succeeded\n");
    let end = "Summary: There was 1 ERROR message, returning a non-zero exit code.\n";
    for (above, error) in [(started, "Nothing PROVIDES 'quux'"), (&passed, "Unable to connect to the hash server")] {
        let summary = read(format!("{above}ERROR: {error}\n{end}")).summary();
        let cause = summary.cause.unwrap();
        assert_eq!((cause.text.ends_with(error), cause.phase, cause.rerun), (true, None, None), "{error}");
        assert_ne!(summary.phases[0].status, buildfold_core::Outcome::Failed);
    }
}

#[test]
fn a_task_that_passed_and_runs_again_keeps_its_errors() {
    let task = |word| format!("NOTE: recipe frob-1.2-r0: task do_compile: {word}\n");
    let failure = "ERROR: mc:b:frob-1.2-r0 do_compile: oe_runmake failed\nLog data follows:\n| a.c:1:1: error: no\n";
    let log = [&task("Started"), &task("Succeeded"), &task("Started"), failure, &task("Failed")].concat();
    assert_eq!(cause(&log).phase.as_deref(), Some("frob/do_compile"));
}

#[test]
fn a_rerun_command_is_safe_to_paste() {
    let rerun = |name: &str| failed(&pytest(name, "no")).tests().unwrap().failures[0].rerun.clone();
    for parameter in ["$(touch x)", "it's \"so\"", "`id`; !!", "a\\b *"] {
        let name = format!("a.py::test_a[{parameter}]");
        let shown = std::process::Command::new("sh")
            .args(["-c", &rerun(&name).unwrap().replace("pytest", "printf %s")])
            .output();
        assert_eq!(String::from_utf8(shown.unwrap().stdout).unwrap(), name);
    }
    let long = format!("a.py::test_a[{}]", "x".repeat(600));
    for name in ["-pfrob.py", "@a.py", "a.py::test_a[\u{202E}]", "a.py::test_a[a\tb]", &long] {
        assert_eq!(rerun(name), None, "{name}");
    }
}

#[test]
fn a_failure_outside_all_tasks_is_not_run_again_as_one_that_happened_to_be_running() {
    let log = "NOTE: Executing Tasks\nNOTE: recipe frob-1.2-r0: task do_fetch: Started\n\
        ERROR: No new tasks can be executed since the disk space monitor action is \"STOPTASKS\"!\n\
        NOTE: recipe frob-1.2-r0: task do_fetch: Succeeded\n";
    assert_eq!(cause(log).rerun, None);
}

#[test]
fn a_failure_of_the_machine_is_told_from_one_of_the_code() {
    use MachineFault::{Disk, Memory, Network, Runner};
    for (log, fault) in [
        ("curl: (6) Could not resolve host: example.org\n", Some(Network)),
        ("curl: (22) The requested URL returned error: 503\n", Some(Network)),
        ("a.c:9:1: fatal error: error writing to /tmp/cc.s: No space left on device\n", Some(Disk)),
        ("c++: fatal error: Killed signal terminated program cc1plus\n", Some(Memory)),
        ("##[error]The runner has received a shutdown signal.\n", Some(Runner)),
        ("./run: line 3:  4242 Killed     ./frob\n", Some(Memory)),
        ("ConnectionRefusedError: [Errno 111] Connection refused\n", None),
        ("Error: 1500 files differ\n", None),
        ("curl: (22) The requested URL returned error: 404\n", None),
        ("curl: (7) Failed to connect to localhost port 8080: Connection refused\n", None),
        ("error: Could not resolve './data.json' in src/a.ts\n", None),
        ("a.c:3:1: error: too many arguments in die(\"out of memory\")\n", None),
        (&pytest("a.py::test_a", "assert 'ok' == 'Connection refused'"), None),
        (&pytest("a.py::test_a", "AssertionError: expected No space left on device"), None),
    ] {
        assert_eq!(cause(log).machine_fault, fault, "{log}");
    }
}

#[test]
fn a_configure_error_leads_to_its_probe() {
    let log = |answer: &str| {
        format!(
            "configure: error: pond is required\nThis file contains any messages produced by compilers while\n\
             configure:10: checking for old.h\nconfigure:11: gcc -c conftest.c\nconftest.c:1:1: fatal error: old.h: gone\n\
             configure:11: $? = 1\nconfigure:12: result: no\nconfigure:20: checking for library containing dive\n\
             configure:21: gcc conftest.c\nconftest.c:(.text+0x9): undefined reference to `dive'\nconfigure:21: $? = 1\n\
             configure:21: gcc conftest.c -lpond\n/usr/bin/ld: cannot find -lpond\ncollect2: error: ld returned 1 exit status\n\
             configure:21: $? = 1\nconfigure:22: result: {answer}\nconfigure:30: error: pond is required\nconfigure: exit 1\n"
        )
    };
    let probe = cause(&log("no")).probe.unwrap();
    assert_eq!((probe.check.line, &probe.complaint.text[..]), (8, "/usr/bin/ld: cannot find -lpond"));
    assert_eq!(cause(&log("-llake")).probe, None);
}

#[test]
fn the_report_has_the_commit_and_the_commands_without_secrets() {
    let log = |name: &str| {
        let checkout = "Syncing repository: example/frob\n[command]git remote add origin https://me:hunter2hunter2@github.com/example/frob\nHEAD is now at 4f2a91c Scale\n";
        let step = github_step("export API_TOKEN=swordfish.99\npytest", &pytest(name, "KeyError: 'a'"));
        report(&failed(&step.replacen('\n', &format!("\n{checkout}"), 1)))
    };
    let plain = log("a.py::test_a");
    for part in [
        "example/frob at 4f2a91c",
        "([commit](<https://github.com/example/frob/commit/4f2a91c>))",
        "```sh\nexport API_TOKEN=[masked]\npytest\n```",
        "**Run it again:** `pytest a.py::test_a`",
    ] {
        assert!(plain.contains(part), "{part} in {plain}");
    }
    let secret = log("a.py::test_a[swordfish.99]");
    assert!(
        !secret.contains("swordfish") && !secret.contains("hunter2") && !secret.contains("Run it again"),
        "{secret}"
    );
}
