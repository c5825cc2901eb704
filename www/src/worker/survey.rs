//! Goes through all logs of a batch in the background: once for their causes, and again for each search.
//!
//! The work holds its files weakly, and so ends when nothing that is open or kept needs them.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use buildfold_core::view::Query;
use buildfold_core::{Error, MAX_BYTES};
use buildfold_www::protocol::{Matches, Opening, Source, Task};
use wasm_bindgen_futures::spawn_local;

use crate::examine::{Finding, Helper, examine};
use crate::files::{Files, Opened, Stage};
use crate::glue::{self, Pacer};
use crate::session::with_session;

/// Fewer logs are read before another worker would be ready.
const MIN_LOGS_FOR_HELPERS: usize = 12;
const MAX_HELPERS: u32 = 4;
/// While a helper reads one log, the next is fetched for it.
const LOGS_AHEAD: usize = 2;
const TICK_MILLIS: u32 = 250;
/// A search starts once the reader has stopped typing for this long.
const TYPING_MILLIS: u32 = 250;

struct Survey {
    files: Weak<Files>,
    /// How the logs are read.
    opening: Opening,
    task: Task,
    /// For a search, the logs that are still to be handed out, the next one last.
    unsearched: RefCell<Vec<usize>>,
    matches: Option<Weak<RefCell<Matches>>>,
    /// How much more may come out of archives.
    budget: Cell<u64>,
}

/// Finds each log's outcome and cause, unless that has begun.
pub fn start(files: &Rc<Files>, opening: &Opening) {
    if files.stage.get() == Stage::Unread {
        files.stage.set(Stage::Surveying);
        spawn_local(Survey::new(files, opening, Task::Digest, None).run());
    }
}

/// Counts the hits in each log. An empty query ends the search.
pub fn search(files: &Rc<Files>, opening: &Opening, query: Query) {
    let search =
        (!query.text.is_empty()).then(|| Rc::new(RefCell::new(Matches { query: query.clone(), ..Matches::default() })));
    let matches = search.as_ref().map(Rc::downgrade);
    files.search.replace(search);
    if matches.is_none() {
        return;
    }
    let survey = Survey::new(files, opening, Task::Count(query), matches);
    spawn_local(async move {
        glue::sleep(TYPING_MILLIS).await;
        while survey.files().is_some_and(|files| files.stage.get() != Stage::Surveyed) {
            glue::sleep(TICK_MILLIS).await;
        }
        let logs = survey.files().map_or_default(|files| files.batch.borrow().logs());
        survey.unsearched.replace(logs.into_iter().rev().collect());
        survey.run().await;
    });
}

impl Survey {
    fn new(files: &Rc<Files>, opening: &Opening, task: Task, matches: Option<Weak<RefCell<Matches>>>) -> Self {
        let opening = Opening { sources: Vec::new(), ..opening.clone() };
        let (files, budget) = (Rc::downgrade(files), MAX_BYTES.into());
        Self { files, opening, task, unsearched: RefCell::default(), matches, budget }
    }

    /// `None` once the work is no longer wanted.
    fn files(&self) -> Option<Rc<Files>> {
        self.files.upgrade().filter(|_| self.matches.as_ref().is_none_or(|matches| matches.strong_count() > 0))
    }

    async fn run(self) {
        let survey = Rc::new(self);
        spawn_local(keep_telling(Rc::downgrade(&survey)));
        let mut pacer = Pacer::default();
        while survey.waiting() < MIN_LOGS_FOR_HELPERS {
            let Some(index) = survey.next() else { return };
            survey.read(index, None).await;
            pacer.pause_if_due().await;
        }
        for _ in 0..glue::processors().clamp(1, MAX_HELPERS) {
            let helper = Rc::new(Helper::start());
            for _ in 0..LOGS_AHEAD {
                spawn_local(Rc::clone(&survey).feed(Rc::clone(&helper)));
            }
        }
    }

    async fn feed(self: Rc<Self>, helper: Rc<Option<Helper>>) {
        loop {
            match self.next() {
                Some(index) => self.read(index, helper.as_ref().as_ref()).await,
                // A file that is being read may be an archive of more.
                None if self.waiting() > 0 => glue::sleep(10).await,
                None => return,
            }
            glue::sleep(0).await;
        }
    }

    fn waiting(&self) -> usize {
        self.files().map_or(0, |files| files.batch.borrow().pending() + self.unsearched.borrow().len())
    }

    fn next(&self) -> Option<usize> {
        let files = self.files()?;
        match self.task {
            Task::Digest => files.batch.borrow_mut().next_unread(),
            Task::Count(_) => self.unsearched.borrow_mut().pop(),
        }
    }

    async fn read(&self, index: usize, helper: Option<&Helper>) {
        let Some(file) = self.files().map(|files| files.file(index)) else { return };
        let allowance = |bytes: usize| {
            self.files().ok_or("it is no longer wanted")?;
            let left = self.budget.get().checked_sub(if file.is_member() { bytes as u64 } else { 0 });
            self.budget.set(left.unwrap_or(0));
            left.map(drop).ok_or_else(|| Error::TooLarge.to_string())
        };
        let finding = match file.open(&self.opening.options).await {
            Ok(Opened::Archive(members, fault)) => {
                if let Some(files) = self.files() {
                    files.batch.borrow_mut().record_archive(index, members, fault);
                }
                return;
            }
            Ok(Opened::Text(input)) => {
                let opening = Opening { sources: vec![Source::clone(&file.source)], ..self.opening.clone() };
                examine(input, &opening, &self.task, helper, &allowance).await
            }
            Err(reason) => Err(reason),
        };
        self.record(index, finding);
    }

    fn record(&self, index: usize, finding: Result<Finding, String>) {
        let Some(files) = self.files() else { return };
        let mut batch = files.batch.borrow_mut();
        match (finding, self.matches.as_ref().and_then(Weak::upgrade)) {
            (Ok(Finding::Digest(digest)), _) => batch.record_log(index, *digest),
            (Ok(Finding::Count(count @ 1..)), Some(matches)) => {
                matches.borrow_mut().counts.push((batch.name(index).into(), count));
            }
            (Ok(Finding::Count(_)), _) => {}
            (Err(_), Some(matches)) => matches.borrow_mut().missed += 1,
            (Err(reason), None) => batch.record_fault(index, reason),
        }
    }

    fn tell(&self) {
        if let Some(files) = self.files() {
            with_session(|session| session.tell_of_progress(&files));
        }
    }
}

/// The last of those that read drops it.
impl Drop for Survey {
    fn drop(&mut self) {
        match (self.files(), self.matches.as_ref().and_then(Weak::upgrade)) {
            (_, Some(matches)) => matches.borrow_mut().is_complete = true,
            (Some(files), None) => files.stage.set(Stage::Surveyed),
            (None, None) => {}
        }
        self.tell();
    }
}

async fn keep_telling(survey: Weak<Survey>) {
    let mut wait = TICK_MILLIS;
    loop {
        glue::sleep(wait).await;
        let Some(survey) = survey.upgrade() else { return };
        let started = glue::now();
        survey.tell();
        // Sorting takes longer as the batch grows; it gets a tenth of the time at most.
        wait = TICK_MILLIS.max(10 * (glue::now() - started) as u32);
    }
}
