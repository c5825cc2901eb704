//! Tells from the start of a stream whether its line feeds can be trusted.

use foldhash::HashSet;
use memchr::memchr;
use serde::{Deserialize, Serialize};

use super::recovery::count_breaks_by_rules;
use super::squeeze::Squeezer;
use crate::rules::RuleSet;

/// The decision rests on this many bytes at most.
pub const WINDOW: usize = 64 << 10;
/// A heading pasted above the log may be this long, and so may a signature below it.
pub const MAX_HEADING_LINES: usize = 5;
/// With fewer breaks in it, a long line is just a long line.
const MIN_RECOVERED_BREAKS: usize = 3;
/// Tabs and runs of spaces are a sign that a line is as it was written, so it takes more.
const MIN_BREAKS_AMONG_WHITE_SPACE: usize = 5;

/// Where a log's lines come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LineBreaks {
    /// Line feeds.
    #[default]
    Feeds,
    /// Carriage returns, for there were no line feeds.
    Returns,
    /// Line recovery, for the log had lost its line breaks.
    Recovered,
}

pub enum Finding {
    /// More bytes are needed.
    Wait,
    /// The first line, of this length, is an ordinary one. What follows is still open.
    Ordinary(usize),
    Is(LineBreaks),
}

pub fn judge(rules: &RuleSet, bytes: &[u8], is_complete: bool, may_recover: bool, is_first_line: bool) -> Finding {
    let is_all_there = is_complete || bytes.len() >= WINDOW;
    let window = &bytes[..bytes.len().min(WINDOW)];
    let feed = memchr(b'\n', window);
    if feed.is_none() && !is_all_there {
        return Finding::Wait;
    }
    let (line, rest) = window.split_at(feed.unwrap_or(window.len()));
    let following = rest
        .split(|&byte| byte == b'\n')
        .filter(|line| !line.trim_ascii().is_empty())
        .take(MAX_HEADING_LINES + 1)
        .count();
    let is_one_of_many = following > MAX_HEADING_LINES || rest.trim_ascii().len() * 8 > line.len();
    let suspected = if following == 0 && holds_lines_ended_by_returns(line, is_first_line) {
        LineBreaks::Returns
    } else if may_recover && !is_one_of_many && is_flattened(rules, line) {
        LineBreaks::Recovered
    } else {
        return feed.map_or(Finding::Is(LineBreaks::Feeds), |feed| Finding::Ordinary(feed + 1));
    };
    if is_all_there { Finding::Is(suspected) } else { Finding::Wait }
}

/// A progress display also ends its frames with carriage returns, but they differ only in their figures.
fn holds_lines_ended_by_returns(line: &[u8], is_first_line: bool) -> bool {
    if !line.trim_ascii_end().contains(&b'\r') {
        return false;
    }
    let frames = line.split(|&byte| byte == b'\r').map(|frame| frame.iter().copied().filter(u8::is_ascii_alphabetic));
    let wordings: HashSet<Vec<u8>> = frames.map(Iterator::collect).collect();
    let ends_like_a_line = line.ends_with(b"\r");
    wordings.len() >= if is_first_line && ends_like_a_line { 3 } else { 12 }
}

fn is_flattened(rules: &RuleSet, line: &[u8]) -> bool {
    const MIN_BYTES: usize = 120;
    let line = line.trim_ascii();
    if line.len() < MIN_BYTES {
        return false;
    }
    if !kept_its_white_space(line) {
        return count_breaks_by_rules(rules, line) >= MIN_RECOVERED_BREAKS;
    }
    let mut text = Vec::new();
    Squeezer::default().append(line, &mut text);
    count_breaks_by_rules(rules, &text) >= MIN_BREAKS_AMONG_WHITE_SPACE
}

/// Whether the first line has tabs or runs of spaces.
pub fn kept_its_white_space(bytes: &[u8]) -> bool {
    let window = &bytes[..bytes.len().min(WINDOW)];
    let line = window[..memchr(b'\n', window).unwrap_or(window.len())].trim_ascii();
    line.contains(&b'\t') || line.windows(2).any(|bytes| bytes == b"  ")
}

/// A space, if one follows nearly every carriage return: the log's line feeds were turned into spaces.
pub fn feed_after_returns(bytes: &[u8]) -> u8 {
    let window = &bytes[..bytes.len().min(WINDOW)];
    let returns = window.iter().filter(|&&byte| byte == b'\r').count();
    let spaced = window.windows(2).filter(|bytes| bytes == b"\r ").count();
    if spaced * 4 >= returns * 3 { b' ' } else { b'\n' }
}
