//! Why a log could not be read, in words for the person who opened it.

use std::time::Duration;

/// The longest line that is read, in bytes.
pub const MAX_LINE_BYTES: usize = 256 << 20;
/// The most lines that are read.
pub const MAX_LINES: u32 = 200_000_000;
/// The most bytes that are read, after unpacking.
pub const MAX_BYTES: u64 = 8 << 30;
/// The most memory that a log's lines may take once they are packed. WebAssembly has 4 GiB for everything.
pub const MAX_PACKED_BYTES: u64 = 3 << 30;
/// The most memory that the problems, phases and styles of a log may take.
pub const MAX_FINDINGS_BYTES: usize = 512 << 20;
/// The largest saved web page that is read, in bytes. Its parser holds whole elements.
pub const MAX_PAGE_BYTES: u64 = 256 << 20;
/// The most files that an archive may hold.
pub const MAX_MEMBERS: usize = 100_000;
/// How deep archives may lie inside archives.
pub const MAX_ARCHIVE_DEPTH: u32 = 3;
/// How much memory it may take to hold, in LZ4, the archives of one file that are compressed, piped or inside others.
pub const MAX_HELD_BYTES: u64 = 512 << 20;
/// A file swells if it unpacks to more than this many times its size. Most logs stay below a third of that.
pub const SWELLING_RATIO: f64 = 100.0;
/// How long a file that swells is read. Concluding may take as long again before ten seconds have passed.
pub const MAX_SWELLING_TIME: Duration = Duration::from_secs(5);

/// Why reading stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is no text.
    #[error("the file is empty")]
    Empty,
    /// The start of the file is not text.
    #[error("the file is binary, not a text log")]
    Binary,
    /// A line passes [`MAX_LINE_BYTES`].
    #[error("a line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)]
    LineTooLong,
    /// The log passes [`MAX_LINES`].
    #[error("the log is longer than the limit of {} million lines", MAX_LINES / 1_000_000)]
    TooManyLines,
    /// The log passes [`MAX_BYTES`].
    #[error("the log is larger than the limit of {} GiB", MAX_BYTES >> 30)]
    TooLarge,
    /// The log passes [`MAX_PACKED_BYTES`].
    #[error("even compressed, the log takes more memory than the limit of {} GiB", MAX_PACKED_BYTES >> 30)]
    TooLargePacked,
    /// The log passes [`MAX_FINDINGS_BYTES`].
    #[error("its problems, phases and styles take more memory than the limit of {} MiB", MAX_FINDINGS_BYTES >> 20)]
    TooManyFindings,
    /// The system grants no more memory.
    #[error("there is no more memory to hold it")]
    OutOfMemory,
    /// A web page passes [`MAX_PAGE_BYTES`].
    #[error("the web page is larger than the limit of {} MiB; save the log as text", MAX_PAGE_BYTES >> 20)]
    PageTooLarge,
    /// The file went away or changed after it was picked.
    #[error("the file cannot be read; it may be a folder, or have changed on disk since it was picked")]
    Unreadable,
    /// The system does not open the file, for this reason.
    #[error("{0}")]
    Refused(String),
    /// An archive passes [`MAX_MEMBERS`].
    #[error("the archive holds more files than the limit of {MAX_MEMBERS}")]
    TooManyMembers,
    /// An archive passes [`MAX_ARCHIVE_DEPTH`].
    #[error("the archive lies inside more archives than the limit of {MAX_ARCHIVE_DEPTH}")]
    NestedTooDeep,
    /// Something that must be held whole passes [`MAX_HELD_BYTES`].
    #[error("unpacking it takes more memory than the limit of {} MiB; unpack it first", MAX_HELD_BYTES >> 20)]
    TooLargeToHold,
    /// A file that swells passes [`MAX_SWELLING_TIME`].
    #[error(
        "it unpacks to over {SWELLING_RATIO} times its size, and had no end after the limit of {} seconds; unpack it first",
        MAX_SWELLING_TIME.as_secs()
    )]
    Runaway,
    /// A member of an archive needs a password.
    #[error("the file is encrypted")]
    Encrypted,
    /// A member of an archive is compressed in a rare way.
    #[error("the file is packed with a method that cannot be read")]
    UnknownMethod,
    /// The text came out whole, but not as it went in.
    #[error("the file is damaged: its checksum does not match, so some of its text is wrong")]
    WrongChecksum,
    /// An archive holds nothing that could be read.
    #[error("the archive holds no text log")]
    NoLog,
    /// No encoding has this label.
    #[error("there is no encoding named {0:?}")]
    UnknownEncoding(String),
    /// The file or its compression gave out.
    #[error("the file is cut off or damaged ({0})")]
    Damaged(String),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::Damaged(error.to_string()))
    }
}
