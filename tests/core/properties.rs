//! What holds for any input. The cases come from a fixed seed.

use buildfold_core::Options;
use buildfold_core::report::link::{Link, Screen};
use buildfold_core::report::summary::Phase;
use buildfold_core::view::{Action, Filter, Query, Row, Stop};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::viewing::{search, settled};
use crate::{fixture, read_in_chunks, summary, text};

const SCRAPS: &[&[u8]] = &[
    b"\n",
    b"\n",
    b"\r",
    b"\r\n",
    b" ",
    b"\t",
    b": ",
    b"\x08",
    b"\0",
    b"\xFF",
    b"\xC3",
    "é".as_bytes(),
    "\u{FEFF}".as_bytes(),
    b"\x1b",
    b"\x1b[",
    b"\x1b[31m",
    b"\x1b[m",
    b"\x1b[K",
    b"\x1b[1K",
    b"\x1b[A",
    b"\x1b[3A",
    b"\x1b[B",
    b"\x1b[J",
    b"\x1b[9C",
    b"\x1b[3;5H",
    b"\x1b7",
    b"\x1b8",
    b"\x1b]8;;http://a\x07",
    b"\x1b_bk;t=5\x07",
    b"travis_fold:start:a",
    b"section_end:1:a",
    b"[  3s] ",
    b"#7 ",
    b"| ",
    b"Error",
    b"error: ",
];

/// Lines of the fixtures in any order, with scraps of control sequences between them.
pub fn logs() -> impl Strategy<Value = Vec<u8>> {
    let names = [
        "sbuild",
        "mock",
        "travis",
        "gitlab",
        "github-buildkit",
        "github-run-view",
        "nix",
        "jenkins",
        "bitbake-console",
        "teamcity",
        "python-pytest",
    ];
    let text: Vec<u8> = names.into_iter().flat_map(fixture).collect();
    let lines: Vec<_> = text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
    let piece = prop_oneof![select(lines), select(SCRAPS).prop_map(<[u8]>::to_vec)];
    (prop::collection::vec(piece, 1..80), prop::bool::weighted(0.15)).prop_map(|(pieces, is_flattened)| {
        let bytes = pieces.concat();
        let words = bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        if is_flattened { words.collect::<Vec<_>>().join(&b' ') } else { bytes }
    })
}

pub fn actions() -> impl Strategy<Value = Action> {
    let stop = || select(vec![Stop::Error, Stop::Warning, Stop::Phase, Stop::Hit]);
    prop_oneof![
        (0..30u32).prop_map(Action::Toggle),
        (0..30u32).prop_map(Action::GoToPhase),
        (0..90u32, 0..90u32).prop_map(|(first, last)| Action::GoToLines(first, last)),
        (0..90u32, 0..9u32).prop_map(|(first, count)| Action::Reveal { first, count }),
        stop().prop_map(Action::Next),
        stop().prop_map(Action::Previous),
        select(vec![Filter::None, Filter::Matching, Filter::NotMatching, Filter::Problems]).prop_map(Action::Filter),
        select(vec![Action::FoldAll, Action::GoToCause, Action::Unmark]),
    ]
}

fn assert_nested(phases: &[Phase], first: u32, last: u32) {
    for phase in phases {
        assert!(first <= phase.first_line && phase.first_line <= phase.last_line && phase.last_line <= last);
        assert_eq!(phases.iter().filter(|other| other.id == phase.id).count(), 1);
        assert_nested(&phase.phases, phase.first_line, phase.last_line);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn chunking_changes_nothing(bytes in logs(), size in 1..40usize) {
        let read = |size| read_in_chunks(&bytes, size).map(|log| (text(&log), summary(&log), settled(&log).frame(&log)));
        prop_assert_eq!(read(size), read(usize::MAX));
    }

    #[test]
    fn phases_nest(bytes in logs()) {
        let Ok(log) = read_in_chunks(&bytes, 4096) else { return Ok(()) };
        assert_nested(&summary(&log).phases, 1, log.log().line_count());
    }

    #[test]
    fn line_numbers_are_those_of_grep(bytes in logs()) {
        let bytes = [b"1\n2\n3\n4\n5\n6\n", &bytes[..], b"\n"].concat();
        let Ok(log) = read_in_chunks(&bytes, 4096) else { return Ok(()) };
        prop_assert_eq!(log.log().line_count() as usize, bytes.iter().filter(|&&byte| byte == b'\n').count());
    }

    #[test]
    fn every_line_is_reachable_exactly_once_after_any_actions(bytes in logs(), actions in prop::collection::vec(actions(), 0..8)) {
        let Ok(log) = read_in_chunks(&bytes, 4096) else { return Ok(()) };
        let mut view = settled(&log);
        search(&mut view, &log, "e", false, false).unwrap();
        for action in actions.into_iter().chain([Action::Filter(Filter::None), Action::UnfoldAll]) {
            view.act(&log, action);
            view.frame(&log);
        }
        std::hint::black_box((view.problems(&log), view.times(&log)));
        let drawn = |row: &Row| match row {
            Row::Line(line) => Some((line.number, line.spans.iter().map(|span| span.text.as_str()).collect::<String>())),
            _ => None,
        };
        let mut rows: Vec<_> = view.frame(&log).rows.iter().filter_map(drawn).collect();
        rows.sort();
        let lines: Vec<_> = log.store().lines(1..u32::MAX).map(|line| (line.number(), line.shown().to_owned())).collect();
        prop_assert_eq!(rows, lines);
    }

    #[test]
    fn search_agrees_with_a_naive_one(bytes in logs(), needle in "[eEr: 0é]{1,3}", is_regex: bool, is_case_sensitive: bool) {
        let Ok(log) = read_in_chunks(&bytes, 4096) else { return Ok(()) };
        let fold = |text: &str| if is_case_sensitive { text.to_owned() } else { text.to_lowercase() };
        let naive: usize = log.store().lines(1..u32::MAX).map(|line| fold(line.shown()).matches(&fold(&needle)).count()).sum();
        prop_assert_eq!(search(&mut settled(&log), &log, &needle, is_regex, is_case_sensitive), Ok(naive as u64));
    }

    #[test]
    fn links_round_trip(first in 1..u32::MAX / 2, more in 0..9u32, phase: Option<String>, file: Option<String>, text in ".+", is_regex: bool, only: String) {
        let query = Some(Query { text, is_regex, is_case_sensitive: !is_regex });
        let (hit, against) = (Some((first, more)), file.clone());
        let options = Options { as_it_came: is_regex, encoding: file.clone(), exit_code: Some(-1), title: phase.clone() };
        let screen = Screen::Batch(phase.clone());
        let link = Link { lines: Some((first, first + more)), phase, file, hit, against, screen, options, query, filter: Filter::Phase(only), ..Link::default() };
        prop_assert_eq!(Link::parse(&format!("#{link}")), link);
    }
}
