//! The fragment of a link: `#L120`, `#L120-L130` or `#phase=ID`, and further keys after `&`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::view::{Filter, Query};

/// What a link names. Keys that this release does not know are ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The first and last line. With a phase, the lines that it had when the link was made.
    pub lines: Option<(u32, u32)>,
    /// A phase's id.
    pub phase: Option<String>,
    /// A log in an archive.
    pub file: Option<String>,
    /// The search to restore.
    pub query: Option<Query>,
    /// The filter to restore.
    pub filter: Filter,
}

impl Link {
    /// Reads a fragment, with or without its `#`.
    pub fn parse(fragment: &str) -> Self {
        let mut link = Self::default();
        let mut query = Query::default();
        for (key, value) in form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes()) {
            match &*key {
                "phase" => link.phase = Some(value.into()),
                "file" => link.file = Some(value.into()),
                "q" => query.text = value.into(),
                "regex" => query.is_regex = true,
                "case" => query.is_case_sensitive = true,
                "filter" => link.filter = Filter::from_key(&value),
                "only" => link.filter = Filter::Phase(value.into()),
                key => link.lines = parse_lines(key).or(link.lines),
            }
        }
        link.query = (!query.text.is_empty()).then_some(query);
        link
    }
}

fn parse_lines(key: &str) -> Option<(u32, u32)> {
    let (first, last) = key.split_once('-').unwrap_or((key, key));
    let (first, last): (u32, u32) =
        (first.strip_prefix('L')?.parse().ok()?, last.trim_start_matches('L').parse().ok()?);
    Some((first.min(last), first.max(last)))
}

/// Writes the fragment without its `#`.
impl fmt::Display for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // A slash is safe in a fragment, and keeps a phase's id readable.
        let pair = |key: &str, value: &str| {
            format!(
                "{key}={}",
                form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>().replace("%2F", "/")
            )
        };
        let mut parts = Vec::from_iter(self.phase.as_deref().map(|id| pair("phase", id)));
        parts.extend(
            self.lines
                .map(|(first, last)| if first == last { format!("L{first}") } else { format!("L{first}-L{last}") }),
        );
        parts.extend(self.file.as_deref().map(|name| pair("file", name)));
        if let Some(query) = &self.query {
            parts.push(pair("q", &query.text));
            parts.extend(query.is_regex.then(|| "regex".into()));
            parts.extend(query.is_case_sensitive.then(|| "case".into()));
        }
        match &self.filter {
            Filter::None => {}
            Filter::Phase(id) => parts.push(pair("only", id)),
            filter => parts.push(pair("filter", filter.key())),
        }
        formatter.write_str(&parts.join("&"))
    }
}
