//! A block in LZ4, so that a log can be larger than the memory that holds it.

use lz4_flex::block::{compress_into, decompress_into, get_maximum_output_size};

use super::StyleId;
use super::block::{Block, Entry, Reading, Run};

pub struct Packed {
    text: Compressed,
    tables: Compressed,
    /// Too many for a serialiser: each is a step and a style, in eight bytes.
    runs: Compressed,
}

/// Lines and stamps.
type Tables = (Vec<(u32, Reading)>, Vec<(u32, i64)>);

struct Compressed {
    bytes: Box<[u8]>,
    length: usize,
}

impl Packed {
    #[inline(never)]
    pub fn new(block: &Block, scratch: &mut Vec<u8>) -> Self {
        let lines = steps(&block.lines, |entry| entry.end).map(|(step, entry)| (step, entry.reading));
        let tables: Tables = (lines.collect(), block.stamps.clone());
        let tables = postcard::to_allocvec(&tables).expect("numbers can be written");
        let runs = steps(&block.runs, |run| run.at).map(|(step, run)| [step.to_le_bytes(), run.style.0.to_le_bytes()]);
        let runs: Vec<_> = runs.collect();
        let [text, tables, runs] =
            [&block.text, &tables, runs.as_flattened().as_flattened()].map(|bytes| Compressed::new(bytes, scratch));
        Self { text, tables, runs }
    }

    /// How much memory it takes.
    pub fn bytes(&self) -> usize {
        self.text.bytes.len() + self.tables.bytes.len() + self.runs.bytes.len()
    }

    /// `buffer` is memory to reuse.
    #[inline(never)]
    pub fn unpack(&self, first_line: u32, buffer: Vec<u8>) -> Block {
        let tables = self.tables.expand(Vec::new());
        let (lines, stamps): Tables = postcard::from_bytes(&tables).expect("`new` wrote it");
        let runs = self.runs.expand(Vec::new());
        let runs = runs.as_chunks().0.as_chunks().0.iter();
        let runs = runs.map(|&[step, style]| (u32::from_le_bytes(step), u32::from_le_bytes(style)));
        Block {
            first_line,
            text: self.text.expand(buffer),
            lines: offsets(lines.into_iter()).map(|(end, reading)| Entry { end, reading }).collect(),
            runs: offsets(runs).map(|(at, style)| Run { at, style: StyleId(style) }).collect(),
            stamps,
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

/// Counts each offset from the one before, since such steps repeat and so compress.
fn steps<T>(items: &[T], offset: impl Fn(&T) -> u32) -> impl Iterator<Item = (u32, &T)> {
    let mut previous = 0;
    items.iter().map(move |item| (offset(item) - std::mem::replace(&mut previous, offset(item)), item))
}

fn offsets<T>(items: impl Iterator<Item = (u32, T)>) -> impl Iterator<Item = (u32, T)> {
    let mut offset = 0;
    items.map(move |(step, item)| {
        offset += step;
        (offset, item)
    })
}
