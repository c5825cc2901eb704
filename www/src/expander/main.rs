//! The small module with which an exported page unpacks the others.

use std::io::Read;

use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

fn main() {}

/// Unpacks LZMA. Gives nothing if it is damaged.
#[wasm_bindgen]
pub fn expand(packed: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    LzmaReader::new_mem_limit(packed, u32::MAX, None).and_then(|mut reader| reader.read_to_end(&mut bytes)).ok()?;
    Some(bytes)
}
