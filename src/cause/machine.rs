//! Tells whether a failure is probably the machine's, and not the code's.

use crate::formats::machine::{self, MachineFault};
use crate::rules::Kind;
use crate::store::{Line, Store};

/// A download's reason stands among this many lines on each side of the report that it failed.
const NEARBY_LINES: u32 = 12;
const MAX_READ_BYTES: usize = 2000;

/// `line` has the cause's message, and `last` ends its block.
pub fn fault(store: &Store, line: u32, last: u32, kind: Kind) -> Option<MachineFault> {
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
    let fault = lines.iter().find_map(|line| machine::symptom(line, kind == Kind::Fetch))?;
    let is_codes = match (fault, kind) {
        (MachineFault::Network, Kind::Test | Kind::Compile) => true,
        (MachineFault::Network, _) if lines.iter().any(|line| machine::clears_the_network(line)) => true,
        // A compiler quotes the code.
        (_, Kind::Compile) => lines[0].contains(['"', '‘', '`']),
        (_, Kind::Fetch) => false,
        _ => machine::is_expectation(&lines[0]),
    };
    (!is_codes).then_some(fault)
}
