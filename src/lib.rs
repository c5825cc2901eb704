//! Finds the phases of a build log and why the build failed. It does no I/O and knows nothing of browsers.
//!
//! ```
//! use buildfold_core::{Log, Options, summary::Outcome};
//!
//! let text = "cc -c frob.c\nfrob.c:3:1: error: unknown type name 'u9'\nmake: *** [Makefile:9: all] Error 1\n";
//! let log = Log::from_bytes(text.as_bytes(), Options::default())?;
//! let summary = log.outline().summary(&log);
//! assert_eq!(summary.outcome, Outcome::Failed);
//! assert_eq!(summary.cause.map(|cause| cause.line), Some(2));
//! # Ok::<(), buildfold_core::Error>(())
//! ```

#![deny(missing_docs)]

mod analysis;
mod clock;
pub mod compare;
mod error;
mod formats;
mod lines;
pub mod link;
mod log;
mod matcher;
mod order;
mod outline;
mod pattern;
mod query;
mod rules;
mod scan;
pub mod share;
mod store;
pub mod summary;
mod terminal;
pub mod unpack;
pub mod view;
pub mod wording;

pub use error::*;
pub use lines::LineBreaks;
pub use log::{Log, Options};
pub use order::Order;
pub use outline::Outline;
pub use store::{Line, Store};
