//! Opens the log that the command line names.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Context, Result, anyhow, ensure};
use buildfold_core::batch::{Batch, Digest, Fate, Listing};
use buildfold_core::input::unpack::{self, Archive, Member, Opened, Storage, Text, Unpacker};
use buildfold_core::{Build, Error, Options, RuleSet};
use indicatif::ProgressBar;

use crate::arguments::Input;
use crate::messages::warn;
use crate::reader::Reader;

/// A log that is ready to be read.
pub struct Chosen {
    /// What messages call the file.
    path: String,
    /// The file's name, or the log's path in its archive.
    pub name: String,
    pub options: Options,
    /// What could not be read of the other files in its archive.
    pub notices: Vec<String>,
    files: Vec<Listing>,
    pub reader: Reader,
}

pub struct Loaded {
    pub build: Build,
    pub name: String,
    /// All files of its archive, if it has several.
    pub files: Vec<Listing>,
}

pub fn load(input: &Input, rules: &RuleSet) -> Result<Loaded> {
    let (chosen, text) = choose(input, rules)?;
    chosen.read(text, |_| {})
}

pub fn choose(input: &Input, rules: &RuleSet) -> Result<(Chosen, Text)> {
    let is_piped = input.log.as_os_str() == "-";
    let path = if is_piped { "standard input".into() } else { input.log.display().to_string() };
    let name = input.log.file_name().filter(|_| !is_piped).map_or("log".into(), |name| name.to_string_lossy().into());
    let file = (!is_piped).then(|| File::open(&input.log)).transpose().context(path.clone())?;
    let size =
        file.as_ref().and_then(|file| file.metadata().ok()).filter(|about| about.is_file()).map(|about| about.len());
    let (options, reader) = (input.reading.options(), Reader::new(rules, size));
    let (unpacker, progress) = (options.unpacker(unpack::decode), reader.progress.clone());
    let opened = match (file, size) {
        (Some(file), Some(size)) => unpacker.open(&Member::whole(DiskFile { file, size, progress })),
        (Some(pipe), None) => unpacker.open_stream(Box::new(progress.wrap_read(pipe))),
        (None, _) => unpacker.open_stream(Box::new(progress.wrap_read(io::stdin()))),
    };
    let mut chosen = Chosen { path: path.clone(), name, options, notices: Vec::new(), files: Vec::new(), reader };
    let text = match opened.context(path.clone())? {
        Opened::Archive(archive) => chosen.pick(archive, &unpacker, input).context(path)?,
        Opened::Text(text) => {
            ensure!(input.reading.file.is_none() || input.counterpart.is_some(), "{path}: --file needs an archive");
            text
        }
    };
    Ok((chosen, text))
}

impl Chosen {
    /// Reads `text`, hands each piece of it to `copy` too, and tells what is amiss.
    pub fn read(mut self, text: impl Read, copy: impl FnMut(&[u8])) -> Result<Loaded> {
        let path = &self.path;
        self.reader.renew_budget();
        let mut log = self.reader.read(text, self.options, copy).map_err(|reason| anyhow!("{path}: {reason}"))?;
        drop(self.reader);
        for notice in self.notices {
            log.add_notice(notice);
        }
        for notice in log.notices() {
            warn(&format!("{path}: {notice}"));
        }
        if log.has_invalid_bytes() {
            warn(&format!(
                "{path}: some bytes are not UTF-8 and became replacement marks; --encoding names another encoding"
            ));
        }
        Ok(Loaded { build: Build::new(log), name: self.name, files: self.files })
    }

    /// Takes the member that is named, or the baseline's counterpart, or else the first that failed.
    fn pick(&mut self, archive: Archive, unpacker: &Unpacker, input: &Input) -> Result<Text> {
        let batch = self.survey(archive, unpacker);
        let listings = batch.listings();
        let index = match (&input.reading.file, input.counterpart.as_ref().and_then(|name| batch.counterpart(name))) {
            (Some(name), _) => batch.find(name).with_context(|| {
                let logs = listings.iter().filter(|listing| matches!(listing.fate, Fate::Log(..)));
                let names: Vec<_> = logs.map(|listing| listing.name.as_str()).collect();
                format!("the archive has no log {name:?}; it has: {}", names.join(", "))
            })?,
            (None, Some(counterpart)) => counterpart,
            (None, None) => batch.most_urgent().map_err(|reason| anyhow!(reason))?,
        };
        self.name = batch.name(index).into();
        self.notices = batch.notices_beside(Some(index));
        self.files = listings;
        match open(&batch, index, unpacker).context(self.name.clone())? {
            Opened::Text(text) => Ok(text),
            Opened::Archive(_) => Err(anyhow!("{} is an archive, not a log", self.name)),
        }
    }

    /// Reads every log in the archive for its outcome.
    fn survey(&mut self, archive: Archive, unpacker: &Unpacker) -> Batch<Option<Member>> {
        let record_archive = |batch: &mut Batch<_>, index, archive: Archive| {
            let members = archive.members.into_iter().map(|(entry, member)| (entry, Some(member)));
            batch.record_archive(index, members.collect(), archive.fault.map(|fault| fault.to_string()));
        };
        let mut batch = Batch::default();
        batch.add(&self.name, None);
        record_archive(&mut batch, 0, archive);
        while let Some(index) = batch.next_unread() {
            match open(&batch, index, unpacker) {
                Ok(Opened::Archive(archive)) => record_archive(&mut batch, index, archive),
                Ok(Opened::Text(_)) if batch.is_only(index) => break,
                Ok(Opened::Text(text)) => match self.reader.read(text, self.options.for_other_logs(), |_| {}) {
                    Ok(log) => batch.record_log(index, Digest::of(&Build::new(log))),
                    Err(reason) => batch.record_fault(index, reason),
                },
                Err(fault) => batch.record_fault(index, fault.to_string()),
            }
        }
        batch
    }
}

/// Only the outermost archive has no member to open, as it may have come through a pipe.
fn open(batch: &Batch<Option<Member>>, index: usize, unpacker: &Unpacker) -> Result<Opened, Error> {
    unpacker.open(batch.handle(index).as_ref().ok_or(Error::NoLog)?)
}

struct DiskFile {
    file: File,
    size: u64,
    progress: ProgressBar,
}

impl Storage for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.set_position(offset);
        (&self.file).seek(SeekFrom::Start(offset))?;
        (&self.file).read(buffer)
    }
}
