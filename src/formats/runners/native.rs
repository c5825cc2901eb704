//! The runners of Go, Rust, C++, .NET and Swift.

use super::reruns;
use super::vocabulary::Block::{Indented, Section};
use super::vocabulary::Order::{FigureFirst, WordFirst};
use super::vocabulary::{Runner, Says, ending, entry, flagged, starting};

pub static GO: Runner = Runner {
    patterns: &[
        // The test that only starts a Ginkgo suite.
        starting("FAIL: ", r"--- FAIL: ", "--- FAIL: TestFrob (0.00s)").named_above(r"FAIL! -- "),
        starting("FAIL: ", r"--- FAIL: (?<name>\S+) \(", "--- FAIL: TestAdds (0.00s)").fails(Section),
        starting("RUN |CONT |NAME ", r"=== \w+ +(?<name>\S+)$", "=== RUN   TestAdds").says(Says::Output),
        starting(
            "FAIL|PASS|PAUSE |DONE ",
            r"(FAIL|PASS)$|FAIL\s+\S+\s+[\d\[]|=== PAUSE|DONE \d+ ",
            "FAIL\texample.org/frob\t0.01s",
        )
        .weak(),
        starting("FAIL: ", r"=== FAIL: \S+ (?<name>\S+) \(", "=== FAIL: frob TestAdds (0.00s)").fails(Indented),
        starting("PASS ", r"PASS \S*\.(?<name>Test\S*) \(re-run \d", "PASS frob.TestAdds (re-run 1) (0.00s)")
            .says(Says::Flaky),
        starting("PASS: ", r"--- PASS: ", "--- PASS: TestAdds (0.00s)").says(Says::OnePassed),
        starting("SKIP: ", r"--- SKIP: ", "--- SKIP: TestAdds (0.00s)").says(Says::OneSkipped),
        starting("ok  ", r"ok\s+\S+\s+([\d.]+s|\(cached\))", "ok  \texample.org/frob\t0.01s").says(Says::Ran),
    ],
    messages: &[
        (r"Error:\s+(?<message>.+)", "        Error:      Not equal:"),
        (r"(?<message>panic: .+)", "panic: runtime error: index out of range"),
        (r"\S+\.go:\d+: (?<message>.+)", "    frob_test.go:8: got 6, want 4"),
    ],
    subtest_separator: Some('/'),
    rerun: reruns::go,
    ..Runner::PLAIN
};

pub static GINKGO: Runner = Runner {
    patterns: &[
        starting("Will run ", r"Will run \d+ of \d+ specs", "Will run 9 of 9 specs"),
        starting(
            "• [|• Failure|• Panic",
            r"• (\[(FAILED|PANICKED|TIMEDOUT)\]|Failure|Panic)",
            "• [FAILED] [0.001 seconds]",
        )
        .named_below(r"(?<name>.+)")
        .fails(Section),
        starting("Summarizing ", r"Summarizing \d+ Failure", "Summarizing 1 Failure:"),
        starting(
            "FAIL! --|SUCCESS! --",
            r"\w+! -- .*\d+ Passed",
            "FAIL! -- 8 Passed | 1 Failed | 0 Pending | 0 Skipped",
        )
        .totals(FigureFirst),
    ],
    messages: &[(r"\[FAILED\] (?<message>[^i].*)", "  [FAILED] Expected 6 to equal 4")],
    ..Runner::PLAIN
};

pub static CARGO: Runner = Runner {
    patterns: &[
        ending(
            "... FAILED",
            r"test (?<name>.+?)( - should panic| - compile( fail)?)? \.\.\. FAILED",
            "test adds ... FAILED",
        )
        .says(Says::Name),
        ending("stdout ----", r"---- (?<name>.+) stdout ----", "---- adds stdout ----").fails(Section).weak(),
        starting("failures:|successes:", r"\w+:$", "failures:").weak(),
        starting(
            "test result: ",
            r"test result: \w+\. \d+ passed",
            "test result: FAILED. 8 passed; 1 failed; 0 ignored",
        )
        .totals(FigureFirst),
    ],
    messages: PANICS,
    rerun: reruns::cargo,
    scope: Some(
        r"error: \w+ failed, to rerun pass [`'](?<scope>(-p \w[\w-]* )?--(lib|doc|(bin|test|example|bench) \w[\w-]*))[`']",
    ),
    ..Runner::PLAIN
};

/// An empty `message` means that it is on the next line.
pub const PANICS: &[(&str, &str)] = &[
    (r"thread '.*' panicked at '(?<message>.*)", "thread 'adds' panicked at 'no', src/lib.rs:3:9"),
    (r"thread '.*' (\(\d+\) )?panicked at .*:(?<message>)$", "thread 'adds' panicked at src/lib.rs:3:9:"),
];

pub static GTEST: Runner = Runner {
    patterns: &[
        starting(
            "[  FAILED  ] ",
            r"\[  FAILED  \] (?<name>[\w/]+\.[\w/]+).* \(\d+ ms\)$",
            "[  FAILED  ] Frob.Adds (0 ms)",
        )
        .fails(Indented),
        starting("[ RUN ", r"\[ RUN      \] (?<name>\S+)", "[ RUN      ] Frob.Adds").says(Says::Output),
        starting(
            "[  FAILED  ] |[  PASSED  ] |[  SKIPPED ] ",
            r"\[  (FAILED  \] (?<failed>\d+)|PASSED  \] (?<passed>\d+)|SKIPPED \] (?<skipped>\d+)) tests?[.,]",
            "[  FAILED  ] 1 test, listed below:",
        )
        .totals(FigureFirst),
    ],
    messages: &[(r".*: Failure(?<message>)$", "frob_test.cc:12: Failure")],
    ..Runner::PLAIN
};

/// Catch2 and doctest.
pub static CATCH: Runner = Runner {
    patterns: &[
        starting("TEST CASE: ", r"TEST CASE: +(?<name>.+)", "TEST CASE:  adds").fails(Section).weak(),
        ending("------", r"-{79}$", "-------------------------------------------------------------------------------")
            .named_below(r"(?<name>[^\s:]([^:]|:\D)*)$")
            .fails(Section)
            .weak(),
        starting("test cases: ", r"test cases: +\d+ \|", "test cases: 4 | 3 passed | 1 failed").totals(FigureFirst),
        starting(
            "All tests passed (",
            r"All tests passed \(\d+ assertions? in (?<passed>\d+) test",
            "All tests passed (9 assertions in 4 test cases)",
        )
        .totals(FigureFirst),
    ],
    messages: &[(r".*: FAILED:(?<message>)$", "a.cc:12: FAILED:"), (r".*: ERROR: (?<message>.+)", "a.cc:1: ERROR: no")],
    ..Runner::PLAIN
};

pub static BOOST: Runner = Runner {
    patterns: &[flagged(
        r#".*: (fatal )?error: in "(?<name>[^"]+)": (?<message>.*)"#,
        r#"frob_test.cc(12): error: in "frob/adds": check sum == 4 has failed"#,
    )
    .fails(Indented)],
    ..Runner::PLAIN
};

pub static DOTNET: Runner = Runner {
    patterns: &[
        starting("Failed ", r"Failed (?<name>.+) \[(< )?\d[\d a-z]*\]$", "  Failed Frob.Tests.Adds(n: 2) [3 ms]")
            .fails(Section),
        starting("failed ", r"failed (?<name>.+) \((\d+\w+ )*\d+m?s\)$", "failed Adds (3ms)").fails(Indented).weak(),
        starting("Passed ", r"Passed .+ \[(< )?\d[\d a-z]*\]$", "  Passed Frob.Tests.Sums [< 1 ms]"),
        starting("Failed! |Passed! ", r"\w+! +- Failed: +\d", "Failed!  - Failed: 1, Passed: 8, Skipped: 0, Total: 9")
            .totals(WordFirst),
        starting(
            "Test summary: ",
            r"Test summary: total: \d",
            "Test summary: total: 9, failed: 1, succeeded: 8, skipped: 0",
        )
        .totals(WordFirst),
        starting(
            "Test Run |Test run summary: ",
            r"Test Run (Failed|Successful)\.|Test run summary: ",
            "Test Run Failed.",
        )
        .lists(&[entry(r"([Pp]assed|succeeded|[Ff]ailed|[Ss]kipped): \d+$", "     Failed: 1").totals(WordFirst)]),
    ],
    messages: &[(r"Error Message:(?<message>)$", "  Error Message:")],
    rerun: reruns::dotnet,
    ..Runner::PLAIN
};

/// XCTest and Swift Testing.
pub static SWIFT: Runner = Runner {
    patterns: &[
        starting(
            "Test Case '|Test case '",
            r"Test [Cc]ase '(?<name>.+?)' failed",
            "Test Case 'FrobTests.testAdds' failed (0.1 seconds)",
        )
        .fails(Indented),
        starting("Test Case '", r"Test Case '(?<name>.+)' started", "Test Case 'FrobTests.testAdds' started.")
            .says(Says::Output),
        starting(
            "Test Case '|Test case '",
            r"Test [Cc]ase '.+' passed",
            "Test Case 'FrobTests.testSums' passed (0.1 seconds)",
        )
        .says(Says::OnePassed),
        starting(
            "Test Case '|Test case '",
            r"Test [Cc]ase '.+' skipped",
            "Test Case 'FrobTests.testAll' skipped (0.1 seconds)",
        )
        .says(Says::OneSkipped),
        starting(
            "✘ Test ",
            r"✘ Test (?<name>.+?) recorded an issue .*?at (?<file>\S+):(?<line>\d+):\d+: (?<message>.*)",
            "✘ Test adds() recorded an issue at FrobTests.swift:9:5: Expectation failed",
        )
        .fails(Indented),
        starting("✔ Test ", r#"✔ Test (".*"|\S+\)) passed after"#, "✔ Test sums() passed after 0.001 seconds.")
            .says(Says::OnePassed),
    ],
    messages: &[(r".*: error: .*? : (?<message>.+)", "A.swift:9: error: FrobTests.testAdds : XCTAssertTrue failed")],
    ..Runner::PLAIN
};
