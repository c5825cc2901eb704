//! The errors and warnings, with repeats grouped.

use buildfold_core::summary::Quote;
use buildfold_core::view::{Action, Group};
use buildfold_core::wording::grouped;
use yew::prelude::*;

use crate::parts::button;
use crate::state::{Send, acting};

pub fn view(groups: &[Group], send: &Send) -> Html {
    if groups.is_empty() {
        return super::nothing("No errors or warnings.");
    }
    (0..).zip(groups).map(|(index, group)| view_group(index, group, send)).collect()
}

fn view_group(index: u32, group: &Group, send: &Send) -> Html {
    let (class, sign, kind) =
        if group.is_error { ("status error", "●", "Error") } else { ("status warning", "▲", "Warning") };
    let label = html! {<>
        <span {class} role="img" aria-label={kind}>{ sign }</span>
        <span class="grow label" title={group.label.clone()}>{ &group.label }</span>
    </>};
    let member = |quote: &Quote| {
        html! {
            <button type="button" class="entry member" title={quote.text.clone()} onclick={acting(send, Action::GoToLines(quote.line, quote.line))}>
                <span class="dim">{ grouped(quote.line) }</span><span class="name">{ &quote.text }</span>
            </button>
        }
    };
    html! {
        if group.count == 1 {
            <button type="button" class="entry problem" onclick={acting(send, Action::NextInGroup(index))}>{ label }</button>
        } else {
            <details>
                <summary class="entry problem">{ label }<span class="times">{ format!("×{}", grouped(group.count)) }</span></summary>
                { for group.first.iter().map(member) }
                if group.count as usize > group.first.len() {
                    { button(format!("Go to the next of {}", grouped(group.count)), "entry member link", acting(send, Action::NextInGroup(index))) }
                }
            </details>
        }
    }
}
