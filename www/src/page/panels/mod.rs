//! The side panel and its tabs.

mod logs;
mod phases;
mod problems;
mod tests;
mod time;

use buildfold_core::report::wording::grouped;
use buildfold_core::view::{Frame, Group, TestList, Times};
use buildfold_www::protocol::{self, Batch, Document, Request};
use logs::Logs;
use phases::PhaseTree;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::client::Client;
use crate::shared::{Shared, use_answer};
use crate::state::Send;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Phases,
    Tests,
    Problems,
    Time,
    Logs,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub batch: Option<Shared<Batch>>,
    pub document: Shared<Document>,
    pub frame: Shared<Frame>,
    pub client: Shared<Client>,
    pub send: Send,
}

#[function_component]
pub fn SidePanel(Props { batch, document, frame, client, send }: &Props) -> Html {
    // The reader's choice holds for the logs that were opened together.
    let chosen = use_state(|| None);
    let tabs = tabs_of(document, batch.as_deref());
    let is_offered = |&(origin, tab): &(u32, Tab)| origin == document.origin && tabs.iter().any(|(own, _)| *own == tab);
    let first = if batch.is_some() { Tab::Logs } else { Tab::Phases };
    let shown = chosen.filter(is_offered).map_or(first, |(_, tab)| tab);
    let label = tabs.iter().find(|(tab, _)| *tab == shown).map(|(_, label)| label.clone());
    let tab = |(tab, label): (Tab, String)| {
        let (chosen, origin) = (chosen.clone(), document.origin);
        html! {
            <button type="button" role="tab" aria-selected={(tab == shown).to_string()} tabindex={if tab == shown { "0" } else { "-1" }}
                onclick={move |_| chosen.set(Some((origin, tab)))}>{ label }</button>
        }
    };
    let key = format!("{}-{}", if shown == Tab::Logs { document.origin } else { document.serial }, shown as u8);
    html! {
        <aside class="side" aria-label="Outline">
            <div class="tabs" role="tablist" onkeydown={move_among_tabs}>{ for tabs.into_iter().map(tab) }</div>
            <div class="panel" role="tabpanel" aria-label={label} {key}>{
                match shown {
                    Tab::Phases => html! { <PhaseTree {document} {frame} {send} /> },
                    Tab::Logs => batch.as_ref().map_or_default(|batch| html! { <Logs {batch} {document} {send} /> }),
                    tab => html! { <List {tab} {document} {client} {send} /> },
                }
            }</div>
        </aside>
    }
}

fn tabs_of(document: &Document, batch: Option<&Batch>) -> Vec<(Tab, String)> {
    let summary = &document.summary;
    let with_count =
        |name: &str, count: u32| if count > 0 { format!("{name} {}", grouped(count)) } else { name.into() };
    let mut tabs = vec![(Tab::Phases, "Phases".to_owned())];
    tabs.extend(summary.tests.as_ref().map(|tests| (Tab::Tests, with_count("Tests", tests.failed))));
    tabs.push((Tab::Problems, with_count("Problems", summary.errors + summary.warnings)));
    tabs.push((Tab::Time, "Time".into()));
    tabs.extend(
        batch
            .map(|batch| (Tab::Logs, with_count("Logs", (batch.triage.jobs.len() + batch.triage.unread.len()) as u32))),
    );
    tabs
}

#[derive(Properties, PartialEq)]
struct ListProps {
    tab: Tab,
    document: Shared<Document>,
    client: Shared<Client>,
    send: Send,
}

/// A tab whose contents the worker gives when they are asked for.
#[function_component]
fn List(ListProps { tab, document, client, send }: &ListProps) -> Html {
    const TESTS_AT_FIRST: u32 = 20;
    const GROWTH: u32 = 4;
    let listed_tests = use_state(|| TESTS_AT_FIRST);
    let request = match tab {
        Tab::Tests => Request::Tests(*listed_tests),
        Tab::Time => Request::Times,
        _ => Request::Problems,
    };
    let Some(answer) = use_answer(client, request, document) else { return Html::default() };
    match (tab, &document.summary.tests) {
        (Tab::Tests, Some(totals)) => {
            let on_more = Callback::from(move |_| listed_tests.set(listed_tests.saturating_mul(GROWTH)));
            tests::view(totals, &protocol::decode::<TestList>(&answer), &on_more, send)
        }
        (Tab::Time, _) => time::view(&protocol::decode::<Times>(&answer), send),
        _ => problems::view(&protocol::decode::<Vec<Group>>(&answer), send),
    }
}

fn move_among_tabs(event: KeyboardEvent) {
    let tab: HtmlElement = event.target_unchecked_into();
    let next = match &*event.key() {
        "ArrowLeft" => tab.previous_element_sibling(),
        "ArrowRight" => tab.next_element_sibling(),
        _ => None,
    };
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        next.focus().ok();
        next.click();
    }
}

pub fn nothing(text: &'static str) -> Html {
    html! { <p class="nothing dim">{ text }</p> }
}
