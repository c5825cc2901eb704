//! Small pieces that several parts of the page draw.

use buildfold_core::Outcome;
use buildfold_core::report::inert;
use buildfold_core::report::share::Target;
use buildfold_core::report::wording::{counted, grouped};
use buildfold_core::view::Header;
use buildfold_www::protocol::Purpose;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::state::{Send, sharing};

pub fn status(status: Outcome) -> Html {
    html! { <span class={classes!("status", status.class())} role="img" aria-label={status.label()}>{ status.sign() }</span> }
}

/// A phase's errors, warnings and search hits, each with a sign of its own.
pub fn counts(header: &Header) -> Html {
    let counts =
        [(header.errors.into(), "error", "●"), (header.warnings.into(), "warning", "▲"), (header.hits, "hit", "")];
    let count = |(count, noun, sign): (u64, &'static str, &str)| {
        let label = counted(count, noun);
        html! { <span class={classes!("count", noun)} role="img" aria-label={label.clone()} title={label}>{ sign }{ grouped(count) }</span> }
    };
    counts.into_iter().filter(|(count, ..)| *count > 0).map(count).collect()
}

pub fn button(label: impl Into<AttrValue>, class: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {class} {onclick}>{ label.into() }</button> }
}

/// Whoever made the link wrote it, so it must not pass for the viewer's words or the log's.
pub fn senders_note(note: &str) -> Html {
    html! { <p class="senders-note" role="note"><strong>{ "The sender of this link wrote:" }</strong>{ " " }<q><bdi>{ inert(note).into_owned() }</bdi></q></p> }
}

/// A link to another site, which learns nothing of this page.
pub fn outward_link(address: &str, label: String) -> Html {
    html! { <a href={address.to_owned()} target="_blank" rel="noopener noreferrer">{ label }</a> }
}

/// Strokes on a square of 16; fonts lack too many of the signs.
pub mod icon {
    pub const CLOSE: &str = "M4 4l8 8M12 4l-8 8";
    pub const UP: &str = "M4 10l4-4 4 4";
    pub const DOWN: &str = "M4 6l4 4 4-4";
    pub const COPY: &str = "M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1";
    pub const DOWNLOAD: &str = "M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10";
    pub const FOLD: &str = "M4.5 2.5L8 6l3.5-3.5M4.5 13.5L8 10l3.5 3.5";
    pub const UNFOLD: &str = "M4.5 6L8 2.5 11.5 6M4.5 10L8 13.5l3.5-3.5";
    pub const COMPARE: &str = "M3 5.5h10M10.5 3L13 5.5 10.5 8M13 10.5H3M5.5 8L3 10.5 5.5 13";
    pub const LIST: &str = "M4 4.5h5M7 8h5M7 11.5h5";
    pub const LINK: &str = "M6 10l4-4M7 4.5l1-1a3 3 0 014.5 4.5l-1 1M9 11.5l-1 1A3 3 0 013.5 8l1-1";
}

/// A button that shows an [`icon`], and says what it does in its name and tooltip.
pub fn icon_button(strokes: &'static str, label: impl Into<AttrValue>, onclick: Callback<MouseEvent>) -> Html {
    let label = label.into();
    html! {
        <button type="button" class="icon" aria-label={label.clone()} title={label} {onclick}>
            <svg viewBox="0 0 16 16" aria-hidden="true"><path d={strokes} /></svg>
        </button>
    }
}

/// Copies a link to `target`, which is `what`.
pub fn link_button(what: &str, target: Target, send: &Send) -> Html {
    icon_button(icon::LINK, format!("Copy link to {what}"), sharing(send, target, Purpose::QuickLink))
}

pub fn toggle(text: &'static str, label: &'static str, is_on: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="toggle" aria-pressed={is_on.to_string()} title={label} {onclick}>{ text }</button> }
}

/// A drop-down list, which reports the index that was picked.
pub fn choice(label: &'static str, options: &[&'static str], chosen: Option<usize>, on_pick: Callback<usize>) -> Html {
    html! { <Choice {label} options={options.to_vec()} {chosen} {on_pick} /> }
}

#[derive(Properties, PartialEq)]
struct ChoiceProps {
    label: &'static str,
    options: Vec<&'static str>,
    chosen: Option<usize>,
    on_pick: Callback<usize>,
}

/// Once a reader has used a list, its `selected` attributes no longer move it.
#[function_component]
fn Choice(props: &ChoiceProps) -> Html {
    let select = use_node_ref();
    use_effect_with((select.clone(), props.chosen, props.options.len()), |(select, chosen, _)| {
        if let Some(select) = select.cast::<HtmlSelectElement>() {
            select.set_selected_index(chosen.unwrap_or(0) as i32);
        }
    });
    let onchange = props
        .on_pick
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    html! { <select ref={select} aria-label={props.label} {onchange}>{ for props.options.iter().map(|text| html! { <option key={*text}>{ *text }</option> }) }</select> }
}
