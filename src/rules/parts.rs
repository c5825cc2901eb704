//! Runs the patterns that are tried on few lines, compiling each when a line first calls for it.

use std::cell::RefCell;

use foldhash::HashMap;
use regex::bytes::{Captures, Regex};

use crate::text;

thread_local! {
    /// By the pattern's address, which is quicker to hash than its text.
    static COMPILED: RefCell<HashMap<*const str, Regex>> = RefCell::default();
}

/// The named parts of a match.
pub struct Parts<'t>(Captures<'t>);

impl<'t> Parts<'t> {
    /// The pattern is anchored at the start of `text`.
    pub fn of(pattern: &'static str, text: &'t str) -> Option<Self> {
        COMPILED.with_borrow_mut(|compiled| {
            let regex = compiled.entry(pattern).or_insert_with(|| text::regex(&format!("^(?:{pattern})")));
            // Most lines do not match, and saying so takes no allocation.
            regex.is_match(text.as_bytes()).then(|| regex.captures(text.as_bytes())).flatten().map(Self)
        })
    }

    pub fn get(&self, name: &str) -> Option<&'t str> {
        str::from_utf8(self.0.name(name)?.as_bytes()).ok()
    }

    /// Puts the captures in place of each `$name`.
    pub fn expand(&self, template: &str) -> String {
        let mut text = Vec::new();
        self.0.expand(template.as_bytes(), &mut text);
        String::from_utf8_lossy(&text).into()
    }

    pub fn figure(&self, name: &str) -> Option<u32> {
        self.get(name)?.parse().ok()
    }
}
