//! What `js/element.js` provides.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Document, FocusOptions, HtmlElement, Node, Window};

#[wasm_bindgen(js_namespace = glue)]
extern "C" {
    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker(on_message: &Closure<dyn Fn(Vec<u8>, JsValue)>, on_fault: &Closure<dyn Fn(String)>) -> Worker;

    /// The node and offset at which the selection starts, then those at which it ends; empty if there is none.
    #[wasm_bindgen(js_name = selectionEnds)]
    pub fn selection_ends(root: &Node) -> Vec<JsValue>;

    /// Resolves to the files that were dropped, with those in any folders.
    #[wasm_bindgen(js_name = droppedFiles)]
    pub fn dropped_files(data: &DataTransfer) -> Promise;

    /// The address of the site that the script came from, if there is one.
    pub fn site() -> Option<String>;

    /// Makes the summary out of the answer to an opening.
    pub fn summary(answer: &JsValue) -> JsValue;

    /// Puts the text that `text` resolves to on the clipboard.
    pub fn copy(text: &Promise) -> Promise;
}

#[wasm_bindgen]
extern "C" {
    pub type Worker;

    /// Each body is a Blob or a ReadableStream.
    #[wasm_bindgen(method, catch)]
    pub fn send(this: &Worker, message: Vec<u8>, bodies: Vec<JsValue>) -> Result<(), JsValue>;

    #[wasm_bindgen(method)]
    pub fn stop(this: &Worker);
}

pub fn window() -> Window {
    web_sys::window().expect("the page runs in a window")
}

pub fn document() -> Document {
    window().document().expect("a window has a document")
}

/// The page around this one, if this is a frame.
pub fn parent() -> Option<Window> {
    window().parent().ok()?.filter(|parent| *parent != window())
}

/// Whether nothing has the focus, so that taking it disturbs no one. A frame would take it from its host.
pub fn is_focus_free() -> bool {
    parent().is_none() && document().active_element().is_none_or(|active| active.tag_name() == "BODY")
}

pub fn focus_in_place(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    element.focus_with_options(&options).ok();
}
