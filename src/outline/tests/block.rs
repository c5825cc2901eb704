//! Finds a failed test's output, and in it the message and the source location.

use std::ops::Range;

use super::mentions::{MAX_TEXT_CHARS, Mention, untagged};
use super::results::FailedTest;
use super::runs::Attempts;
use crate::formats::runners::vocabulary::{Block, Nesting, Runner, Says, Selection};
use crate::formats::runners::{MESSAGES, places};
use crate::formats::shell;
use crate::outline::phases::Phases;
use crate::rules::Parts;
use crate::store::{Line, Store};
use crate::text::cut;

const MAX_BLOCK_LINES: u32 = 2000;
/// Of a longer line, only the start is searched.
const MAX_READ_BYTES: usize = 2000;

pub fn describe(runner: &Runner, test: &Attempts, scope: Option<&str>, store: &Store, phases: &Phases) -> FailedTest {
    let (main, output) = main_block(runner, test, store, phases);
    let range = span(main, &output);
    let texts: Vec<_> = output.iter().map(|line| (line.number(), readable(line))).collect();
    let stated = || test.mentions.iter().find_map(|mention| Some((mention.line, mention.message.as_deref()?)));
    let (line, message) =
        find_message(runner, &texts).or_else(stated).or_else(|| first_words(&texts)).unwrap_or((main.line, ""));
    let place = find_place(runner, &texts)
        .or_else(|| test.mentions.iter().find_map(|mention| mention.place.clone()))
        .or_else(|| find_place(runner, &[(main.line, readable(&store.line(main.line)))]));
    let selection = Selection { name: test.name, place: place.as_ref().map(|(file, line)| (&file[..], *line)), scope };
    // A name that was cut selects nothing.
    let words = (runner.rerun)(&selection).filter(|_| !test.name.ends_with('…'));
    let (file, file_line) = place.unzip();
    FailedTest {
        name: test.name.into(),
        line: if range.contains(&line) { line } else { main.line },
        first_line: range.start,
        last_line: range.end - 1,
        message: cut(message, MAX_TEXT_CHARS),
        file,
        file_line,
        file_url: None,
        rerun: words.and_then(|words| shell::command_line(&words)),
    }
}

/// The mention with the output that belongs to it.
pub fn lines(runner: &Runner, mention: &Mention, store: &Store, phases: &Phases) -> Range<u32> {
    span(mention, &output(runner, mention, store, phases))
}

fn span(mention: &Mention, output: &[Line]) -> Range<u32> {
    mention.line..output.last().map_or(mention.last_line, Line::number) + 1
}

/// The first report with output below it, or else the last output before its last failure.
fn main_block<'m>(runner: &Runner, test: &Attempts<'m>, store: &Store, phases: &Phases) -> (&'m Mention, Vec<Line>) {
    let (first, last) = (test.mentions[0], test.mentions[test.mentions.len() - 1]);
    let outputs = test.outputs.iter().rev().filter(|output| output.line < last.line);
    let mut blocks =
        test.mentions.iter().chain(outputs).map(|&mention| (mention, output(runner, mention, store, phases)));
    blocks.find(|(_, output)| !output.is_empty()).unwrap_or((first, Vec::new()))
}

/// What was printed below a mention. It stops at the runner's next line, so no line is read twice.
fn output(runner: &Runner, mention: &Mention, store: &Store, phases: &Phases) -> Vec<Line> {
    let block = match mention.pattern.says {
        Says::Failure(block) => block,
        Says::Output => Block::Section,
        _ => return Vec::new(),
    };
    // The runner inside a test may open a phase of its own.
    let is_bounded = runner.nesting != Nesting::None && mention.next_line != u32::MAX;
    let phase_end = if is_bounded { u32::MAX } else { phases.stretch_at(mention.line).end };
    let limit = mention.next_line.min(phase_end).min(mention.line + MAX_BLOCK_LINES);
    let own_indent = indent(&store.line(mention.line));
    let belongs = |line: &Line| match block {
        Block::Section => true,
        Block::Paragraph => !is_blank(line),
        Block::Indented | Block::IndentedAfterName => is_blank(line) || indent(line) > own_indent,
    };
    let mut below: Vec<_> = store.lines(mention.last_line + 1..limit).take_while(belongs).collect();
    while below.pop_if(|line| is_blank(line)).is_some() {}
    below
}

fn find_message<'t>(runner: &Runner, texts: &[(u32, &'t str)]) -> Option<(u32, &'t str)> {
    runner.messages.iter().chain(MESSAGES).find_map(|(pattern, _)| {
        texts.iter().enumerate().find_map(|(index, &(line, text))| match Parts::of(pattern, text)?.get("message")? {
            "" => first_words(&texts[index + 1..]),
            message => Some((line, message)),
        })
    })
}

fn first_words<'t>(texts: &[(u32, &'t str)]) -> Option<(u32, &'t str)> {
    texts.iter().copied().find(|(_, text)| text.contains(char::is_alphanumeric))
}

/// The innermost frame in the project's own code, or else in any.
fn find_place(runner: &Runner, texts: &[(u32, &str)]) -> Option<(String, u32)> {
    let mut innermost_first: Vec<_> = texts.iter().map(|&(_, text)| text).collect();
    if runner.has_innermost_frame_last {
        // What a test logged comes after its traceback.
        let end = texts.iter().position(|(_, text)| places::starts_captured_output(text)).unwrap_or(texts.len());
        innermost_first.truncate(end);
        innermost_first.reverse();
    }
    let mut frames = innermost_first.into_iter().filter_map(|text| Some((text, places::find(text)?))).peekable();
    let innermost = frames.peek().map(|(_, place)| (place.file, place.line));
    let own = frames.find(|(text, _)| !places::is_in_library(text)).map(|(_, place)| (place.file, place.line));
    own.or(innermost).map(|(file, line)| (file.into(), line))
}

fn readable(line: &Line) -> &str {
    let text = untagged(line).trim_ascii();
    &text[..text.floor_char_boundary(MAX_READ_BYTES)]
}

fn is_blank(line: &Line) -> bool {
    untagged(line).trim_ascii().is_empty()
}

fn indent(line: &Line) -> usize {
    const TAB_COLUMNS: usize = 8;
    let spaces = untagged(line).bytes().take_while(u8::is_ascii_whitespace);
    spaces.map(|byte| if byte == b'\t' { TAB_COLUMNS } else { 1 }).sum()
}
