//! Jest, Vitest, Mocha (also inside Cypress), Playwright and Karma.

use super::reruns;
use super::vocabulary::Block::{Indented, IndentedAfterName, Section};
use super::vocabulary::Order::FigureFirst;
use super::vocabulary::{Runner, Says, ending, entry, starting};

pub static JEST: Runner = Runner {
    patterns: &[
        // These are no tests, and the totals leave them out.
        starting(
            "● ",
            concat!(
                r"● +(Console$|Test suite failed to run|Validation |Deprecation ",
                r"|process\.exit|Cannot log after|[\w@.-]+\.(service|socket|timer|target)\b)"
            ),
            "  ● Console",
        )
        .weak(),
        starting("● ", r"● +(?<name>.+)", "  ● Frob › adds").fails(Indented).weak(),
        starting(
            "test failed, |tests failed, |test passed (|tests passed (",
            r"((?<failed>\d+) tests? failed, )?(?<passed>\d+) tests? passed \(\d+ total",
            "1 test failed, 3 tests passed (4 total in 2 test suites, run time 1s)",
        )
        .totals(FigureFirst),
        starting("Tests: ", r"Tests: +(\d+ \w+, )*\d+ total", "Tests:       1 failed, 3 passed, 4 total")
            .totals(FigureFirst),
    ],
    rerun: reruns::jest,
    ..Runner::PLAIN
};

pub static VITEST: Runner = Runner {
    patterns: &[
        starting("FAIL ", r"FAIL +(?<name>.*\.[cm]?[jt]sx? > .+)", " FAIL  src/frob.test.ts > Frob > adds")
            .fails(Section),
        starting("⎯⎯", r"⎯⎯", "⎯⎯⎯⎯⎯⎯[1/2]⎯").weak(),
        starting("Tests  ", r"Tests  +\d+ \w+( \| \d+ [\w ]+)* \(\d+\)", "      Tests  1 failed | 8 passed (9)")
            .totals(FigureFirst),
    ],
    rerun: reruns::vitest,
    ..Runner::PLAIN
};

pub static MOCHA: Runner = Runner {
    patterns: &[
        starting("passing", r"\d+ passing( \(\d+\w+\))?$", "  9 passing (2s)").totals(FigureFirst),
        starting("pending", r"\d+ pending$", "  2 pending").totals(FigureFirst).weak(),
        starting("failing", r"\d+ failing$", "  1 failing").totals(FigureFirst).starts_numbering(),
        starting(") ", r"(?<number>\d+)\) (?<name>.+)", "  1) Frob").fails(IndentedAfterName).weak(),
    ],
    has_totals_first: true,
    rerun: reruns::mocha,
    ..Runner::PLAIN
};

pub static PLAYWRIGHT: Runner = Runner {
    patterns: &[
        starting("Running ", r"Running \d+ tests? using \d+ workers?", "Running 9 tests using 2 workers"),
        starting(
            ") ",
            r"\d+\) (?<name>(\[.+\] › )?(?<file>\S+\.\w+):(?<line>\d+):\d+ › .+?)( (─)+| =+)?$",
            "  1) [chromium] › tests/frob.spec.ts:9:5 › scales ────",
        )
        .fails(Indented),
        starting("flaky", r"(?<passed>(?<flaky>\d+)) flaky$", "  1 flaky").totals(FigureFirst).weak().lists(&[entry(
            r"(?<name>(\[.+\] › )?\S+:\d+:\d+ › .+?)( (─)+| =+)?$",
            "    [chromium] › tests/frob.spec.ts:9:5 › scales",
        )
        .says(Says::Flaky)]),
        starting(
            "failed|passed|skipped|interrupted|did not run",
            r"\d+ (failed|passed|skipped|interrupted|did not run)( \([\d.]+\w+\))?$",
            "  8 passed (11.6s)",
        )
        .totals(FigureFirst)
        .weak(),
    ],
    rerun: reruns::playwright,
    ..Runner::PLAIN
};

pub static KARMA: Runner = Runner {
    patterns: &[
        ending(
            " FAILED",
            r"\w[\w ]* [\d.]+ \([^)]+\) (?<name>.+) FAILED$",
            "Firefox 140.0 (Linux x86_64) Frob adds FAILED",
        )
        .fails(Indented),
        starting("TOTAL: ", r"TOTAL: ((?<failed>\d+) FAILED, )?(?<passed>\d+) SUCCESS", "TOTAL: 1 FAILED, 8 SUCCESS")
            .totals(FigureFirst),
        starting(
            "✔ |✖ ",
            r"(✔ (?<passed>\d+) tests? completed|✖ (?<failed>\d+) tests? failed)$",
            "✔ 8 tests completed",
        )
        .totals(FigureFirst),
    ],
    ..Runner::PLAIN
};
