//! Groups repeated errors and warnings, so that thousands read as a few rows.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::problems::Problem;
use crate::formats::messages::{self, Location, Message};
use crate::gist::{self, Keep};
use crate::log::Log;
use crate::store::Store;
use crate::text::cut;

/// Errors and warnings each have half of these, and whatever the other leaves.
const MAX_GROUPS: usize = 300;
const MAX_REMEMBERED_LINES: usize = 20_000;
const MAX_TEXT_CHARS: usize = 200;
/// How many of a message's last lines are read for a note that names its code.
const NOTE_LINES: usize = 4;
/// How far above a message its file's name is looked for, where a tool lists messages by file.
const LISTING_LINES: u32 = 1000;

/// Problems with the same code, or else with the same words around their names and figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemGroup {
    /// Whether they are errors or warnings.
    pub severity: Severity,
    /// The tool's own name for them, such as `-Wunused` or `C4996`.
    pub code: Option<String>,
    /// What the first of them says. The groups that there is no room for are "Other errors" and "Other warnings".
    pub message: String,
    /// How many there are.
    pub count: u32,
    /// The line of the first.
    pub line: u32,
    /// The file that the first points at.
    pub file: Option<String>,
    /// The line in that file.
    pub file_line: Option<u32>,
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It counts among the errors.
    Error,
    /// It counts among the warnings.
    Warning,
}

pub struct Grouping {
    /// Errors in the order of the log, then warnings with the most frequent first.
    pub groups: Vec<ProblemGroup>,
    /// By problem, the index of its group.
    pub memberships: Vec<usize>,
}

/// A group before it is described.
struct Tally {
    first: Problem,
    count: u32,
    code: Option<String>,
}

impl Grouping {
    pub fn new(problems: &[Problem], log: &Log) -> Self {
        let (tallies, mut memberships) = tally(problems, log);
        let (errors, mut warnings): (Vec<_>, Vec<_>) = (0..tallies.len()).partition(|&at| tallies[at].first.is_error);
        warnings.sort_by_key(|&at| Reverse(tallies[at].count));
        let error_room = MAX_GROUPS - warnings.len().min(MAX_GROUPS / 2);
        let warning_room = MAX_GROUPS - errors.len().min(error_room);

        let mut groups = Vec::new();
        let mut places = vec![0; tallies.len()];
        for (ranked, room, others) in [(errors, error_room, "Other errors"), (warnings, warning_room, "Other warnings")]
        {
            let (shown, rest) = ranked.split_at(ranked.len().min(room));
            for &at in shown {
                places[at] = groups.len();
                groups.push(describe(&tallies[at], log));
            }
            let Some(first) = rest.iter().min().map(|&at| tallies[at].first) else { continue };
            let mut count = 0;
            for &at in rest {
                places[at] = groups.len();
                count += tallies[at].count;
            }
            groups.push(ProblemGroup::bare(first, others.into(), count));
        }
        for membership in &mut memberships {
            *membership = places[*membership];
        }
        Self { groups, memberships }
    }
}

impl ProblemGroup {
    fn bare(first: Problem, message: String, count: u32) -> Self {
        let severity = if first.is_error { Severity::Error } else { Severity::Warning };
        Self { severity, code: None, message, count, line: first.line, file: None, file_line: None }
    }
}

/// The groups in the order of the log, and by problem the index of its group.
fn tally(problems: &[Problem], log: &Log) -> (Vec<Tally>, Vec<usize>) {
    let store = log.store();
    let mut tallies: Vec<Tally> = Vec::new();
    let mut by_code: [HashMap<String, usize>; 2] = Default::default();
    let mut by_wording: HashMap<(bool, u64), usize> = HashMap::default();
    let mut memberships = Vec::with_capacity(problems.len());
    // A header's warning comes again for each file that includes it.
    let (hasher, mut by_line) = (foldhash::fast::FixedState::default(), HashMap::<u64, usize>::default());
    for &problem in problems {
        let line = store.line(problem.line);
        let text = line.message();
        let whole_line = hasher.hash_one((problem.is_error, text));
        if let Some(&index) = by_line.get(&whole_line) {
            tallies[index].count += 1;
            memberships.push(index);
            continue;
        }
        let message = take_apart(text, log);
        let by_code = &mut by_code[usize::from(problem.is_error)];
        let wording = || (problem.is_error, gist::of(message.text, Keep::Wording));
        let noted =
            (message.code.is_none() && message.location.is_none()).then(|| noted_code(problem, store)).flatten();
        let code = message.code.or(noted.as_deref());
        let index = match code {
            Some(code) => match by_code.get(code) {
                Some(&index) => index,
                None => *by_code.entry(code.into()).or_insert(tallies.len()),
            },
            None => *by_wording.entry(wording()).or_insert(tallies.len()),
        };
        // Later messages in the same words come without the note.
        if noted.is_some() {
            by_wording.insert(wording(), index);
        }
        // Without a location, the same line may have another note.
        if (message.location.is_some() || problem.last == problem.line) && by_line.len() < MAX_REMEMBERED_LINES {
            by_line.insert(whole_line, index);
        }
        if index == tallies.len() {
            tallies.push(Tally { first: problem, count: 0, code: code.map(Into::into) });
        }
        tallies[index].count += 1;
        memberships.push(index);
    }
    (tallies, memberships)
}

/// What a user's rule captures of a message counts before what can be told from its form.
fn take_apart<'t>(line: &'t str, log: &Log) -> Message<'t> {
    let Some((found, fields)) = log.match_users_rule(line) else { return Message::parse(line) };
    let rest = Message::parse(line.get(found.end..).filter(|rest| rest.starts_with(' ')).unwrap_or(line));
    let location = || Some(Location { file: fields.get("file")?, line: fields.get("line")?.parse().ok()? });
    Message {
        location: location().or(rest.location),
        code: fields.get("code").or(rest.code),
        text: fields.get("message").unwrap_or(rest.text),
    }
}

fn noted_code(problem: Problem, store: &Store) -> Option<String> {
    let mut notes = store.lines(problem.line + 1..problem.last + 1).rev().take(NOTE_LINES);
    notes.find_map(|note| messages::lint_in_note(note.message()).map(Into::into))
}

fn describe(tally: &Tally, log: &Log) -> ProblemGroup {
    let (first, store) = (tally.first, log.store());
    let line = store.line(first.line);
    let message = take_apart(line.message(), log);
    let below = store.lines(first.line + 1..first.last + 1).next();
    let location = message.location.or_else(|| messages::location_below(below.as_ref()?.message()));
    let file = location.and_then(|location| match location.file {
        "" => file_above(first.line, store),
        file => Some(file.into()),
    });
    ProblemGroup {
        code: tally.code.as_deref().map(|code| cut(code, MAX_TEXT_CHARS)),
        file_line: location.filter(|_| file.is_some()).map(|location| location.line),
        file,
        ..ProblemGroup::bare(first, cut(message.text, MAX_TEXT_CHARS), tally.count)
    }
}

/// The heading of the list of messages that `line` is in.
fn file_above(line: u32, store: &Store) -> Option<String> {
    let mut above = store.lines(line.saturating_sub(LISTING_LINES)..line).rev();
    let heading =
        above.find(|line| !line.message().starts_with(|first: char| first == ' ' || first.is_ascii_digit()))?;
    let name = heading.message().trim();
    (name.contains('.') && !name.contains(' ')).then(|| cut(name, MAX_TEXT_CHARS))
}
