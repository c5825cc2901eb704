//! Where the reader is: as a link, as the current phase, and as a bookmark to return to.

use super::folds::Folds;
use super::hits::Awaited;
use super::layout::PieceKind;
use super::{Filter, View};
use crate::build::Build;
use crate::evidence::ROOT;
use crate::report::link::Link;
use crate::report::wording::grouped;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Lines(u32, u32),
    Phase(usize),
}

/// What a row stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spot {
    Line(u32),
    /// The header of the phase that starts at this line.
    Phase(usize, u32),
}

/// What a link leaves out of a view: its folds, and how far it is scrolled.
#[derive(Clone)]
pub struct Bookmark {
    filter: Filter,
    folds: Folds,
    top_row: u32,
    cursor: Option<Spot>,
}

impl View {
    /// A link to what is marked, with the search and the filter.
    pub fn link(&self, build: &Build) -> Link {
        let mut link = Link {
            query: self.search.as_ref().map(|search| search.query.clone()),
            hit: match self.awaited {
                Some(Awaited::Linked(line, earlier)) => Some((line, earlier)),
                _ => self.current_hit.as_ref().map(|hit| (hit.line, hit.earlier)),
            },
            filter: self.filter.clone(),
            ..Link::default()
        };
        match self.mark {
            Some(Mark::Lines(first, last)) => link.lines = Some((first, last)),
            Some(Mark::Phase(phase)) => link.phase = Some(build.outline.phases.id(phase)),
            None => {}
        }
        link
    }

    /// Restores a link's search and filter, and goes to what it names. Fails with the reason if this log lacks that.
    ///
    /// The search is only begun; see [`Self::advance_search`].
    pub fn follow(&mut self, build: &Build, link: &Link) -> Result<(), String> {
        self.set_query(build, link.query.clone().unwrap_or_default())?;
        let filter = match &link.filter {
            Filter::Phase(id) if let Some(phase) = build.outline.phases.find(id) => {
                Filter::Phase(build.outline.phases.id(phase))
            }
            filter => filter.clone(),
        };
        self.set_filter(build, filter);
        self.go_to_linked(build, link)?;
        let names_only_a_search = link.lines.is_none() && link.phase.is_none();
        let hit = link.hit.or(names_only_a_search.then_some((1, 0))).filter(|_| self.search.is_some());
        self.awaited = hit.map(|(line, earlier)| Awaited::Linked(line, earlier));
        Ok(())
    }

    fn go_to_linked(&mut self, build: &Build, link: &Link) -> Result<(), String> {
        let line_count = build.outline.line_count;
        match (link.phase.as_deref().map(|id| (id, build.outline.phases.find(id))), link.lines_in(build.log())) {
            (Some((_, Some(phase))), _) => self.go_to_phase(build, phase),
            (_, Some((first, _))) if first > line_count => {
                return Err(format!(
                    "there is no line {} in this log of {} lines",
                    grouped(first),
                    grouped(line_count)
                ));
            }
            (_, Some((first, last))) => self.go_to_lines(build, first, last),
            (Some((id, None)), None) => return Err(format!("there is no phase {id:?} in this log")),
            (None, None) => self.go_to_start(build),
        }
        Ok(())
    }

    /// The phase that is being read: that of the row that was last gone to while it is in sight, else of the top row.
    pub(super) fn current_phase(&self, build: &Build) -> usize {
        let phases = &build.outline.phases;
        match (self.cursor_in_sight(), self.layout.row(self.top_row())) {
            (Some(Spot::Line(line)), _) => phases.at(line),
            (Some(Spot::Phase(phase, _)), _) => phase,
            // The header itself shows right below the bar.
            (None, Some(top)) if top.kind == PieceKind::Header && self.filter == Filter::None => {
                phases.all[top.phase as usize].parent
            }
            (None, Some(top)) => top.phase as usize,
            (None, None) => ROOT,
        }
    }

    pub(super) fn cursor_in_sight(&self) -> Option<Spot> {
        let top = self.top_row();
        self.cursor.filter(|&spot| (top..top + self.sight.rows).contains(&self.row_of(spot)))
    }

    pub(super) fn row_of(&self, spot: Spot) -> u32 {
        match spot {
            Spot::Line(line) => self.layout.row_of_line(line),
            Spot::Phase(phase, line) => {
                self.layout.row_of_header(phase).unwrap_or_else(|| self.layout.row_of_line(line))
            }
        }
    }

    /// The last rows cannot be scrolled to the top.
    pub(super) fn top_row(&self) -> u32 {
        self.sight.top_row.min(self.layout.total_rows.saturating_sub(self.sight.rows))
    }

    pub(super) fn top_line(&self) -> u32 {
        self.layout.row(self.sight.top_row).map_or(1, |piece| piece.lines.start)
    }

    /// What [`Self::return_to`] needs, beside a link.
    pub fn bookmark(&self) -> Bookmark {
        Bookmark {
            filter: self.filter.clone(),
            folds: self.folds.clone(),
            top_row: self.sight.top_row,
            cursor: self.cursor,
        }
    }

    /// Puts back the folds and the scrolling of a bookmark that was made under the same filter.
    pub fn return_to(&mut self, build: &Build, bookmark: Bookmark) {
        if bookmark.filter == self.filter {
            (self.folds, self.cursor) = (bookmark.folds, bookmark.cursor);
            self.lay_out(build);
            self.scroll_back(bookmark.top_row);
        }
    }
}
