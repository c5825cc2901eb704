//! Fits the weights that rank the causes of a failure, and those that recover line breaks. `docs/causes.md` and
//! `docs/recovery.md` describe the methods and the labels.

mod breaks;
mod causes;
mod corpus;
mod random;

use std::path::Path;

use anyhow::{Result, bail};

const USAGE: &str =
    "usage: buildfold-trainer causes|breaks WEIGHTS FIXTURES FOLDER...  (WEIGHTS is --cross-validate to fit none)";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [subject, output, fixtures, folders @ ..] = &arguments[..] else { bail!(USAGE) };
    let run = match subject.as_str() {
        "causes" if !folders.is_empty() => causes::run,
        "breaks" if !folders.is_empty() => breaks::run,
        _ => bail!(USAGE),
    };
    let mut logs = corpus::fixtures(Path::new(fixtures))?;
    for folder in folders {
        logs.extend(corpus::labelled(Path::new(folder))?);
    }
    run(logs, (output != "--cross-validate").then_some(Path::new(output)))
}
