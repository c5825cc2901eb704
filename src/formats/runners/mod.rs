//! How test runners name their failures and state their totals. [`vocabulary`] explains the terms.

pub mod cues;
mod harnesses;
mod javascript;
mod jvm;
mod native;
pub mod places;
mod python;
pub mod reruns;
mod scripting;
pub mod vocabulary;

use vocabulary::Runner;

/// Where patterns of two runners match one line, the earlier runner wins.
pub static RUNNERS: &[&Runner] = &[
    &python::PYTEST,
    &python::UNITTEST,
    &jvm::SUREFIRE,
    &jvm::GRADLE,
    &jvm::TESTNG,
    &jvm::JUNIT,
    &jvm::SBT,
    &javascript::PLAYWRIGHT,
    &javascript::JEST,
    &javascript::VITEST,
    &javascript::MOCHA,
    &javascript::KARMA,
    &native::GO,
    &native::GINKGO,
    &native::CARGO,
    &native::GTEST,
    &native::CATCH,
    &native::BOOST,
    &native::DOTNET,
    &native::SWIFT,
    &scripting::EXUNIT,
    &scripting::RSPEC,
    &scripting::MINITEST,
    &scripting::PHPUNIT,
    &scripting::DART,
    &scripting::TESTTHAT,
    &scripting::PESTER,
    &scripting::TAP,
    &harnesses::PROVE,
    &harnesses::NEXTEST,
    &harnesses::CTEST,
    &harnesses::MESON,
    &harnesses::LIT,
    &harnesses::AUTOMAKE,
    &harnesses::AUTOTEST,
    &harnesses::TWISTER,
    &harnesses::BAZEL,
];

/// Where the message stands in the block of any runner, if the runner's own patterns find none.
pub const MESSAGES: &[(&str, &str)] = &[
    (r"(?<message>[\w.$:\\]*(Error|Exception|Failure)(:| \[| at |$).*)", "java.lang.AssertionError: expected 4"),
    (r"(?<message>.*(\b[Aa]ssert(ion)?\b.* failed|\berror: |: Failure$).*)", "t: a.c:7: Assertion `n' failed."),
];

#[cfg(test)]
#[test]
fn each_pattern_matches_its_example_and_is_cued_by_it() {
    use vocabulary::Cue;
    let check = |regex: &str, example: &str| {
        let text = cues::untagged(example.as_bytes()).trim_ascii();
        assert!(crate::text::regex(&format!("^(?:{regex})")).is_match(text), "{example}");
    };
    for runner in RUNNERS {
        for pattern in runner.patterns {
            assert!(matches!(pattern.cue, Cue::Flagged) || cues::is_cued(pattern.example.as_bytes()));
            let mut cued = cues::patterns_for(pattern.example.as_bytes(), matches!(pattern.cue, Cue::Flagged));
            assert!(cued.any(|cued| std::ptr::eq(cued.pattern, pattern)), "{}", pattern.example);
            for pattern in pattern.entries.iter().chain([pattern]) {
                check(pattern.regex, pattern.example);
            }
        }
        for (regex, example) in runner.messages.iter().chain(MESSAGES) {
            check(regex, example);
        }
    }
}
