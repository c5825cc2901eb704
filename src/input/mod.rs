//! From a file's bytes to its lines as a terminal showed them.

mod glimpse;
pub(crate) mod lines;
pub(crate) mod scan;
pub(crate) mod terminal;
pub mod unpack;

pub use glimpse::first_lines;
pub use lines::LineBreaks;
