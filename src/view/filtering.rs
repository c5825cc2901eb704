//! Which lines a filter passes.

use std::ops::Range;

use super::folds::Folds;
use super::frame::Alignment;
use super::place::Spot;
use super::{Filter, View};
use crate::build::Build;

impl View {
    /// Marks the lines that a baseline never printed; `None` takes the baseline away.
    pub fn set_new_lines(&mut self, build: &Build, lines: Option<Vec<Range<u32>>>) {
        self.new_lines = lines;
        if self.filter == Filter::New {
            self.set_filter(build, if self.new_lines.is_some() { Filter::New } else { Filter::None });
        }
    }

    pub(super) fn set_filter(&mut self, build: &Build, filter: Filter) {
        let (top, reading) = (self.layout.row(self.sight.top_row), self.cursor_in_sight());
        (self.filter, self.before_peek) = (filter, None);
        self.refilter(build);
        self.lay_out(build);
        match reading {
            Some(Spot::Line(line)) if self.filter == Filter::None => self.show(build, line, line),
            Some(spot @ Spot::Line(_)) => self.scroll(self.row_of(spot), Alignment::Middle),
            Some(spot) => self.scroll(self.row_of(spot), Alignment::Top),
            None => self.keep_place(top),
        }
    }

    pub(super) fn refilter(&mut self, build: &Build) {
        if self.filter == Filter::None {
            if let Some(folds) = self.unfiltered.take() {
                self.folds = folds;
            }
        } else {
            let passed = self.passed_lines(build);
            let folds = passed.map_or_else(Folds::default, |lines| Folds::keeping(&lines, build.outline.line_count));
            let previous = std::mem::replace(&mut self.folds, folds);
            self.unfiltered.get_or_insert(previous);
        }
        self.confine_search(build);
    }

    /// Keeps the search from leading to lines that the filter hides.
    pub(super) fn confine_search(&mut self, build: &Build) {
        let passed =
            self.search.as_ref().filter(|_| self.filter != Filter::Matching).and_then(|_| self.passed_lines(build));
        if let Some(search) = &mut self.search {
            search.confine(passed.as_deref());
            self.current_hit.take_if(|hit| search.reachable().lines.binary_search(&hit.line).is_err());
        }
    }

    /// In the order of their starts; `None` if all pass.
    fn passed_lines(&self, build: &Build) -> Option<Vec<Range<u32>>> {
        let hits = || self.search.as_ref().map(|search| search.all.lines.iter().copied());
        match &self.filter {
            Filter::None => None,
            Filter::Matching => Some(hits()?.map(|line| line..line + 1).collect()),
            Filter::NotMatching => {
                let starts = [1].into_iter().chain(hits()?.map(|line| line + 1));
                let ends = hits()?.chain([build.outline.line_count + 1]);
                Some(starts.zip(ends).map(|(start, end)| start..end).filter(|lines| !lines.is_empty()).collect())
            }
            Filter::New => self.new_lines.clone(),
            Filter::Problems => Some(build.problem_blocks()),
            Filter::Phase(id) => build.outline.lines_of(id).map(Into::into),
        }
    }
}
