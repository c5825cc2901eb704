//! The start of a linked log, to read until the worker has come. Its module is four times the size of the page's.

use buildfold_core::input::first_lines;
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{ReadableStreamDefaultReader, Response};
use yew::prelude::*;

/// More than a tall screen shows.
const LINES: usize = 60;

/// Reads the first chunk of a copy of the response.
pub fn read(response: &Response, on_read: Callback<Vec<String>>) {
    let Some(body) = Response::clone(response).ok().and_then(|copy| copy.body()) else { return };
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    // If the response breaks off, the worker reports that.
    yew::platform::spawn_local(async move {
        let chunk = reader.read().await.and_then(|result| Reflect::get(&result, &"value".into()));
        if let Ok(chunk) = chunk.and_then(JsCast::dyn_into::<Uint8Array>) {
            on_read.emit(first_lines(&chunk.to_vec(), LINES));
        }
        reader.cancel().await.ok();
    });
}

pub fn view(lines: &[String]) -> Html {
    let row = |(number, text): (u32, &String)| {
        html! {
            <div class="row line" data-line={number.to_string()}>
                <span class="gutter" data-number={number.to_string()} /><span class="text">{ text }</span>
            </div>
        }
    };
    html! { <main class="first-lines" aria-busy="true">{ for (1..).zip(lines).map(row) }</main> }
}
