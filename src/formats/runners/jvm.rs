//! Maven's Surefire and Failsafe, Ant, Gradle, TestNG, JUnit's own consoles, and sbt.

use super::reruns;
use super::vocabulary::Block::{Indented, Paragraph, Section};
use super::vocabulary::Order::{FigureFirst, WordFirst};
use super::vocabulary::{Pattern, Runner, Says, ending, entry, flagged, starting};

pub static SUREFIRE: Runner = Runner {
    patterns: &[
        starting(
            "Tests run: ",
            r"Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(, Flakes: \d+)?$",
            "[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 0, Flakes: 1",
        )
        .totals(WordFirst),
        // Ant's `junit` task prints this too, and no totals for the run.
        starting(
            "Tests run: ",
            r"Tests run: \d+, Failures: \d+, (Errors|Aborted): \d+, (Skipped: \d+, )?Time elapsed",
            "[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in FrobTest",
        )
        .says(Says::Subtotals(WordFirst)),
        ending(
            "<<< FAILURE!|<<< ERROR!",
            r"(?<name>.+?)( --)? +Time elapsed: [\d.,]+ \w+ +<<< ",
            "[ERROR] org.frob.FrobTest.adds -- Time elapsed: 0.01 s <<< FAILURE!",
        )
        .fails(Paragraph),
        starting(
            "Failures:|Errors:|Failed tests:|Tests in error:",
            r"(Failures|Errors):$|Failed tests:$|Tests in",
            "[ERROR] Errors: ",
        )
        .weak()
        .lists(SUREFIRE_FAILURES),
        starting(
            "Failed tests: ",
            r"Failed tests: +(?<name>\S+\))(: (?<message>.*))?",
            "Failed tests:   adds(a.FrobTest)",
        )
        .says(Says::Name)
        .lists(SUREFIRE_FAILURES)
        .weak(),
        starting("Flakes:|Flaked tests:", r"Flake(s|d tests):$", "[WARNING] Flakes: ").lists(&[entry(
            r"(?<name>[\w$]+\.[\w.$]+(\(.*\))?(\[.*\])?)$",
            "[WARNING] org.frob.FrobTest.adds",
        )
        .says(Says::Flaky)]),
        // The rest are Ant's, whose plain formatter says on the next line that a test failed.
        starting("Testcase: ", r"Testcase: (?<name>.+\)):\s+(FAILED|Caused an ERROR)", "Testcase: adds(a.T):\tFAILED")
            .fails(Paragraph),
        starting(
            "Test: ",
            r"Test: (?<name>.+) took .* FAILED(: (?<message>.*))?",
            "Test: adds() took 3 milli sec(s) FAILED: no",
        )
        .fails(Paragraph),
        starting("FAILED|Caused an ERROR", r"(FAILED|Caused an ERROR)$", "    [junit] \tCaused an ERROR")
            .fails(Paragraph)
            .named_above(r"Testcase: (?<name>.+) took \d")
            .weak(),
    ],
    key: class_and_method,
    speaks_for: &[&TESTNG, &JUNIT],
    rerun: reruns::maven,
    scope: Some(r"Failed to execute goal \S+:maven-(?<scope>surefire|failsafe)-plugin:"),
    ..Runner::PLAIN
};

const SUREFIRE_FAILURES: &[Pattern] = &[
    entry(r"Run \d+: ", "[ERROR]   Run 1: FrobTest.adds:9 expected 4"),
    entry(
        r"(?<name>[\w$]+(\[.*\])?( on instance \S+)?\([\w.$]+\.[\w$]+\))(: (?<message>.*))?$",
        "  adds(org.frob.FrobTest): expected 4",
    )
    .says(Says::Name),
    entry(
        r"(?<name>([a-z][\w]*\.)*[A-Z][\w$>]*\.[\w$]+(\(.*?\))?(\[.*?\])?)(:\d+\S*( (?<message>.*))?$| » |$)",
        "[ERROR]   FrobTest>BaseTest.adds:9->check:30 expected 4",
    )
    .says(Says::Name),
];

/// `FrobTest.adds`, of `adds(org.frob.FrobTest)`, `org.frob.FrobTest.adds(int)[1]` or `FrobTest>BaseTest.adds`.
fn class_and_method(name: &str) -> String {
    let path = name.split(['(', '[', ' ']).next().unwrap_or(name);
    let in_brackets = || name.rsplit('(').next().unwrap_or(name).trim_end_matches(')');
    let (class, method) = path.rsplit_once('.').unwrap_or_else(|| (in_brackets(), path));
    let class = class.split('>').next().unwrap_or(class);
    format!("{}.{method}", class.rsplit(['.', '$']).next().unwrap_or(class))
}

pub static GRADLE: Runner = Runner {
    patterns: &[
        ending(" FAILED", r"(?<name>[^\s>:].* > .+) FAILED$", "FrobTest > adds() FAILED").fails(Indented),
        starting("tests completed|test completed", r"\d+ tests? completed, \d+ fail", "4 tests completed, 1 failed")
            .totals(FigureFirst),
    ],
    speaks_for: &[&TESTNG, &JUNIT],
    rerun: reruns::gradle,
    scope: Some(r"(> Task |Execution failed for task ')?(?<scope>:[\w:.-]+)( FAILED$|')"),
    ..Runner::PLAIN
};

pub static TESTNG: Runner = Runner {
    patterns: &[
        starting(
            "FAILED: |FAILED CONF",
            r"FAILED( CONFIGURATION)?: (?<name>(@\w+ )?[\w.$]+( on .*|\(.*\))?)$",
            "FAILED: adds(2)",
        )
        .fails(Paragraph)
        .weak(),
        starting(
            "Total tests run: ",
            r"Total tests run: \d+, (Passes: \d+, )?Failures: \d+, Skips: ",
            "Total tests run: 8, Passes: 7, Failures: 1, Skips: 0",
        )
        .totals(WordFirst),
    ],
    ..Runner::PLAIN
};

pub static JUNIT: Runner = Runner {
    patterns: &[
        starting(") ", r"\d+\) (?<name>[\w$]+(\[.*\])?\([\w.$]+\))$", "1) adds(org.frob.FrobTest)")
            .fails(Section)
            .weak(),
        starting("Tests run: ", r"Tests run: \d+,  Failures: \d+", "Tests run: 4,  Failures: 1").totals(WordFirst),
        starting("OK (", r"OK \(\d+ tests?\)", "OK (4 tests)").totals(FigureFirst),
        starting("JUnit Jupiter:|JUnit Vintage:", r"JUnit \w+:(?<name>.+)", "  JUnit Jupiter:FrobTest:adds()")
            .fails(Indented)
            .weak(),
        starting(
            "[  ",
            concat!(
                r"\[ +((?<passed>\d+) tests successful|(?<failed>\d+) tests failed",
                r"|(?<skipped>\d+) tests (skipped|aborted)) +\]"
            ),
            "[         1 tests failed          ]",
        )
        .totals(FigureFirst),
    ],
    messages: &[(r"=> (?<message>.+)", "    => java.lang.AssertionError: expected 4")],
    ..Runner::PLAIN
};

pub static SBT: Runner = Runner {
    patterns: &[
        flagged(r"- (?<name>.+) \*\*\* FAILED \*\*\*", "[info] - adds *** FAILED ***").fails(Indented),
        starting(
            "Test ",
            r"Test (?<name>[\w.$]+) failed: (?<message>.*), took ",
            "[error] Test a.T.adds failed: no, took 0.1 sec",
        )
        .fails(Indented),
        starting(
            "Tests: succeeded ",
            r"Tests: succeeded \d",
            "[info] Tests: succeeded 3, failed 1, canceled 0, ignored 0",
        )
        .says(Says::Subtotals(WordFirst)),
        starting(
            "Passed: Total |Failed: Total |Error: Total ",
            r"\w+: Total \d",
            "[error] Failed: Total 4, Failed 1, Errors 0, Passed 3",
        )
        .totals(WordFirst),
    ],
    ..Runner::PLAIN
};
