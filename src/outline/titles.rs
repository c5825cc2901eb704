//! Gives a better title to a phase whose own says too little. Its id stays, since stored links have it.

use foldhash::HashMap;

use super::phases::Phases;
use super::script::Script;
use crate::evidence::{Evidence, Shape};
use crate::formats::shell;
use crate::store::{Role, Store};

/// Each title costs a look at some lines.
const MAX_RETITLED: usize = 1000;
const MAX_JOINED_LINES: usize = 30;
/// A longer line is no title, and a secret in it could not be told once it was cut.
const MAX_LINE_BYTES: usize = 4000;

#[inline(never)]
pub fn improve(phases: &mut Phases, evidence: &Evidence, store: &Store) {
    let nodes = &evidence.tree.nodes;
    let echoing = (1..nodes.len()).filter(|&step| nodes[step].format.is_some_and(|format| format.echo.is_some()));
    for step in echoing.take(MAX_RETITLED) {
        let title = match &nodes[step].title[..] {
            "" => first_words(step, phases, store),
            _ => by_first_command(step, phases, evidence, store),
        };
        if let Some(title) = title {
            phases.all[step].retitle(&title);
        }
    }
    let mut namesakes = HashMap::<_, Vec<_>>::default();
    let runs = (1..nodes.len())
        .filter(|&run| matches!(nodes[run].shape, Shape::Activity(_)) && !phases.all[run].ranges.is_empty());
    for run in runs.take(MAX_RETITLED) {
        namesakes.entry((nodes[run].parent, &nodes[run].title)).or_default().push(run);
    }
    for runs in namesakes.values().filter(|runs| runs.len() > 1) {
        tell_apart(runs, phases, evidence, store);
    }
}

fn first_words(phase: usize, phases: &Phases, store: &Store) -> Option<String> {
    const REACH: usize = 3;
    let mut lines = store.lines(phases.all[phase].own.first()?.clone()).take(REACH);
    let line = lines.find(|line| line.role() == Role::Output && line.message().contains(char::is_alphanumeric))?;
    (line.message().len() <= MAX_LINE_BYTES).then(|| line.message().trim().into())
}

/// Names the runs of one tool by the commands that started them: without options, where that is enough.
fn tell_apart(runs: &[usize], phases: &mut Phases, evidence: &Evidence, store: &Store) {
    let command = |&run: &usize| {
        let first = phases.all[run].first_line();
        let line = evidence.commands.binary_search(&first).ok().map(|_| store.line(first))?;
        let (_, command) = line.message().split_once(' ').filter(|_| line.message().len() <= MAX_LINE_BYTES)?;
        Some((run, command.trim().to_owned()))
    };
    let commands: Vec<_> = runs.iter().filter_map(command).collect();
    for (run, command) in &commands {
        let short = without_options(command);
        let is_enough =
            short.contains(' ') && commands.iter().all(|(other, it)| other == run || without_options(it) != short);
        phases.all[*run].retitle(if is_enough { short } else { command });
    }
}

fn without_options(command: &str) -> &str {
    command.split(" -").next().unwrap_or(command)
}

/// For a step that is titled by its script's first line, where that is only a part of a command, or a preamble.
fn by_first_command(step: usize, phases: &Phases, evidence: &Evidence, store: &Store) -> Option<String> {
    let title = phases.all[step].uncut_title();
    if !shell::may_say_too_little(title) {
        return None;
    }
    // A secret in a script that was cut could no longer be told.
    let script = Script::of(step, phases, &evidence.tree, store).filter(|script| !script.text.ends_with('…'))?;
    let lead = title.strip_suffix(script.text.lines().next()?)?;
    let mut command = String::new();
    for line in script.text.lines().map(str::trim).filter(|line| !shell::is_preamble(line)).take(MAX_JOINED_LINES) {
        command += line.trim_end_matches('\\').trim_end();
        if shell::only_changes_folder(line) {
            command.push(';');
        } else if !line.ends_with('\\') && shlex::split(&command).is_some() {
            break;
        }
        command.push(' ');
    }
    (!command.is_empty()).then(|| format!("{lead}{}", command.trim_end_matches([' ', ';'])))
}
