//! Takes a compiler's or linter's message apart: where it points, the tool's own code for it, and what it says.
//!
//! A log may hold millions, so this reads bytes and allocates nothing.

/// Later text is about the one place that the message points at.
const MAX_HEAD_BYTES: usize = 600;
const MAX_CODE_BYTES: usize = 120;
/// What a build tool puts before a message of its compiler's.
const RELAY_LABELS: &[&str] = &["[warn]", "[error]", "[WARNING]", "[WARN]", "[ERROR]", "[javac]", "w:", "e:"];
const SEVERITIES: &[&str] = &["warning", "error", "fatal error"];

/// The parts of a message's first line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message<'a> {
    pub location: Option<Location<'a>>,
    /// Such as `-Wunused`, `C4996` or `no-console`.
    pub code: Option<&'a str>,
    /// Without the location, the severity and the code.
    pub text: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location<'a> {
    /// Empty if the tool names the file once, above all its messages, as ESLint does.
    pub file: &'a str,
    pub line: u32,
}

impl<'a> Message<'a> {
    pub fn parse(line: &'a str) -> Self {
        let line = line.trim();
        if let Some(message) = in_columns(line).or_else(|| between_bullets(line)) {
            return message;
        }
        let unlabelled = RELAY_LABELS.iter().find_map(|label| line.strip_prefix(label)).map_or(line, str::trim_start);
        let (location, rest) = leading_location(unlabelled).map_or((None, unlabelled), |(at, rest)| (Some(at), rest));
        let rest = without_project(rest);
        let (code, text) = past_severity(rest, location.is_some()).unwrap_or((None, rest));
        let coded = || trailing_code(text, location).or_else(|| leading_code(text, location.is_some()));
        let (code, text) = match code {
            Some(_) => (code, text),
            None => coded().map_or((None, text), |(code, text)| (Some(code), text)),
        };
        Self { location, code, text: if text.is_empty() { rest } else { text } }
    }
}

/// rustc's ` --> src/frob.rs:3:7`, below a message.
pub fn location_below(line: &str) -> Option<Location<'_>> {
    Some(leading_location(line.trim_start().strip_prefix("--> ")?)?.0)
}

/// The lint that a note of rustc's or Clippy's names. rustc adds that note only to a lint's first message.
pub fn lint_in_note(line: &str) -> Option<&str> {
    let note = line.trim_start().strip_prefix("= ")?;
    let name = match note.split_once("index.html#") {
        Some((_, name)) => name.trim_end(),
        None => {
            ["`#[warn(", "`#[deny(", "`#[allow("].iter().find_map(|mark| note.split_once(mark))?.1.split(')').next()?
        }
    };
    Some(name.trim_prefix("clippy::")).filter(|name| is_code(name))
}

/// ESLint's `3:9  warning  Unexpected console statement  no-console`.
fn in_columns(line: &str) -> Option<Message<'_>> {
    let (number, rest) = leading_number(line)?;
    let (_, rest) = leading_number(rest.strip_prefix(':')?)?;
    let rest = past_severity_word(rest.strip_prefix("  ")?.trim_start())?.trim_start_matches([':', ' ']);
    let coded = rest.rsplit_once("  ").filter(|(_, code)| !code.contains(' '));
    let (text, code) = coded.map_or((rest, None), |(text, code)| (text.trim_end(), Some(code)));
    Some(Message { location: Some(Location { file: "", line: number }), code, text })
}

/// Dart's `warning • Unused import • lib/frob.dart:1:8 • unused_import`.
fn between_bullets(line: &str) -> Option<Message<'_>> {
    let rest = ["warning • ", "error • ", "info • "].iter().find_map(|label| line.strip_prefix(label))?;
    let (rest, code) = rest.rsplit_once(" • ")?;
    let (text, place) = rest.rsplit_once(" • ")?;
    Some(Message { location: leading_location(place).map(|(location, _)| location), code: Some(code), text })
}

/// `frob.c:3:7: `, `frob.c(3,7): ` or Maven's `Frob.java:[3,7] `, and what follows.
fn leading_location(text: &str) -> Option<(Location<'_>, &str)> {
    let head = &text.as_bytes()[..text.len().min(MAX_HEAD_BYTES)];
    for at in memchr::memchr2_iter(b':', b'(', head) {
        let (file, after) = (&text[..at], &text[at + 1..]);
        if head[at] == b':' && after.starts_with(' ') {
            return None;
        }
        let Some((line, rest)) = leading_number(after.trim_prefix('[')) else { continue };
        let position =
            rest.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b':' | b',' | b'.' | b'-' | b')' | b']'));
        let (position, rest) = rest.split_at(position.count());
        // A path may hold spaces, but so does a sentence that ends in a host and its port.
        let is_path = file.contains(' ') && position.ends_with(':') && file.contains(['/', '\\']);
        let is_name = !file.contains(' ') && file.bytes().any(|byte| byte.is_ascii_alphabetic());
        if (is_path || is_name) && (rest.is_empty() || rest.starts_with(' ')) {
            let file = file.trim_prefix("file://");
            return Some((Location { file, line }, rest.trim_start_matches([' ', '-', ':'])));
        }
    }
    None
}

fn leading_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

/// MSBuild ends each message with its project, in brackets.
fn without_project(text: &str) -> &str {
    let project = text.strip_suffix(']').and_then(|rest| rest.rsplit_once(" ["));
    project.filter(|(_, project)| project.contains("proj") && project.contains('.')).map_or(text, |(rest, _)| rest)
}

/// What follows `warning: `, `error C2065: ` or `error[E0308]: `, with the code. A program's name may come first.
fn past_severity(text: &str, is_located: bool) -> Option<(Option<&str>, &str)> {
    let past_program = || text[..text.floor_char_boundary(MAX_HEAD_BYTES)].find(": ").map(|colon| &text[colon + 2..]);
    let rest = past_severity_word(text).or_else(|| past_severity_word(past_program().filter(|_| !is_located)?))?;
    let (between, rest) = rest.split_once(':')?;
    match between.trim_matches([' ', '[', ']']) {
        "" => Some((None, rest.trim_start())),
        code if is_numbered(code) => Some((Some(code), rest.trim_start())),
        _ => None,
    }
}

fn past_severity_word(text: &str) -> Option<&str> {
    SEVERITIES.iter().find_map(|severity| {
        let (word, rest) = text.split_at_checked(severity.len())?;
        word.eq_ignore_ascii_case(severity).then_some(rest)
    })
}

/// GCC's `[-Wunused]`, clang-tidy's and mypy's `[check-name]`, or golangci-lint's and SwiftLint's `(name)`.
fn trailing_code<'a>(text: &'a str, location: Option<Location>) -> Option<(&'a str, &'a str)> {
    let (rest, last) = text.strip_suffix([']', ')']).and_then(|_| text.rsplit_once(' '))?;
    let code = match (last.strip_prefix('['), location) {
        (Some(code), _) if code.starts_with('-') || location.is_some() => code.strip_suffix(']')?,
        (None, Some(Location { file, .. })) if file.ends_with(".go") || file.ends_with(".swift") => {
            last.strip_circumfix('(', ')')?
        }
        _ => return None,
    };
    is_code(code).then_some((code, rest.trim_end()))
}

/// javac's `[deprecation]`, Flake8's `F401`, RuboCop's `C: Style/Name:`, or rpmlint's and Lintian's tag.
fn leading_code(text: &str, is_located: bool) -> Option<(&str, &str)> {
    if !is_located {
        let (_, rest) = text.split_once(": ").filter(|(first, _)| !first.contains(' '))?;
        let tagged = rest.strip_prefix("W: ").or(rest.strip_prefix("E: "))?;
        let tag = tagged.split(' ').next().filter(|tag| tag.contains('-') && is_code(tag))?;
        return Some((tag, tagged));
    }
    let cop = ["C: ", "W: ", "E: "].iter().find_map(|severity| text.strip_prefix(severity));
    let text = cop.map_or(text, |rest| rest.trim_prefix("[Correctable] "));
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    let code = match first.strip_prefix('[') {
        Some(bracketed) => bracketed.strip_suffix(']').filter(|code| is_code(code))?,
        None => Some(first.trim_end_matches(':'))
            .filter(|code| is_numbered(code) || (cop.is_some() && code.contains('/')))?,
    };
    Some((code, rest))
}

/// Capitals and then digits, as in `CS0618`.
pub fn is_numbered(code: &str) -> bool {
    let digits = code.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
    digits.len() < code.len() && digits.len() >= 3 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_code(text: &str) -> bool {
    (3..=MAX_CODE_BYTES).contains(&text.len())
        && text.starts_with(|first: char| first == '-' || first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.,=+#:".contains(&byte))
}

#[cfg(test)]
#[test]
fn each_tool_s_message_comes_apart() {
    let cases = [
        ("a.c:3:7: warning: unused 'n' [-Wunused]", "a.c|3|-Wunused|unused 'n'"),
        ("cc1: warning: no such folder [-Wmissing-include-dirs]", "|0|-Wmissing-include-dirs|no such folder"),
        (
            r"C:\Program Files (x86)\a.h(3): warning C4996: 'f': unsafe",
            r"C:\Program Files (x86)\a.h|3|C4996|'f': unsafe",
        ),
        (r"  A.cs(3,9): warning CS0618: 'F' is obsolete [D:\A.csproj]", "A.cs|3|CS0618|'F' is obsolete"),
        ("LINK : fatal error LNK1104: cannot open 'a.lib'", "|0|LNK1104|cannot open 'a.lib'"),
        (
            "a.cpp:3:4: warning: 32 is magic [readability-magic-numbers]",
            "a.cpp|3|readability-magic-numbers|32 is magic",
        ),
        ("A.java:3: warning: [removal] f() is going", "A.java|3|removal|f() is going"),
        ("[WARNING] /src/A.java:[3,9] f() is deprecated", "/src/A.java|3||f() is deprecated"),
        ("w: file:///src/A.kt:3:9 'x' is never used", "/src/A.kt|3||'x' is never used"),
        ("error[E0308]: mismatched types", "|0|E0308|mismatched types"),
        ("a.ts:3:9 - error TS2304: Cannot find name 'x'.", "a.ts|3|TS2304|Cannot find name 'x'."),
        ("a.py:3:1: F401 'os' imported but unused", "a.py|3|F401|'os' imported but unused"),
        ("a.py:3: error: Name \"x\" is not defined  [name-defined]", "a.py|3|name-defined|Name \"x\" is not defined"),
        ("a.rb:3:1: C: [Correctable] Style/Not: Use ! instead.", "a.rb|3|Style/Not|Use ! instead."),
        ("a.go:3:1: result is not checked (errcheck)", "a.go|3|errcheck|result is not checked"),
        ("  3:9  warning  Unexpected console statement  no-console", "|3|no-console|Unexpected console statement"),
        ("warning • Unused import • lib/a.dart:1:8 • unused_import", "lib/a.dart|1|unused_import|Unused import"),
        ("frob.x86_64: W: no-documentation", "|0|no-documentation|no-documentation"),
        ("warning: cannot reach example.org:443 today", "|0||cannot reach example.org:443 today"),
        ("Error: index out of range [idx]", "|0||index out of range [idx]"),
    ];
    for (line, parts) in cases {
        let Message { location, code, text } = Message::parse(line);
        let Location { file, line } = location.unwrap_or(Location { file: "", line: 0 });
        assert_eq!(format!("{file}|{line}|{}|{text}", code.unwrap_or("")), parts);
    }
}
