//! Files that the reader picks or drops.

use buildfold_www::thrown_message;
use js_sys::{Array, Promise};
use wasm_bindgen::JsValue;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::App;
use crate::state::{Message, Pick};

impl App {
    pub(super) fn file_picker(&self) -> Html {
        let pick = self.picking;
        let onchange = self.send.reform(move |event: Event| {
            let picker: HtmlInputElement = event.target_unchecked_into();
            let files = Array::from(&picker.files().into());
            picker.set_value("");
            opening(files.into(), pick)
        });
        html! { <input type="file" multiple=true hidden=true ref={&self.file_picker} {onchange} /> }
    }

    pub(super) fn ask_for_files(&mut self, pick: Pick) {
        self.picking = pick;
        if let Some(picker) = self.file_picker.cast::<HtmlInputElement>() {
            picker.set_webkitdirectory(pick == Pick::Folder);
            picker.click();
        }
    }

    pub(super) fn take_dropped(&mut self, files: Promise, pick: Pick) {
        self.state.is_dragged_over = false;
        let send = self.send.clone();
        yew::platform::spawn_local(async move {
            send.emit(match files.await {
                Ok(files) => opening(files, pick),
                Err(thrown) => Message::failure(format!("cannot read the folder: {}", thrown_message(&thrown))),
            });
        });
    }
}

fn opening(files: JsValue, pick: Pick) -> Message {
    if pick == Pick::Baseline { Message::Baseline(files) } else { Message::Replace(files) }
}
