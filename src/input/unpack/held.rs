//! Keeps a stream in memory, so that an archive in it is unpacked once and can then be read from any place.

use std::io::{self, Read};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use lz4_flex::block::{compress, decompress_into};

use super::storage::{Storage, Stream};
use crate::error::{Error, MAX_BYTES, MAX_HELD_BYTES};

/// As far back as LZ4 looks.
const BLOCK_BYTES: usize = 64 << 10;

/// Blocks in LZ4, in which logs take a fraction of their size.
pub struct Held {
    blocks: Vec<Box<[u8]>>,
    size: u64,
    /// The block that was last read in part, by its index. An archive's headers are read a few bytes at a time.
    recent: Mutex<(Option<usize>, Vec<u8>)>,
}

/// How much is held of one file and all that came out of it.
#[derive(Default)]
pub struct Usage {
    packed: AtomicU64,
    unpacked: AtomicU64,
}

impl Held {
    /// Reads as far as the stream goes, and tells why if that is not its end.
    pub fn new(mut stream: Stream, usage: &Usage) -> (Self, Option<Error>) {
        let (mut held, mut block) = (Self { blocks: Vec::new(), size: 0, recent: Mutex::default() }, Vec::new());
        loop {
            block.clear();
            let read = stream.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut block);
            let packed = Box::<[u8]>::from(&compress(&block)[..]);
            let fits = usage.add(packed.len(), block.len());
            held.size += block.len() as u64;
            held.blocks.push(packed);
            match read.map_err(Error::from).and(fits) {
                Ok(()) if block.len() == BLOCK_BYTES => {}
                ending => return (held, ending.err()),
            }
        }
    }

    fn unpack(&self, index: usize, buffer: &mut [u8]) -> usize {
        decompress_into(&self.blocks[index], buffer).expect("`new` packed it")
    }
}

impl Usage {
    fn add(&self, packed: usize, unpacked: usize) -> Result<(), Error> {
        if self.packed.fetch_add(packed as u64, Ordering::Relaxed) > MAX_HELD_BYTES {
            return Err(Error::TooLargeToHold);
        }
        if self.unpacked.fetch_add(unpacked as u64, Ordering::Relaxed) > MAX_BYTES {
            Err(Error::TooLarge)
        } else {
            Ok(())
        }
    }
}

impl Storage for Held {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if offset >= self.size {
            return Ok(0);
        }
        let (index, start) = ((offset / BLOCK_BYTES as u64) as usize, (offset % BLOCK_BYTES as u64) as usize);
        if start == 0 && buffer.len() >= BLOCK_BYTES {
            return Ok(self.unpack(index, buffer));
        }
        let (recent, block) = &mut *self.recent.lock().expect("no reader panics");
        if recent.replace(index) != Some(index) {
            block.resize(BLOCK_BYTES, 0);
            let length = self.unpack(index, block);
            block.truncate(length);
        }
        (&block[start..]).read(buffer)
    }
}
