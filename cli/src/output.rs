//! Writes a file so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use tempfile::TempPath;

/// How every exported page starts.
pub const PAGE_START: &str = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
    <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
    <meta name=\"color-scheme\" content=\"light dark\">\n<meta name=\"referrer\" content=\"no-referrer\">\n";

/// A file that is being written. It takes its place in [`Output::finish`], and leaves no trace if it is dropped before.
pub struct Output {
    pub writer: BufWriter<Box<dyn Write>>,
    /// Where it is, and where it goes. `None` for a stream.
    staged: Option<(TempPath, PathBuf)>,
}

impl Output {
    /// `-` is standard output.
    pub fn create(path: &Path) -> io::Result<Self> {
        if is_stream(path) {
            let stream: Box<dyn Write> =
                if path == "-" { Box::new(io::stdout()) } else { Box::new(File::options().append(true).open(path)?) };
            return Ok(Self { writer: BufWriter::new(stream), staged: None });
        }
        // A link stays a link, and what it points at is replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let permissions = fs::metadata(&target).ok().map(|about| about.permissions());
        if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        // Made this way, it has the permissions of any new file, not those of a temporary one.
        let (file, temporary) =
            tempfile::Builder::new().prefix(".buildfold-").make_in(folder, |path| File::create_new(path))?.into_parts();
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        Ok(Self { writer: BufWriter::new(Box::new(file)), staged: Some((temporary, target)) })
    }

    pub fn finish(self) -> io::Result<()> {
        self.writer.into_inner()?.flush()?;
        self.staged.map_or(Ok(()), |(temporary, target)| Ok(temporary.persist(target)?))
    }
}

pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    let written = Output::create(path).and_then(|mut output| {
        output.writer.write_all(contents)?;
        output.finish()
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Whether the path names standard output, a device or a pipe, which nothing can be put beside or in the place of.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|start| path.starts_with(start));
    path == "-" || is_descriptor || fs::metadata(path).is_ok_and(|about| !about.is_file())
}

/// Refuses an output that is one of the inputs, under whatever name.
pub fn spare_inputs<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let identity = |path: &Path| if is_stream(path) { None } else { Handle::from_path(path).ok() };
    let Some(existing) = identity(output) else { return Ok(()) };
    for input in inputs {
        let read = if input == "-" { Handle::stdin().ok() } else { identity(input) };
        ensure!(
            read.as_ref() != Some(&existing),
            "{} is an input, and would be lost; name another file",
            output.display()
        );
    }
    Ok(())
}

/// Whether a file is a page that buildfold wrote, or its style sheet.
pub fn is_own_page(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let mark = if extension == "css" { sheet_mark() } else { PAGE_START };
    ["html", "htm", "css"].iter().any(|known| extension == *known) && !is_foreign(path, mark)
}

/// How the style sheet of every page without scripts starts.
pub fn sheet_mark() -> &'static str {
    include_str!("../../www/style/theme.css").lines().next().unwrap_or_default()
}

/// Whether writing here would replace a file that buildfold did not write. Its own have `mark` near their start.
pub fn is_foreign(path: &Path, mark: &str) -> bool {
    const READ_BYTES: u64 = 4096;
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(READ_BYTES).read_to_end(&mut start));
    match read {
        Ok(_) => !String::from_utf8_lossy(&start).contains(mark),
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    }
}
