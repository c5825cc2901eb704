//! Our own colours, for lines that bring none.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::formats::is_compiler_command;
use crate::pattern;
use crate::store::Tone;

/// Only the start of a huge line says what the line is.
const MAX_READ_BYTES: usize = 4096;

/// Classes for ranges of `message`. Where ranges overlap, the later one wins.
#[inline(never)]
pub fn classes(message: &str, tone: Tone, is_in_error: bool) -> Vec<(Range<usize>, &'static str)> {
    let whole = 0..message.len();
    match tone {
        Tone::Error | Tone::Warning | Tone::Note => diagnostic(message, tone),
        Tone::Command => command(message),
        Tone::Plain if is_compiler_command(message) => command(message),
        Tone::Progress => {
            let counter = message.find(']').filter(|&close| message.starts_with('[') && close < 24);
            Vec::from_iter(counter.map(|close| (0..close + 1, "good")))
        }
        Tone::Detail => {
            let after_bar = message.find('|').map_or(0, |bar| bar + 1);
            let is_caret = message[after_bar..].trim_start().starts_with(['^', '~']);
            Vec::from_iter(is_caret.then_some((after_bar..whole.end, if is_in_error { "error" } else { "warning" })))
        }
        Tone::Context => Vec::from_iter(message.find(": ").map(|colon| (0..colon + 1, "bold"))),
        Tone::Heading => vec![(whole, "heading")],
        Tone::Consequence => vec![(whole, "error")],
        Tone::Success => vec![(whole, "good")],
        Tone::Noise | Tone::Border | Tone::Quoted => vec![(whole, "dim")],
        Tone::Plain | Tone::Hidden => Vec::new(),
    }
}

fn diagnostic(message: &str, tone: Tone) -> Vec<(Range<usize>, &'static str)> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"(?:^|: +)((?:fatal |internal compiler )?(?:error|warning|note|remark|help)(?:\[\w+\]| [A-Z]+\d+)?:)";
        pattern::ascii_in_any_case(pattern)
    });
    let (colour, label_class) = match tone {
        Tone::Error => ("error", "error bold"),
        Tone::Warning => ("warning", "warning bold"),
        _ => ("note", "note bold"),
    };
    let start = &message.as_bytes()[..message.len().min(MAX_READ_BYTES)];
    let Some(label) = LABEL.captures(start).and_then(|found| found.get(1)) else {
        return vec![(0..message.len(), colour)];
    };
    let mut classes = vec![(0..label.start(), "bold"), (label.range(), label_class)];
    classes.extend(flag(message).map(|flag| (flag, colour)));
    classes
}

/// The `-Wunused` of a message that ends in `[-Wunused]`.
pub fn flag(message: &str) -> Option<Range<usize>> {
    let inside = message.trim_end().strip_suffix(']')?;
    let open = inside.rfind('[').filter(|&open| inside[open..].starts_with("[-"))?;
    Some(open + 1..inside.len())
}

/// A script's command stands out; a build tool's long one only by its program.
fn command(message: &str) -> Vec<(Range<usize>, &'static str)> {
    const SHORT_BYTES: usize = 100;
    let start = message.len() - message.trim_start_matches(['+', '$', ' ', '\t']).len();
    let program_end = message[start..].find(' ').map_or(message.len(), |space| start + space);
    if message.len() <= SHORT_BYTES && message.starts_with(['+', '$']) {
        vec![(0..message.len(), "command")]
    } else {
        vec![(0..program_end, "command"), (program_end..message.len(), "dim")]
    }
}

/// The http and https addresses in `text`.
pub fn addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.match_indices("http").filter_map(move |(start, _)| {
        let is_word_start =
            start >= end && !text[..start].ends_with(|last: char| last.is_alphanumeric() || last == '+');
        let rest = Some(&text[start..]).filter(|rest| is_word_start && is_web_address(rest))?;
        let address =
            rest.split(|next: char| next.is_whitespace() || !next.is_ascii() || "\"'`<>\\|".contains(next)).next()?;
        let mut address = address.trim_end_matches(['.', ',', ';', ':', '!', '?', ']', '}']);
        if !address.contains('(') {
            address = address.split(')').next()?;
        }
        end = start + address.len();
        is_web_address(address).then_some(start..end)
    })
}

pub fn is_web_address(text: &str) -> bool {
    text.strip_prefix("https://")
        .or_else(|| text.strip_prefix("http://"))
        .is_some_and(|host| host.starts_with(char::is_alphanumeric))
}
