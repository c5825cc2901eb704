//! The first lines of a file, roughly as they will show, without any rules.

use super::terminal::without_escapes;
use super::unpack::Container;

/// More than a wide screen shows.
const MAX_LINE_BYTES: usize = 2000;

/// Up to `count` whole lines from the first bytes of a file. There are none unless it is plain UTF-8.
pub fn first_lines(start: &[u8], count: usize) -> Vec<String> {
    let text = start.utf8_chunks().next().filter(|_| Container::of(start).is_none()).map_or("", |chunk| chunk.valid());
    let lines = text.split_inclusive('\n').take_while(|line| line.ends_with('\n')).take(count);
    lines.map(|line| without_escapes(&line[..line.floor_char_boundary(MAX_LINE_BYTES)])).collect()
}

#[cfg(test)]
#[test]
fn shows_whole_lines_of_plain_text_alone() {
    let start = b"\x1b_bk;t=1\x07\x1b[31mred\x1b[0m\r\n10%\r100%\n\x07\x1b\nsecond\ncut of";
    assert_eq!(first_lines(start, 9), ["red", "100%", "", "second"]);
    assert_eq!(first_lines(start, 1), ["red"]);
    assert_eq!(first_lines(b"PK\x03\x04name\n", 9), [""; 0]);
}
