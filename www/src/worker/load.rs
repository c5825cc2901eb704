//! Loads a log. Its rows show as soon as there are any; what was open comes back if it turns out unreadable.

use std::pin::Pin;

use buildfold_core::link::Link;
use buildfold_core::view::Action;
use buildfold_core::{Error, Log, Options, Outline};
use buildfold_www::protocol::{self, Document, Event, Listing, Notice, Opening, Progress, Refusal, Source};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use crate::glue::{self, Chunks};
use crate::input::Input;
use crate::session::{Loading, Open, Session, with_session};
use crate::shelf::{Item, Shelf};

/// Messages get a turn at least this often.
const SLICE_MILLIS: f64 = 30.0;
/// How often progress is shown. A load that ends sooner needs none.
const TICK_MILLIS: u32 = 400;
/// A smaller file is read before its rows could be drawn.
const EARLY_ROWS_BYTES: u64 = 4 << 20;

/// One attempt to load, which a later one supersedes.
pub struct Load {
    serial: u32,
    opening: Opening,
    last_pause: f64,
    last_progress: f64,
}

impl Load {
    pub fn begin(opening: Opening) -> Self {
        let serial = with_session(|session| {
            session.abandon_loading();
            session.loading = Some(Loading { previous: None, chunks: None, is_live: false, is_stopped: false });
            session.loads
        });
        Self { serial, opening, last_pause: glue::now(), last_progress: glue::now() }
    }

    /// Opens new sources, or else `shelf` again, and answers with the summary.
    pub async fn run(mut self, sources: Vec<JsValue>, shelf: Option<Shelf>) -> Result<JsValue, Refusal> {
        let result = self.load(sources, shelf).await;
        with_session(|session| match result {
            _ if session.loads != self.serial => Err(Refusal::Superseded),
            Ok(()) => Ok(self.settle(session)),
            Err(reason) => {
                session.abandon_loading();
                Err(Refusal::Failed(reason))
            }
        })
    }

    /// Reads a log to compare the open one with.
    pub async fn run_aside(mut self, sources: Vec<JsValue>) -> Result<Open, Refusal> {
        let result = async {
            let (shelf, input) = self.shelve(sources).await?;
            let (shelf, index) = self.choose(shelf).await?;
            let item = &shelf.items[index];
            make_room(item.source.size.unwrap_or(0));
            let (log, failure) = self.read_aside(item, input, &mut { buildfold_core::MAX_BYTES }).await?;
            let document = Document { is_complete: true, ..self.document(item, &shelf) };
            failure.map_or(Ok(Open::new(log, self.opening.gutter, document, shelf.clone())), Err)
        };
        let result = result.await;
        self.check().map_err(|_| Refusal::Superseded)?;
        with_session(Session::abandon_loading);
        result.map_err(Refusal::Failed)
    }

    async fn load(&mut self, sources: Vec<JsValue>, shelf: Option<Shelf>) -> Result<(), String> {
        let (shelf, input) = match shelf {
            Some(shelf) => (shelf, None),
            None => self.shelve(sources).await?,
        };
        let (shelf, index) = self.choose(shelf).await?;
        let item = shelf.items[index].clone();
        let input = item.resume(input, &self.opening.options).await?;
        self.show(input, &item, shelf).await
    }

    /// Lists the logs in the sources. A single plain one is not read ahead, so its input is returned too.
    async fn shelve(&mut self, sources: Vec<JsValue>) -> Result<(Shelf, Option<Input>), String> {
        let mut shelf = Shelf::default();
        let is_alone = sources.len() == 1;
        for (source, body) in self.opening.sources.clone().into_iter().zip(sources) {
            let chunks = glue::chunks(&body);
            self.watch(&chunks)?;
            let mut input = Input::plain(chunks.clone());
            let container = input.sniff().await?;
            if is_alone && container.is_none() && self.opening.options.encoding.is_none() {
                shelf.add(&source, chunks, None).await?;
                return Ok((shelf, Some(input)));
            }
            // The unpacker needs all of a stream. If it breaks off, what came is a cut-off file like any other.
            while !wasm_bindgen::JsCast::has_type::<Blob>(&body) && matches!(input.read().await, Ok(Some(_))) {
                self.breathe(&source.name, input.position(), source.size).await?;
            }
            shelf.add(&source, chunks, container).await?;
        }
        Ok((shelf, None))
    }

    /// Reads each of several logs for its outcome, and picks the one that the link names or the first that failed.
    async fn choose(&mut self, mut shelf: Shelf) -> Result<(Shelf, usize), String> {
        if shelf.items.len() > 1 && shelf.items[0].listing.is_none() {
            let (mut budget, mut first_error) = (buildfold_core::MAX_BYTES, None);
            for item in &mut shelf.items {
                match self.read_aside(item, None, &mut budget).await {
                    Ok((log, _)) => {
                        let summary = log.outline().headline(&log);
                        let cause = summary.cause.map(|cause| cause.headline());
                        item.listing = Some(Listing { name: item.name.clone(), outcome: summary.outcome, cause });
                    }
                    Err(reason) => first_error = first_error.or(Some(reason)),
                }
                self.check()?;
            }
            let is_archive = shelf.items[0].is_member();
            shelf.items.retain(|item| item.listing.is_some());
            shelf.items.sort_by_key(|item| item.listing.as_ref().map(|listing| listing.outcome.urgency()));
            if shelf.items.is_empty() {
                return Err(first_error.filter(|_| !is_archive).unwrap_or_else(|| Error::NoLog.to_string()));
            }
        }
        let wanted = Link::parse(&self.opening.fragment).file;
        let index = shelf.items.iter().position(|item| Some(&item.name) == wanted.as_ref()).unwrap_or(0);
        Ok((shelf, index))
    }

    /// Reads a log without showing it, and takes its size from `budget`. Also returns why reading ended early, if it
    /// did.
    async fn read_aside(
        &mut self,
        item: &Item,
        input: Option<Input>,
        budget: &mut u64,
    ) -> Result<(Log, Option<String>), String> {
        let options = Options { exit_code: None, title: None, ..self.opening.options.clone() };
        let mut input = item.resume(input, &options).await?;
        let mut log = Log::new(options);
        let ending = loop {
            let push = |piece: &[u8]| {
                *budget = budget.checked_sub(piece.len() as u64).ok_or(Error::TooLarge)?;
                log.push(piece)
            };
            if let Some(ending) = self.feed(&mut input, item, push).await? {
                break ending;
            }
        };
        log.finish().map_err(|error| ending.clone().err().unwrap_or_else(|| error.to_string()))?;
        Ok((log, ending.err()))
    }

    async fn show(&mut self, mut input: Input, item: &Item, shelf: Shelf) -> Result<(), String> {
        make_room(item.source.size.unwrap_or(0));
        let mut log = Log::new(self.opening.options.clone());
        let is_small = item.source.size.is_some_and(|size| size < EARLY_ROWS_BYTES) && item.source.url.is_none();
        let mut ending = None;
        while ending.is_none() && (log.line_count() == 0 || (is_small && log.size() < EARLY_ROWS_BYTES)) {
            ending = self.feed(&mut input, item, |piece| log.push(piece)).await?;
        }
        let mut notices = Vec::from_iter(input.is_web_page().then_some(Notice::WebPage));
        let cut_off = shelf.is_cut_off.then(|| "the archive is cut off, so logs may be missing".to_owned());
        let document = Document { notices: notices.clone(), ..self.document(item, &shelf) };
        self.take_screen(Open::new(log, self.opening.gutter, document, shelf), ending.is_none())?;
        let failure = match ending {
            Some(ending) => ending.err(),
            // Kept apart, the loop is all that the browser optimises when it runs hot.
            None => {
                (Box::pin(self.feed_rest(&mut input, item)) as Pin<Box<dyn Future<Output = Result<_, String>>>>).await?
            }
        };
        with_open(|open| {
            open.log.finish().map_err(|error| {
                failure.clone().filter(|_| error == Error::Empty).unwrap_or_else(|| error.to_string())
            })?;
            let stopped = failure.map(|reason| {
                format!(
                    "reading stopped after line {}: {reason}",
                    buildfold_core::wording::grouped(open.log.line_count())
                )
            });
            notices.extend(stopped.or(cut_off).map(Notice::Incomplete));
            open.document.notices = notices;
            Ok(())
        })
    }

    fn document(&self, item: &Item, shelf: &Shelf) -> Document {
        Document {
            serial: self.serial,
            source: Source { name: item.name.clone(), ..item.source.clone() },
            options: self.opening.options.clone(),
            shelf: shelf.listings(),
            file: (shelf.items.len() > 1).then(|| item.name.clone()),
            ..Document::default()
        }
    }

    /// Reads into the log on screen. Returns why reading ended early, if it did.
    async fn feed_rest(&mut self, input: &mut Input, item: &Item) -> Result<Option<String>, String> {
        loop {
            if let Some(ending) = self.feed(input, item, |piece| with_open(|open| open.log.push(piece))).await? {
                return Ok(ending.err());
            }
        }
    }

    /// Reads one piece into `push`. Returns how reading ended, if it did.
    async fn feed(
        &mut self,
        input: &mut Input,
        item: &Item,
        push: impl FnOnce(&[u8]) -> Result<(), Error>,
    ) -> Result<Option<Result<(), String>>, String> {
        self.breathe(&item.name, input.position(), item.source.size).await?;
        let piece = input.read().await;
        let is_stopped = self.check()?;
        Ok(match piece {
            _ if is_stopped => Some(Err("you stopped it".into())),
            Ok(Some(piece)) => push(piece).err().map(|error| Err(error.to_string())),
            Ok(None) => Some(Ok(())),
            Err(reason) => Some(Err(reason)),
        })
    }

    fn take_screen(&self, mut open: Open, is_early: bool) -> Result<(), String> {
        self.check()?;
        with_session(|session| {
            session.reset_sight(&mut open);
            let source = open.document.source.clone();
            let previous = session.open.replace(open);
            session
                .loading
                .iter_mut()
                .zip([previous])
                .for_each(|(loading, previous)| loading.previous = Some(previous));
            if is_early {
                session.tell_document();
                session.tell_frame();
                session.flush();
                spawn_local(keep_up(self.serial, source));
            }
        });
        Ok(())
    }

    /// Draws the conclusions and shows them, then returns the summary.
    fn settle(&self, session: &mut Session) -> JsValue {
        let previous = session.loading.take();
        let open = session.open.as_mut().expect("a log that loaded has taken the screen");
        open.document.is_complete = true;
        open.view.settle(&open.log, open.log.outline());
        let link = Link::parse(&self.opening.fragment);
        let missed = (Link { file: None, ..link.clone() } != Link::default()).then(|| open.follow(&link).err());
        open.document.notices.extend(missed.flatten().map(Notice::Link));
        session.tell(Event::Progress(None));
        session.tell_all();
        drop(previous);
        let open = session.open.as_ref().expect("it is still there");
        summary(&open.log, open.view.outline())
    }

    fn watch(&self, chunks: &Chunks) -> Result<(), String> {
        self.check()?;
        with_session(|session| session.loading.iter_mut().for_each(|loading| loading.chunks = Some(chunks.clone())));
        Ok(())
    }

    /// Fails if this load has been superseded; returns whether the reader stopped it.
    fn check(&self) -> Result<bool, String> {
        with_session(|session| {
            let loading = session.loading.as_ref().filter(|_| session.loads == self.serial);
            loading.map(|loading| loading.is_stopped).ok_or_else(String::new)
        })
    }

    /// Lets messages in and reports progress, each when it is due.
    async fn breathe(&mut self, name: &str, bytes: u64, size: Option<u64>) -> Result<(), String> {
        let now = glue::now();
        if now - self.last_progress > f64::from(TICK_MILLIS) && self.check().is_ok() {
            self.last_progress = now;
            with_session(|session| {
                let is_live = session.loading.as_ref().is_some_and(|loading| loading.is_live);
                session.tell(Event::Progress(Some(Progress { name: name.into(), bytes, size, is_live })));
                session.flush();
            });
        }
        if now - self.last_pause > SLICE_MILLIS {
            glue::sleep(0).await;
            self.last_pause = glue::now();
        }
        self.check().map(drop)
    }
}

/// Keeps the rows up with a log that is loading. A stream of unknown length also gets its phases, and is followed.
async fn keep_up(serial: u32, source: Source) {
    let (mut wait, mut shown_lines) = (TICK_MILLIS, 0);
    loop {
        glue::sleep(wait).await;
        let started = glue::now();
        let is_loading = with_session(|session| {
            let is_current = session.loads == serial;
            let (Some(loading), Some(open), true) = (&mut session.loading, &mut session.open, is_current) else {
                return false;
            };
            if std::mem::replace(&mut shown_lines, open.log.line_count()) == shown_lines {
                return true;
            }
            loading.is_live = source.size.is_none();
            let is_following = loading.is_live && (!session.sight.has_scrolled || open.view.is_at_end());
            open.view.grow(&open.log, if loading.is_live { open.log.outline() } else { open.log.bare_outline() });
            if is_following {
                open.view.act(&open.log, Action::GoToEnd);
            }
            if loading.is_live {
                let progress =
                    Progress { name: source.name.clone(), bytes: open.log.size(), size: None, is_live: true };
                session.tell(Event::Progress(Some(progress)));
            }
            session.tell_document();
            session.tell_frame();
            session.flush();
            true
        });
        if !is_loading {
            return;
        }
        // Concluding takes longer as the log grows; it gets a tenth of the time at most.
        wait = TICK_MILLIS.max(10 * (glue::now() - started) as u32);
    }
}

/// Each growth of the module's memory costs a system call and may start a garbage collection, so it grows once.
/// Pages that are never written cost nothing.
fn make_room(size: u64) {
    const MAX_BYTES: u64 = 192 << 20;
    let mut room = Vec::<u8>::new();
    room.try_reserve((size + size / 3).min(MAX_BYTES) as usize).ok();
    std::hint::black_box(room);
}

/// The summary as JSON, with its phases apart, since the page parses them only if they are asked for.
pub fn summary(log: &Log, outline: &Outline) -> JsValue {
    let phases = Uint8Array::from(protocol::json(&outline.summary(log).phases).as_bytes());
    Array::of2(&protocol::json(&outline.headline(log)).into(), &phases).into()
}

fn with_open<T>(work: impl FnOnce(&mut Open) -> T) -> T {
    with_session(|session| work(session.open.as_mut().expect("the log that is loading has taken the screen")))
}
