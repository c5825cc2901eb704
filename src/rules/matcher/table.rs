//! The states of an automaton that are known so far, and the walk along them.

/// A state's index, with `SPECIAL` added if there is more to do than to go on.
pub type State = u16;
pub const SPECIAL: State = 0x8000;
pub const DEAD: State = SPECIAL | 0x7FFE;
pub const UNKNOWN: State = SPECIAL | 0x7FFF;
pub const START: State = 0;

const STRIDE_BYTES: usize = size_of::<u64>();
const STRIDE_SLOTS: usize = 4096;

pub struct Table {
    /// By state, then by byte.
    pub next: Vec<[State; 256]>,
    /// Each step must wait for the one before, but logs repeat their words. So where a stride led is remembered.
    strides: Box<[Stride; STRIDE_SLOTS]>,
}

#[derive(Clone, Copy)]
struct Stride {
    bytes: u64,
    from: State,
    /// The last state that is not special, after `length` bytes.
    to: State,
    length: u16,
    /// The special state that the next byte leads to, if the stride was cut short.
    special: State,
}

impl Default for Table {
    fn default() -> Self {
        let unused = Stride { bytes: 0, from: UNKNOWN, to: UNKNOWN, length: 0, special: UNKNOWN };
        Self { next: Vec::new(), strides: Box::new([unused; _]) }
    }
}

impl Table {
    /// Goes on from `state` at `at` up to a special state or the end. Returns the state before that, that state, and where.
    #[inline(always)]
    pub fn walk(&mut self, text: &[u8], mut state: State, mut at: usize) -> (State, State, usize) {
        while let Some(bytes) = text[at..].first_chunk() {
            let Stride { to, length, special, .. } = self.stride(state, bytes);
            if usize::from(length) < STRIDE_BYTES {
                return (to, special, at + usize::from(length));
            }
            at += STRIDE_BYTES;
            // Along a path or a hash the state stays the same, and no step needs to wait.
            if to == state {
                let row = &self.next[usize::from(state)];
                while at < text.len() && row[usize::from(text[at])] == state {
                    at += 1;
                }
            }
            state = to;
        }
        let (to, special, length) = self.step_along(state, &text[at..]);
        (to, special, at + length)
    }

    #[inline(always)]
    fn stride(&mut self, from: State, text: &[u8; STRIDE_BYTES]) -> Stride {
        let bytes = u64::from_le_bytes(*text);
        let hash = bytes.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - STRIDE_SLOTS.ilog2());
        let slot = (hash as usize ^ usize::from(from)) % STRIDE_SLOTS;
        if self.strides[slot].bytes == bytes && self.strides[slot].from == from {
            return self.strides[slot];
        }
        let (to, special, length) = self.step_along(from, text);
        let stride = Stride { bytes, from, to, length: length as u16, special };
        if length == STRIDE_BYTES || special != UNKNOWN {
            self.strides[slot] = stride;
        }
        stride
    }

    #[inline(always)]
    fn step_along(&self, mut state: State, text: &[u8]) -> (State, State, usize) {
        for (at, &byte) in text.iter().enumerate() {
            let next = self.next[usize::from(state)][usize::from(byte)];
            if next >= SPECIAL {
                return (state, next, at);
            }
            state = next;
        }
        (state, UNKNOWN, text.len())
    }
}
