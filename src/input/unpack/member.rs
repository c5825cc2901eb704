//! A file, on its own or inside an archive.

use std::io::{self, Read};
use std::sync::Arc;

use flate2::CrcReader;
use serde::{Deserialize, Serialize};

use super::held::{Held, Usage};
use super::runaway::{Swelling, Watch};
use super::storage::{Shared, Slice, Storage, Stream, buffered};
use crate::error::{Error, MAX_ARCHIVE_DEPTH};

/// The files in an archive.
pub struct Archive {
    /// In the archive's order, without its folders.
    pub members: Vec<(Entry, Member)>,
    /// Why some may be missing.
    pub fault: Option<Error>,
}

/// What an archive says of one of its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its path.
    pub name: String,
    /// Its length in bytes, or 0 if that is not known.
    pub size: u64,
    /// Whether it only points at another file.
    pub is_link: bool,
}

/// Where a file's bytes are, and how to get at them.
#[derive(Clone)]
pub struct Member {
    /// Or why they cannot be had.
    pub(super) packed: Result<Packed, Error>,
    pub(super) nesting: Nesting,
}

#[derive(Clone)]
pub struct Packed {
    pub bytes: Slice,
    /// `None` if they are stored as they are.
    pub decoder: Option<fn(Stream) -> Stream>,
    pub checksum: Option<u32>,
}

/// How far inside archives a file lies.
#[derive(Clone, Default)]
pub struct Nesting {
    depth: u32,
    /// Shared by all that came out of one file.
    held: Arc<Usage>,
    pub swelling: Swelling,
}

impl Member {
    /// A file on its own. It and its members may be opened on any thread.
    pub fn whole(storage: impl Storage + Send + Sync + 'static) -> Self {
        Self::of(&(Arc::new(storage) as Shared), Nesting::default())
    }

    /// What can be read only once, kept so that it can be opened again. Also tells why its end is missing, if it is.
    pub fn held(stream: Stream) -> (Self, Option<Error>) {
        let nesting = Nesting::default();
        let (storage, fault) = nesting.hold(stream);
        (Self::of(&storage, nesting), fault)
    }

    fn of(storage: &Shared, nesting: Nesting) -> Self {
        Self { packed: Ok(Packed { bytes: Slice::whole(storage), decoder: None, checksum: None }), nesting }
    }

    pub(super) fn bytes(&self, watch: &Watch) -> Result<Stream, Error> {
        let Packed { bytes, decoder, checksum } = self.packed.clone()?;
        let stored = watch.input(Box::new(buffered(bytes)));
        let unpacked = match decoder {
            Some(decoder) => decoder(stored),
            None => stored,
        };
        Ok(match checksum {
            Some(expected) => Box::new(Checked { bytes: CrcReader::new(unpacked), expected }),
            None => unpacked,
        })
    }

    /// Its bytes in place, if they need neither unpacking nor checking.
    pub(super) fn stored(&self) -> Option<Shared> {
        match &self.packed {
            Ok(Packed { bytes, decoder: None, checksum: None }) => Some(Arc::new(bytes.clone())),
            _ => None,
        }
    }
}

impl Nesting {
    pub fn deeper(&self) -> Result<Self, Error> {
        if self.depth > MAX_ARCHIVE_DEPTH {
            return Err(Error::NestedTooDeep);
        }
        Ok(Self { depth: self.depth + 1, ..self.clone() })
    }

    /// Reads a stream into memory as far as it goes, and tells why if that is not its end.
    pub fn hold(&self, stream: Stream) -> (Shared, Option<Error>) {
        let (held, fault) = Held::new(stream, &self.held);
        (Arc::new(held), fault)
    }
}

struct Checked {
    bytes: CrcReader<Stream>,
    expected: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        if length == 0 && !buffer.is_empty() && self.bytes.crc().sum() != self.expected {
            return Err(io::Error::other(Error::WrongChecksum));
        }
        Ok(length)
    }
}
