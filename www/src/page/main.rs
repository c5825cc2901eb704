//! The page: a Yew application that draws the frames its worker sends. This file is its face to `js/element.js`.

mod address;
mod app;
mod batch;
mod cause;
mod client;
mod compare;
mod dialogs;
mod first_lines;
mod formats;
mod glue;
mod held;
mod keys;
mod listeners;
mod menu;
mod notices;
mod pane;
mod panels;
mod parts;
mod search;
mod settings;
mod share;
mod shared;
mod source;
mod state;
mod toolbar;
mod welcome;

use app::App;
use buildfold_core::report::link::Link;
use buildfold_core::report::phase_list;
use buildfold_core::view::Query;
use buildfold_www::protocol::{self, Refusal};
use futures_channel::oneshot;
use js_sys::{Promise, Uint8Array};
use state::{Message, Reply};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::{Element, HtmlElement};
use yew::AppHandle;

fn main() {}

/// Turns the list that came with a summary into the JSON of its `phases`.
#[wasm_bindgen(js_name = nestPhases)]
pub fn nest_phases(pieces: Vec<Uint8Array>) -> String {
    let pieces: Vec<_> = pieces.iter().map(Uint8Array::to_vec).collect();
    protocol::json(&phase_list::nest(pieces.iter().flat_map(|piece| protocol::decode::<Vec<_>>(piece))))
}

/// One running viewer.
#[wasm_bindgen]
pub struct Viewer(AppHandle<App>);

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(constructor)]
    pub fn new(host: HtmlElement, mount: Element) -> Self {
        Self(yew::Renderer::<App>::with_root_and_props(mount, app::Props { host }).render())
    }

    pub fn open(&self, source: JsValue) -> Promise {
        self.ask(|reply| Message::Open(source, Link::default(), reply))
    }

    pub fn find(&self, text: String, is_regex: bool, is_case_sensitive: bool) -> Promise {
        self.ask(|reply| Message::Search(Query { text, is_regex, is_case_sensitive }, reply))
    }

    pub fn goto(&self, fragment: String) -> Promise {
        self.ask(|reply| Message::Follow(Link::parse(&fragment), reply))
    }

    #[wasm_bindgen(js_name = attributeChanged)]
    pub fn attribute_changed(&self, name: String) {
        self.0.send_message(Message::Attribute(name));
    }

    pub fn attached(&self) {
        self.0.send_message(Message::Attached);
    }

    pub fn close(self) {
        self.0.destroy();
    }

    fn ask(&self, message: impl FnOnce(Reply) -> Message) -> Promise {
        let (sender, receiver) = oneshot::channel();
        self.0.send_message(message(Some(sender)));
        future_to_promise(async { receiver.await.unwrap_or(Err(Refusal::Superseded)).map_err(client::thrown) })
    }
}
