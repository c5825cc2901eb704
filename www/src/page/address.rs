//! The address bar and the history, for a viewer that has the `page` attribute. They hold a [`Place`], written out.

use buildfold_core::report::link::Link;
use buildfold_www::protocol::{Arrival, Place, Step};
use wasm_bindgen::JsValue;
use web_sys::{History, Url};

use crate::glue;

/// What the fragment names.
pub fn link() -> Link {
    Link::parse(&glue::window().location().hash().unwrap_or_default())
}

pub fn parameter(name: &str) -> Option<String> {
    parameters(name).into_iter().find(|value| !value.is_empty())
}

pub fn parameters(name: &str) -> Vec<String> {
    let values = current().map(|url| with_literal_plus(&url).search_params().get_all(name));
    values.unwrap_or_default().iter().filter_map(|value| value.as_string()).collect()
}

/// This page's address without its fragment, if others can open it.
pub fn own() -> Option<Url> {
    let url = with_literal_plus(&current()?);
    url.set_hash("");
    url.protocol().starts_with("http").then_some(url)
}

/// Writes a place into the history. A sandbox may forbid that, and browsers limit how often it is done.
pub fn show(place: &Place) -> Option<()> {
    let mut url = current()?;
    let is_linked = place.arrival == Arrival::Linked;
    for (name, value) in [("log", &place.log), ("baseline", &place.baseline)] {
        // A link may name a baseline that is still to come, or a log that could not be had.
        let is_awaited = is_linked && value.is_none();
        if *value != parameter(name) && !is_awaited {
            url = with_literal_plus(&url);
            match value {
                Some(value) => url.search_params().set(name, value),
                None => url.search_params().delete(name),
            }
            url.set_search(&url.search().replace("%2F", "/").replace("%3A", ":"));
        }
    }
    if !is_linked {
        url.set_hash(&place.link.to_string());
    }
    let Step { origin, serial, fingerprint } = place.step;
    let state = JsValue::from(format!("{} {origin} {serial} {fingerprint}", visit()));
    // A frame shares its history with the page around it.
    let is_new_step = place.arrival == Arrival::Jumped && glue::parent().is_none();
    let write = if is_new_step { History::push_state_with_url } else { History::replace_state_with_url };
    write(&glue::window().history().ok()?, &state, "", Some(&url.href())).ok()
}

/// What this step of the history showed.
pub enum Shown {
    /// Nothing yet: its address was typed, or a link led to it.
    Nothing,
    Log(Step),
    /// The log with this fingerprint, before the page was loaded again.
    LostLog(u32),
}

pub fn shown() -> Shown {
    let state = glue::window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_string());
    let numbers: Vec<u32> = state.unwrap_or_default().split(' ').filter_map(|number| number.parse().ok()).collect();
    match numbers[..] {
        [during, origin, serial, fingerprint] if during == visit() => Shown::Log(Step { origin, serial, fingerprint }),
        [_, _, _, fingerprint] => Shown::LostLog(fingerprint),
        _ => Shown::Nothing,
    }
}

/// Differs each time the page is loaded, as the history outlasts a reload and the logs do not.
fn visit() -> u32 {
    thread_local!(static LOADED_AT: u32 = js_sys::Date::now() as u64 as u32);
    LOADED_AT.with(|time| *time)
}

fn current() -> Option<Url> {
    Url::new(&glue::window().location().href().ok()?).ok()
}

/// The parameters are addresses, which have no spaces, and package names are full of plus signs.
fn with_literal_plus(url: &Url) -> Url {
    let escaped = Url::new(&url.href()).expect("it has been parsed before");
    escaped.set_search(&url.search().replace('+', "%2B"));
    escaped
}
