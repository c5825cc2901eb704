//! What `buildfold triage --json` prints.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufWriter, Write};

use anyhow::Result;
use buildfold_core::batch::{Omitted, Triage};
use buildfold_core::{Build, Kind};
use serde::Serialize;
use serde_json::json;

use crate::print;
use crate::survey::Survey;

/// A log's summary is kept as text, which takes less room.
pub fn summary(build: &Build) -> String {
    print::json::text(&build.summary())
}

/// What follows the logs in the JSON.
#[derive(Serialize)]
struct Sorted<'a> {
    groups: Vec<PrintedGroup<'a>>,
    tests: Vec<PrintedTest<'a>>,
    not_read: &'a [Omitted],
    set_aside: &'a [Omitted],
    notices: &'a [String],
}

#[derive(Serialize)]
struct PrintedGroup<'a> {
    id: &'a str,
    headline: &'a str,
    kind: Kind,
    place: Option<&'a str>,
    machine: bool,
    shared: Option<&'a str>,
    logs: Vec<&'a str>,
    blocked: Vec<&'a str>,
    waits_for: BTreeMap<&'a str, &'a str>,
}

#[derive(Serialize)]
struct PrintedTest<'a> {
    name: &'a str,
    logs: Vec<&'a str>,
    shared: Option<&'a str>,
}

/// Each build is one entry of `logs`: its names, and then the fields of its summary.
pub fn print(survey: &Survey, triage: &Triage, summaries: &HashMap<usize, Option<String>>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, "{{\"logs\":[")?;
    for (at, job) in triage.jobs.iter().enumerate() {
        let names = fields(&json!({"name": job.name, "label": job.label, "related": job.related}));
        let summary = survey.batch.find(&job.name).and_then(|index| summaries[&index].as_deref()).unwrap_or("{}");
        write!(out, "{}{{{names},{}", if at == 0 { "" } else { "," }, &summary[1..])?;
    }
    writeln!(out, "],{}}}", fields(&sorted(triage)))?;
    Ok(out.flush()?)
}

/// An object in JSON, without its braces.
fn fields(object: &impl Serialize) -> String {
    let json = print::json::text(object);
    json[1..json.len() - 1].into()
}

fn sorted(triage: &Triage) -> Sorted<'_> {
    let name = |job: usize| triage.jobs[job].name.as_str();
    let names = |jobs: &[usize]| jobs.iter().map(|&job| name(job)).collect();
    let mut groups = Vec::new();
    for group in &triage.groups {
        groups.push(PrintedGroup {
            id: &group.id,
            headline: &group.headline,
            kind: group.kind,
            place: group.place.as_deref(),
            machine: group.is_machines,
            shared: group.shared.as_deref(),
            logs: names(&group.logs),
            blocked: group.blocked.iter().map(|blocked| name(blocked.job)).collect(),
            waits_for: group.blocked.iter().map(|blocked| (name(blocked.job), name(blocked.waits_for))).collect(),
        });
    }
    // Their outcome is `failed`, and every such log is in some group.
    if !triage.cancelled.is_empty() {
        let (id, headline) = ("cancelled", "Cancelled, while another job failed");
        let (logs, blocked, waits_for) = (names(&triage.cancelled), Vec::new(), BTreeMap::new());
        groups.push(PrintedGroup {
            id,
            headline,
            kind: Kind::Other,
            place: None,
            machine: false,
            shared: None,
            logs,
            blocked,
            waits_for,
        });
    }
    let tests = triage.tests.iter();
    let tests =
        tests.map(|test| PrintedTest { name: &test.name, logs: names(&test.jobs), shared: test.shared.as_deref() });
    Sorted {
        groups,
        tests: tests.collect(),
        not_read: &triage.unread,
        set_aside: &triage.set_aside,
        notices: &triage.notices,
    }
}
