//! Lists the files in a zip archive.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use flate2::bufread::DeflateDecoder;
use foldhash::HashSet;
use zip::ZipArchive;

use super::compression;
use super::member::{Archive, Entry, Member, Nesting, Packed};
use super::storage::{Shared, Slice, Stream};
use crate::error::{Error, MAX_BYTES, MAX_MEMBERS};

const STORED: u16 = 0;
const DEFLATED: u16 = 8;

/// What the directory, or the header before a file's bytes, says of it.
struct Header {
    start: u64,
    length: u64,
    method: u16,
    checksum: Option<u32>,
    is_encrypted: bool,
}

type Listed = (Entry, Result<Header, Error>);

pub fn list(storage: &Shared, nesting: &Nesting) -> Result<Archive, Error> {
    let mut file = BufReader::new(Slice::whole(storage));
    let directory = from_directory(&mut file);
    let fault = directory.is_none().then(|| Error::Damaged("the archive has lost its directory".into()));
    let mut listed = directory.unwrap_or_default();
    add_unlisted(&mut file, &mut listed);
    if listed.len() > MAX_MEMBERS {
        return Err(Error::TooManyMembers);
    }
    let files = listed.into_iter().filter(|(entry, _)| !entry.name.ends_with('/'));
    let member = |(entry, header): Listed| {
        (entry, Member { packed: header.and_then(|header| header.locate(storage)), nesting: nesting.clone() })
    };
    Ok(Archive { members: files.map(member).collect(), fault })
}

impl Header {
    fn locate(self, storage: &Shared) -> Result<Packed, Error> {
        let decoder: Option<fn(Stream) -> Stream> = match self.method {
            _ if self.is_encrypted => return Err(Error::Encrypted),
            STORED => None,
            DEFLATED => Some(compression::deflate),
            9 => Some(compression::deflate64),
            12 => Some(compression::bzip2),
            14 => Some(compression::zipped_lzma),
            93 => Some(compression::zstd),
            95 => Some(compression::xz),
            _ => return Err(Error::UnknownMethod),
        };
        Ok(Packed { bytes: Slice::new(storage, self.start, self.length), decoder, checksum: self.checksum })
    }
}

fn from_directory(file: impl Read + Seek) -> Option<Vec<Listed>> {
    let mut archive = ZipArchive::new(file).ok()?;
    let count = archive.len().min(MAX_MEMBERS + 1);
    let listed = |index| {
        let name = archive.name_for_index(index)?.ok()?.into_owned();
        let Ok(file) = archive.by_index_raw(index) else {
            return Some((Entry { name, size: 0, is_link: false }, Err(Error::Damaged("its header is lost".into()))));
        };
        #[expect(deprecated, reason = "the library names only the methods that it is built to read itself")]
        let method = file.compression().to_u16();
        let header = Header {
            start: file.data_start()?,
            length: file.compressed_size(),
            method,
            checksum: Some(file.crc32()),
            is_encrypted: file.encrypted(),
        };
        let name = String::from_utf8_lossy(file.name_raw()).into();
        Some((Entry { name, size: file.size(), is_link: file.is_symlink() }, Ok(header)))
    };
    (0..count).map(listed).collect()
}

/// Adds the files that the directory lacks, as each has a header before it too. A cut-off archive has lost its
/// directory, a damaged one a part of it, and the library keeps only the last of two files with one name.
fn add_unlisted(file: &mut BufReader<Slice>, listed: &mut Vec<Listed>) {
    let headers = || listed.iter().filter_map(|(_, header)| header.as_ref().ok());
    let mut starts: HashSet<_> = headers().map(|header| header.start).collect();
    let mut positions: Vec<_> = headers().map(|header| header.start.saturating_add(header.length)).chain([0]).collect();
    let mut budget = MAX_BYTES;
    while listed.len() <= MAX_MEMBERS
        && let Some(position) = positions.pop()
    {
        let Some((mut entry, header)) = header_near(file, position).filter(|(_, header)| starts.insert(header.start))
        else {
            continue;
        };
        // A writer that streams states the length only after the data, so the data is read to find its end.
        positions.extend(if header.checksum.is_none() && header.method == DEFLATED {
            let unpacked = io::copy(&mut DeflateDecoder::new(&mut *file).take(budget), &mut io::sink()).ok();
            entry.size = unpacked.unwrap_or(0);
            budget -= entry.size;
            unpacked.and_then(|_| file.stream_position().ok())
        } else {
            header.start.checked_add(header.length)
        });
        listed.push((entry, Ok(header)));
    }
}

/// Reads the header at `position`, or behind the few bytes that close the file before. Leaves `file` at its data.
fn header_near(file: &mut (impl Read + Seek), position: u64) -> Option<(Entry, Header)> {
    const HEADER_BYTES: usize = 30;
    const MAX_DESCRIPTOR_BYTES: usize = 24;
    const IS_ENCRYPTED: u16 = 1;
    const LENGTH_FOLLOWS: u16 = 8;
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(position)).ok()?;
    file.take((MAX_DESCRIPTOR_BYTES + HEADER_BYTES) as u64).read_to_end(&mut bytes).ok()?;
    let offset = memchr::memmem::find(&bytes, b"PK\x03\x04")?;
    let fields: &[u8; HEADER_BYTES] = bytes[offset..].first_chunk()?;
    let short = |at: usize| u16::from_le_bytes([fields[at], fields[at + 1]]);
    let long = |at: usize| u32::from(short(at)) | u32::from(short(at + 2)) << 16;
    let [flags, method, name_length, extra_length] = [6, 8, 26, 28].map(short);
    let [checksum, length, size] = [14, 18, 22].map(long);
    let mut name = vec![0; name_length.into()];
    file.seek(SeekFrom::Start(position + (offset + HEADER_BYTES) as u64)).ok()?;
    file.read_exact(&mut name).ok()?;
    let is_stated = flags & LENGTH_FOLLOWS == 0;
    let header = Header {
        start: file.seek(SeekFrom::Current(extra_length.into())).ok()?,
        length: if is_stated { length.into() } else { u64::MAX },
        method,
        checksum: is_stated.then_some(checksum),
        is_encrypted: flags & IS_ENCRYPTED != 0,
    };
    Some((Entry { name: String::from_utf8_lossy(&name).into(), size: size.into(), is_link: false }, header))
}
