//! Time prefixes, and the dates and durations that build systems print.

use std::ops::Range;
use std::time::UNIX_EPOCH;

use humantime::parse_rfc3339_weak;
use time::OffsetDateTime;
use time::format_description::well_known::{Rfc2822, Rfc3339};
use wide::u8x16;

pub const DAY_MILLIS: i64 = 24 * 60 * 60 * 1000;

/// A time at the start of a line.
pub struct TimePrefix {
    pub length: usize,
    pub shape: Shape,
    time: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// `[   12s] `, since the build began.
    Elapsed,
    /// `2026-03-03T10:00:00.1234567Z ` or `[task 2026-03-03T10:00:00.123Z] `, from a CI service.
    Service,
    /// `[10:00:00]W:` and a tab: the hour, and a letter for the severity.
    Flagged,
    /// `2026-03-03 10:00:00 `, which any program may print.
    Date,
    /// `10:00:00 `, `[10:00:00] `, `9:00:00 AM: ` or `Mar  3 10:00:00 `, which any program may print. Only the time of
    /// day is read.
    Hour,
}

impl Shape {
    /// Whether one line of this shape shows that a wrapper stamps every line.
    pub fn is_certain(self) -> bool {
        matches!(self, Self::Elapsed | Self::Service | Self::Flagged)
    }
}

/// Finds the time prefix of `line`. It is ASCII and shorter than 128 bytes.
#[inline(always)]
pub fn find(line: &[u8]) -> Option<TimePrefix> {
    let prefix = match line {
        // Counters such as `[3/80]` fill whole logs, and are told from a time at a glance.
        [b'[', _, b'/', ..] | [b'[', _, _, b'/', ..] | [b'[', _, _, _, b'/' | b'%', ..] => None,
        [b'[', ..] => bracketed(line),
        [b'0'..=b'9', b':', ..]
        | [b'0'..=b'9', _, b':' | b'-' | b'/' | b'.', ..]
        | [b'0'..=b'9', _, _, _, b'-' | b'/', ..] => bare(line),
        [b'A'..=b'Z', _, _, b' ' | b',', b' ' | b'0'..=b'9', ..] => time_of_day(line),
        _ => None,
    };
    prefix.filter(|prefix| prefix.length < 128)
}

fn bracketed(line: &[u8]) -> Option<TimePrefix> {
    let start = 1 + count(&line[1..], |byte| byte == b' ');
    let digits = start + count(&line[start..], |byte| byte.is_ascii_digit());
    if digits > start && line[digits..].starts_with(b"s]") {
        return Some(TimePrefix { length: past_space(line, digits + 2)?, shape: Shape::Elapsed, time: start..digits });
    }
    if let Some(end) = hour(line, 1).filter(|&end| line.get(end) == Some(&b']')) {
        return Some(match line[end + 1..] {
            [b' ' | b'W' | b'E' | b'F' | b'i', b':', ..] | [b':', ..] => {
                let colon = end + 1 + usize::from(line[end + 1] != b':');
                let length = colon + 1 + count(&line[colon + 1..], |byte| byte == b'\t');
                TimePrefix { length: past_space(line, length).unwrap_or(length), shape: Shape::Flagged, time: 1..end }
            }
            _ => TimePrefix { length: past_space(line, end + 1)?, shape: Shape::Hour, time: 1..end },
        });
    }
    if let Some(time) = local_time(line, 1) {
        let close = past_zone(line, time.end);
        let length = past_space(line, close + 1).filter(|_| line.get(close) == Some(&b']'))?;
        return Some(TimePrefix { length, shape: Shape::Hour, time });
    }
    // The name of who speaks may come first.
    let speaker = count(&line[1..], |byte| byte.is_ascii_lowercase());
    let start = if speaker > 0 { past_space(line, 1 + speaker)? } else { 1 };
    let end = date(line, start)?;
    let (shape, close) =
        if line.get(end) == Some(&b'Z') { (Shape::Service, end + 1) } else { (Shape::Date, past_zone(line, end)) };
    (line.get(close) == Some(&b']')).then_some(TimePrefix {
        length: past_space(line, close + 1)?,
        shape,
        time: start..end,
    })
}

fn bare(line: &[u8]) -> Option<TimePrefix> {
    let Some(end) = date(line, 0) else { return time_of_day(line) };
    let (shape, length) = if line.get(end) == Some(&b'Z') {
        let is_precise = end >= "2026-03-03T10:00:00.123456".len();
        (if is_precise { Shape::Service } else { Shape::Date }, past_space(line, end + 1)?)
    } else if fits(line, end, b" +9999 ") || fits(line, end, b" -9999 ") {
        // As in syslog, the host's name follows the zone.
        let zone = end + 7;
        let host = zone + count(&line[zone..], |byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte));
        (Shape::Date, (line.get(host) == Some(&b':')).then(|| past_space(line, host + 1)).flatten().unwrap_or(zone))
    } else {
        (Shape::Date, past_separator(line, past_zone(line, end))?)
    };
    Some(TimePrefix { length, shape, time: 0..end })
}

fn time_of_day(line: &[u8]) -> Option<TimePrefix> {
    let time = local_time(line, 0)?;
    Some(TimePrefix { length: past_separator(line, past_zone(line, time.end))?, shape: Shape::Hour, time })
}

/// A time of day with its `AM` or `PM`, after any date that does not start with the year.
fn local_time(line: &[u8], at: usize) -> Option<Range<usize>> {
    const DATES: &[&[u8]] =
        &[b"", b"Aaa _9 ", b"Aaa 99, 9999 ", b"Aaa, 99 Aaa 9999 ", b"99-Aaa-9999 ", b"99/99/9999 ", b"99.99.9999 "];
    let is_date = |shape: &[u8]| {
        let fits = |(byte, wanted): (&u8, &u8)| match wanted {
            b'A' => byte.is_ascii_uppercase(),
            b'a' => byte.is_ascii_lowercase(),
            b'9' => byte.is_ascii_digit(),
            b'_' => byte.is_ascii_digit() || *byte == b' ',
            _ => byte == wanted,
        };
        line.len() > at + shape.len() && line[at..].iter().zip(shape).all(fits)
    };
    DATES.iter().filter(|shape| is_date(shape)).find_map(|shape| {
        let start = at + shape.len();
        let is_half_day = |end: usize| fits(line, end, b" AM") || fits(line, end, b" PM");
        match hour(line, start) {
            Some(end) if !is_half_day(end) => Some(start..end),
            end => {
                let end = end.or(fits(line, start, b"9:99:99").then_some(start + 7))?;
                is_half_day(end).then_some(start..end + " AM".len())
            }
        }
    })
}

fn past_zone(line: &[u8], at: usize) -> usize {
    let name = match &line[at..] {
        [b'+' | b'-', ..] if fits(line, at + 1, b"99:99") => return at + 6,
        [b'+' | b'-', ..] if fits(line, at + 1, b"9999") => return at + 5,
        [b' ', rest @ ..] => &rest[..count(rest, |byte| byte.is_ascii_alphanumeric())],
        _ => return at,
    };
    let is_zone = matches!(name, b"UTC" | b"GMT" | b"CET" | b"CEST" | [b'A'..=b'Z', b'S' | b'D', b'T']);
    if is_zone { at + 1 + name.len() } else { at }
}

fn past_separator(line: &[u8], at: usize) -> Option<usize> {
    match line[at..] {
        [b' ', b'-', b' ', ..] => Some(at + 3),
        [b':', ..] => past_space(line, at + 1),
        _ => past_space(line, at),
    }
}

fn date(line: &[u8], at: usize) -> Option<usize> {
    let is_day = fits(line, at, b"9999-99-99") || fits(line, at, b"9999/99/99");
    (is_day && matches!(line.get(at + 10), Some(b'T' | b' '))).then(|| hour(line, at + 11))?
}

fn hour(line: &[u8], at: usize) -> Option<usize> {
    fits(line, at, b"99:99:99").then(|| match &line[at + 8..] {
        [b'.' | b',', b'0'..=b'9', rest @ ..] => at + 10 + count(rest, |byte| byte.is_ascii_digit()),
        _ => at + 8,
    })
}

/// Whether the text at `at` is `shape`, in which a 9 stands for any digit.
#[inline(always)]
fn fits<const N: usize>(line: &[u8], at: usize, shape: &[u8; N]) -> bool {
    // Most lines of some logs come here, so all bytes are checked at once.
    let vector = |bytes: &[u8; N]| {
        let mut padded = [0; 16];
        padded[..N].copy_from_slice(bytes);
        u8x16::from_array(padded)
    };
    line.get(at..).and_then(<[u8]>::first_chunk).is_some_and(|text| {
        let leeway = vector(shape).simd_eq(u8x16::splat(b'9')) & u8x16::splat(9);
        let distance = vector(shape) - vector(text);
        distance.min(leeway).simd_eq(distance).all()
    })
}

fn count(text: &[u8], is_counted: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| is_counted(byte)).count()
}

/// A prefix ends with a space, or with the line.
fn past_space(line: &[u8], at: usize) -> Option<usize> {
    match line.get(at) {
        Some(b' ' | b'\t') => Some(at + 1),
        None | Some(b'\n' | b'\r') => Some(at),
        Some(_) => None,
    }
}

/// The time in a line's margin, in milliseconds from a start that the log's shape of prefix decides.
pub fn margin_millis<'a>(margin: &'a str) -> Option<i64> {
    // Columns may come before the time.
    let found = |margin: &'a str| Some((margin, find(margin.as_bytes())?));
    let (margin, prefix) = found(margin).or_else(|| found(margin.rsplit('\t').next()?))?;
    let time = &margin[prefix.time];
    match prefix.shape {
        Shape::Elapsed => time.parse::<i64>().ok()?.checked_mul(1000),
        Shape::Hour | Shape::Flagged => time_of_day_millis(time),
        Shape::Service | Shape::Date => date_millis(time),
    }
}

fn time_of_day_millis(time: &str) -> Option<i64> {
    const NOON: i64 = DAY_MILLIS / 2;
    let (time, half) = time.split_once(' ').unwrap_or((time, ""));
    let millis = date_millis(&format!("1970-01-01 {time:0>8}"))?;
    Some(match half {
        "AM" => millis % NOON,
        "PM" => millis % NOON + NOON,
        _ => millis,
    })
}

fn date_millis(date: &str) -> Option<i64> {
    let respelled = || parse_rfc3339_weak(&date.replace('/', "-").replace(',', ".")).ok();
    let date = parse_rfc3339_weak(date).ok().or_else(respelled)?;
    date.duration_since(UNIX_EPOCH).ok()?.as_millis().try_into().ok()
}

/// Reads a moment given in seconds since 1970, or as in RFC 3339 or RFC 2822.
pub fn moment_millis(text: &str) -> Option<i64> {
    let moment = match text.parse() {
        Ok(seconds) => OffsetDateTime::from_unix_timestamp(seconds).ok(),
        Err(_) => OffsetDateTime::parse(text, &Rfc3339).or_else(|_| OffsetDateTime::parse(text, &Rfc2822)).ok(),
    };
    moment.map(|moment| moment.unix_timestamp() * 1000 + i64::from(moment.millisecond()))
}

/// Reads a duration such as `1.5s`, `3 minutes 2 seconds` or `00:05:00`.
pub fn duration_millis(text: &str) -> Option<i64> {
    let spelled = match text.split(':').collect::<Vec<_>>()[..] {
        [hours, minutes, seconds] => format!("{hours}h {minutes}m {seconds}s"),
        _ => text.into(),
    };
    humantime::parse_duration(&spelled).ok()?.as_millis().try_into().ok()
}

#[cfg(test)]
#[test]
fn reads_each_way_of_writing_a_time() {
    const MARCH_3: i64 = 1_772_496_000_000;
    assert_eq!(margin_millis("[10:00:01,5] "), Some(36_001_500));
    assert_eq!(margin_millis("2026/03/03 00:00:01 "), Some(MARCH_3 + 1000));
    assert_eq!(margin_millis("2026-03-03T00:00:00.1234567Z "), Some(MARCH_3 + 123));
    for margin in [
        "1:00:02 PM: ",
        "[01:00:02 PM] ",
        "Mar  3 13:00:02 ",
        "Tue, 03 Mar 2026 13:00:02 GMT ",
        "03-Mar-2026 13:00:02\t",
    ] {
        assert_eq!(find(margin.as_bytes()).map(|prefix| prefix.length), Some(margin.len()), "{margin}");
        assert_eq!(margin_millis(margin), Some(46_802_000), "{margin}");
    }
    assert_eq!(margin_millis("12:00:02 AM: "), Some(2000));
    assert_eq!(margin_millis("2026-03-03T00:00:01+01:00 "), Some(MARCH_3 + 1000));
    assert_eq!(margin_millis("25:61:00 "), None);
    for moment in ["1772496000", "2026-03-03T00:00:00Z", "2026-03-03T01:00:00+01:00", "Tue, 03 Mar 2026 00:00:00 +0000"]
    {
        assert_eq!(moment_millis(moment), Some(MARCH_3), "{moment}");
    }
    assert_eq!(["1.5s", "3 minutes 2 seconds", "26:05:00"].map(duration_millis), [1500, 182_000, 93_900_000].map(Some));
}
