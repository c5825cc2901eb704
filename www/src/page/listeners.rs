//! Drops, pastes, keys and the address bar. A viewer hears them on the whole page only if it has the `page` attribute.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    ClipboardEvent, DataTransfer, DragEvent, Element, Event, EventTarget, HtmlElement, KeyboardEvent, MessageEvent,
    Window,
};
use yew::html::Scope;

use crate::app::App;
use crate::state::Message;
use crate::{address, glue, keys, source};

/// They listen until they are dropped.
pub fn listen(host: &HtmlElement, scope: &Scope<App>) -> Vec<EventListener> {
    let is_page = host.has_attribute("page");
    let target: EventTarget = if is_page { glue::window().into() } else { host.clone().into() };
    let listener = |name: &'static str, handle: fn(&Event, &Scope<App>) -> Option<Message>| {
        let scope = scope.clone();
        EventListener::new_with_options(&target, name, EventListenerOptions::enable_prevent_default(), move |event| {
            if let Some(message) = (!event.default_prevented()).then(|| handle(event, &scope)).flatten() {
                event.prevent_default();
                scope.send_message(message);
            }
        })
    };
    let mut listeners = vec![
        listener("dragover", |event, _| carries_files(event).then_some(Message::DraggedOver(true))),
        listener("dragleave", |event, _| {
            event.unchecked_ref::<DragEvent>().related_target().is_none().then_some(Message::DraggedOver(false))
        }),
        listener("drop", |event, _| {
            let opening =
                opening(&event.unchecked_ref::<DragEvent>().data_transfer().filter(|_| carries_files(event))?)?;
            let target = event.composed_path().get(0).dyn_into::<Element>();
            Some(match opening {
                Message::Open(source, ..) if target.is_ok_and(|target| target.matches(".baseline") == Ok(true)) => {
                    Message::Baseline(source)
                }
                opening => opening,
            })
        }),
        listener("paste", |event, _| {
            opening(&event.unchecked_ref::<ClipboardEvent>().clipboard_data().filter(|_| !keys::is_in_field(event))?)
        }),
        listener("keydown", |event, scope| {
            keys::message(event.dyn_ref::<KeyboardEvent>()?, &scope.get_component()?.state)
        }),
    ];
    if is_page {
        listeners.push(listener("hashchange", |_, _| Some(Message::Follow(address::fragment(), None))));
        listeners.push(listener("message", |event, _| from_parent(event.unchecked_ref())));
    }
    listeners
}

/// Tells the page around a frame that it can send a log.
pub fn greet_parent() -> Option<()> {
    let greeting = js_sys::JSON::parse(r#"{"type": "buildfold:ready"}"#).ok()?;
    parent()?.post_message(&greeting, "*").ok()
}

fn parent() -> Option<Window> {
    glue::window().parent().ok()?.filter(|parent| *parent != glue::window())
}

/// `{type: "buildfold:open", log, goto}`, from the page around this frame and from no other.
fn from_parent(event: &MessageEvent) -> Option<Message> {
    let field =
        |name: &str| js_sys::Reflect::get(&event.data(), &name.into()).ok().filter(|value| !value.is_undefined());
    let is_meant = JsValue::from(event.source()) == JsValue::from(parent()?) && field("type")? == "buildfold:open";
    is_meant.then_some(Message::Open(
        field("log")?,
        field("goto").and_then(|fragment| fragment.as_string()).unwrap_or_default(),
        None,
    ))
}

fn carries_files(event: &Event) -> bool {
    event.unchecked_ref::<DragEvent>().data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

/// Files are opened; so is text, unless it is nothing but an address, which is loaded.
fn opening(data: &DataTransfer) -> Option<Message> {
    const MAX_ADDRESS_CHARS: u32 = 8000;
    if let Some(files) = data.files().filter(|files| files.length() > 0) {
        // The list empties when the event ends.
        return Some(Message::Open(js_sys::Array::from(&files).into(), String::new(), None));
    }
    // Pasted text may be huge, so it stays a JavaScript string.
    let get_data: js_sys::Function = js_sys::Reflect::get(data, &"getData".into()).ok()?.unchecked_into();
    let text: js_sys::JsString = get_data.call1(data, &"text/plain".into()).ok()?.unchecked_into();
    let short = (text.length() < MAX_ADDRESS_CHARS).then(|| String::from(text.trim()));
    let address = short.filter(|text| {
        (text.starts_with("https://") || text.starts_with("http://")) && !text.contains(char::is_whitespace)
    });
    let source =
        address.and_then(|address| source::url(&address).ok()).map_or_else(|| JsValue::from(&text), Into::into);
    (text.length() > 0).then(|| Message::Open(source, String::new(), None))
}
