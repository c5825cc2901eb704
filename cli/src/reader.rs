//! Pours text into a log.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use buildfold_core::{Error, Log, MAX_BYTES, Options, RuleSet};

use crate::progress::Progress;

const PIECE_BYTES: usize = 128 << 10;
pub const MAX_MEMORY_BYTES: usize = 256 << 20;

pub struct Reader {
    rules: RuleSet,
    progress: Progress,
    budget: Budget,
    /// More of a text that must be read twice is kept in a temporary file that has no name.
    pub max_memory_bytes: usize,
}

/// How many bytes have been read, over all members of an archive.
pub type Budget = Arc<AtomicU64>;

impl Reader {
    pub fn new(rules: &RuleSet, progress: &Progress, budget: Budget) -> Self {
        Self { rules: rules.clone(), progress: progress.clone(), budget, max_memory_bytes: MAX_MEMORY_BYTES }
    }

    /// Lets the next text have the whole limit again.
    pub fn renew_budget(&mut self) {
        self.budget = Budget::default();
    }

    pub fn empty_log(&self, options: Options) -> Log {
        Log::new(options, &self.rules)
    }

    /// Reads as much as there is, and hands each piece to `copy` too. Fails with the reason if nothing could be read.
    pub fn read(&mut self, text: impl Read, options: Options, mut copy: impl FnMut(&[u8])) -> Result<Log, String> {
        let mut log = self.empty_log(options);
        let poured = self.pour(text, |piece| {
            copy(piece);
            log.push(piece)
        });
        match poured {
            Ok(()) => log.finish().map_err(|error| error.to_string())?,
            Err(fault) => log.finish_early(&fault.to_string())?,
        }
        Ok(log)
    }

    pub fn pour(&mut self, mut text: impl Read, mut take: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error> {
        let mut piece = vec![0; PIECE_BYTES];
        loop {
            let length = match text.read(&mut piece) {
                Ok(0) => return Ok(()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            if self.budget.fetch_add(length as u64, Ordering::Relaxed) + length as u64 > MAX_BYTES {
                return Err(Error::TooLarge);
            }
            take(&piece[..length])?;
            self.progress.show_if_slow();
        }
    }
}
