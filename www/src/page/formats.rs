//! Users' formats: those that the reader dropped, which are remembered, and those at an address.

use buildfold_core::MAX_FORMAT_BYTES;
use buildfold_core::report::share::FormatOrigin;
use buildfold_www::protocol::FormatFile;
use js_sys::{Array, JSON, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AbortSignal, Blob, File, Response, Url};

use crate::{glue, source};

/// Stored by users: a JSON array of objects with `name`, `file` and `text`. A field may be added, but none renamed.
const KEY: &str = "buildfold.formats";

#[derive(Clone, PartialEq)]
pub struct Remembered {
    /// The name that it gives itself.
    pub name: String,
    pub file: String,
    pub text: String,
}

impl Remembered {
    pub fn load() -> Vec<Self> {
        let stored = glue::window().local_storage().ok().flatten().and_then(|storage| storage.get_item(KEY).ok()?);
        let list = stored.and_then(|json| JSON::parse(&json).ok()?.dyn_into::<Array>().ok()).unwrap_or_default();
        let read = |entry: JsValue| {
            let field = |name: &str| Reflect::get(&entry, &name.into()).ok()?.as_string();
            Some(Self { name: field("name")?, file: field("file")?, text: field("text")? })
        };
        list.iter().filter_map(read).collect()
    }

    /// Returns whether they will be remembered.
    pub fn save(all: &[Self]) -> bool {
        let entry = |format: &Self| {
            let entry = Object::new();
            for (key, value) in [("name", &format.name), ("file", &format.file), ("text", &format.text)] {
                Reflect::set(&entry, &key.into(), &value.into()).ok();
            }
            JsValue::from(entry)
        };
        let json = JSON::stringify(&all.iter().map(entry).collect::<Array>().into()).map_or_default(String::from);
        glue::window().local_storage().ok().flatten().is_some_and(|storage| storage.set_item(KEY, &json).is_ok())
    }

    pub fn to_file(&self) -> FormatFile {
        FormatFile { name: self.file.clone(), text: Ok(self.text.clone()), origin: FormatOrigin::Elsewhere }
    }
}

/// Parts what was dropped or picked into the formats, and the rest if there is any.
pub fn split(source: JsValue) -> (Vec<File>, Option<JsValue>) {
    let Some(files) = source.dyn_ref::<Array>() else { return (Vec::new(), Some(source)) };
    // One that lies in a folder was not chosen by the reader.
    let is_format = |file: &JsValue| {
        let name = source::name(file).to_ascii_lowercase();
        file.is_instance_of::<File>() && name.ends_with(".toml") && !name.contains('/')
    };
    let (formats, logs): (Vec<_>, Vec<_>) = files.iter().partition(is_format);
    let logs = (!logs.is_empty() || formats.is_empty()).then(|| logs.iter().collect::<Array>().into());
    (formats.into_iter().map(JsCast::unchecked_into).collect(), logs)
}

pub async fn read(file: &File) -> FormatFile {
    FormatFile { name: file.name(), text: text_of(file).await, origin: FormatOrigin::Elsewhere }
}

/// The log waits for its formats, but not for long.
pub async fn fetch(url: &Url) -> FormatFile {
    const PATIENCE_SECONDS: u32 = 10;
    let signal = &AbortSignal::timeout_with_u32(PATIENCE_SECONDS * 1000);
    let text = async {
        let response: Response = source::fetch(url, signal).await.map_err(|failure| failure.message)?;
        if !response.ok() {
            return Err(format!("the server answered {}", response.status()));
        }
        let blob = async { response.blob()?.await }.await.map_err(|_| "the connection broke off")?;
        text_of(blob.unchecked_ref()).await
    };
    let origin =
        if url.protocol().starts_with("http") { FormatOrigin::Address(url.href()) } else { FormatOrigin::Elsewhere };
    let late =
        |reason| if signal.aborted() { format!("it did not come within {PATIENCE_SECONDS} seconds") } else { reason };
    FormatFile { name: source::name(url), text: text.await.map_err(late), origin }
}

/// One byte past the limit is enough to refuse a file.
async fn text_of(blob: &Blob) -> Result<String, String> {
    let start = blob.slice_with_i32_and_i32(0, MAX_FORMAT_BYTES as i32 + 1);
    let text = async { start?.text().await }.await;
    text.ok().and_then(|text| text.as_string()).ok_or_else(|| "it cannot be read".into())
}
