//! The rows of a batch's table: its causes, its failed tests, and the builds that did not fail.

use std::collections::BTreeMap;

use buildfold_core::batch::{Group, Job, Omitted, TestRow, Triage};
use buildfold_core::report::link::Link;
use buildfold_core::report::wording::{counted, grouped, sentence};
use buildfold_core::view::Query;
use yew::prelude::*;

use crate::parts::{button, icon, icon_button};
use crate::state::{Message, Send, on, visiting};

const GROUPS_AT_FIRST: usize = 100;
const NAMES_AT_FIRST: usize = 8;
const TESTS_AT_FIRST: usize = 10;
/// Each click on "more" makes a list this many times as long.
const GROWTH: usize = 25;

pub struct Rows<'a> {
    pub triage: &'a Triage,
    /// In lower case.
    pub filter: String,
    /// During a search, the files that have hits.
    pub hits: Option<BTreeMap<&'a str, u64>>,
    pub query: Option<&'a Query>,
    /// The id of the group that the address names.
    pub linked: Option<&'a str>,
    pub extensions: &'a BTreeMap<String, u32>,
    pub on_extend: Callback<(String, bool)>,
    pub send: &'a Send,
}

/// A group, with those of its builds that pass the filter and the search.
struct Passed<'a> {
    group: &'a Group,
    logs: Vec<&'a Job>,
    blocked: Vec<&'a Job>,
}

impl<'a> Rows<'a> {
    pub fn view(&self) -> Html {
        let triage = self.triage;
        let groups: Vec<_> = triage.groups.iter().filter_map(|group| self.sift(group)).collect();
        let linked = groups.iter().position(|passed| Some(&*passed.group.id) == self.linked);
        let listed = self.limit("groups", GROUPS_AT_FIRST).max(linked.map_or(0, |index| index + 1));
        let others = [
            ("cancelled", "dim", &triage.cancelled),
            ("without a verdict", "dim", &triage.unknown),
            ("succeeded", "good", &triage.succeeded),
        ];
        let others: Vec<_> =
            others.into_iter().filter_map(|(what, class, jobs)| self.other_builds(what, class, jobs)).collect();
        html! {<>
            if self.linked.is_some() && triage.pending == 0 && triage.groups.iter().all(|group| Some(&*group.id) != self.linked) {
                <div class="notice" role="note">{ "The cause that the link names is not among these." }</div>
            }
            if groups.is_empty() && others.is_empty() && self.is_sifting() { <p class="nothing dim">{ "No log matches." }</p> }
            <ul>
                { for groups.iter().take(listed).map(|passed| self.cause(passed)) }
            </ul>
            <ul>
                if groups.len() > listed { { row("", "", self.more("groups", counted((groups.len() - listed) as u64, "more cause"))) } }
                { self.tests() }
                { for others }
                { self.omitted("not read", "warning", &triage.unread, true) }
                { self.omitted("set aside", "dim", &triage.set_aside, false) }
            </ul>
        </>}
    }

    fn is_sifting(&self) -> bool {
        !self.filter.is_empty() || self.hits.is_some()
    }

    fn is_named(&self, text: &str) -> bool {
        self.filter.is_empty() || text.to_lowercase().contains(&self.filter)
    }

    /// The first of a build's files that has hits, and how many they all have.
    fn hits_of(&self, job: &'a Job) -> Option<(&'a String, u64)> {
        let hits = self.hits.as_ref()?;
        let files = [&job.name].into_iter().chain(&job.related);
        files
            .filter_map(|name| Some((name, *hits.get(name.as_str())?)))
            .reduce(|(first, total), (_, more)| (first, total + more))
    }

    fn passing(&self, jobs: &mut dyn Iterator<Item = usize>, is_all_named: bool) -> Vec<&'a Job> {
        let passes = |job: &&'a Job| {
            (is_all_named || self.is_named(&job.name) || self.is_named(&job.label))
                && (self.hits.is_none() || self.hits_of(job).is_some())
        };
        jobs.map(|job| &self.triage.jobs[job]).filter(passes).collect()
    }

    fn sift(&self, group: &'a Group) -> Option<Passed<'a>> {
        let is_named =
            self.is_named(&group.headline) || self.triage.facts_of(group).iter().any(|fact| self.is_named(fact));
        let logs = self.passing(&mut group.logs.iter().copied(), is_named);
        let blocked = self.passing(&mut group.blocked.iter().map(|blocked| blocked.job), is_named);
        (logs.len() + blocked.len() > 0).then_some(Passed { group, logs, blocked })
    }

    fn cause(&self, Passed { group, logs, blocked }: &Passed<'a>) -> Html {
        let (id, key) = (group.id.clone(), format!("blocked by {}", group.id));
        let first = logs.first().copied().unwrap_or(&self.triage.jobs[group.logs[0]]);
        let is_unfolded = self.extensions.contains_key(&key) || blocked.len() < group.blocked.len();
        html! {
            <li key={id.clone()} class={classes!("linked", (self.linked == Some(&id)).then_some("linked-group"))}>
                <strong class="amount error">{ grouped(group.logs.len() as u64) }</strong>
                <div class="grow">
                    { button(group.headline.clone(), "headline", self.opening(first)) }
                    <p class="dim">{ self.triage.facts_of(group).join(" · ") }if !logs.is_empty() { { " ·" }{ self.names(&id, logs) } }</p>
                    if is_unfolded && !blocked.is_empty() { <p class="dim waiting">{ "Waiting for it:" }{ self.names(&key, blocked) }</p> }
                </div>
                if let Some(blocks) = group.blocks() { { self.twisty(&key, blocks, is_unfolded) } }
                { icon_button(icon::LINK, "Copy link to this cause", on(self.send, move || Message::LinkToBatch(Some(id.clone())))) }
            </li>
        }
    }

    fn tests(&self) -> Html {
        let tests: Vec<_> =
            self.triage.tests.iter().filter(|test| self.hits.is_none() && self.is_named(&test.name)).collect();
        let limit = self.limit("tests", TESTS_AT_FIRST);
        let test = |test: &&TestRow| {
            let jobs: Vec<_> = test.jobs.iter().map(|&job| &self.triage.jobs[job]).collect();
            let shared = test.shared.as_ref().map(|shared| format!("{shared} · "));
            html! { <p><code>{ &test.name }</code>{ " " }<span class="dim">{ shared }{ self.names(&test.name, &jobs) }</span></p> }
        };
        let body = html! {<>
            <p>{ if tests.len() == 1 { "failed test" } else { "failed tests" } }</p>
            { for tests.iter().take(limit).map(test) }
            if tests.len() > limit {
                { self.more("tests", counted((tests.len() - limit) as u64, "more test")) }
            } else if self.triage.more_tests > 0 {
                <p class="dim">{ format!("and {} more, which each log lists", grouped(self.triage.more_tests as u64)) }</p>
            }
        </>};
        if tests.is_empty() {
            Html::default()
        } else {
            row(&grouped((tests.len() + self.triage.more_tests) as u64), "dim", body)
        }
    }

    fn other_builds(&self, what: &'static str, class: &'static str, jobs: &[usize]) -> Option<Html> {
        let jobs = self.passing(&mut jobs.iter().copied(), self.is_named(what));
        let is_unfolded = self.extensions.contains_key(what) || self.is_sifting() || jobs.len() <= NAMES_AT_FIRST;
        let body = html! {<>
            { self.twisty(what, what.into(), is_unfolded) }
            if is_unfolded { <p class="dim">{ self.names(what, &jobs) }</p> }
        </>};
        (!jobs.is_empty()).then(|| row(&grouped(jobs.len() as u64), class, body))
    }

    fn omitted(&self, what: &'static str, class: &'static str, files: &[Omitted], is_urgent: bool) -> Html {
        let files: Vec<_> = files.iter().filter(|file| self.hits.is_none() && self.is_named(&file.name)).collect();
        let limit = self.limit(what, NAMES_AT_FIRST);
        let is_unfolded = self.extensions.contains_key(what) || (is_urgent && files.len() <= limit);
        let file = |file: &&Omitted| {
            let name = button(file.name.clone(), "link", visiting(self.send, Link::of_file(Some(file.name.clone()))));
            html! { <p>{ name }{ " " }<span class="dim">{ sentence(&file.reason) }</span></p> }
        };
        let body = html! {<>
            { self.twisty(what, what.into(), is_unfolded) }
            if is_unfolded { { for files.iter().take(limit).map(file) } }
            if is_unfolded && files.len() > limit { { self.more(what, counted((files.len() - limit) as u64, "more file")) } }
        </>};
        if files.is_empty() { Html::default() } else { row(&grouped(files.len() as u64), class, body) }
    }

    fn names(&self, key: &str, jobs: &[&'a Job]) -> Html {
        let limit = self.limit(key, NAMES_AT_FIRST);
        let name = |(index, &job): (usize, &&'a Job)| {
            html! {<>{ " " }<span class="job">
                <button type="button" class="link" title={job.name.clone()} onclick={self.opening(job)}>{ &job.label }</button>
                if job.blocks > 0 && jobs.len() > 1 { { format!(" (blocks {})", grouped(job.blocks as u64)) } }
                if let Some((_, count)) = self.hits_of(job) { { " " }<span class="count hit" title={counted(count, "hit")}>{ grouped(count) }</span> }
                if !job.notices.is_empty() { { " " }<span class="warning" title={job.notices.join("; ")}>{ "(not read whole)" }</span> }
                if index + 1 < jobs.len().min(limit) { { "," } }
            </span></>}
        };
        html! {<>
            { for jobs.iter().take(limit).enumerate().map(name) }
            if jobs.len() > limit { { " and " }{ self.more(key, format!("{} more", grouped((jobs.len() - limit) as u64))) } }
        </>}
    }

    /// Opens a build at its cause, or at its first hit during a search.
    fn opening(&self, job: &'a Job) -> Callback<MouseEvent> {
        let link = match self.hits_of(job) {
            Some((name, _)) => Link { query: self.query.cloned(), ..Link::of_file(Some(name.clone())) },
            None => Link::of_file(Some(job.name.clone())),
        };
        visiting(self.send, link)
    }

    fn limit(&self, key: &str, at_first: usize) -> usize {
        at_first.saturating_mul(GROWTH.saturating_pow(self.extensions.get(key).copied().unwrap_or(0)))
    }

    fn more(&self, key: &str, label: String) -> Html {
        let key = key.to_owned();
        button(label, "link", self.on_extend.reform(move |_| (key.clone(), true)))
    }

    fn twisty(&self, key: &str, label: String, is_unfolded: bool) -> Html {
        let key = key.to_owned();
        html! {
            <button type="button" class="link unfolds" aria-expanded={is_unfolded.to_string()} onclick={self.on_extend.reform(move |_| (key.clone(), !is_unfolded))}>
                { label }<span class="twisty" aria-hidden="true" />
            </button>
        }
    }
}

fn row(amount: &str, class: &'static str, body: Html) -> Html {
    html! { <li><strong class={classes!("amount", class)}>{ amount }</strong><div class="grow">{ body }</div></li> }
}
