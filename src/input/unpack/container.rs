//! Tells from a file's first bytes how it is packed.

/// [`Container::of`] looks at this many bytes, if there are as many.
pub const SNIFF_BYTES: usize = 512;
const TAR_MAGIC_OFFSET: usize = 257;

/// What stands between a file's bytes and its text, told by content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// gzip, of one member or several.
    Gzip,
    /// xz.
    Xz,
    /// Zstandard.
    Zstd,
    /// bzip2.
    Bzip2,
    /// A zip archive.
    Zip,
    /// A tar archive.
    Tar,
    /// UTF-16 with a byte-order mark.
    Utf16,
    /// A web page.
    Html,
}

impl Container {
    /// `None` for plain UTF-8.
    pub fn of(start: &[u8]) -> Option<Self> {
        let text = start.trim_prefix("\u{FEFF}".as_bytes()).trim_ascii_start();
        let opens = |tag: &&str| text.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()));
        let tar_magic = start.get(TAR_MAGIC_OFFSET..).unwrap_or_default();
        let is_tar = tar_magic.starts_with(b"ustar\0") || tar_magic.starts_with(b"ustar  \0");
        match start {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Some(Self::Bzip2),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            _ if is_tar => Some(Self::Tar),
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Some(Self::Utf16),
            _ => {
                ["<!doctype html", "<html", "<!-- saved from", "<pre>", "<pre "].iter().any(opens).then_some(Self::Html)
            }
        }
    }
}
