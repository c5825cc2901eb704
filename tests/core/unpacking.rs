//! Files as people have them. Those in `tests/packed` were made from `tests/fixtures/obs.log` by the usual tools.

use std::cell::Cell;
use std::io::{Cursor, Read, Write};
use std::time::Duration;

use buildfold_core::input::unpack::{self, Member, Opened, Unpacker};
use buildfold_core::{Error, Options};

use crate::fixture;

pub fn packed(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/packed/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn open(member: &Member) -> Result<Opened, Error> {
    Options::default().unpacker(unpack::decode).open(member)
}

/// A zip archive that stores its files as they are.
pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The text, and how it ended.
pub fn text_of(opened: Result<Opened, Error>) -> (String, Result<(), Error>) {
    let mut bytes = Vec::new();
    let ending = opened.and_then(|opened| {
        let Opened::Text(mut text) = opened else { panic!("it is an archive") };
        Ok(text.read_to_end(&mut bytes).map(drop)?)
    });
    (String::from_utf8_lossy(&bytes).into(), ending)
}

/// The text, and whether it ended well.
fn unpacked(bytes: &[u8], encoding: Option<&str>) -> (String, bool) {
    let options = Options { encoding: encoding.map(Into::into), ..Options::default() };
    let (text, ending) = text_of(options.unpacker(unpack::decode).open(&Member::whole(bytes.to_vec())));
    (text, ending.is_ok())
}

fn members(bytes: Vec<u8>) -> Vec<(String, Member)> {
    let Ok(Opened::Archive(archive)) = open(&Member::whole(bytes)) else { panic!("it is no archive") };
    archive.members.into_iter().map(|(entry, member)| (entry.name, member)).collect()
}

#[test]
fn each_compression_is_told_by_content_and_may_be_concatenated_or_cut_off() {
    let log = String::from_utf8(fixture("obs")).unwrap();
    for name in ["obs.log.gz", "obs.log.xz", "obs.log.zst", "obs.log.bz2"] {
        let bytes = packed(name);
        assert_eq!(unpacked(&bytes, None), (log.clone(), true), "{name}");
        assert_eq!(unpacked(&bytes.repeat(2), None), (log.repeat(2), true), "{name}");
        let (text, is_whole) = unpacked(&bytes.repeat(2)[..bytes.len() * 3 / 2], None);
        assert!(
            !is_whole && text.starts_with(&log) && log.repeat(2).starts_with(&text),
            "{name}: {} bytes",
            text.len()
        );
    }
}

#[test]
fn text_is_decoded_by_its_mark_or_as_asked() {
    let utf16 =
        |to_bytes: fn(u16) -> [u8; 2]| "\u{FEFF}größe\r\n".encode_utf16().flat_map(to_bytes).collect::<Vec<_>>();
    assert_eq!(unpacked(&utf16(u16::to_le_bytes), None).0, "größe\r\n");
    assert_eq!(unpacked(&utf16(u16::to_be_bytes), None).0, "größe\r\n");
    assert_eq!(unpacked(b"gr\xF6\xDFe", Some("latin1")).0, "größe");
}

#[test]
fn a_saved_page_gives_its_log() {
    let page =
        "<!DOCTYPE html><title>Log</title><h1>Logs</h1><pre>\n&lt;&lt;DIR&gt;&gt; <b>a</b> &amp;\n\nb</pre><p>Footer";
    assert_eq!(unpacked(page.as_bytes(), None).0, "<<DIR>> a &\n\nb\n");
    assert_eq!(
        unpacked(b"<html><script>x<y</script>\n<div>one</div>\n<div>two<br>three</div>", None).0,
        "one\ntwo\nthree\n"
    );
}

#[test]
fn a_log_that_starts_with_a_servers_page_is_no_page() {
    for log in ["<html><h1>502 Bad Gateway</h1></html>\nstd::vector<int> v;\n", "<html>\nerror: no <int> here\n"] {
        assert_eq!(unpacked(log.as_bytes(), None).0, log);
    }
}

#[test]
fn zeros_after_a_compressed_file_are_no_damage() {
    let log = String::from_utf8(fixture("obs")).unwrap();
    for name in ["obs.log.gz", "obs.log.xz", "obs.log.zst", "obs.log.bz2"] {
        assert_eq!(unpacked(&[packed(name), vec![0; 513]].concat(), None), (log.clone(), true), "{name}");
    }
}

#[test]
fn a_cut_off_xz_file_gives_the_text_before_the_cut() {
    let (log, bytes) = (String::from_utf8(fixture("obs")).unwrap(), packed("obs.log.xz"));
    let (text, is_whole) = unpacked(&bytes[..bytes.len() * 9 / 10], None);
    assert!(!is_whole && log.starts_with(&text) && text.len() > log.len() * 2 / 3, "{} bytes", text.len());
}

#[test]
fn a_zstd_file_may_ask_for_a_huge_window() {
    const WINDOW_OF_2_GIB: u8 = 21 << 3;
    let frame = [&[0x28, 0xB5, 0x2F, 0xFD, 0, WINDOW_OF_2_GIB, 4 << 3 | 1, 0, 0][..], b"one\n"].concat();
    assert_eq!(unpacked(&frame, None), ("one\n".into(), true));
}

#[test]
fn no_flipped_bit_gives_wrong_text_in_silence() {
    let log = String::from_utf8(fixture("obs")).unwrap();
    for name in ["obs.log.gz", "obs.log.xz", "obs.log.zst", "obs.log.bz2", "methods.zip"] {
        let bytes = packed(name);
        for at in (100..bytes.len().min(1200)).step_by(37) {
            let mut flipped = bytes.clone();
            flipped[at] ^= 4;
            let member = if name.ends_with("zip") { members(flipped).remove(0).1 } else { Member::whole(flipped) };
            let (text, ending) = text_of(open(&member));
            assert!(ending.is_err() || text == log, "{name} at {at}");
        }
    }
}

#[test]
fn each_usual_method_of_zip_is_read() {
    let log = String::from_utf8(fixture("obs")).unwrap();
    let members = members(packed("methods.zip"));
    let names: Vec<_> = members.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["deflate.log", "deflate64.log", "bzip2.log", "lzma.log", "xz.log", "zstd.log", "encrypted.log"]);
    for (name, member) in &members[..6] {
        assert_eq!(text_of(open(member)), (log.clone(), Ok(())), "{name}");
    }
    assert_eq!(open(&members[6].1).err(), Some(Error::Encrypted));
}

#[test]
fn an_archive_is_told_from_a_stream_that_gives_a_byte_at_a_time() {
    let bytes = zipped(&[("a.log", b"one\n")]);
    let stream = Cursor::new(bytes[..1].to_vec()).chain(Cursor::new(bytes[1..].to_vec()));
    let opened = Options::default().unpacker(unpack::decode).open_stream(Box::new(stream));
    assert!(matches!(opened, Ok(Opened::Archive(archive)) if archive.members.len() == 1));
}

#[test]
fn the_text_before_a_damaged_place_is_read() {
    let log = String::from_utf8(fixture("obs")).unwrap();
    for name in ["obs.log.gz", "obs.log.xz"] {
        let mut bytes = packed(name);
        let late = bytes.len() * 9 / 10;
        bytes[late..][..20].fill(0xFF);
        let (text, is_whole) = unpacked(&bytes, None);
        assert!(!is_whole && text.starts_with(&log[..log.len() / 2]), "{name}: {} bytes", text.len());
    }
}

#[test]
fn only_a_file_that_swells_runs_out_of_time() {
    thread_local!(static NOW: Cell<Duration> = Cell::default());
    let gzipped = |bytes: &[u8]| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        packer.write_all(bytes).unwrap();
        Member::whole(packer.finish().unwrap())
    };
    let ending = |file: &Member, seconds_a_piece: u64, piece_bytes: usize| {
        let unpacker = Unpacker { clock: || NOW.get(), ..Options::default().unpacker(unpack::decode) };
        let opened = match unpacker.open(file)? {
            Opened::Archive(archive) => unpacker.open(&archive.members[0].1)?,
            text => text,
        };
        let Opened::Text(mut text) = opened else { panic!() };
        while std::io::copy(&mut text.by_ref().take(piece_bytes as u64), &mut std::io::sink())? > 0 {
            NOW.set(NOW.get() + Duration::from_secs(seconds_a_piece));
        }
        Ok(())
    };
    let repeats = "\x1b[1Aagain\n".repeat(300_000).into_bytes();
    let varied: String = (0..300_000).map(|number| format!("line {number}\n")).collect();
    assert_eq!(ending(&gzipped(&repeats), 1, 100_000), Err(Error::Runaway));
    assert_eq!(ending(&gzipped(&zipped(&[("a.log", &repeats)])), 1, 100_000), Err(Error::Runaway));
    assert_eq!(ending(&gzipped(varied.as_bytes()), 1, 100_000), Ok(()));
    assert_eq!(ending(&gzipped(&repeats), 3600, 2_000_000), Ok(()), "it was only suspended");
}
