//! Loads a log. Its rows show as soon as there are any; what was open comes back if it turns out unreadable.

mod choose;
mod progress;

use std::pin::Pin;
use std::rc::Rc;

use buildfold_core::report::share::grants_access;
use buildfold_core::secrets::Masker;
use buildfold_core::{Build, Error, Log, Options};
use buildfold_www::protocol::{Document, Event, Notice, Opening, Refusal, Source};
use choose::Chosen;
pub use choose::Job;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::files::Files;
use crate::formats::Formats;
use crate::glue::{self, Pacer};
use crate::input::{TextReader, supply_weights};
use crate::open::{Open, summary};
use crate::search;
use crate::session::{Loading, Session, with_session};

/// A smaller file is read before its rows could be drawn.
const EARLY_ROWS_BYTES: u64 = 4 << 20;

/// One attempt to load, which a later one supersedes.
pub struct Load {
    serial: u32,
    origin: u32,
    opening: Opening,
    formats: Rc<Formats>,
    /// For a baseline, the log that it is compared with.
    counterpart_of: Option<Job>,
    pacer: Pacer,
    last_progress: f64,
}

/// How far a source has been read.
#[derive(PartialEq)]
enum Fed {
    Partly,
    Wholly,
    /// Reading ended early, for this reason.
    Stopped(String),
}

impl Load {
    pub fn begin(mut opening: Opening) -> Self {
        let serial = with_session(|session| {
            if opening.keeps_previous {
                session.interrupt_loading();
            } else {
                session.abandon_loading();
            }
            session.loading = Some(Loading::default());
            session.loads
        });
        let formats = Formats::of(&opening.formats, opening.link.formats.clone());
        if opening.keeps_previous {
            // A reload would send a pasted address to the viewer's own server.
            for source in &mut opening.sources {
                source.parameter.take_if(|address| grants_access(address, &mut Masker::new(&formats.rules)));
            }
        }
        Self {
            serial,
            origin: serial,
            opening,
            formats,
            counterpart_of: None,
            pacer: Pacer::default(),
            last_progress: glue::now(),
        }
    }

    /// Opens new sources, and answers with the summary.
    pub async fn run(mut self, sources: Vec<JsValue>) -> Result<JsValue, Refusal> {
        let chosen = self.choose_among_sources(sources).await;
        self.show(chosen).await
    }

    /// Opens one of the files that came with the open log, or that log in another way.
    pub async fn run_again(mut self, files: Rc<Files>, origin: u32) -> Result<JsValue, Refusal> {
        self.origin = origin;
        let chosen = self.choose(files).await;
        self.show(chosen).await
    }

    /// Reads the log of the same job among new sources, to compare the open one with.
    pub async fn run_aside(mut self, sources: Vec<JsValue>, job: Job) -> Result<Open, Refusal> {
        self.counterpart_of = Some(job);
        let chosen = self.choose_among_sources(sources).await;
        self.hold_aside(chosen).await
    }

    /// Reads one of the files that are at hand, to compare the open one with.
    pub async fn run_aside_again(mut self, files: Rc<Files>, index: usize) -> Result<Open, Refusal> {
        let chosen = self.open_file(files, index).await;
        self.hold_aside(chosen).await
    }

    async fn hold_aside(&mut self, chosen: Result<Chosen, Refusal>) -> Result<Open, Refusal> {
        let result = async {
            let Chosen { files, index, mut input } = chosen?;
            let source = files.source(index);
            make_room(source.size);
            let (mut log, mut fed) = (self.empty_log(self.opening.options.for_other_logs()), Fed::Partly);
            while fed == Fed::Partly {
                fed = self.feed(&mut input, &source, |piece| log.push(piece)).await?;
                supply_weights(&mut log, fed != Fed::Partly).await;
            }
            finish(&mut log, &fed)?;
            add_notices(&mut log, &files, index);
            let document = Document { is_complete: true, ..self.document(&files, index) };
            Ok(Open::new(Build::new(log), self.opening.gutter, document, files, Rc::clone(&self.formats)))
        };
        let result = result.await;
        self.check()?;
        with_session(Session::abandon_loading);
        result
    }

    async fn show(mut self, chosen: Result<Chosen, Refusal>) -> Result<JsValue, Refusal> {
        let result = async { self.read_on_screen(chosen?).await }.await;
        self.check()?;
        let summary =
            with_session(|session| result.map(|()| self.settle(session)).inspect_err(|_| session.abandon_loading()))?;
        search::finish_linked().await;
        Ok(summary)
    }

    async fn read_on_screen(&mut self, chosen: Chosen) -> Result<(), Refusal> {
        let Chosen { files, index, mut input } = chosen;
        let source = files.source(index);
        make_room(source.size);
        let mut log = self.empty_log(self.opening.options.clone());
        let mut fed = Fed::Partly;
        let is_small = source.size.is_some_and(|size| size < EARLY_ROWS_BYTES) && source.url.is_none();
        while fed == Fed::Partly && (log.line_count() == 0 || (is_small && log.size() < EARLY_ROWS_BYTES)) {
            fed = self.feed(&mut input, &source, |piece| log.push(piece)).await?;
            supply_weights(&mut log, fed != Fed::Partly).await;
        }
        let mut document = self.document(&files, index);
        document.notices.extend(input.is_web_page().then_some(Notice::WebPage));
        let open = Open::new(Build::unjudged(log), self.opening.gutter, document, files, Rc::clone(&self.formats));
        self.take_screen(open, fed == Fed::Partly)?;
        if fed == Fed::Partly {
            // Kept apart, the loop is all that the browser optimises when it runs hot.
            let rest: Pin<Box<dyn Future<Output = _>>> = Box::pin(self.feed_rest(&mut input, &source));
            fed = rest.await?;
        }
        let is_stream =
            with_session(|session| session.loading.as_ref().is_some_and(|loading| loading.stream.is_some()));
        with_open(|open| {
            let log = open.build.log_mut();
            finish(log, &fed)?;
            if let Some(notice) = log.notices().first().filter(|_| is_stream) {
                open.files.note_broken_stream(notice.clone());
            }
            add_notices(log, &open.files, index);
            Ok(())
        })
    }

    fn empty_log(&self, options: Options) -> Log {
        Log::new(options, &self.formats.rules)
    }

    fn document(&self, files: &Files, index: usize) -> Document {
        let source = files.source(index);
        Document {
            serial: self.serial,
            origin: self.origin,
            file: (!files.batch.borrow().is_only(index)).then(|| source.name.clone()),
            source,
            options: self.opening.options.clone(),
            notices: self.formats.faults.iter().cloned().map(Notice::Format).collect(),
            formats: self.formats.own.iter().map(|(format, _)| format.name().into()).collect(),
            ..Document::default()
        }
    }

    /// Reads into the log on screen.
    async fn feed_rest(&mut self, input: &mut TextReader, source: &Source) -> Result<Fed, Refusal> {
        loop {
            let fed = self.feed(input, source, |piece| with_open(|open| open.build.log_mut().push(piece))).await?;
            // A heading pasted above a flattened log is on screen before the rest is known.
            if with_open(|open| open.build.log_mut().awaits_weights(fed != Fed::Partly)) {
                let weights = glue::weights().await;
                self.check()?;
                with_open(|open| open.build.log_mut().take_weights(weights.as_deref()));
            }
            if fed != Fed::Partly {
                return Ok(fed);
            }
        }
    }

    /// Reads one piece into `push`.
    async fn feed(
        &mut self,
        input: &mut TextReader,
        source: &Source,
        push: impl FnOnce(&[u8]) -> Result<(), Error>,
    ) -> Result<Fed, Refusal> {
        self.yield_to_page(source, input.position()).await?;
        let piece = input.read().await;
        let is_stopped = self.check()?;
        Ok(match piece {
            _ if is_stopped => Fed::Stopped("you stopped it".into()),
            Ok(Some(piece)) => push(piece).map_or_else(|error| Fed::Stopped(error.to_string()), |()| Fed::Partly),
            Ok(None) => Fed::Wholly,
            Err(reason) => Fed::Stopped(reason),
        })
    }

    fn take_screen(&self, mut open: Open, is_early: bool) -> Result<(), Refusal> {
        self.check()?;
        with_session(|session| {
            session.reset_sight(&mut open);
            let source = open.document.source.clone();
            let previous = session.open.replace(open);
            if let Some(loading) = &mut session.loading {
                (loading.previous, loading.batch) = (Some(previous), None);
            }
            if is_early {
                session.tell_batch();
                session.tell_document();
                session.tell_frame();
                session.flush();
                spawn_local(progress::keep_up(self.serial, source));
            }
        });
        Ok(())
    }

    /// Draws the conclusions and shows them, then returns the summary.
    fn settle(&self, session: &mut Session) -> JsValue {
        let previous = session.loading.take().and_then(|loading| loading.previous).flatten();
        session.keep(previous.filter(|_| self.opening.keeps_previous));
        let open = session.open.as_mut().expect("a log that loaded has taken the screen");
        open.document.is_complete = true;
        open.masker = None;
        open.build.judge();
        open.view.settle(&open.build);
        let Opening { link, link_is_for, .. } = &self.opening;
        let is_meant = link_is_for.is_none_or(|fingerprint| fingerprint == open.build.log().fingerprint());
        open.linked_options = link.options.clone();
        let is_other_file = link.file.is_some() && link.file != open.document.file;
        if is_meant && (is_other_file || !link.names_no_place()) {
            let missed = open.follow(link).err();
            open.document.notices.extend(missed.map(Notice::Link));
        }
        session.tell(Event::Progress(None));
        session.tell_all(self.opening.arrival);
        // The page draws while the summary is made.
        session.flush();
        summary(&session.open.as_ref().expect("it is still there").build)
    }

    /// Fails if this load has been superseded; returns whether the reader stopped it.
    fn check(&self) -> Result<bool, Refusal> {
        with_session(|session| {
            let loading = session.loading.as_ref().filter(|_| session.loads == self.serial);
            loading.map(|loading| loading.is_stopped).ok_or(Refusal::Superseded)
        })
    }
}

fn add_notices(log: &mut Log, files: &Files, index: usize) {
    for notice in files.source(index).own_notices.into_iter().chain(files.batch.borrow().notices_beside(Some(index))) {
        log.add_notice(notice);
    }
}

fn finish(log: &mut Log, fed: &Fed) -> Result<(), String> {
    match fed {
        Fed::Stopped(reason) => log.finish_early(reason),
        _ => log.finish().map_err(|error| error.to_string()),
    }
}

/// Each growth of the module's memory costs a system call and may start a garbage collection, so it grows once.
/// Pages that are never written cost nothing.
fn make_room(size: Option<u64>) {
    const MAX_ROOM_BYTES: u64 = 192 << 20;
    let mut room = Vec::<u8>::new();
    room.try_reserve(size.map_or(0, |size| size + size / 3).min(MAX_ROOM_BYTES) as usize).ok();
    std::hint::black_box(room);
}

fn with_open<T>(work: impl FnOnce(&mut Open) -> T) -> T {
    with_session(|session| work(session.open.as_mut().expect("the log that is loading has taken the screen")))
}
