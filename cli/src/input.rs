//! Opens the log that the command line names, or chooses one of several.

use std::fs;
use std::io::Read;
use std::mem::ManuallyDrop;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use buildfold_core::batch::{Batch, Fate, Listing};
use buildfold_core::input::unpack::{self, Member, Opened, Text};
use buildfold_core::report::wording::grouped;
use buildfold_core::{Build, Options};

use crate::arguments::Input;
use crate::files::{self, Handle};
use crate::formats::Formats;
use crate::messages::warn;
use crate::progress::Progress;
use crate::reader::{Budget, Reader};
use crate::survey::Survey;

/// How many logs a message lists.
const MAX_LISTED: usize = 20;

/// What the paths turn out to be.
pub enum Opening {
    /// One plain or compressed log, which is read as it comes.
    One(Text, Progress),
    Several(Box<Survey>),
}

/// A log that is ready to be read.
pub struct Chosen {
    /// What messages call the file.
    path: String,
    /// The file's name, or its path in its folder or archive.
    pub name: String,
    pub options: Options,
    /// What could not be read of the files beside it.
    pub notices: Vec<String>,
    files: Vec<Listing>,
    pub reader: Reader,
}

pub struct Loaded {
    /// The command ends with it, and freeing a million phases one by one would take a tenth of its time.
    pub build: ManuallyDrop<Build>,
    pub name: String,
    /// All the files that it was chosen from.
    pub files: Vec<Listing>,
}

pub fn load(input: &Input, formats: &Formats) -> Result<Loaded> {
    let (chosen, text) = open(input, formats)?.choose(input, formats)?;
    chosen.read(text, |_| {})
}

/// If there are several logs, it reads them all for their outcomes.
pub fn open(input: &Input, formats: &Formats) -> Result<Opening> {
    let (options, name) = (input.reading.options(), files::name(&input.paths));
    let batch = match &input.paths[..] {
        [path] if !path.is_dir() => match open_file(path, &options).with_context(|| files::label(&input.paths))? {
            (Opened::Text(text), progress) => return Ok(Opening::One(text, progress)),
            (Opened::Archive(archive), progress) => {
                progress.0.finish_and_clear();
                let mut batch = Batch::default();
                // It may have come through a pipe, and is not opened again.
                batch.add(&name, Handle::new(Member::whole(Vec::new())));
                let index = batch.next_unread().context("the archive was just added")?;
                files::record_archive(&mut batch, index, archive);
                batch
            }
        },
        paths => files::gather(paths)?,
    };
    let mut survey = Survey { batch, name, options };
    survey.read_to_choose(&formats.own);
    Ok(Opening::Several(survey.into()))
}

fn open_file(path: &Path, options: &Options) -> Result<(Opened, Progress)> {
    let size = if files::is_pipe(path)? { None } else { Some(fs::metadata(path)?.len()) };
    let (unpacker, progress) = (options.unpacker(unpack::decode), Progress::of_bytes(size));
    let opened = match size {
        Some(size) => unpacker.open(&files::member_on_disk(path.into(), size, Some(progress.clone()))),
        None => unpacker.open_stream(Box::new(progress.0.wrap_read(files::pipe(path)?))),
    };
    Ok((opened?, progress))
}

/// The log of the baseline's counterpart, or the one that is named, or else the most urgent.
pub fn pick(batch: &Batch<Handle>, input: &Input) -> Result<usize> {
    let counterpart = input.counterpart.as_ref().and_then(|name| batch.counterpart(name));
    if let Some(index) = counterpart {
        return Ok(index);
    }
    let Some(name) = &input.reading.file else {
        let index = batch.most_urgent().map_err(|reason| anyhow!(reason))?;
        if let Some(name) = input.counterpart.as_ref().filter(|_| batch.logs().len() > 1) {
            warn(&format!("the baseline has no log of the same job as {name}, so it is {}", batch.name(index)));
        }
        return Ok(index);
    };
    let by_label = || batch.find(&batch.triage().jobs.iter().find(|job| job.label == *name)?.name);
    batch.find(name).or_else(by_label).with_context(|| {
        let logs = batch.logs();
        let names: Vec<_> = logs.iter().take(MAX_LISTED).map(|&index| batch.name(index)).collect();
        let more = if logs.len() > MAX_LISTED { " and more, which `buildfold triage --csv` lists" } else { "" };
        format!("there is no log {name:?}; there are: {}{more}", names.join(", "))
    })
}

impl Opening {
    pub fn choose(self, input: &Input, formats: &Formats) -> Result<(Chosen, Text)> {
        let (path, options) = (files::label(&input.paths), input.reading.options());
        let reader = |progress| Reader::new(&formats.rules, &progress, Budget::default());
        match self {
            Self::One(text, progress) => {
                let may_be_one = input.reading.file.is_none() || input.counterpart.is_some();
                ensure!(may_be_one, "{path}: --file needs an archive, a folder or several logs");
                let (name, reader) = (files::name(&input.paths), reader(progress));
                Ok((Chosen { path, name, options, notices: Vec::new(), files: Vec::new(), reader }, text))
            }
            Self::Several(survey) => {
                let index = pick(&survey.batch, input).context(path.clone())?;
                let (name, notices) = (survey.batch.name(index).to_owned(), survey.batch.notices_beside(Some(index)));
                let text = survey.text(index).with_context(|| format!("{path}: {name}"))?;
                let progress = Progress::of_bytes(None);
                let (files, reader) = (survey.batch.listings(), reader(progress));
                Ok((Chosen { path, name, options, notices, files, reader }, text))
            }
        }
    }
}

impl Loaded {
    /// Which log this is, if there were several.
    pub fn choice(&self) -> Option<String> {
        let count = self.files.iter().filter(|file| matches!(file.fate, Fate::Log(..))).count() as u64;
        let others = "`buildfold triage` sorts them all by cause, and --file names another";
        (count > 1).then(|| format!("this is {}, one of {} logs; {others}", self.name, grouped(count)))
    }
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
        Ok(Loaded { build: ManuallyDrop::new(Build::new(log)), name: self.name, files: self.files })
    }
}
