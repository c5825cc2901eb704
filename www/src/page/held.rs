//! What an exported page says, in its element's attributes, about the logs that it holds.

use buildfold_core::report::share::FormatOrigin;
use buildfold_www::protocol::{FormatFile, Source};
use js_sys::{Array, JSON};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// What is known of a source before it is read.
#[derive(Default)]
pub struct Known {
    is_held: bool,
    notices: Vec<String>,
    /// Those of each log of a batch.
    own_notices: Vec<Vec<String>>,
    masked: u32,
    pub name: Option<String>,
    /// What the address bar calls it.
    pub parameter: Option<String>,
}

impl Known {
    pub fn of_log(host: &HtmlElement) -> Self {
        let files = list(host, "data-files");
        Self {
            name: host.get_attribute("data-name"),
            own_notices: files.iter().map(|file| strings(&Array::from(&Array::from(&file).get(2)))).collect(),
            ..Self::of(host, "data-notices")
        }
    }

    pub fn of_baseline(host: &HtmlElement) -> Self {
        Self::of(host, "data-baseline-notices")
    }

    pub fn add_to(&self, mut sources: Vec<Source>) -> Vec<Source> {
        for (index, source) in sources.iter_mut().enumerate() {
            (source.is_text, source.masked) = (self.is_held, self.masked);
            source.parameter.clone_from(&self.parameter);
            source.own_notices = self.own_notices.get(index).cloned().unwrap_or_default();
        }
        if let Some(first) = sources.first_mut() {
            first.notices.extend_from_slice(&self.notices);
        }
        sources
    }

    fn of(host: &HtmlElement, notices: &str) -> Self {
        let masked = host.get_attribute("data-masked").and_then(|count| count.parse().ok()).unwrap_or(0);
        Self { is_held: true, notices: texts(host, notices), masked, ..Self::default() }
    }
}

pub fn formats(host: &HtmlElement) -> impl Iterator<Item = FormatFile> {
    let file = |text| FormatFile { name: "in this page".into(), text: Ok(text), origin: FormatOrigin::Page };
    texts(host, "data-formats").into_iter().map(file)
}

/// The strings of the JSON array in an attribute.
fn texts(host: &HtmlElement, attribute: &str) -> Vec<String> {
    strings(&list(host, attribute))
}

fn list(host: &HtmlElement, attribute: &str) -> Array {
    host.get_attribute(attribute).and_then(|json| JSON::parse(&json).ok()?.dyn_into().ok()).unwrap_or_default()
}

fn strings(list: &Array) -> Vec<String> {
    list.iter().filter_map(|text| text.as_string()).collect()
}
