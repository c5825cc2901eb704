//! The log of a running command: whole lines from each stream, each after its time.

use std::cell::RefCell;
use std::io::{self, Read, Seek, Write};
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use buildfold_core::MAX_BYTES;
use buildfold_core::ci::run::Remark;
use tempfile::SpooledTempFile;

/// More text is kept in a temporary file that has no name, since it is not masked yet.
pub const MAX_MEMORY_BYTES: usize = 16 << 20;
/// A longer line is broken.
const MAX_LINE_BYTES: usize = 16 << 20;

pub struct Recording {
    text: SpooledTempFile,
    length: u64,
    /// Why it stopped early.
    fault: Option<String>,
    /// The clock may be set while a build runs, so times are counted from the start.
    start: (SystemTime, Instant),
    /// The time of the last line. No later line has an earlier one.
    latest: Duration,
}

/// The line that a stream is in the middle of.
#[derive(Default)]
pub struct PartialLine {
    text: Vec<u8>,
    began: Duration,
}

/// A finished recording, which can be read more than once.
#[derive(Clone)]
pub struct Replay(Rc<RefCell<Recording>>);

impl Recording {
    pub fn new() -> Self {
        let (text, start) = (SpooledTempFile::new(MAX_MEMORY_BYTES), (SystemTime::now(), Instant::now()));
        Self { text, length: 0, fault: None, start, latest: Duration::ZERO }
    }

    pub fn remark(&mut self, remark: &Remark) {
        self.take(&mut PartialLine::default(), format!("{remark}\n").as_bytes());
    }

    /// Takes what has just come on the stream that `line` belongs to.
    pub fn take(&mut self, line: &mut PartialLine, piece: &[u8]) {
        let now = self.start.1.elapsed();
        if line.text.is_empty() {
            line.began = now;
        }
        let Some((first, last)) = memchr::memchr(b'\n', piece).zip(memchr::memrchr(b'\n', piece)) else {
            line.text.extend_from_slice(piece);
            if line.text.len() > MAX_LINE_BYTES {
                self.end_line(line);
            }
            return;
        };
        line.text.extend_from_slice(&piece[..=first]);
        self.write(line.began, &line.text);
        self.write(now, &piece[first + 1..=last]);
        *line = PartialLine { text: piece[last + 1..].into(), began: now };
    }

    pub fn end_line(&mut self, line: &mut PartialLine) {
        if !line.text.is_empty() {
            self.take(line, b"\n");
        }
    }

    pub fn finish(self) -> Replay {
        Replay(Rc::new(RefCell::new(self)))
    }

    fn write(&mut self, time: Duration, lines: &[u8]) {
        if lines.is_empty() || self.fault.is_some() || self.length > MAX_BYTES {
            return;
        }
        self.latest = self.latest.max(time);
        let prefix = format!("[{}] ", humantime::format_rfc3339_millis(self.start.0 + self.latest));
        let (mut timed, mut start) = (Vec::with_capacity(2 * lines.len()), 0);
        for end in memchr::memchr_iter(b'\n', lines) {
            timed.extend_from_slice(prefix.as_bytes());
            timed.extend_from_slice(&lines[start..=end]);
            start = end + 1;
        }
        // Without a branch, this looks at many bytes at once.
        if lines.iter().fold(false, |any, &byte| any | is_binary(byte)) {
            timed.retain(|&byte| !is_binary(byte));
        }
        self.length += timed.len() as u64;
        self.fault = self.text.write_all(&timed).err().map(|error| format!("the rest could not be kept: {error}"));
    }
}

impl Replay {
    /// The text from its start. It fails where the recording did.
    pub fn text(&self) -> io::Result<impl Read + use<>> {
        self.0.borrow_mut().text.rewind()?;
        Ok(self.clone())
    }
}

impl Read for Replay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Recording { text, fault, .. } = &mut *self.0.borrow_mut();
        match (text.read(buffer)?, fault) {
            (0, Some(fault)) if !buffer.is_empty() => Err(io::Error::other(fault.clone())),
            (length, _) => Ok(length),
        }
    }
}

/// The controls that no terminal shows or acts on. With many of them, the log would not pass for text.
fn is_binary(byte: u8) -> bool {
    matches!(byte, 0x00..=0x06 | 0x10..=0x1A | 0x1C..=0x1F)
}
