//! What a failure points at: the names in and around its cause, and the tools that had a part in it.

use std::ops::Range;

use foldhash::HashSet;

use super::change::{Change, Subject};
use super::names::{self, is_in};
use crate::build::Build;
use crate::cause::Cause;
use crate::formats::inventory::CHECK_OPENERS;
use crate::formats::toolchain::{TOOLS, Tool, flag_subject};
use crate::store::{Line, Role};
use crate::text::cut;

const NEAR_LINES: u32 = 8;
const MAX_BLOCK_LINES: u32 = 40;
const MAX_LINE_CHARS: usize = 600;
const MAX_EXTENSION_CHARS: usize = 4;
const MIN_NAME_CHARS: usize = 3;
/// A command's program is among its first words, after a wrapper or a shell's prompt.
const PROGRAM_WORDS: usize = 3;

/// Words of any message or path, which are also in the names of packages and checks.
const ORDINARY_WORDS: &str = "and base bin build check com command common compiler core data directory error file for \
    found function gnu have header include less lib library linux make module name not org package program required src \
    support test tests the time tmp type usr util value version which with work working";

/// Without a cause there are none.
#[derive(Default)]
pub struct Clues {
    /// The cause's message.
    pub cause: Passage,
    /// The lines around it.
    pub near: Passage,
    /// The numbers of the few lines before it.
    pub lead_up: Range<u32>,
    /// Places in [`TOOLS`].
    pub failing_tools: Vec<usize>,
}

impl Clues {
    pub fn new(build: &Build) -> Self {
        let Some(cause) = build.cause() else { return Self::default() };
        let last = cause.last_line.min(cause.line + MAX_BLOCK_LINES);
        let lead_up = cause.first_line.saturating_sub(NEAR_LINES)..cause.line;
        let lines = build.store().lines(lead_up.start..last + NEAR_LINES);
        // Commands and checks name all that they use, whether or not it has to do with the failure.
        let is_telling = |line: &Line| match line.role() {
            Role::Output => !line.message().contains("...") && !line.message().contains(" -"),
            role => matches!(role, Role::Error | Role::Warning | Role::Context | Role::Detail),
        };
        let near = lines.filter(is_telling).map(|line| cut(line.message(), MAX_LINE_CHARS) + " ").collect();
        Self {
            cause: Passage::new(format!("{} {}", cause.text, cause.headline)),
            near: Passage::new(near),
            lead_up,
            failing_tools: failing_tools(cause),
        }
    }
}

/// Some text, and the names in it.
#[derive(Default)]
pub struct Passage {
    text: String,
    /// As they stand, in lower case, and without what a flag or a library's file puts around them.
    words: HashSet<String>,
    /// What ends its files' names. That alone names nothing: `a.cpp` is not about `cpp`.
    extensions: HashSet<String>,
}

impl Passage {
    fn new(text: String) -> Self {
        let mut passage = Self::default();
        for word in text.split(|character: char| !character.is_alphanumeric() && !"-_.".contains(character)) {
            passage.words.insert(word.trim_end_matches('.').into());
            let word = word.trim_end_matches('.').to_ascii_lowercase();
            let file = word.rsplit_once('.').filter(|(_, extension)| extension.len() <= MAX_EXTENSION_CHARS);
            passage.extensions.extend(file.map(|(_, extension)| extension.into()));
            let word = file.map_or(&*word, |(name, _)| name);
            let unflagged = ["-w", "-l", "-f"].iter().find_map(|flag| word.strip_prefix(flag)).unwrap_or(word);
            passage.words.extend(parts(word).chain(parts(unflagged)).flat_map(spellings).map(String::from));
        }
        Self { text, ..passage }
    }

    /// Whether it names the thing that changed, or a word in which that changed.
    pub fn mentions(&self, change: &Change) -> bool {
        match change.kind {
            Subject::Package => self.has_name(names::stem(&names::plain(&change.name))),
            Subject::Flag => self.has_name(flag_subject(&change.name)),
            Subject::Variable => {
                self.words.contains(&change.name) || change.changed_words().iter().any(|word| self.has_value(word))
            }
            Subject::Check => {
                let words: Vec<_> = change.name.split(' ').collect();
                words.windows(2).any(|pair| is_in(CHECK_OPENERS, pair[0]) && self.has_name(pair[1]))
            }
        }
    }

    fn has_value(&self, word: &str) -> bool {
        match word.chars().next() {
            Some('-') => self.has_name(flag_subject(word)),
            Some('/') => word.matches('/').count() > 2 && self.text.contains(word),
            _ => false,
        }
    }

    /// Whether it has all the telling parts of a name, such as `try` and `tiny` of `Try::Tiny`.
    fn has_name(&self, name: &str) -> bool {
        let name = name.trim_prefix("-l").to_ascii_lowercase();
        let telling: Vec<_> = parts(&name).filter(|part| !is_in(ORDINARY_WORDS, part)).collect();
        let is_there = |part: &str| spellings(part).any(|word| self.words.contains(word));
        telling.iter().any(|part| part.len() >= MIN_NAME_CHARS && is_there(part))
            && telling.iter().all(|part| is_there(part) || self.extensions.contains(*part))
    }
}

/// `libxml2` is also `xml`.
fn spellings(word: &str) -> impl Iterator<Item = &str> {
    [word].into_iter().chain(Some(names::stem(word)).filter(|stem| stem.len() >= MIN_NAME_CHARS))
}

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|character: char| !character.is_alphanumeric()).filter(|part| part.starts_with(char::is_alphabetic))
}

/// The tools that read the cause's file or fail in its way. Without those, the one that speaks in it or was run.
fn failing_tools(cause: &Cause) -> Vec<usize> {
    let those = |is_meant: &dyn Fn(&Tool) -> bool| -> Vec<usize> {
        (0..TOOLS.len()).filter(|&index| is_meant(&TOOLS[index])).collect()
    };
    let file = cause.file.as_deref().unwrap_or_default();
    let extension = file.rsplit_once('.').map_or_default(|(_, extension)| extension.to_ascii_lowercase());
    let speaker = cause.text.split_whitespace().next().filter(|word| file.is_empty() || !word.contains(file));
    let command = cause.command.as_ref().map_or("", |command| &command.text);
    let speaks = |tool: &Tool| speaker.is_some_and(|word| names::is_program_of(tool, word));
    let was_run =
        |tool: &Tool| command.split_whitespace().take(PROGRAM_WORDS).any(|word| names::is_program_of(tool, word));

    let mut tools =
        those(&|tool| is_in(tool.extensions, &extension) || tool.fails_as == Some(cause.kind) || speaks(tool));
    // Several compilers read the same files.
    if tools.iter().any(|&index| TOOLS[index].is_compiler() && was_run(&TOOLS[index])) {
        tools.retain(|&index| !TOOLS[index].is_compiler() || was_run(&TOOLS[index]));
    }
    if tools.is_empty() { those(&was_run) } else { tools }
}
