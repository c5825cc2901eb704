//! Turns a file as people have it into UTF-8: unpacks it, decodes it, and takes the text out of a saved web page.

mod compression;
mod container;
mod held;
mod html;
mod member;
mod runaway;
mod storage;
mod tar;
mod zip;

use std::io::{Cursor, Read};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use container::{Container, SNIFF_BYTES};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use member::Nesting;
pub use member::{Archive, Entry, Member};
pub use runaway::Clock;
use runaway::Watch;
use storage::Shared;
pub use storage::{Storage, Stream};

use crate::error::Error;

/// A file that is still compressed after this many layers is not a log.
const MAX_LAYERS: usize = 3;

/// What a file turns out to be.
pub enum Opened {
    /// Not an archive.
    Text(Text),
    /// Its members are opened one by one.
    Archive(Archive),
}

/// A stream of a log's text. A read fails where the file is cut off or damaged, after all that came before.
pub struct Text {
    stream: Stream,
    /// Whether it is taken out of a web page.
    pub is_web_page: bool,
}

/// Turns a stream in the encoding with this WHATWG label into UTF-8, without its byte-order mark.
pub type Decode = fn(Stream, &str) -> Result<Stream, Error>;

/// How files are opened.
pub struct Unpacker {
    /// The label of the text's encoding, where that is not UTF-8 and no byte-order mark tells.
    pub encoding: Option<String>,
    /// Leaves a saved web page as it came.
    pub as_it_came: bool,
    /// What knows the encodings.
    pub decode: Decode,
    /// What tells how long unpacking has taken.
    pub clock: Clock,
}

/// The [`Decode`] for a program that has no browser to ask.
pub fn decode(bytes: Stream, label: &str) -> Result<Stream, Error> {
    let encoding = Encoding::for_label(label.as_bytes()).ok_or_else(|| Error::UnknownEncoding(label.into()))?;
    Ok(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes)))
}

/// The [`Clock`] for such a program.
pub fn system_clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Unpacker {
    /// Opens a file, or a member of an archive.
    pub fn open(&self, member: &Member) -> Result<Opened, Error> {
        let watch = Watch::new(self.clock, member.nesting.swelling);
        self.unwrap(member.bytes(&watch)?, member.stored(), &member.nesting, &watch)
    }

    /// Opens what can be read only once.
    pub fn open_stream(&self, stream: Stream) -> Result<Opened, Error> {
        let nesting = Nesting::default();
        let watch = Watch::new(self.clock, nesting.swelling);
        self.unwrap(watch.input(stream), None, &nesting, &watch)
    }

    /// `stored` has the same bytes, for an archive to be read in place.
    fn unwrap(
        &self,
        bytes: Stream,
        mut stored: Option<Shared>,
        nesting: &Nesting,
        watch: &Watch,
    ) -> Result<Opened, Error> {
        let (mut start, mut bytes) = sniff(bytes)?;
        for _ in 0..MAX_LAYERS {
            let Some(open) = Container::of(&start).and_then(compression::decoder_for) else { break };
            (start, bytes) = sniff(open(bytes))?;
            stored = None;
        }
        let bytes = watch.output(bytes);
        let list = match Container::of(&start) {
            Some(Container::Zip) => zip::list,
            Some(Container::Tar) => tar::list,
            _ => return self.decode(start, bytes).map(Opened::Text),
        };
        let mut inside = nesting.deeper()?;
        let hold = || {
            let held = inside.hold(bytes);
            inside.swelling = watch.swelling();
            held
        };
        let (storage, fault) = stored.map_or_else(hold, |storage| (storage, None));
        let mut archive = list(&storage, &inside)?;
        archive.fault = fault.or(archive.fault);
        Ok(Opened::Archive(archive))
    }

    fn decode(&self, mut start: Vec<u8>, mut bytes: Stream) -> Result<Text, Error> {
        let label = match start[..] {
            [0xFF, 0xFE, ..] => Some("utf-16le"),
            [0xFE, 0xFF, ..] => Some("utf-16be"),
            [0xEF, 0xBB, 0xBF, ..] => None,
            _ => self.encoding.as_deref(),
        };
        if let Some(label) = label {
            (start, bytes) = sniff((self.decode)(bytes, label)?)?;
        }
        let may_be_page = Container::of(&start) == Some(Container::Html) && !self.as_it_came;
        let (stream, is_web_page) = if may_be_page { html::open(bytes) } else { (bytes, false) };
        Ok(Text { stream, is_web_page })
    }
}

/// Looks at the start of a stream, and gives the stream back whole. A fault comes after the bytes before it.
fn sniff(mut stream: Stream) -> Result<(Vec<u8>, Stream), Error> {
    let mut start = Vec::new();
    match stream.by_ref().take(SNIFF_BYTES as u64).read_to_end(&mut start) {
        Err(fault) if start.is_empty() => return Err(fault.into()),
        Err(fault) => stream = storage::failing(fault.into()),
        Ok(_) => {}
    }
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}
