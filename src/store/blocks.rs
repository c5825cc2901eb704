//! A log's blocks in order, some as they are and some packed.

use std::cell::RefCell;
use std::rc::Rc;

use super::block::Block;
use super::packed::Packed;

/// Packing most text takes longer than reading it, so this many blocks may stay plain. A larger log is packed whole.
const MAX_PLAIN_BLOCKS: usize = if cfg!(test) { 8 } else { 480 };
/// Text that shrinks this much, as long commands do, is packed sooner than fresh memory is handed out for it.
const CHEAP_RATIO: u64 = 12;
/// One block in this many is packed to see whether that is so.
const TRIAL_INTERVAL: usize = 24;
/// A terminal may paint over the last lines, so the last blocks are not packed yet.
const LAST_PLAIN_BLOCKS: usize = 2;
/// How many packed blocks stay unpacked after use.
const RECENT_BLOCKS: usize = 8;

#[derive(Default)]
pub struct Blocks {
    /// With the first line of each. The last is always plain.
    slots: Vec<(u32, Slot)>,
    /// By index; the most recently used is last.
    recent: RefCell<Vec<(usize, Rc<Block>)>>,
    /// A block that was packed, whose memory the next one takes over.
    spare: Block,
    scratch: Vec<u8>,
    /// How much text has been packed.
    text_bytes: u64,
    /// Every block before this one is packed.
    first_plain: usize,
    pub packed_bytes: u64,
}

enum Slot {
    Plain(Rc<Block>),
    Packed(Packed),
}

impl Blocks {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Which block holds a line.
    pub fn index_of(&self, line: u32) -> usize {
        self.slots.partition_point(|&(first_line, _)| first_line <= line) - 1
    }

    pub fn get(&self, index: usize) -> Rc<Block> {
        let (first_line, packed) = match &self.slots[index] {
            (_, Slot::Plain(block)) => return Rc::clone(block),
            (first_line, Slot::Packed(packed)) => (*first_line, packed),
        };
        let mut recent = self.recent.borrow_mut();
        let block = match recent.iter().rposition(|&(other, _)| other == index) {
            Some(at) => recent.remove(at).1,
            None => {
                let oldest = (recent.len() == RECENT_BLOCKS).then(|| Rc::into_inner(recent.remove(0).1)).flatten();
                Rc::new(packed.unpack(first_line, oldest.unwrap_or_default().text))
            }
        };
        recent.push((index, Rc::clone(&block)));
        block
    }

    #[inline]
    pub fn last(&self) -> Option<&Block> {
        if let (_, Slot::Plain(block)) = self.slots.last()? { Some(block) } else { None }
    }

    #[inline]
    pub fn last_mut(&mut self) -> Option<&mut Block> {
        if let (_, Slot::Plain(block)) = self.slots.last_mut()? { Some(Rc::make_mut(block)) } else { None }
    }

    /// Adds an empty block with room for `bytes` of text.
    #[inline(never)]
    pub fn start(&mut self, first_line: u32, bytes: usize) {
        let mut block = std::mem::take(&mut self.spare);
        block.follow(self.last(), first_line, bytes);
        self.slots.push((first_line, Slot::Plain(Rc::new(block))));
        let Some(full) = self.len().checked_sub(LAST_PLAIN_BLOCKS + 1) else { return };
        if full >= MAX_PLAIN_BLOCKS {
            self.pack(self.first_plain);
            self.first_plain = full.min(self.first_plain + 1);
        }
        let is_cheap = self.packed_bytes * CHEAP_RATIO < self.text_bytes;
        if full >= MAX_PLAIN_BLOCKS || is_cheap || (full + 1) % TRIAL_INTERVAL == 0 {
            self.pack(full);
        }
    }

    fn pack(&mut self, index: usize) {
        let slot = &mut self.slots[index].1;
        let Slot::Plain(block) = slot else { return };
        let packed = Packed::new(block, &mut self.scratch);
        self.packed_bytes += packed.bytes() as u64;
        self.text_bytes += block.text.len() as u64;
        if let Slot::Plain(block) = std::mem::replace(slot, Slot::Packed(packed)) {
            self.spare = Rc::into_inner(block).unwrap_or_default();
        }
    }

    pub fn drop_last(&mut self) {
        self.slots.pop();
        self.first_plain = self.first_plain.min(self.len().saturating_sub(1));
        if let Some((first_line, slot)) = self.slots.last_mut()
            && let Slot::Packed(packed) = slot
        {
            self.packed_bytes -= packed.bytes() as u64;
            *slot = Slot::Plain(Rc::new(packed.unpack(*first_line, Vec::new())));
            self.recent.take();
        }
    }
}
