//! What is said about a build: its summary, the wording of it, and the links and reports that leave the machine.

pub mod brief;
mod inert;
pub mod link;
pub mod overview;
pub mod phase_list;
pub(crate) mod query;
pub mod share;
pub mod summary;
mod triage;
pub(crate) mod waits;
pub mod wording;

pub use inert::{defused, inert, spelled_out};
