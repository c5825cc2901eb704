//! pytest, with xdist and rerunfailures; unittest and nose.

use super::reruns;
use super::vocabulary::Block::Section;
use super::vocabulary::Order::{FigureFirst, WordFirst};
use super::vocabulary::{Runner, Says, ending, entry, starting};

pub static PYTEST: Runner = Runner {
    patterns: &[
        starting("test session starts|FAILURES =|ERRORS =|short test summary", r"=+ \w", "=== FAILURES ==="),
        starting(
            concat!(
                "failed|passed|skipped|deselected|xfailed|xpassed|error in ",
                "|errors in |warning in |warnings in |warning, |warnings, "
            ),
            r"(=+ )?\d+ [\w-]+(, \d+ [\w -]+)* in [\d.]+(s| seconds)( \([\d:]+\))?( =+)?$",
            "=== 1 failed, 4 passed, 2 errors in 0.21s ===",
        )
        .totals(FigureFirst),
        // The coverage report has the same rule as a failure, and `_ _ _` separates frames.
        starting("__", r"_+ coverage: ", "____ coverage: platform linux, python 3.13.1-final-0 ____").weak(),
        starting(
            "__|_ ",
            r"_+ (ERROR (collecting|at \w+ of) |\[doctest\] )?(?<name>(_*[^_ ]).*?) _+$",
            "____ ERROR at setup of TestFrob.test_adds[2] ____",
        )
        .fails(Section)
        .weak(),
        starting(
            "FAILED |ERROR |[gw",
            concat!(
                r"(\[gw\d+\] )?(\[[ \d%/]+\] )?(FAILED|ERROR) (?<name>[^\s:]+",
                r"(\.py|::[^\s\[]+(\[.*?\])?))( - (?<message>.*))?$"
            ),
            "[gw1] [ 50%] FAILED tests/test_frob.py::test_adds[a - b]",
        )
        .says(Says::Name)
        .weak(),
        ending("%]|FAILED|ERROR", r"(?<name>\S+::.+) (FAILED|ERROR)( +\[ *\d+%\])?$", "a.py::test_adds FAILED [ 50%]")
            .says(Says::Name)
            .weak(),
        starting("RERUN |[gw", r"(\[gw\d+\] )?(\[[ \d%/]+\] )?RERUN (?<name>\S+::.+)", "RERUN a.py::test_adds")
            .says(Says::Attempt),
        ending("%]|RERUN", r"(?<name>\S+::.+) RERUN( +\[ *\d+%\])?$", "a.py::test_adds RERUN [ 50%]")
            .says(Says::Attempt),
        // pytest-sugar's.
        starting("――", r"(―)+ (ERROR (collecting|at \w+ of) )?(?<name>.+?) (―)+$", "―――― test_adds ――――")
            .fails(Section)
            .weak(),
        starting("Results (", r"Results \([\d.]+s.*\):$", "Results (0.21s):").lists(&[entry(
            r"\d+ [a-z]+$",
            "       4 passed",
        )
        .totals(FigureFirst)]),
        starting("warnings summary|slowest |PASSES =|XFAILURES =", r"=+ \w", "=== warnings summary ===").weak(),
    ],
    messages: &[
        (r"E {3,}(?<message>([\w.]+(Error|Exception)\b|assert |Failed: ).*)", "E   KeyError: 'a'"),
        (r"E {3,}(?<message>.+)", "E       fixture 'db' not found"),
        (r"(?<message>Expected( nothing|:)$|UNEXPECTED EXCEPTION.*)", "Expected nothing"),
        (r"(?<message>worker '\w+' crashed|\[XPASS\(strict\)\].*)", "worker 'gw0' crashed while running 'a.py::t'"),
    ],
    // A heading has `TestFrob.test_adds` for `test_frob.py::TestFrob::test_adds`.
    key: |name| {
        let (path, parameters) = name.split_at(name.find('[').unwrap_or(name.len()));
        path.split_once("::").map_or(path, |(_, test)| test).replace("::", ".") + parameters
    },
    has_innermost_frame_last: true,
    rerun: reruns::pytest,
    ..Runner::PLAIN
};

pub static UNITTEST: Runner = Runner {
    patterns: &[
        // Only the rule above tells such a heading from a logged error, since nose names a test by its docstring.
        ending("======", r"={70}$", "======================================================================")
            .named_below(r"(FAIL|ERROR|UNEXPECTED SUCCESS): (?<name>.+)")
            .fails(Section)
            .weak(),
        // Where a log has lost that rule.
        starting("FAIL: |ERROR: ", r"(FAIL|ERROR): (?<name>test\w* \([\w.]+\).*)", "FAIL: test_adds (tests.FrobTest)")
            .fails(Section),
        starting("Ran ", r"Ran (?<total>\d+) tests? in \d", "Ran 5 tests in 0.002s").totals(FigureFirst),
        starting("FAILED (|OK (", r"(FAILED|OK) \([A-Za-z ]+=\d", "FAILED (failures=1, expected failures=2)")
            .totals(WordFirst)
            .weak(),
    ],
    messages: &[(r"(?<message>(\w+\.)*[A-Z]\w+(: .+|Error$))", "frob.MissingScale: 2")],
    has_innermost_frame_last: true,
    rerun: reruns::unittest,
    ..Runner::PLAIN
};
