//! Folders, many files and archives of several logs.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::{parsed, printed, run};

const FAILED: &str = "a.c:1:1: error: unknown type name 'u9'\nmake: *** [all] Error 1\n";
const CANCELLED: &str = "##[group]Run make\n##[endgroup]\n##[error]The operation was canceled.\n";

/// Only the second log shows that the value in the third is a secret.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("0_cancelled.txt", CANCELLED),
        ("1_one.txt", &format!("export API_TOKEN=Zq81xLm3Pw0\n{FAILED}")),
        ("deep/<two>.log", &format!("signing with Zq81xLm3Pw0\nsrc/{FAILED}")),
        ("empty.log", ""),
    ];
    fs::create_dir(folder.path().join("deep")).unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn a_folder_its_files_and_its_archive_are_sorted_alike() {
    let folder = folder();
    let triage = parsed(&["triage", "--json", text(folder.path())], "");
    let groups: Vec<_> = triage["groups"].as_array().unwrap().iter().map(|group| &group["logs"]).collect();
    assert_eq!(json!(groups), json!([["1_one.txt", "deep/<two>.log"], ["0_cancelled.txt"]]));
    assert_eq!(json!([triage["groups"][0]["kind"], triage["groups"][1]["id"]]), json!(["compile", "cancelled"]));
    assert_eq!(json!([triage["logs"][1]["label"], triage["logs"][1]["cause"]["line"]]), json!(["one", 2]));
    assert_eq!(triage["not_read"], json!([{"name": "empty.log", "reason": "the file is empty"}]));

    let paths = ["empty.log", "deep", "1_one.txt", "0_cancelled.txt", "1_one.txt"].map(|name| folder.path().join(name));
    let arguments: Vec<_> = ["triage", "--json"].into_iter().chain(paths.iter().map(|path| text(path))).collect();
    assert_eq!(parsed(&arguments, ""), triage);

    let mut archive = tar::Builder::new(tempfile::NamedTempFile::new().unwrap());
    archive.append_dir_all("", folder.path()).unwrap();
    assert_eq!(parsed(&["triage", "--json", text(archive.into_inner().unwrap().path())], ""), triage);
}

#[test]
fn a_triage_is_printed_in_each_form() {
    let folder = folder();
    let path = text(folder.path());
    let plain = printed(&["triage", path], "");
    for part in ["2 of 3 failed", "1 cause · 1 cancelled", "one, <two>", "Could not read empty.log"] {
        assert!(plain.contains(part), "{plain}");
    }
    assert!(printed(&["triage", "--markdown", path], "").contains("- In `one`, `<two>`"));
    assert_eq!(printed(&["triage", "--csv", path], "").lines().count(), 5);
    assert_eq!(parsed(&["triage", "--json", "-", "fixtures/obs.log"], FAILED)["logs"][0]["name"], "log");
}

#[test]
fn a_summary_of_several_logs_says_which_it_read() {
    let folder = folder();
    let summary = printed(&["summary", text(folder.path())], "");
    assert!(summary.contains("This is 1_one.txt, one of 3 logs; `buildfold triage`"), "{summary}");
    let output = run(&["summary", "--json", text(folder.path())], "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("buildfold triage"));
    assert!(printed(&["text", "--file", "<two>", text(folder.path())], "").starts_with("signing"));
}

#[test]
fn paths_without_a_log_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (paths, message) in
        [(&[text(folder.path())][..], "no files"), (&["fixtures/obs.log", "absent.log"], "absent.log")]
    {
        let output = run(&[&["triage"], paths].concat(), "");
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(message), "{paths:?}");
    }
}

#[test]
fn a_page_without_scripts_has_the_table_and_may_lie_among_the_logs() {
    let folder = folder();
    let (page, log) = (folder.path().join("page.html"), folder.path().join("1_one.txt"));
    for _ in 0..2 {
        printed(&["html", "--no-script", text(folder.path()), "-o", text(&page)], "");
        let html = fs::read_to_string(&page).unwrap();
        for part in ["2 of 3 failed", "&lt;two&gt;</span>", "     2  a.c:1:1: error", "Could not read empty.log"] {
            assert!(html.contains(part), "{part} in {html}");
        }
        assert!(!html.contains("Zq81xLm3Pw0") && !html.contains("<two>"));
    }
    assert!(!run(&["html", "--no-script", text(folder.path()), "-o", text(&log)], "").status.success());
}

#[test]
#[cfg(feature = "viewer")]
fn a_page_holds_all_logs_masked_one_after_the_other() {
    use base64::Engine;

    let folder = folder();
    let html = printed(&["html", text(folder.path()), "--file", "<two>", "-o", "-"], "");
    let between = |start: &str, end: char| html.split(start).nth(1).unwrap().split(end).next().unwrap();
    let attribute = |name: &str| html_escape::decode_html_entities(between(&format!(" {name}=\""), '"')).into_owned();
    let texts = [
        CANCELLED.into(),
        format!("export API_TOKEN=[masked]\n{FAILED}"),
        format!("signing with [masked]\nsrc/{FAILED}"),
    ];
    let [one, two, three] = texts.each_ref().map(String::len);
    let files = json!([["0_cancelled.txt", one, []], ["1_one.txt", two, []], ["deep/<two>.log", three, []]]);
    assert_eq!(attribute("data-files"), files.to_string());
    assert_eq!(attribute("data-file"), "deep/<two>.log");
    assert_eq!(attribute("data-notices"), r#"["could not read empty.log: the file is empty"]"#);
    let packed = base64::engine::general_purpose::STANDARD.decode(between("data-holds=\"log\">", '<')).unwrap();
    assert_eq!(std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap(), texts.concat());
}
