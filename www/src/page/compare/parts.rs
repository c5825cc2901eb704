//! What the tables of a comparison have in common.

use buildfold_core::compare::{Mark, Piece};
use buildfold_core::view::Action;
use yew::prelude::*;

use crate::parts::button;
use crate::state::{Send, acting};

/// `mention` is the text in the line that the link is about.
pub fn line_link(label: String, line: u32, mention: Option<String>, send: &Send) -> Html {
    button(label, "link", acting(send, Action::GoToText(line, mention.unwrap_or_default())))
}

pub fn marked(pieces: &[Piece]) -> Html {
    let piece = |piece: &Piece| match piece.mark {
        Mark::Same => html! { { piece.text } },
        Mark::Gone => html! { <del>{ piece.text }</del> },
        Mark::New => html! { <ins>{ piece.text }</ins> },
    };
    pieces.iter().map(piece).collect()
}

pub fn column_heads(first: &'static str) -> Html {
    html! { <tr><th ~style="width:44%">{ first }</th><th>{ "Baseline" }</th><th>{ "This build" }</th></tr> }
}
