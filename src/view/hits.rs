//! Runs the search, and takes the reader from hit to hit.

use std::ops::Range;

use super::frame::Hits;
use super::search::Search;
use super::{Filter, Query, View};
use crate::build::Build;

/// The hit that the reader is at.
pub struct Hit {
    pub line: u32,
    /// How many come before it in its line.
    pub earlier: u32,
    pub bytes: Range<usize>,
}

/// Where to go once the search has reached the end of the log.
pub enum Awaited {
    /// To the first hit from where the reader was before typing.
    Nearest,
    /// To the hit that a link names.
    Linked(u32, u32),
}

impl View {
    /// Starts a new search, or ends the search if the query is empty. Fails with the reason for a bad regex.
    pub fn set_query(&mut self, build: &Build, query: Query) -> Result<(), String> {
        let search = (!query.text.is_empty()).then(|| Search::new(query)).transpose();
        (self.search, self.current_hit, self.awaited) = (None, None, None);
        if !matches!(search, Ok(Some(_))) && self.filter_needs_hits() {
            self.set_filter(build, self.filter.clone());
        }
        self.search = search?;
        match self.search {
            Some(_) => self.awaited = Some(Awaited::Nearest),
            None => self.before_peek = None,
        }
        Ok(())
    }

    /// Searches on until `must_pause` says so. Once all is searched, it goes to the hit and returns how many there are.
    pub fn advance_search(&mut self, build: &Build, must_pause: &mut dyn FnMut() -> bool) -> Option<u64> {
        let Some(search) = &mut self.search else { return Some(0) };
        search.advance(build.store(), must_pause);
        let count = search.is_complete(build.store()).then(|| search.all.count())?;
        if self.filter_needs_hits() {
            self.set_filter(build, self.filter.clone());
        } else {
            self.confine_search(build);
        }
        match self.awaited.take() {
            Some(Awaited::Nearest) => self.peek_at_hit(build),
            Some(Awaited::Linked(line, earlier)) => self.go_to_hit(build, self.hit_index(line, earlier)),
            None => {}
        }
        Some(count)
    }

    /// Whether a search has yet to reach the end of the log.
    pub fn is_searching(&self, build: &Build) -> bool {
        self.search.as_ref().is_some_and(|search| !search.is_complete(build.store()))
    }

    /// Shows the first hit from where the reader was, and folds again what the query before this one unfolded.
    fn peek_at_hit(&mut self, build: &Build) {
        let before = match self.before_peek.take() {
            Some(before) => {
                self.return_to(build, before.clone());
                before
            }
            None => self.bookmark(),
        };
        self.step_to_hit(build, true);
        self.before_peek = Some(before);
    }

    /// Goes on from the current hit, or else from where the reader is.
    pub(super) fn step_to_hit(&mut self, build: &Build, is_forward: bool) {
        let Some(count) = self.search.as_ref().map(|search| search.reachable().count()) else { return };
        let (next, previous) = match &self.current_hit {
            Some(hit) => (self.hit_index(hit.line, hit.earlier + 1), self.hit_index(hit.line, hit.earlier)),
            None => {
                let first_in_sight = self.hit_index(self.top_line(), 0);
                (first_in_sight, first_in_sight)
            }
        };
        self.go_to_hit(build, if is_forward { next } else { (previous + count).saturating_sub(1) });
    }

    /// The index of the first hit that can be reached from this place on.
    fn hit_index(&self, line: u32, earlier: u32) -> u64 {
        self.search.as_ref().map(Search::reachable).map_or(0, |tally| {
            tally.count_before(line) + tally.count_in(&(line..line.saturating_add(1))).min(earlier.into())
        })
    }

    /// An index past the last hit wraps around.
    fn go_to_hit(&mut self, build: &Build, index: u64) {
        let found = self.search.as_ref().and_then(|search| {
            let (line, earlier) = search.reachable().locate(index.checked_rem(search.reachable().count())?)?;
            let bytes = search.hits(build.store().line(line).shown().as_bytes(), 0).nth(earlier as usize)?;
            Some(Hit { line, earlier, bytes })
        });
        let Some(hit) = found else { return };
        self.pan_to(build, hit.line, &hit.bytes);
        self.show(build, hit.line, hit.line);
        self.current_hit = Some(hit);
    }

    pub(super) fn filter_needs_hits(&self) -> bool {
        matches!(self.filter, Filter::Matching | Filter::NotMatching)
    }

    pub(super) fn hits(&self, build: &Build) -> Option<Hits> {
        let search = self.search.as_ref()?;
        let is_complete = search.is_complete(build.store());
        let count = if is_complete { search.reachable().count() } else { search.all.count() };
        Some(Hits {
            count,
            filtered_out: search.all.count().saturating_sub(count),
            current: self.current_hit.as_ref().map(|hit| self.hit_index(hit.line, hit.earlier) + 1),
            is_complete,
        })
    }
}
