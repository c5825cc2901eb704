//! What the fuzz targets do with a log once it is read. ARCHITECTURE.md says how to run them.

use buildfold_core::compare::Compared;
use buildfold_core::report::link::Link;
use buildfold_core::report::share::{self, Target, Whereabouts};
use buildfold_core::view::{Action, Gutter, Sight, View};
use buildfold_core::{Build, Log, Options, RuleSet};

pub fn rules() -> RuleSet {
    thread_local!(static RULES: RuleSet = RuleSet::built_in());
    RULES.with(RuleSet::clone)
}

pub fn read(bytes: &[u8]) {
    read_with(bytes, &rules());
}

/// Reads a log whole and in two chunks, which must agree, and uses it.
pub fn read_with(bytes: &[u8], rules: &RuleSet) {
    let Ok(log) = Log::from_bytes(bytes, Options::default(), rules) else { return };
    let mut chunked = Log::new(Options::default(), rules);
    bytes.chunks(bytes.len().div_ceil(2)).try_for_each(|chunk| chunked.push(chunk)).unwrap();
    chunked.finish().unwrap();
    let build = Build::new(log);
    assert_eq!(build.summary(), Build::new(chunked).summary());
    assert!(Compared::new(&build, &build).comparison.new_lines.is_empty());
    show(&build, &Link::default());
}

pub fn show(build: &Build, link: &Link) {
    let mut view = View::new(build, Gutter::Elapsed);
    view.look(build, Sight { rows: 40, ..Sight::default() });
    view.settle(build);
    view.follow(build, link).ok();
    view.frame(build);
    view.act(build, Action::UnfoldAll);
    view.frame(build);
    view.problems(build);
    view.times(build);
    let at = Whereabouts { viewer: Some("https://example.org/".into()), ..Whereabouts::default() };
    share::draft(build, view.link(build), Target::Current, &at, &[], Some(&mut build.masker()));
}
