//! Finds the logs in what was opened, and picks one.

use std::rc::Rc;

use buildfold_core::report::link::Link;
use buildfold_core::{Error, MAX_BYTES};
use buildfold_www::protocol::{Arrival, Refusal, Source};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::Load;
use crate::files::{File, Files, Opened, Stage, needs_unpacker};
use crate::input::TextReader;
use crate::session::{Loading, with_session};
use crate::{glue, survey};

/// The log that a link names waits this long for the others to be read, so as to tell of any that cannot be.
const PATIENCE_MILLIS: f64 = 1500.0;

/// The log to read.
pub struct Chosen {
    pub files: Rc<Files>,
    /// Its place among them.
    pub index: usize,
    pub input: TextReader,
}

/// The log that a baseline is wanted for.
#[derive(Clone)]
pub struct Job {
    pub name: String,
    pub is_in_batch: bool,
}

impl Load {
    /// A single plain log is read as it comes. Any other stream is first read to its end.
    pub(super) async fn choose_among_sources(&mut self, bodies: Vec<JsValue>) -> Result<Chosen, Refusal> {
        let (mut picked, is_alone) = (Vec::new(), bodies.len() == 1);
        for (mut source, body) in std::mem::take(&mut self.opening.sources).into_iter().zip(bodies) {
            let (chunks, is_stream) = (glue::chunks(&body), !body.has_type::<Blob>());
            self.change_loading(|loading| loading.stream = is_stream.then(|| chunks.clone()))?;
            let mut input = TextReader::plain(chunks.clone());
            if is_alone && !needs_unpacker(&source, input.sniff().await?, &self.opening.options) {
                return Ok(Chosen { files: Files::new(None, vec![File::new(source, chunks)]), index: 0, input });
            }
            if is_stream && let Some(reason) = self.drain(input, &source).await? {
                source.notices.push(format!("only a part of {} came: {reason}", source.name));
            }
            picked.push(File::new(source, chunks));
        }
        self.change_loading(|loading| loading.stream = None)?;
        self.choose(Files::new(self.opening.name.clone(), picked)).await
    }

    /// Picks the log that the link names, or else the one that most needs a look.
    pub(super) async fn choose(&mut self, files: Rc<Files>) -> Result<Chosen, Refusal> {
        if let Some(chosen) = self.unwrap_lone_files(&files).await? {
            return Ok(chosen);
        }
        let index = match self.counterpart_of.clone() {
            Some(job) => self.find_counterpart(&files, &job).await?,
            None => self.find_linked(&files).await?,
        };
        self.open_file(files, index).await
    }

    pub(super) async fn open_file(&self, files: Rc<Files>, index: usize) -> Result<Chosen, Refusal> {
        let opened = files.file(index).open(&self.opening.options).await?;
        match opened {
            Opened::Text(input) => Ok(Chosen { files, index, input }),
            Opened::Archive(..) => Err(format!("{} is an archive, not a log", files.source(index).name).into()),
        }
    }

    /// Opens archives for as long as there is one file. If that is a log, it need not be read before it is shown.
    async fn unwrap_lone_files(&self, files: &Rc<Files>) -> Result<Option<Chosen>, Refusal> {
        while files.stage.get() == Stage::Unread {
            let Some(index) = files.batch.borrow_mut().next_unread() else { break };
            if !files.batch.borrow().is_only(index) {
                files.batch.borrow_mut().put_back(index);
                break;
            }
            let opened = files.file(index).open(&self.opening.options).await;
            let mut batch = files.batch.borrow_mut();
            match opened {
                Ok(Opened::Archive(members, fault)) => batch.record_archive(index, members, fault),
                Ok(Opened::Text(input)) => {
                    batch.put_back(index);
                    return self.check().map(|_| Some(Chosen { files: Rc::clone(files), index, input }));
                }
                Err(reason) => batch.record_fault(index, reason),
            }
        }
        self.check().map(|_| None)
    }

    /// The page shows the table while the logs are read, and the reader may pick one from it.
    async fn find_linked(&mut self, files: &Rc<Files>) -> Result<usize, Refusal> {
        let mut deadline = if files.stage.get() == Stage::Unread { glue::now() + PATIENCE_MILLIS } else { 0.0 };
        survey::start(files, &self.opening);
        self.change_loading(|loading| loading.batch = Some(Rc::clone(files)))?;
        let linked = loop {
            if let Some(link) = self.change_loading(|loading| loading.picked.take())? {
                let formats = self.opening.link.formats.take();
                (self.opening.link, self.opening.arrival, deadline) = (Link { formats, ..link }, Arrival::Jumped, 0.0);
            }
            let linked = self.opening.link.file.as_ref().and_then(|name| files.find(name));
            if files.stage.get() == Stage::Surveyed || (linked.is_some() && glue::now() > deadline) {
                break linked;
            }
            glue::sleep(2).await;
        };
        self.opening.link = files.complete(std::mem::take(&mut self.opening.link));
        Ok(linked.map_or_else(|| files.batch.borrow().most_urgent(), Ok)?)
    }

    /// Another job's log would give a plausible and wrong comparison.
    async fn find_counterpart(&mut self, files: &Rc<Files>, job: &Job) -> Result<usize, Refusal> {
        if let Some(index) = files.batch.borrow().counterpart(&job.name) {
            return Ok(index);
        }
        survey::start(files, &self.opening);
        while files.stage.get() != Stage::Surveyed {
            glue::sleep(2).await;
            self.check()?;
        }
        let batch = files.batch.borrow();
        match batch.counterpart(&job.name) {
            Some(index) => Ok(index),
            None if job.is_in_batch && batch.logs().len() > 1 => {
                Err(format!("it has no log of the job {}", job.name).into())
            }
            None => Ok(batch.most_urgent()?),
        }
    }

    /// Returns why the stream broke off, if it did.
    async fn drain(&mut self, mut input: TextReader, source: &Source) -> Result<Option<String>, Refusal> {
        while input.position() <= MAX_BYTES {
            match input.read().await {
                Ok(Some(_)) => self.yield_to_page(source, input.position()).await?,
                Ok(None) => return Ok(None),
                Err(reason) => return Ok(Some(reason)),
            }
        }
        Err(Error::TooLarge.to_string().into())
    }

    fn change_loading<T>(&self, change: impl FnOnce(&mut Loading) -> T) -> Result<T, Refusal> {
        self.check()?;
        with_session(|session| session.loading.as_mut().map(change)).ok_or(Refusal::Superseded)
    }
}
