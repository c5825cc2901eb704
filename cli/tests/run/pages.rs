//! The status, the page and the saved log.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::{BUILDFOLD, FAILING_BUILD, Job, text};

#[test]
fn the_cause_is_printed_last_and_is_on_the_page() {
    let job = Job::new();
    let output = job.run(FAILING_BUILD);
    let printed = text(&output.stderr);
    let (_, last_paragraph) = printed.rsplit_once("\n\n").unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(last_paragraph.starts_with("Likely cause") && last_paragraph.contains("unknown type name"), "{printed}");
    assert!(job.page().contains("<pre>src/frob.c:3:1: error: unknown type name 'u9'</pre>"));
}

#[test]
fn any_output_or_none_gives_a_page_and_the_commands_verdict() {
    let noise = r"for n in $(seq 500); do printf '\0\1\2\3\20\377\376'; done";
    let packed = "seq 5000 | gzip";
    for script in [":", "echo", noise, packed, "echo '<!doctype html><p>a'", "echo 'make: *** [all] Error 1'"] {
        for (status, outcome) in [(0, "succeeded"), (9, "failed")] {
            let job = Job::new();
            assert_eq!(job.run(&format!("{script}; exit {status}")).status.code(), Some(status), "{script}");
            assert!(job.page().to_lowercase().contains(&format!(" {outcome}</span><h1>")), "{script}");
            assert_eq!(job.summary_of("saved.log")["outcome"], outcome, "{script}");
        }
    }
}

#[test]
fn a_command_that_cannot_start_has_a_shells_status() {
    let job = Job::new();
    job.write("plain", "");
    for (program, status) in [("mkae", 127), ("./plain", 126)] {
        let output = job.program(BUILDFOLD).args(["run", "--no-script", program, "-o", "x"]).output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert!(text(&output.stderr).contains(&format!("cannot start {program}: ")));
        assert!(job.page().contains("cannot start"));
    }
}

#[test]
fn no_fault_of_its_own_changes_the_status() {
    let job = Job::on_github().with("GITHUB_STEP_SUMMARY", "absent/summary.md");
    job.write("own.toml", "name = ");
    for (options, message) in [
        ("--no-script -o absent/page.html", "cannot write absent/page.html"),
        ("--no-script --save-log absent/log", "cannot write absent/log"),
        ("--no-script --format absent.toml", "nothing is written"),
        ("--no-script --format own.toml -o own.toml", "would be lost"),
        ("--no-script --encoding absent", "absent"),
        ("--no-script", "cannot add to the job summary"),
        ("--baseline absent.log", "the page has no baseline"),
    ] {
        for status in [0, 4] {
            let output = job.command_with(options, &format!("exit {status}")).output().unwrap();
            assert!(output.status.code() == Some(status) && text(&output.stderr).contains(message), "{options}");
        }
    }
}

#[test]
fn a_log_that_cannot_be_kept_whole_says_so_and_is_still_passed_on() {
    let job = Job::new().with("TMPDIR", "/absent");
    let output = job.command_with("--no-script", "yes $(seq 2000) | head -c 18000000").output().unwrap();
    assert!(output.status.success() && output.stdout.len() == 18_000_000);
    assert!(job.page().contains("the rest could not be kept"));
}

#[test]
fn groups_become_phases_with_their_times() {
    let job = Job::new();
    let script = "echo ::group::Fetch; read go; sleep 1; echo ::endgroup::; echo ::group::Compile; echo no; exit 1";
    let mut child = job.command(script).stdin(std::process::Stdio::piped()).spawn().unwrap();
    crate::next_line(child.stdout.as_mut().unwrap());
    child.wait_with_output().unwrap();
    let phases = &job.summary_of("saved.log")["phases"];
    let facts = |at: usize| json!([phases[at]["title"], phases[at]["status"]]);
    assert_eq!([facts(0), facts(1)], [json!(["Fetch", "succeeded"]), json!(["Compile", "failed"])]);
    assert!(phases[0]["seconds"].as_f64().unwrap() >= 0.9);
    assert!(job.page().contains("id=\"phase=compile\"") && job.page().contains("<i>0:00</i>"));
}

#[test]
fn all_that_it_writes_is_masked() {
    let [password, token, late] = ["it's\"tangerine\\dream", "Zq81xLm3Pw0Rt5Yv7Bn2", "Hk42mQp9Ws1Xc6Vb"];
    let job = Job::on_github().with("DEPLOY_PASSWORD", password);
    let script = format!(
        r#"printf 'a.c:1:1: error: %s {late} ' "$1"; printf Zq81xLm3; sleep 0.1; echo Pw0Rt5Yv7Bn2
        echo TOKEN={token}; echo ::add-mask::{late}; exit 1"#
    );
    let options = format!("--no-script --save-log saved.log --title {token}");
    let output = job.command_with(&options, &script).arg(password).output().unwrap();
    let annotation = text(&output.stdout).lines().last().unwrap().into();
    for written in [job.page(), job.read("saved.log"), job.read("summary.md"), text(&output.stderr), annotation] {
        assert!(written.contains("[masked] [masked] [masked]"), "{written}");
        assert!(!["tangerine", token, late].iter().any(|secret| written.contains(secret)), "{written}");
    }
}

#[test]
fn a_format_and_a_title_of_your_own_apply() {
    let job = Job::on_github();
    job.write("own.toml", "name = 'frob'\n[[rule]]\nmatch = 'it jammed'\nis = 'error'\nadvice = 'Oil it.'\n");
    let options = "--no-script -o own.html --format own.toml --title Nightly";
    let output = job.command_with(options, "echo it jammed; echo bye; exit 1").output().unwrap();
    assert!(job.read("own.html").contains("<h1>Nightly</h1>") && text(&output.stderr).contains("Oil it."));
}

#[test]
fn only_a_good_log_replaces_the_baseline() {
    let job = Job::new();
    for script in ["echo one", "echo two", "echo three; exit 1"] {
        job.command_with("--baseline good.log --save-log ./good.log", script).output().unwrap();
    }
    assert!(job.read("good.log").contains("] two\n"));
}

#[test]
fn a_saved_log_of_the_first_release_reads_the_same() {
    let job = Job::new();
    job.write(
        "old.log",
        "[2026-03-03T10:00:00.000Z] buildfold run: job Checks / build\n\
         [2026-03-03T10:00:00.000Z] buildfold run: checkout of https://github.com/example/frob at 4f2a91c0 in /work\n\
         [2026-03-03T10:00:00.000Z] buildfold run: $ make\n\
         [2026-03-03T10:00:01.000Z] /work/a.c:3:1: error: unknown type name 'u9'\n\
         [2026-03-03T10:00:02.500Z] buildfold run: exit status 2\n",
    );
    let summary = job.summary_of("old.log");
    assert_eq!(
        json!([summary["title"], summary["outcome"], summary["seconds"], summary["cause"]["file_url"]]),
        json!(["Checks / build", "failed", 2.5, "https://github.com/example/frob/blob/4f2a91c0/a.c#L3"])
    );
}

#[test]
#[cfg_attr(not(feature = "viewer"), ignore = "it needs the viewer")]
fn the_page_with_scripts_holds_the_log_its_status_and_the_baseline() {
    let job = Job::on_github();
    job.write("good.log", "all is well\n");
    job.command_with("--baseline good.log --save-log saved.log", FAILING_BUILD).output().unwrap();
    let page = job.page();
    let held = |id: &str| {
        let (_, rest) = page.split_once(&format!("data-holds=\"{id}\">")).unwrap();
        let packed = BASE64_STANDARD.decode(rest.split('<').next().unwrap()).unwrap();
        std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap()
    };
    assert_eq!([held("log"), held("baseline")], [job.read("saved.log"), job.read("good.log")]);
    assert!(page.contains(" title=\"Checks / build\" exit-code=\"2\""));
}
