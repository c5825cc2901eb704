//! A triage, for a terminal.

use std::fmt::Write;

use anstyle::Style;
use buildfold_core::batch::{Group, Triage};
use buildfold_core::report::wording::{counted, grouped, sentence};
use buildfold_core::text::cut;

use super::{BOLD, DIM, GREEN, MAX_LINE_CHARS, RED, YELLOW, colour, footnote, inert};

/// How long a list of names may get.
const LIST_CHARS: usize = 90;
const MAX_TESTS: usize = 10;
const MAX_NOTICES: usize = 10;

pub fn triage(triage: &Triage, name: &str) -> String {
    let (outcome, facts) = (triage.outcome(), triage.facts().join(" · "));
    let colour = colour(outcome).bold();
    let mut out = format!("{colour}{} {}{colour:#}  {BOLD}{}{BOLD:#}\n", outcome.sign(), triage.heading(), line(name));
    if !facts.is_empty() {
        writeln!(out, "{DIM}{facts}{DIM:#}").ok();
    }
    let mut table = Table { out, triage, width: grouped(triage.jobs.len() as u64).len() + 1 };
    for group in &triage.groups {
        table.group(group);
    }
    table.tests();
    table.rest();
    table.notices();
    let hint = triage.groups.first().filter(|_| triage.jobs.len() > 1);
    table.out + &footnote(hint.map(|_| "for one log in full, give its name to `buildfold summary --file`"))
}

struct Table<'a> {
    out: String,
    triage: &'a Triage,
    /// Of the column of counts.
    width: usize,
}

impl Table<'_> {
    fn group(&mut self, group: &Group) {
        self.out.push('\n');
        self.row(group.logs.len(), RED.bold(), &format!("{BOLD}{}{BOLD:#}", line(&group.headline)));
        self.below(&format!("{DIM}{}{DIM:#}", line(&self.triage.facts_of(group).join(" · "))));
        self.below(&list(group.logs.iter().map(|&job| self.triage.jobs[job].label_in(group))));
        if let Some(blocks) = group.blocks() {
            let jobs: Vec<_> = group.blocked.iter().map(|blocked| blocked.job).collect();
            self.below(&format!("{YELLOW}{blocks}:{YELLOW:#} {DIM}{}{DIM:#}", self.labels(&jobs)));
        }
    }

    fn tests(&mut self) {
        let Triage { tests, more_tests, .. } = self.triage;
        if tests.is_empty() {
            return;
        }
        self.out.push('\n');
        let count = tests.len() + more_tests;
        self.row(count, RED, if count == 1 { "test fails" } else { "tests fail" });
        for test in tests.iter().take(MAX_TESTS) {
            let jobs = test.shared.as_deref().map_or_else(|| format!("in {}", self.labels(&test.jobs)), line);
            self.below(&format!("{}  {DIM}{jobs}{DIM:#}", line(&test.name)));
        }
        if count > MAX_TESTS {
            self.below(&format!("{DIM}and {} more{DIM:#}", grouped((count - MAX_TESTS) as u64)));
        }
    }

    fn rest(&mut self) {
        let Triage { cancelled, unknown, succeeded, .. } = self.triage;
        let lists =
            [("cancelled", DIM, cancelled), ("without a verdict", YELLOW, unknown), ("succeeded", GREEN, succeeded)];
        if lists.iter().any(|(.., jobs)| !jobs.is_empty()) {
            self.out.push('\n');
        }
        for (words, style, jobs) in lists.into_iter().filter(|(.., jobs)| !jobs.is_empty()) {
            self.row(jobs.len(), style, &format!("{words}: {DIM}{}{DIM:#}", self.labels(jobs)));
        }
    }

    fn notices(&mut self) {
        let Triage { notices, unread, jobs, .. } = self.triage;
        let unread = unread.iter().map(|file| format!("could not read {}: {}", file.name, file.reason));
        let cut_off = jobs.iter().filter_map(|job| Some(format!("in {}, {}", job.name, job.notices.first()?)));
        let all: Vec<_> = notices.iter().cloned().chain(unread).chain(cut_off).collect();
        if !all.is_empty() {
            self.out.push('\n');
        }
        for notice in all.iter().take(MAX_NOTICES) {
            writeln!(self.out, "{YELLOW}{}{YELLOW:#}", line(&sentence(notice))).ok();
        }
        if let more @ 1.. = all.len().saturating_sub(MAX_NOTICES) {
            writeln!(self.out, "{YELLOW}{} could not be read whole.{YELLOW:#}", counted(more as u64, "more file")).ok();
        }
    }

    fn row(&mut self, count: usize, style: Style, text: &str) {
        writeln!(self.out, "{style}{:>1$}{style:#}  {text}", grouped(count as u64), self.width).ok();
    }

    fn below(&mut self, text: &str) {
        writeln!(self.out, "{:1$}  {text}", "", self.width).ok();
    }

    fn labels(&self, jobs: &[usize]) -> String {
        list(jobs.iter().map(|&job| self.triage.jobs[job].label.clone()))
    }
}

/// As many as fit on a line, but at least one.
fn list(labels: impl ExactSizeIterator<Item = String>) -> String {
    let (mut list, count) = (String::new(), labels.len());
    for (index, label) in labels.enumerate() {
        if index > 0 && list.len() + label.len() > LIST_CHARS {
            return format!("{list} and {} more", grouped((count - index) as u64));
        }
        list += if index > 0 { ", " } else { "" };
        list += &line(&label);
    }
    list
}

/// A file's name may hold a line break.
fn line(text: &str) -> String {
    inert(&cut(text, MAX_LINE_CHARS)).replace('\n', "\\u000a")
}
