//! What a reader sees of a log: folds, search, filters and marks, laid out as rows.

mod action;
mod ansi;
mod copy;
mod draw;
mod filtering;
mod folders;
mod folds;
mod frame;
pub mod geometry;
mod highlight;
mod hits;
mod layout;
mod navigate;
mod place;
mod problems;
mod search;
mod spans;
mod tests;
mod times;
mod tree;
mod whole;

use std::ops::Range;

pub use action::{Action, Extent, Gutter, Sight};
pub use copy::MAX_COPIED_BYTES;
pub use draw::DRAWN_BYTES;
use folders::Folders;
use foldhash::{HashMap, HashSet};
use folds::Folds;
pub use frame::{
    Alignment, Background, Frame, GapReason, GapRow, Header, Hits, Jump, LineRow, Row, Slice, Span, Stop, Tree,
    TreeItem,
};
pub use highlight::split_at_addresses;
use hits::{Awaited, Hit};
use layout::{Layout, PieceKind};
pub use place::Bookmark;
use place::{Mark, Spot};
pub use problems::Group;
use search::Search;
pub use search::count_hits;
pub use tests::{TestGroup, TestList, tests_with_cause};
pub use times::{Bar, Times};
use tree::Branches;
pub use whole::Part;

use crate::build::Build;
use crate::outline::Outline;
pub use crate::report::query::{Filter, Query};

/// A taller pane is drawn only this far.
const MAX_SIGHT_ROWS: u32 = 1000;

/// One reader's state for one build. Every method that takes a build must be given that one.
pub struct View {
    /// The lines of the warnings, then of the errors.
    problem_lines: [Vec<u32>; 2],
    groups: Vec<Vec<u32>>,
    /// The lines that a baseline never printed, if there is one.
    new_lines: Option<Vec<Range<u32>>>,
    folds: Folds,
    /// The folds to return to when the filter is taken off.
    unfiltered: Option<Folds>,
    /// Where the reader was before a search that is still being typed showed its first hit.
    before_peek: Option<Bookmark>,
    filter: Filter,
    layout: Layout,
    branches: Branches,
    search: Option<Search>,
    current_hit: Option<Hit>,
    awaited: Option<Awaited>,
    mark: Option<Mark>,
    /// The line and bytes that the mark was set for.
    sought: Option<(u32, Range<usize>)>,
    /// The row that was last gone to.
    cursor: Option<Spot>,
    /// Whether the pane keeps to the end of a log that grows.
    is_following: bool,
    folders: Folders,
    shows_whole_folders: bool,
    /// Where drawing starts in each huge line that was moved along.
    pans: HashMap<u32, usize>,
    spread: HashSet<u32>,
    gutter: Gutter,
    sight: Sight,
    /// The item at the top of the tree.
    top_item: u32,
    jump: Option<Jump>,
    drawn: Drawn,
}

/// What the last frame held.
#[derive(Default)]
struct Drawn {
    rows: Range<u32>,
    /// Of the tree.
    items: Range<u32>,
    current_phase: usize,
}

impl View {
    /// Shows a build from its top, with nothing folded.
    pub fn new(build: &Build, gutter: Gutter) -> Self {
        let mut view = Self {
            problem_lines: Default::default(),
            groups: Vec::new(),
            new_lines: None,
            folds: Folds::default(),
            unfiltered: None,
            before_peek: None,
            filter: Filter::None,
            layout: Layout::default(),
            branches: Branches::default(),
            search: None,
            current_hit: None,
            awaited: None,
            mark: None,
            sought: None,
            cursor: None,
            is_following: true,
            folders: Folders::default(),
            shows_whole_folders: false,
            pans: HashMap::default(),
            spread: HashSet::default(),
            gutter,
            sight: Sight::default(),
            top_item: 0,
            drawn: Default::default(),
            jump: Some(Jump { row: 0, alignment: Alignment::Start }),
        };
        view.lay_out(build);
        view
    }

    /// Catches up with a build that has grown. Phases that are new are open.
    pub fn grow(&mut self, build: &Build) {
        let (top, outline) = (self.layout.row(self.sight.top_row), &build.outline);
        self.problem_lines = [false, true].map(|is_error| {
            outline.problems.iter().filter(|problem| problem.is_error == is_error).map(|problem| problem.line).collect()
        });
        self.branches.update(&outline.phases);
        self.before_peek = None;
        if let Some(search) = &mut self.search {
            search.rewind(build.store());
            if self.awaited.is_none() {
                search.advance(build.store(), &mut || false);
            }
        }
        self.refilter(build);
        self.lay_out(build);
        self.keep_place(top);
    }

    /// Catches up with a build that is whole, and opens at its cause unless the reader has scrolled.
    pub fn settle(&mut self, build: &Build) {
        let is_undisturbed =
            !self.sight.has_scrolled && self.filter == Filter::None && self.mark.is_none() && self.search.is_none();
        if is_undisturbed {
            self.folds = Folds::initial(build);
        }
        self.folders = Folders::of(build);
        self.grow(build);
        if is_undisturbed {
            self.go_to_start(build);
        }
    }

    /// Scrolls to the end of a log that has grown, unless the reader has gone elsewhere.
    pub fn keep_to_end(&mut self) {
        if self.is_following {
            self.scroll(self.layout.total_rows.saturating_sub(1), Alignment::Top);
        }
    }

    /// What the gutter shows.
    pub fn gutter(&self) -> Gutter {
        self.gutter
    }

    /// Notes what is in sight. Returns whether the last frame no longer serves for that.
    pub fn look(&mut self, build: &Build, sight: Sight) -> bool {
        let sight = Sight { rows: sight.rows.clamp(1, MAX_SIGHT_ROWS), ..sight };
        let is_scrolled_by_reader = sight.has_scrolled && sight.top_row.abs_diff(self.top_row()) > 2;
        self.sight = sight;
        if is_scrolled_by_reader {
            self.is_following = sight.top_row.saturating_add(sight.rows) >= self.layout.total_rows;
        }
        !reaches(&self.drawn.rows, sight.top_row, sight.rows, self.layout.total_rows)
            || !self.has_drawn_items()
            || self.drawn.current_phase != self.current_phase(build)
    }

    /// Notes which item is at the top of the tree. Returns whether it has moved beyond what the last frame serves for.
    pub fn look_at_tree(&mut self, top_item: u32) -> bool {
        std::mem::replace(&mut self.top_item, top_item) != top_item && !self.has_drawn_items()
    }

    fn has_drawn_items(&self) -> bool {
        reaches(&self.drawn.items, self.top_item, draw::items_in(self.sight.rows), self.branches.items.len() as u32)
    }

    /// Makes the next frame scroll back to where the reader was, after another log had the screen.
    pub fn resume(&mut self) {
        self.scroll_back(self.sight.top_row);
    }

    /// Carries out an action. One that names what this log lacks does nothing.
    pub fn act(&mut self, build: &Build, action: Action) {
        self.before_peek = None;
        let phase_count = build.outline.phases.all.len() as u32;
        match action {
            Action::Toggle(phase) | Action::ToggleBranch(phase) | Action::GoToPhase(phase)
                if !(1..phase_count).contains(&phase) => {}
            Action::Toggle(phase) => self.toggle(build, phase as usize),
            Action::FoldAll => self.refold(build, |folds, outline| folds.fold_all(&outline.phases)),
            Action::UnfoldAll => self.refold(build, |folds, _| folds.unfold_all()),
            Action::Reveal { first, count } => {
                self.refold(build, |folds, _| folds.reveal(first..first.saturating_add(count)))
            }
            Action::ToggleBranch(phase) => self.branches.toggle(&build.outline.phases, phase as usize),
            Action::GoToLines(first, last) => self.go_to_lines(build, first.min(last), first.max(last)),
            Action::GoToPhase(phase) => self.go_to_phase(build, phase as usize),
            Action::GoToText(line, text) => self.go_to_text(build, line, &text),
            Action::GoToCause => self.go_to_start(build),
            Action::Mark(first, last) => {
                let [first, last] = [first, last].map(|line| line.clamp(1, build.outline.line_count.max(1)));
                self.set_mark(Some(Mark::Lines(first.min(last), first.max(last))));
                (self.cursor, self.is_following) = (Some(Spot::Line(last)), false);
            }
            Action::Unmark => self.mark = None,
            Action::Next(stop) => self.step(build, stop, true),
            Action::Previous(stop) => self.step(build, stop, false),
            Action::NextInGroup(group) => self.step_in_group(build, group as usize, true),
            Action::PreviousInGroup(group) => self.step_in_group(build, group as usize, false),
            Action::ToggleFolders => self.shows_whole_folders ^= true,
            Action::Filter(filter) => self.set_filter(build, filter),
            Action::Pan(line, start) => _ = self.pans.insert(line, start as usize),
            Action::Spread(line) if self.spread.contains(&line) => _ = self.spread.remove(&line),
            Action::Spread(line) => _ = self.spread.insert(line),
            Action::Gutter(gutter) => self.gutter = gutter,
        }
    }

    /// The errors and warnings, with repeats grouped.
    pub fn problems(&mut self, build: &Build) -> Vec<Group> {
        let groups;
        (groups, self.groups) = problems::group(build).into_iter().unzip();
        groups
    }

    /// Where the time went.
    pub fn times(&self, build: &Build) -> Times {
        times::report(&build.outline, build.store())
    }

    fn toggle(&mut self, build: &Build, phase: usize) {
        let is_folded = self.folds.is_folded(phase);
        self.refold(build, |folds, _| folds.set_folded(phase, !is_folded));
        self.cursor = Some(Spot::Phase(phase, build.outline.phases.all[phase].first_line()));
        // Folded from the header that stays on top, the phase's own header is far above.
        if let Some(row) =
            self.layout.row_of_header(phase).filter(|&row| row <= self.sight.top_row && self.filter == Filter::None)
        {
            self.scroll(row, Alignment::Top);
        }
    }

    fn refold(&mut self, build: &Build, change: impl FnOnce(&mut Folds, &Outline)) {
        let top = self.layout.row(self.sight.top_row);
        change(&mut self.folds, &build.outline);
        self.lay_out(build);
        self.keep_place(top);
    }

    fn lay_out(&mut self, build: &Build) {
        let lay_out = if self.filter == Filter::None { Layout::nested } else { Layout::flat };
        self.layout = lay_out(&build.outline.phases, &self.folds, build.log().hidden_lines());
    }

    /// Keeps what was at the top there, after the rows changed.
    fn keep_place(&mut self, top: Option<layout::Piece>) {
        let Some(top) = top.filter(|top| top.row > 0) else { return };
        let header = (top.kind == PieceKind::Header && self.filter == Filter::None)
            .then(|| self.layout.row_of_header(top.phase as usize));
        let row = header.flatten().unwrap_or_else(|| self.layout.row_of_line(top.lines.start));
        if row != top.row {
            self.scroll(row, Alignment::Kept);
        }
    }
}

/// Whether what is drawn holds `count` rows from `top` on, and a margin on each side.
fn reaches(drawn: &Range<u32>, top: u32, count: u32, total: u32) -> bool {
    let (top, margin) = (top.min(total.saturating_sub(count)), count / 2);
    drawn.start <= top.saturating_sub(margin) && (top + count + margin).min(total) <= drawn.end
}
