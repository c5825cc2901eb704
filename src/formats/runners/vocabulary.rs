//! The words in which a test runner's output is described.
//!
//! A pattern sees a line without its indentation and without a tag such as `[INFO]`, and is anchored where that starts.
//! It may capture a test's `name`, its `message`, its `file` and `line`, and the `number` of a numbered failure.

/// What one test runner prints.
pub struct Runner {
    pub patterns: &'static [Pattern],
    /// Where the message stands in a failure's block, best first, each with an example. Else it is the first line.
    pub messages: &'static [(&'static str, &'static str)],
    /// What the runner's spellings of one test's name have in common.
    pub key: fn(&str) -> String,
    /// Stands between the name of a test and that of its subtest.
    pub subtest_separator: Option<char>,
    pub has_totals_first: bool,
    pub has_innermost_frame_last: bool,
    pub nesting: Nesting,
    /// Runners whose tests it reports again, so that they do not count in a log with its totals.
    pub speaks_for: &'static [&'static Runner],
    /// The words of a command that runs one test alone.
    pub rerun: fn(&Selection) -> Option<Vec<String>>,
    /// A line after a run's failures that says which `scope` they were in, if `rerun` needs that.
    pub scope: Option<&'static str>,
}

/// A failed test, as far as the log tells which it is.
pub struct Selection<'a> {
    pub name: &'a str,
    /// Where it failed.
    pub place: Option<(&'a str, u32)>,
    pub scope: Option<&'a str>,
}

/// Whether a runner's tests are programs, which may have runners of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Nesting {
    None,
    /// Their output comes before its totals.
    Wraps,
    /// After a failure, their logs may also follow its totals.
    WrapsAndDumps,
}

impl Runner {
    pub const PLAIN: Self = Self {
        patterns: &[],
        messages: &[],
        key: str::to_owned,
        subtest_separator: None,
        has_totals_first: false,
        has_innermost_frame_last: false,
        nesting: Nesting::None,
        speaks_for: &[],
        rerun: |_| None,
        scope: None,
    };
}

/// One kind of line.
pub struct Pattern {
    pub cue: Cue,
    pub regex: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for readers and tests"))]
    pub example: &'static str,
    pub says: Says,
    pub is_weak: bool,
    pub is_recap: bool,
    /// Whether failures follow, numbered from 1.
    pub starts_numbering: bool,
    /// What the lines below it may be.
    pub entries: &'static [Pattern],
    /// What the line above must be, or the line below, where that has the name.
    pub neighbour: Option<(i32, &'static str)>,
}

/// What a line must have before a pattern is compiled and tried. A `|` separates choices of two bytes or more.
#[derive(Clone, Copy)]
pub enum Cue {
    /// How it starts, after any figures and `=-+/:%`.
    Start(&'static str),
    End(&'static str),
    /// A format's rule calls it a failed test.
    Flagged,
    /// It is below the heading of a list.
    Listed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Says {
    /// Only that the runner is at work. Like any of its lines, this ends a block.
    Nothing,
    /// That tests passed, but not how many.
    Ran,
    /// That a test failed, and where its output is.
    Failure(Block),
    /// That what follows is a test's output, whether or not it will fail.
    Output,
    /// That a test failed whose output is elsewhere.
    Name,
    /// That a test failed and will be tried again.
    Attempt,
    /// That a test passed on a retry.
    Flaky,
    /// That a test passed, which makes it flaky if it had failed in this run.
    Pass,
    /// That one more test passed, for a runner without totals.
    OnePassed,
    OneSkipped,
    /// Some or all of a run's totals.
    Totals(Order),
    /// The totals of one suite, which those of the run replace.
    Subtotals(Order),
}

/// Where a failure's output is.
#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    /// Below, as far as it is indented further.
    Indented,
    /// The same, and the name goes on up to a line that ends in a colon.
    IndentedAfterName,
    /// Below, up to a blank line.
    Paragraph,
    /// Below, up to the runner's next line.
    Section,
}

/// How totals are written. Captures, named as [`Tally`]s are in lower case, override this.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// `3 failed`
    FigureFirst,
    /// `Failed: 3`
    WordFirst,
}

/// What a figure in the totals counts.
#[derive(Clone, Copy)]
pub enum Tally {
    Total,
    Passed,
    Failed,
    Skipped,
    /// Those of the passed that needed a retry.
    Flaky,
}

impl Tally {
    pub const CAPTURES: [(&str, Self); 5] = [
        ("total", Self::Total),
        ("passed", Self::Passed),
        ("failed", Self::Failed),
        ("skipped", Self::Skipped),
        ("flaky", Self::Flaky),
    ];

    /// By the words beside the figure, in lower case. A failure that was expected counts as skipped.
    pub fn named(words: &str) -> Option<Self> {
        Some(match words {
            "total" | "test" | "tests" | "tests run" | "total tests run" | "run" | "runs" | "example" | "examples"
            | "spec" | "specs" | "doctest" | "doctests" | "property" | "properties" | "test cases" => Self::Total,
            "passed" | "tests passed" | "pass" | "passes" | "passing" | "ok" | "succeeded" | "xpassed"
            | "expected passes" => Self::Passed,
            "failed"
            | "fail"
            | "failing"
            | "failure"
            | "failures"
            | "error"
            | "errors"
            | "errored"
            | "xpass"
            | "timeout"
            | "timed out"
            | "unresolved"
            | "unexpected pass"
            | "unexpectedly passed"
            | "invalid"
            | "unexpected failures"
            | "unexpected successes"
            | "exec failed" => Self::Failed,
            "skipped" | "skip" | "skips" | "pending" | "ignored" | "todo" | "excluded" | "incomplete" | "xfail"
            | "xfailed" | "expected fail" | "expected failures" | "expectedly failed" | "unsupported" | "omissions"
            | "did not run" | "interrupted" | "canceled" | "aborted" => Self::Skipped,
            "flaky" | "flakes" | "flaked" => Self::Flaky,
            _ => return None,
        })
    }
}

const fn pattern(cue: Cue, regex: &'static str, example: &'static str) -> Pattern {
    Pattern {
        cue,
        regex,
        example,
        says: Says::Nothing,
        is_weak: false,
        is_recap: false,
        starts_numbering: false,
        entries: &[],
        neighbour: None,
    }
}

pub const fn starting(cue: &'static str, regex: &'static str, example: &'static str) -> Pattern {
    pattern(Cue::Start(cue), regex, example)
}

pub const fn ending(cue: &'static str, regex: &'static str, example: &'static str) -> Pattern {
    pattern(Cue::End(cue), regex, example)
}

pub const fn flagged(regex: &'static str, example: &'static str) -> Pattern {
    pattern(Cue::Flagged, regex, example)
}

pub const fn entry(regex: &'static str, example: &'static str) -> Pattern {
    pattern(Cue::Listed, regex, example)
}

impl Pattern {
    pub fn is_numbered(&self) -> bool {
        self.regex.starts_with("(?<number>")
    }

    pub const fn says(self, says: Says) -> Self {
        Self { says, ..self }
    }

    pub const fn fails(self, block: Block) -> Self {
        self.says(Says::Failure(block))
    }

    pub const fn totals(self, order: Order) -> Self {
        self.says(Says::Totals(order))
    }

    /// Other programs print such lines too, so it counts only in a log with a surer line of the same runner.
    pub const fn weak(self) -> Self {
        Self { is_weak: true, ..self }
    }

    /// It comes after the totals that count it.
    pub const fn recaps(self) -> Self {
        Self { is_recap: true, ..self }
    }

    pub const fn starts_numbering(self) -> Self {
        Self { starts_numbering: true, ..self }
    }

    pub const fn named_above(self, regex: &'static str) -> Self {
        Self { neighbour: Some((-1, regex)), ..self }
    }

    pub const fn named_below(self, regex: &'static str) -> Self {
        Self { neighbour: Some((1, regex)), ..self }
    }

    pub const fn lists(self, entries: &'static [Pattern]) -> Self {
        Self { entries, ..self }
    }
}
