//! Turns lines as a program wrote them into lines as a terminal showed them.

mod escape;
mod screen;

use escape::{ESC, Effect, Motion, Pen};
use memchr::{memchr, memrchr};
use screen::Screen;

use crate::input::scan;
use crate::rules::RuleSet;
use crate::store::{Block, Palette, Store};

const BACKSPACE: u8 = 0x08;
/// A service prints its first marker within this many bytes. Later ones are looked for only once one was seen,
/// or on lines with the carriage return that hides them.
const MARKER_WINDOW: u64 = 256 << 10;
const MAX_REACH: usize = 1 << 20;

/// Something about a line that is not in its text.
pub enum Aside {
    Hidden,
    /// A service's marker, taken out of the line.
    Marker(String),
}

/// Writes text to the store, applying and removing escapes and other control characters.
pub struct Painter {
    rules: RuleSet,
    pen: Pen,
    screen: Screen,
    bytes_read: u64,
    has_markers: bool,
    /// How many bytes from here on are known to hold no marker.
    marker_free: usize,
    /// How much the quick path copies ahead. It starts small after a line that moved the cursor, as more may follow.
    reach: usize,
    /// By line number, for whoever indexes the painted lines.
    pub asides: Vec<(u32, Aside)>,
}

impl Painter {
    pub fn new(rules: &RuleSet) -> Self {
        Self {
            rules: rules.clone(),
            pen: Pen::new(rules.private_escapes()),
            screen: Screen::default(),
            bytes_read: 0,
            has_markers: false,
            marker_free: 0,
            reach: 0,
            asides: Vec::new(),
        }
    }

    /// Paints some of the whole lines in `text`, and returns their length. They must be indexed before the next call.
    pub fn paint(&mut self, text: &str, store: &mut Store) -> usize {
        let simple = if self.screen.is_busy() { 0 } else { self.paint_simple_lines(text.as_bytes(), store) };
        let painted = if simple > 0 { simple } else { self.paint_on_screen(text, store) };
        self.bytes_read += painted as u64;
        self.marker_free = self.marker_free.saturating_sub(painted);
        painted
    }

    /// Stores a line that was joined to an earlier one.
    pub fn skip_line(&mut self, store: &mut Store) {
        self.asides.push((store.line_count() + 1, Aside::Hidden));
        store.reserve(1);
        store.open_block().0.text.push(b'\n');
    }

    /// Stores the rows that the cursor never came back below.
    pub fn flush(&mut self, store: &mut Store) {
        self.screen.flush(store, &mut self.asides);
    }

    /// The quick path: copies lines up to the first that moves the cursor or holds a marker.
    fn paint_simple_lines(&mut self, text: &[u8], store: &mut Store) -> usize {
        if self.marker_free == 0 {
            let window =
                if self.has_markers { usize::MAX } else { MARKER_WINDOW.saturating_sub(self.bytes_read) as usize };
            let marker =
                (window > 0).then(|| self.rules.hidden_marker(text)).flatten().filter(|marker| marker.start < window);
            self.marker_free = marker.map_or(text.len(), |marker| line_start(text, marker.start));
        }
        let text = &text[..self.marker_free];
        let end = text.get(self.reach..).and_then(|rest| memchr(b'\n', rest));
        let text = &text[..end.map_or(text.len(), |end| self.reach + end + 1)];
        self.reach = MAX_REACH.min(4 * (self.reach + text.len()));
        store.reserve(text.len());
        let (block, palette) = store.open_block();
        let (first_style, first_offset) = (self.pen.style, block.text.len());
        block.set_style(first_offset, first_style);
        block.text.extend_from_slice(text);
        let Some(control) = scan::find_control(text) else { return text.len() };
        let at = self.strip_controls(text, control, block, palette);
        if at == text.len() {
            return at;
        }
        self.reach = 0;
        // The screen takes the interrupted line from its start.
        let restart = line_start(text, at);
        block.truncate(first_offset + line_start(&block.text[first_offset..], block.text.len() - first_offset));
        let carried = block.runs.iter().rev().find(|run| (run.at as usize) < block.text.len());
        self.pen.style = if restart == 0 { first_style } else { carried.map_or_default(|run| run.style) };
        restart
    }

    /// Takes the controls from `at` on out of the copy of `text` that ends the block. Stops at one that moves the
    /// cursor, cuts the block off there, and returns how far it got.
    #[inline(never)]
    fn strip_controls(&mut self, text: &[u8], mut at: usize, block: &mut Block, palette: &mut Palette) -> usize {
        let mut copy = std::mem::take(&mut block.text);
        let mut end = copy.len() - text.len() + at;
        let painted = &mut copy[..];
        while at < text.len() {
            let rest = &text[at..];
            at += match *rest {
                [ESC, ..] => match self.pen.read(rest, palette) {
                    (length, Effect::None | Effect::Cursor(Motion::EraseRight)) => {
                        block.set_style(end, self.pen.style);
                        length
                    }
                    (length, Effect::Stamp(millis)) => {
                        block.set_stamp(end, millis);
                        length
                    }
                    (_, Effect::Cursor(_)) => break,
                },
                [b'\r', b'\n', ..] => 1,
                [b'\r', b'\r', b'\n', ..] => 2,
                [b'\r' | BACKSPACE, ..] => break,
                [scan::BOM_START, 0xBB, 0xBF, ..] => 3,
                [scan::NO_BREAK_START, 0xA0, ..] => {
                    painted[end] = b' ';
                    end += 1;
                    2
                }
                [first @ (scan::BOM_START | scan::NO_BREAK_START), ..] => {
                    painted[end] = first;
                    end += 1;
                    1
                }
                _ => 1,
            };
            let plain = scan::copy_until_control(&text[at..], &mut painted[end..]);
            (at, end) = (at + plain, end + plain);
        }
        copy.truncate(end);
        block.text = copy;
        at
    }

    /// Paints the first line of `text`, and returns its length.
    #[inline(never)]
    fn paint_on_screen(&mut self, text: &str, store: &mut Store) -> usize {
        let line = &text[..=memchr(b'\n', text.as_bytes()).expect("only whole lines are painted")];
        let mut rest = line.trim_start_matches('\u{FEFF}');
        let margin = self.rules.time_prefix(rest.as_bytes()).map_or(0, |prefix| prefix.length);
        self.screen.begin_line(&rest[..margin], self.bytes_read, store);
        let number = self.screen.number();
        rest = &rest[margin..];
        while rest != "\n" {
            let plain = scan::find_control(rest.as_bytes()).unwrap_or(rest.len() - 1);
            let mut words = &rest[..plain];
            rest = &rest[plain..];
            while let Some(marker) = self.rules.hidden_marker(words.as_bytes()) {
                self.has_markers = true;
                self.screen.write(&words[..marker.start], self.pen.style);
                self.asides.push((number, Aside::Marker(words[marker.clone()].into())));
                words = &words[marker.end..];
                // The service erases only its marker, not the output that shares the line.
                if words.is_empty() {
                    rest = rest.trim_prefix('\r');
                }
            }
            self.screen.write(words, self.pen.style);
            rest = &rest[self.apply_control(rest, store)..];
        }
        self.screen.end_line(store, &mut self.asides);
        line.len()
    }

    /// Applies the control character at the start of `text`, and returns how many bytes it took.
    fn apply_control(&mut self, text: &str, store: &mut Store) -> usize {
        let (length, effect) = match text.chars().next().expect("the line feed is left") {
            '\n' => (0, Effect::None),
            '\x1b' => self.pen.read(text.as_bytes(), &mut store.palette),
            '\r' => (1, Effect::Cursor(Motion::Column(0))),
            '\x08' => (1, Effect::Cursor(Motion::Back(1))),
            '\u{A0}' => {
                self.screen.write(" ", self.pen.style);
                (2, Effect::None)
            }
            other => {
                if !other.is_ascii_control() && other != '\u{FEFF}' {
                    self.screen.write(&text[..other.len_utf8()], self.pen.style);
                }
                (other.len_utf8(), Effect::None)
            }
        };
        match effect {
            Effect::None => {}
            Effect::Stamp(millis) => self.screen.stamp(millis),
            Effect::Cursor(motion) => self.screen.apply(motion, store),
        }
        length
    }
}

/// What follows a line's last carriage return, without escapes or other controls.
pub fn without_escapes(line: &str) -> String {
    let line = [line.trim_end().rsplit('\r').next().unwrap_or_default(), "\n"].concat();
    let (mut pen, mut palette) = (Pen::new(Vec::new()), Palette::default());
    let (mut plain, mut rest) = (String::new(), &line[..]);
    while let Some(escape) = rest.find(char::from(ESC)) {
        plain += &rest[..escape];
        rest = &rest[escape + pen.read(&rest.as_bytes()[escape..], &mut palette).0..];
    }
    plain += rest;
    plain.retain(|character| character == '\t' || !character.is_control());
    plain
}

fn line_start(text: &[u8], at: usize) -> usize {
    memrchr(b'\n', &text[..at]).map_or(0, |feed| feed + 1)
}
