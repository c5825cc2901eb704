//! GitHub's workflow commands, as a job prints them, and its limits.

use std::fmt::{self, Display};

use crate::store::Store;
use crate::text::cut;

/// A step shows ten errors, and the runner's own report of the exit status is one.
pub const MAX_ANNOTATIONS: usize = 9;
/// A step's summary that is larger is not shown at all.
pub const MAX_SUMMARY_BYTES: u64 = 1 << 20;
/// Ends the fold that the output is in.
pub const END_GROUP: &str = "::endgroup::";
/// The runner keeps 4,096 UTF-16 units, and a character may take two.
const MAX_MESSAGE_CHARS: usize = 2000;
const MAX_TITLE_CHARS: usize = 250;

/// An error that the service shows on the run's page and beside the source. It prints as one command on one line.
pub struct Annotation {
    /// What failed.
    pub title: String,
    /// How, on any number of lines.
    pub message: String,
    /// A path from the top of the repository.
    pub file: Option<String>,
    /// The line in that file.
    pub line: Option<u32>,
}

impl Display for Annotation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "::error ")?;
        if let Some(file) = &self.file {
            write!(out, "file={},", property(file))?;
            if let Some(line) = self.line {
                write!(out, "line={line},")?;
            }
        }
        let (title, message) = (cut(&self.title, MAX_TITLE_CHARS), cut(&self.message, MAX_MESSAGE_CHARS));
        write!(out, "title={}::{}", property(&title), data(&message))
    }
}

/// Whether what is printed after these lines would be folded away.
pub fn ends_in_group(store: &Store) -> bool {
    let last_marker = store.lines(1..u32::MAX).rev().find_map(|line| {
        let text = line.shown().trim_start();
        let is = |markers: [&str; 2]| markers.iter().any(|marker| text.starts_with(marker));
        let opens = is(["::group::", "##[group]"]);
        (opens || is([END_GROUP, "##[endgroup]"])).then_some(opens)
    });
    last_marker.unwrap_or(false)
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
