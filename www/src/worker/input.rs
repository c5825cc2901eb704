//! Reads a source as UTF-8, a piece at a time: directly if it is plain, else through the unpacker.

use buildfold_core::input::unpack::{Container, SNIFF_BYTES};
use buildfold_core::{Error, Log};
use buildfold_www::thrown_message;
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};

use crate::glue::{self, Chunks, Unpacked};

/// Copied into the module this much at a time, the bytes are still in the processor's cache when they are read.
const PIECE_BYTES: u32 = 256 << 10;

pub struct TextReader {
    feed: Feed,
    /// The part of the last chunk that has not been handed on.
    chunk: Option<Uint8Array>,
    piece: Vec<u8>,
    /// Whether `piece` was read ahead to tell what the file is.
    is_piece_held: bool,
    bytes_read: u64,
}

enum Feed {
    Plain(Chunks),
    Unpacked(Unpacked),
}

impl TextReader {
    pub fn plain(chunks: Chunks) -> Self {
        Self::new(Feed::Plain(chunks))
    }

    pub fn unpacked(text: Unpacked) -> Self {
        Self::new(Feed::Unpacked(text))
    }

    fn new(feed: Feed) -> Self {
        Self { feed, chunk: None, piece: Vec::new(), is_piece_held: false, bytes_read: 0 }
    }

    /// Looks at the first bytes without taking them. A live log need not wait for more than a line.
    pub async fn sniff(&mut self) -> Result<Option<Container>, String> {
        let mut start = Vec::new();
        while start.len() < SNIFF_BYTES && !start.trim_ascii_start().contains(&b'\n') {
            let Some(piece) = self.read().await? else { break };
            start.extend_from_slice(piece);
        }
        (self.piece, self.is_piece_held) = (start, true);
        Ok(Container::of(&self.piece))
    }

    /// The next piece, or `None` at the end.
    pub async fn read(&mut self) -> Result<Option<&[u8]>, String> {
        if std::mem::take(&mut self.is_piece_held) {
            return Ok(Some(&self.piece));
        }
        let chunk = match (self.chunk.take(), &self.feed) {
            (Some(chunk), _) => Some(chunk),
            (None, Feed::Plain(chunks)) => {
                let unreadable = |why: JsValue| why.as_string().unwrap_or_else(|| Error::Unreadable.to_string());
                chunks.next().await.map_err(unreadable)?.dyn_into().ok()
            }
            (None, Feed::Unpacked(text)) => Some(text.read().map_err(reason)?).filter(|chunk| chunk.length() > 0),
        };
        let Some(chunk) = chunk else { return Ok(None) };
        let (total, length) = (chunk.length(), chunk.length().min(PIECE_BYTES));
        self.piece.resize(length as usize, 0);
        chunk.subarray(0, length).copy_to(&mut self.piece);
        self.chunk = (length < total).then(|| chunk.subarray(length, total));
        self.bytes_read += u64::from(length);
        Ok(Some(&self.piece))
    }

    /// How far into the source reading has got.
    pub fn position(&self) -> u64 {
        match &self.feed {
            Feed::Plain(_) => self.bytes_read,
            Feed::Unpacked(text) => text.position() as u64,
        }
    }

    pub fn is_web_page(&self) -> bool {
        matches!(&self.feed, Feed::Unpacked(text) if text.is_web_page())
    }
}

impl Drop for TextReader {
    fn drop(&mut self) {
        match &self.feed {
            Feed::Plain(chunks) => chunks.cancel(),
            Feed::Unpacked(text) => text.free(),
        }
    }
}

/// Fetches the weights of line recovery, if the log has just turned out to need them.
pub async fn supply_weights(log: &mut Log, is_at_end: bool) {
    if log.awaits_weights(is_at_end) {
        log.take_weights(glue::weights().await.as_deref());
    }
}

pub fn reason(thrown: JsValue) -> String {
    thrown_message(&thrown)
}
