//! What becomes of each file in an archive.

use std::io::Write;

use buildfold_core::batch::{Batch, Digest, Fate};
use buildfold_core::input::unpack::{Member, Opened};
use buildfold_core::{Build, Log, Options, Outcome};

use crate::unpacking::{open, packed, text_of, zipped};
use crate::{fixture, rules};

const FAILED: &[u8] = b"a.c:1:1: error: no\nmake: *** [all] Error 1\n";
const QUIET: &[u8] = b"working\n";

fn survey(archive: Vec<u8>) -> Batch<Member> {
    let mut batch = Batch::default();
    batch.add("run.zip", Member::whole(archive));
    read_all(batch)
}

fn read_all(mut batch: Batch<Member>) -> Batch<Member> {
    while let Some(index) = batch.next_unread() {
        match open(batch.handle(index)) {
            Ok(Opened::Archive(archive)) => {
                batch.record_archive(index, archive.members, archive.fault.map(|fault| fault.to_string()))
            }
            opened => {
                let ((text, ending), mut log) = (text_of(opened), Log::new(Options::default(), &rules()));
                let finished = match ending.and(log.push(text.as_bytes())) {
                    Ok(()) => log.finish().map_err(|fault| fault.to_string()),
                    Err(fault) => log.finish_early(&fault.to_string()),
                };
                match finished {
                    Ok(()) => batch.record_log(index, Digest::of(&Build::new(log))),
                    Err(reason) => batch.record_fault(index, reason),
                }
            }
        }
    }
    batch
}

fn shown(batch: &Batch<Member>) -> &str {
    batch.name(batch.most_urgent().unwrap())
}

fn logs(batch: &Batch<Member>) -> Vec<String> {
    let logs = batch.listings().into_iter().filter(|listing| matches!(listing.fate, Fate::Log(..)));
    logs.map(|listing| listing.name).collect()
}

fn tarred(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

#[test]
fn a_run_download_lists_each_job_once_and_survives_losing_its_end() {
    let archive = packed("run.zip");
    let (whole, cut_off) = (survey(archive.clone()), survey(archive[..archive.len() - 150].into()));
    assert_eq!(logs(&whole), ["10_image.txt", "2_package.txt"]);
    assert_eq!(logs(&cut_off), logs(&whole));
    assert!(whole.notices_beside(None).is_empty());
    assert!(cut_off.notices_beside(None)[0].starts_with("logs may be missing from run.zip"));
}

#[test]
fn a_file_that_cannot_be_read_is_listed_with_the_reason() {
    let batch = survey(zipped(&[("a.log", QUIET), ("empty.log", b""), ("core", &[1; 2000])]));
    let notices =
        ["could not read core: the file is binary, not a text log", "could not read empty.log: the file is empty"];
    assert_eq!(batch.notices_beside(batch.find("a.log")), notices);
    assert_eq!(batch.listings().len(), 3);
}

#[test]
fn many_unread_files_are_counted() {
    let names: Vec<_> = (0..25).map(|index| format!("{index}.png")).collect();
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), &[1u8; 64][..])).collect();
    let notices = survey(zipped(&files)).notices_beside(None);
    assert_eq!((notices.len(), notices[10].as_str()), (11, "15 more files could not be read whole"));
}

#[test]
fn a_log_with_a_notice_never_succeeds_unless_its_exit_code_says_so() {
    let outcome = |exit_code| {
        let mut log =
            Log::from_bytes(&fixture("pbuilder"), Options { exit_code, ..Options::default() }, &rules()).unwrap();
        log.add_notice("could not read b.log: the file is encrypted".into());
        Build::new(log).outcome()
    };
    assert_eq!([outcome(None), outcome(Some(0))], [Outcome::Unknown, Outcome::Succeeded]);
}

#[test]
fn a_folder_is_set_aside_only_if_a_jobs_log_repeats_it() {
    let steps = [("build/1_Set up.txt", QUIET), ("build/2_Run.txt", FAILED), ("build/system.txt", QUIET)];
    let beside = |name, text: &[u8]| survey(zipped(&[&[(name, text)], &steps[..]].concat()));
    assert_eq!(logs(&beside("0_build.txt", &[QUIET, FAILED].concat())), ["0_build.txt"]);
    assert_eq!(logs(&beside("-7_build.txt", &[QUIET, FAILED].concat())), ["-7_build.txt"]);
    assert_eq!(shown(&beside("0_build.txt", &QUIET.repeat(50))), "build/2_Run.txt");
    assert_eq!(shown(&beside("0_build.txt", QUIET)), "build/2_Run.txt");
    assert_eq!(shown(&survey(zipped(&[("all_logs.txt", &QUIET.repeat(20)), ("logs/a.log", FAILED)]))), "logs/a.log");
}

#[test]
fn a_file_that_is_no_jobs_log_opens_only_if_there_is_no_other() {
    for spare in ["-2147483648_build.txt", "initializeLog.txt", "azure-pipelines-expanded.yaml", "__MACOSX/._a"] {
        assert_eq!(logs(&survey(zipped(&[(spare, QUIET), ("1_build.txt", QUIET)]))), ["1_build.txt"]);
        assert_eq!(shown(&survey(zipped(&[(spare, QUIET)]))), spare);
    }
    let stub_and_steps = survey(zipped(&[("-2147483648_build.txt", QUIET), ("build/1_Run.txt", &QUIET.repeat(9))]));
    assert_eq!(logs(&stub_and_steps), ["build/1_Run.txt"]);
}

#[test]
fn the_steps_of_a_damaged_job_are_read_in_its_place() {
    let mut archive = zipped(&[("0_build.txt", &QUIET.repeat(9)), ("build/1_Run.txt", FAILED)]);
    archive[60] ^= 1;
    let batch = survey(archive);
    assert_eq!(shown(&batch), "build/1_Run.txt");
    assert!(batch.notices_beside(None)[0].contains("checksum does not match"));
}

#[test]
fn archives_inside_archives_are_read_down_to_the_limit() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&tarred(&[("logs/a.log", FAILED)])).unwrap();
    let archive = zipped(&[("ok.log", QUIET), ("inner.tar.gz", &packer.finish().unwrap())]);
    assert_eq!(shown(&survey(archive.clone())), "inner.tar.gz/logs/a.log");
    let wrapped = |times| (0..times).fold(archive.clone(), |inner, _| zipped(&[("z.zip", &inner)]));
    assert_eq!(shown(&survey(wrapped(2))), "z.zip/z.zip/inner.tar.gz/logs/a.log");
    assert!(survey(wrapped(3)).notices_beside(None)[0].contains("more archives than the limit of 3"));
}

#[test]
fn a_tar_archive_that_is_cut_anywhere_says_so() {
    let archive = tarred(&[("a.log", &QUIET.repeat(100)), ("b.log", FAILED)]);
    assert_eq!(logs(&survey(archive.clone())), ["b.log", "a.log"]);
    for length in (512..archive.len() - 1024).step_by(256) {
        assert!(!survey(archive[..length].into()).notices_beside(None).is_empty(), "at {length}");
    }
}

#[test]
fn a_compressed_tar_archive_is_read_from_any_place_on_any_thread() {
    let texts: Vec<_> = (1..6).map(|index| format!("line {index}\n").repeat(index * 9_001)).collect();
    let files: Vec<_> = texts.iter().map(|text| ("a.log", text.as_bytes())).collect();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&tarred(&files)).unwrap();
    let Ok(Opened::Archive(archive)) = open(&Member::whole(packer.finish().unwrap())) else { panic!("no archive") };
    assert_eq!(archive.members.len(), texts.len());
    std::thread::scope(|scope| {
        for ((_, member), text) in archive.members.iter().zip(&texts).rev() {
            scope.spawn(move || assert_eq!(text_of(open(member)), (text.clone(), Ok(()))));
        }
    });
}

#[test]
fn the_members_of_several_archives_are_named_after_them() {
    let mut batch = Batch::default();
    for name in ["one.zip", "two.zip"] {
        batch.add(name, Member::whole(zipped(&[("a.log", FAILED), (&name.replace("zip", "log"), QUIET)])));
    }
    let batch = read_all(batch);
    assert_eq!(logs(&batch), ["one.zip/a.log", "two.zip/a.log", "one.zip/one.log", "two.zip/two.log"]);
    assert_eq!((batch.find("a.log"), batch.find("two.log")), (None, batch.find("two.zip/two.log")));
}

#[test]
fn two_runs_are_paired_by_job_and_not_by_number_version_or_date() {
    let names = [
        "0_test (3.9).txt",
        "1_test (3.12).txt",
        "frob_1.2-1_amd64-2026-03-03T10:00:00Z.build",
        "frob_1.2-1_arm64-2026-03-03T10:00:00Z.build",
        "old/wibble/build.log",
        "old/wibble/root.log",
        "old/quux/build.log",
        "unit-3.9.log",
        "unit-3.10.log",
    ];
    let batch = survey(zipped(&names.map(|name| (name, QUIET))));
    let counterpart = |name| batch.counterpart(name).map(|index| batch.name(index));
    assert_eq!(counterpart("0_test (3.12).txt"), Some(names[1]));
    assert_eq!(counterpart("frob_1.3-1_arm64-2026-04-01T09:00:00Z.build"), Some(names[3]));
    assert_eq!(counterpart("new/wibble/root.log"), Some(names[5]));
    assert_eq!(counterpart("run/unit-3.10.log"), Some(names[8]));
    assert_eq!([counterpart("0_test (3.13).txt"), counterpart("unit-3.11.log"), counterpart("x/build.log")], [None; 3]);
}

#[test]
fn a_file_that_the_archives_own_list_lacks_is_read() {
    let mut same_names = zipped(&[("a.log", FAILED), ("b.log", QUIET)]);
    for at in memchr::memmem::find_iter(&same_names.clone(), b"b.log") {
        same_names[at] = b'a';
    }
    let joined_zips = [zipped(&[("a.log", FAILED)]), zipped(&[("b.log", QUIET)])].concat();
    let joined_tars = [tarred(&[("a.log", QUIET)]), tarred(&[("b.log", FAILED)])].concat();
    for archive in [same_names, joined_zips, joined_tars] {
        let fates: Vec<_> = survey(archive).listings().into_iter().map(|listing| listing.fate).collect();
        std::assert_matches!(fates[..], [Fate::Log(Outcome::Failed, _), Fate::Log(..)]);
    }
}
