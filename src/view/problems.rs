//! Groups repeated errors and warnings, so that thousands read as a few rows.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::highlight;
use crate::order::Order;
use crate::outline::Outline;
use crate::store::Store;
use crate::summary::Quote;
use crate::wording::cut;

const MAX_GROUPS: usize = 300;
const MAX_LISTED: usize = 20;
const MAX_READ_BYTES: usize = 600;
const MAX_LABEL_CHARS: usize = 200;

/// Problems with the same flag, or the same words around their names and figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// The flag, or the first member's message.
    pub label: String,
    /// Whether they are errors.
    pub is_error: bool,
    /// How many there are.
    pub count: u32,
    /// The first few, by their locations.
    pub first: Vec<Quote>,
}

/// Each group with the lines of all its members: errors in the order of the log, then warnings by number.
pub fn group(outline: &Outline, store: &Store) -> Vec<(Group, Vec<u32>)> {
    let mut groups: Vec<(bool, Vec<u32>)> = Vec::new();
    let (mut by_key, mut key) = (HashMap::<String, usize>::default(), String::new());
    for problem in &outline.problems {
        write_key(&mut key, store.line(problem.line).message(), problem.is_error);
        match by_key.get(&key) {
            Some(&index) => groups[index].1.push(problem.line),
            None => {
                by_key.insert(key.clone(), groups.len());
                groups.push((problem.is_error, vec![problem.line]));
            }
        }
    }
    groups.order_by_key(|(is_error, lines)| std::cmp::Reverse(if *is_error { usize::MAX } else { lines.len() }));
    let rest = groups.split_off(groups.len().min(MAX_GROUPS));
    let mut described: Vec<_> =
        groups.into_iter().map(|(is_error, lines)| describe(store, is_error, lines, None)).collect();
    for (is_error, label) in [(true, "Other errors"), (false, "Other warnings")] {
        let mut lines: Vec<_> =
            rest.iter().filter(|group| group.0 == is_error).flat_map(|group| &group.1).copied().collect();
        lines.order_by(Ord::cmp);
        described.extend((!lines.is_empty()).then(|| describe(store, is_error, lines, Some(label))));
    }
    described
}

fn describe(store: &Store, is_error: bool, lines: Vec<u32>, label: Option<&str>) -> (Group, Vec<u32>) {
    let first = store.line(lines[0]);
    let flag = highlight::flag(first.message()).filter(|_| lines.len() > 1).map(|flag| &first.message()[flag]);
    let quote = |&line: &u32| {
        let stored = store.line(line);
        let message = stored.message().trim();
        let file_name =
            message.split(": ").next().and_then(|location| location.rfind('/')).map_or(0, |slash| slash + 1);
        Quote { line, text: cut(&message[file_name..], MAX_LABEL_CHARS) }
    };
    let label = cut(label.or(flag).unwrap_or_else(|| without_location(first.message())), MAX_LABEL_CHARS);
    (
        Group { label, is_error, count: lines.len() as u32, first: lines.iter().take(MAX_LISTED).map(quote).collect() },
        lines,
    )
}

fn without_location(message: &str) -> &str {
    let message = message[..message.floor_char_boundary(MAX_READ_BYTES)].trim();
    let labels = ["error: ", "warning: ", "ERROR: ", "WARNING: "];
    let rest = labels.iter().find_map(|label| Some(message.split_once(label)?.1));
    rest.filter(|rest| !rest.is_empty()).unwrap_or(message)
}

/// The flag; else the words of the message that are neither quoted nor names, paths or figures.
fn write_key(key: &mut String, message: &str, is_error: bool) {
    const MAX_WORDS: usize = 8;
    key.clear();
    key.push(if is_error { 'E' } else { 'W' });
    if let Some(flag) = highlight::flag(message) {
        return key.push_str(&message[flag]);
    }
    let words = without_location(message).split(' ').map(|word| word.trim_end_matches([':', ',', '.', ';', '!']));
    let is_plain = |word: &&str| {
        word.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
    };
    words.filter(is_plain).take(MAX_WORDS).for_each(|word| key.push_str(word));
}
