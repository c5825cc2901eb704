//! Stops a small file that keeps unpacking.
//!
//! Neither its ratio nor its size tells it from a log: a test that loops packs as well, and some text takes a hundred
//! times longer to read than other. So what swells is given a time.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;
use std::time::Duration;

use super::storage::Stream;
use crate::error::{Error, MAX_SWELLING_TIME, SWELLING_RATIO};

/// A decoder's buffer is filled this much at a time, so that what it has taken is near to what it has used.
const SIP_BYTES: usize = 16 << 10;

/// The time since any fixed moment.
pub type Clock = fn() -> Duration;

#[derive(Clone, Copy, Default)]
struct Intake {
    bytes: u64,
    /// A pipe may be slow.
    waited: Duration,
}

struct Packed {
    stream: Stream,
    clock: Clock,
    intake: Rc<Cell<Intake>>,
}

struct Unpacked {
    stream: Stream,
    clock: Clock,
    intake: Rc<Cell<Intake>>,
    bytes: u64,
    started: Duration,
}

/// What `decoder` makes of `packed`, up to [`Error::Runaway`].
pub fn watched(decoder: fn(Stream) -> Stream, packed: Stream, clock: Clock) -> Stream {
    let (intake, started) = (Rc::default(), clock());
    let stream = decoder(Box::new(Packed { stream: packed, clock, intake: Rc::clone(&intake) }));
    Box::new(Unpacked { stream, clock, intake, bytes: 0, started })
}

impl Read for Packed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (asked, room) = ((self.clock)(), buffer.len().min(SIP_BYTES));
        let length = self.stream.read(&mut buffer[..room])?;
        let wait = (self.clock)().saturating_sub(asked);
        self.intake.update(|so_far| Intake { bytes: so_far.bytes + length as u64, waited: so_far.waited + wait });
        Ok(length)
    }
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Intake { bytes: packed_bytes, waited } = self.intake.get();
        let swells = self.bytes > SWELLING_RATIO * packed_bytes.max(SIP_BYTES as u64);
        if swells && (self.clock)() > self.started + waited + MAX_SWELLING_TIME {
            return Err(io::Error::other(Error::Runaway));
        }
        let length = self.stream.read(buffer)?;
        self.bytes += length as u64;
        Ok(length)
    }
}
