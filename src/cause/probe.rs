//! Follows a configure script's error to the check behind it, where its own log is dumped below.

use super::found::{MAX_QUOTE_CHARS, Probe, Quote};
use crate::formats::config_log::{self, Entry};
use crate::store::{Line, Role, Store};

const MAX_DUMP_LINES: u32 = 100_000;
/// Each try of a check is listed with its whole program.
const MAX_CHECK_LINES: u32 = 5000;

pub fn find(store: &Store, cause: u32) -> Option<Probe> {
    let cause = store.line(cause);
    let (_, message) = cause.message().split_once(config_log::FAILURE)?;
    let repeats =
        |line: &Line| matches!(config_log::entry(line.message()), Some(Entry::Error(it)) if it == message.trim());
    let end = store.lines(cause.number()..cause.number().saturating_add(MAX_DUMP_LINES)).find(repeats)?.number();
    let is_check = |line: &Line| matches!(config_log::entry(line.message()), Some(Entry::Check));
    let check = store.lines(end.saturating_sub(MAX_CHECK_LINES).max(cause.number())..end).rev().find(is_check)?;

    // A check may try several ways, and the last comes closest to what was asked for.
    let (mut output, mut complaint) = (Vec::new(), None);
    for line in store.lines(check.number() + 1..end) {
        match config_log::entry(line.message()) {
            Some(Entry::Answer(answer)) if !config_log::is_refusal(answer) => return None,
            Some(Entry::Exit(true)) => complaint = most_telling(&output).or(complaint),
            Some(_) => output.clear(),
            None => output.push(line),
        }
    }
    Some(Probe { check: Quote::of(&check, MAX_QUOTE_CHARS), complaint: complaint? })
}

fn most_telling(output: &[Line]) -> Option<Quote> {
    let is_message = |line: &&Line| {
        !matches!(line.role(), Role::Warning | Role::Context | Role::Consequence) && !line.message().trim().is_empty()
    };
    let line = output.iter().find(|line| line.role() == Role::Error).or_else(|| output.iter().find(is_message))?;
    Some(Quote::of(line, MAX_QUOTE_CHARS))
}
