#![no_main]

use buildfold_core::report::link::Link;
use buildfold_core::report::share::{self, Target, Whereabouts};
use buildfold_core::secrets::Masker;
use buildfold_core::{Build, Log, Options};

/// In lower case, which the id of a phase would keep.
const SECRET: &str = "zq81xlm3pw0rt5yv7bn2k4";
/// So much of it in a row gives it away.
const TELLING_BYTES: usize = 8;

// The secret stands in place of each `§`, and only the last line says what it is.
libfuzzer_sys::fuzz_target!(|text: &str| {
    // The fuzzer learns it from the comparisons below, and would write pieces of it.
    if has_part_of_secret(text, TELLING_BYTES / 2) {
        return;
    }
    // The letter ends any escape that is under way.
    let text = text.replace('§', &format!("x{SECRET}")) + &format!("x\n\nAPI_TOKEN={SECRET}\n");
    let mut masker = Masker::new(&buildfold_fuzz::rules());
    let found = masker.learn(text.as_bytes());
    let masked = masker.hide(text.as_bytes(), found);
    let masked = String::from_utf8_lossy(&masked);
    assert_hides_secret(&masked);
    assert!(masked.matches(['\n', '\r']).eq(text.matches(['\n', '\r'])), "the lines keep their numbers");

    let Ok(log) = Log::from_bytes(text.as_bytes(), Options::default(), &buildfold_fuzz::rules()) else { return };
    let build = Build::new(log);
    // Where a terminal has painted over a part of it, the rest is another value.
    if build.store().lines(1..u32::MAX).any(|line| has_part_of_secret(&line.text().replace(SECRET, ""), TELLING_BYTES))
    {
        return;
    }
    let at = Whereabouts { viewer: Some("https://example.org/".into()), ..Whereabouts::default() };
    for target in [Target::Current, Target::Lines(1, build.store().line_count())] {
        let draft = share::draft(&build, Link::default(), target, &at, &[], Some(&mut masker));
        for text in [draft.link, draft.carried, Some(draft.report)].iter().flatten() {
            assert_hides_secret(text);
        }
    }
});

fn assert_hides_secret(text: &str) {
    assert!(!has_part_of_secret(text, TELLING_BYTES), "{text}");
}

fn has_part_of_secret(text: &str, length: usize) -> bool {
    (length..=SECRET.len()).any(|end| text.contains(&SECRET[end - length..end]))
}
