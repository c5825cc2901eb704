//! Folds, search, filters, links and colours, as rows.

use buildfold_core::Build;
use buildfold_core::report::link::Link;
use buildfold_core::view::{Action, Extent, Filter, Frame, Gutter, Query, Row, Sight, View};

use crate::{fixture, read};

pub fn settled(log: &Build) -> View {
    let mut view = View::new(log, Gutter::Elapsed);
    view.look(log, Sight { rows: 1000, ..Sight::default() });
    view.settle(log);
    view
}

pub fn search(
    view: &mut View,
    log: &Build,
    text: &str,
    is_regex: bool,
    is_case_sensitive: bool,
) -> Result<u64, String> {
    view.set_query(log, Query { text: text.into(), is_regex, is_case_sensitive })?;
    Ok(view.advance_search(log, &mut || false).unwrap())
}

/// `12` for a line, `+title` or `-title` for a folded or open phase, `…9` for a gap.
pub fn sketch(frame: &Frame) -> Vec<String> {
    let row = |row: &Row| match row {
        Row::Line(line) => line.number.to_string(),
        Row::Header(header) => format!("{}{}", if header.is_open { '-' } else { '+' }, header.path.join("›")),
        Row::Gap(gap) => format!("…{}", gap.count),
    };
    frame.rows.iter().map(row).collect()
}

#[test]
fn a_failed_build_opens_at_its_cause_and_any_other_as_an_outline() {
    let log = read(fixture("docker"));
    let frame = settled(&log).frame(&log);
    assert_eq!(
        sketch(&frame),
        ["+FROM debian:13", "+RUN ./probe || true", "-RUN apt-get install -y libwibble-dev", "5", "6", "7", "8"]
    );
    assert_eq!(frame.jump.unwrap().row, 5);
    let log = read(fixture("pbuilder"));
    assert_eq!(
        sketch(&settled(&log).frame(&log)),
        ["+Set up build root", "+Unpack source", "+Install dependencies", "+Build", "+Clean up"]
    );
}

#[test]
fn interleaved_tasks_are_read_and_copied_one_at_a_time() {
    let log = read(fixture("nix"));
    let mut view = settled(&log);
    assert_eq!(sketch(&view.frame(&log))[3..9], ["-frob", "-buildPhase", "4", "6", "8", "+wibble"]);
    assert!(!view.text(&log, &Extent::Lines(4, 8)).unwrap().contains("wibble"));
}

#[test]
fn search_sees_the_text_as_shown() {
    let log = read("[   1s] Er\x1b[31mror\x1b[m and error\n[   2s] ERRÖR 1s\n");
    let mut view = settled(&log);
    assert_eq!(search(&mut view, &log, "error", false, false), Ok(2));
    assert_eq!(search(&mut view, &log, "Error", false, true), Ok(1));
    assert_eq!(search(&mut view, &log, "errör", false, false), Ok(1));
    assert_eq!(search(&mut view, &log, "1s", false, false), Ok(1));
    assert_eq!(search(&mut view, &log, "^err.r", true, false), Ok(2));
    assert_eq!(search(&mut view, &log, "x*", true, false), Ok(0));
    assert_eq!(search(&mut view, &log, "(", true, false), Err("bad regex: unclosed group".into()));
}

#[test]
fn a_filter_leaves_gaps_that_open_in_place() {
    let log = read("one\nhit\ntwo\nthree\nhit\n");
    let mut view = settled(&log);
    search(&mut view, &log, "hit", false, false).unwrap();
    let mut after = |action| {
        view.act(&log, action);
        sketch(&view.frame(&log)).join(" ")
    };
    assert_eq!(after(Action::Filter(Filter::Matching)), "…1 2 …2 5");
    assert_eq!(after(Action::Reveal { first: 3, count: 1 }), "…1 2 3 …1 5");
    assert_eq!(after(Action::Filter(Filter::NotMatching)), "1 …1 3 4 …1");
    assert_eq!(after(Action::Filter(Filter::None)), "1 2 3 4 5");
}

#[test]
fn runs_of_noise_fold() {
    let log = read(format!("start\n{}end\n", "Setting up frob (1.2-3) ...\n".repeat(30)));
    assert_eq!(sketch(&settled(&log).frame(&log)), ["1", "2", "…28", "31", "32"]);
}

#[test]
fn a_hit_deep_in_a_huge_line_is_drawn() {
    let log = crate::read_with(
        format!("{}needle{}\n", "é".repeat(400_000), "x".repeat(90_000)).as_bytes(),
        Default::default(),
    );
    let mut view = settled(&log);
    search(&mut view, &log, "needle", false, false).unwrap();
    let Row::Line(line) = &view.frame(&log).rows[0] else { panic!("the row is a line") };
    assert!(line.spans.iter().any(|span| span.text == "needle" && span.class.contains("current")));
    assert!(line.spans.iter().map(|span| span.text.len()).sum::<usize>() < 10_000);
}

#[test]
fn a_colour_carries_across_lines_and_only_web_addresses_are_links() {
    let log = read(
        "\x1b[38;5;28mone\ntwo\x1b[m https://example.org/a. \x1b]8;;javascript:x\x07no\x1b]8;;\x07 ftp://example.org\n",
    );
    let Row::Line(line) = &settled(&log).frame(&log).rows[1] else { panic!("the row is a line") };
    assert!(line.spans[0].text == "two" && line.spans[0].style.starts_with("color:"));
    assert_eq!(
        line.spans.iter().filter_map(|span| span.link.as_deref()).collect::<Vec<_>>(),
        ["https://example.org/a"]
    );
}

#[test]
fn repeated_warnings_are_grouped_by_flag_or_wording() {
    let warning = |number| {
        format!("f{number}.c:1:1: warning: unused 'v{number}' [-Wunused]\nwarning: file /lib/{number} is stripped\n")
    };
    let log = crate::read_with((0..3000).map(warning).collect::<String>().as_bytes(), Default::default());
    let groups: Vec<_> = settled(&log).problems(&log).into_iter().map(|group| (group.label, group.count)).collect();
    assert_eq!(groups, [("-Wunused".into(), 3000), ("file /lib/0 is stripped".into(), 3000)]);
}

#[test]
fn the_slowest_step_and_the_longest_silence_are_found() {
    let log = read("[ 0s] Executing(%prep): sh\n[ 2s] Executing(%build): sh\n[ 3s] thinking\n[ 63s] done\n");
    let times = settled(&log).times(&log);
    assert_eq!((times.slowest[0].path.join("›").as_str(), times.slowest[0].seconds), ("rpmbuild›%build", 61.0));
    assert_eq!((times.silences[0].seconds, times.silences[0].line), (60.0, 3));
}

#[test]
fn a_step_is_ranked_by_its_own_time_and_an_instant_one_has_no_bar() {
    let log =
        read("[ 0s] Executing(%prep): sh\n[ 0s] Executing(%build): sh\n[ 90s] checking for gcc... gcc\n[ 92s] done\n");
    let times = settled(&log).times(&log);
    let slowest: Vec<_> = times.slowest.iter().map(|bar| (&bar.path.last().unwrap()[..], bar.seconds)).collect();
    assert_eq!(slowest, [("%build", 90.0), ("configure (autoconf)", 2.0)]);
    assert!(times.timeline.iter().all(|bar| bar.seconds > 0.0));
}

#[test]
fn a_link_that_does_not_fit_says_why() {
    let log = read(fixture("docker"));
    let mut view = settled(&log);
    assert_eq!(view.follow(&log, &Link::parse("#L99")), Err("there is no line 99 in this log of 8 lines".into()));
    assert!(view.follow(&log, &Link::parse("#phase=absent")).is_err());
}

#[test]
fn a_hit_at_the_start_of_a_huge_cause_is_drawn() {
    let log = read(format!("needle {} a.c:1:1: error: no\nmake: *** [all] Error 1\n", "x".repeat(20_000)));
    let mut view = settled(&log);
    search(&mut view, &log, "needle", false, false).unwrap();
    let Row::Line(line) = &view.frame(&log).rows[0] else { panic!("the log has no phases") };
    assert_eq!(line.spans[0].text, "needle");
}

#[test]
fn a_branch_that_the_reader_closed_stays_closed_as_the_log_grows() {
    let log = read(fixture("obs"));
    let mut view = settled(&log);
    let branch = view.frame(&log).tree.items.into_iter().find(|item| item.has_children && item.header.is_open).unwrap();
    view.act(&log, Action::ToggleBranch(branch.header.phase));
    let closed = view.frame(&log).tree.total;
    view.grow(&log);
    assert_eq!(view.frame(&log).tree.total, closed);
}

#[test]
fn a_search_skips_the_time_prefix_but_not_the_hit_that_overlaps_it() {
    let log = read("[ 1s] ] ] \n[ 2s] 1s\n");
    let mut view = settled(&log);
    assert_eq!(["1s", "] ]"].map(|text| search(&mut view, &log, text, false, false)), [Ok(1), Ok(1)]);
}
