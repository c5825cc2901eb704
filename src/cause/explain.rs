//! Describes a cause: its text, the command that printed it, and the trail from it to the verdict.

use foldhash::HashSet;

use super::candidates::Candidate;
use super::found::{Cause, Confidence, MAX_QUOTE_CHARS, MAX_TEXT_CHARS, Quote, Reason};
use super::passage::Passage;
use super::scene::Scene;
use super::{headline, machine, rerun, source};
use crate::evidence::ROOT;
use crate::outline::{Findings, Script};
use crate::rules::Kind;
use crate::store::{Line, Role};
use crate::text::cut;

const MAX_CHAIN: usize = 6;

pub struct Describer<'a> {
    pub findings: &'a Findings<'a>,
    pub scene: &'a Scene,
}

impl Describer<'_> {
    /// Its confidence is low.
    pub fn describe(&self, candidate: &Candidate, reason: Reason) -> Cause {
        let Findings { evidence, phases, store, .. } = self.findings;
        let &Candidate { first, line, last, .. } = candidate;
        let mut text = String::new();
        for line in store.lines(line..last + 1) {
            if text.len() > 4 * MAX_TEXT_CHARS {
                break;
            }
            text.extend(line.message().trim_end().chars().take(MAX_TEXT_CHARS + 1).chain(['\n']));
        }
        let takes_reported_kind =
            candidate.kind == Kind::Other && self.scene.lines.contains(&line) && reason != Reason::Independent;
        let kind = if takes_reported_kind { self.scene.kind } else { candidate.kind };
        let passage = Passage::new(store, first, line, last);
        let (headline, kind) = headline::write(&passage, kind);
        let (file, file_line) = source::find(&passage, kind);
        let phase = phases.at(line);
        let test = self.findings.tests.tests.as_ref().and_then(|tests| tests.failure_at(line, &passage.message));
        Cause {
            line,
            first_line: first,
            last_line: last,
            kind,
            phase: (phase != ROOT).then(|| phases.id(phase)),
            text: cut(text.trim(), MAX_TEXT_CHARS),
            headline,
            file,
            file_line,
            confidence: Confidence::Low,
            reason,
            command: self.command(first, &text, phase).map(|line| self.quote(line)),
            chain: self.chain(last).into_iter().map(|line| self.quote(line)).collect(),
            advice: None,
            file_url: None,
            script: Script::around(line, phases, &evidence.tree, store),
            rerun: test.and_then(|test| test.rerun.clone()).or_else(|| rerun::of_task(self.findings, line)),
            machine_fault: machine::fault(store, line, last, if test.is_some() { Kind::Test } else { kind }),
            probe: None,
        }
    }

    /// The compiler command that names the same file; else the script's last command before the message.
    #[inline(never)]
    fn command(&self, before: u32, text: &str, phase: usize) -> Option<u32> {
        const REACH: u32 = 2000;
        let Findings { evidence, phases, store, .. } = self.findings;
        let first = phases.all[phase].first_line().max(before.saturating_sub(REACH));
        let file_name = |path: &str| {
            path.rsplit(['/', '\\']).next().filter(|name| name.len() > 2 && name.contains('.')).map(String::from)
        };
        let context = store.lines(before..before + 1).next().map_or_default(|line| line.message().to_owned());
        let sources = [text, &context].map(|text| file_name(text.split([':', '(']).next().unwrap_or_default()));
        let names: Vec<_> =
            sources.into_iter().flatten().chain(self.scene.target.as_deref().and_then(file_name)).collect();
        let is_compiling =
            |role, text: &str| role == Role::Command || (role == Role::Progress && text.contains(" -o "));
        let mut above = store.lines(first..before).rev();
        let compiler = above.find(|line| {
            is_compiling(line.role(), line.message()) && names.iter().any(|name| line.message().contains(name))
        });
        let traced = evidence.commands_before(before).last().copied();
        let is_near = |line: &u32| phases.contains(phases.at(*line), phase);
        let above = || {
            // A recovered line that merely looks like a command may be the end of a sentence.
            let is_command = |line: &Line| line.role() == Role::Command && !evidence.diagnostics.is_flattened;
            store.lines(first..before).next_back().filter(is_command).map(|line| line.number())
        };
        compiler.map(|line| line.number()).or_else(above).or(self
            .scene
            .command
            .filter(|&line| line < before)
            .or(traced)
            .filter(is_near))
    }

    /// The first report from each system after `line`, and the last one.
    fn chain(&self, line: u32) -> Vec<u32> {
        let standing = &self.findings.judgement.standing;
        let later = &standing[standing.partition_point(|failure| failure.line <= line)..];
        let mut formats = HashSet::default();
        let firsts = later.iter().filter(|failure| formats.insert(failure.format)).take(MAX_CHAIN - 1);
        let mut chain: Vec<_> = firsts.chain(later.last()).map(|failure| failure.line).collect();
        chain.dedup();
        chain
    }

    fn quote(&self, line: u32) -> Quote {
        Quote::of(&self.findings.store.line(line), MAX_QUOTE_CHARS)
    }
}
