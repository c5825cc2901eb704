//! Reduces a message to its gist, so that messages which say the same can be told from others.
//!
//! Always left out is what differs from run to run: dates, units, hashes, temporary names, the folders of absolute
//! paths, and punctuation.

const MAX_READ_BYTES: usize = 16 << 10;
/// A message's later words tend to be about the one place that it points at.
const MAX_WORDING_WORDS: usize = 8;
const DATE_WORDS: &[u8] = b"MonTueWedThuFriSatSunJanFebMarAprMayJunJulAugSepOctNovDec";

/// How much of a message counts, least first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// Its plain words, which it shares with messages of its kind.
    Wording,
    /// Also its names and files.
    Names,
    /// Also its figures: versions, sizes and exit statuses.
    Figures,
}

/// A hash of the words that are left.
pub fn of(text: &str, keep: Keep) -> u64 {
    let text = &text.as_bytes()[..text.len().min(MAX_READ_BYTES)];
    let (mut hash, mut at, mut follows_figure) = (0u64, 0, false);
    let mut words_kept = 0;
    // While in an absolute path, the hash from before it; each slash goes back to that.
    let (mut before_path, mut in_temporary, mut word_start) = (None, false, 0);
    while let Some(&byte) = text.get(at) {
        let length = text[at..].iter().take_while(|&&byte| IS_WORD[usize::from(byte)]).count();
        if length == 0 {
            match byte {
                b'/' => {
                    let is_absolute = at == word_start || (text[word_start] == b'-' && at - word_start == 2);
                    hash = *before_path.as_ref().unwrap_or(&hash);
                    before_path = before_path.or(is_absolute.then_some(hash));
                    in_temporary = before_path.is_some() && text[..at].ends_with(b"/tmp");
                }
                b' ' | b'\t' | b'"' | b'\'' | b'`' | b'=' | b':' | b',' | b';' | b'(' | b'[' => {
                    (before_path, in_temporary, word_start) = (None, false, at + 1)
                }
                // Curly quotes, arrows and the blocks of progress bars.
                0xE2 => {
                    (before_path, in_temporary, word_start, at) = (None, false, (at + 3).min(text.len() - 1), at + 2)
                }
                _ => {}
            }
            at += 1;
            continue;
        }
        let word = &text[at..at + length];
        let is_figure = word[0].is_ascii_digit();
        let is_kept = match word {
            _ if keep == Keep::Wording => is_plain_word(text, at, length),
            _ if in_temporary || is_random(word, at.checked_sub(1).map(|before| text[before])) => false,
            _ if is_figure => keep == Keep::Figures && (length <= 2 || !is_measure(&text[at..])),
            [_, _, _] if DATE_WORDS.as_chunks::<3>().0.iter().any(|name| name == word) => false,
            _ => !(follows_figure && is_unit(word)),
        };
        if is_kept {
            words_kept += 1;
            hash = mix(hash, word);
        }
        if keep == Keep::Wording && words_kept == MAX_WORDING_WORDS {
            break;
        }
        follows_figure = is_figure || (follows_figure && !is_kept);
        at += length;
    }
    hash
}

/// A hash of all of a text. Like the others, it is the same on every machine.
pub fn exact(text: &str) -> u64 {
    mix(0xCBF2_9CE4_8422_2325, text.as_bytes())
}

fn mix(hash: u64, word: &[u8]) -> u64 {
    word.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)).rotate_left(23)
}

static IS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || (byte >= 0x80 && byte != 0xE2);
        byte += 1;
    }
    table
};

/// Whether the word stands alone, unquoted, and is no name such as `frobCount`.
fn is_plain_word(text: &[u8], start: usize, length: usize) -> bool {
    let (word, rest) = text[start..].split_at(length);
    let next = rest.iter().find(|byte| !b":,.;!".contains(byte));
    (start == 0 || text[start - 1].is_ascii_whitespace())
        && next.is_none_or(u8::is_ascii_whitespace)
        && word[0].is_ascii_alphabetic()
        && word[1..].iter().all(u8::is_ascii_lowercase)
}

/// A long number is a time stamp or a process id, even where figures are kept.
fn is_measure(text: &[u8]) -> bool {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count() > 4
}

/// Whether a word that follows a figure is its unit.
pub fn is_unit(word: &[u8]) -> bool {
    let units: [&[u8]; 24] = [
        b"B", b"k", b"kB", b"KB", b"KiB", b"M", b"MB", b"MiB", b"G", b"GB", b"GiB", b"s", b"ms", b"us", b"m", b"min",
        b"sec", b"secs", b"second", b"seconds", b"minute", b"minutes", b"AM", b"PM",
    ];
    word.len() <= 7 && units.contains(&word)
}

/// Whether a word is a hash, or what `mktemp` makes: letters of both cases and digits in no order.
fn is_random(word: &[u8], before: Option<u8>) -> bool {
    if word.len() < 5 {
        return false;
    }
    let count = |is_counted: fn(&u8) -> bool| word.iter().filter(|byte| is_counted(byte)).count();
    let (digits, capitals) = (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase));
    if digits + capitals == 0 {
        return word.starts_with(b"tmp") && word.len() == 11;
    }
    let is_hex = count(u8::is_ascii_hexdigit) == word.len() && digits < word.len();
    let is_mixed = capitals < word.len() && (capitals > 1 || digits > 0 || !word[0].is_ascii_uppercase());
    let is_suffix =
        matches!(before, Some(b'.' | b'-' | b'_')) && matches!(word.len(), 6 | 8 | 10) && digits < word.len();
    let changes = word.windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    (is_hex && digits > 0)
        || (is_mixed && (is_suffix || word.starts_with(b"tmp") || (word.starts_with(b"cc") && word.len() == 8)))
        || changes >= 4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_differs_from_run_to_run_is_left_out() {
        let same = [
            ("Fetched 998 kB in 0s (4.2 MB/s)", "Fetched 1.1 MB in 2s (560 kB/s)"),
            ("built at Tue Mar  3 10:00:00", "built at Fri Oct 25 09:12:44"),
            ("as -o /tmp/ccAbXkqZ.o", "as -o /tmp/ccq81mZt.o"),
            ("sh -e rpm-tmp.qWbxTz", "sh -e rpm-tmp.4Hf9aa"),
            ("cc -I/build/1st/frob/src -c '/build/1st/a.c'", "cc -I/srv/other/src -c '/srv/a.c'"),
            ("[ 5%] commit 0a1b2c3d pid 17", "[96%] commit ffe9a810 pid 40412"),
            ("████ 10%", "████████ 20%"),
        ];
        for (one, other) in same {
            assert_eq!(of(one, Keep::Names), of(other, Keep::Names), "{one}");
        }
    }

    #[test]
    fn what_a_build_did_differently_is_kept() {
        let different = [
            ("checking for frob... yes", "checking for frob... no"),
            ("cc -c src/a1.c", "cc -c src/a2.c"),
            ("cc -O2", "cc -O3"),
            ("a/x.c", "b/x.c"),
        ];
        for (one, other) in different {
            assert_ne!(of(one, Keep::Names), of(other, Keep::Names), "{one}");
        }
        assert_ne!(of("exit status 1", Keep::Figures), of("exit status 2", Keep::Figures));
    }
}
