//! Finds a file that the log names in the checkout.

use std::cell::OnceCell;
use std::fs;
use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// A larger checkout is not searched.
const MAX_ENTRIES: usize = 200_000;

pub struct Sources {
    top: PathBuf,
    /// Listed when a path first leads nowhere.
    files: OnceCell<Vec<PathBuf>>,
}

impl Sources {
    /// `top` is the checkout's folder, if that is not the working folder.
    pub fn new(top: Option<&str>) -> Self {
        let top = top.unwrap_or(".");
        Self { top: fs::canonicalize(top).unwrap_or_else(|_| top.into()), files: OnceCell::new() }
    }

    /// The path from the top of the checkout, or `None` for a file outside it or one of several.
    pub fn find(&self, spelled: &str) -> Option<String> {
        let path = fs::canonicalize(spelled).unwrap_or_else(|_| spelled.into());
        let inside = if path.is_absolute() { path.strip_prefix(&self.top).ok()?.into() } else { self.search(&path)? };
        inside.to_str().map(Into::into)
    }

    /// The program that printed the path ran in another folder, so only its end is known.
    fn search(&self, path: &Path) -> Option<PathBuf> {
        let end: PathBuf = path.components().skip_while(|part| !matches!(part, Component::Normal(_))).collect();
        let mut found = self.files.get_or_init(|| self.list()).iter().filter(|file| file.ends_with(&end));
        match (found.next(), found.next()) {
            (Some(only), None) => only.strip_prefix(&self.top).ok().map(Into::into),
            (None, _) => (!path.starts_with("..")).then_some(end),
            _ => None,
        }
    }

    fn list(&self) -> Vec<PathBuf> {
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = WalkDir::new(&self.top).into_iter().filter_entry(is_shown).flatten();
        let paths: Vec<_> = entries.take(MAX_ENTRIES).map(DirEntry::into_path).collect();
        if paths.len() < MAX_ENTRIES { paths } else { Vec::new() }
    }
}
