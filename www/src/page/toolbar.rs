//! The header: outcome and package on the left; search, filter and the menu on the right.

use buildfold_core::Outcome;
use buildfold_core::report::link::Screen;
use buildfold_core::report::share::Target;
use buildfold_core::view::{Action, Filter, Hits};
use buildfold_www::protocol::{Batch, BatchText, Document, Place, Purpose, Request};
use yew::prelude::*;

use crate::menu;
use crate::parts::{button, choice, toggle};
use crate::search::SearchBox;
use crate::settings::Settings;
use crate::shared::Shared;
use crate::state::{Message, Pick, Send, on, sharing, telling};

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The batch, if its table fills the page.
    pub table: Option<Shared<Batch>>,
    pub document: Option<Shared<Document>>,
    pub place: Shared<Place>,
    pub hits: Option<Hits>,
    /// The id of the current phase.
    pub phase: Option<String>,
    pub has_times: bool,
    pub has_baseline: bool,
    pub settings: Settings,
    pub is_panel_open: bool,
    pub search_box: NodeRef,
    pub send: Send,
}

#[function_component]
pub fn Toolbar(props: &Props) -> Html {
    let Props { settings, hits, ref send, ref search_box, .. } = *props;
    let link = &props.place.link;
    if let Some(batch) = &props.table {
        return of_batch(batch, props);
    }
    let shared = if link.screen == Screen::Comparison { Target::Comparison } else { Target::Current };
    html! {
        <header class="toolbar">
            <div class="subject">{ props.document.as_deref().map_or(html! { <h1>{ "buildfold" }</h1> }, subject) }</div>
            <div class="tools">
                if props.document.is_some() {
                    <span class="narrow">{ toggle("Phases", "Phases, problems and times", props.is_panel_open, on(send, || Message::TogglePanel)) }</span>
                    <SearchBox key="log" query={link.query.clone()} {hits} input={search_box} {send} />
                    { filter(props) }
                    { toggle("Wrap", "Wrap long lines (r)", settings.wrap, on(send, move || Message::Set(Settings { wrap: !settings.wrap, ..settings }))) }
                    <span class="wide">{ compare(props) }</span>
                    { button("Share", "", sharing(send, shared, Purpose::Link)) }
                }
                { menu::view(settings, props.has_times, props.document.as_ref().map(|_| compare(props)), send) }
            </div>
        </header>
    }
}

fn of_batch(batch: &Batch, props: &Props) -> Html {
    let (triage, send) = (&batch.triage, &props.send);
    let hits = batch.matches.as_ref().map(|matches| Hits {
        count: matches.counts.iter().map(|(_, count)| count).sum(),
        filtered_out: 0,
        current: None,
        is_complete: matches.is_complete,
    });
    html! {
        <header class="toolbar">
            <div class="subject">{ heading(triage.outcome(), &triage.heading(), &batch.name, &batch.name, &triage.facts()) }</div>
            <div class="tools">
                if !batch.is_opening {
                    <SearchBox key="batch" query={props.place.link.query.clone()} {hits} logs={triage.jobs.len()} input={&props.search_box} {send} />
                    { button("Copy report", "primary", on(send, || Message::ShareBatch(BatchText::Markdown))) }
                    { button("Save CSV", "", on(send, || Message::ShareBatch(BatchText::Csv))) }
                    { button("Copy link", "", on(send, || Message::LinkToBatch(None))) }
                }
                { menu::view(props.settings, false, None, send) }
            </div>
        </header>
    }
}

fn compare(props: &Props) -> Html {
    if !props.has_baseline {
        return button("Compare…", "", on(&props.send, || Message::PickFile(Pick::Baseline)));
    }
    let is_shown = props.place.link.screen == Screen::Comparison;
    let other = if is_shown { Screen::Log } else { Screen::Comparison };
    toggle("Changes", "What changed since the baseline", is_shown, telling(&props.send, Request::Show(other)))
}

fn subject(document: &Document) -> Html {
    let (summary, name) = (&document.summary, &document.source.name);
    let (outcome, label) = if document.is_complete {
        (summary.outcome, summary.outcome.label())
    } else {
        (Outcome::Unknown, "Reading…")
    };
    heading(outcome, label, summary.title.as_ref().unwrap_or(name), name, &summary.facts())
}

fn heading(outcome: Outcome, verdict: &str, title: &str, name: &str, facts: &[String]) -> Html {
    let facts = facts.join(" · ");
    html! {<>
        <span class={classes!("badge", outcome.class())}>{ format!("{} {verdict}", outcome.sign()) }</span>
        <h1 title={name.to_owned()}>{ title }</h1>
        <span class="facts" title={facts.clone()}>{ facts }</span>
    </>}
}

fn filter(props: &Props) -> Html {
    let current = &props.place.link.filter;
    let mut filters = vec![
        (Filter::None, "All lines"),
        (Filter::Problems, "Problems only"),
        (Filter::Matching, "Matching lines"),
        (Filter::NotMatching, "Hide matching lines"),
    ];
    filters.extend(props.has_baseline.then_some((Filter::New, "New lines")));
    let phase = match current {
        Filter::Phase(id) => Some(id),
        _ => props.phase.as_ref(),
    };
    filters.extend(phase.map(|id| (Filter::Phase(id.clone()), "This phase only")));
    let chosen = filters.iter().position(|(filter, _)| filter == current);
    let labels: Vec<_> = filters.iter().map(|&(_, label)| label).collect();
    let on_pick = props.send.reform(move |index: usize| Message::Act(Action::Filter(filters[index].0.clone())));
    choice("Filter", &labels, chosen, on_pick)
}
