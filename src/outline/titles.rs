//! Gives a better title to a phase whose own says too little. Its id stays, since stored links have it.

use super::phases::Phases;
use super::script::Script;
use crate::evidence::Evidence;
use crate::formats::shell;
use crate::store::Store;

/// Each title costs a look at some lines.
const MAX_RETITLED: usize = 1000;

#[inline(never)]
pub fn improve(phases: &mut Phases, evidence: &Evidence, store: &Store) {
    let echoing =
        (1..phases.all.len()).filter(|&step| evidence.tree.nodes[step].format.is_some_and(|it| it.echo.is_some()));
    for step in echoing.take(MAX_RETITLED) {
        if let Some(title) = by_first_command(step, phases, evidence, store) {
            phases.all[step].set_title(&title);
        }
    }
}

/// For a step that is titled by its script's first line, where that is only a part of a command, or a preamble.
fn by_first_command(step: usize, phases: &Phases, evidence: &Evidence, store: &Store) -> Option<String> {
    let title = phases.all[step].uncut_title();
    if !title.ends_with(['\\', '"', '\'']) && !title.contains("set ") && !title.contains('#') {
        return None;
    }
    // A secret in a script that was cut could no longer be told.
    let script = Script::of(step, phases, &evidence.tree, store).filter(|script| !script.text.ends_with('…'))?;
    let lead = title.strip_suffix(script.text.lines().next()?)?;
    let mut words = Vec::new();
    for line in script.text.lines().map(str::trim).skip_while(|line| shell::is_preamble(line)) {
        words.extend(line.trim_end_matches('\\').split_whitespace());
        if !line.ends_with('\\') && shlex::split(&words.join(" ")).is_some() {
            break;
        }
    }
    (!words.is_empty()).then(|| format!("{lead}{}", words.join(" ")))
}
