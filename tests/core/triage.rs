//! Many logs, sorted by cause.

use buildfold_core::batch::{Batch, Digest, Origin, Triage};
use buildfold_core::input::unpack::Entry;
use buildfold_core::secrets::Masker;
use buildfold_core::{Options, Outcome};

use crate::{read_with, rules};

type File = (String, String);

const PASSED: &str = "##[group]Run true\n##[endgroup]\nCleaning up orphan processes\n";
const CANCELLED: &str = "##[group]Run make\n##[endgroup]\n##[error]The operation was canceled.\n";

fn file(name: &str, text: &str) -> File {
    (name.into(), text.into())
}

fn failing(message: &str) -> String {
    format!("{message}\nmake: *** [Makefile:9: all] Error 1\n")
}

fn sbuild(package: &str, arch: &str, text: &str) -> File {
    let rule = format!("+{}+", "-".repeat(78));
    let status = if text.is_empty() { "successful" } else { "attempted" };
    let log = format!(
        "sbuild (Debian sbuild) 0.89.3 (28 December 2025) on builder\n\n{rule}\n\
         | {package} 1.2-3 ({arch})     Tue, 03 Mar 2026 10:00:00 +0000 |\n{rule}\n\n{text}\n\n\
         {rule}\n| Summary      |\n{rule}\n\nStatus: {status}\n"
    );
    (format!("{package}_1.2-3_{arch}.build"), log)
}

fn lacking(package: &str, lacked: &[&str]) -> File {
    let lines: String =
        lacked.iter().map(|name| format!(" dummy : Depends: {name} but it is not installable\n")).collect();
    sbuild(package, "amd64", &format!("The following packages have unmet dependencies:\n{lines}apt-get failed."))
}

fn broken(package: &str, symbol: &str) -> File {
    sbuild(package, "amd64", &failing(&format!("src/{package}.c:3:1: error: unknown type name '{symbol}'")))
}

/// A job of GitHub's in which these tests fail.
fn testing(name: &str, tests: &[&str]) -> File {
    let failures: String = tests.iter().map(|test| format!("FAILED t.py::{test} - assert 1 == 2\n")).collect();
    let text = format!(
        "##[group]Run pytest\n##[endgroup]\n===== short test summary info =====\n{failures}\
         ===== {} failed, 3 passed in 0.10s =====\n##[error]Process completed with exit code 1.\n",
        tests.len()
    );
    file(name, if tests.is_empty() { PASSED } else { &text })
}

/// Hands out all files before any is recorded, and records them in the order that `arrange` gives.
fn batch_in_order(files: &[File], arrange: impl Fn(&mut Vec<usize>)) -> Batch<&str> {
    let mut batch = Batch::default();
    let entry = |(name, text): &File| Entry { name: name.clone(), size: text.len() as u64, is_link: false };
    batch.add_all(files.iter().map(|file| (entry(file), file.1.as_str())).collect());
    loop {
        let mut round: Vec<_> = std::iter::from_fn(|| batch.next_unread()).collect();
        assert_eq!(batch.pending(), round.len());
        if round.is_empty() {
            return batch;
        }
        arrange(&mut round);
        for index in round {
            let digest =
                Digest::masked(&read_with(batch.handle(index).as_bytes(), Options::default()), Masker::new(&rules()));
            batch.record_log(index, postcard::from_bytes(&postcard::to_vec(&digest).unwrap()).unwrap());
        }
    }
}

/// Also checks what holds of every triage.
fn triage(files: &[File]) -> Triage {
    let triage = batch_in_order(files, |_| {}).triage();
    assert_eq!(batch_in_order(files, |round| round.reverse()).triage(), triage);
    assert_eq!(postcard::from_bytes::<Triage>(&postcard::to_vec(&triage).unwrap()).unwrap(), triage);
    let mut placed = [&triage.cancelled[..], &triage.unknown, &triage.succeeded].concat();
    for group in &triage.groups {
        placed.extend(group.logs.iter().copied().chain(group.blocked.iter().map(|blocked| blocked.job)));
    }
    placed.sort_unstable();
    assert_eq!(placed, Vec::from_iter(0..triage.jobs.len()));
    triage
}

/// Each group as `own own < blocked blocked`.
fn groups(triage: &Triage) -> Vec<String> {
    let label = |job: usize| triage.jobs[job].label.as_str();
    let words = triage.groups.iter().map(|group| {
        let blocked = group.blocked.iter().map(|blocked| label(blocked.job));
        let own = group.logs.iter().map(|&job| label(job)).chain((!group.blocked.is_empty()).then_some("<"));
        own.chain(blocked).collect::<Vec<_>>().join(" ")
    });
    words.collect()
}

fn group_count(one: &str, other: &str) -> usize {
    let log = |message: &str| match message.starts_with("FAILED") {
        true => failing(&format!("===== short test summary info =====\n{message}\n===== 1 failed in 0.10s =====")),
        false => failing(message),
    };
    triage(&[file("a.log", &log(one)), file("b.log", &log(other))]).groups.len()
}

#[test]
fn one_cause_is_one_group_whatever_its_paths_versions_hosts_and_numbers() {
    let pairs = [
        ("src/a.c:3:1: error: unknown type name 'u9'", "/build/x-2.0/lib/b.cc:410:12: error: unknown type name 'u9'"),
        ("curl: (6) Could not resolve host: a.example.org", "curl: (6) Could not resolve host: mirror.example.net"),
        ("cp: cannot stat '/tmp/tmp.Xa81bQ/frob.1': No such file", "cp: cannot stat 'doc/frob.1': No such file"),
        (
            "ERROR: No matching distribution found for frob==1.2",
            "ERROR: No matching distribution found for frob==2.0rc1",
        ),
        ("error: the bundle exceeds its limit by 934 B", "error: the bundle exceeds its limit by 1.2 KB"),
        (
            "E: Failed to fetch http://a.example.org/pool/frob_1.2-3_all.deb  404  Not Found",
            "E: Failed to fetch https://b.example.net/x/frob_1.4-1_all.deb  404  Not Found",
        ),
        ("curl: (6) Could not resolve host: a.example.org", "error: getaddrinfo ENOTFOUND b.example.org"),
        ("cp: error writing 'frob': No space left on device", "ld: final link failed: No space left on device"),
        ("FAILED t.py::test_a - KeyError: 'colour'", "FAILED u.py::test_b - KeyError: 'colour'"),
        ("FAILED t.py::test_a[1] - assert 1 == 2", "FAILED t.py::test_a[x] - assert 30 == 7"),
    ];
    for (one, other) in pairs {
        assert_eq!(group_count(one, other), 1, "{one}");
    }
}

#[test]
fn different_causes_stay_apart() {
    let pairs = [
        ("a.c:3:1: error: unknown type name 'u9'", "a.c:3:1: error: unknown type name 'frob'"),
        (
            "a.c:1:1: fatal error: frob.h: No such file or directory",
            "a.c:1:1: fatal error: quux.h: No such file or directory",
        ),
        ("a.c:(.text+0x1): undefined reference to `frob_1'", "a.c:(.text+0x1): undefined reference to `frob_2'"),
        ("curl: (22) The requested URL returned error: 404", "curl: (22) The requested URL returned error: 503"),
        ("curl: (6) Could not resolve host: a.example.org", "curl: (22) The requested URL returned error: 503"),
        ("ModuleNotFoundError: No module named 'a.io'", "ModuleNotFoundError: No module named 'b.io'"),
        ("FAILED t.py::test_a - assert 1 == 2", "FAILED t.py::test_b - assert 1 == 2"),
        ("FAILED t.py::test_a - assert 1 == 2", "FAILED t.py::test_a - KeyError: 'colour'"),
        ("a.hs:3:1: error:\n    Not in scope: frob", "a.hs:3:1: error:\n    parse error on input"),
    ];
    for (one, other) in pairs {
        assert_eq!(group_count(one, other), 2, "{one}");
    }
}

#[test]
fn a_groups_id_is_what_stored_links_have() {
    assert_eq!(triage(&[broken("frob", "u9")]).groups[0].id, "fed2fe6678531d4d");
}

#[test]
fn a_build_that_lacks_anothers_product_is_listed_under_its_cause() {
    let triage = triage(&[
        lacking("app", &["python3-wibble", "libgone-dev"]),
        broken("frob", "u9"),
        lacking("gui", &["libgone-dev (>= 2)"]),
        lacking("gui-extras", &["gui"]),
        broken("lone", "u17"),
        lacking("plugin", &["lone", "app"]),
        lacking("python-wibble", &["libfrob-dev"]),
        sbuild("quux", "amd64", ""),
        lacking("stale", &["quux"]),
    ]);
    assert_eq!(groups(&triage), ["frob < python-wibble app plugin", "gui < gui-extras", "lone", "stale"]);
    assert_eq!(triage.jobs[triage.groups[0].blocked[2].waits_for].label, "app");
    assert_eq!(triage.jobs[triage.groups[0].logs[0]].blocks, 3);
    assert_eq!(triage.groups[1].headline, "libgone-dev (>= 2) is not installable");
    assert_eq!(triage.facts_of(&triage.groups[1]), ["Missing dependency", "no log of it here"]);
    assert_eq!(triage.facts_of(&triage.groups[3]), ["Missing dependency", "though quux succeeded"]);
    assert_eq!(triage.heading(), "8 of 9 failed");
    assert_eq!(triage.facts(), ["4 causes", "4 builds only wait for another"]);
}

#[test]
fn a_source_package_may_list_products_of_any_name() {
    let maker = sbuild("frob", "amd64", &format!("Binary: frob, odd-name\n{}", failing("a.c:1:1: error: no")));
    assert_eq!(groups(&triage(&[maker, lacking("app", &["odd-name"])])), ["frob < app"]);
}

#[test]
fn a_build_waits_only_for_its_own_architecture() {
    let elsewhere = sbuild("frob", "arm64", &failing("a.c:1:1: error: no"));
    let triage = triage(&[elsewhere, sbuild("frob", "amd64", ""), lacking("app", &["frob"])]);
    assert_eq!(groups(&triage), ["frob (arm64)", "app"]);
    assert_eq!(triage.groups[0].shared.as_deref(), Some("only on arm64"));
}

#[test]
fn builds_that_wait_for_each_other_are_one_group() {
    let triage = triage(&[lacking("app", &["egg"]), lacking("egg", &["hen"]), lacking("hen", &["egg"])]);
    assert_eq!(groups(&triage), ["egg hen < app"]);
    assert_eq!(triage.groups[0].headline, "egg and hen wait for each other");
    assert_eq!(triage.groups[0].lacked, Some(Origin::Cycle));
}

#[test]
fn a_long_chain_is_followed_to_its_end() {
    let links = (1..2000).map(|step| lacking(&format!("p{step}"), &[&format!("p{}", step - 1)]));
    let files: Vec<_> = links.chain([broken("p0", "u9")]).collect();
    let batch = batch_in_order(&files, |_| {});
    assert_eq!((batch.triage().groups.len(), batch.triage().blocked()), (1, 1999));
    assert_eq!(batch.name(batch.most_urgent().unwrap()), "p0_1.2-3_amd64.build");
}

#[test]
fn a_rebuild_of_rpms_reads_alike_and_mocks_files_act_as_one() {
    let source_only = "Mock Version: 6.0\nWrote: /builddir/build/SRPMS/x.src.rpm\nChild return code was: 0\n";
    let root = |message: &str| {
        format!(
            "DEBUG util.py:558:  Executing command: ['/usr/bin/dnf5', 'builddep', '/srpms/x.spec']\n\
             DEBUG util.py:459:  Failed to resolve the transaction:\nDEBUG util.py:459:  {message}\n\
             DEBUG util.py:608:  Child return code was: 1\n"
        )
    };
    let triage = triage(&[
        file("frob/build.log", &failing("a.c:1:1: error: no")),
        file("frob/root.log", "DEBUG util.py:608:  Child return code was: 0\n"),
        file("frob/state.log", "Start: build\n"),
        file("frob/frob-1.2-3.src.rpm", "binary"),
        file("python-wibble/build.log", source_only),
        file("python-wibble/root.log", &root("No match for argument: pkgconfig(frob) >= 1.2")),
        file("app/build.log", source_only),
        file("app/root.log", &root("Problem: nothing provides python3dist(wibble) needed by quux-1-1.noarch")),
        file("gui.log", "[  1s] Using BUILD_ROOT=/var/tmp/root\n[  2s] unresolvable: nothing provides app-devel\n"),
    ]);
    assert_eq!(groups(&triage), ["frob < python-wibble app gui"]);
    let app = triage.job_of("app/build.log").unwrap();
    assert_eq!((app.name.as_str(), &app.related[..]), ("app/root.log", &["app/build.log".to_owned()][..]));
    assert_eq!(triage.set_aside.len(), 2);
}

#[test]
fn a_build_log_alone_does_not_make_a_folder_mocks() {
    assert_eq!(triage(&[file("build.log", PASSED), file("backend.log", &failing("no"))]).heading(), "1 of 2 failed");
}

#[test]
fn a_console_and_the_task_log_that_it_names_act_as_one() {
    let console = "NOTE: Resolving any missing task queue dependencies\n\
        ERROR: frob-1.2-r0 do_compile: oe_runmake failed\n\
        ERROR: Logfile of failure stored in: /build/tmp/work/arm/frob/1.2/temp/log.do_compile.41\n\
        NOTE: recipe frob-1.2-r0: task do_compile: Failed\n";
    let task = failing("a.c:1:1: error: unknown type name 'u9'");
    let triage = triage(&[
        file("console.log", console),
        file("frob/1.2/temp/log.do_compile.41", &task),
        file("quux/3/temp/log.do_compile.77", &task),
    ]);
    assert_eq!(triage.jobs.len(), 2);
    assert_eq!(triage.job_of("console.log"), triage.job_of("frob/1.2/temp/log.do_compile.41"));
}

#[test]
fn a_cancelled_job_is_no_failure_while_another_failed() {
    let mut files = vec![file("0_test (3.9).txt", CANCELLED), file("1_test (3.10).txt", CANCELLED)];
    assert_eq!(groups(&triage(&files)), ["test (3.9) test (3.10)"]);
    files.push(testing("2_test (3.13).txt", &["test_a"]));
    let (triage, batch) = (triage(&files), batch_in_order(&files, |_| {}));
    assert_eq!((triage.heading().as_str(), &triage.cancelled[..]), ("1 of 3 failed", &[0, 1][..]));
    assert_eq!(triage.groups[0].shared, None);
    assert_eq!(batch.name(batch.most_urgent().unwrap()), "2_test (3.13).txt");
}

#[test]
fn a_matrix_says_what_its_failing_jobs_share() {
    let triage = triage(&[
        testing("run/0_test (linux, 3.12).txt", &[]),
        testing("run/1_test (linux, 3.13).txt", &["test_a"]),
        testing("run/2_test (macos, 3.12).txt", &["test_b"]),
        testing("run/3_test (macos, 3.13).txt", &["test_a", "test_b", "test_c"]),
        testing("run/4_lint.txt", &[]),
    ]);
    assert_eq!(triage.groups[0].shared.as_deref(), Some("only on 3.13"));
    let tests: Vec<_> = triage.tests.iter().map(|test| (&test.jobs[..], test.shared.as_deref().unwrap())).collect();
    assert_eq!(tests, [(&[1, 3][..], "only on 3.13"), (&[2, 3], "only on macos"), (&[3], "only on macos, 3.13")]);
}

#[test]
fn values_are_also_found_in_plain_file_names() {
    let triage = triage(&[testing("unit-windows-py313.log", &["test_a"]), testing("unit-linux-py313.log", &[])]);
    assert_eq!(triage.groups[0].shared.as_deref(), Some("only on windows"));
}

#[test]
fn a_batch_succeeds_only_if_all_of_it_was_read() {
    let files = [file("a.log", PASSED), file("b.log", PASSED)];
    let mut batch = batch_in_order(&files, |_| {});
    assert_eq!(batch.triage().heading(), "All 2 succeeded");
    batch.add("c.log", "");
    assert_eq!((batch.triage().outcome(), batch.triage().facts()), (Outcome::Unknown, vec!["1 still to read".into()]));
    let index = batch.next_unread().unwrap();
    batch.record_fault(index, "the file is empty".into());
    assert_eq!((batch.triage().outcome(), batch.triage().facts()), (Outcome::Unknown, vec!["1 file not read".into()]));
}

#[test]
fn reports_are_masked_and_their_text_stays_text() {
    let text = format!("export API_TOKEN=Zq81xLm3Pw0\n{}", failing("a.c:1:1: error: `Zq81xLm3Pw0` <b>;=1+1, \"no\""));
    let triage = triage(&[file("=cmd().log", &text), file("TOKEN=Hy72kPq9Ss1 a.log", PASSED)]);
    let masker = || Masker::new(&rules());
    let (markdown, csv) = (triage.markdown("run", Some(&mut masker())), triage.csv(Some(&mut masker())));
    assert!(!format!("{markdown}{csv}").contains("Zq81xLm3Pw0") && !csv.contains("Hy72kPq9Ss1"), "{markdown}{csv}");
    assert!(markdown.contains("`` a.c:1:1: error: `[masked]` <b>;=1+1, \"no\" ``"), "{markdown}");
    assert!(csv.contains("\n'=cmd().log,'=cmd(),failed,#") && csv.contains("<b>;'=1+1, \"\"no\"\"\","), "{csv}");
}
