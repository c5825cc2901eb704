//! The empty page.

use buildfold_www::protocol::Sample;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::parts::button;
use crate::source;
use crate::state::{Message, Pick, Send, maybe, on};

/// Each sample's button, what it shows, and a glimpse of that.
const SAMPLES: [(Sample, &str, &str, &str); 3] = [
    (
        Sample::Failure,
        "Try a sample",
        "It opens at what broke, with the rest folded away.",
        "pass.cpp:4: 'uint32_t' was not declared",
    ),
    (Sample::Baseline, "Try a comparison", "It says what changed since the last good build.", "gcc 12.1.0 → 12.2.0"),
    (Sample::Batch, "Try a whole rebuild", "It sorts many logs by cause.", "9 of 13 failed · 3 causes"),
];

pub fn view(send: &Send) -> Html {
    let sample = |(sample, label, about, glimpse): (Sample, &'static str, &'static str, &'static str)| {
        html! {
            <div class="sample">
                <code>{ glimpse }</code><span>{ about }</span>{ button(label, "link", on(send, move || Message::Try(sample))) }
            </div>
        }
    };
    html! {
        <main class="welcome">
            <div class="target">
                <h2>{ "Drop a build log here" }</h2>
                <p>{ "Or a folder or archive of them. Nothing is uploaded: they are read in this browser." }</p>
                <div class="choices">
                    { button("Pick a file…", "primary", on(send, || Message::PickFile(Pick::Logs))) }
                    { button("Pick a folder…", "", on(send, || Message::PickFile(Pick::Folder))) }
                    { address(send) }
                </div>
            </div>
            <div class="samples">{ for SAMPLES.map(sample) }</div>
            <p class="dim">
                { "Reads sbuild, pbuilder, OBS, mock, rpmbuild, BitBake, Buildroot, Portage, makepkg, Nix and Docker; GitHub Actions, \
                   GitLab, Jenkins and other CI services; and the compilers and test runners inside them. Plain, compressed or pasted." }
            </p>
        </main>
    }
}

fn address(send: &Send) -> Html {
    let onkeydown = maybe(send, |event: KeyboardEvent| {
        let typed = event.target_unchecked_into::<HtmlInputElement>().value();
        let address = Some(typed.trim()).filter(|address| event.key() == "Enter" && !address.is_empty())?;
        Some(source::url(address).map_or_else(Message::failure, |url| Message::Replace(url.into())))
    });
    html! {
        <input type="text" inputmode="url" enterkeyhint="go" spellcheck="false" aria-label="Address of a log"
            placeholder="or a log's address, then Enter" {onkeydown} />
    }
}
