//! Runners whose tests are whole programs.

use super::native::PANICS;
use super::reruns;
use super::vocabulary::Block::Section;
use super::vocabulary::Order::{FigureFirst, WordFirst};
use super::vocabulary::{Nesting, Runner, Says, ending, entry, flagged, starting};

pub static NEXTEST: Runner = Runner {
    patterns: &[
        starting("Starting ", r"Starting \d+ tests? across \d+ binar", "    Starting 9 tests across 2 binaries"),
        starting(
            "FAIL [|TRY |SIG|ABORT [|TIMEOUT [|LEAK-FAIL [",
            r"(TRY \d+ )?(FAIL|SIG[A-Z]+|SEGV|ABO?RT|TIMEOUT|TMT|LEAK-FAIL) \[[^\]]+s\] (\([^)]*\) )?(?<name>.+)",
            "  TRY 1 FAIL [   0.010s] (2/9) frob tests::adds",
        )
        .fails(Section),
        starting(
            "TRY ",
            r"TRY \d+ PASS \[[^\]]+\] (\([^)]*\) )?(?<name>.+)",
            "  TRY 2 PASS [   0.007s] frob tests::adds",
        )
        .says(Says::Flaky),
        starting("PASS [", r"PASS \[ *[\d.]+s\]", "        PASS [   0.007s] frob tests::sums"),
        starting(
            "Summary [",
            r"Summary \[.*\] [\d/]+ tests? run: ",
            "Summary [ 0.1s] 9 tests run: 8 passed (1 flaky), 1 failed",
        )
        .totals(FigureFirst),
    ],
    messages: PANICS,
    nesting: Nesting::Wraps,
    rerun: reruns::nextest,
    ..Runner::PLAIN
};

pub static CTEST: Runner = Runner {
    patterns: &[
        starting("Test project ", r"Test project [/A-Z]", "Test project /build/frob"),
        starting(
            "Test ",
            r"(\d+/\d+ +)?Test +#\d+: .*\*\*\*(Skipped|Not Run \(Disabled)",
            "4/9 Test #4: all ...***Skipped",
        ),
        starting(
            "Test ",
            r"(\d+/\d+ +)?Test +#\d+: (?<name>.+?) \.* +Passed ",
            "2/9 Test #2: adds ....   Passed    0.01 sec",
        )
        .says(Says::Pass),
        starting(
            "Test ",
            r"(\d+/\d+ +)?Test +#\d+: (?<name>.+?) \.*(\*\*\*)?(?<message>[A-Z][^.*]*?)(\*\*\*.*?)? +[\d.]+ sec",
            "3/9 Test #3: sums ....***Exception: SegFault  0.01 sec",
        )
        .fails(Section),
        starting(
            "tests passed",
            r"\d+% tests passed(, (?<failed>\d+) tests? failed)? out of (?<total>\d+)",
            "89% tests passed, 1 tests failed out of 9",
        )
        .totals(FigureFirst),
    ],
    nesting: Nesting::Wraps,
    rerun: reruns::ctest,
    ..Runner::PLAIN
};

pub static MESON: Runner = Runner {
    patterns: &[
        flagged(
            r"\d+/\d+ (?<name>.+?) +(?<message>(FAIL|TIMEOUT|ERROR|UNEXPECTEDPASS) +[\d.]+ ?s.*)",
            " 3/9 frob:unit / sums    FAIL    0.01s   exit status 1",
        )
        .fails(Section),
        starting("Summary of Failures:", r"Summary of Failures:", "Summary of Failures:").weak(),
        starting("Ok: ", r"Ok:  +\d+$", "Ok:                 8").totals(WordFirst),
        starting(
            "Expected Fail: |Fail: |Unexpected Pass: |Skipped: |Timeout: ",
            r"[\w ]+:  +\d+$",
            "Fail:               1",
        )
        .totals(WordFirst)
        .weak(),
    ],
    nesting: Nesting::WrapsAndDumps,
    rerun: reruns::meson,
    ..Runner::PLAIN
};

/// LLVM's lit.
pub static LIT: Runner = Runner {
    patterns: &[
        starting("Testing: ", r"-- Testing: \d+ (of \d+ )?tests", "-- Testing: 9 tests, 2 workers --"),
        starting(
            "FAIL: |XPASS: |UNRESOLVED: |TIMEOUT: ",
            r"[A-Z]+: (?<name>.+ :: .+) \(\d+ of \d+(, .*)?\)$",
            "FAIL: Frob :: adds.ll (3 of 9)",
        )
        .fails(Section),
        starting("FLAKYPASS: ", r"FLAKYPASS: (?<name>.+ :: .+) \(\d+ of ", "FLAKYPASS: Frob :: sums.ll (4 of 9)")
            .says(Says::Flaky),
        starting("PASS: ", r"PASS: .+ :: ", "PASS: Frob :: sums.ll (4 of 9)"),
        starting(
            "Failed Tests|Timed Out Tests|Unresolved Tests|Unexpectedly Passed Tests|Failing Tests",
            r"[\w ]+ Tests \(\d+\):",
            "Failed Tests (1):",
        )
        .lists(&[entry(r"(?<name>\S.* :: .+)", "  Frob :: adds.ll").says(Says::Name)]),
        starting("Testing Time: |Total Discovered Tests: ", r"Testing Time: \d|Total D", "Testing Time: 0.21s").lists(
            &[
                entry(r"Passed With Retry *: +(?<passed>(?<flaky>\d+))", "  Passed With Retry: 1").totals(WordFirst),
                entry(r"[A-Z][A-Za-z ]+: +\d+( \([\d.]+%\))?$", "  Failed: 1 (11.11%)").totals(WordFirst),
            ],
        ),
    ],
    nesting: Nesting::Wraps,
    ..Runner::PLAIN
};

pub static AUTOMAKE: Runner = Runner {
    patterns: &[
        starting(
            "# TOTAL: |# PASS: |# SKIP: |# XFAIL: |# FAIL: |# XPASS: |# ERROR: ",
            r"# [A-Z]+: +\d+$",
            "# FAIL:  1",
        )
        .totals(WordFirst),
        // In `test-suite.log`.
        starting("FAIL: |XPASS: |ERROR: ", r"[A-Z]+: (?<name>[\w./+-]+)( \(exit: \d+\))?$", "FAIL: test-sums")
            .named_below(r"===+$")
            .recaps()
            .fails(Section)
            .weak(),
        starting("FAIL: |XPASS: |ERROR: ", r"[A-Z]+: (?<name>[\w./+-]+( \d+( .*)?| - .+)?)$", "FAIL: test-sums.sh")
            .says(Says::Name)
            .weak(),
        starting(
            "FAIL |XPASS |ERROR ",
            r"(FAIL|XPASS|ERROR) \S+ \(exit status: \d+\)$",
            "FAIL test-sums (exit status: 1)",
        ),
    ],
    // A log is named without its test's extension.
    key: |name| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned(),
    nesting: Nesting::WrapsAndDumps,
    ..Runner::PLAIN
};

pub static AUTOTEST: Runner = Runner {
    patterns: &[
        flagged(
            r"\d+: (?<name>.+?) +(FAILED \((?<file>\S+):(?<line>\d+)\)|UNEXPECTED PASS)",
            "  3: negative factors     FAILED (scale.at:12)",
        )
        .says(Says::Name),
        flagged(
            r"\d+\. \S+\.at:\d+: \d+\. (?<name>.+) \(\S+\): (FAILED \((?<file>\S+):(?<line>\d+)\)|UNEXPECTED PASS)",
            "3. scale.at:9: 3. negative factors (scale.at:9): FAILED (scale.at:12)",
        )
        .recaps()
        .says(Says::Name),
        starting(
            ". ",
            r"\d+\. \S+\.at:\d+: testing (?<name>.+) \.\.\.$",
            "3. scale.at:9: testing negative factors ...",
        )
        .says(Says::Output)
        .recaps(),
        ending(
            " run,|successful.|as expected.",
            r"(ERROR: )?(All )?(?<total>\d+) tests? (was|were|behaved) ",
            "ERROR: All 9 tests were run,",
        )
        .totals(FigureFirst),
    ],
    ..Runner::PLAIN
};

/// Perl's harness. It counts files here, as it names nothing else.
pub static PROVE: Runner = Runner {
    patterns: &[
        starting("Test Summary Report", r"Test Summary Report$", "Test Summary Report").lists(&[entry(
            r"(?<name>\S+) +\((?<message>Wstat: ([1-9].*|0 Tests: \d+ Failed: [1-9]\d*))\)$",
            "t/frob.t (Wstat: 256 Tests: 9 Failed: 1)",
        )
        .says(Says::Name)]),
        starting("Files=", r"Files=(?<total>\d+), Tests=\d", "Files=3, Tests=9,  1 wallclock secs").totals(WordFirst),
    ],
    speaks_for: &[&super::scripting::TAP],
    rerun: reruns::prove,
    ..Runner::PLAIN
};

/// Zephyr's Twister.
pub static TWISTER: Runner = Runner {
    patterns: &[
        starting(
            "ERROR   - ",
            r"ERROR   - (?<name>\S+ +\S+) +(FAILED|ERROR) ?: (?<message>.+)",
            "ERROR   - qemu_x86  tests/frob/frob.adds  FAILED: Timeout",
        )
        .says(Says::Name),
        starting(
            "INFO    - ",
            r"INFO    - (?<passed>\d+) of (?<total>\d+) (executed )?test configurations passed",
            "INFO    - 1 of 2 executed test configurations passed (50.00%), 0 built (not run), 1 failed, 0 errored",
        )
        .totals(FigureFirst),
    ],
    ..Runner::PLAIN
};

pub static BAZEL: Runner = Runner {
    patterns: &[
        starting(
            "FAIL: //|TIMEOUT: //|FAIL: @",
            r"(FAIL|TIMEOUT): +(?<name>\S*//\S+)",
            "FAIL: //src:frob_test (see /out/test.log)",
        )
        .fails(Section),
        starting("FLAKY: ", r"FLAKY: +(?<name>\S*//\S+)", "FLAKY: //src:frob_test (Summary)").says(Says::Flaky),
        starting(
            "Executed ",
            r"Executed \d+ out of (?<total>\d+) tests?: ",
            "Executed 2 out of 2 tests: 2 tests pass.",
        )
        .totals(FigureFirst),
    ],
    nesting: Nesting::Wraps,
    rerun: reruns::bazel,
    ..Runner::PLAIN
};
