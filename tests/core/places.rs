//! Where the reader is: the current phase, links to the view, the way back, and what a copy holds.

use buildfold_core::report::link::{Link, Screen};
use buildfold_core::view::{Action, Extent, Filter, Frame, Gutter, LineRow, Query, Row, Sight, Stop, View};
use buildfold_core::{Build, Options};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::properties::{actions, logs};
use crate::viewing::{search, settled, sketch};
use crate::{fixture, read, read_in_chunks};

const PANE_ROWS: u32 = 10;

/// Three steps of 30 lines each, of which the last fails.
fn three_steps() -> Build {
    let step = |name: &str| format!("Executing(%{name}): sh\n{}", format!("in {name}\n").repeat(29));
    read(["prep", "build", "install"].map(step).concat() + "error: Bad exit status from sh (%install)\n")
}

fn in_a_small_pane(log: &Build) -> View {
    let mut view = View::new(log, Gutter::Off);
    view.look(log, Sight { rows: PANE_ROWS, ..Sight::default() });
    view.settle(log);
    view
}

fn scroll(view: &mut View, log: &Build, top_row: u32) -> bool {
    view.look(log, Sight { top_row, rows: PANE_ROWS, has_scrolled: true })
}

fn current(view: &mut View, log: &Build) -> String {
    view.frame(log).current.map_or_default(|header| header.id)
}

fn lines(frame: &Frame) -> impl Iterator<Item = &LineRow> {
    frame.rows.iter().filter_map(|row| if let Row::Line(line) = row { Some(line) } else { None })
}

fn text_of(line: &LineRow) -> String {
    line.spans.iter().map(|span| span.text.as_str()).collect()
}

fn follow(view: &mut View, log: &Build, link: &Link) {
    view.follow(log, link).unwrap();
    view.advance_search(log, &mut || false);
}

#[test]
fn the_current_phase_is_that_of_the_last_jump_until_it_is_scrolled_away() {
    let log = three_steps();
    let mut view = in_a_small_pane(&log);
    view.act(&log, Action::UnfoldAll);
    view.act(&log, Action::GoToLines(32, 32));
    assert_eq!(current(&mut view, &log), "rpmbuild/build");
    follow(&mut view, &log, &Link::parse("phase=rpmbuild/install"));
    assert_eq!(current(&mut view, &log), "rpmbuild/install");
    assert!(scroll(&mut view, &log, 10));
    assert_eq!(current(&mut view, &log), "rpmbuild/prep");
}

#[test]
fn a_link_restores_the_current_hit() {
    let log = read("a a\nb\na\n");
    let mut view = settled(&log);
    search(&mut view, &log, "a", false, false).unwrap();
    view.act(&log, Action::Next(Stop::Hit));
    assert_eq!(view.link(&log).to_string(), "q=a&hit=1.1");
    for (fragment, hit) in [("q=a&hit=1.1", Some(2)), ("q=a&hit=2", Some(3)), ("q=a", Some(1)), ("L2&q=a", None)] {
        follow(&mut view, &log, &Link::parse(fragment));
        assert_eq!(view.frame(&log).hits.unwrap().current, hit, "{fragment}");
    }
}

#[test]
fn a_search_under_a_filter_brings_no_other_lines_in() {
    let log = three_steps();
    let mut view = settled(&log);
    view.act(&log, Action::Filter(Filter::Phase("rpmbuild/build".into())));
    let before = sketch(&view.frame(&log));
    assert_eq!(search(&mut view, &log, "Executing", false, false), Ok(3));
    view.act(&log, Action::Next(Stop::Hit));
    let frame = view.frame(&log);
    assert_eq!(frame.hits.map(|hits| (hits.count, hits.filtered_out)), Some((1, 2)));
    assert_eq!(sketch(&frame), before);
}

#[test]
fn a_regex_finds_empty_lines_and_can_pause_inside_a_block() {
    let log = read(format!("a\n\n{}\n", "some words\n".repeat(500)));
    let mut view = settled(&log);
    view.set_query(&log, Query { text: "^$".into(), is_regex: true, ..Query::default() }).unwrap();
    let mut slices = std::iter::repeat_with(|| view.advance_search(&log, &mut || true)).enumerate();
    let (pauses, count) = slices.find_map(|(pauses, count)| Some((pauses, count?))).unwrap();
    assert!(pauses > 2);
    assert_eq!(count, 2);
}

#[test]
fn a_growing_log_is_followed_until_the_reader_goes_elsewhere() {
    let log = three_steps();
    let mut view = View::new(&log, Gutter::Off);
    view.look(&log, Sight { rows: PANE_ROWS, ..Sight::default() });
    let is_followed = |view: &mut View| {
        view.frame(&log);
        view.keep_to_end();
        view.frame(&log).jump.is_some()
    };
    assert!(is_followed(&mut view));
    view.act(&log, Action::GoToLines(5, 5));
    assert!(!is_followed(&mut view));
    scroll(&mut view, &log, 1000);
    assert!(is_followed(&mut view));
}

#[test]
fn a_folder_that_recurs_is_a_chip_unless_a_hit_is_in_it() {
    let folder = "/home/builder/work/cortex/frob/1.2-r0";
    let log = read(
        ["src/a", "src/b", "lib/c", "doc/d"].map(|file| format!("cc -I{folder}/{file} /usr/include/x\n")).concat(),
    );
    let mut view = settled(&log);
    let chips = |view: &mut View| {
        let frame = view.frame(&log);
        let spans = &lines(&frame).next().unwrap().spans;
        spans.iter().filter_map(|span| Some((span.chip.clone()?, span.text.clone()))).collect::<Vec<_>>()
    };
    assert_eq!(chips(&mut view), [("…/1.2-r0".into(), folder.into())]);
    view.act(&log, Action::ToggleFolders);
    assert_eq!(chips(&mut view), []);
    view.act(&log, Action::ToggleFolders);
    search(&mut view, &log, "cortex", false, false).unwrap();
    assert_eq!(chips(&mut view), []);
}

#[test]
fn a_log_that_stops_in_a_step_opens_at_its_last_lines() {
    let log = read(format!("Executing(%prep): sh\nExecuting(%build): sh\n{}", "compiling\n".repeat(50)));
    let frame = in_a_small_pane(&log).frame(&log);
    assert_eq!(lines(&frame).last().map(|line| line.number), Some(52));
}

#[test]
fn a_group_of_problems_is_stepped_through_from_where_the_reader_is() {
    let log = read("a.c:1:1: warning: odd [-Wodd]\ntext\n".repeat(4));
    let mut view = settled(&log);
    view.problems(&log);
    let mut after = |action| {
        view.act(&log, action);
        view.frame(&log).mark.unwrap().0
    };
    let visited = [Action::Mark(4, 4), Action::NextInGroup(0), Action::PreviousInGroup(0)].map(&mut after);
    assert_eq!(visited, [4, 5, 3]);
}

#[test]
fn pinned_link_keys_keep_their_meaning() {
    let fragment = "file=b.log&q=a&hit=7.2&start&against=a.log&group=5d0c&title=Nightly&exit-code=2&encoding=big5&as-it-came&note=since+gcc";
    let expected = Link {
        query: Some(Query { text: "a".into(), ..Query::default() }),
        hit: Some((7, 2)),
        is_start: true,
        against: Some("a.log".into()),
        screen: Screen::Batch(Some("5d0c".into())),
        options: Options {
            title: Some("Nightly".into()),
            exit_code: Some(2),
            encoding: Some("big5".into()),
            as_it_came: true,
        },
        note: Some("since gcc".into()),
        ..Link::of_file(Some("b.log".into()))
    };
    assert_eq!(Link::parse(fragment), expected);
    assert_eq!(expected.to_string(), fragment);
    assert_eq!(Link::parse("logs").screen, Screen::Batch(None));
}

fn builds() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![logs(), proptest::sample::select(vec!["nix", "obs", "pbuilder"]).prop_map(fixture)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_link_restores_the_view(bytes in builds(), actions in prop::collection::vec(actions(), 0..8)) {
        let Ok(log) = read_in_chunks(&bytes, 4096) else { return Ok(()) };
        let mut view = in_a_small_pane(&log);
        search(&mut view, &log, "e", false, false).unwrap();
        for action in actions {
            view.act(&log, action);
        }
        let (link, mut restored) = (view.link(&log), in_a_small_pane(&log));
        follow(&mut restored, &log, &Link::parse(&link.to_string()));
        let hit = link.hit.or(restored.link(&log).hit);
        prop_assert_eq!(restored.link(&log), Link { hit, ..link });
    }

    #[test]
    fn a_bookmark_undoes_a_jump(bytes in builds(), actions in prop::collection::vec(actions(), 0..8), line in 1..90u32) {
        let Ok(log) = read_in_chunks(&bytes, 4096) else { return Ok(()) };
        let mut view = in_a_small_pane(&log);
        for action in actions {
            view.act(&log, action);
        }
        view.resume();
        let (link, bookmark, before) = (view.link(&log), view.bookmark(), view.frame(&log));
        view.act(&log, Action::GoToLines(line, line));
        follow(&mut view, &log, &link);
        view.return_to(&log, bookmark);
        prop_assert_eq!(view.frame(&log), before);
    }

    #[test]
    fn a_copy_equals_the_rows_that_were_chosen(bytes in builds(), one: prop::sample::Index, other: prop::sample::Index) {
        let Ok(log) = read_in_chunks(&bytes, 4096) else { return Ok(()) };
        let mut view = settled(&log);
        view.act(&log, Action::UnfoldAll);
        let rows: Vec<_> = lines(&view.frame(&log)).cloned().collect();
        prop_assume!(!rows.is_empty());
        let [one, other] = [one, other].map(|index| index.index(rows.len()));
        let dragged = &rows[one.min(other)..=one.max(other)];
        let (first, last) = (dragged[0].number, dragged[dragged.len() - 1].number);
        let selected = view.text(&log, &Extent::Between((first, 0), (last, u32::MAX))).unwrap();
        prop_assert_eq!(selected, dragged.iter().map(text_of).collect::<Vec<_>>().join("\n"));

        view.act(&log, Action::Mark(first, last));
        let frame = view.frame(&log);
        let mut marked: Vec<_> = lines(&frame).filter(|line| line.is_marked).collect();
        marked.sort_by_key(|line| line.number);
        let copied = view.text(&log, &Extent::Lines(first.min(last), first.max(last))).unwrap();
        prop_assert_eq!(copied, marked.into_iter().map(text_of).collect::<Vec<_>>().join("\n"));
    }
}
