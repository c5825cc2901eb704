//! The worker's state: the open log, and those to return to.

use std::cell::RefCell;
use std::rc::Rc;

use buildfold_core::LineBreaks;
use buildfold_core::report::link::Link;
use buildfold_core::view::{Sight, tests_with_cause};
use buildfold_www::protocol::{self, Arrival, Event, Notice, Place, Refusal};
use wasm_bindgen::JsValue;

use crate::files::{Files, Stage};
use crate::glue::{self, Chunks};
use crate::open::Open;

/// The last log that was replaced is always kept. Earlier ones are kept within these limits.
const MAX_KEPT_LOGS: usize = 50;
const MAX_KEPT_BYTES: u64 = 500 << 20;

/// The result of a request.
pub type Answer = Result<JsValue, Refusal>;

#[derive(Default)]
pub struct Session {
    pub open: Option<Open>,
    pub loading: Option<Loading>,
    /// The logs that the reader replaced, oldest first.
    kept: Vec<Open>,
    pub sight: Sight,
    /// Counts the frames that jumped.
    pub epoch: u32,
    /// Counts the logs that began to load.
    pub loads: u32,
    /// Counts the searches that began.
    pub searches: u32,
    events: Vec<Event>,
    owes_frame: bool,
    /// What the page was last told.
    place: Place,
}

#[derive(Default)]
pub struct Loading {
    /// What was open before the new log took the screen.
    pub previous: Option<Option<Open>>,
    /// The stream that is being read, to interrupt a read that is waiting.
    pub stream: Option<Chunks>,
    /// The files, while none of them has been chosen.
    pub batch: Option<Rc<Files>>,
    /// Where the reader has asked to go among them meanwhile.
    pub picked: Option<Link>,
    pub is_live: bool,
    pub is_stopped: bool,
}

/// Never hold the session across an `await`.
pub fn with_session<T>(work: impl FnOnce(&mut Session) -> T) -> T {
    thread_local!(static SESSION: RefCell<Session> = RefCell::default());
    SESSION.with_borrow_mut(work)
}

/// Waits for a log that will end. A live one is used as far as it has come.
pub async fn until_loaded() {
    while with_session(|session| session.loading.as_ref().is_some_and(|loading| !loading.is_live)) {
        glue::sleep(10).await;
    }
}

pub fn read<T>(work: impl FnOnce(&mut Open) -> T) -> Result<T, Refusal> {
    with_session(|session| session.open.as_mut().map(work).ok_or_else(|| Refusal::Failed("no log is open".into())))
}

/// Does what the reader asked of the open log, and tells the page what shows now.
pub fn change<T>(work: impl FnOnce(&mut Open) -> Result<T, String>) -> Result<T, Refusal> {
    let (result, is_jump) = read(|open| open.travel(work))?;
    with_session(|session| {
        session.tell_frame();
        session.tell_place(if is_jump { Arrival::Jumped } else { Arrival::Adjusted });
    });
    Ok(result?)
}

impl Session {
    /// Ends any loading, and puts back what was open before it.
    pub fn abandon_loading(&mut self) {
        self.loads += 1;
        let Some(loading) = self.loading.take() else { return };
        if let Some(stream) = &loading.stream {
            stream.cancel();
        }
        self.tell(Event::Progress(None));
        if loading.batch.is_some() {
            self.tell_batch();
        }
        if let Some(previous) = loading.previous {
            self.open = previous;
            if let Some(open) = &mut self.open {
                open.view.resume();
            }
            self.tell_all(Arrival::Adjusted);
        }
    }

    /// Ends any loading, but leaves on screen what it has read. That log is incomplete until it is opened again.
    pub fn interrupt_loading(&mut self) {
        self.note_left_stream();
        let previous = self.loading.as_mut().and_then(|loading| loading.previous.take());
        self.keep(previous.flatten());
        self.abandon_loading();
    }

    /// A stream cannot be read again from its start, so what has come of it is all there will be.
    pub fn note_left_stream(&mut self) {
        if let (Some(Loading { previous: Some(_), stream: Some(_), .. }), Some(open)) = (&self.loading, &mut self.open)
        {
            open.files.note_broken_stream("the stream was left before its end".into());
        }
    }

    /// Keeps a log that has been replaced, for the reader to return to.
    pub fn keep(&mut self, open: Option<Open>) {
        self.kept.extend(open);
        let is_too_much =
            |kept: &[Open]| kept.len() > MAX_KEPT_LOGS || kept.iter().map(Open::bytes).sum::<u64>() > MAX_KEPT_BYTES;
        while self.kept.len() > 1 && is_too_much(&self.kept) {
            self.kept.remove(0);
        }
    }

    /// Shows a log that was kept, and keeps the one that was open.
    pub fn return_to(&mut self, origin: u32, arrival: Arrival) -> Result<&Open, String> {
        let index = self.kept.iter().position(|open| open.document.origin == origin);
        let index = index.ok_or("that log is no longer kept; open it again")?;
        let mut open = self.kept.remove(index);
        self.interrupt_loading();
        open.view.resume();
        let left = self.open.replace(open);
        self.keep(left);
        self.tell_all(arrival);
        Ok(self.open.as_ref().expect("it has just been put there"))
    }

    /// Tells everything about what is open, after another log has taken the screen.
    pub fn tell_all(&mut self, arrival: Arrival) {
        self.tell_open();
        self.tell_place(arrival);
    }

    pub fn tell_open(&mut self) {
        self.tell_document();
        self.tell_batch();
        self.tell(Event::Contrast(
            self.open.as_ref().and_then(|open| open.baseline.as_ref()).map(|baseline| baseline.contrast().into()),
        ));
        self.tell_frame();
    }

    /// Starts a log at the top of the pane.
    pub fn reset_sight(&mut self, open: &mut Open) {
        self.sight = Sight { rows: self.sight.rows, ..Sight::default() };
        open.view.look(&open.build, self.sight);
    }

    pub fn tell(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn tell_batch(&mut self) {
        let batch = self.shown_batch().map(|(files, is_opening)| files.told(is_opening).into());
        self.tell(Event::Batch(batch));
    }

    /// Tells how far the work on these files has got, if they are the ones that show.
    pub fn tell_of_progress(&mut self, files: &Rc<Files>) {
        let is_due = |(shown, is_opening): (&Rc<Files>, bool)| {
            // Files that have all been read are about to be shown with their first log.
            Rc::ptr_eq(shown, files) && !(is_opening && files.stage.get() == Stage::Surveyed)
        };
        if self.shown_batch().is_some_and(is_due) {
            self.tell_batch();
            self.flush();
        }
    }

    /// The files whose table the page holds, and whether they are still being opened.
    fn shown_batch(&self) -> Option<(&Rc<Files>, bool)> {
        let open = self.open.as_ref().filter(|open| open.document.file.is_some()).map(|open| &open.files);
        let opening = self.loading.as_ref().and_then(|loading| loading.batch.as_ref());
        let opening = opening.filter(|files| open.is_none_or(|open| !Rc::ptr_eq(open, files)));
        opening.map(|files| (files, true)).or(open.map(|files| (files, false)))
    }

    pub fn tell_document(&mut self) {
        let is_live = self.loading.as_ref().is_some_and(|loading| loading.is_live);
        let document = self.open.as_mut().map(|open| {
            let (build, document) = (&open.build, &mut open.document);
            document.summary = build.headline();
            document.cause_path = document.summary.cause.iter().flat_map(|cause| build.path_at(cause.line)).collect();
            document.tests_with_cause = tests_with_cause(build);
            document.unfinished_line = is_live.then(|| build.log().unfinished_line()).flatten();
            let mut told = document.clone();
            told.notices.extend((open.build.log().line_breaks() == LineBreaks::Recovered).then_some(Notice::Recovered));
            told.notices.extend(open.build.log().has_invalid_bytes().then_some(Notice::InvalidBytes));
            Box::new(told)
        });
        self.tell(Event::Document(document));
    }

    /// The frame is drawn when it is sent, so that several changes cost one.
    pub fn tell_frame(&mut self) {
        self.owes_frame = true;
    }

    /// Tells where the reader is, unless an adjustment has changed nothing.
    pub fn tell_place(&mut self, arrival: Arrival) {
        let place = self.open.as_ref().map_or_else(Place::default, |open| open.place(arrival));
        if arrival != Arrival::Adjusted || place != (Place { arrival, ..self.place.clone() }) {
            self.place = place.clone();
            self.tell(Event::Place(place.into()));
        }
    }

    /// Sends what there is to tell.
    pub fn flush(&mut self) {
        self.send(&JsValue::UNDEFINED);
    }

    pub fn answer(&mut self, id: Option<u32>, result: Result<JsValue, Refusal>) {
        let payload = result.clone().unwrap_or_default();
        self.events.extend(id.map(|id| Event::Answer(id, result.map(drop))));
        self.send(&payload);
    }

    fn send(&mut self, payload: &JsValue) {
        if std::mem::take(&mut self.owes_frame) {
            let frame = self.open.as_mut().map_or_default(|open| open.view.frame(&open.build));
            self.epoch += u32::from(frame.jump.is_some());
            self.events.insert(0, Event::Frame(self.epoch, Box::new(frame)));
        }
        if !self.events.is_empty() {
            glue::post(protocol::encode(&std::mem::take(&mut self.events)), payload);
        }
    }
}
