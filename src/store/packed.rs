//! Blocks held compressed, so that a log can be larger than the memory that holds it.

use std::cell::RefCell;
use std::rc::Rc;

use super::StyleId;
use super::block::{Block, Entry, Reading, Run};

/// How many blocks stay unpacked after use.
const RECENT_BLOCKS: usize = 8;

/// A run of consecutive blocks.
#[derive(Default)]
pub struct Packed {
    blocks: Vec<PackedBlock>,
    /// The most recently used is last.
    recent: RefCell<Vec<(usize, Rc<Block>)>>,
    scratch: Vec<u8>,
    pub bytes: u64,
}

struct PackedBlock {
    first_line: u32,
    text: Compressed,
    tables: Compressed,
}

/// Lines, runs and stamps. Each offset counts from the one before, since such steps repeat and so compress.
type Tables = (Vec<(u32, Reading)>, Vec<(u32, u32)>, Vec<(u32, i64)>);

struct Compressed {
    bytes: Box<[u8]>,
    length: usize,
}

impl Packed {
    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    /// How many of the blocks start at or before a line.
    pub fn count_up_to(&self, line: u32) -> usize {
        self.blocks.partition_point(|block| block.first_line <= line)
    }

    pub fn push(&mut self, block: &Block) {
        let lines = steps(block.lines.iter().map(|entry| (entry.end, entry.reading)));
        let tables: Tables = (lines, steps(block.runs.iter().map(|run| (run.at, run.style.0))), block.stamps.clone());
        let tables = postcard::to_allocvec(&tables).expect("numbers can be written");
        let [text, tables] = [&block.text, &tables].map(|bytes| Compressed::new(bytes, &mut self.scratch));
        self.bytes += (text.bytes.len() + tables.bytes.len()) as u64;
        self.blocks.push(PackedBlock { first_line: block.first_line, text, tables });
    }

    pub fn pop(&mut self) -> Option<Block> {
        let last = self.blocks.pop()?;
        self.bytes -= (last.text.bytes.len() + last.tables.bytes.len()) as u64;
        self.recent.take();
        Some(last.unpack())
    }

    pub fn get(&self, index: usize) -> Rc<Block> {
        let mut recent = self.recent.borrow_mut();
        let kept = recent.iter().rposition(|&(other, _)| other == index).map(|at| recent.remove(at).1);
        let block = kept.unwrap_or_else(|| Rc::new(self.blocks[index].unpack()));
        if recent.len() == RECENT_BLOCKS {
            recent.remove(0);
        }
        recent.push((index, Rc::clone(&block)));
        block
    }
}

impl PackedBlock {
    fn unpack(&self) -> Block {
        let (lines, runs, stamps): Tables = postcard::from_bytes(&self.tables.expand()).expect("`push` wrote it");
        Block {
            first_line: self.first_line,
            text: self.text.expand(),
            lines: offsets(lines).map(|(end, reading)| Entry { end, reading }).collect(),
            runs: offsets(runs).map(|(at, style)| Run { at, style: StyleId(style) }).collect(),
            stamps,
        }
    }
}

impl Compressed {
    fn new(bytes: &[u8], scratch: &mut Vec<u8>) -> Self {
        scratch.resize(scratch.len().max(lz4_flex::block::get_maximum_output_size(bytes.len())), 0);
        let written = lz4_flex::block::compress_into(bytes, scratch).expect("there is room for the worst case");
        Self { bytes: scratch[..written].into(), length: bytes.len() }
    }

    fn expand(&self) -> Vec<u8> {
        lz4_flex::block::decompress(&self.bytes, self.length).expect("`new` wrote it")
    }
}

fn steps<T>(items: impl Iterator<Item = (u32, T)>) -> Vec<(u32, T)> {
    let mut previous = 0;
    items.map(|(offset, item)| (offset - std::mem::replace(&mut previous, offset), item)).collect()
}

fn offsets<T>(items: Vec<(u32, T)>) -> impl Iterator<Item = (u32, T)> {
    let mut offset = 0;
    items.into_iter().map(move |(step, item)| {
        offset += step;
        (offset, item)
    })
}
