//! What changed since the baseline: the leading changes, what was installed, what configure saw, the phases, and the new lines.

mod beside;
mod parts;
mod phases;

use beside::Opener;
use buildfold_core::compare::{self, Change, Relevance, Subject, pick_out};
use buildfold_core::report::wording::{counted, grouped, sentence};
use buildfold_core::view::{Action, Filter};
use buildfold_www::protocol::{Contrast, Document, Request};
use parts::{column_heads, line_link, marked};
use yew::prelude::*;

use crate::client::Client;
use crate::parts::{button, status};
use crate::shared::Shared;
use crate::state::{Send, acting, telling};

/// A longer table shows the rest on a click.
const FIRST_ROWS: usize = 12;

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub contrast: Shared<Contrast>,
    pub document: Shared<Document>,
    /// While it is hidden it keeps its place, for Back to return to.
    pub is_shown: bool,
    pub client: Shared<Client>,
    pub send: Send,
}

#[function_component]
pub fn Comparison(props: &Props) -> Html {
    let Props { contrast, is_shown, send, .. } = props;
    let opener = Opener { open: use_state(|| None), comparison: props.clone() };
    let found = &contrast.comparison;
    let unchanged = |is_empty: bool, text: &'static str| is_empty.then(|| html! { <p class="dim">{ text }</p> });
    let subsection = |title: &'static str, list: &[Change]| {
        (!list.is_empty()).then(|| html! {<><h4>{ title }</h4>{ changes("Name", list, send) }</>})
    };
    html! {
        <main class="contrast" tabindex="0" aria-label="Comparison" inert={!is_shown}>
            <header>
                <h2>{ "Changes since " }{ status(contrast.outcome) }{ " " }{ &contrast.baseline }</h2>
                { button("Swap", "", telling(send, Request::Swap)) }
                { button("Stop comparing", "", telling(send, Request::DropBaseline)) }
            </header>
            if found.unrelated { <div class="notice" role="note">{ "These logs seem to be unrelated: they build different things." }</div> }
            { for found.notices.iter().map(|notice| html! { <div class="notice" role="note">{ sentence(notice) }</div> }) }
            if found.swapped {
                <div class="notice" role="note">
                    <span>{ "The baseline failed and this build did not, so the logs may be swapped." }</span>
                    { button("Swap them back", "link", telling(send, Request::Swap)) }
                </div>
            }
            { leading(found, send) }
            if !found.new_failures.is_empty() || found.old_failures > 0 {
                <h3>{ "Tests that did not fail before" }</h3>
                { unchanged(found.new_failures.is_empty(), "None: each failed test also failed in the baseline.") }
                { for found.new_failures.iter().map(|test| html! {
                    <p>{ button(test.name.clone(), "link", acting(send, Action::GoToLines(test.first_line, test.last_line))) }{ " " }<span class="dim">{ &test.message }</span></p>
                }) }
            }
            <h3>{ "What was installed" }</h3>
            { unchanged(found.dependencies.is_empty(), "No dependency changed, as far as the logs show.") }
            { changes("Package", &found.dependencies, send) }
            { subsection("Environment", &found.environment) }
            { subsection("Compiler flags", &found.flags) }
            <h3>{ "What configure saw" }</h3>
            { unchanged(found.checks.is_empty(), "No check gave another answer.") }
            { changes("Check", &found.checks, send) }
            <h3>{ "Phases" }</h3>
            { unchanged(found.phases.is_empty(), "No phases to compare.") }
            { phases::view(&found.phases, &opener) }
            if contrast.omitted > 0 { <p class="dim">{ format!("{} more rows are left out; buildfold compare --json lists them.", grouped(contrast.omitted as u64)) }</p> }
            <h3>{ "New lines" }</h3>
            <p>
                { format!("{} that the baseline never printed. ", counted(contrast.new_lines, "line")) }
                { button("Show only these in the log", "link", acting(send, Action::Filter(Filter::New))) }{ " · " }
                { opener.button("Show the whole logs side by side", "") }
            </p>
            { opener.lines("") }
        </main>
    }
}

fn leading(found: &compare::Comparison, send: &Send) -> Html {
    let leading = found.highlights();
    let item = |change: &&Change| {
        html! { <li><code>{ name(change, send) }{ " " }{ marked(&change.phrase()) }</code>{ " " }{ reason(change) }</li> }
    };
    html! {
        if !leading.is_empty() {
            <h3>{ "Most likely to matter" }</h3>
            <ol class="leading" aria-label="Leading changes">{ for leading.iter().map(item) }</ol>
        }
    }
}

fn name(change: &Change, send: &Send) -> Html {
    match change.line {
        Some(line) => line_link(change.name.clone(), line, change.mention.clone(), send),
        None => html! { <b>{ &change.name }</b> },
    }
}

fn reason(change: &Change) -> Html {
    html! {
        if let Some(reason) = change.reason {
            <span class={classes!("tag", (reason <= Relevance::NearCause).then_some("error"))}>{ reason.label() }</span>
        }
    }
}

fn changes(heading: &'static str, list: &[Change], send: &Send) -> Html {
    let row = |change: &Change| {
        let alone = |value: &Option<String>| match value {
            Some(_) if change.kind == Subject::Flag => html! { "used" },
            Some(value) => html! { { value } },
            None => html! { "–" },
        };
        let [before, after] = match (&change.before, &change.after) {
            (Some(before), Some(after)) => pick_out(before, after).map(|pieces| marked(&pieces)),
            (before, after) => [alone(before), alone(after)],
        };
        html! {
            <tr>
                <td>{ name(change, send) }</td>
                <td>{ before }</td>
                <td>{ after }{ " " }<span class="tag">{ change.change.label() }</span></td>
            </tr>
        }
    };
    let table = |rows: &[Change]| {
        html! {
            <table class="changes"><thead>{ column_heads(heading) }</thead><tbody>{ for rows.iter().map(row) }</tbody></table>
        }
    };
    let (first, rest) = list.split_at(list.len().min(FIRST_ROWS));
    html! {<>
        if !first.is_empty() { { table(first) } }
        if !rest.is_empty() { <details><summary>{ format!("{} more", rest.len()) }</summary>{ table(rest) }</details> }
    </>}
}
