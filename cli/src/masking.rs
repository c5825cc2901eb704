//! Masks the text that an exported page is made from.
//!
//! A value may show itself for a secret only after it was first printed. So all text is read once to learn from, and
//! kept until everything has been learnt.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Cursor, Read, Seek, Write};

use buildfold_core::secrets::{Found, Masker};
use buildfold_core::{Error, MAX_LINE_BYTES, Options, RuleSet};
use tempfile::SpooledTempFile;

use crate::reader::Reader;

/// Enough to tell that a file is not text.
const SAMPLE_BYTES: usize = 4096;

/// A masker that knows the secrets in this command's own environment, since in CI it runs beside them.
pub fn masker(rules: &RuleSet) -> Masker {
    let mut masker = Masker::new(rules);
    for (name, value) in std::env::vars_os() {
        masker.learn_variable(&name.to_string_lossy(), &value.to_string_lossy());
    }
    masker
}

/// Text that a masker has learnt from.
pub struct Learnt {
    text: SpooledTempFile,
    /// The length of each stretch of whole lines, and what was found in it.
    stretches: VecDeque<(usize, Found)>,
    /// Why reading ended early.
    fault: Option<Error>,
}

impl Learnt {
    pub fn new(text: impl Read, reader: &mut Reader, masker: &mut Masker) -> io::Result<Self> {
        let kept = SpooledTempFile::new(reader.max_memory_bytes);
        let mut learnt = Self { text: kept, stretches: VecDeque::new(), fault: None };
        let mut sample = reader.empty_log(Options::default());
        let mut pending = Vec::new();
        reader.renew_budget();
        let poured = reader.pour(text, |piece| {
            if sample.size() == 0 {
                sample.push(&piece[..piece.len().min(SAMPLE_BYTES)])?;
            }
            let (lines, rest) = piece.split_at(memchr::memrchr2(b'\n', b'\r', piece).map_or(0, |end| end + 1));
            if !lines.is_empty() {
                pending.extend_from_slice(lines);
                learnt.keep(&pending, masker).map_err(|_| Error::OutOfMemory)?;
                pending.clear();
            }
            pending.extend_from_slice(rest);
            if pending.len() > MAX_LINE_BYTES { Err(Error::LineTooLong) } else { Ok(()) }
        });
        learnt.keep(&pending, masker)?;
        learnt.text.rewind()?;
        learnt.fault = poured.err();
        Ok(learnt)
    }

    /// The text again, masked. It fails where the first reading did.
    pub fn masked(self, masker: &mut Masker) -> impl Read {
        Masked { learnt: self, masker, ready: Cursor::default() }
    }

    fn keep(&mut self, lines: &[u8], masker: &mut Masker) -> io::Result<()> {
        self.text.write_all(lines)?;
        self.stretches.push_back((lines.len(), masker.learn(lines)));
        Ok(())
    }
}

struct Masked<'a> {
    learnt: Learnt,
    masker: &'a mut Masker,
    ready: Cursor<Vec<u8>>,
}

impl Read for Masked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64 {
            let Some((length, found)) = self.learnt.stretches.pop_front() else {
                return self.learnt.fault.take().map_or(Ok(0), |fault| Err(io::Error::other(fault)));
            };
            let lines = self.ready.get_mut();
            lines.resize(length, 0);
            self.learnt.text.read_exact(lines)?;
            if let Cow::Owned(masked) = self.masker.hide(lines, found) {
                *lines = masked;
            }
            self.ready.set_position(0);
        }
        self.ready.read(buffer)
    }
}
