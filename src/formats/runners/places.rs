//! Finds the source location in a line of a test's output. It uses no regex, as it may see millions of lines.

use crate::formats::messages::Location;
use crate::formats::phrases::LIBRARY_FOLDERS;

/// What may stand between a file and its line.
const JOINTS: [&str; 5] = [":", "\", line ", ":line ", " line ", "("];
/// Frames of runtimes and test frameworks, which have no folder to tell them by.
const LIBRARY_FRAMES: [&str; 10] = [
    "org.junit.",
    "junit.framework.",
    "org.testng.",
    "org.assertj.",
    "org.hamcrest.",
    "org.opentest4j.",
    "at java.",
    "at jdk.",
    "at sun.",
    "(internal/",
];
const RUNTIME_FOLDERS: [&str; 3] = ["/rustc/", "/src/runtime/", "/src/testing/"];
/// `example.org:443` is a host and a port.
const HOST_ENDINGS: [&str; 5] = ["com", "org", "net", "io", "local"];
const MAX_EXTENSION_BYTES: usize = 6;
const MAX_READ_BYTES: usize = 1000;

pub fn find(text: &str) -> Option<Location<'_>> {
    let bytes = &text.as_bytes()[..text.len().min(MAX_READ_BYTES)];
    memchr::memchr_iter(b'.', bytes).find_map(|dot| {
        let length = bytes[dot + 1..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let (file, rest) = text.split_at(dot + 1 + length);
        if !(1..=MAX_EXTENSION_BYTES).contains(&length) || HOST_ENDINGS.contains(&&file[dot + 1..]) {
            return None;
        }
        let line = JOINTS.iter().find_map(|&joint| {
            let figures = rest.strip_prefix(joint)?;
            let (line, after) = figures.split_at(figures.bytes().take_while(u8::is_ascii_digit).count());
            // `frob.scale(2)` is a call.
            line.parse().ok().filter(|_| joint != "(" || after.starts_with("): "))
        })?;
        let file = file.rsplit([' ', '\t', '(', '"', '\'', '[']).next()?;
        Some(Location { file: file.trim_prefix("file://"), line })
    })
}

/// Whether the line is a frame in other people's code.
pub fn is_in_library(text: &str) -> bool {
    let has_any = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    has_any(LIBRARY_FOLDERS) || has_any(&RUNTIME_FOLDERS) || (text.starts_with("at ") && has_any(&LIBRARY_FRAMES))
}

/// pytest's `--- Captured stdout call ---`, or nose's `--- >> begin captured logging << ---`.
pub fn starts_captured_output(text: &str) -> bool {
    text.starts_with("---") && text.contains("aptured ")
}

#[cfg(test)]
#[test]
fn reads_each_way_of_writing_a_place() {
    let places = [
        ("tests/test_a.py:3: in load", "tests/test_a.py"),
        ("  File \"/w/a.py\", line 3, in main", "/w/a.py"),
        ("at org.frob.FrobTest.adds(FrobTest.java:3)", "FrobTest.java"),
        (r"at Frob.Tests.Adds() in C:\w\A.cs:line 3", r"C:\w\A.cs"),
        ("#   at t/a.t line 3.", "t/a.t"),
        ("at run (file:///w/a.test.js:3:39)", "/w/a.test.js"),
        ("a.cpp(3): error: in \"adds\"", "a.cpp"),
    ];
    for (text, file) in places {
        assert_eq!(find(text).map(|place| (place.file, place.line)), Some((file, 3)), "{text}");
    }
    for text in ["dial example.org:443", "assert frob.scale(2) == 4", "at 10.0.0.1:22"] {
        assert!(find(text).is_none(), "{text}");
    }
}
