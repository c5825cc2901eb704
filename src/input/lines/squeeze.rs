//! For a flattened log that kept its runs of white space, which recovery does not expect.

/// Turns each run of spaces and tabs into one space, wherever the stream is cut.
#[derive(Default)]
pub struct Squeezer {
    follows_word: bool,
}

impl Squeezer {
    pub fn append(&mut self, bytes: &[u8], text: &mut Vec<u8>) {
        for &byte in bytes {
            let is_blank = matches!(byte, b' ' | b'\t' | b'\r');
            if !is_blank {
                text.push(byte);
            } else if self.follows_word {
                text.push(b' ');
            }
            self.follows_word = !is_blank && byte != b'\n';
        }
    }
}
