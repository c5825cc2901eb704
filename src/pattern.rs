//! Compiles the regexes that the program itself holds, other than the formats' rules.

use regex::bytes::{Regex, RegexBuilder};

/// Its classes and its `(?i)` know ASCII alone, so it compiles quickly.
pub fn ascii(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
}

pub fn ascii_in_any_case(pattern: &str) -> Regex {
    ascii(&format!("(?i){pattern}"))
}
