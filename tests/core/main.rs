//! The core's tests, through its public interface.

mod batches;
mod causes;
mod checkouts;
mod closing_words;
mod comparing;
mod fixtures;
mod limits;
mod masking;
mod next_steps;
mod overviews;
mod own_formats;
mod places;
mod problems;
mod properties;
mod recovery;
mod sharing;
mod test_results;
mod text;
mod triage;
mod unpacking;
mod verdicts;
mod viewing;

use buildfold_core::report::summary::Summary;
use buildfold_core::{Build, Log, Options, RuleSet};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}.log", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn rules() -> RuleSet {
    thread_local!(static RULES: RuleSet = RuleSet::built_in());
    RULES.with(RuleSet::clone)
}

fn read_with(bytes: &[u8], options: Options) -> Build {
    Build::new(Log::from_bytes(bytes, options, &rules()).unwrap())
}

fn read_in_chunks(bytes: &[u8], size: usize) -> Result<Build, buildfold_core::Error> {
    let mut log = Log::new(Options::default(), &rules());
    bytes.chunks(size).try_for_each(|chunk| log.push(chunk))?;
    log.finish()?;
    Ok(Build::new(log))
}

/// Reads a log at several chunk sizes, and checks that they agree.
fn read(bytes: impl AsRef<[u8]>) -> Build {
    let whole = read_with(bytes.as_ref(), Options::default());
    for size in [1, 7, 64, 4096] {
        let chunked = read_in_chunks(bytes.as_ref(), size).unwrap();
        assert_eq!(text(&chunked), text(&whole), "in chunks of {size}");
        assert_eq!(summary(&chunked), summary(&whole), "in chunks of {size}");
    }
    whole
}

fn summary(log: &Build) -> Summary {
    log.summary()
}

fn text(log: &Build) -> String {
    log.store().lines(1..u32::MAX).map(|line| format!("{}\n", line.text())).collect()
}
