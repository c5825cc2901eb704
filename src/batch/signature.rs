//! What failures with one cause have in common, whatever their paths, versions, hosts and numbers.

use crate::build::Build;
use crate::cause::Cause;
use crate::gist::{self, Keep};

/// A hash of the cause's `headline`, which is masked.
pub fn of(_: &Build, _: &Cause, headline: &str, _: Option<&str>, _: &mut dyn FnMut(&str) -> String) -> u64 {
    gist::of(headline, Keep::Names)
}
