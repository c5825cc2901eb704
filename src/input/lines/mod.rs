//! Cuts a stream of bytes into whole lines, restoring the line breaks of a log that has none to go by.

mod carets;
mod continued;
mod layout;
pub mod recovery;
mod squeeze;

pub use carets::Carets;
use continued::Joiner;
pub use layout::LineBreaks;
use memchr::{memchr, memrchr};
use recovery::{Recovery, Weights};
use squeeze::Squeezer;

use crate::error::{Error, MAX_LINE_BYTES};
use crate::rules::RuleSet;

/// What the splitter hands on.
pub enum Piece<'a> {
    /// One or more lines, each with its line feed.
    Lines(&'a [u8]),
    /// The same, from a log that lost its white space.
    Recovered(&'a [u8]),
    /// A line whose text was joined to an earlier one.
    Joined,
}

/// Gives the same lines wherever the stream is cut.
pub struct Splitter {
    rules: RuleSet,
    /// Bytes that have not been handed on.
    pending: Vec<u8>,
    mode: Mode,
    may_recover: bool,
    /// The file of weights, where the program has it built in.
    pub weights: Option<&'static [u8]>,
}

enum Mode {
    /// This many lines of what may be a pasted heading have passed.
    Undecided(usize),
    Feeds,
    Returns {
        follows_return: bool,
        /// What stood for the line feed after each carriage return.
        feed: u8,
    },
    /// The log is flattened, and all of it is held until the weights come.
    AwaitingWeights,
    Flattened {
        recovery: Box<Recovery>,
        squeezer: Option<Squeezer>,
    },
    Continued(Joiner),
}

impl Splitter {
    pub fn new(rules: &RuleSet, may_recover: bool) -> Self {
        let weights = recovery::BUILT_IN_WEIGHTS;
        Self { rules: rules.clone(), pending: Vec::new(), mode: Mode::Undecided(0), may_recover, weights }
    }

    pub fn awaits_weights(&self) -> bool {
        matches!(self.mode, Mode::AwaitingWeights)
    }

    /// Starts on a log that awaits the weights. What is held is handed on with the next bytes, or at the end.
    pub fn start_recovery(&mut self, weights: Option<Weights>) {
        let mut squeezer = layout::kept_its_white_space(&self.pending).then(Squeezer::default);
        if let Some(squeezer) = &mut squeezer {
            squeezer.append(&std::mem::take(&mut self.pending), &mut self.pending);
        }
        self.mode = Mode::Flattened { recovery: Box::new(Recovery::new(weights)), squeezer };
    }

    pub fn line_breaks(&self) -> LineBreaks {
        match self.mode {
            Mode::AwaitingWeights | Mode::Flattened { .. } => LineBreaks::Recovered,
            Mode::Returns { .. } => LineBreaks::Returns,
            _ => LineBreaks::Feeds,
        }
    }

    pub fn push(&mut self, bytes: &[u8], sink: &mut dyn FnMut(Piece)) -> Result<(), Error> {
        match &mut self.mode {
            Mode::Undecided(_) => {
                self.pending.extend_from_slice(bytes);
                if self.pending.len() >= layout::WINDOW || memchr(b'\n', bytes).is_some() {
                    self.decide(false, sink)?;
                }
            }
            Mode::AwaitingWeights => self.pending.extend_from_slice(bytes),
            Mode::Feeds => cut(&mut self.pending, bytes, &mut |lines| sink(Piece::Lines(lines))),
            Mode::Returns { follows_return, feed } => {
                let fed = returns_as_feeds(bytes, follows_return, *feed);
                cut(&mut self.pending, &fed, &mut |lines| sink(Piece::Lines(lines)))
            }
            Mode::Flattened { recovery, squeezer } => {
                match squeezer {
                    Some(squeezer) => squeezer.append(bytes, &mut self.pending),
                    None => self.pending.extend_from_slice(bytes),
                }
                let whole = recovery.restore(&self.rules, &mut self.pending, false);
                if whole > 0 {
                    sink(Piece::Recovered(&self.pending[..whole]));
                    self.pending.drain(..whole);
                }
            }
            Mode::Continued(joiner) => {
                cut(&mut self.pending, bytes, &mut |lines| joiner.push(&self.rules, lines, sink))
            }
        }
        if self.pending.len() > MAX_LINE_BYTES { Err(Error::LineTooLong) } else { Ok(()) }
    }

    /// The last line so far, if no line feed has ended it.
    pub fn unfinished(&self) -> &[u8] {
        if matches!(self.mode, Mode::Feeds | Mode::Undecided(_)) { &self.pending } else { &[] }
    }

    /// Hands on what is left, whether or not it ends in a line feed.
    pub fn finish(&mut self, sink: &mut dyn FnMut(Piece)) -> Result<(), Error> {
        self.decide(true, sink)?;
        let mut rest = std::mem::take(&mut self.pending);
        if rest.last().is_some_and(|&last| last != b'\n') {
            rest.push(b'\n');
        }
        match &mut self.mode {
            Mode::Flattened { recovery, .. } => {
                recovery.restore(&self.rules, &mut rest, true);
                sink(Piece::Recovered(&rest));
            }
            Mode::Continued(joiner) => {
                joiner.push(&self.rules, &rest, sink);
                joiner.flush(sink);
            }
            _ => sink(Piece::Lines(&rest)),
        }
        Ok(())
    }

    /// Tells how the lines end, if the bytes so far show it.
    #[cold]
    #[inline(never)]
    pub fn decide(&mut self, is_complete: bool, sink: &mut dyn FnMut(Piece)) -> Result<(), Error> {
        while let Mode::Undecided(passed) = self.mode {
            let mode = match layout::judge(&self.rules, &self.pending, is_complete, self.may_recover, passed == 0) {
                layout::Finding::Wait => return Ok(()),
                layout::Finding::Ordinary(_) if self.rules.stream_label(&self.pending).is_some() => {
                    Mode::Continued(Joiner::default())
                }
                layout::Finding::Ordinary(length) if passed < layout::MAX_HEADING_LINES => {
                    sink(Piece::Lines(&self.pending[..length]));
                    self.pending.drain(..length);
                    self.mode = Mode::Undecided(passed + 1);
                    continue;
                }
                layout::Finding::Is(LineBreaks::Recovered) => {
                    self.mode = Mode::AwaitingWeights;
                    if let Some(weights) = self.weights {
                        self.start_recovery(Weights::of_this_release(weights));
                    }
                    return self.push(&[], sink);
                }
                layout::Finding::Is(LineBreaks::Returns) => {
                    Mode::Returns { follows_return: false, feed: layout::feed_after_returns(&self.pending) }
                }
                layout::Finding::Is(LineBreaks::Feeds) | layout::Finding::Ordinary(_) => Mode::Feeds,
            };
            self.mode = mode;
            let held = std::mem::take(&mut self.pending);
            self.push(&held, sink)?;
        }
        Ok(())
    }
}

#[inline(never)]
fn returns_as_feeds(bytes: &[u8], follows_return: &mut bool, feed: u8) -> Vec<u8> {
    let mut fed = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        if !(*follows_return && (byte == b'\n' || byte == feed)) {
            fed.push(if byte == b'\r' { b'\n' } else { byte });
        }
        *follows_return = byte == b'\r';
    }
    fed
}

/// Hands on the lines that `bytes` completes, without copying more than the one that was cut.
fn cut(pending: &mut Vec<u8>, mut bytes: &[u8], emit: &mut dyn FnMut(&[u8])) {
    if !pending.is_empty()
        && let Some(first) = memchr(b'\n', bytes)
    {
        pending.extend_from_slice(&bytes[..=first]);
        emit(pending);
        pending.clear();
        pending.shrink_to(layout::WINDOW);
        bytes = &bytes[first + 1..];
    }
    let whole = memrchr(b'\n', bytes).map_or(0, |last| last + 1);
    if whole > 0 {
        emit(&bytes[..whole]);
    }
    pending.extend_from_slice(&bytes[whole..]);
}
