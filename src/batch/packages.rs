//! Which packages a build makes, and which it lacks.

use std::sync::LazyLock;

use foldhash::HashSet;
use memchr::memmem;
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::build::Build;
use crate::formats::dependencies::{self, Phrase};
use crate::formats::inventory::is_made_up;
use crate::rules::Kind;
use crate::{gist, text};

const MAX_LACKS: usize = 100;
const MAX_PRODUCTS: usize = 1000;
/// A log names its source and products within this many blocks of the store.
const START_BLOCKS: usize = 8;
/// How far a resolver's report reaches above the cause, and a second resolver's explanation below it.
const LINES_ABOVE: u32 = 60;
const LINES_BELOW: u32 = 300;
const MAX_READ_BYTES: usize = 4096;

/// A package that could not be installed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lack {
    /// Its name, with the version that was asked for.
    pub requirement: String,
    /// The key of its name.
    pub key: u64,
    /// The keys of the names that its source may have, likeliest first.
    pub sources: Vec<u64>,
}

/// The same for all spellings of a package's name.
pub fn key(name: &str) -> u64 {
    gist::exact(&dependencies::normalised(name))
}

/// The source package, where the log names it with a version.
pub fn source(build: &Build) -> Option<String> {
    let is_version =
        |word: &str| word.contains(|character: char| character.is_ascii_digit()) && !word.contains([' ', '(']);
    let titled = build.outline.subject.title.as_ref().and_then(|title| title.split_once(' '));
    if let Some((package, _)) = titled.filter(|(_, version)| is_version(version)) {
        return Some(package.into());
    }
    find_near_start(build, dependencies::SOURCE_RPM_ENDING, |before, _| {
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.+~^".contains(byte);
        before.rsplit(|byte| !is_in_name(byte)).next().unwrap_or_default()
    })
    .and_then(|file| dependencies::without_version_and_release(&file).map(Into::into))
}

/// The keys of the packages that the log says it will make.
pub fn products(build: &Build) -> Vec<u64> {
    let list = find_near_start(build, dependencies::BINARIES_FIELD, |_, after| {
        after.split(|&byte| byte == b'\n').next().unwrap_or_default()
    });
    dependencies::listed(&list.unwrap_or_default()).take(MAX_PRODUCTS).map(key).collect()
}

/// What the resolver could not install, if that is the cause.
pub fn lacks(build: &Build, mask: &mut dyn FnMut(&str) -> String) -> Vec<Lack> {
    static MISSING: LazyLock<Vec<Regex>> = LazyLock::new(|| compile(dependencies::MISSING));
    static NOT_INSTALLED: LazyLock<Vec<Regex>> = LazyLock::new(|| compile(dependencies::NOT_INSTALLED));
    let Some(cause) = build.cause().filter(|cause| cause.kind == Kind::Dependency) else { return Vec::new() };
    let numbers = cause.first_line.saturating_sub(LINES_ABOVE)..cause.line.saturating_add(LINES_BELOW);
    let phases = &build.outline.phases;
    let is_near = |number: u32| number >= cause.line || phases.at(number) == phases.at(cause.line);
    let lines: Vec<_> = build.store().lines(numbers).filter(|line| is_near(line.number())).collect();
    for phrases in [&MISSING, &NOT_INSTALLED] {
        let (mut lacks, mut seen) = (Vec::new(), HashSet::default());
        for (name, version) in lines.iter().flat_map(|line| requirements(line.message(), phrases)) {
            if lacks.len() < MAX_LACKS && !is_made_up(name) && seen.insert(name) {
                let name = mask(name);
                let sources = dependencies::source_names(&name).iter().map(|name| gist::exact(name)).collect();
                lacks.push(Lack { key: key(&name), sources, requirement: name + &mask(version) });
            }
        }
        if !lacks.is_empty() {
            return lacks;
        }
    }
    Vec::new()
}

fn compile(phrases: &[Phrase]) -> Vec<Regex> {
    phrases.iter().map(|(pattern, _)| text::regex(pattern)).collect()
}

/// Each name with its version, which may be empty.
fn requirements<'a>(line: &'a str, phrases: &[Regex]) -> Vec<(&'a str, &'a str)> {
    let mut requirements = Vec::new();
    let bytes = &line.as_bytes()[..line.len().min(MAX_READ_BYTES)];
    for found in phrases.iter().filter(|phrase| phrase.is_match(bytes)).flat_map(|phrase| phrase.captures_iter(bytes)) {
        let field = |name| found.name(name).and_then(|field| line.get(field.range()));
        requirements.extend(field("name").map(|name| (name, field("version").unwrap_or_default())));
        requirements.extend(dependencies::listed(field("list").unwrap_or_default()).map(|name| (name, "")));
    }
    requirements
}

type Pick = for<'a> fn(&'a [u8], &'a [u8]) -> &'a [u8];

/// What `pick` takes of the text before and after the first `needle`.
fn find_near_start(build: &Build, needle: &str, pick: Pick) -> Option<String> {
    (0..build.store().block_count().min(START_BLOCKS)).find_map(|index| {
        let text = &build.store().block(index).text;
        let at = memmem::find(text, needle.as_bytes())?;
        Some(String::from_utf8_lossy(pick(&text[..at], &text[at + needle.len()..])).into())
    })
}
