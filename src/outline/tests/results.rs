//! The tests of a log, as its summary gives them.

use serde::{Deserialize, Serialize};

/// The totals of all the test runs in a log, and the tests that failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tests {
    /// How many passed, at once or on a retry, as far as the runners say.
    pub passed: u32,
    /// How many failed or ended in an error. It may be more than are named.
    pub failed: u32,
    /// How many were skipped, or failed as expected.
    pub skipped: u32,
    /// How many passed only on a retry.
    pub flaky: u32,
    /// Those that failed, each once, in order.
    pub failures: Vec<FailedTest>,
    /// Those that passed only on a retry, in order.
    pub flakes: Vec<FailedTest>,
}

/// One test's failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedTest {
    /// As its runner spells it.
    pub name: String,
    /// The line with its message, or else with its name.
    pub line: u32,
    /// The first line of its output.
    pub first_line: u32,
    /// The last line of its output.
    pub last_line: u32,
    /// What went wrong. Empty if the log does not say.
    pub message: String,
    /// The source file where it failed, as the log spells it.
    pub file: Option<String>,
    /// The line in that file.
    pub file_line: Option<u32>,
    /// The address of that line on the repository's forge, if the file is known to be in the checkout.
    pub file_url: Option<String>,
    /// A command for a POSIX shell that runs this test alone.
    pub rerun: Option<String>,
}

impl Tests {
    /// How many tests there were.
    pub fn total(&self) -> u32 {
        self.passed.saturating_add(self.failed).saturating_add(self.skipped)
    }

    /// Without the lists, which may be long.
    pub fn totals(&self) -> Self {
        Self { failures: Vec::new(), flakes: Vec::new(), ..*self }
    }

    /// The failure whose output has this line, or else the one that the line names.
    pub(crate) fn failure_at(&self, line: u32, text: &str) -> Option<&FailedTest> {
        const MAX_NAMES_TRIED: usize = 1000;
        let is_named = |test: &&FailedTest| {
            let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
            text.split_once(&test.name)
                .is_some_and(|(before, after)| !before.ends_with(is_in_word) && !after.starts_with(is_in_word))
        };
        let holder = self.failures.iter().find(|test| (test.first_line..=test.last_line).contains(&line));
        holder
            .or_else(|| self.failures.iter().take(MAX_NAMES_TRIED).filter(is_named).max_by_key(|test| test.name.len()))
    }

    /// The failures by their message, the largest group first.
    pub fn groups(&self) -> Vec<Vec<&FailedTest>> {
        let (mut groups, mut indices) = (Vec::<Vec<_>>::new(), foldhash::HashMap::default());
        for test in &self.failures {
            let index = *indices.entry(&test.message).or_insert(groups.len());
            if index == groups.len() {
                groups.push(Vec::new());
            }
            groups[index].push(test);
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups
    }
}
