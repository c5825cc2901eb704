//! Finds the phases of a build log and why the build failed. It does no I/O and knows nothing of browsers.
//!
//! ```
//! use buildfold_core::{Build, Log, Options, Outcome, RuleSet};
//!
//! let text = "cc -c frob.c\nfrob.c:3:1: error: unknown type name 'u9'\nmake: *** [Makefile:9: all] Error 1\n";
//! let log = Log::from_bytes(text.as_bytes(), Options::default(), &RuleSet::built_in())?;
//! let build = Build::new(log);
//! assert_eq!(build.outcome(), Outcome::Failed);
//! assert_eq!(build.cause().map(|cause| cause.line), Some(2));
//! # Ok::<(), buildfold_core::Error>(())
//! ```

#![deny(missing_docs)]

pub mod batch;
mod build;
mod cause;
mod checkout;
pub mod compare;
mod error;
mod evidence;
mod formats;
mod gist;
pub mod input;
mod log;
mod outline;
pub mod report;
mod rules;
pub mod secrets;
mod store;
pub mod text;
pub mod view;

pub use build::Build;
pub use cause::{Cause, Confidence, MachineFault, Probe, Quote, Reason, fitting};
pub use checkout::Checkout;
pub use error::*;
pub use formats::ci;
pub use formats::user::{FormatError, MAX_FORMAT_BYTES, MAX_FORMATS, UserFormat};
pub use input::LineBreaks;
pub use input::lines::recovery::fitting as break_fitting;
pub use log::{Log, Options};
pub use outline::{Outcome, Script};
pub use rules::{Kind, RuleSet, RuleSetError};
pub use store::{Line, Store};
