//! Finds the long folders that a log repeats, so that rows can draw each as a short chip.

use std::ops::Range;

use foldhash::HashMap;

use crate::build::Build;

/// A shorter folder does not push the message out of sight.
const MIN_FOLDER_BYTES: usize = 30;
const MIN_MENTIONS: u32 = 4;
const MAX_FOLDERS: usize = 6;
const SAMPLED_LINES: u32 = 120;
const SAMPLED_BYTES_OF_LINE: usize = 1000;
const MAX_CHIP_CHARS: usize = 24;

/// The longest first, each without its last slash.
#[derive(Default)]
pub struct Folders(Vec<String>);

impl Folders {
    /// Looks at the lines around the cause, and at a few stretches elsewhere.
    #[inline(never)]
    pub fn of(build: &Build) -> Self {
        let count = build.outline.line_count;
        let cause = build.cause().map_or(count, |cause| cause.line);
        let mut mentions: HashMap<String, u32> = HashMap::default();
        let mut sampled_to = 1;
        let mut middles = [count / 3, count / 3 * 2, cause];
        middles.sort_unstable();
        for middle in middles {
            let start = middle.saturating_sub(SAMPLED_LINES / 2).max(sampled_to);
            sampled_to = start + SAMPLED_LINES;
            for line in build.store().lines(start..sampled_to) {
                let text = line.shown();
                for folder in long_folders(&text[..text.floor_char_boundary(SAMPLED_BYTES_OF_LINE)]) {
                    match mentions.get_mut(folder) {
                        Some(count) => *count += 1,
                        None => _ = mentions.insert(folder.into(), 1),
                    }
                }
            }
        }
        Self::choose(&mentions)
    }

    /// Of a folder and its subfolder, the deeper is taken only if most of their paths lie in it.
    fn choose(mentions: &HashMap<String, u32>) -> Self {
        let mut common: Vec<_> = mentions.iter().filter(|&(_, &count)| count >= MIN_MENTIONS).collect();
        common.sort_unstable_by(|one, other| other.1.cmp(one.1).then(one.0.cmp(other.0)));
        let mut chosen: Vec<(&str, u32)> = Vec::new();
        for (folder, &count) in common {
            match chosen.iter_mut().find(|(outer, _)| is_inside(folder, outer)) {
                Some((outer, outermost_count)) if count * 4 >= *outermost_count * 3 => *outer = folder,
                Some(_) => {}
                None => chosen.push((folder, count)),
            }
            if chosen.len() == MAX_FOLDERS {
                break;
            }
        }
        chosen.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
        Self(chosen.into_iter().map(|(folder, _)| folder.into()).collect())
    }

    /// Where they are in a line, in order.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let folder_at = |path: Range<usize>| {
            let folder = self.0.iter().find(|folder| is_inside(&text[path.clone()], folder))?;
            Some(path.start..path.start + folder.len())
        };
        if self.0.is_empty() { Vec::new() } else { paths(text).filter_map(folder_at).collect() }
    }
}

/// What is drawn in place of a folder.
pub fn chip(folder: &str) -> String {
    let name = &folder[folder.rfind(is_slash).unwrap_or(0)..];
    format!("…{}", crate::text::cut(name, MAX_CHIP_CHARS))
}

fn is_inside(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with(is_slash))
}

fn is_slash(character: char) -> bool {
    matches!(character, '/' | '\\')
}

fn long_folders(text: &str) -> impl Iterator<Item = &str> {
    paths(text).flat_map(move |path| {
        let path = &text[path];
        path.match_indices(is_slash).map(|(end, _)| &path[..end]).filter(|folder| folder.len() >= MIN_FOLDER_BYTES)
    })
}

/// The absolute paths in a line, also after an option such as `-I`. The path of a web address is none.
fn paths(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = text.split([' ', '\t', '=', ',', ';', '\'', '"', '`', '(', ')', '[', ']', '‘', '’']);
    words.filter(|word| word.len() > MIN_FOLDER_BYTES && !word.contains("://")).filter_map(move |word| {
        let start = text.substr_range(word)?.start;
        let slash = word.find(is_slash)?;
        let skipped = match word.as_bytes()[..slash] {
            [] | [_, b':'] => 0,
            [b'-', _] => slash,
            _ => return None,
        };
        Some(start + skipped..start + word.len())
    })
}
