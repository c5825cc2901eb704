//! Finds tokens, passwords and keys in text that is about to leave the reader's machine.
//!
//! A secret is known by its name or by its shape. Once a [`Masker`] has learnt it, it is also found without either.

mod cues;
mod known;
mod named;
mod shapes;
mod value;
mod visible;

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashSet;
use known::Known;
use shapes::KeyRows;
use visible::Visible;

use crate::rules::RuleSet;
use crate::store::Store;

/// What stands in a secret's place.
pub const MASK: &str = "[masked]";

/// Learns a log's secrets, and then hides them.
pub struct Masker {
    rules: RuleSet,
    known: Known,
    key_rows: KeyRows,
    /// A hash of each value that has been hidden.
    hidden: HashSet<u64>,
}

/// Where [`Masker::learn`] found secrets, which spares looking for them again.
pub struct Found(Vec<Range<usize>>);

impl Masker {
    /// One that knows no values yet. `rules` may add shapes of a user's own.
    pub fn new(rules: &RuleSet) -> Self {
        Self { rules: rules.clone(), known: Known::default(), key_rows: KeyRows::default(), hidden: HashSet::default() }
    }

    /// Learns the secrets in some whole lines, which may hold escapes. A log's lines must come in order.
    pub fn learn(&mut self, lines: &[u8]) -> Found {
        let visible = Visible::of(lines);
        let mut secrets = self.recognise(&visible.text);
        secrets.extend(self.key_rows.find(&visible.text));
        for secret in &secrets {
            self.known.add(&visible.text[secret.clone()], &self.rules);
        }
        Found(secrets)
    }

    /// Learns the secrets in a log that has been read.
    pub fn learn_store(&mut self, store: &Store) {
        for index in 0..store.block_count() {
            self.learn(&store.block(index).text);
        }
    }

    /// Learns an environment variable's value if its name is a secret's, or else any secret inside the value.
    pub fn learn_variable(&mut self, name: &str, value: &str) {
        if named::is_secret_variable(name, value) {
            for line in value.lines().map(str::trim).filter(|line| !line.starts_with("-----")) {
                self.known.add(line.as_bytes(), &self.rules);
            }
        }
        self.learn(value.as_bytes());
    }

    /// The lines that `found` was learnt from, with all secrets masked. White space and escapes stay.
    pub fn hide<'a>(&mut self, lines: &'a [u8], found: Found) -> Cow<'a, [u8]> {
        if found.0.is_empty() && self.known.is_empty() {
            return lines.into();
        }
        let visible = Visible::of(lines);
        let secrets = self.complete(&visible.text, found.0);
        if secrets.is_empty() { lines.into() } else { visible.replace(&words(&visible.text, &secrets), MASK).into() }
    }

    /// Any text, with its secrets masked.
    pub fn mask<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let found = Found(self.recognise(&Visible::of(text.as_bytes()).text));
        match self.hide(text.as_bytes(), found) {
            Cow::Borrowed(_) => text.into(),
            Cow::Owned(masked) => String::from_utf8_lossy_owned(masked).into(),
        }
    }

    /// The secrets in a text without escapes, in order and apart.
    pub(crate) fn secrets(&mut self, text: &str) -> Vec<Range<usize>> {
        let secrets = self.complete(text.as_bytes(), self.recognise(text.as_bytes()));
        secrets
            .into_iter()
            .map(|secret| text.floor_char_boundary(secret.start)..text.ceil_char_boundary(secret.end))
            .collect()
    }

    /// Whether `text` has a secret in it, or is a part of one.
    pub(crate) fn gives_away(&mut self, text: &str) -> bool {
        !self.secrets(text).is_empty() || self.known.has_part(text.as_bytes())
    }

    /// How many different values have been masked since this was last asked.
    pub fn take_count(&mut self) -> u32 {
        std::mem::take(&mut self.hidden).len() as u32
    }

    /// The secrets that show what they are, in no order.
    fn recognise(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut secrets = shapes::find(text);
        if !self.rules.secret_patterns().is_empty() {
            let mut start = 0;
            for line in text.split(|&byte| byte == b'\n' || byte == b'\r') {
                // A pattern may be anchored to the start of the line, or to that of its message.
                let time = self.rules.time_prefix(line).map(|prefix| prefix.length);
                for skipped in [0].into_iter().chain(time) {
                    let offset = start + skipped;
                    secrets.extend(
                        self.by_users(&line[skipped..]).map(|secret| offset + secret.start..offset + secret.end),
                    );
                }
                start += line.len() + 1;
            }
        }
        secrets
    }

    fn by_users(&self, line: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let matching = self.rules.secret_patterns().iter().filter(|pattern| pattern.is_match(line));
        let matches = matching.flat_map(|pattern| pattern.captures_iter(line));
        matches
            .map(|found| found.name("secret").unwrap_or(found.get_match()).range())
            .filter(|secret| !secret.is_empty())
    }

    /// Adds the known values to `secrets`, joins those that overlap, and counts them.
    fn complete(&mut self, text: &[u8], mut secrets: Vec<Range<usize>>) -> Vec<Range<usize>> {
        secrets.extend(self.known.find(text));
        secrets.sort_unstable_by_key(|secret| secret.start);
        secrets.dedup_by(|later, earlier| {
            let overlaps = later.start <= earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
        let hasher = foldhash::fast::FixedState::default();
        self.hidden.extend(secrets.iter().map(|secret| hasher.hash_one(&text[secret.clone()])));
        secrets
    }
}

/// Each word of a secret gets a mask of its own, so that lines keep their numbers, also where they are recovered.
fn words(text: &[u8], secrets: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    for secret in secrets {
        let mut start = secret.start;
        for word in text[secret.clone()].split(u8::is_ascii_whitespace) {
            words.extend((!word.is_empty()).then_some(start..start + word.len()));
            start += word.len() + 1;
        }
    }
    words
}
