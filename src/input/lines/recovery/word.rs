//! What is kept of a word: hashes of its text and of its shape.

use super::hints::Hint;

/// Of a longer word, such as a path, only this much of each end is looked at.
const END_BYTES: usize = 16;

/// A word of a flattened log. All digits count as the same, and so do runs of them.
#[derive(Clone, Copy, Default)]
pub struct Word {
    /// Where it starts in the flattened text.
    pub offset: u64,
    pub(super) length: u16,
    pub(super) text: u32,
    /// Its first three bytes.
    pub(super) head: u16,
    /// Its last three bytes.
    pub(super) tail: u16,
    /// Its first and last three runs of one class of character: `Frob-1.2:` has the runs `Aa-0.0:`.
    pub(super) shape: u16,
    /// The classes of its first two runs, from the outside in.
    pub(super) start: [u8; 2],
    /// Those of its last two.
    pub(super) end: [u8; 2],
    /// How many more brackets it opens than it closes.
    pub(super) brackets: i8,
    /// A bit for each kind of quotation mark of which it has an odd number.
    pub(super) quotes: u8,
    pub(super) hint: Hint,
}

/// The signs that are a class each. They follow the three classes of letters and digits.
const SIGNS: &[u8] = b".:,;-/()[]'\"=*+#>|_<{}\\`~^$";
const LOWER: u8 = 0;
const UPPER: u8 = 1;
const DIGIT: u8 = 2;
const OTHER_SIGN: u8 = 3 + SIGNS.len() as u8;
const NOT_ASCII: u8 = OTHER_SIGN + 1;
pub const CLASSES: u32 = NOT_ASCII as u32 + 1;

const DOUBLE_QUOTE: u8 = 1;
const SINGLE_QUOTE: u8 = 2;

#[derive(Clone, Copy)]
struct Character {
    class: u8,
    /// Itself, or 0 for a digit.
    folded: u8,
    brackets: i8,
    quotes: u8,
}

static CHARACTERS: [Character; 256] = {
    let mut table = [Character::of(0); 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = Character::of(byte as u8);
        byte += 1;
    }
    table
};

impl Word {
    /// `text` is not empty.
    pub(super) fn new(offset: u64, text: &[u8], hint: Hint) -> Self {
        let mut ends = [0; 2 * END_BYTES];
        let seen = if text.len() <= ends.len() {
            text
        } else {
            ends[..END_BYTES].copy_from_slice(&text[..END_BYTES]);
            ends[END_BYTES..].copy_from_slice(&text[text.len() - END_BYTES..]);
            &ends
        };
        let (mut hash, mut brackets, mut quotes) = (0u32, 0, 0);
        let (mut runs, mut run_count, mut class) = ([0; 2 * END_BYTES + 1], 0, u8::MAX);
        for &byte in seen {
            let character = CHARACTERS[usize::from(byte)];
            let starts_run = character.class != class;
            class = character.class;
            runs[run_count] = class;
            run_count += usize::from(starts_run);
            let longer = hash.wrapping_mul(33).wrapping_add(character.folded.into());
            hash = if starts_run | (class != DIGIT) { longer } else { hash };
            brackets += character.brackets;
            quotes ^= character.quotes;
        }
        let runs = &runs[..run_count];
        // An apostrophe within a word opens nothing.
        if runs[0] <= UPPER && class <= UPPER {
            quotes &= !SINGLE_QUOTE;
        }
        let (first_runs, last_runs) = three_of_each_end(runs, |class| class + 1);
        let (head, tail) = three_of_each_end(seen, |byte| CHARACTERS[usize::from(byte)].folded);
        Self {
            offset,
            length: text.len().try_into().unwrap_or(u16::MAX),
            text: scramble(hash),
            head: scramble(head) as u16,
            tail: scramble(tail) as u16,
            shape: scramble(pair(first_runs, last_runs)) as u16,
            start: [runs[0], runs[1.min(run_count - 1)]],
            end: [class, runs[run_count.saturating_sub(2)]],
            brackets,
            quotes,
            hint,
        }
    }

    /// Whether a line starts here, where that is beyond doubt.
    pub fn final_answer(&self) -> Option<bool> {
        self.hint.is_final.then_some(self.hint.breaks)
    }

    /// Whether the rules alone start a line here.
    pub fn breaks_by_rules(&self) -> bool {
        self.hint.breaks
    }
}

impl Character {
    const fn of(byte: u8) -> Self {
        let mut sign = 0;
        while sign < SIGNS.len() && SIGNS[sign] != byte {
            sign += 1;
        }
        Self {
            class: match byte {
                b'a'..=b'z' => LOWER,
                b'A'..=b'Z' => UPPER,
                b'0'..=b'9' => DIGIT,
                0x80.. => NOT_ASCII,
                _ => DIGIT + 1 + sign as u8,
            },
            folded: if byte.is_ascii_digit() { b'0' } else { byte },
            brackets: matches!(byte, b'(' | b'[' | b'{') as i8 - matches!(byte, b')' | b']' | b'}') as i8,
            quotes: match byte {
                b'"' => DOUBLE_QUOTE,
                b'\'' | b'`' => SINGLE_QUOTE,
                _ => 0,
            },
        }
    }
}

#[inline(always)]
fn three_of_each_end(bytes: &[u8], map: impl Fn(u8) -> u8) -> (u32, u32) {
    let pack = |three: [u8; 3]| u32::from_le_bytes([map(three[0]), map(three[1]), map(three[2]), 0]);
    let last = bytes.len() - 1;
    (pack([0, 1, 2].map(|at| bytes[at.min(last)])), pack([0, 1, 2].map(|at| bytes[last.saturating_sub(at)])))
}

/// One hash of two values. Its high bits are the good ones.
#[inline(always)]
pub fn pair(first: impl Into<u32>, second: impl Into<u32>) -> u32 {
    (first.into().wrapping_mul(0x85EB_CA6B).rotate_left(13) ^ second.into()).wrapping_mul(0x9E37_79B1)
}

#[inline(always)]
fn scramble(value: u32) -> u32 {
    let product = value.wrapping_mul(0x9E37_79B1);
    product ^ product >> 16
}
