//! The command, as a shell runs it.

mod batches;
mod comparing;
mod exports;
mod inputs;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_buildfold"));
    command.args(arguments).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(arguments: &[&str], input: &str) -> Output {
    let mut child = command(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn printed(arguments: &[&str], input: &str) -> String {
    let output = run(arguments, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn parsed(arguments: &[&str], input: &str) -> Value {
    serde_json::from_str(&printed(arguments, input)).unwrap()
}

#[test]
fn a_failed_build_is_read_with_status_zero_in_every_packing() {
    let plain = parsed(&["summary", "--json", "fixtures/obs.log"], "");
    assert_eq!(plain["outcome"], "failed");
    for ending in ["gz", "xz", "zst", "bz2"] {
        assert_eq!(parsed(&["summary", "--json", &format!("packed/obs.log.{ending}")], ""), plain);
    }
}

#[test]
fn the_job_supplies_its_exit_code_and_title() {
    let summary = parsed(&["summary", "--json", "--exit-code", "3", "--title", "nightly", "-"], "start\nit gave up\n");
    assert_eq!(
        json!([summary["outcome"], summary["title"], summary["cause"]["line"]]),
        json!(["failed", "nightly", 2])
    );
}

#[test]
fn an_archive_gives_its_failed_log_unless_another_is_named() {
    assert_eq!(parsed(&["summary", "--json", "packed/run.zip"], "")["outcome"], "failed");
    let named = ["--file", "2_package.txt"];
    assert_ne!(printed(&["text", "packed/run.zip", named[0], named[1]], ""), printed(&["text", "packed/run.zip"], ""));
    assert!(
        parsed(&["compare", "--json", "fixtures/obs.log", "packed/run.zip", named[0], named[1]], "")["new_lines"]
            .is_array()
    );
}

#[test]
fn two_archives_are_compared_job_by_job() {
    let archive = |texts: [&str; 2]| {
        let mut archive = zip::ZipWriter::new(tempfile::NamedTempFile::new().unwrap());
        for (name, text) in ["1_lint.txt", "2_build.txt"].into_iter().zip(texts) {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap()
    };
    let logs = [archive(["linting\n", "building\n"]), archive(["linting\n", "building\nmake: *** [all] Error 1\n"])];
    let [good, bad] = logs.each_ref().map(|log| log.path().to_str().unwrap());
    assert_eq!(parsed(&["compare", "--json", good, bad], "")["new_lines"], json!([[2, 2]]));
}

#[test]
fn one_phase_is_printed_with_its_prefixes() {
    let text = printed(&["text", "--phase", "rpmbuild/prep", "../www/sample.log"], "");
    assert!(text.starts_with("[   17s] Executing(%prep)") && !text.contains("%build"), "{text}");
}

#[test]
fn bad_input_is_named() {
    for (arguments, message) in [
        (&["summary", "absent.log"][..], "absent.log"),
        (&["summary", "-"], "empty"),
        (&["text", "--phase", "absent", "fixtures/obs.log"], "absent"),
    ] {
        let output = run(arguments, "");
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(message), "{arguments:?}");
    }
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let log = "a.c:1:1: error: \x1b]0;title\x07\x1b[2Jodd \u{9b}31m\n";
    assert!(!printed(&["summary", "--title", "a\x1b[2Jb", "-"], log).contains(['\x1b', '\x07', '\u{9b}']));
}

#[test]
fn a_job_summary_is_masked_and_fits() {
    let log = "##[group]Run step\n##[endgroup]\n".repeat(30_000) + "error: TOKEN=Zq81xLm3Pw0 was refused\n";
    let markdown = printed(&["summary", "--markdown", "--exit-code", "1", "-"], &log);
    assert!(markdown.len() <= 8000 && markdown.contains("was refused") && !markdown.contains("Zq81xLm3Pw0"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = command(&["text", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all("a line\n".repeat(50_000).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn of_many_failed_phases_a_few_are_listed_and_the_rest_counted() {
    let failed = |task| format!("NOTE: recipe frob{task}-1-r0: task do_fetch: Failed\n");
    let log: String = (0..500).map(failed).collect();
    let text = printed(&["summary", "-"], &log);
    assert_eq!(text.lines().filter(|line| line.starts_with("✕ frob")).count(), 40, "{text}");
    assert!(text.ends_with("… 460 more phases failed or had no verdict; --json lists them\n"), "{text}");
}
