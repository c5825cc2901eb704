//! Shells and the basic commands, and what the kernel does to a process.

use crate::rules::{Body, Format, Head, Kind, Role, clause, line};

pub static FORMAT: Format = Format {
    rules: &[
        line(r"\+ [^ ]", "+ make -j8").traced(),
        line(r"\+\++ ", "++ uname -m").is(Role::Command),
        line(r"\$ ", "$ make -j8").is(Role::Command),
        clause(
            Head::Any,
            r"(No space left on device|Disk quota exceeded)",
            "cp: error writing 'frob': No space left on device",
        )
        .error(Kind::Resource),
        clause(
            Head::Any,
            r"(Cannot allocate memory|[Oo]ut of memory)",
            "virtual memory exhausted: Cannot allocate memory",
        )
        .error(Kind::Resource),
        line(r"(Killed$|No space left on device|Out of memory|LLVM ERROR: out of memory)", "Killed")
            .error(Kind::Resource),
        clause(Head::Any, r" {0,4}\d+ Killed\b", "run.sh: line 3:  4242 Killed     ./frob").error(Kind::Resource),
        clause(
            Head::Any,
            r" {0,4}\d+ (Segmentation fault|Aborted|Illegal instruction|Bus error|Floating point exception)",
            "run.sh: line 3:  4242 Segmentation fault  ./frob",
        )
        .likely_error(Kind::Crash),
        line(
            concat!(
                r"(Segmentation fault|Aborted|Illegal instruction|Bus error",
                r"|Floating point exception)( \(core dumped\)|: \d+|$)"
            ),
            "Segmentation fault (core dumped)",
        )
        .likely_error(Kind::Crash),
        line(
            concat!(
                r"(terminate called |==\d+== ?ERROR: \w+Sanitizer|\*\*\* (stack smashing|buffer overflow)",
                r"|double free or corruption)"
            ),
            "terminate called after throwing an instance of 'std::bad_alloc'",
        )
        .likely_error(Kind::Crash)
        .body(Body::Indented),
        clause(Head::Any, r"Assertion [`'].* failed", "frob: frob.c:9: main: Assertion `n > 0' failed.")
            .likely_error(Kind::Crash),
        clause(
            Head::Any,
            r"([Cc]ommand not found|not found$|error while loading shared libraries|bad interpreter|cannot execute)",
            "/bin/sh: 1: frob: not found",
        )
        .hint(Kind::Dependency),
        line(r"'\S+' is not recognized as an internal", "'frob' is not recognized as an internal or external command,")
            .likely_error(Kind::Dependency),
        clause(
            Head::Any,
            r"([Ss]yntax error( near|:)|unbound variable|[Bb]ad substitution|parameter not set)",
            "run.sh: line 3: syntax error near unexpected token `fi'",
        )
        .likely_error(Kind::Other),
        clause(
            Head::Any,
            concat!(
                r"(No such file or directory|Permission denied|Operation not permitted|Read-only file system",
                r"|Not a directory|Is a directory|File exists|Argument list too long",
                r"|Connection (refused|timed out))"
            ),
            "cat: frob: No such file or directory",
        )
        .hint(Kind::Other),
        clause(
            Head::Word,
            r"(cannot |can't |unable to |failed to |invalid option|unrecogni[sz]ed option|missing \w* ?operand)",
            "mkdir: missing operand",
        )
        .hint(Kind::Other),
        line(r"(exit status \d+$|tar: (Exiting with failure|Error is not recoverable))", "exit status 1")
            .also_mid_line()
            .is(Role::Consequence),
        line(r"(removed (directory )?'|'\S+' -> '|[-dl][-r][-w][-xs][-r][-w][-xs][-r][-w][-xt] )", "removed 'frob.o'")
            .is(Role::Routine),
    ],
    ..Format::TOOL
};

/// Commands that only show things, so their output explains an earlier command's failure.
pub const REPORTING: &[&str] =
    &["cat", "echo", "printf", "tail", "head", "grep", "find", "ls", "sed", "awk", "xargs", "for"];
/// Commands that scripts run on their way out; they are the failing one only if they complain.
pub const INCIDENTAL: &[&str] = &[
    ":", "'['", "[", "[[", "test", "true", "false", "exit", "return", "set", "export", "unset", "local", "trap", "cd",
    "pushd", "popd", "rm", "kill", "sleep", "date", "case", "read", "wait", "cp", "mv", "mkdir", "tar", "umount",
];
/// Commands that fail without a word.
pub const CHECKS: &[&str] = &["test", "'['", "[", "[[", "grep", "cmp"];
pub const CHANGES_FOLDER: &[&str] = &["cd", "pushd", "popd"];

/// The words as a command for a POSIX shell, unless one has a character that a terminal would act on or hide.
pub fn command_line(words: &[String]) -> Option<String> {
    let is_unseen = |character: char| {
        character.is_control()
            || matches!(character, '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{2069}')
    };
    if words.iter().any(|word| word.contains(is_unseen)) {
        return None;
    }
    shlex::try_join(words.iter().map(String::as_str)).ok()
}

/// Whether a title that ends in a script's first line may be worth a look at the script.
pub fn may_say_too_little(title: &str) -> bool {
    title.ends_with(['\\', '"', '\'']) || ["set ", "#", "cd "].iter().any(|part| title.contains(part))
}

/// Whether a line of a script says nothing of what the script is for.
pub fn is_preamble(line: &str) -> bool {
    let sets_options = line.starts_with("set -") || line.starts_with("set +");
    line.is_empty() || line.starts_with('#') || (sets_options && !line.contains([';', '&']))
}

pub fn only_changes_folder(line: &str) -> bool {
    line.split_once(' ')
        .is_some_and(|(program, rest)| CHANGES_FOLDER.contains(&program) && !rest.contains([';', '&', '|', '\\']))
}
