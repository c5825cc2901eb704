//! Drops, pastes, keys and the address bar. A viewer hears them on the whole page only if it has the `page` attribute.

use buildfold_core::report::link::Link;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    ClipboardEvent, DataTransfer, DragEvent, Element, Event, EventTarget, HtmlElement, KeyboardEvent, MessageEvent,
};

use crate::state::{Message, Pick, Send};
use crate::{glue, keys, source};

/// They listen until they are dropped. `on_key` says what a key asks for, if it is the viewer's to take.
pub fn listen(
    host: &HtmlElement,
    send: &Send,
    on_key: impl Fn(&KeyboardEvent) -> Option<Message> + 'static,
) -> Vec<EventListener> {
    let is_page = host.has_attribute("page");
    let target: EventTarget = if is_page { glue::window().into() } else { host.clone().into() };
    let listener = |name, handle: fn(&Event) -> Option<Message>| listen_to(&target, name, send, handle);
    let mut listeners = vec![
        listener("dragover", |event| carries_files(event).then_some(Message::DraggedOver(true))),
        listener("dragleave", |event| {
            event.unchecked_ref::<DragEvent>().related_target().is_none().then_some(Message::DraggedOver(false))
        }),
        listener("drop", |event| {
            let data = event.unchecked_ref::<DragEvent>().data_transfer().filter(|_| carries_files(event))?;
            let target = event.composed_path().get(0).dyn_into::<Element>();
            let is_baseline = target.is_ok_and(|target| target.matches(".baseline") == Ok(true));
            Some(Message::Dropped(glue::dropped_files(&data), if is_baseline { Pick::Baseline } else { Pick::Logs }))
        }),
        listener("paste", |event| {
            let data =
                event.unchecked_ref::<ClipboardEvent>().clipboard_data().filter(|_| !keys::is_in_field(event))?;
            source_in(&data).map(Message::Paste)
        }),
        listen_to(&target, "keydown", send, move |event| on_key(event.dyn_ref()?)),
    ];
    if is_page {
        listeners.push(listener("popstate", |_| Some(Message::Stepped)));
        listeners.push(listener("message", |event| from_parent(event.unchecked_ref())));
    } else {
        listeners.extend(["keydown", "keypress", "keyup"].map(|name| EventListener::new(host, name, keep_from_host)));
    }
    listeners
}

/// The host's shortcuts see only the element as the target, and so cannot tell that a key went into a field.
fn keep_from_host(key: &Event) {
    let is_command =
        key.dyn_ref::<KeyboardEvent>().is_some_and(|key| key.ctrl_key() || key.meta_key() || key.key() == "Tab");
    if key.default_prevented() || (keys::is_in_field(key) && !is_command) {
        key.stop_propagation();
    }
}

fn listen_to(
    target: &EventTarget,
    name: &'static str,
    send: &Send,
    handle: impl Fn(&Event) -> Option<Message> + 'static,
) -> EventListener {
    let send = send.clone();
    EventListener::new_with_options(target, name, EventListenerOptions::enable_prevent_default(), move |event| {
        if !event.default_prevented()
            && let Some(message) = handle(event)
        {
            event.prevent_default();
            send.emit(message);
        }
    })
}

/// Tells the page around a frame that it can send a log.
pub fn greet_parent() -> Option<()> {
    let greeting = js_sys::JSON::parse(r#"{"type": "buildfold:ready"}"#).ok()?;
    glue::parent()?.post_message(&greeting, "*").ok()
}

/// `{type: "buildfold:open", log, goto}`, from the page around this frame and from no other.
fn from_parent(event: &MessageEvent) -> Option<Message> {
    let field =
        |name: &str| js_sys::Reflect::get(&event.data(), &name.into()).ok().filter(|value| !value.is_undefined());
    let is_meant =
        JsValue::from(event.source()) == JsValue::from(glue::parent()?) && field("type")? == "buildfold:open";
    is_meant.then_some(Message::Open(
        field("log")?,
        Link::parse(&field("goto").and_then(|fragment| fragment.as_string()).unwrap_or_default()),
        None,
    ))
}

fn carries_files(event: &Event) -> bool {
    event.unchecked_ref::<DragEvent>().data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

/// The files; or else the text, which is taken for an address if it is nothing but one.
fn source_in(data: &DataTransfer) -> Option<JsValue> {
    const MAX_ADDRESS_CHARS: u32 = 8000;
    if let Some(files) = data.files().filter(|files| files.length() > 0) {
        // The list empties when the event ends.
        return Some(js_sys::Array::from(&files).into());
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
    (text.length() > 0).then_some(source)
}
