//! Finds the logs in what was opened, and picks one.

use buildfold_core::batch::Digest;
use buildfold_core::report::link::Link;
use buildfold_core::{Build, Error, MAX_BYTES};
use buildfold_www::protocol::{Refusal, Source};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::Load;
use crate::files::{Files, Opened, needs_unpacker};
use crate::glue;
use crate::input::TextReader;
use crate::session::with_session;

/// The log to read.
pub struct Chosen {
    pub files: Files,
    /// Its place among them.
    pub index: usize,
    pub input: TextReader,
    /// Where it came from, under its own name.
    pub source: Source,
}

impl Chosen {
    fn new(files: Files, index: usize, input: TextReader) -> Self {
        let source = source_of(&files, index);
        Self { files, index, input, source }
    }
}

impl Load {
    /// A single plain log is read as it comes. Any other stream is first read to its end.
    pub(super) async fn choose_among_sources(&mut self, bodies: Vec<JsValue>) -> Result<Chosen, Refusal> {
        let mut files = Files::default();
        let is_alone = bodies.len() == 1;
        for (source, body) in self.opening.sources.clone().into_iter().zip(bodies) {
            let (chunks, is_stream) = (glue::chunks(&body), !body.has_type::<Blob>());
            self.set_stream(is_stream.then(|| chunks.clone()))?;
            files.add(source.clone(), chunks.clone());
            let mut input = TextReader::plain(chunks);
            if is_alone && !needs_unpacker(&source, input.sniff().await?, &self.opening.options) {
                return Ok(Chosen::new(files, 0, input));
            }
            if is_stream && let Some(reason) = self.drain(input, &source).await? {
                files.note_broken_stream(format!("only a part of {} came: {reason}", source.name));
            }
        }
        self.set_stream(None)?;
        self.choose(files).await
    }

    /// Reads each file for its outcome, and picks the log that the link names, or else the first that failed.
    pub(super) async fn choose(&mut self, mut files: Files) -> Result<Chosen, Refusal> {
        let mut budget = MAX_BYTES;
        while let Some(index) = files.batch.next_unread() {
            let opened = files.batch.handle(index).open(&self.opening.options).await;
            self.check()?;
            match opened {
                Ok(Opened::Archive(members, fault)) => files.batch.record_archive(index, members, fault),
                Ok(Opened::Text(input)) if files.batch.is_only(index) => return Ok(Chosen::new(files, index, input)),
                Ok(Opened::Text(input)) => match self.read_aside(input, &source_of(&files, index), &mut budget).await {
                    Ok(log) => files.batch.record_log(index, Digest::of(&Build::new(log))),
                    Err(Refusal::Failed(reason)) => files.batch.record_fault(index, reason),
                    Err(Refusal::Superseded) => return Err(Refusal::Superseded),
                },
                Err(reason) => files.batch.record_fault(index, reason),
            }
        }
        let wanted = Link::parse(&self.opening.fragment).file.and_then(|name| files.batch.find(&name));
        let index = wanted.map_or_else(|| files.batch.most_urgent(), Ok)?;
        match files.batch.handle(index).open(&self.opening.options).await? {
            Opened::Text(input) => Ok(Chosen::new(files, index, input)),
            Opened::Archive(..) => Err(format!("{} is an archive, not a log", files.batch.name(index)).into()),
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

    fn set_stream(&self, stream: Option<glue::Chunks>) -> Result<(), Refusal> {
        self.check()?;
        with_session(|session| {
            if let Some(loading) = &mut session.loading {
                loading.stream = stream;
            }
        });
        Ok(())
    }
}

fn source_of(files: &Files, index: usize) -> Source {
    Source { name: files.batch.name(index).into(), ..files.batch.handle(index).source.clone() }
}
