//! The files that were opened together: what became of each, which log to show, and what the failures have in common.
//!
//! A batch reads nothing itself. Its owner opens each file that [`Batch::next_unread`] hands out, as many at once as it
//! likes, and records what that gave. The order in which it does so makes no difference to the result.

mod blocking;
mod digest;
mod files;
mod grouping;
mod jobs;
mod matrix;
mod packages;
mod signature;
mod triage;

pub use digest::{Digest, Failure};
pub use files::{Batch, Fate, Listing};
pub use triage::{Blocked, Group, Job, Omitted, Origin, TestRow, Triage};
