//! The vocabulary in which a format states its rules.
//!
//! A rule is a pattern, an example, and what a line that matches means. The same rule serves the outline, the colours
//! and the recovery of lost line breaks. Patterns are ASCII regexes, anchored where they start. Every line is tried
//! against all of them at once until none can match, so a pattern must not begin with something that matches any text.
//!
//! Titles may use any capture, as `$name`. These names have a meaning of their own:
//!
//! - `package`, `version`, `arch` and `distribution` are facts about the build.
//! - `time` is when the line was printed, `took`, `seconds` or `nanoseconds` how long the phase took, and `total` the
//!   build. `since` is when the phase began, in nanoseconds.
//! - `code` is an exit status, and `target` the package, task or file that a failure names.
//! - `depth` is how deeply a tool has called itself. It can excuse only the failures of deeper calls.
//! - `echo`, in a rule that only opens a phase, is text that the next line repeats. Unless that line does so, ends a
//!   phase or is one that the same format calls quoted, a program imitated the marker, and the next rule applies.

pub mod clock;
mod format;
mod matcher;
mod meaning;
mod parts;
mod pattern;
mod prefixes;
mod rule;
mod set;
mod tags;
mod user_pattern;

pub use format::{
    Echo, Format, FormatRef, FormatSet, HiddenMarker, Layer, PrivateEscape, ReadEscape, StreamLabel, Tag, Tagging,
};
pub use matcher::{Fields, MAX_MATCH_BYTES, Match, Matcher};
pub use meaning::{Activity, Body, Head, Item, Kind, Reach, Start, Step, Verdict, Weight};
pub use parts::Parts;
pub use prefixes::Prefixes;
pub use rule::{Rule, clause, line, listing};
pub use set::{CompiledRule, RuleId, RuleSet, RuleSetError, Source};
pub use tags::LearnedTags;
pub use user_pattern::UserPattern;

pub use crate::store::Role;
