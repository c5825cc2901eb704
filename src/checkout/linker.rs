//! Links a file that a log names to its forge. A wrong link is worse than none, so any doubt gives none.

use foldhash::HashMap;

use super::copies::{WorkingCopies, WorkingCopy};
use super::paths;
use crate::formats::working_folders::{self, Says};
use crate::log::Log;
use crate::outline::{Phases, Script};
use crate::store::Role;

/// How many lines are read, in all, to learn working folders.
const MAX_READ_LINES: u32 = 200_000;
/// How many of the latest signs of a working folder count.
const MAX_SIGNS: usize = 200;
const MAX_READ_BYTES: usize = 1000;

pub struct Linker<'a> {
    copies: &'a [WorkingCopy],
    log: &'a Log,
    phases: &'a Phases,
    /// By step, read when it first names a relative path.
    steps: HashMap<usize, Signs>,
    lines_left: u32,
}

/// What a step says of its working folder.
#[derive(Default)]
struct Signs {
    /// Where it starts, if that is known and its command stays there.
    start: Option<String>,
    /// By line, each with a normal path.
    all: Vec<(u32, Says, String)>,
    /// The last line that was read.
    end: u32,
}

impl<'a> Linker<'a> {
    pub fn new(copies: &'a WorkingCopies, log: &'a Log, phases: &'a Phases) -> Self {
        let has_address = |copy: &WorkingCopy| copy.checkout.as_ref().is_some_and(|it| it.commit_url.is_some());
        let copies = if copies.0.iter().any(has_address) { &copies.0[..] } else { &[] };
        Self { copies, log, phases, steps: HashMap::default(), lines_left: MAX_READ_LINES }
    }

    /// The address of a file's line, which the log names on the line `at`.
    pub fn url(&mut self, file: Option<&str>, file_line: Option<u32>, at: u32) -> Option<String> {
        if self.copies.is_empty() {
            return None;
        }
        let (mut path, file_line) = (paths::normal(file?), file_line?);
        if !paths::is_absolute(&path) {
            path = paths::join(&self.working_folder(&path, at)?, &path);
        }
        let (copy, path) = self.holder(&path, at)?;
        let mut folders = path.rsplit('/').skip(1);
        let is_in_other_copy = self
            .copies
            .iter()
            .filter_map(|other| other.folder.as_ref())
            .any(|folder| !paths::is_absolute(folder) && format!("/{path}").contains(&format!("/{folder}/")));
        if is_in_other_copy || folders.any(working_folders::is_untracked) || path.contains("***") {
            return None;
        }
        copy.checkout.as_ref()?.file_url(path, file_line)
    }

    /// The innermost working copy around an absolute path, the latest above the line `at`, and the path within it.
    fn holder<'p>(&self, path: &'p str, at: u32) -> Option<(&'a WorkingCopy, &'p str)> {
        let above = self.copies.iter().rev().filter(|copy| copy.line < at);
        let around = above.filter_map(|copy| Some((copy, paths::inside(copy.folder.as_ref()?, path)?)));
        around.min_by_key(|(_, rest)| rest.len())
    }

    /// The folder that a relative path on the line `at` starts from.
    fn working_folder(&mut self, path: &str, at: u32) -> Option<String> {
        // Many runners name a file without its folders.
        if !path.contains('/') {
            return None;
        }
        let step = self.phases.step_at(at, &self.log.evidence().tree);
        if !self.steps.contains_key(&step) {
            if self.is_out_of_reach(step, at) {
                return None;
            }
            let signs = self.read(step);
            self.steps.insert(step, signs);
        }
        let signs = self.steps.get(&step).filter(|signs| at <= signs.end)?;
        let above = &signs.all[..signs.all.partition_point(|(line, ..)| *line <= at)];
        let above = &above[above.len().saturating_sub(MAX_SIGNS)..];
        let Some(((_, says, folder), earlier)) = above.split_last() else { return signs.start.clone() };
        match says {
            Says::Is => Some(folder.clone()),
            Says::Changes => None,
            Says::Project => {
                let change = earlier.iter().rfind(|(_, says, _)| *says == Says::Changes);
                let led_there = |(_, _, target): &(u32, Says, String)| !target.is_empty() && folder.ends_with(target);
                // A script may have gone into a folder of the project without a word.
                let is_working_folder = change.map_or_else(|| working_folders::starts_at_top(path, folder), led_there);
                is_working_folder.then(|| folder.clone())
            }
            Says::Package => {
                let packages = above.iter().rev().take_while(|(_, says, _)| *says == Says::Package);
                self.workspace(&packages.map(|(_, _, folder)| &folder[..]).collect::<Vec<_>>(), path, at)
            }
        }
    }

    /// The checkout, if it is one of the packages or `path` leads from it into one; else the only package.
    fn workspace(&self, packages: &[&str], path: &str, at: u32) -> Option<String> {
        let from_top = packages.iter().filter_map(|package| self.holder(package, at));
        let mut tops = from_top.filter(|(_, package)| package.is_empty() || paths::inside(package, path).is_some());
        let is_only = packages.iter().all(|package| *package == packages[0]);
        let name = packages[0].rsplit('/').next().unwrap_or_default();
        let is_below_workspace = path.split('/').any(|folder| folder == name);
        match tops.next() {
            Some((copy, _)) => copy.folder.clone(),
            None => (is_only && !is_below_workspace).then(|| packages[0].into()),
        }
    }

    /// Whether reading a step would use up the lines that are left before it came to the line `at`.
    fn is_out_of_reach(&self, step: usize, at: u32) -> bool {
        let ranges = &self.phases.all[step].ranges;
        let around = ranges.get(ranges.partition_point(|lines| lines.end <= at));
        around.is_some_and(|lines| at.saturating_sub(lines.start) > self.lines_left)
    }

    fn read(&mut self, step: usize) -> Signs {
        let mut signs = Signs { start: self.start(step), ..Signs::default() };
        let lines = self.phases.all[step].ranges.iter().flat_map(|lines| self.log.store().lines(lines.clone()));
        for line in lines.take(self.lines_left as usize) {
            let is_command = matches!(line.role(), Role::Command | Role::Quoted | Role::Heading);
            let message = line.message();
            let text = &message[..message.floor_char_boundary(MAX_READ_BYTES)];
            if let Some((says, folder)) = working_folders::sign(text, is_command) {
                signs.all.push((line.number(), says, paths::normal(folder)));
            }
            signs.end = line.number();
            self.lines_left -= 1;
        }
        signs
    }

    /// The checkout, if the service would have shown any command that left it.
    fn start(&mut self, step: usize) -> Option<String> {
        let (tree, store) = (&self.log.evidence().tree, self.log.store());
        tree.nodes[step].format.filter(|format| working_folders::ECHOING_SERVICES.contains(&format.name))?;
        let script = Script::of(step, self.phases, tree, store)?;
        let copy = self.copies.iter().find(|copy| copy.is_services)?;
        self.lines_left = self.lines_left.checked_sub(script.line.saturating_sub(copy.line))?;
        let (folder, commands) = (copy.folder.as_ref()?, store.lines(copy.line..script.line));
        let stays = commands.filter(|line| matches!(line.role(), Role::Command | Role::Heading)).all(|line| {
            let change = working_folders::sign(line.message(), true).map(|(_, target)| target);
            change.is_none_or(|target| target.contains('/') && folder.ends_with(target))
        });
        (stays && working_folders::stays_in_folder(&script.text)).then(|| folder.clone())
    }
}
