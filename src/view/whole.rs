//! Walks a whole log, for a page that cannot ask for rows as it goes.

use std::ops::Range;

use super::{Header, LineRow, Span, View};
use crate::build::Build;
use crate::evidence::ROOT;
use crate::outline::Content;
use crate::store::Line;

/// Without a script nothing scrolls to the cause, so all but this many lines above it are folded.
const LINES_ABOVE_CAUSE: u32 = 12;

/// A step of the walk.
pub enum Part {
    /// A phase starts.
    Phase(Header),
    /// A folded stretch of this many lines starts.
    Earlier(u32),
    /// The innermost phase or stretch ends.
    End,
    /// Lines, which [`View::whole_row`] draws.
    Lines(Range<u32>),
}

impl View {
    /// Hands every phase and line to `take`, in the order of the page.
    pub fn walk<E>(&self, build: &Build, take: &mut impl FnMut(Part) -> Result<(), E>) -> Result<(), E> {
        self.walk_phase(build, ROOT, take)
    }

    fn walk_phase<E>(
        &self,
        build: &Build,
        index: usize,
        take: &mut impl FnMut(Part) -> Result<(), E>,
    ) -> Result<(), E> {
        for item in build.outline.phases.contents(index) {
            match item {
                Content::Phase(child) => {
                    take(Part::Phase(self.header(build, child)))?;
                    self.walk_phase(build, child, take)?;
                    take(Part::End)?;
                }
                Content::Lines(lines) => {
                    let cause =
                        build.cause().filter(|cause| !self.folds.is_folded(index) && lines.start < cause.first_line);
                    let split =
                        cause.map_or(0, |cause| cause.first_line.saturating_sub(LINES_ABOVE_CAUSE)).min(lines.end);
                    let is_long = split > lines.start + LINES_ABOVE_CAUSE;
                    if is_long {
                        take(Part::Earlier(split - lines.start))?;
                        take(Part::Lines(lines.start..split))?;
                        take(Part::End)?;
                    }
                    take(Part::Lines(if is_long { split } else { lines.start }..lines.end))?;
                }
            }
        }
        Ok(())
    }

    /// A line, however long it is.
    pub fn whole_row(&self, build: &Build, line: &Line) -> LineRow {
        let (mut row, text) = (self.line_row(build, line), line.shown());
        let plain = |text: &str| (!text.is_empty()).then(|| Span { text: text.into(), ..Span::default() });
        let (before, after) = std::mem::take(&mut row.undrawn);
        row.spans.splice(0..0, plain(&text[..before as usize]));
        row.spans.extend(plain(&text[text.len() - after as usize..]));
        row
    }
}
