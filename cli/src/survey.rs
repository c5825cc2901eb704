//! Reads all the logs of a batch, on a thread for each processor.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::iter;

use anyhow::{Result, anyhow};
use buildfold_core::batch::{Batch, Digest};
use buildfold_core::input::unpack::{self, Archive, Opened, Text};
use buildfold_core::{Build, Options, RuleSet, UserFormat};
use rayon::prelude::*;

use crate::files::{self, Handle};
use crate::progress::Progress;
use crate::reader::Reader;

/// A batch, and how its files are read.
pub struct Survey {
    pub batch: Batch<Handle>,
    /// What a report calls it.
    pub name: String,
    pub options: Options,
}

/// What is wanted of each log: its digest, and perhaps more.
pub type Keep<'a, T> = &'a (dyn Fn(&Build) -> (Digest, T) + Sync);

enum Reading<T> {
    Log(Box<Digest>, T),
    Archive(Archive),
}

impl Survey {
    /// Reads every file. Returns what is kept beside the digests, by the files' indices.
    pub fn read<T: Send>(&mut self, formats: &[UserFormat], keep: Keep<T>) -> HashMap<usize, T> {
        self.read_until(formats, keep, |_, _| false)
    }

    /// As far as it takes to choose a log, which is not at all if there is only one.
    pub fn read_to_choose(&mut self, formats: &[UserFormat]) {
        self.read_until(formats, &|build| (Digest::of(build), ()), Batch::is_only);
    }

    /// A log's text, from its start.
    pub fn text(&self, index: usize) -> Result<Text> {
        match self.options.unpacker(unpack::decode).open(&self.batch.handle(index).member)? {
            Opened::Text(text) => Ok(text),
            Opened::Archive(_) => Err(anyhow!("it is an archive, not a log")),
        }
    }

    /// Each round may bring more files: the members of archives, and the steps of a job whose log is damaged.
    fn read_until<T: Send>(
        &mut self,
        formats: &[UserFormat],
        keep: Keep<T>,
        is_skipped: fn(&Batch<Handle>, usize) -> bool,
    ) -> HashMap<usize, T> {
        let (mut kept, progress) = (HashMap::new(), Progress::of_files("Reading", 0));
        loop {
            let round: Vec<_> = iter::from_fn(|| self.batch.next_unread()).collect();
            if round.is_empty() {
                return kept;
            }
            progress.0.inc_length(round.len() as u64);
            let read = |&index: &usize| {
                let opened = self.options.unpacker(unpack::decode).open(&self.batch.handle(index).member);
                let reading = match opened {
                    Ok(Opened::Archive(archive)) => Ok(Reading::Archive(archive)),
                    Ok(Opened::Text(_)) if is_skipped(&self.batch, index) => return None,
                    Ok(Opened::Text(text)) => self.judge(index, text, formats, &progress).map(|build| {
                        let (digest, more) = keep(&build);
                        Reading::Log(digest.into(), more)
                    }),
                    Err(fault) => Err(fault.to_string()),
                };
                progress.0.inc(1);
                Some((index, reading))
            };
            for (index, reading) in round.par_iter().with_max_len(1).filter_map(read).collect::<Vec<_>>() {
                match reading {
                    Ok(Reading::Log(digest, more)) => {
                        self.batch.record_log(index, *digest);
                        kept.insert(index, more);
                    }
                    Ok(Reading::Archive(archive)) => files::record_archive(&mut self.batch, index, archive),
                    Err(reason) => self.batch.record_fault(index, reason),
                }
            }
        }
    }

    fn judge(&self, index: usize, text: Text, formats: &[UserFormat], progress: &Progress) -> Result<Build, String> {
        // A rule set belongs to one thread, and gets faster with each log. The command has only one list of formats.
        thread_local!(static RULES: OnceCell<RuleSet> = const { OnceCell::new() });
        let compile = || RuleSet::with_formats(formats).expect("they compiled when they were loaded");
        let rules = RULES.with(|rules| rules.get_or_init(compile).clone());
        let mut reader = Reader::new(&rules, progress, self.batch.handle(index).budget.clone());
        reader.read(text, self.options.for_other_logs(), |_| {}).map(Build::new)
    }
}
