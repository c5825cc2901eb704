//! What `js/worker.js` provides.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen(js_namespace = glue)]
extern "C" {
    /// Sends events to the page.
    pub fn post(message: Vec<u8>, payload: &JsValue);

    /// Resolves in a later task, so that messages get a turn.
    pub fn pause(milliseconds: u32) -> Promise;

    /// Milliseconds from some start.
    pub fn now() -> f64;

    /// Reads a Blob, or the stream behind a port.
    pub fn chunks(source: &JsValue) -> Chunks;

    #[wasm_bindgen(js_name = loadUnpacker)]
    pub fn load_unpacker() -> Promise;

    /// How many processors there are.
    pub fn processors() -> u32;

    /// Starts another worker like this one.
    #[wasm_bindgen(js_name = startHelper, catch)]
    pub fn start_helper() -> Result<Helper, JsValue>;

    /// Resolves to the file's bytes.
    #[wasm_bindgen(js_name = loadWeights)]
    fn load_weights() -> Promise;

    /// The unpacker must have been loaded.
    pub fn packed(blob: &Blob) -> Packed;
}

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Chunks;

    /// Resolves to the next bytes, which are valid until the next call, or to nothing at the end.
    /// A stream rejects with the reason as a string, and a Blob with an error that says little.
    #[wasm_bindgen(method)]
    pub fn next(this: &Chunks) -> Promise;

    #[wasm_bindgen(method)]
    pub fn cancel(this: &Chunks);

    /// The Blob, or all that the stream has given so far.
    #[wasm_bindgen(method)]
    pub fn blob(this: &Chunks) -> Blob;

    pub type Helper;

    /// Resolves to what travels beside the answer, or to nothing if the worker has died.
    #[wasm_bindgen(method)]
    pub fn ask(this: &Helper, message: Vec<u8>, text: Uint8Array) -> Promise;

    #[wasm_bindgen(method)]
    pub fn stop(this: &Helper);

    /// See the unpacker's type of this name.
    #[derive(Clone)]
    pub type Packed;

    #[wasm_bindgen(method, catch)]
    pub fn open(this: &Packed, options: &[u8]) -> Result<Unpacked, JsValue>;

    /// See the unpacker's type of this name.
    pub type Unpacked;

    #[wasm_bindgen(method)]
    pub fn entries(this: &Unpacked) -> Option<Vec<u8>>;

    #[wasm_bindgen(method)]
    pub fn members(this: &Unpacked) -> Vec<Packed>;

    #[wasm_bindgen(method, catch)]
    pub fn read(this: &Unpacked) -> Result<Uint8Array, JsValue>;

    #[wasm_bindgen(method)]
    pub fn position(this: &Unpacked) -> f64;

    #[wasm_bindgen(method, js_name = isWebPage)]
    pub fn is_web_page(this: &Unpacked) -> bool;

    #[wasm_bindgen(method)]
    pub fn free(this: &Unpacked);
}

/// The weights of line recovery, unless they could not be loaded.
pub async fn weights() -> Option<Vec<u8>> {
    load_weights().await.ok().map(|bytes| bytes.unchecked_into::<Uint8Array>().to_vec())
}

/// Lets other tasks run, for at least this long.
pub async fn sleep(milliseconds: u32) {
    pause(milliseconds).await.expect("a pause never rejects");
}

/// Gives messages a turn during long work.
pub struct Pacer {
    last_pause: f64,
}

impl Default for Pacer {
    fn default() -> Self {
        Self { last_pause: now() }
    }
}

impl Pacer {
    pub async fn pause_if_due(&mut self) {
        const SLICE_MILLIS: f64 = 30.0;
        if now() - self.last_pause > SLICE_MILLIS {
            sleep(0).await;
            self.last_pause = now();
        }
    }
}
