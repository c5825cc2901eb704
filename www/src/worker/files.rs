//! The files that were opened together, and how each is opened.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use buildfold_core::Options;
use buildfold_core::batch::Batch;
use buildfold_core::input::unpack::{Container, Entry};
use buildfold_core::report::link::{Link, Screen};
use buildfold_core::report::wording::counted;
use buildfold_www::protocol::{self, Matches, Source};

use crate::glue::{self, Chunks, Packed};
use crate::input::{TextReader, reason};

/// Shared by the logs that are open from them, and by the work that goes on in the background. Never hold a borrow
/// across an `await`.
#[derive(Default)]
pub struct Files {
    name: String,
    /// As they were handed over.
    picked: RefCell<Vec<File>>,
    pub batch: RefCell<Batch<File>>,
    pub stage: Cell<Stage>,
    /// The search of all logs. The work that counts holds it weakly, and so ends once another takes its place.
    pub search: RefCell<Option<Rc<RefCell<Matches>>>>,
}

/// How far the logs have been read for their causes.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    #[default]
    Unread,
    Surveying,
    Surveyed,
}

#[derive(Clone)]
pub struct File {
    /// For a member, that of its archive.
    pub source: Rc<Source>,
    chunks: Chunks,
    member: Option<Packed>,
}

pub enum Opened {
    Text(TextReader),
    /// Its members, and why some may be missing.
    Archive(Vec<(Entry, File)>, Option<String>),
}

impl Files {
    pub fn new(name: Option<String>, picked: Vec<File>) -> Rc<Self> {
        let mut batch = Batch::default();
        for notice in picked.iter().flat_map(|file| &file.source.notices) {
            batch.add_notice(notice.clone());
        }
        let entry =
            |source: &Source| Entry { name: source.name.clone(), size: source.size.unwrap_or(0), is_link: false };
        batch.add_all(picked.iter().map(|file| (entry(&file.source), file.clone())).collect());
        let name = name.unwrap_or_else(|| shared_name(&picked));
        Rc::new(Self { name, picked: picked.into(), batch: batch.into(), ..Self::default() })
    }

    /// The same files with nothing known about them, to be read in another way.
    pub fn afresh(&self) -> Rc<Self> {
        Self::new(Some(self.name.clone()), self.picked.borrow().clone())
    }

    /// Notes that the last stream was not read to its end, which what is kept of it does not show.
    pub fn note_broken_stream(&self, notice: String) {
        if let Some(file) = self.picked.borrow_mut().last_mut() {
            Rc::make_mut(&mut file.source).notices.push(notice.clone());
            self.batch.borrow_mut().add_notice(notice);
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.batch.borrow().find(name)
    }

    pub fn file(&self, index: usize) -> File {
        self.batch.borrow().handle(index).clone()
    }

    /// Where a file came from, under its own name.
    pub fn source(&self, index: usize) -> Source {
        let batch = self.batch.borrow();
        Source { name: batch.name(index).into(), ..Source::clone(&batch.handle(index).source) }
    }

    /// Fills in what an address leaves out: the log that opens first, behind the table if several failed.
    pub fn complete(&self, mut link: Link) -> Link {
        let batch = self.batch.borrow();
        if link.file.is_none() && link.names_no_place() && batch.triage().failed() > 1 {
            link.screen = Screen::Batch(None);
        }
        if link.file.is_none() && !matches!(link.screen, Screen::Batch(_)) {
            link.file =
                batch.most_urgent().ok().filter(|&index| !batch.is_only(index)).map(|index| batch.name(index).into());
        }
        link
    }

    /// What the page shows of them.
    pub fn told(&self, is_opening: bool) -> protocol::Batch {
        let matches = self.search.borrow().as_ref().map(|search| search.borrow().clone());
        protocol::Batch { name: self.name.clone(), triage: self.batch.borrow().triage(), matches, is_opening }
    }
}

/// The name of the only file, or of the folder that holds them all, or else their number.
fn shared_name(picked: &[File]) -> String {
    let mut outermost = picked.iter().map(|file| file.source.name.split('/').next().unwrap_or_default());
    match outermost.next() {
        Some(first) if outermost.all(|other| other == first) => first.into(),
        _ => counted(picked.len() as u64, "file"),
    }
}

impl File {
    /// Until a stream has been read to its end, only its own `chunks` give all of it.
    pub fn new(source: Source, chunks: Chunks) -> Self {
        Self { source: source.into(), chunks, member: None }
    }

    pub fn is_member(&self) -> bool {
        self.member.is_some()
    }

    /// The file as it came; for a member, its archive.
    pub fn original(&self) -> Option<web_sys::File> {
        web_sys::File::new_with_blob_sequence(&js_sys::Array::of1(&self.chunks.blob()), &self.source.name).ok()
    }

    pub async fn open(&self, options: &Options) -> Result<Opened, String> {
        let packed = match &self.member {
            Some(member) => member.clone(),
            None => {
                let mut input = TextReader::plain(glue::chunks(&self.chunks.blob()));
                if !needs_unpacker(&self.source, input.sniff().await?, options) {
                    return Ok(Opened::Text(input));
                }
                glue::load_unpacker().await.map_err(reason)?;
                glue::packed(&self.chunks.blob())
            }
        };
        let unpacked = packed.open(&protocol::encode(options)).map_err(reason)?;
        let Some(entries) = unpacked.entries() else { return Ok(Opened::Text(TextReader::unpacked(unpacked))) };
        let (entries, fault): (Vec<Entry>, _) = protocol::decode(&entries);
        let members = unpacked.members().into_iter().map(|member| Self { member: Some(member), ..self.clone() });
        unpacked.free();
        Ok(Opened::Archive(entries.into_iter().zip(members).collect(), fault))
    }
}

pub fn needs_unpacker(source: &Source, container: Option<Container>, options: &Options) -> bool {
    let is_packed = container.is_some_and(|container| !(container == Container::Html && options.as_it_came));
    options.encoding.is_some() || (is_packed && !source.is_text)
}
