//! A block in LZ4, so that a log can be larger than the memory that holds it.

use lz4_flex::block::{compress_into, decompress_into, get_maximum_output_size};

use super::StyleId;
use super::block::{Block, Entry, Reading, Run};

const STEP_BYTES: usize = size_of::<u32>();

pub struct Packed {
    text: Compressed,
    lines: Compressed,
    runs: Compressed,
    stamps: Compressed,
}

struct Compressed {
    bytes: Box<[u8]>,
    length: usize,
}

impl Packed {
    #[inline(never)]
    pub fn new(block: &Block, scratch: &mut Vec<u8>) -> Self {
        let lines = table(&block.lines, |entry| (entry.end, entry.reading.to_bytes()));
        let runs = table(&block.runs, |run| (run.at, run.style.0.to_le_bytes()));
        let stamps = table(&block.stamps, |&(at, millis)| (at, millis.to_le_bytes()));
        let [text, lines, runs, stamps] =
            [&block.text, &lines, &runs, &stamps].map(|bytes| Compressed::new(bytes, scratch));
        Self { text, lines, runs, stamps }
    }

    /// How much memory it takes.
    pub fn bytes(&self) -> usize {
        [&self.text, &self.lines, &self.runs, &self.stamps].iter().map(|part| part.bytes.len()).sum()
    }

    /// `buffer` is memory to reuse.
    #[inline(never)]
    pub fn unpack(&self, first_line: u32, buffer: Vec<u8>) -> Block {
        Block {
            first_line,
            text: self.text.expand(buffer),
            lines: items(&self.lines, |end, bytes| Entry { end, reading: Reading::from_bytes(bytes) }),
            runs: items(&self.runs, |at, bytes| Run { at, style: StyleId(u32::from_le_bytes(bytes)) }),
            stamps: items(&self.stamps, |at, bytes| (at, i64::from_le_bytes(bytes))),
        }
    }
}

impl Compressed {
    fn new(bytes: &[u8], scratch: &mut Vec<u8>) -> Self {
        scratch.resize(scratch.len().max(get_maximum_output_size(bytes.len())), 0);
        let written = compress_into(bytes, scratch).expect("there is room for the worst case");
        Self { bytes: scratch[..written].into(), length: bytes.len() }
    }

    fn expand(&self, mut buffer: Vec<u8>) -> Vec<u8> {
        buffer.resize(self.length, 0);
        decompress_into(&self.bytes, &mut buffer).expect("`new` wrote it");
        buffer
    }
}

/// Writes each item as an offset and `N` bytes. An offset counts from the one before, since such steps repeat and so
/// compress.
fn table<T, const N: usize>(items: &[T], parts: impl Fn(&T) -> (u32, [u8; N])) -> Vec<u8> {
    let (mut table, mut previous) = (vec![0; items.len() * (STEP_BYTES + N)], 0);
    for (row, (offset, bytes)) in table.chunks_exact_mut(STEP_BYTES + N).zip(items.iter().map(parts)) {
        row[..STEP_BYTES].copy_from_slice(&(offset - previous).to_le_bytes());
        row[STEP_BYTES..].copy_from_slice(&bytes);
        previous = offset;
    }
    table
}

fn items<T, const N: usize>(table: &Compressed, item: impl Fn(u32, [u8; N]) -> T) -> Vec<T> {
    let mut offset = 0;
    let read = |row: &[u8]| {
        let (step, bytes) = row.split_first_chunk().expect("`table` wrote it");
        offset += u32::from_le_bytes(*step);
        item(offset, bytes.try_into().expect("`table` wrote it"))
    };
    table.expand(Vec::new()).chunks_exact(STEP_BYTES + N).map(read).collect()
}
