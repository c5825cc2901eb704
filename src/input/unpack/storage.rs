//! Bytes that can be read from any place, and streams of them.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use crate::error::Error;

const BUFFER_BYTES: usize = 256 << 10;

/// Bytes on their way through the layers of a file.
pub type Stream = Box<dyn Read>;

/// Storage that all members of an archive read, on any thread.
pub type Shared = Arc<dyn Storage + Send + Sync>;

/// A file on disk, a Blob, or memory.
pub trait Storage {
    /// Its length in bytes.
    fn size(&self) -> u64;

    /// As [`Read::read`], from `offset` on.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;
}

impl Storage for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        (&self[offset.min(self.size()) as usize..]).read(buffer)
    }
}

/// A part of some storage. Reading fails if the storage ends before the part does.
#[derive(Clone)]
pub struct Slice {
    storage: Shared,
    start: u64,
    length: u64,
    position: u64,
}

impl Slice {
    pub fn new(storage: &Shared, start: u64, length: u64) -> Self {
        Self { storage: Arc::clone(storage), start, length, position: 0 }
    }

    pub fn whole(storage: &Shared) -> Self {
        Self::new(storage, 0, storage.size())
    }
}

impl Storage for Slice {
    fn size(&self) -> u64 {
        self.length.min(self.storage.size().saturating_sub(self.start))
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.length.saturating_sub(offset).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        match self.storage.read_at(self.start.saturating_add(offset), &mut buffer[..wanted])? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            length => Ok(length),
        }
    }
}

impl Read for Slice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.read_at(self.position, buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Slice {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

pub fn buffered<R: Read>(stream: R) -> BufReader<R> {
    BufReader::with_capacity(BUFFER_BYTES, stream)
}

/// A stream that has nothing but `fault` to give.
pub fn failing(fault: Error) -> Stream {
    struct Failing(Error);
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other(self.0.clone()))
        }
    }
    Box::new(Failing(fault))
}
