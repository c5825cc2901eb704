//! The lines of a log that lost its line breaks.

use buildfold_core::report::link::Link;
use buildfold_core::{Build, Log, Options};

use crate::{read, text};

const WEIGHTS: &[u8] = include_bytes!("../../src/input/lines/recovery/weights.bin");

/// A fixture with one space for each run of white space, and its real lines.
fn flattened(name: &str) -> (String, Vec<String>) {
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let real = text(&read(crate::fixture(name)));
    (squeezed(&real), real.lines().map(squeezed).filter(|line| !line.is_empty()).collect())
}

/// Reads a log as a page does, and counts how often it asks for the weights.
fn read_fetching(log: &str, weights: Option<&[u8]>) -> (Build, u32) {
    let (mut read, mut requests) = (Log::without_weights(Options::default(), &crate::rules()), 0);
    for chunk in log.as_bytes().chunks(5000).map(Some).chain([None]) {
        read.push(chunk.unwrap_or_default()).unwrap();
        if read.awaits_weights(chunk.is_none()) {
            requests += 1;
            read.take_weights(weights);
        }
    }
    read.finish().unwrap();
    (Build::new(read), requests)
}

#[test]
fn lines_that_no_rule_knows_are_recovered_too() {
    let (flat, real) = flattened("dpkg-autoconf-pkgconfig");
    let whole = |build: &Build| text(build).lines().filter(|line| real.iter().any(|real| real == line)).count();
    let (by_weights, by_rules) = (whole(&read(&flat)), whole(&read_fetching(&flat, None).0));
    assert!(
        by_weights > by_rules && by_weights * 10 >= real.len() * 9,
        "{by_weights} and {by_rules} of {}",
        real.len()
    );
}

#[test]
fn only_a_flattened_log_asks_for_the_weights_and_then_reads_as_if_they_were_built_in() {
    let (flat, real) = flattened("dpkg-autoconf-pkgconfig");
    assert_eq!(read_fetching(&real.join("\n"), None).1, 0);
    // The long ones take several stretches of words.
    let long = format!("{flat} ").repeat(12);
    for log in [format!("Here is my log:\n{long}\n"), long, flat] {
        let (fetched, requests) = read_fetching(&log, Some(WEIGHTS));
        assert_eq!((text(&fetched), requests), (text(&read(&log)), 1));
        assert!(fetched.log().notices().is_empty());
    }
}

#[test]
fn without_the_right_weights_no_word_is_lost_and_a_notice_says_why_lines_run_together() {
    let (flat, _) = flattened("sbuild");
    for weights in [None, Some(&WEIGHTS[1..]), Some(&b""[..])] {
        let (build, _) = read_fetching(&flat, weights);
        assert_eq!(text(&build).trim_end().replace('\n', " "), flat);
        assert!(build.log().line_count() > 10 && build.log().notices()[0].contains("weights"));
    }
}

/// The rules alone stand for another release, whose weights cut elsewhere.
#[test]
fn a_link_lands_on_the_same_words_when_the_lines_are_cut_differently() {
    let (flat, _) = flattened("dpkg-autoconf-pkgconfig");
    let (coarse, fine) = (read_fetching(&flat, None).0, read(&flat));
    assert_ne!(coarse.log().line_count(), fine.log().line_count());
    let words = |build: &Build, first: u32, last: u32| -> usize {
        build.store().lines(first..last + 1).map(|line| line.text().split(' ').count()).sum()
    };
    for (made_in, opened_in) in [(&coarse, &fine), (&fine, &coarse)] {
        for line in 1..=made_in.log().line_count() {
            let mut link = Link { lines: Some((line, line)), ..Link::default() };
            link.anchor_in(made_in.log());
            let (first, last) = Link::parse(&link.to_string()).lines_in(opened_in.log()).unwrap();
            let (start, end) = (words(made_in, 1, line - 1), words(made_in, 1, line));
            assert!((words(opened_in, 1, first - 1)..words(opened_in, 1, first)).contains(&start), "line {line}");
            assert!((words(opened_in, 1, last - 1)..words(opened_in, 1, last)).contains(&(end - 1)), "line {line}");
        }
    }
}
