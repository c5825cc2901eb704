//! A triage as Markdown and as CSV.

use std::fmt::Write;

use super::gate::Gate;
use super::markdown::code;
use crate::batch::{Digest, Group, Job, Triage};
use crate::build::Build;
use crate::outline::Outcome;
use crate::report::spelled_out;
use crate::report::wording::{counted, grouped};
use crate::secrets::Masker;

/// A comment on GitHub takes 65,536 characters.
const MAX_GROUPS_BYTES: usize = 30_000;
const MAX_LISTED: usize = 12;
const MAX_TESTS: usize = 10;
const COLUMNS: [&str; 10] =
    ["log", "job", "result", "group", "cause", "kind", "waits for", "own headline", "place", "line"];

impl Digest {
    /// A digest without the secrets of its log, or those that `masker` knows already. Only from such digests is a
    /// triage fit to leave the machine, since a log may give a secret away on any of its lines.
    pub fn masked(build: &Build, mut masker: Masker) -> Self {
        // Of a log that succeeded, no more is told than its title.
        if build.outcome() != Outcome::Succeeded {
            masker.learn_store(build.store());
        }
        let mut gate = Gate(Some(&mut masker));
        let headline = build.cause().map(|cause| gate.headline(cause));
        Self::worded(build, headline, &mut |text| gate.text(text).into())
    }
}

impl Triage {
    /// A report on the batch called `name`. `masker` is for the files' names, which no digest has masked.
    pub fn markdown(&self, name: &str, masker: Option<&mut Masker>) -> String {
        let gate = &mut Gate(masker);
        let (sign, facts) = (self.outcome().sign(), self.facts().join(" · "));
        let mut text = format!("### {sign} {}: {}\n\n{facts}\n", code(name, gate), self.heading());
        for (index, group) in self.groups.iter().enumerate() {
            if text.len() > MAX_GROUPS_BYTES {
                writeln!(text, "\nLeft out: {}.", counted((self.groups.len() - index) as u64, "more cause")).ok();
                break;
            }
            text += &self.group_in_markdown(group, gate);
        }
        if self.jobs.len() > 1 && !self.tests.is_empty() {
            text += "\n**Failed tests**\n\n";
            for test in self.tests.iter().take(MAX_TESTS) {
                let jobs = test.shared.as_ref().map(|shared| code(shared, gate));
                let jobs = jobs.unwrap_or_else(|| format!("in {}", spans(&self.labels(&test.jobs), gate)));
                writeln!(text, "- {} {jobs}", code(&test.name, gate)).ok();
            }
            if let more @ 1.. = (self.tests.len() + self.more_tests).saturating_sub(MAX_TESTS) {
                writeln!(text, "- and {} more", grouped(more as u64)).ok();
            }
        }
        let unread: Vec<_> = self.unread.iter().map(|file| file.name.as_str()).collect();
        let cut_off = self.jobs.iter().filter(|job| !job.notices.is_empty()).map(|job| job.label.as_str());
        let lists = [
            ("Cancelled", self.labels(&self.cancelled)),
            ("Without a verdict", self.labels(&self.unknown)),
            ("Not read", unread),
            ("Not read whole", cut_off.chain(self.notices.iter().map(String::as_str)).collect()),
        ];
        for (heading, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
            writeln!(text, "\n**{heading}:** {}", spans(names, gate)).ok();
        }
        text
    }

    /// One row for each build and each file that could not be read.
    pub fn csv(&self, masker: Option<&mut Masker>) -> String {
        let (mut gate, mut writer) = (Gate(masker), csv::Writer::from_writer(Vec::new()));
        let mut write = |cells: [&str; COLUMNS.len()]| {
            writer.write_record(cells.map(|cell| text_cell(&gate.text(cell)))).expect("it writes to memory");
        };
        write(COLUMNS);
        let mut write_job = |job: usize, result: &str, group: Option<&Group>, waits_for: &str| {
            let Job { name, label, cause, .. } = &self.jobs[job];
            let [id, cause_of_group, kind] =
                group.map_or([""; 3], |group| [&group.id, &group.headline, group.kind.label()]);
            // A spreadsheet would take an id of digits alone for a number.
            let id = if id.is_empty() { String::new() } else { format!("#{id}") };
            let (own, place, line) = cause.as_ref().map_or(("", "", String::new()), |cause| {
                (&cause.headline, cause.place.as_deref().unwrap_or_default(), cause.line.to_string())
            });
            write([name, label, result, &id, cause_of_group, kind, waits_for, own, place, &line]);
        };
        for group in &self.groups {
            for &job in &group.logs {
                write_job(job, "failed", Some(group), "");
            }
            for blocked in &group.blocked {
                write_job(blocked.job, "blocked", Some(group), &self.jobs[blocked.waits_for].label);
            }
        }
        for (result, jobs) in
            [("cancelled", &self.cancelled), ("unknown", &self.unknown), ("succeeded", &self.succeeded)]
        {
            for &job in jobs {
                write_job(job, result, None, "");
            }
        }
        for file in &self.unread {
            write([&file.name, "", "not read", "", "", "", "", &file.reason, "", ""]);
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
    }

    fn group_in_markdown(&self, group: &Group, gate: &mut Gate) -> String {
        let (count, headline) = (grouped(group.logs.len() as u64), code(&group.headline, gate));
        let facts = code(&self.facts_of(group).join(" · "), gate);
        let logs: Vec<_> = group.logs.iter().map(|&job| self.jobs[job].label_in(group)).collect();
        let logs = spans(&logs.iter().map(String::as_str).collect::<Vec<_>>(), gate);
        let mut text = format!("\n**{count} ×** {headline}\n\n- {facts}\n- In {logs}\n");
        let blocked: Vec<_> = group.blocked.iter().map(|blocked| blocked.job).collect();
        if !blocked.is_empty() {
            let count = grouped(blocked.len() as u64);
            writeln!(text, "- Blocks {count} more: {}", spans(&self.labels(&blocked), gate)).ok();
        }
        text
    }

    fn labels(&self, jobs: &[usize]) -> Vec<&str> {
        jobs.iter().map(|&job| self.jobs[job].label.as_str()).collect()
    }
}

fn spans(names: &[&str], gate: &mut Gate) -> String {
    let listed = names.iter().take(MAX_LISTED).map(|name| code(name, gate)).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MAX_LISTED) {
        0 => listed,
        more => format!("{listed} and {} more", grouped(more as u64)),
    }
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. One that splits at
/// semicolons sees a cell after each.
fn text_cell(text: &str) -> String {
    let as_text = |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
        true => format!("'{part}"),
        false => part.into(),
    };
    spelled_out(&text.replace(char::is_control, " ")).split(';').map(as_text).collect::<Vec<_>>().join(";")
}
