//! Failed tests, for a terminal.

use std::fmt::Write;

use buildfold_core::compare::Comparison;
use buildfold_core::report::summary::{FailedTest, Tests};
use buildfold_core::report::wording::{counted, grouped};
use buildfold_core::text::cut;

use super::{BOLD, DIM, MAX_LINE_CHARS, RED, YELLOW, inert};

const MAX_GROUPS: usize = 10;
const MAX_IN_GROUP: usize = 5;
const MAX_NEW: usize = 30;

pub fn tests(out: &mut String, tests: &Tests) {
    writeln!(out, "\n{BOLD}Tests{BOLD:#}  {}", tests.wording()).ok();
    let groups = tests.groups();
    for group in groups.iter().take(MAX_GROUPS) {
        let message = if group[0].message.is_empty() { "No message" } else { &group[0].message };
        writeln!(out, "  {BOLD}{}×{BOLD:#} {}", grouped(group.len() as u64), inert(&cut(message, MAX_LINE_CHARS))).ok();
        list(out, &format!("{RED}✕{RED:#}"), group.iter().copied(), MAX_IN_GROUP);
        if let Some(rerun) = group[0].rerun.as_ref().filter(|_| tests.failures.len() > 1) {
            writeln!(
                out,
                "    {DIM}Run {} again:{DIM:#} {}",
                if group.len() > 1 { "the first" } else { "it" },
                inert(rerun)
            )
            .ok();
        }
    }
    if groups.len() > MAX_GROUPS {
        writeln!(out, "  {DIM}{}{DIM:#}", counted((groups.len() - MAX_GROUPS) as u64, "more message")).ok();
    }
    if !tests.flakes.is_empty() {
        writeln!(out, "  Flaky: passed on a retry").ok();
        list(out, &format!("{YELLOW}▲{YELLOW:#}"), tests.flakes.iter(), MAX_IN_GROUP);
    }
}

pub fn new_failures(out: &mut String, comparison: &Comparison) {
    if let Some(wording) = comparison.failures_wording() {
        writeln!(out, "{BOLD}Failed tests{BOLD:#}: {wording}").ok();
        list(out, &format!("{RED}✕{RED:#}"), comparison.new_failures.iter(), MAX_NEW);
    }
}

fn list<'a>(out: &mut String, sign: &str, tests: impl ExactSizeIterator<Item = &'a FailedTest>, limit: usize) {
    let unlisted = tests.len().saturating_sub(limit);
    for test in tests.take(limit) {
        let place = test.place().map_or_default(|place| format!("{place} · "));
        let name = cut(&test.name, MAX_LINE_CHARS);
        writeln!(out, "    {sign} {}  {DIM}{}line {}{DIM:#}", inert(&name), inert(&place), grouped(test.line)).ok();
    }
    if unlisted > 0 {
        writeln!(out, "    {DIM}{} more{DIM:#}", grouped(unlisted as u64)).ok();
    }
}
