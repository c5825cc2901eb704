//! Many logs at once: their table, and the bar that leads back to it from one of them.

mod rows;
mod table;

use buildfold_core::report::link::{Link, Screen};
use buildfold_www::protocol::{Batch, Document};
pub use table::Table;
use yew::prelude::*;

use crate::parts::button;
use crate::state::{Send, visiting};

const MAX_RELATED: usize = 20;

/// Says where the open log stands in its batch, and links the other files of its build.
pub fn bar(batch: &Batch, document: &Document, send: &Send) -> Html {
    let (triage, open) = (&batch.triage, &document.source.name);
    let job = triage.job_of(open);
    let is_own = |index: usize| job.is_some_and(|job| std::ptr::eq(job, &triage.jobs[index]));
    let mut blocked = triage.groups.iter().flat_map(|group| &group.blocked);
    let awaited = blocked.find(|blocked| is_own(blocked.job)).map(|blocked| &triage.jobs[blocked.waits_for]);
    let related: Vec<_> =
        job.iter().flat_map(|job| [&job.name].into_iter().chain(&job.related)).filter(|name| *name != open).collect();
    let link =
        |label: &str, name: &str| button(label.to_owned(), "link", visiting(send, Link::of_file(Some(name.into()))));
    html! {
        <nav class="notice of-batch" aria-label="Batch">
            { button(format!("‹ {}: {}", batch.name, triage.heading()), "link", visiting(send, Link { screen: Screen::Batch(None), ..Link::default() })) }
            if let Some(job) = job { <strong>{ &job.label }</strong> }
            if let Some(awaited) = awaited { <span>{ "only waits for " }{ link(&awaited.label, &awaited.name) }</span> }
            if !related.is_empty() {
                <span class="dim">{ "Also of this build:" }</span>
                { for related.iter().take(MAX_RELATED).map(|name| link(name.rsplit('/').next().unwrap_or(name), name)) }
            }
        </nav>
    }
}
