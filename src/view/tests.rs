//! The failed tests, as their list shows them.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::build::Build;
use crate::compare::Comparison;
use crate::outline::FailedTest;

/// The first groups of failures, and the first tests in each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestList {
    /// By message, the largest first.
    pub groups: Vec<TestGroup>,
    /// How many groups are left out.
    pub more_groups: u32,
    /// The tests that passed on a retry.
    pub flakes: TestGroup,
}

/// Tests that are listed together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestGroup {
    /// How many there are.
    pub count: u32,
    /// How many of them did not fail in the baseline.
    pub new_count: u32,
    /// The first few, each with whether it is new.
    pub first: Vec<(FailedTest, bool)>,
}

/// How many tests failed with the message of the one that the cause is in; 0 if it is in none.
pub fn tests_with_cause(build: &Build) -> u32 {
    let Some((tests, cause)) = build.tests().zip(build.cause()) else { return 0 };
    let Some(own) = tests.failure_at(cause.line, &cause.text) else { return 0 };
    tests.failures.iter().filter(|test| test.message == own.message).count() as u32
}

impl TestList {
    /// Lists at most `limit` groups, of at most `limit` tests.
    pub fn new(build: &Build, comparison: Option<&Comparison>, limit: usize) -> Self {
        let Some(tests) = build.tests() else { return Self::default() };
        let new: HashSet<_> = comparison.iter().flat_map(|found| &found.new_failures).map(|test| &test.name).collect();
        let list = |tests: &Vec<&FailedTest>| TestGroup {
            count: tests.len() as u32,
            new_count: tests.iter().filter(|test| new.contains(&test.name)).count() as u32,
            first: tests.iter().take(limit).map(|&test| (test.clone(), new.contains(&test.name))).collect(),
        };
        let groups = tests.groups();
        Self {
            groups: groups.iter().take(limit).map(list).collect(),
            more_groups: groups.len().saturating_sub(limit) as u32,
            flakes: list(&tests.flakes.iter().collect()),
        }
    }
}
