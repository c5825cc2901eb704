//! Turns whatever a reader or a script hands over into something that the worker can read.

use std::time::Duration;

use buildfold_www::protocol::Source;
use buildfold_www::text_blob;
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    AbortSignal, Blob, File, FileList, ReadableStream, ReferrerPolicy, RequestCredentials, RequestInit, RequestMode,
    Response, Url,
};

use crate::glue;

/// To tell a file's size, a browser stops the page and asks the disk.
const FILES_BETWEEN_PAUSES: usize = 150;

/// Why a source cannot be read.
#[derive(Clone, PartialEq)]
pub struct Failure {
    pub message: String,
    /// An address that the reader may be able to download from, and then drop the file.
    pub download: Option<String>,
}

/// Each source, with its Blob or ReadableStream.
pub type Sources = Vec<(Source, JsValue)>;

/// What to call a source before it has been fetched.
pub fn name(source: &JsValue) -> String {
    let is_list = source.is_instance_of::<FileList>() || Array::is_array(source);
    let first = if is_list { Array::from(source).get(0) } else { source.clone() }.dyn_into::<File>().ok();
    let address = source.dyn_ref::<Url>().map(Url::href).or_else(|| source.dyn_ref::<Response>().map(Response::url));
    let last_segment = |url: Url| {
        let segment = url
            .pathname()
            .rsplit('/')
            .find(|segment| !segment.is_empty())
            .map(String::from)
            .unwrap_or_else(|| url.host());
        js_sys::decode_uri_component(&segment).map_or(segment, Into::into)
    };
    let in_address = address.and_then(|address| Url::new(&address).ok()).and_then(|url| match &*url.protocol() {
        "http:" | "https:" => Some(last_segment(url)),
        // A blob's address has no name in it, unless one was put after its `#`.
        _ => js_sys::decode_uri_component(url.hash().get(1..)?).ok().map(Into::into),
    });
    first.map(|file| path(&file)).or(in_address).unwrap_or_else(|| "the log".into())
}

/// A file's name, after its folders if one of them was picked.
fn path(file: &File) -> String {
    let path = js_sys::Reflect::get(file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
    path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name())
}

/// `on_fetched` is shown the response for an address, before any of it is read.
pub async fn resolve(
    source: &JsValue,
    signal: &AbortSignal,
    on_fetched: impl FnOnce(&Response),
) -> Result<Sources, Failure> {
    if source.is_instance_of::<FileList>() || Array::is_array(source) {
        let files = Array::from(source);
        if files.length() == 0 {
            return Err(Failure { message: "there are no files in it".into(), download: None });
        }
        let mut sources = Vec::new();
        for file in files {
            sources.push(local(&file)?);
            if sources.len() % FILES_BETWEEN_PAUSES == 0 {
                yew::platform::time::sleep(Duration::ZERO).await;
            }
        }
        return Ok(sources);
    }
    let response = match source.dyn_ref::<Url>() {
        Some(url) => fetch(url, signal).await?,
        None if source.is_instance_of::<Response>() => source.clone().unchecked_into(),
        None => return Ok(vec![local(source)?]),
    };
    // A redirect may lead to a signed address, which must not end up in links.
    let url =
        Some(source.dyn_ref::<Url>().map_or_else(|| response.url(), Url::href)).filter(|url| url.starts_with("http"));
    if !response.ok() {
        let status = format!("{} {}", response.status(), response.status_text());
        let download = url.filter(|_| matches!(response.status(), 401 | 403));
        return Err(Failure { message: format!("the server answered {}", status.trim()), download });
    }
    if source.is_instance_of::<Url>() && url.is_some() {
        on_fetched(&response);
    }
    let size = response.headers().get("content-length").ok().flatten().and_then(|length| length.parse().ok());
    // A Blob's own address leads back to it, which spares copying it through the page.
    let blob = match response.url().starts_with("blob:").then(|| response.blob()) {
        Some(Ok(blob)) => blob.await.ok(),
        _ => None,
    };
    let body = blob.or_else(|| response.body().map(Into::into)).unwrap_or_else(|| text_blob(&"".into()));
    let notices = Vec::from_iter(is_part(&response).then(|| "the server sent only a part of the log".into()));
    Ok(vec![(Source { name: name(source), size, url, notices, ..Source::default() }, body)])
}

/// An answer with a range may still have all of the file, but another site shows its range only if it chooses to.
fn is_part(response: &Response) -> bool {
    const PARTIAL_CONTENT: u16 = 206;
    let is_whole = || {
        let range = response.headers().get("content-range").ok()??;
        let (last, length) = range.strip_prefix("bytes 0-")?.split_once('/')?;
        Some(last.parse::<u64>().ok()? + 1 == length.parse::<u64>().ok()?)
    };
    response.status() == PARTIAL_CONTENT && is_whole() != Some(true)
}

fn local(source: &JsValue) -> Result<(Source, JsValue), Failure> {
    let body = if source.is_string() { text_blob(source) } else { source.clone() };
    let size = body.dyn_ref::<Blob>().map(|blob| blob.size() as u64);
    if size.is_none() && !body.is_instance_of::<ReadableStream>() {
        let message = "a source must be a File, Blob, URL object, Response, ReadableStream or text".into();
        return Err(Failure { message, download: None });
    }
    Ok((Source { name: name(source), size, ..Source::default() }, body))
}

pub async fn fetch(url: &Url, signal: &AbortSignal) -> Result<Response, Failure> {
    let is_web = matches!(&*url.protocol(), "http:" | "https:");
    if !is_web && !matches!(&*url.protocol(), "blob:" | "data:") {
        return Err(Failure { message: "only http and https addresses can be loaded".into(), download: None });
    }
    let request = RequestInit::new();
    request.set_credentials(RequestCredentials::SameOrigin);
    request.set_referrer_policy(ReferrerPolicy::NoReferrer);
    request.set_signal(Some(signal));
    match glue::window().fetch_with_str_and_init(&url.href(), &request).await {
        Ok(response) => Ok(response.unchecked_into()),
        Err(_) => Err(Failure { message: why_not(url, request).await.into(), download: is_web.then(|| url.href()) }),
    }
}

/// A browser does not say why a request failed.
async fn why_not(url: &Url, request: RequestInit) -> &'static str {
    let location = glue::window().location();
    if !url.username().is_empty() {
        return "a browser does not fetch an address with a user name or password in it";
    }
    if url.protocol() == "http:" && location.protocol().is_ok_and(|own| own == "https:") {
        return "a page served over https may not fetch from http";
    }
    // Such a request gets no answer that can be read, but it fails only if there is none.
    request.set_method("HEAD");
    request.set_mode(RequestMode::NoCors);
    let is_other_site = location.origin().is_ok_and(|own| own != url.origin());
    if is_other_site && glue::window().fetch_with_str_and_init(&url.href(), &request).await.is_ok() {
        "its server does not let other sites read it (CORS)"
    } else {
        "the server could not be reached"
    }
}

/// Reads an address as a link on this page would.
pub fn url(address: &str) -> Result<Url, String> {
    let base = glue::document().base_uri().ok().flatten().unwrap_or_default();
    Url::new_with_base(address, &base).map_err(|_| format!("{address:?} is not an address"))
}
