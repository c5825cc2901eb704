#![no_main]

use buildfold_core::report::share::job_summary;
use buildfold_core::view::TestList;
use buildfold_core::{Build, Log, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(log) = Log::from_bytes(bytes, Options::default(), &buildfold_fuzz::rules()) else { return };
    let build = Build::new(log);
    let Some(tests) = build.tests() else { return };
    for list in [&tests.failures, &tests.flakes] {
        assert!(list.is_sorted_by_key(|test| test.line));
        for test in list {
            assert!([1, test.first_line, test.line, test.last_line, build.store().line_count()].is_sorted());
            assert!(test.rerun.iter().all(|command| !command.contains(char::is_control)));
        }
    }
    TestList::new(&build, None, usize::MAX);
    job_summary(&build, "fuzz.log", None);
});
