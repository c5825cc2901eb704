//! Tells whether a failure is probably the machine's, and not the code's.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::formats::machine::{EXPECTATION, MachineFault, NOT_THE_NETWORK, SYMPTOMS};
use crate::rules::Kind;
use crate::store::{Line, Store};
use crate::text;

/// A download's reason stands among this many lines on each side of the report that it failed.
const NEARBY_LINES: u32 = 12;
const MAX_READ_BYTES: usize = 2000;

/// `line` has the cause's message, and `last` ends its block.
pub fn fault(store: &Store, line: u32, last: u32, kind: Kind) -> Option<MachineFault> {
    static PATTERNS: [LazyLock<Regex>; 2] =
        [LazyLock::new(|| text::regex(NOT_THE_NETWORK)), LazyLock::new(|| text::regex(EXPECTATION))];
    let [not_the_network, expectation] = &PATTERNS;
    let furthest = line.saturating_add(NEARBY_LINES);
    let (above, end) = match kind {
        Kind::Lint | Kind::Patch => return None,
        // What stands below these is source code, or a test's own output.
        Kind::Compile | Kind::Test => (0, line),
        Kind::Fetch => (NEARBY_LINES, furthest),
        _ => (0, last.min(furthest)),
    };
    let lines = store.lines(line..end.saturating_add(1)).chain(store.lines(line.saturating_sub(above)..line));
    let readable =
        |line: Line| line.message()[..line.message().floor_char_boundary(MAX_READ_BYTES)].trim().to_ascii_lowercase();
    let lines: Vec<_> = lines.map(readable).collect();
    let fault = lines.iter().find_map(|line| symptom(line))?;
    let says = |regex: &Regex| lines.iter().any(|line| regex.is_match(line.as_bytes()));
    let is_codes = match fault {
        MachineFault::Network => matches!(kind, Kind::Test | Kind::Compile) || says(not_the_network),
        // A compiler quotes the code.
        _ if kind == Kind::Compile => lines[0].contains(['"', '‘', '`']),
        _ => false,
    };
    (!is_codes && (kind == Kind::Fetch || !expectation.is_match(lines[0].as_bytes()))).then_some(fault)
}

fn symptom(line: &str) -> Option<MachineFault> {
    static PATTERNS: LazyLock<Vec<Regex>> =
        LazyLock::new(|| SYMPTOMS.iter().map(|(_, pattern, _)| text::regex(pattern)).collect());
    PATTERNS.iter().position(|regex| regex.is_match(line.as_bytes())).map(|index| SYMPTOMS[index].0)
}

#[cfg(test)]
#[test]
fn each_example_shows_its_fault() {
    for &(fault, _, example) in SYMPTOMS {
        assert_eq!(symptom(&example.to_ascii_lowercase()), Some(fault), "{example}");
    }
}
