//! What the fuzz targets do with a log once it is read. ARCHITECTURE.md says how to run them.

use buildfold_core::compare::{Build, Compared};
use buildfold_core::link::Link;
use buildfold_core::share::{self, Target, Whereabouts};
use buildfold_core::view::{Action, Gutter, Sight, View};
use buildfold_core::{Log, Options, Outline};

/// Reads a log whole and in two chunks, which must agree, and uses it.
pub fn read(bytes: &[u8]) {
    let Ok(log) = Log::from_bytes(bytes, Options::default()) else { return };
    let mut chunked = Log::new(Options::default());
    bytes.chunks(bytes.len().div_ceil(2)).try_for_each(|chunk| chunked.push(chunk)).unwrap();
    chunked.finish().unwrap();
    let outline = log.outline();
    assert_eq!(outline.summary(&log), chunked.outline().summary(&chunked));
    let build = Build { log: &log, outline: &outline };
    assert!(Compared::new(build, build).comparison.new_lines.is_empty());
    show(&log, outline, &Link::default());
}

pub fn show(log: &Log, outline: Outline, link: &Link) {
    let mut view = View::new(log, Gutter::Elapsed);
    view.look(Sight { rows: 40, ..Sight::default() });
    view.settle(log, outline);
    view.follow(log, link).ok();
    view.frame(log);
    view.act(log, Action::UnfoldAll);
    view.frame(log);
    view.problems(log);
    view.times(log);
    let at = Whereabouts { viewer: Some("https://example.org/".into()), ..Whereabouts::default() };
    share::draft(log, &view, Target::Current, &at, &[], true);
}
