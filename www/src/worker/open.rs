//! A log on screen, with all that belongs to it.

use std::rc::Rc;

use buildfold_core::compare::{Compared, Comparison, PhasePair};
use buildfold_core::report::link::{Link, Screen};
use buildfold_core::report::phase_list;
use buildfold_core::secrets::Masker;
use buildfold_core::view::{Bookmark, Gutter, Query, TestList, View};
use buildfold_core::{Build, LineBreaks, Options};
use buildfold_www::protocol::{self, Arrival, Contrast, Document, Notice, Opening, Place, Step};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;

use crate::files::Files;
use crate::formats::Formats;
use crate::survey;

/// The page draws at most this many rows of each table of a comparison.
const MAX_ROWS: usize = 400;
/// Further back than this, a step of the history is restored from its address alone.
const MAX_TRAIL: usize = 50;

pub struct Open {
    pub build: Build,
    pub view: View,
    pub document: Document,
    pub files: Rc<Files>,
    pub formats: Rc<Formats>,
    pub baseline: Option<Box<Baseline>>,
    pub screen: Screen,
    /// What the link that it was opened by says about how to read it.
    pub linked_options: Options,
    /// What the sender of a link says about the marked place.
    pub note: Option<String>,
    /// How the view was at each place that the reader jumped from, the latest last.
    trail: Vec<(Link, Bookmark)>,
    /// For an excerpt, its packed form, which every link to it must keep.
    pub excerpt: Option<String>,
    /// Made when something is first shared, and again once the log or its baseline has changed.
    pub masker: Option<Masker>,
}

/// The log that the open one is compared with.
pub struct Baseline {
    pub open: Open,
    pub compared: Compared,
}

impl Open {
    pub fn new(build: Build, gutter: Gutter, document: Document, files: Rc<Files>, formats: Rc<Formats>) -> Self {
        let view = View::new(&build, gutter);
        Self {
            build,
            view,
            document,
            files,
            formats,
            baseline: None,
            screen: Screen::Log,
            linked_options: Options::default(),
            note: None,
            trail: Vec::new(),
            excerpt: None,
            masker: None,
        }
    }

    /// Goes where a link leads. A link made in another log is followed too, with a notice.
    pub fn follow(&mut self, link: &Link) -> Result<(), String> {
        self.document.notices.retain(|notice| !matches!(notice, Notice::Link(_)) || self.excerpt.is_some());
        if link.fingerprint.is_some_and(|fingerprint| fingerprint != self.build.log().fingerprint()) {
            let warning =
                "this is a different log from the one that the link was made in, so the marked place may be wrong";
            self.document.notices.push(Notice::Link(warning.into()));
        }
        if let Some(name) = link.file.as_ref().filter(|name| !self.answers_to(name, link)) {
            return Err(format!("there is no log {name:?} here"));
        }
        if matches!(link.screen, Screen::Batch(_)) {
            return self.show_batch(link);
        }
        (self.screen, self.note) = (link.screen.clone(), link.note.clone());
        self.view.follow(&self.build, link)
    }

    /// The log behind the table stays as it is.
    fn show_batch(&mut self, link: &Link) -> Result<(), String> {
        self.document.file.as_ref().ok_or("it is to a table of several logs, and here is only one")?;
        self.screen = link.screen.clone();
        if self.link().query != link.query {
            self.search_batch(link.query.clone().unwrap_or_default())?;
        }
        Ok(())
    }

    pub fn search_batch(&self, query: Query) -> Result<(), String> {
        query.check()?;
        survey::search(&self.files, &self.reading(), query);
        Ok(())
    }

    /// How to read another log as this one was read.
    pub fn reading(&self) -> Opening {
        Opening {
            options: self.document.options.clone(),
            gutter: self.view.gutter(),
            formats: self.formats.files.clone(),
            link: Link { formats: self.formats.packed.clone(), ..Link::default() },
            ..Opening::default()
        }
    }

    /// A log that was taken out of its archive is still the one that a link names.
    fn answers_to(&self, name: &str, link: &Link) -> bool {
        let own = &self.document.source.name;
        let is_taken_out = self.document.file.is_none() && name.rsplit('/').next() == Some(own);
        name == own || is_taken_out || link.fingerprint == Some(self.build.log().fingerprint())
    }

    /// What to open for a link that leads to another of the files, or needs other formats.
    pub fn opening_for(&self, link: &Link) -> Option<Opening> {
        let is_in_files = link.file.as_ref().is_some_and(|name| self.files.find(name).is_some());
        let is_other_file = is_in_files && self.document.file.is_some() && link.file != self.document.file;
        let has_other_formats = link.formats.is_some() && link.formats != self.formats.packed && self.excerpt.is_none();
        (is_other_file || has_other_formats).then(|| Opening { link: link.clone(), ..self.reading() })
    }

    pub fn link(&self) -> Link {
        if matches!(self.screen, Screen::Batch(_)) {
            let query = self.files.search.borrow().as_ref().map(|search| search.borrow().query.clone());
            return Link {
                screen: self.screen.clone(),
                query,
                formats: self.formats.packed.clone(),
                ..Link::default()
            };
        }
        let sibling = self.baseline.as_ref().filter(|_| self.baseline_from_elsewhere().is_none());
        let link = Link {
            file: self.document.file.clone(),
            screen: self.screen.clone(),
            against: sibling.map(|baseline| baseline.open.document.source.name.clone()),
            fingerprint: self.excerpt.as_ref().map(|_| self.build.log().fingerprint()),
            options: self.linked_options.clone(),
            note: self.note.clone(),
            excerpt: self.excerpt.clone(),
            formats: self.formats.packed.clone(),
            ..self.view.link(&self.build)
        };
        Link { is_start: self.baseline.is_some() && link.names_no_place(), ..link }
    }

    /// The files of the baseline, if it is one job of another run.
    pub fn other_run(&self) -> Option<Rc<Files>> {
        let baseline = self.baseline_from_elsewhere()?;
        baseline.document.file.is_some().then(|| Rc::clone(&baseline.files))
    }

    /// The baseline, unless it is another log of the same batch.
    pub fn baseline_from_elsewhere(&self) -> Option<&Self> {
        Some(&self.baseline.as_ref()?.open).filter(|baseline| !Rc::ptr_eq(&baseline.files, &self.files))
    }

    pub fn place(&self, arrival: Arrival) -> Place {
        let (document, log, mut link) = (&self.document, self.build.log(), self.link());
        // A later release may number recovered lines differently, and an address may be kept as a bookmark.
        if link.lines.is_some() && log.line_breaks() == LineBreaks::Recovered {
            link.anchor_in(log);
        }
        Place {
            log: document.source.parameter.clone(),
            baseline: self.baseline_from_elsewhere().and_then(|baseline| baseline.document.source.parameter.clone()),
            link,
            step: Step { origin: document.origin, serial: document.serial, fingerprint: log.fingerprint() },
            arrival,
        }
    }

    /// Does work that may take the reader elsewhere, and remembers the way back. Returns whether it was a jump.
    pub fn travel<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let (before, bookmark) = (self.link(), self.view.bookmark());
        let result = work(self);
        let is_jump = !before.is_at_same_place(&self.link());
        if is_jump {
            // A note is about the place that its link names, unless the work has brought another.
            self.note.take_if(|note| before.note.as_ref() == Some(note));
            self.trail.drain(..self.trail.len().saturating_sub(MAX_TRAIL));
            self.trail.push((before, bookmark));
        }
        (result, is_jump)
    }

    /// Folds and scrolls the view as it was when the reader last left this place.
    pub fn retrace(&mut self) {
        let here = self.link();
        if let Some((_, bookmark)) = self.trail.iter().rfind(|(link, _)| *link == here) {
            self.view.return_to(&self.build, bookmark.clone());
        }
    }

    pub fn tests(&self, limit: u32) -> TestList {
        TestList::new(&self.build, self.baseline.as_ref().map(|baseline| &baseline.compared.comparison), limit as usize)
    }

    /// How much text it holds, with its baseline's.
    pub fn bytes(&self) -> u64 {
        self.build.log().size() + self.baseline.as_ref().map_or(0, |baseline| baseline.open.bytes())
    }
}

/// The summary as JSON, then the list of its phases, which the page nests only if they are asked for.
pub fn summary(build: &Build) -> JsValue {
    /// The list may take 50 MB, and goes in pieces so that the module's memory need not hold it too.
    const PHASES_IN_PIECE: usize = 4096;
    let answer = Array::of1(&protocol::json(&build.summary_without_phases()).into());
    let mut list = build.phase_list().peekable();
    while list.peek().is_some() {
        let piece = Vec::from_iter(list.by_ref().take(PHASES_IN_PIECE));
        answer.push(&Uint8Array::from(&phase_list::encode(&piece)[..]));
    }
    answer.into()
}

impl Baseline {
    pub fn contrast(&self) -> Contrast {
        let all = &self.compared.comparison;
        let is_telling = |pair: &&PhasePair| all.phases.len() <= MAX_ROWS || pair.is_notable();
        let first = |changes: &Vec<_>| changes[..changes.len().min(MAX_ROWS)].to_vec();
        let comparison = Comparison {
            dependencies: first(&all.dependencies),
            environment: first(&all.environment),
            flags: first(&all.flags),
            checks: first(&all.checks),
            phases: all.phases.iter().filter(is_telling).take(MAX_ROWS).cloned().collect(),
            new_failures: all.new_failures.iter().take(MAX_ROWS).cloned().collect(),
            new_lines: Vec::new(),
            notices: all.notices.clone(),
            ..*all
        };
        let size = |of: &Comparison| {
            let changes = of.dependencies.len() + of.environment.len() + of.flags.len() + of.checks.len();
            changes + of.new_failures.len() + of.phases.len()
        };
        let (name, summary) = (&self.open.document.source.name, self.open.build.headline());
        Contrast {
            baseline: summary.title.map_or(name.clone(), |title| format!("{title} ({name})")),
            outcome: summary.outcome,
            new_lines: all.new_line_count(),
            omitted: size(all) - size(&comparison),
            comparison,
        }
    }
}
