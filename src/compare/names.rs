//! Which project or tool a package, variable or check stands for.

use super::change::{Change, Subject};
use crate::formats::inventory::{NAME_PREFIXES, NAME_SUFFIXES, without_host_mark};
use crate::formats::toolchain::{TOOLS, Tool, identifies_compiler};
use crate::text::cut;

/// Whether `word` is one of those that stand apart by spaces in `list`.
pub fn is_in(list: &str, word: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|listed| listed == word)
}

/// A package's name in lower case, without its category or host, and without its mark for the build machine.
pub fn plain(package: &str) -> String {
    const MAX_CHARS: usize = 200;
    let name = package.split_once('/').map_or(package, |(_, name)| name);
    cut(without_host_mark(name), MAX_CHARS).to_ascii_lowercase()
}

/// `boost` for `libboost1.83-dev`, as a message would name it.
pub fn stem(package: &str) -> &str {
    let start = NAME_PREFIXES.iter().find_map(|prefix| package.strip_prefix(prefix)).unwrap_or(package);
    let end = start.char_indices().skip(1).find(|&(at, _)| is_packaging_suffix(&start[at..]));
    &start[..end.map_or(start.len(), |(at, _)| at)]
}

/// Whether this is all that distributions add to a name: versions, `-dev` and the like.
fn is_packaging_suffix(rest: &str) -> bool {
    !rest.starts_with(char::is_alphabetic)
        && rest
            .split(|character: char| character.is_ascii_digit() || "-.".contains(character))
            .all(|word| word.len() <= 1 || is_in(NAME_SUFFIXES, word))
}

/// Where a package stands in the tool's list, if it is the tool's.
pub fn place_in(tool: &Tool, package: &str) -> Option<usize> {
    tool.packages.split(' ').position(|listed| package.strip_prefix(listed).is_some_and(is_packaging_suffix))
}

/// Whether a word such as `/usr/bin/x86_64-linux-gnu-gcc-14:` names one of the tool's programs.
pub fn is_program_of(tool: &Tool, word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word).to_ascii_lowercase();
    let mut parts = name.split(['-', '_', '.', ':']);
    parts.any(|part| is_in(tool.programs, part.trim_end_matches(|last: char| last.is_ascii_digit())))
}

/// The places in [`TOOLS`] of the tools that a change is of, or steers.
pub fn tools(change: &Change) -> Vec<usize> {
    let package = plain(&change.name);
    let program = sought_program(&change.name);
    let is_concerned = |tool: &Tool| match change.kind {
        Subject::Package => place_in(tool, &package).is_some(),
        Subject::Variable => is_in(tool.variables, &change.name),
        Subject::Flag => tool.is_compiler(),
        Subject::Check if identifies_compiler(&change.name) => tool.is_compiler(),
        Subject::Check => is_in(tool.programs, &program) || place_in(tool, &program).is_some(),
    };
    (0..TOOLS.len()).filter(|&index| is_concerned(&TOOLS[index])).collect()
}

/// `perl` for `checking for perl` and `checking for perl version`.
fn sought_program(check: &str) -> String {
    let last = check.trim_end_matches(" version").rsplit(' ').next().unwrap_or(check);
    last.to_ascii_lowercase()
}
