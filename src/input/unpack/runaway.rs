//! Stops a small file that keeps unpacking.
//!
//! Neither its ratio nor its size tells it from a log: a test that loops packs as well, and some text takes a hundred
//! times longer to read than other. So what swells is given a time.

use std::cell::RefCell;
use std::io::{self, Read};
use std::rc::Rc;
use std::time::Duration;

use super::storage::Stream;
use crate::error::{Error, MAX_SWELLING_TIME, SWELLING_RATIO};

/// This much is read in any case, so that there is something to show.
const FREE_BYTES: u64 = 1 << 20;
/// No piece takes longer to read. The program was suspended.
const MAX_PIECE_TIME: Duration = Duration::from_secs(1);

/// The time since any fixed moment.
pub type Clock = fn() -> Duration;

/// What unpacking has come to, through all layers. The members of an archive start from that of the archive.
#[derive(Clone, Copy)]
pub struct Swelling {
    ratio: f64,
    time: Duration,
}

/// Compares what goes into the decoders with what comes out of them.
#[derive(Clone)]
pub struct Watch(Rc<RefCell<Gauge>>);

struct Gauge {
    clock: Clock,
    last_look: Duration,
    so_far: Swelling,
    bytes_in: u64,
    bytes_out: u64,
}

struct Input(Stream, Watch);
struct Output(Stream, Watch);

impl Default for Swelling {
    fn default() -> Self {
        Self { ratio: 1.0, time: Duration::ZERO }
    }
}

impl Watch {
    pub fn new(clock: Clock, so_far: Swelling) -> Self {
        Self(Rc::new(Gauge { clock, last_look: clock(), so_far, bytes_in: 0, bytes_out: 0 }.into()))
    }

    pub fn input(&self, packed: Stream) -> Stream {
        Box::new(Input(packed, self.clone()))
    }

    /// The stream may end in [`Error::Runaway`].
    pub fn output(&self, unpacked: Stream) -> Stream {
        Box::new(Output(unpacked, self.clone()))
    }

    pub fn swelling(&self) -> Swelling {
        let Gauge { so_far, bytes_in, bytes_out, .. } = *self.0.borrow();
        Swelling { ratio: so_far.ratio * bytes_out as f64 / bytes_in.max(1) as f64, ..so_far }
    }
}

impl Gauge {
    fn count_time(&mut self) {
        let before = std::mem::replace(&mut self.last_look, (self.clock)());
        self.so_far.time += self.last_look.saturating_sub(before).min(MAX_PIECE_TIME);
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(stream, Watch(gauge)) = self;
        let mut gauge = gauge.borrow_mut();
        gauge.count_time();
        let length = stream.read(buffer)?;
        gauge.bytes_in += length as u64;
        // A pipe may be slow, so the wait does not count.
        gauge.last_look = (gauge.clock)();
        Ok(length)
    }
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(stream, watch) = self;
        watch.0.borrow_mut().count_time();
        let Swelling { ratio, time } = watch.swelling();
        if ratio > SWELLING_RATIO && time > MAX_SWELLING_TIME && watch.0.borrow().bytes_out > FREE_BYTES {
            return Err(io::Error::other(Error::Runaway));
        }
        let length = stream.read(buffer)?;
        watch.0.borrow_mut().bytes_out += length as u64;
        Ok(length)
    }
}
