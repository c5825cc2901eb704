//! The colours and emphasis that a log gives its own text.

use foldhash::HashMap;

/// A colour as an escape sequence names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// One of a terminal's 256; the first 16 follow the theme.
    Indexed(u8),
    /// Red, green and blue.
    Rgb([u8; 3]),
}

/// How a run of text looks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Style {
    pub foreground: Option<Colour>,
    pub background: Option<Colour>,
    pub bold: bool,
    pub dim: bool,
    pub italic: bool,
    pub underline: bool,
    pub strike: bool,
    pub inverse: bool,
    pub link: Option<std::rc::Rc<str>>,
}

/// A style's place in the [`Palette`]. The default is plain text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StyleId(pub u32);

/// Every style in one log, each held once.
pub struct Palette {
    styles: Vec<Style>,
    ids: HashMap<Style, StyleId>,
    link_bytes: usize,
}

impl Default for Palette {
    fn default() -> Self {
        Self {
            styles: vec![Style::default()],
            ids: HashMap::from_iter([(Style::default(), StyleId::default())]),
            link_bytes: 0,
        }
    }
}

impl Palette {
    pub fn get(&self, id: StyleId) -> &Style {
        &self.styles[id.0 as usize]
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        3 * size_of_val(&self.styles[..]) + self.link_bytes
    }

    pub fn intern(&mut self, style: Style) -> StyleId {
        *self.ids.entry(style).or_insert_with_key(|style| {
            self.link_bytes += style.link.as_deref().map_or(0, str::len);
            self.styles.push(style.clone());
            StyleId(self.styles.len() as u32 - 1)
        })
    }
}
