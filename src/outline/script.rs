//! Reads the script that a step echoes before it runs.

use serde::{Deserialize, Serialize};

use super::phases::Phases;
use crate::evidence::Tree;
use crate::rules::{Echo, Parts};
use crate::store::{Line, Store};
use crate::text::cut;

/// How far into its step a script may start, and how long it may be.
const MAX_LEAD_LINES: u32 = 15;
const MAX_LINES: u32 = 500;
const MAX_CONTINUED_LINES: usize = 50;
const MAX_TEXT_CHARS: usize = 8000;

/// All that a step runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// Its first line in the log.
    pub line: u32,
    /// Its last line.
    pub last_line: u32,
    /// Its lines, without prefixes or a prompt, cut at 8,000 characters.
    pub text: String,
}

impl Script {
    /// That of the innermost step around a line that shows one.
    pub(crate) fn around(line: u32, phases: &Phases, tree: &Tree, store: &Store) -> Option<Self> {
        let mut scripts = phases.lineage(phases.at(line)).filter_map(|phase| Self::of(phase, phases, tree, store));
        scripts.next().filter(|script| script.line <= line)
    }

    pub(crate) fn of(step: usize, phases: &Phases, tree: &Tree, store: &Store) -> Option<Self> {
        let (echo, own) = (tree.nodes[step].format?.echo?, phases.all[step].ranges.first()?);
        let mut lead = store.lines(own.start..own.end.min(own.start + MAX_LEAD_LINES));
        let from = |first: u32| store.lines(first..own.end.min(first + MAX_LINES));
        let (lines, prompt) = match echo {
            Echo::Prompt(prompt) => {
                let first = lead.find(|line| line.message().starts_with(prompt))?;
                (continued(from(first.number())), prompt)
            }
            Echo::Between(opening, closing) => {
                let first = lead.find(|line| Parts::of(opening, line.message()).is_some())?.number() + 1;
                let end = from(first).find(|line| Parts::of(closing, line.message()).is_some())?.number();
                (store.lines(first..end).collect(), "")
            }
        };
        let mut text = String::new();
        for line in &lines {
            text.extend(line.message().trim_end().chars().take(MAX_TEXT_CHARS).chain(['\n']));
            if text.len() > 4 * MAX_TEXT_CHARS {
                break;
            }
        }
        let text = cut(text.strip_prefix(prompt)?.trim(), MAX_TEXT_CHARS);
        Some(Self { line: lines.first()?.number(), last_line: lines.last()?.number(), text })
    }
}

/// The first line, with those after a backslash or within its quotes. Just the first, if the command never ends.
fn continued(lines: impl Iterator<Item = Line>) -> Vec<Line> {
    let (mut taken, mut text) = (Vec::new(), String::new());
    for line in lines.take(MAX_CONTINUED_LINES) {
        text += line.message().trim_end();
        taken.push(line);
        if text.len() > 4 * MAX_TEXT_CHARS {
            break;
        }
        if shlex::split(&text).is_some() {
            return taken;
        }
        text.push('\n');
    }
    taken.truncate(1);
    taken
}
