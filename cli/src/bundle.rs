//! All the logs of a batch, as an exported page holds them.

use std::collections::HashMap;
use std::io::{Read, Write};

use anyhow::{Context, Result};
use buildfold_core::batch::{Batch, Digest, Triage};
use buildfold_core::input::unpack::Entry;
use buildfold_core::secrets::Masker;
use buildfold_core::text::cut;
use buildfold_core::{Build, Options};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::formats::Formats;
use crate::masking::Learnt;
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
    /// The logs one after the other, gzipped, if that was asked for.
    pub packed: Vec<u8>,
    /// Each log's name, its length in bytes, and what could not be read of it.
    pub files: Vec<(String, u64, Vec<String>)>,
    /// The log that the page opens at once.
    pub opened: Option<String>,
    /// All that could not be read.
    pub notices: Vec<String>,
    /// Those of the notices that are of none of the `files`.
    pub left_out: Vec<String>,
    /// Of the logs as the page has them.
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
        let packer = packs_text.then(|| GzEncoder::new(Vec::new(), Compression::default()));
        let mut copier = Copier { reader, masker, packer, options: survey.options.for_other_logs() };
        let (mut files, mut entries) = (Vec::new(), Vec::new());
        for index in progress.0.wrap_iter(logs.into_iter()) {
            let name = survey.batch.name(index);
            let (size, judged) = survey.text(index).and_then(|text| copier.copy(text)).context(name.to_owned())?;
            let name = copier.mask(name);
            let notices = judged.as_ref().map_or_default(|(digest, _)| digest.notices.clone());
            files.push((name.clone(), size, notices));
            entries.push((Entry { name, size, is_link: false }, judged));
        }
        progress.0.finish_and_clear();
        let mut mask_all = |texts: Vec<String>| texts.iter().map(|text| copier.mask(text)).collect::<Vec<_>>();
        let (notices, left_out) = (mask_all(survey.batch.notices_beside(None)), mask_all(survey.batch.left_out()));
        for notice in &notices {
            warn(notice);
        }
        let (triage, excerpts) = sort(entries);
        let title = survey.options.title.as_deref().map(|title| copier.mask(title));
        Ok(Self {
            name: copier.mask(&survey.name),
            options: Options { title, ..survey.options.clone() },
            opened: opened.map(|index| copier.mask(survey.batch.name(index))),
            packed: copier.packer.map(GzEncoder::finish).transpose()?.unwrap_or_default(),
            files,
            notices,
            left_out,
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
    packer: Option<GzEncoder<Vec<u8>>>,
    options: Options,
}

impl Copier<'_> {
    fn mask(&mut self, text: &str) -> String {
        self.masker.as_mut().map_or(text.into(), |masker| masker.mask(text).into())
    }

    /// Masks, packs and judges as much of the text as can be read, and tells how many bytes that made.
    fn copy(&mut self, text: impl Read) -> Result<(u64, Judged)> {
        let text: Box<dyn Read> = match &mut self.masker {
            Some(masker) => Box::new(Learnt::new(text, &mut self.reader, masker)?.masked(masker)),
            None => Box::new(text),
        };
        let mut size = 0;
        self.reader.renew_budget();
        let log = self.reader.read(text, self.options.clone(), |piece| {
            size += piece.len() as u64;
            if let Some(packer) = &mut self.packer {
                packer.write_all(piece).expect("it writes to memory");
            }
        });
        Ok((size, log.map(Build::new).map(|build| (Digest::of(&build), excerpt(&build)))))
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
