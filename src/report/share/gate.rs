//! What all text passes on its way into a link or a report, before it is cut.

use std::borrow::Cow;
use std::ops::Range;

use crate::build::Build;
use crate::cause::Cause;
use crate::compare::Change;
use crate::outline::MAX_TITLE_CHARS;
use crate::secrets::Masker;
use crate::text::cut;

/// Masks secrets, unless it has no masker because the reader chose so.
pub struct Gate<'a>(pub Option<&'a mut Masker>);

impl Gate<'_> {
    pub fn text<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        self.0.as_mut().map_or(text.into(), |masker| masker.mask(text))
    }

    /// Where the secrets in a line are, in order and apart.
    pub fn secrets(&mut self, line: &str) -> Vec<Range<usize>> {
        self.0.as_mut().map_or_default(|masker| masker.secrets(line))
    }

    pub fn title(&mut self, build: &Build, phase: usize) -> String {
        cut(&self.text(build.outline.phases.all[phase].uncut_title()), MAX_TITLE_CHARS)
    }

    /// The titles from the outermost phase down to `phase`.
    pub fn path(&mut self, build: &Build, phase: usize) -> Vec<String> {
        let mut titles: Vec<_> = build.outline.phases.lineage(phase).map(|phase| self.title(build, phase)).collect();
        titles.reverse();
        titles
    }

    /// Whether a phase's id is free of secrets. It never holds one that shows what it is, but it may hold a value that
    /// only another line gives away.
    pub fn lets_id_pass(&mut self, build: &Build, id: &str) -> bool {
        let (phases, mut by_shape) = (&build.outline.phases, Masker::new(build.log().rules()));
        let around = phases.find(id).into_iter().flat_map(|phase| phases.lineage(phase));
        let mut titles = around.map(|phase| phases.all[phase].title_in_id());
        self.0.is_none() || titles.all(|title| self.text(title) == by_shape.mask(title))
    }

    /// A cause on one line. Its headline is cut and reworded, so one from lines with a secret gives way to their start.
    pub fn headline(&mut self, cause: &Cause) -> String {
        match self.text(&cause.text) {
            Cow::Borrowed(_) => self.text(&cause.headline).into(),
            Cow::Owned(masked) => masked.lines().next().unwrap_or_default().into(),
        }
    }

    /// A change in words. Each value is judged beside its name, as the log had it.
    pub fn change(&mut self, change: &Change) -> String {
        let mut masked = change.clone();
        for value in [&mut masked.before, &mut masked.after].into_iter().flatten() {
            let setting = format!("{}={value}", change.name);
            if let Some(hidden) = self.text(&setting).strip_prefix(&setting[..=change.name.len()]) {
                *value = hidden.into();
            }
        }
        self.text(&masked.to_string()).into()
    }

    /// How many different values it has masked since this was last asked.
    pub fn take_count(&mut self) -> u32 {
        self.0.as_mut().map_or(0, |masker| masker.take_count())
    }
}
