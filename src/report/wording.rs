//! Figures and findings in words, the same on the page and in the command.

use crate::build::Build;
use crate::cause::{Cause, MachineFault, Reason};
use crate::checkout::Checkout;
use crate::evidence::ROOT;
use crate::formats::names;
use crate::outline::{Doubt, FailedTest, Outcome, Tests};
use crate::report::summary::Summary;
use crate::rules::Kind;
pub use crate::text::grouped;

/// How many other suspects are shown beside a weak guess.
pub const SUSPECTS_SHOWN: usize = 2;

/// `1 line`, `2,526 lines`.
pub fn counted(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// What a page says of the values that were masked in it.
pub fn masked(count: u32) -> String {
    let (looks, is) = if count == 1 { ("looks like a secret", "is") } else { ("look like secrets", "are") };
    format!("{} that {looks} {is} masked", counted(count, "value"))
}

/// A message as a sentence. Messages are written to follow a colon.
pub fn sentence(message: &str) -> String {
    let (first, rest) = message.split_at(message.ceil_char_boundary(1));
    format!("{}{rest}.", first.to_ascii_uppercase())
}

/// `error` and `2 errors`, then the same for warnings, where there are any.
pub fn problem_counts(errors: u32, warnings: u32) -> impl Iterator<Item = (&'static str, String)> {
    let present = [("error", errors), ("warning", warnings)].into_iter().filter(|&(_, count)| count > 0);
    present.map(|(noun, count)| (noun, counted(count, noun)))
}

/// `0.4s`, `11s`, `7m 41s`, `2h 5m`.
pub fn duration(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    match (tenths + 5) / 10 {
        _ if tenths < 100 && !tenths.is_multiple_of(10) => format!("{}.{}s", tenths / 10, tenths % 10),
        whole @ ..60 => format!("{whole}s"),
        whole @ ..3600 => format!("{}m {}s", whole / 60, whole % 60),
        whole => format!("{}h {}m", whole / 3600, whole / 60 % 60),
    }
}

/// `512 B`, `48 KB`, `1.2 MB`, `5.0 GB`.
pub fn size(bytes: u64) -> String {
    let in_tenths = |unit: u64, name: &str| format!("{}.{} {name}", bytes / unit, bytes * 10 / unit % 10);
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..1_000_000 => format!("{} KB", bytes / 1000),
        1_000_000..1_000_000_000 => in_tenths(1_000_000, "MB"),
        _ => in_tenths(1_000_000_000, "GB"),
    }
}

/// Leaves only the last two parts of each long path, so that the message after it fits on a line.
pub fn shorten_paths(text: &str) -> String {
    const LONG_BYTES: usize = 44;
    let shorten = |word: &str| match (word.find('/'), word.rmatch_indices('/').nth(1)) {
        (Some(first), Some((kept, _))) if word.len() > LONG_BYTES && kept > first && !word.contains("://") => {
            format!("{}…{}", word[..first].trim_end_matches(|last: char| !"('\"`‘".contains(last)), &word[kept..])
        }
        _ => word.into(),
    };
    text.split(' ').map(shorten).collect::<Vec<_>>().join(" ")
}

impl Summary {
    /// What is said beside the title: systems, commit, target, duration and length.
    pub fn facts(&self) -> Vec<String> {
        let target: Vec<_> = self.distribution.iter().chain(&self.arch).map(String::as_str).collect();
        let facts = [
            self.systems(),
            self.checkout.as_ref().map(Checkout::wording),
            (!target.is_empty()).then(|| format!("for {}", target.join(" on "))),
            self.seconds.map(duration),
            Some(counted(self.lines, "line")),
        ];
        facts.into_iter().flatten().collect()
    }

    /// `OBS with rpmbuild, CMake and make`
    pub fn systems(&self) -> Option<String> {
        const MAX_FORMATS: usize = 4;
        let mut names: Vec<_> = self.formats.iter().map(|format| names::for_people(format)).collect();
        names.dedup();
        names.truncate(MAX_FORMATS);
        Some(match &names[..] {
            [] => return None,
            [only] => only.to_string(),
            [outer, inner] => format!("{outer} with {inner}"),
            [outer, between @ .., last] => format!("{outer} with {} and {last}", between.join(", ")),
        })
    }

    /// What the cause is called.
    pub fn cause_heading(&self) -> &'static str {
        if self.cause.as_ref().is_some_and(Cause::is_guess) {
            "No clear error; most likely:"
        } else if self.outcome == Outcome::Failed {
            "Likely cause"
        } else {
            "Error, but no verdict"
        }
    }
}

impl Build {
    /// Why the outcome is unknown. `title` names a phase.
    pub(crate) fn explanation(&self, title: &mut dyn FnMut(usize) -> String) -> Option<String> {
        let (doubt, phases) = (self.outline.doubt?, &self.outline.phases);
        let errors = phases.all[ROOT].errors;
        let last = Some(phases.at(self.outline.line_count)).filter(|&last| last != ROOT);
        let mut place = || last.map(|last| format!(" in {}", title(last)));
        let reason = match doubt {
            Doubt::Unfinished(format) => {
                let place = place().map_or_default(|place| place + ",");
                format!("The log stops{place} before {} gives its verdict.", names::for_people(format.name))
            }
            Doubt::Step(step) => {
                return Some(format!(
                    "The step {} printed an error. The log does not say whether it failed.",
                    title(step)
                ));
            }
            Doubt::NoVerdict if !self.log().notices().is_empty() => {
                "The verdict may be in what could not be read.".into()
            }
            Doubt::NoVerdict => match place() {
                Some(place) => format!("The log ends{place}, and nothing in it says whether the build succeeded."),
                None => "Nothing in the log says whether the build succeeded.".into(),
            },
        };
        Some(format!("{}. {reason}", if errors == 0 { "No errors".into() } else { counted(errors, "error") }))
    }
}

impl Checkout {
    /// `example/frob at 4f2a91c`
    pub fn wording(&self) -> String {
        const SHORT_DIGITS: usize = 7;
        match &self.commit {
            Some(commit) => format!("{} at {}", self.repository, commit.get(..SHORT_DIGITS).unwrap_or(commit)),
            None => self.repository.clone(),
        }
    }
}

impl MachineFault {
    /// As a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::Network => "Probably the machine's, not the code's: the network or a server failed.",
            Self::Disk => "Probably the machine's, not the code's: the disk is full or failing.",
            Self::Memory => "Probably the machine's, not the code's: memory ran out.",
            Self::Runner => "Probably the machine's, not the code's: the runner was lost.",
        }
    }
}

impl Tests {
    /// `14 failed · 1,190 passed · 4 skipped · 1 passed on a retry`
    pub fn wording(&self) -> String {
        let counts = [
            (self.failed, "failed"),
            (self.passed, "passed"),
            (self.skipped, "skipped"),
            (self.flaky, "passed on a retry"),
        ];
        let stated = counts.iter().filter(|(count, _)| *count > 0);
        let parts: Vec<_> = stated.map(|&(count, words)| format!("{} {words}", grouped(count))).collect();
        if parts.is_empty() { "None failed".into() } else { parts.join(" · ") }
    }
}

impl FailedTest {
    /// `src/frob.py:88`
    pub fn place(&self) -> Option<String> {
        Some(format!("{}:{}", self.file.as_ref()?, self.file_line?))
    }
}

impl Cause {
    /// Its kind, the innermost of the phases on `path`, and its line.
    pub fn place(&self, path: &[String]) -> String {
        let phase = (!path.is_empty()).then(|| format!(" in {}", path[path.len().saturating_sub(2)..].join(" › ")));
        format!("{}{} · line {}", self.kind.label(), phase.unwrap_or_default(), grouped(self.line))
    }
}

impl Outcome {
    /// The outcome as a word.
    pub fn label(self) -> &'static str {
        match self {
            Self::Succeeded => "Succeeded",
            Self::Failed => "Failed",
            Self::Unknown => "Unknown",
        }
    }

    /// The CSS class for its colour.
    pub fn class(self) -> &'static str {
        match self {
            Self::Succeeded => "good",
            Self::Failed => "error",
            Self::Unknown => "dim",
        }
    }

    /// A sign that tells the outcomes apart without colour.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Succeeded => "✓",
            Self::Failed => "✕",
            Self::Unknown => "?",
        }
    }
}

impl Kind {
    /// The kind of failure in a few words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Compile => "Compile error",
            Self::Link => "Link error",
            Self::Configure => "Configure error",
            Self::Test => "Test failure",
            Self::Dependency => "Missing dependency",
            Self::Patch => "Patch failure",
            Self::Fetch => "Download failure",
            Self::Packaging => "Packaging error",
            Self::Lint => "Check failure",
            Self::Crash => "Crash",
            Self::Resource => "Out of memory or space",
            Self::Timeout => "Timeout",
            Self::Other => "Error",
        }
    }
}

impl Reason {
    /// Why the line was chosen, as a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::FirstError => "It is the error that best explains the failure.",
            Self::NearestComplaint => {
                "No tool calls it an error, but it is the complaint that best explains the failure."
            }
            Self::LastOutput => {
                "It is among the last output of the step that failed; nothing there looks like an error."
            }
            Self::NoVerdict => "The log gives no verdict, but this looks like what stopped it.",
            Self::Independent => "It is the first error of another failure.",
            Self::Shared => "It was found in the whole log, of which this link carries a part.",
            Self::RunnerUp => "It is the next best candidate.",
        }
    }
}
