//! The errors and warnings, with repeats grouped.

use buildfold_core::Quote;
use buildfold_core::report::share::Target;
use buildfold_core::report::wording::grouped;
use buildfold_core::view::{Action, Group};
use yew::prelude::*;

use crate::parts::{button, link_button};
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
    let linked = |entry: Html, line: u32| html! { <div class="linked">{ entry }{ link_button("this problem", Target::Lines(line, line), send) }</div> };
    let member = |quote: &Quote| {
        let entry = html! {
            <button type="button" class="entry member" title={quote.text.clone()} onclick={acting(send, Action::GoToLines(quote.line, quote.line))}>
                <span class="dim">{ grouped(quote.line) }</span><span class="name">{ &quote.text }</span>
            </button>
        };
        linked(entry, quote.line)
    };
    html! {
        if let [only] = &group.first[..] {
            { linked(html! { <button type="button" class="entry problem" onclick={acting(send, Action::NextInGroup(index))}>{ label }</button> }, only.line) }
        } else {
            <details>
                <summary class="entry problem">{ label }<span class="times">{ format!("×{}", grouped(group.count)) }</span></summary>
                { for group.first.iter().map(member) }
                if group.count as usize > group.first.len() {
                    <div class="entry stepper">
                        { button(format!("Go to the next of {}", grouped(group.count)), "link", acting(send, Action::NextInGroup(index))) }
                        { "·" }{ button("previous", "link", acting(send, Action::PreviousInGroup(index))) }
                    </div>
                }
            </details>
        }
    }
}
