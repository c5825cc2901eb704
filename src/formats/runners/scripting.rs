//! The runners of Ruby, PHP, Elixir, Dart, R and PowerShell, and the Test Anything Protocol.

use super::reruns;
use super::vocabulary::Block::{Indented, Paragraph, Section};
use super::vocabulary::Order::{FigureFirst, WordFirst};
use super::vocabulary::{Runner, Says, ending, entry, flagged, starting};

/// RSpec, and Jasmine, which reports alike.
pub static RSPEC: Runner = Runner {
    patterns: &[
        starting("Failures:", r"Failures:$", "Failures:").starts_numbering().weak(),
        starting(") ", r"(?<number>\d+)\) (?<name>.+)", "  1) Frob adds").fails(Indented).weak(),
        starting("example|spec", r"\d+ (example|spec)s?, \d+ failures?", "9 examples, 1 failure, 2 pending")
            .totals(FigureFirst),
    ],
    messages: &[
        (r"(?<message>expected\b.+)", "       expected: 4"),
        (r"[A-Z][\w:]+:(?<message>)$", "     Frob::ScaleError:"),
        (r"Failure/Error: (?<message>.+)", "     Failure/Error: Frob.scale(2)"),
    ],
    rerun: reruns::rspec,
    ..Runner::PLAIN
};

/// Minitest and test-unit.
pub static MINITEST: Runner = Runner {
    patterns: &[
        ending("Failure:|Error:", r"(\d+\) )?(Failure|Error):$", "  1) Failure:")
            .named_below(r"(?<name>.+#.+?|\w+\([\w:]+\))( \[(?<file>.+):(?<line>\d+)\])?:?$")
            .fails(Paragraph)
            .weak(),
        starting(
            "Failure: test|Error: test",
            r"\w+: (?<name>test.*?\([\w:]+\))(: (?<message>.+))?",
            "Error: test_adds(FrobTest): no",
        )
        .fails(Paragraph)
        .weak(),
        starting(
            "runs, |tests, ",
            r"\d+ \w+, \d+ assertions, \d+ failures",
            "9 runs, 9 assertions, 1 failures, 0 errors, 0 skips",
        )
        .totals(FigureFirst),
    ],
    ..Runner::PLAIN
};

pub static PHPUNIT: Runner = Runner {
    patterns: &[
        starting("There w", r"There w(as|ere) \d+ (failure|error)s?:", "There was 1 failure:")
            .starts_numbering()
            .weak(),
        starting("There w|FAILURES!|ERRORS!", r"There w(as|ere) \d+ .*:$|\w+!$", "There was 1 risky test:").weak(),
        starting(") ", r"(?<number>\d+)\) (?<name>[\w\\]+::.+)", "1) FrobTest::testAdds").fails(Section).weak(),
        starting("Tests: ", r"Tests: \d+, Assertions: \d", "Tests: 9, Assertions: 9, Failures: 1.").totals(WordFirst),
        starting("OK (", r"OK \(\d+ tests?, \d+ assert", "OK (9 tests, 9 assertions)").totals(FigureFirst),
    ],
    rerun: reruns::phpunit,
    ..Runner::PLAIN
};

pub static EXUNIT: Runner = Runner {
    patterns: &[
        starting(
            ") test |) doctest |) property ",
            r"\d+\) (?<name>.+ \([A-Z][\w.]*\))$",
            "  1) test scales (FrobTest)",
        )
        .fails(Indented),
        starting(
            "test, |tests, |doctest|propert",
            r"(\d+ (doctests?|property|properties|tests?), )+\d+ failures?",
            "1 doctest, 8 tests, 1 failure",
        )
        .totals(FigureFirst),
    ],
    messages: &[(r"\S+\.exs?:\d+(?<message>)$", "     test/frob_test.exs:9")],
    rerun: reruns::mix,
    ..Runner::PLAIN
};

pub static DART: Runner = Runner {
    patterns: &[
        ending(" [E]", r"[\d:]+ \+\d+( ~\d+)?( -\d+)?: (?<name>.+) \[E\]$", "00:02 +3 -1: Frob scales [E]")
            .fails(Indented),
        ending(
            "tests passed!|Some tests failed.",
            r"[\d:]+ \+(?<passed>\d+)( ~(?<skipped>\d+))?( -(?<failed>\d+))?: ",
            "00:04 +8 -1: Some tests failed.",
        )
        .totals(FigureFirst),
    ],
    ..Runner::PLAIN
};

pub static TESTTHAT: Runner = Runner {
    patterns: &[
        flagged(
            r"(──|--) (\d+\. )?(Failure|Error) \('?(?<file>[^:]+):(?<line>\d+)[\d:]*'?\): (?<name>.+?) ((─)+|-+)$",
            "── Failure ('test-frob.R:3:3'): scales ──",
        )
        .fails(Paragraph),
        starting("OK: |[ OK: ", r"(\[ )?OK: \d+ (\| )?SKIPPED: ", "OK: 20 SKIPPED: 0 FAILED: 2")
            .totals(WordFirst)
            .lists(&[entry(
                r"\d+\. (Failure|Error): (?<name>.+?)( \(@(?<file>.+)#(?<line>\d+)\))?$",
                "1. Failure: scales (@test-frob.R#3)",
            )
            .says(Says::Name)]),
        // It prints these both before and after the failures.
        starting("[ FAIL ", r"\[ FAIL \d+ \| WARN", "[ FAIL 1 | WARN 0 | SKIP 0 | PASS 8 ]")
            .says(Says::Subtotals(WordFirst)),
    ],
    has_totals_first: true,
    ..Runner::PLAIN
};

pub static PESTER: Runner = Runner {
    patterns: &[
        starting("[-] ", r"\[-\] (?<name>.+?) [\d.]+m?s( \(.*\))?$", "  [-] scales 54ms (50ms|4ms)").fails(Indented),
        starting(
            "Tests Passed: |Passed: ",
            r"(Tests )?Passed: \d+,? Failed: \d+,? Skipped: \d+,? [PIN]",
            "Tests Passed: 8, Failed: 1, Skipped: 0 NotRun: 0",
        )
        .totals(WordFirst),
    ],
    ..Runner::PLAIN
};

/// Also what Node's own runner and tape print.
pub static TAP: Runner = Runner {
    patterns: &[
        starting("ok |not ok ", r"(not )?ok \d+.*# *(?i:todo|skip)", "not ok 4 - rounds # TODO later")
            .says(Says::OneSkipped),
        starting("not ok ", r"not ok \d+ (- )?(?<name>.+?)( # time=.*| in \d+ms)?$", "not ok 3 - adds").fails(Section),
        starting("not ok ", r"not ok (?<name>\d+)$", "not ok 3").fails(Section),
        starting("ok ", r"ok \d+( |$)", "ok 2 - sums").says(Says::OnePassed),
        starting("test at ", r"test at (?<file>\S+):(?<line>\d+):\d+$", "test at test/frob.js:9:1")
            .named_below(r"✖ (?<name>.+?)( \([\d.]+ms\))?$")
            .fails(Section),
        starting("# pass |# fail |# skip|ℹ ", r"(#|ℹ) (pass|fail|skipped) +\d+$", "# fail 1").totals(WordFirst),
    ],
    messages: &[
        (r"(error|message): (\|-?|>-?)?(?<message>.*)", "  error: 'expected 4'"),
        (r"# +(?<message>[^(].+)", "# no"),
    ],
    ..Runner::PLAIN
};
