//! The dialog that shows a link or a report before it leaves.

use buildfold_core::report::link::{Link, MAX_NOTE_CHARS};
use buildfold_core::report::share::{Draft, SAFE_LINK_CHARS};
use buildfold_core::report::wording::counted;
use buildfold_www::protocol::{Purpose, Sharing};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::parts::button;
use crate::shared::Shared;
use crate::state::{Message, Send, on};

const LOOPBACK: [&str; 2] = ["http://127.0.0.1", "http://localhost"];

#[derive(Properties, PartialEq)]
pub struct Props {
    pub sharing: Sharing,
    pub draft: Shared<Draft>,
    pub send: Send,
}

#[function_component]
pub fn Share(Props { sharing, draft, send }: &Props) -> Html {
    let note = use_state(String::new);
    let typed = note.clone();
    let oninput = move |event: InputEvent| typed.set(event.target_unchecked_into::<HtmlInputElement>().value());
    let (target, is_masked) = (sharing.target, sharing.is_masked);
    let is_report = sharing.purpose == Purpose::Report || draft.link.is_none();
    let purpose = if is_report { Purpose::Report } else { Purpose::Link };
    let tab = |label: &'static str, own: Purpose| {
        html! {
            <button type="button" role="tab" aria-selected={(own == purpose).to_string()} onclick={on(send, move || Message::Share(target, own, is_masked))}>
                { label }
            </button>
        }
    };
    let link = draft.link.as_ref().map(|link| if is_report { link.clone() } else { with_note(link, &note) });
    let text = link.clone().filter(|_| !is_report).unwrap_or_else(|| draft.report.clone());
    let copied = text.clone();
    html! {
        <div class="share">
            if draft.link.is_some() {
                <div class="tabs" role="tablist">{ tab("Link", Purpose::Link) }{ tab("Bug report", Purpose::Report) }</div>
            } else {
                <p>{ "Others cannot open a link to this page, and it names no public viewer. Send this text instead." }</p>
            }
            if draft.link.as_ref().is_some_and(|link| LOOPBACK.iter().any(|start| link.starts_with(start))) {
                <p class="dim">{ "This viewer runs on your own machine, so its links open only there." }</p>
            }
            if draft.withholds_address {
                <p role="note">{ "The log's address holds credentials or a signed token, so it is left out." }</p>
            }
            if !is_report {
                <input type="text" class="with-note" value={(*note).clone()} maxlength={MAX_NOTE_CHARS.to_string()} aria-label="Note"
                    placeholder="Add a note, which shows beside the marked lines" {oninput} />
            }
            <textarea readonly=true aria-label={if is_report { "Bug report" } else { "Link" }} rows={if is_report { "16" } else { "3" }} value={text} />
            { link.as_ref().map(|link| about_link(link, draft, is_report)) }
            <footer>
                if is_report || draft.carried.is_some() {
                    <label>
                        <input type="checkbox" checked={is_masked} onchange={on(send, move || Message::Share(target, purpose, !is_masked))} />
                        { " Mask tokens, passwords and keys" }
                        if is_masked { <span class="dim">{ format!(" · {} found", draft.masked) }</span> }
                    </label>
                } else {
                    <span />
                }
                { button(if is_report { "Copy report" } else { "Copy link" }, "primary", on(send, move || Message::CopyText(copied.clone()))) }
            </footer>
        </div>
    }
}

fn with_note(link: &str, note: &str) -> String {
    match link.split_once('#').filter(|_| !note.trim().is_empty()) {
        Some((page, fragment)) => {
            format!("{page}#{}", Link { note: Some(note.trim().into()), ..Link::parse(fragment) })
        }
        None => link.into(),
    }
}

fn about_link(link: &str, draft: &Draft, is_report: bool) -> Html {
    let length = counted(link.len() as u64, "character");
    let warnings = [
        (link.len() > SAFE_LINK_CHARS, " Some mail and chat programs cut a link this long."),
        (draft.is_shortened, " The section is too long for a link, so its end is left out."),
    ];
    let warnings: String = warnings.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect();
    match &draft.carried {
        None => {
            html! { <p class="dim">{ format!("The link has {length}. It names where the log is, and carries none of its text.") }</p> }
        }
        Some(carried) => html! {
            <details open={!is_report}>
                <summary><span>{ format!("The link has {length}. It carries this text after its #, which no server sees.{warnings}") }</span></summary>
                <pre tabindex="0">{ carried }</pre>
            </details>
        },
    }
}
