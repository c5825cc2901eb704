//! Whether two settings are the same, and how two versions stand to each other.

use std::cmp::Ordering;

use super::words::tokens;
use crate::formats::inventory::SCRATCH_FOLDERS;
use crate::gist::{self, Keep};

/// A number of this many digits is a time stamp or a job's id. A date has one fewer, and is often a version.
const STAMP_DIGITS: usize = 9;
/// A folder that is named by a number of this many digits belongs to one process or job.
const FOLDER_ID_DIGITS: usize = 5;
const MIN_HASH_CHARS: usize = 32;

/// Whether two values differ at most in what each run makes up. Figures and folders count, as they tell tools apart.
pub fn is_same_setting(one: &str, other: &str) -> bool {
    if one == other {
        return true;
    }
    let (one, other) = (lasting_part(one), lasting_part(other));
    let (one, other) = (tokens(&one), tokens(&other));
    let is_same = |at: usize| one[at] == other[at] || are_made_up(one[at], other[at], one[..at].last().unwrap_or(&""));
    one.len() == other.len() && (0..one.len()).all(is_same)
}

/// A value without the paths into scratch folders, and without long hashes.
fn lasting_part(value: &str) -> String {
    let is_hash =
        |name: &&str| name.len() >= MIN_HASH_CHARS && name.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let mut kept = String::new();
    for word in value.split_inclusive([' ', ':', '=', ',', ';']) {
        let path =
            word.find('/').filter(|&at| at == 0 || word.starts_with(['-', '"', '\''])).map(|at| word.split_at(at));
        match path {
            Some((flag, path)) if SCRATCH_FOLDERS.iter().any(|folder| path.starts_with(folder)) => kept += flag,
            _ => kept.extend(word.split('/').filter(|name| !is_hash(name)).flat_map(|name| [name, "/"])),
        }
    }
    kept
}

/// Whether two tokens, which follow the same `sign`, are stamps, hashes or temporary names.
fn are_made_up(one: &str, other: &str, sign: &str) -> bool {
    if [one, other].iter().all(|token| token.bytes().all(|byte| byte.is_ascii_digit())) {
        return one.len().min(other.len()) >= if sign == "/" { FOLDER_ID_DIGITS } else { STAMP_DIGITS };
    }
    // `-python38` looks as random as a temporary name, but two of those have little in common.
    let alike = one.bytes().zip(other.bytes()).filter(|(one, other)| one == other).count();
    let is_random = |token: &str| token.len() > 4 && gist::of(&format!("{sign}{token}"), Keep::Figures) == 0;
    one.len() == other.len() && alike * 2 < one.len() && (is_random(one) || is_random(other))
}

/// How many tokens two versions share at their start: the fewer, the larger the step.
pub fn shared_start(one: &str, other: &str) -> usize {
    let [one, other] = [one, other].map(|version| tokens(version.split_once(':').map_or(version, |(_, rest)| rest)));
    one.iter().zip(&other).take_while(|(one, other)| one == other).count()
}

/// As dpkg and rpm order versions: by epoch, then runs of digits as numbers, with `~` before anything.
pub fn version_order(one: &str, other: &str) -> Ordering {
    let key = |version: &str| {
        let (epoch, rest) = version.split_once(':').unwrap_or(("0", version));
        let runs = rest.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        let weight = |run: &[u8]| match run {
            b"~" => (0, 0),
            b"-" => (2, 0),
            [letter] if letter.is_ascii_alphabetic() => (3, u128::from(*letter)),
            [sign] if !sign.is_ascii_digit() => (4, u128::from(*sign)),
            digits => (
                5,
                digits
                    .iter()
                    .fold(0u128, |number, digit| number.saturating_mul(10).saturating_add(u128::from(digit - b'0'))),
            ),
        };
        (epoch.parse::<u32>().unwrap_or(0), runs.map(weight).chain([(1, 0)]).collect::<Vec<_>>())
    };
    key(one).cmp(&key(other))
}

#[test]
fn versions_are_ordered_as_packagers_do() {
    let ascending = ["1.2~rc1-1", "1.2-1", "1.2-1+b1", "1.2.1-1", "1.10-1", "1:0.9-1"];
    assert!(ascending.windows(2).all(|pair| version_order(pair[0], pair[1]).is_lt()));
}
