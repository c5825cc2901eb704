//! Text that leaves the page: copied, or saved as a file.

use std::time::Duration;

use buildfold_core::report::share::{Draft, Target};
use buildfold_core::view::Extent;
use buildfold_www::protocol::{Addresses, BatchText, Purpose, Refusal, Request, Sharing};
use buildfold_www::thrown_message;
use js_sys::{Array, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::future_to_promise;
use web_sys::{Blob, HtmlAnchorElement, Url};

use super::App;
use crate::shared::Shared;
use crate::state::{Dialog, Message};
use crate::{address, client, glue};

impl App {
    pub(super) fn copy(&self, extent: Extent) {
        self.copy_answer(Request::Text(extent), "Copied");
    }

    fn copy_answer(&self, request: Request, confirmation: &'static str) {
        let text = self.client.0.ask(request, Vec::new());
        self.copy_text(&future_to_promise(async { text.await.map_err(client::thrown) }), confirmation);
    }

    pub(super) fn copy_chosen(&self) {
        let frame = &self.state.frame;
        let chosen = self.root.cast().and_then(|root| crate::pane::chosen(&root, frame));
        self.copy(chosen.unwrap_or(Extent::Phase(frame.current_phase())));
    }

    pub(super) fn copy_text(&self, text: &Promise, confirmation: &'static str) {
        let (copied, send) = (glue::copy(text), self.send.clone());
        yew::platform::spawn_local(async move {
            send.emit(match copied.await {
                Ok(_) => Message::Toast(confirmation.into()),
                Err(thrown) => Message::failure(format!("cannot copy: {}", thrown_message(&thrown))),
            });
        });
    }

    pub(super) fn share(&self, target: Target, purpose: Purpose, is_masked: bool) {
        self.client.tell(Request::Share(Sharing { target, purpose, is_masked, addresses: self.addresses() }));
    }

    pub(super) fn share_batch(&self, text: BatchText) {
        let confirmation = match (&text, &self.state.batch) {
            (BatchText::Csv, Some(batch)) => {
                return self.save(Request::ShareBatch(text), Some(format!("{}.csv", batch.name)));
            }
            (BatchText::Link(..), _) => "Link copied",
            _ => "Report copied",
        };
        self.copy_answer(Request::ShareBatch(text), confirmation);
    }

    pub(super) fn addresses(&self) -> Addresses {
        let own = address::own().filter(|_| self.is_page());
        let holder = own.as_ref().filter(|_| self.holds_log).map(Url::href);
        let own_viewer = own.filter(|_| !self.host.has_attribute("holds-log")).map(|url| {
            for name in ["log", "baseline", "format"] {
                url.search_params().delete(name);
            }
            url.href()
        });
        let named = self.host.get_attribute("viewer").and_then(|address| crate::source::url(&address).ok());
        let named = named
            .filter(|url| url.protocol().starts_with("http"))
            .map(|url| url.href().split('#').next().unwrap_or_default().into());
        Addresses {
            viewer: named.or(own_viewer).or_else(glue::site),
            holder,
            host: glue::window().location().href().ok(),
        }
    }

    /// A link hides the text that it carries, so that is shown first. A report shows its own.
    pub(super) fn take_draft(&mut self, sharing: Sharing, draft: Draft) {
        match &draft.link {
            Some(link) if sharing.purpose == Purpose::QuickLink && draft.carried.is_none() => {
                self.copy_text(&Promise::resolve(&JsValue::from(link)), "Link copied");
            }
            _ if sharing.purpose == Purpose::QuickReport => {
                self.copy_text(&Promise::resolve(&JsValue::from(&draft.report)), "Report copied");
            }
            _ => self.state.dialog = Some(Dialog::Share(sharing, Shared::new(draft))),
        }
    }

    /// Saves part of the text under a name, or else the original file.
    pub(super) fn download(&self, part: Option<(Extent, String)>) {
        let (request, name) =
            part.map_or((Request::Original, None), |(extent, name)| (Request::Text(extent), Some(name)));
        self.save(request, name);
    }

    fn save(&self, request: Request, name: Option<String>) {
        let (contents, send) = (self.client.0.ask(request, Vec::new()), self.send.clone());
        yew::platform::spawn_local(async move {
            match contents.await {
                Ok(contents) => drop(save(&contents, name).await),
                Err(Refusal::Failed(reason)) => send.emit(Message::failure(format!("cannot download: {reason}"))),
                Err(Refusal::Superseded) => {}
            }
        });
    }
}

async fn save(contents: &JsValue, name: Option<String>) -> Result<(), JsValue> {
    const KEPT_FOR: Duration = Duration::from_secs(60);
    let url = Url::create_object_url_with_blob(&Blob::new_with_blob_sequence(&Array::of1(contents))?)?;
    let anchor: HtmlAnchorElement = glue::document().create_element("a")?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(&name.unwrap_or_else(|| crate::source::name(contents)));
    anchor.click();
    yew::platform::time::sleep(KEPT_FOR).await;
    Url::revoke_object_url(&url)
}
