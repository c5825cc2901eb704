//! Sets the lines of two builds side by side.

use std::collections::VecDeque;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::digest::BLANK;
use super::phases::{Reach, Side};
use super::words;
use crate::build::Build;
use crate::cause::Quote;
use crate::evidence::ROOT;
use crate::text::cut;

const MAX_ROWS: usize = 1000;
const MAX_LINE_CHARS: usize = 400;
const CONTEXT_LINES: usize = 2;
const BEFORE_ALL_LINES: u32 = 0;
/// How much of a long line is kept before its first changed word.
const LEAD_IN_BYTES: usize = 80;

/// One row of a side-by-side view. The good build's line comes first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Beside {
    /// Lines that say the same, though their figures may differ.
    Same(Quote, Quote),
    /// A line that only the good build printed, and one that only the other did.
    Differs(Option<Quote>, Option<Quote>),
    /// This many lines that are the same.
    Skipped(u32),
    /// There are more differences than are shown.
    Unfinished,
}

/// A row, by its lines' numbers.
#[derive(Clone, Copy)]
enum Pairing {
    Same(u32, u32),
    Differs(Option<u32>, Option<u32>),
}

/// The differences in the phase with this id, each with a few shared lines around it.
pub fn rows(good: Side, bad: Side, id: &str) -> Vec<Beside> {
    let pairings = pair_lines(good, bad, id);
    let mut rows = Vec::new();
    for (index, &pairing) in pairings.iter().enumerate() {
        let around = &pairings[index.saturating_sub(CONTEXT_LINES)..pairings.len().min(index + CONTEXT_LINES + 1)];
        let is_near = around.iter().any(|pairing| matches!(pairing, Pairing::Differs(..)));
        match (rows.last_mut(), pairing) {
            (Some(Beside::Skipped(count)), _) if !is_near => *count += 1,
            _ if !is_near => rows.push(Beside::Skipped(1)),
            (_, Pairing::Same(before, after)) => {
                rows.push(Beside::Same(quote(good.0, before, ""), quote(bad.0, after, "")))
            }
            (_, Pairing::Differs(before, after)) => {
                let text = |build: &Build, line: Option<u32>| {
                    line.map_or_default(|line| build.store().line(line).message().to_owned())
                };
                let (good_text, bad_text) = (text(good.0, before), text(bad.0, after));
                let before = before.map(|line| quote(good.0, line, &bad_text));
                rows.push(Beside::Differs(before, after.map(|line| quote(bad.0, line, &good_text))));
            }
        }
        if rows.len() > MAX_ROWS {
            rows.push(Beside::Unfinished);
            break;
        }
    }
    if rows.is_empty() { vec![Beside::Skipped(0)] } else { rows }
}

/// Follows the other build's lines. A run of vanished lines is shown after the shared line that it followed, so the
/// order of parallel output plays no part.
fn pair_lines(good: Side, bad: Side, id: &str) -> Vec<Pairing> {
    let lines = |(build, digest): Side| -> Vec<u32> {
        let ranges =
            if id.is_empty() { Some(&build.outline.phases.all[ROOT].ranges[..]) } else { build.outline.lines_of(id) };
        ranges
            .unwrap_or_default()
            .iter()
            .cloned()
            .flatten()
            .filter(|&line| digest.gists[line as usize] != BLANK)
            .collect()
    };
    let (good_lines, bad_lines) = (lines(good), lines(bad));
    // How often the other build's phase has yet to print each gist.
    let mut to_come = HashMap::<u64, u32>::default();
    for &line in &bad_lines {
        *to_come.entry(bad.1.gists[line as usize]).or_default() += 1;
    }
    let is_shared = |line: &u32| to_come.contains_key(&good.1.gists[*line as usize]);
    // Where the other build failed, only what stands above the last shared line can have vanished.
    let last_reached = if id.is_empty() {
        // What follows the cause, such as a summary, says nothing of how far it got.
        let end = bad.0.cause().map_or(u32::MAX, |cause| cause.first_line);
        let before_cause = bad_lines.iter().take_while(|&&line| line < end);
        before_cause.filter_map(|&line| good.1.known.get(&bad.1.gists[line as usize])).max()
    } else {
        good_lines.iter().rev().find(|line| is_shared(line))
    };

    let reach = Reach::new(&good.0.outline, &bad.0.outline);
    // The good build's shared lines by gist, and the vanished lines by the shared line above them.
    let mut places = HashMap::<u64, VecDeque<u32>>::default();
    let mut vanished = HashMap::<u32, Vec<u32>>::default();
    let mut anchor = BEFORE_ALL_LINES;
    for &line in &good_lines {
        if is_shared(&line) {
            anchor = line;
            places.entry(good.1.gists[line as usize]).or_default().push_back(line);
        } else if bad.1.lacks(good.1, line) && (reach.includes(line) || last_reached.is_some_and(|&last| line < last)) {
            vanished.entry(anchor).or_default().push(line);
        }
    }

    let mut rows = Vec::new();
    let mut gone = VecDeque::from(vanished.remove(&BEFORE_ALL_LINES).unwrap_or_default());
    for &line in &bad_lines {
        if good.1.lacks(bad.1, line) {
            rows.push(Pairing::Differs(gone.pop_front(), Some(line)));
            continue;
        }
        rows.extend(gone.drain(..).map(|line| Pairing::Differs(Some(line), None)));
        let gist = bad.1.gists[line as usize];
        let (places, to_come) = (places.entry(gist).or_default(), to_come.entry(gist).or_default());
        // The good build may have printed it less often, or in another phase.
        rows.push(Pairing::Same(*places.front().unwrap_or(&good.1.known[&gist]), line));
        *to_come -= 1;
        let passed = if *to_come == 0 { places.len() } else { places.len().min(1) };
        gone.extend(places.drain(..passed).filter_map(|place| vanished.remove(&place)).flatten());
    }
    rows.extend(gone.into_iter().map(|line| Pairing::Differs(Some(line), None)));
    rows
}

/// Keeps the indentation, so that lines line up. A long line starts shortly before the first word that `other` lacks.
fn quote(build: &Build, number: u32, other: &str) -> Quote {
    let line = build.store().line(number);
    let message = line.message();
    let is_cut = message.len() > MAX_LINE_CHARS && !other.is_empty();
    let first_change = is_cut.then(|| words::own_ranges(message, other).into_iter().next()).flatten();
    let text = match first_change.filter(|word| word.end + LEAD_IN_BYTES > MAX_LINE_CHARS && word.start > LEAD_IN_BYTES)
    {
        Some(word) => {
            cut(&format!("…{}", &message[message.floor_char_boundary(word.start - LEAD_IN_BYTES)..]), MAX_LINE_CHARS)
        }
        None => cut(message, MAX_LINE_CHARS),
    };
    Quote { line: number, text }
}
