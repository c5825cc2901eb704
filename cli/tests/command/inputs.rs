//! What the command says of input that it could not read whole, and of users' formats.

use std::fs;

use serde_json::json;

use crate::{parsed, printed, run};

#[test]
fn a_cut_off_file_has_its_notice_in_every_output_and_never_succeeds() {
    let folder = tempfile::tempdir().unwrap();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, include_bytes!("../../../tests/fixtures/pbuilder.log")).unwrap();
    let (bytes, path) = (packer.finish().unwrap(), folder.path().join("cut.gz"));
    fs::write(&path, &bytes[..bytes.len() - 6]).unwrap();
    let path = path.to_str().unwrap();

    let summary = parsed(&["summary", "--json", path], "");
    assert!(summary["outcome"] == "unknown" && summary["notices"][0].as_str().unwrap().contains("cut off"));
    assert_eq!(parsed(&["summary", "--json", "--exit-code", "0", path], "")["outcome"], "succeeded");
    for arguments in [
        &["summary"][..],
        &["summary", "--markdown"],
        &["html", "-o", "-"],
        &["html", "--no-script", "-o", "-"],
        &["compare", "--json", "fixtures/obs.log"],
    ] {
        assert!(printed(&[arguments, &[path]].concat(), "").contains("eading stopped after line"), "{arguments:?}");
    }
}

#[test]
fn each_member_of_an_archive_is_accounted_for() {
    let summary = parsed(&["summary", "--json", "packed/methods.zip"], "");
    assert_eq!(summary["notices"], json!(["could not read encrypted.log: the file is encrypted"]));
    assert_eq!(summary["files"][0], json!({"name": "bzip2.log", "shown": true, "outcome": "failed", "not_read": null}));
    assert_eq!(summary["files"][6]["not_read"], "the file is encrypted");
}

#[test]
fn piped_text_holds_no_control_or_bidi_character() {
    assert_eq!(printed(&["text", "-"], "a\u{9b}1m \u{202e}b\n"), "a\\u009b1m \\u202eb\n");
}

#[test]
fn a_summary_gives_no_command_to_a_service_and_its_json_stays_the_same() {
    let log = "a.c:1:1: error: ##vso[task.complete]\n";
    assert!(printed(&["summary", "--exit-code", "1", "-"], log).contains("error: \\u0023#vso["));
    assert_eq!(parsed(&["summary", "--json", "--exit-code", "1", "-"], log)["cause"]["text"], log.trim());
    let json = printed(&["summary", "--json", "--exit-code", "1", "--title", "a\u{9b}\"\u{202e}", "-"], log);
    assert!(json.contains("error: \\u0023#vso[") && json.contains(r#""a\u009b\"\u202e""#), "{json}");
}

#[test]
fn a_users_format_gives_the_cause_its_advice() {
    let arguments = ["--format", "fixtures/own/frobci.toml", "fixtures/own/frobci.log"];
    let summary = parsed(&[&["summary", "--json"], &arguments[..]].concat(), "");
    assert_eq!(
        json!([summary["outcome"], summary["cause"]["phase"], summary["cause"]["line"]]),
        json!(["failed", "generate", 6])
    );
    assert!(printed(&[&["summary"], &arguments[..]].concat(), "").contains("Advice: See https://wiki.example.org/E41"));
    let page = printed(&[&["html", "--no-script", "-o", "-"], &arguments[..]].concat(), "");
    assert!(page.contains("<a href=\"https://wiki.example.org/E41\"") && page.contains("&lt;b&gt;now"));
    assert!(!page.contains("frob_ticket_wibble"));
}

#[test]
fn a_bad_format_is_named_and_the_log_is_still_read() {
    let output =
        run(&["summary", "--format", "fixtures/own/frobci.log", "--format", "absent.toml", "fixtures/obs.log"], "");
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(messages.contains("frobci.log is left out: line 1") && messages.contains("absent.toml is left out"));
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("Failed"));
}
