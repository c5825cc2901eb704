//! A batch's causes in plain HTML.

use std::fmt::Write;

use buildfold_core::batch::{Group, Triage};
use buildfold_core::report::wording::grouped;
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};

use crate::bundle::Bundle;

pub const STYLES: &str = "\
.causes { width: 100%; border-collapse: collapse; table-layout: fixed; }
.causes th, .causes td { padding: 10px 14px; border-bottom: 1px solid var(--rule); vertical-align: top; overflow-wrap: anywhere; }
.causes th { width: 6ch; text-align: right; }
.causes p { margin: 2px 0; }
.causes code, .causes pre { font: 12.5px/1.5 var(--mono); }
.causes pre { margin: 6px 0; padding: 6px 0; overflow: auto; background: var(--error-wash); }
.causes summary { padding: 2px 0; background: none; border: 0; }
";
/// A longer list of jobs is folded.
const MAX_UNFOLDED: usize = 12;
/// Behind the viewer, the table only stands in for it.
const MAX_STAND_IN_GROUPS: usize = 20;

/// A table that `is_whole` has each cause's excerpt, and names every job.
pub fn table(bundle: &Bundle, is_whole: bool) -> String {
    let triage = &bundle.triage;
    let mut rows = String::new();
    let mut row = |id: &str, count: usize, class: &str, cell: String| {
        let count = grouped(count as u64);
        writeln!(rows, "<tr id=\"{id}\"><th scope=\"row\" class=\"{class}\">{count}</th><td>{cell}</td></tr>").ok();
    };
    for group in triage.groups.iter().take(if is_whole { usize::MAX } else { MAX_STAND_IN_GROUPS }) {
        let facts: Vec<_> = triage.facts_of(group).into_iter().chain(group.blocks().filter(|_| !is_whole)).collect();
        let (headline, facts) = (text(&group.headline), text(&facts.join(" · ")).into_owned());
        let details = if is_whole { details(bundle, group) } else { String::new() };
        let cell = format!("<strong><code>{headline}</code></strong><p class=\"dim\">{facts}</p>{details}");
        row(&format!("group={}", group.id), group.logs.len(), "error", cell);
    }
    if is_whole && !triage.tests.is_empty() {
        let tests = triage.tests.iter().map(|test| {
            let jobs = test.shared.as_ref().map_or_else(|| labels(triage, &test.jobs), |shared| text(shared).into());
            format!("<code>{}</code> <span class=\"dim\">{jobs}</span>", text(&test.name))
        });
        row("tests", triage.tests.len() + triage.more_tests, "error", folded("failed tests", tests));
    }
    let lists = [
        ("cancelled", "cancelled", "dim", &triage.cancelled),
        ("unknown", "without a verdict", "dim", &triage.unknown),
        ("succeeded", "succeeded", "good", &triage.succeeded),
    ];
    for (id, words, class, jobs) in lists.into_iter().filter(|(.., jobs)| is_whole && !jobs.is_empty()) {
        row(id, jobs.len(), class, folded(words, jobs.iter().map(|&job| label(triage, job))));
    }
    format!("<table class=\"causes\">\n{rows}</table>\n")
}

fn details(bundle: &Bundle, group: &Group) -> String {
    let triage = &bundle.triage;
    let logs = group.logs.iter().map(|&job| &triage.jobs[job]).map(|job| named(&job.name, &job.label_in(group)));
    let mut html = if group.logs.len() > MAX_UNFOLDED {
        folded("its logs", logs)
    } else {
        format!("<p>{}</p>", logs.collect::<Vec<_>>().join(", "))
    };
    if let Some(excerpt) = bundle.excerpts.get(&triage.jobs[group.logs[0]].name).filter(|text| !text.is_empty()) {
        write!(html, "<pre>{}</pre>", text(excerpt)).ok();
    }
    if let Some(blocks) = group.blocks() {
        let waits = group.blocked.iter().map(|blocked| {
            let (job, awaited) = (label(triage, blocked.job), label(triage, blocked.waits_for));
            format!("{job} <span class=\"dim\">waits for {awaited}</span>")
        });
        html += &folded(&blocks, waits);
    }
    html
}

fn folded(summary: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{item}</li>\n")).collect();
    format!("<details><summary>{summary}</summary><ul>\n{items}</ul></details>")
}

fn labels(triage: &Triage, jobs: &[usize]) -> String {
    let shown = jobs.iter().take(MAX_UNFOLDED).map(|&job| label(triage, job)).collect::<Vec<_>>().join(", ");
    match jobs.len().saturating_sub(MAX_UNFOLDED) {
        0 => shown,
        more => format!("{shown} and {} more", grouped(more as u64)),
    }
}

fn label(triage: &Triage, job: usize) -> String {
    named(&triage.jobs[job].name, &triage.jobs[job].label)
}

fn named(file: &str, label: &str) -> String {
    format!("<span title=\"{}\">{}</span>", attribute(file), text(label))
}
