//! Tells whether a failure is probably the machine's, and not the code's.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::passage::Passage;
use crate::formats::machine::{EXPECTATION, MachineFault, NOT_THE_NETWORK, SYMPTOMS};
use crate::rules::Kind;
use crate::text;

/// A download's reason stands among this many lines on each side of the report that it failed.
const NEARBY_LINES: usize = 12;

pub fn fault(passage: &Passage, kind: Kind) -> Option<MachineFault> {
    static PATTERNS: [LazyLock<Regex>; 2] =
        [LazyLock::new(|| text::regex(NOT_THE_NETWORK)), LazyLock::new(|| text::regex(EXPECTATION))];
    let [not_the_network, expectation] = &PATTERNS;
    let mut lines = vec![&passage.message[..]];
    match kind {
        Kind::Lint | Kind::Patch => return None,
        // What stands below these is source code, or a test's own output.
        Kind::Compile | Kind::Test => {}
        Kind::Fetch => lines.extend(passage.above().take(NEARBY_LINES).chain(passage.below().take(NEARBY_LINES))),
        _ => lines.extend(passage.body.iter().take(NEARBY_LINES).map(String::as_str)),
    }
    let lines: Vec<_> = lines.iter().map(|line| line.to_ascii_lowercase()).collect();
    let fault = lines.iter().find_map(|line| symptom(line))?;
    let says = |regex: &Regex| lines.iter().any(|line| regex.is_match(line.as_bytes()));
    let is_codes = match fault {
        MachineFault::Network => matches!(kind, Kind::Test | Kind::Compile) || says(not_the_network),
        // A compiler quotes the code, and a test what it looked for.
        _ if kind == Kind::Compile => lines[0].contains(['"', '‘', '`']),
        _ => false,
    };
    (!is_codes && (kind == Kind::Fetch || !says(expectation))).then_some(fault)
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
