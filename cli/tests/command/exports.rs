//! What `html` and `site` write, and what they leave alone.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::Output;

use base64::prelude::{BASE64_STANDARD, Engine};
use tempfile::TempDir;

use crate::command;

const SECRET: &str = "Zq81xLm3Pw0Rt5Yv7Bn2";
const FROM_ENVIRONMENT: &str = "tangerine-dream";

fn folder_with_log() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let log = format!("sent {SECRET} and {FROM_ENVIRONMENT}\nTOKEN={SECRET}\nmake: *** [all] Error 1\n");
    fs::write(folder.path().join("a.log"), log).unwrap();
    folder
}

fn run_in(folder: &Path, arguments: &str) -> Output {
    let mut command = command(&arguments.split(' ').collect::<Vec<_>>());
    command.current_dir(folder).env("DEPLOY_PASSWORD", FROM_ENVIRONMENT).output().unwrap()
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A page, followed by the logs that it holds.
fn with_held_logs(page: &[u8]) -> String {
    let mut text = String::from_utf8(page.into()).unwrap();
    for id in ["log", "baseline"] {
        let Some((_, rest)) = text.split_once(&format!("data-holds=\"{id}\">")) else { continue };
        let packed = BASE64_STANDARD.decode(rest.split('<').next().unwrap()).unwrap();
        flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut text).unwrap();
    }
    text
}

#[test]
fn what_is_sent_elsewhere_is_masked_unless_that_is_declined() {
    let folder = folder_with_log();
    for arguments in ["html a.log -o - --baseline a.log", "html a.log -o - --no-script", "summary --markdown a.log"] {
        let arguments = format!("{arguments} --title {SECRET}");
        let masked = with_held_logs(&run_in(folder.path(), &arguments).stdout);
        assert!(masked.contains("sent [masked] and [masked]"), "{arguments}");
        assert!(!masked.contains(SECRET) && !masked.contains(FROM_ENVIRONMENT), "{arguments}");
        assert_eq!(masked.contains("2 values that look like secrets are masked"), arguments.starts_with("html"));
        let unmasked = with_held_logs(&run_in(folder.path(), &format!("{arguments} --no-mask")).stdout);
        assert!(unmasked.contains(&format!("sent {SECRET} and {FROM_ENVIRONMENT}")), "{arguments}");
    }
    assert_eq!(names_in(folder.path()), ["a.log"]);
}

#[test]
fn what_stays_on_the_machine_is_not_masked() {
    let folder = folder_with_log();
    for arguments in ["text a.log", "summary --json a.log"] {
        assert!(String::from_utf8_lossy(&run_in(folder.path(), arguments).stdout).contains(SECRET), "{arguments}");
    }
}

#[test]
fn nothing_masked_is_made_without_a_format_that_may_tell_of_secrets() {
    let folder = folder_with_log();
    fs::write(folder.path().join("secret.toml"), "name = 'a'\n[[rule]]\nmatch = '('\nis = 'secret'").unwrap();
    fs::write(folder.path().join("other.toml"), "name = 'a'\n[[rule]]\nmatch = '('\nis = 'error'").unwrap();
    for command in ["html -o -", "summary --markdown"] {
        let is_made = |rest| !run_in(folder.path(), &format!("{command} a.log --format {rest}")).stdout.is_empty();
        let made = ["secret.toml", "absent.toml", "other.toml", "secret.toml --no-mask"].map(is_made);
        assert_eq!(made, [false, false, true, true], "{command}");
    }
}

#[test]
fn an_input_is_never_replaced_under_any_name() {
    let folder = folder_with_log();
    let path = |name: &str| folder.path().join(name);
    let log = fs::read(path("a.log")).unwrap();
    fs::write(path("b.log"), "other\n").unwrap();
    fs::hard_link(path("a.log"), path("same.html")).unwrap();
    for arguments in [
        "a.log -o ./a.log",
        "a.log -o same.html --no-script",
        "b.log --baseline a.log -o a.log",
        "b.log --format a.log -o a.log",
    ] {
        let output = run_in(folder.path(), &format!("html {arguments}"));
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("is an input"),
            "{arguments}"
        );
    }
    let piped = command(&["html", "-", "-o", "a.log"])
        .current_dir(&folder)
        .stdin(fs::File::open(path("a.log")).unwrap())
        .output();
    assert!(!piped.unwrap().status.success());
    assert_eq!(fs::read(path("same.html")).unwrap(), log);
    assert_eq!(fs::read(path("a.log")).unwrap(), log);
}

#[test]
fn anothers_file_is_never_replaced_but_our_own_is() {
    let folder = folder_with_log();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("index.css"), "body {}").unwrap();
    assert!(!run_in(folder.path(), "site .").status.success());
    for _ in 0..2 {
        assert!(run_in(folder.path(), "html a.log --no-script -o index.html").status.success());
        assert!(run_in(folder.path(), "site site").status.success());
    }
    assert_eq!(read("index.css"), "body {}");
    assert!(read("index.html").contains("href=\"index.buildfold.css\""));
    assert_eq!(names_in(folder.path()), ["a.log", "index.buildfold.css", "index.css", "index.html", "site"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_page_that_was_there() {
    let folder = folder_with_log();
    fs::write(folder.path().join("page.html"), "the last page").unwrap();
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" html a.log -o page.html";
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_buildfold")]).current_dir(&folder).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write page.html"));
    assert_eq!(fs::read_to_string(folder.path().join("page.html")).unwrap(), "the last page");
    assert_eq!(names_in(folder.path()), ["a.log", "page.html"]);
}

#[test]
fn a_page_without_scripts_gathers_the_lines_of_each_task() {
    let log = "#0 building with \"default\" instance using docker driver\n#1 [a 1/1] RUN a\n#2 [b 1/1] RUN b\n\
        #3 [c 1/1] RUN c\n#2 0.1 b5\n#2 0.2 b6\n#1 0.1 a7\n#3 0.1 c8\n#1 0.2 a9\n#2 0.3 b10\n#3 0.2 c11\n";
    let page = crate::printed(&["html", "--no-script", "-o", "-", "-"], log);
    let rows: Vec<_> = page.lines().filter_map(|row| row.strip_prefix("<p id=\"L")?.split_once('"')).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|(number, _)| *number)).join(" "), "1 2 7 9 3 5 6 10 4 8 11");
    assert!(rows[7].1.ends_with("b10</p>"), "{page}");
}
