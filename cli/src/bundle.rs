//! All the logs of a batch, as the one tar archive that an exported page holds.

use std::collections::HashMap;
use std::io::{self, Read, Seek, Write};

use anyhow::{Context, Result};
use buildfold_core::batch::{Batch, Digest, Triage};
use buildfold_core::input::unpack::Entry;
use buildfold_core::secrets::Masker;
use buildfold_core::text::cut;
use buildfold_core::{Build, Options};
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::SpooledTempFile;

use crate::formats::Formats;
use crate::masking::{Learnt, MAX_MEMORY_BYTES};
use crate::messages::warn;
use crate::progress::Progress;
use crate::reader::{Budget, Reader};
use crate::survey::Survey;

const LINES_BEFORE: u32 = 3;
const MAX_EXCERPT_LINES: u32 = 14;
const MAX_LINE_CHARS: usize = 400;

/// Everything in it has passed the masker.
pub struct Bundle {
    pub name: String,
    pub options: Options,
    /// The archive, gzipped, if that was asked for.
    pub packed: Vec<u8>,
    /// The log that the page opens at once.
    pub opened: Option<String>,
    /// What could not be read, which the archive cannot tell.
    pub notices: Vec<String>,
    /// Of the logs as the archive has them.
    pub triage: Triage,
    /// The lines around each cause, by its log's name.
    pub excerpts: HashMap<String, String>,
}

/// One log may print bare what only another shows to be a secret, so all are learnt from before any is masked.
pub fn learn(survey: &Survey, formats: &Formats, masker: &mut Masker) {
    let logs = survey.batch.logs();
    let progress = Progress::of_files("Looking for secrets", logs.len());
    let mut reader = Reader::new(&formats.rules, &progress, Budget::default());
    for text in progress.0.wrap_iter(logs.into_iter()).filter_map(|index| survey.text(index).ok()) {
        // What fails here fails again when it is packed, and is told of then.
        Learnt::new(text, &mut reader, masker).ok();
    }
}

impl Bundle {
    /// `masker` has [learnt](learn) from the logs.
    pub fn new(
        survey: &Survey,
        opened: Option<usize>,
        formats: &Formats,
        masker: Option<&mut Masker>,
        packs_text: bool,
    ) -> Result<Self> {
        let logs = survey.batch.logs();
        let progress = Progress::of_files("Packing", logs.len());
        let reader = Reader::new(&formats.rules, &progress, Budget::default());
        let mut copier = Copier { reader, masker, options: survey.options.for_other_logs() };
        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        let (mut entries, mut opened_name) = (Vec::new(), None);
        for index in progress.0.wrap_iter(logs.into_iter()) {
            let name = member_name(&copier.mask(survey.batch.name(index)));
            let context = || survey.batch.name(index).to_owned();
            let (mut text, size) = copier.copy(survey.text(index).with_context(context)?).with_context(context)?;
            if packs_text {
                let mut header = tar::Header::new_gnu();
                header.set_size(size);
                header.set_mode(0o644);
                archive.append_data(&mut header, &name, &mut text).with_context(context)?;
                text.rewind()?;
            }
            let was_whole = survey.batch.digest(index).is_some_and(|digest| digest.notices.is_empty());
            opened_name = opened_name.or((Some(index) == opened).then(|| name.clone()));
            entries.push((Entry { name, size, is_link: false }, copier.judge(text, was_whole)));
        }
        let (triage, excerpts) = sort(entries);
        let notices: Vec<_> = survey.batch.notices_beside(None).iter().map(|notice| copier.mask(notice)).collect();
        for notice in &notices {
            warn(notice);
        }
        let title = survey.options.title.as_deref().map(|title| copier.mask(title));
        Ok(Self {
            name: copier.mask(&survey.name),
            options: Options { title, ..survey.options.clone() },
            packed: archive.into_inner()?.finish()?,
            opened: opened_name,
            notices,
            triage,
            excerpts,
        })
    }
}

/// A log's digest and its excerpt, or why it has none.
type Judged = Result<(Digest, String), String>;

struct Copier<'a> {
    reader: Reader,
    masker: Option<&'a mut Masker>,
    options: Options,
}

impl Copier<'_> {
    fn mask(&mut self, text: &str) -> String {
        self.masker.as_mut().map_or(text.into(), |masker| masker.mask(text).into())
    }

    /// As much of the text as can be read, masked, and its size.
    fn copy(&mut self, text: impl Read) -> io::Result<(SpooledTempFile, u64)> {
        let (mut copy, mut written) = (SpooledTempFile::new(MAX_MEMORY_BYTES), Ok(()));
        let write = |piece: &[u8]| {
            if written.is_ok() {
                written = copy.write_all(piece);
            }
            Ok(())
        };
        let text: Box<dyn Read> = match &mut self.masker {
            Some(masker) => Box::new(Learnt::new(text, &mut self.reader, masker)?.masked(masker)),
            None => Box::new(text),
        };
        self.reader.renew_budget();
        // A text that breaks off has its notice from when it was first read.
        self.reader.pour(text, write).ok();
        written?;
        let size = copy.stream_position()?;
        copy.rewind()?;
        Ok((copy, size))
    }

    fn judge(&mut self, text: impl Read, was_whole: bool) -> Judged {
        self.reader.renew_budget();
        let mut log = self.reader.read(text, self.options.clone(), |_| {})?;
        if !was_whole {
            log.add_notice("not all of it could be read".into());
        }
        let build = Build::new(log);
        Ok((Digest::of(&build), excerpt(&build)))
    }
}

/// Puts the logs through a batch of their own, as the page will.
fn sort(entries: Vec<(Entry, Judged)>) -> (Triage, HashMap<String, String>) {
    let (mut batch, mut excerpts) = (Batch::default(), HashMap::new());
    batch.add_all(entries);
    while let Some(index) = batch.next_unread() {
        match batch.handle(index).clone() {
            Ok((digest, excerpt)) => {
                excerpts.insert(batch.name(index).to_owned(), excerpt);
                batch.record_log(index, digest);
            }
            Err(reason) => batch.record_fault(index, reason),
        }
    }
    (batch.triage(), excerpts)
}

fn excerpt(build: &Build) -> String {
    let Some(cause) = build.cause() else { return String::new() };
    let first = cause.first_line.saturating_sub(LINES_BEFORE).max(cause.line.saturating_sub(MAX_EXCERPT_LINES / 2));
    let lines = build.store().lines(first..(cause.last_line + 1).min(first + MAX_EXCERPT_LINES));
    lines.map(|line| format!("{:>6}  {}\n", line.number(), cut(line.shown(), MAX_LINE_CHARS))).collect()
}

/// A path that stays inside an archive.
fn member_name(name: &str) -> String {
    let parts = name.split('/').filter(|part| !["", "."].contains(part));
    let name = parts.map(|part| if part == ".." { "__" } else { part }).collect::<Vec<_>>().join("/");
    if name.is_empty() { "log".into() } else { name.replace('\0', "_") }
}
