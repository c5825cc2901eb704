//! The files that were opened together, and what became of each.

use buildfold_core::batch::{Omitted, Triage};
use buildfold_core::report::link::{Link, Screen};
use buildfold_core::report::wording::{counted, sentence};
use buildfold_www::protocol::{Batch, Document};
use yew::prelude::*;

use crate::parts::{button, icon, icon_button, status};
use crate::shared::Shared;
use crate::state::{Send, visiting};

const LISTED_AT_FIRST: usize = 300;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub batch: Shared<Batch>,
    pub document: Shared<Document>,
    pub send: Send,
}

#[function_component]
pub fn Logs(Props { batch, document, send }: &Props) -> Html {
    let limit = use_state(|| LISTED_AT_FIRST);
    let (triage, open) = (&batch.triage, &document.source.name);
    let folder = shared_folder(triage);
    let of_job = |index: usize| {
        let job = &triage.jobs[index];
        let cancelled = html! { <span class="status dim" role="img" aria-label="Cancelled">{ "–" }</span> };
        let sign = if triage.cancelled.contains(&index) { cancelled } else { status(job.outcome) };
        let cause = job.cause.as_ref().map_or("", |cause| &cause.headline);
        let against =
            Link { against: Some(job.name.clone()), screen: Screen::Comparison, ..Link::of_file(Some(open.clone())) };
        html! {
            <div class="linked">
                { entry(sign, &job.name, folder, cause, open, send) }
                if job.name != *open { { icon_button(icon::COMPARE, format!("Make {} the baseline", job.label), visiting(send, against)) } }
            </div>
        }
    };
    let warning = html! { <span class="status warning" role="img" aria-label="Not read">{ "!" }</span> };
    let omitted = |sign: &Html, files: &[Omitted]| -> Html {
        files
            .iter()
            .take(*limit)
            .map(|file| entry(sign.clone(), &file.name, folder, &sentence(&file.reason), open, send))
            .collect()
    };
    let (more, shown) = (limit.clone(), *limit);
    html! {<>
        { for most_urgent_first(triage).take(shown).map(of_job) }
        { omitted(&warning, &triage.unread) }
        if !triage.set_aside.is_empty() {
            <details class="set-aside" open={triage.set_aside.iter().any(|file| file.name == *open)}>
                <summary class="dim">{ counted(triage.set_aside.len() as u64, "other file") }</summary>
                { omitted(&Html::default(), &triage.set_aside) }
            </details>
        }
        if triage.jobs.len().max(triage.unread.len()).max(triage.set_aside.len()) > shown {
            { button("List more", "entry link", (move |_| more.set(shown * 2)).into()) }
        }
    </>}
}

/// With its slash; empty if there is none.
fn shared_folder(triage: &Triage) -> &str {
    let first = triage.jobs.first().map_or("", |job| &job.name);
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| triage.jobs.iter().all(|job| job.name.starts_with(folder))).unwrap_or_default()
}

fn most_urgent_first(triage: &Triage) -> impl Iterator<Item = usize> {
    let failed = triage.groups.iter().flat_map(|group| &group.logs);
    let blocked = triage.groups.iter().flat_map(|group| &group.blocked).map(|blocked| &blocked.job);
    let others = triage.cancelled.iter().chain(&triage.unknown).chain(&triage.succeeded);
    failed.chain(blocked).chain(others).copied()
}

fn entry(sign: Html, name: &str, folder: &str, about: &str, open: &str, send: &Send) -> Html {
    html! {
        <button type="button" class="entry" aria-current={(name == open).to_string()} onclick={visiting(send, Link::of_file(Some(name.into())))}>
            { sign }
            <span class="grow">
                <span class="name" title={name.to_owned()}>{ name.trim_prefix(folder) }</span>
                <span class="name dim" title={about.to_owned()}>{ about }</span>
            </span>
        </button>
    }
}
