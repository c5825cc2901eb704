//! Finds the file or test that a line of progress is about.

use crate::rules::Parts;

/// Lines that give a test's `name`.
const TESTS: &[&str] = &[
    r"(\[gw\d+\] .*? )?(?<name>\S+\.py::\S+)",
    r"(=== RUN|--- \w+:|\[ RUN +\]|\[ +OK \]|Start +\d+:|(\d+/\d+ +)?Test +#\d+:|PASS:|SKIP:|XFAIL:) +(?<name>\S+)",
    r"test (?<name>\S+) \.\.\.",
    r"(\[INFO\] )?Running (?<name>\w+(\.\w+)+)$",
];
/// Of what is compiled or linked.
const EXTENSIONS: &[&str] = &[
    "c", "cc", "cpp", "cxx", "cu", "m", "mm", "f90", "S", "rs", "swift", "hs", "ml", "o", "obj", "lo", "bc", "a", "so",
    "la", "dll", "exe",
];

/// A test's name, or a file's without its folders.
pub fn subject(line: &str) -> Option<&str> {
    let line = line.trim();
    TESTS.iter().find_map(|pattern| Parts::of(pattern, line)?.get("name")).or_else(|| file(line))
}

/// What a compiler is to make, or else the last file that the line names.
fn file(line: &str) -> Option<&str> {
    let is_built = |word: &&str| {
        !word.starts_with('-') && word.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
    };
    let output = line.split_once(" -o ").and_then(|(_, rest)| rest.split(' ').next());
    output.or_else(|| line.rsplit(' ').find(is_built))?.rsplit(['/', '\\']).next().filter(|name| !name.is_empty())
}

#[cfg(test)]
#[test]
fn names_the_file_or_test() {
    for (line, name) in [
        ("[ 40%] Building CXX object src/CMakeFiles/frob.dir/train.cc.o", Some("train.cc.o")),
        ("gcc -O2 -o src/frob src/a.o src/b.o -lm", Some("frob")),
        ("tests/test_a.py::test_adds PASSED [ 50%]", Some("tests/test_a.py::test_adds")),
        ("      Start  3: sums", Some("sums")),
        ("Waiting for the database", None),
    ] {
        assert_eq!(subject(line), name);
    }
}
