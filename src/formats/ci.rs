//! What `buildfold run` learns from a CI service, adds to the log, and tells the service.

pub mod annotations;
pub mod environment;
pub mod run;
