//! Finds the files that the command line's paths stand for.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use buildfold_core::Error;
use buildfold_core::batch::Batch;
use buildfold_core::input::unpack::{Archive, Entry, Member, Storage, Stream};
use walkdir::{DirEntry, WalkDir};

use crate::output;
use crate::progress::Progress;
use crate::reader::Budget;

/// What opens a file of a batch, on any thread.
#[derive(Clone)]
pub struct Handle {
    pub member: Member,
    /// Shared with all that came out of the same file.
    pub budget: Budget,
    /// Where it is on disk, unless it is in an archive or came through a pipe.
    path: Option<PathBuf>,
}

impl Handle {
    pub fn new(member: Member) -> Self {
        Self { member, budget: Budget::default(), path: None }
    }

    pub fn path(&self) -> Option<&PathBuf> {
        self.path.as_ref()
    }
}

/// The files at `paths` and in their folders, named from the folder that holds them all.
pub fn gather(paths: &[PathBuf]) -> Result<Batch<Handle>> {
    ensure!(paths.iter().filter(|path| *path == "-").count() < 2, "only one of the logs can come from standard input");
    let mut found = Found { root: common_folder(paths).unwrap_or_default(), ..Found::default() };
    for path in paths {
        found.add(path).with_context(|| path.display().to_string())?;
    }
    let Found { mut batch, files, .. } = found;
    ensure!(!files.is_empty(), "{}: there are no files", label(paths));
    batch.add_all(files);
    Ok(batch)
}

#[derive(Default)]
struct Found {
    root: PathBuf,
    files: Vec<(Entry, Handle)>,
    /// A file may be named twice, or be named and lie in a folder that is.
    seen: HashSet<PathBuf>,
    /// Takes the notices.
    batch: Batch<Handle>,
}

impl Found {
    fn add(&mut self, path: &Path) -> io::Result<()> {
        if is_pipe(path)? {
            let (name, (member, fault)) = (file_name(path), Member::held(pipe(path)?));
            if let Some(fault) = fault {
                self.batch.add_notice(format!("only a part of {name} came: {fault}"));
            }
            self.files.push((Entry { name, size: 0, is_link: false }, Handle::new(member)));
        } else if path.is_dir() {
            self.add_folder(&located(path));
        } else {
            self.add_file(located(path), fs::metadata(path)?.len(), false);
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) {
        for entry in WalkDir::new(folder) {
            match entry {
                Ok(entry) => self.add_entry(entry, folder),
                Err(fault) => {
                    let name = self.name_of(fault.path().unwrap_or(folder));
                    let reason = fault.io_error().map_or_default(io::Error::to_string);
                    self.batch.add_notice(format!("logs may be missing from {name}/: {reason}"));
                }
            }
        }
    }

    /// A link is followed only to a file outside the folder. Pipes, devices and pages of an earlier run are left out.
    fn add_entry(&mut self, entry: DirEntry, folder: &Path) {
        let size = fs::metadata(entry.path()).ok().filter(|about| about.is_file()).map(|about| about.len());
        let leads_inside = || fs::canonicalize(entry.path()).is_ok_and(|target| target.starts_with(folder));
        let is_link = entry.path_is_symlink() && (size.is_none() || leads_inside());
        if is_link || (size.is_some() && !output::is_own_page(entry.path())) {
            self.add_file(entry.into_path(), size.unwrap_or(0), is_link);
        }
    }

    fn add_file(&mut self, path: PathBuf, size: u64, is_link: bool) {
        if self.seen.insert(path.clone()) {
            let (name, member) = (self.name_of(&path), member_on_disk(path.clone(), size, None));
            self.files.push((Entry { name, size, is_link }, Handle { path: Some(path), ..Handle::new(member) }));
        }
    }

    fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
    }
}

/// Puts an archive's members in its place.
pub fn record_archive(batch: &mut Batch<Handle>, index: usize, archive: Archive) {
    let budget = &batch.handle(index).budget;
    let handle = |(entry, member)| (entry, Handle { member, budget: budget.clone(), path: None });
    let members = archive.members.into_iter().map(handle).collect();
    batch.record_archive(index, members, archive.fault.map(|fault| fault.to_string()));
}

/// What to call all the paths in a report, which should not tell where they are.
pub fn name(paths: &[PathBuf]) -> String {
    match (paths, common_folder(paths)) {
        ([path], _) if !path.is_dir() => file_name(path),
        (_, Some(folder)) if folder.file_name().is_some() => file_name(&folder),
        _ => "logs".into(),
    }
}

/// What to call all the paths in a message.
pub fn label(paths: &[PathBuf]) -> String {
    match paths {
        [path] if path == "-" => "standard input".into(),
        [path] => path.display().to_string(),
        _ => name(paths),
    }
}

/// Whether a path can be read only once.
pub fn is_pipe(path: &Path) -> io::Result<bool> {
    Ok(path == "-" || fs::metadata(path).map(|about| !about.is_file() && !about.is_dir())?)
}

pub fn pipe(path: &Path) -> io::Result<Stream> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

pub fn member_on_disk(path: PathBuf, size: u64, progress: Option<Progress>) -> Member {
    Member::whole(DiskFile { path, size, progress })
}

fn file_name(path: &Path) -> String {
    path.file_name().filter(|_| path != "-").map_or("log".into(), |name| name.to_string_lossy().into())
}

/// The absolute path, through any links but that of a file itself.
fn located(path: &Path) -> PathBuf {
    let whole = path::absolute(path).unwrap_or_else(|_| path.into());
    match (whole.parent(), whole.file_name()) {
        (Some(folder), Some(name)) if !whole.is_dir() => fs::canonicalize(folder).map(|folder| folder.join(name)),
        _ => fs::canonicalize(&whole),
    }
    .unwrap_or(whole)
}

fn common_folder(paths: &[PathBuf]) -> Option<PathBuf> {
    let on_disk = paths.iter().filter(|path| is_pipe(path).is_ok_and(|is_pipe| !is_pipe)).map(|path| located(path));
    let mut folders = on_disk.filter_map(|path| if path.is_dir() { Some(path) } else { path.parent().map(Into::into) });
    let first = folders.next()?;
    folders.try_fold(first, |common, folder| common.ancestors().find(|above| folder.starts_with(above)).map(Into::into))
}

/// It is opened for each read, as a batch may have more files than a process may hold open.
struct DiskFile {
    path: PathBuf,
    size: u64,
    progress: Option<Progress>,
}

impl Storage for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(progress) = &self.progress {
            progress.0.set_position(offset);
        }
        let mut file = File::open(&self.path).map_err(|fault| io::Error::other(Error::Refused(fault.to_string())))?;
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }
}
