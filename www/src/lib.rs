//! What the viewer's WebAssembly modules share.

#![deny(missing_docs)]

pub mod protocol;

use wasm_bindgen::{JsCast, JsValue};

/// The message of whatever JavaScript threw.
pub fn thrown_message(thrown: &JsValue) -> String {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
    message.or_else(|| thrown.as_string()).unwrap_or_else(|| "the browser gave no reason".into())
}

/// A Blob that holds a JavaScript string.
pub fn text_blob(text: &JsValue) -> JsValue {
    web_sys::Blob::new_with_str_sequence(&js_sys::Array::of1(text)).expect("a string is a valid part").into()
}
