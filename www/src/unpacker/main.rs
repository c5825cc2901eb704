//! The module that the worker loads for any file that is not plain UTF-8. It reads its Blob a piece at a time.

mod decoder;

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use buildfold_core::input::unpack::{Member, Opened, Storage, Unpacker};
use buildfold_core::{Error, Options};
use buildfold_www::protocol;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

const PIECE_BYTES: u64 = 1 << 20;

fn main() {}

#[wasm_bindgen(js_namespace = performance)]
extern "C" {
    fn now() -> f64;
}

/// A file, or a member of an archive.
#[wasm_bindgen]
pub struct Packed {
    member: Member,
    /// Where in the Blob the last read ended.
    position: Arc<AtomicU64>,
}

#[wasm_bindgen]
impl Packed {
    #[wasm_bindgen(constructor)]
    pub fn new(blob: Blob) -> Self {
        let position = Arc::default();
        Self { member: Member::whole(BlobStorage { blob, position: Arc::clone(&position) }), position }
    }

    pub fn open(&self, options: &[u8]) -> Result<Unpacked, JsError> {
        let clock = || Duration::from_secs_f64(now() / 1000.0);
        let opened =
            Unpacker { clock, ..protocol::decode::<Options>(options).unpacker(decoder::decode) }.open(&self.member)?;
        Ok(Unpacked { opened, position: Arc::clone(&self.position), piece: Vec::new(), fault: None })
    }
}

/// The text of one log, or the members of an archive.
#[wasm_bindgen]
pub struct Unpacked {
    opened: Opened,
    position: Arc<AtomicU64>,
    piece: Vec<u8>,
    /// Reported once the text before it has been handed on.
    fault: Option<io::Error>,
}

#[wasm_bindgen]
impl Unpacked {
    /// For an archive, its entries and why some may be missing, encoded.
    pub fn entries(&self) -> Option<Vec<u8>> {
        let Opened::Archive(archive) = &self.opened else { return None };
        let entries: Vec<_> = archive.members.iter().map(|(entry, _)| entry).collect();
        Some(protocol::encode(&(entries, archive.fault.as_ref().map(Error::to_string))))
    }

    /// For an archive, what opens each of its entries.
    pub fn members(&self) -> Vec<Packed> {
        let Opened::Archive(archive) = &self.opened else { return Vec::new() };
        archive
            .members
            .iter()
            .map(|(_, member)| Packed { member: member.clone(), position: Arc::clone(&self.position) })
            .collect()
    }

    /// The next piece of text; an empty one at the end.
    pub fn read(&mut self) -> Result<Uint8Array, JsError> {
        self.piece.clear();
        if let (Opened::Text(text), None) = (&mut self.opened, &self.fault) {
            self.piece.reserve(PIECE_BYTES as usize);
            self.fault = text.take(PIECE_BYTES).read_to_end(&mut self.piece).err();
        }
        match self.fault.take_if(|_| self.piece.is_empty()) {
            Some(fault) => Err(Error::from(fault).into()),
            None => Ok(self.piece[..].into()),
        }
    }

    /// How far into the file reading has got.
    pub fn position(&self) -> f64 {
        self.position.load(Relaxed) as f64
    }

    /// Whether the text is taken out of a web page.
    #[wasm_bindgen(js_name = isWebPage)]
    pub fn is_web_page(&self) -> bool {
        matches!(&self.opened, Opened::Text(text) if text.is_web_page)
    }
}

struct BlobStorage {
    blob: Blob,
    position: Arc<AtomicU64>,
}

impl Storage for BlobStorage {
    fn size(&self) -> u64 {
        self.blob.size() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let slice = self.blob.slice_with_f64_and_f64(offset as f64, offset as f64 + buffer.len() as f64);
        let bytes = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
        let bytes = Uint8Array::new(&bytes.map_err(|_| io::Error::other(Error::Unreadable))?.into());
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        self.position.store(offset + length as u64, Relaxed);
        Ok(length)
    }
}
