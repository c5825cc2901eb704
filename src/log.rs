//! One log: its lines, and what the rules saw in them.

use std::ops::Range;

use crate::error::{Error, MAX_BYTES, MAX_FINDINGS_BYTES, MAX_LINES, MAX_PACKED_BYTES};
use crate::evidence::{Evidence, PaintedLine};
use crate::input::lines::recovery::Weights;
use crate::input::lines::{Carets, LineBreaks, Piece, Splitter};
use crate::input::scan;
use crate::input::terminal::{Aside, Painter};
use crate::input::unpack::{Decode, Unpacker, system_clock};
use crate::rules::{Fields, Match, RuleSet};
use crate::store::{Entry, Reading, Store};
use crate::text::grouped;

/// Each stage gets this much at a time, so that the next finds it in the processor's cache.
const SLICE_BYTES: usize = 64 << 10;
/// How often reading makes sure that memory is left.
const PROBE_BYTES: u64 = 4 << 20;
/// Whether a file is text is judged on this many of its first bytes.
const SAMPLE_BYTES: usize = 1024;

/// How to read a log, and what it cannot know about itself.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    /// Leaves a log that lost its line breaks, or a saved web page, as it came.
    pub as_it_came: bool,
    /// The label of the text's encoding, where that is not UTF-8 and no byte-order mark tells.
    pub encoding: Option<String>,
    /// The exit status of the job, which overrules the log's own verdict.
    pub exit_code: Option<i32>,
    /// Replaces the title found in the log.
    pub title: Option<String>,
}

/// Takes UTF-8 in chunks, and gives the same result wherever they are cut.
pub struct Log {
    options: Options,
    splitter: Splitter,
    contents: Contents,
    sample: Vec<u8>,
    bytes: u64,
    notices: Vec<String>,
    /// For an excerpt, the fingerprint of the log that it is from.
    pub(crate) origin: Option<u32>,
    /// For an excerpt, how many lines that log has.
    pub(crate) origin_lines: Option<u32>,
}

struct Contents {
    rules: RuleSet,
    carets: Carets,
    painter: Painter,
    store: Store,
    evidence: Evidence,
    hidden: Vec<Range<u32>>,
    has_invalid_bytes: bool,
    /// Scratch space for [`scan::find_feeds_and_colons`].
    offsets: Vec<u32>,
}

impl Options {
    /// For logs that are read beside this one: the same way, but each with an outcome and a title of its own.
    pub fn for_other_logs(&self) -> Self {
        Self { exit_code: None, title: None, ..self.clone() }
    }

    /// What turns a file into the text that a log takes.
    pub fn unpacker(&self, decode: Decode) -> Unpacker {
        Unpacker { encoding: self.encoding.clone(), as_it_came: self.as_it_came, decode, clock: system_clock }
    }
}

impl Log {
    /// An empty log.
    pub fn new(options: Options, rules: &RuleSet) -> Self {
        let splitter = Splitter::new(rules, !options.as_it_came);
        Self {
            options,
            splitter,
            contents: Contents::new(rules),
            sample: Vec::new(),
            bytes: 0,
            notices: Vec::new(),
            origin: None,
            origin_lines: None,
        }
    }

    /// An empty log that must be given the weights of line recovery if it [awaits them](Self::awaits_weights).
    /// In WebAssembly, which has none built in, every log is like this.
    pub fn without_weights(options: Options, rules: &RuleSet) -> Self {
        let mut log = Self::new(options, rules);
        log.splitter.weights = None;
        log
    }

    /// Reads a whole log at once.
    pub fn from_bytes(bytes: &[u8], options: Options, rules: &RuleSet) -> Result<Self, Error> {
        let mut log = Self::new(options, rules);
        log.push(bytes)?;
        log.finish()?;
        Ok(log)
    }

    /// Makes a log of numbered lines, which are in order. The numbers between them are hidden.
    pub(crate) fn of_lines(lines: &[(u32, String)], rules: &RuleSet) -> Self {
        let mut log = Self::new(Options::default(), rules);
        let (contents, first) = (&mut log.contents, lines.first().map_or(1, |&(number, _)| number));
        contents.store.lines_before = first - 1;
        contents.hidden.extend((first > 1).then_some(1..first));
        for (number, text) in lines {
            while contents.store.line_count() + 1 < *number {
                contents.take(Piece::Joined);
            }
            contents.paint(&format!("{text}\n"));
            contents.painter.flush(&mut contents.store);
            contents.index();
        }
        log
    }

    /// Tells this file from others, whatever the rules of the release that reads it.
    pub fn fingerprint(&self) -> u32 {
        let bytes = self.sample.iter().copied().chain(self.bytes.to_le_bytes());
        self.origin
            .unwrap_or_else(|| bytes.fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
    }

    /// The end of a line that has begun and is not among the log's lines yet, as it shows so far.
    pub fn unfinished_line(&self) -> Option<String> {
        const SHOWN_BYTES: usize = 2000;
        let bytes = self.splitter.unfinished();
        let end = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(SHOWN_BYTES)..]);
        let painted = Self::of_lines(&[(1, end.into())], self.rules());
        painted.store().lines(1..u32::MAX).last().map(|line| line.shown().to_owned()).filter(|text| !text.is_empty())
    }

    /// Reads the next chunk. After an error, what was read before stays readable.
    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if self.sample.len() < SAMPLE_BYTES {
            self.sample.extend(bytes.iter().take(SAMPLE_BYTES - self.sample.len()));
            if self.sample.len() == SAMPLE_BYTES && is_binary(&self.sample) {
                return Err(Error::Binary);
            }
        }
        for slice in bytes.chunks(SLICE_BYTES) {
            self.bytes += slice.len() as u64;
            if self.bytes > MAX_BYTES {
                return Err(Error::TooLarge);
            }
            if self.store().packed_bytes() > MAX_PACKED_BYTES {
                return Err(Error::TooLargePacked);
            }
            if (self.bytes - slice.len() as u64) / PROBE_BYTES < self.bytes / PROBE_BYTES {
                self.probe_memory()?;
            }
            if self.line_count() > MAX_LINES {
                return Err(Error::TooManyLines);
            }
            self.splitter.push(slice, &mut |piece| self.contents.take(piece))?;
        }
        Ok(())
    }

    /// Whether the log has turned out to be flattened, and holds its text back for [`Self::take_weights`].
    /// Ask after each chunk. A short log shows this only at its end, so ask once more then, before finishing it.
    pub fn awaits_weights(&mut self, is_at_end: bool) -> bool {
        // Finishing meets the same error again.
        if is_at_end && !is_binary(&self.sample) {
            self.splitter.decide(true, &mut |piece| self.contents.take(piece)).ok();
        }
        self.splitter.awaits_weights()
    }

    /// Gives a log that awaits them the file of weights. If that is missing or of another release, the rules alone
    /// recover the lines, and a notice says so.
    pub fn take_weights(&mut self, file: Option<&[u8]>) {
        if !self.splitter.awaits_weights() {
            return;
        }
        let weights = file.and_then(Weights::of_this_release);
        if weights.is_none() {
            self.add_notice("many lines run together: the weights that recover line breaks could not be loaded".into());
        }
        self.splitter.start_recovery(weights);
    }

    /// Running out would end the program, so reading stops while there is still room to conclude and to show the log.
    fn probe_memory(&self) -> Result<(), Error> {
        const RESERVE_BYTES: usize = 48 << 20;
        let Contents { evidence, store, hidden, .. } = &self.contents;
        let findings = evidence.bytes() + store.palette.bytes() + size_of_val(&hidden[..]);
        if findings > MAX_FINDINGS_BYTES {
            return Err(Error::TooManyFindings);
        }
        let mut room = Vec::<u8>::new();
        room.try_reserve(RESERVE_BYTES + 2 * findings).map_err(|_| Error::OutOfMemory)?;
        std::hint::black_box(room);
        Ok(())
    }

    /// Reads the last line, and refuses a file that held no text.
    pub fn finish(&mut self) -> Result<(), Error> {
        if is_binary(&self.sample) {
            return Err(Error::Binary);
        }
        if self.awaits_weights(true) {
            self.take_weights(None);
        }
        self.splitter.finish(&mut |piece| self.contents.take(piece))?;
        self.contents.painter.flush(&mut self.contents.store);
        self.contents.index();
        match (self.contents.evidence.prefixes.written_lines, self.sample.contains(&0)) {
            (0, true) => Err(Error::Binary),
            (0, false) => Err(Error::Empty),
            _ => Ok(()),
        }
    }

    /// Finishes a log whose reading ended early. If nothing could be read, that reason is also the error.
    pub fn finish_early(&mut self, reason: &str) -> Result<(), String> {
        self.finish().map_err(|_| reason)?;
        self.add_notice(format!("reading stopped after line {}: {reason}", grouped(self.line_count())));
        Ok(())
    }

    /// Notes that some of the input could not be read. Such a log cannot show that its build succeeded.
    pub fn add_notice(&mut self, notice: String) {
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// What could not be read, and why.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// How it is read.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// What it is read with.
    pub fn rules(&self) -> &RuleSet {
        &self.contents.rules
    }

    /// The user's rule that matches a message, and its captures.
    pub(crate) fn match_users_rule<'t>(&self, message: &'t str) -> Option<(Match<'_>, Fields<'t>)> {
        let mut matcher = self.rules().matcher(self.evidence().diagnostics.is_flattened);
        let found = matcher.find_users(message.as_bytes(), |_| true)?;
        Some((found, matcher.fields(found, message.as_bytes())))
    }

    pub(crate) fn evidence(&self) -> &Evidence {
        &self.contents.evidence
    }

    /// The lines themselves.
    pub fn store(&self) -> &Store {
        &self.contents.store
    }

    /// How many lines have been read.
    pub fn line_count(&self) -> u32 {
        self.store().line_count()
    }

    /// How many bytes have been read.
    pub fn size(&self) -> u64 {
        self.bytes
    }

    /// Where the line numbers come from.
    pub fn line_breaks(&self) -> LineBreaks {
        self.splitter.line_breaks()
    }

    /// Whether bytes that are not UTF-8 became replacement marks.
    pub fn has_invalid_bytes(&self) -> bool {
        self.contents.has_invalid_bytes
    }

    /// The lines that were painted over or joined to others, in order.
    pub(crate) fn hidden_lines(&self) -> &[Range<u32>] {
        &self.contents.hidden
    }

    /// The long runs of routine chatter, in order.
    pub(crate) fn noise(&self) -> &[Range<u32>] {
        &self.contents.evidence.noise
    }
}

impl Contents {
    fn new(rules: &RuleSet) -> Self {
        Self {
            rules: rules.clone(),
            carets: Carets::Undecided(0),
            painter: Painter::new(rules),
            store: Store::default(),
            evidence: Evidence::new(rules),
            hidden: Vec::new(),
            has_invalid_bytes: false,
            offsets: Vec::new(),
        }
    }

    fn take(&mut self, piece: Piece) {
        self.evidence.diagnostics.is_flattened |= matches!(piece, Piece::Recovered(_));
        match piece {
            Piece::Lines(bytes) | Piece::Recovered(bytes) => {
                let bytes = self.carets.restore(bytes);
                match simdutf8::basic::from_utf8(&bytes) {
                    Ok(text) => self.paint(text),
                    Err(_) => {
                        self.has_invalid_bytes = true;
                        self.paint(&String::from_utf8_lossy(&bytes));
                    }
                }
            }
            Piece::Joined => {
                self.painter.skip_line(&mut self.store);
                self.index();
            }
        }
    }

    fn paint(&mut self, mut text: &str) {
        while !text.is_empty() {
            text = &text[self.painter.paint(text, &mut self.store)..];
            self.index();
        }
    }

    /// Cuts the newly painted text into lines and analyses each.
    fn index(&mut self) {
        let Self { rules, painter, store, evidence, hidden, offsets, .. } = self;
        if store.block_count() == 0 {
            return;
        }
        let mut number = store.line_count() + 1;
        let (block, _) = store.open_block();
        let mut start = block.indexed_length();
        if start == block.text.len() {
            return;
        }
        // Lines that were taken back onto the screen may come out hidden or not.
        while hidden.pop_if(|last| last.start >= number).is_some() {}
        if let Some(last) = hidden.last_mut() {
            last.end = last.end.min(number);
        }
        offsets.clear();
        scan::find_feeds_and_colons(&block.text, start, offsets);
        painter.asides.sort_by_key(|&(number, _)| number);
        let mut asides = painter.asides.drain(..).peekable();
        let matcher = &mut rules.matcher(evidence.diagnostics.is_flattened);
        for line in offsets.split_inclusive(|&at| block.text[at as usize] == b'\n') {
            let (&end, colons) = line.split_last().expect("a split has no empty parts");
            let text = &block.text[start..end as usize];
            let mut is_hidden = false;
            while let Some((_, aside)) = asides.next_if(|&(line, _)| line <= number) {
                match aside {
                    Aside::Hidden => is_hidden = true,
                    Aside::Marker(marker) => {
                        evidence.take_marker(matcher, number, marker.as_bytes(), !text.trim_ascii().is_empty())
                    }
                }
            }
            let reading = if is_hidden {
                match hidden.last_mut() {
                    Some(last) if last.end == number => last.end += 1,
                    _ => hidden.push(number..number + 1),
                }
                Reading { is_hidden: true, ..Reading::default() }
            } else {
                evidence.take_line(matcher, &PaintedLine { number, text, colons, offset: start })
            };
            block.lines.push(Entry { end, reading });
            (start, number) = (end as usize + 1, number + 1);
        }
    }
}

/// Text may hold NULs where a disk filled up, and the controls that a terminal acts on, but hardly any others.
fn is_binary(sample: &[u8]) -> bool {
    let is_strange = |byte: &&u8| matches!(byte, 0x01..=0x06 | 0x10..=0x1A | 0x1C..=0x1F);
    let strange = sample.iter().filter(is_strange).count();
    sample.starts_with(b"%PDF-") || (strange > 2 && strange * 40 > sample.iter().filter(|&&byte| byte != 0).count())
}
