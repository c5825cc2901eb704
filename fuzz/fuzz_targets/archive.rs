#![no_main]

use std::io::{Cursor, Read};

use buildfold_core::batch::{Batch, Digest, Listing};
use buildfold_core::input::unpack::{self, Member, Opened};
use buildfold_core::{Build, Log, Options};

/// The other targets read the text.
const MAX_TEXT_BYTES: u64 = 256;
const TAR_BLOCK_BYTES: usize = 512;

// A file on disk is read in place, and one from a pipe is held. Both must give the same.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    bytes.as_chunks_mut().0.iter_mut().for_each(mend_tar_checksum);
    let (held, _) = Member::held(Box::new(Cursor::new(bytes.clone())));
    assert_eq!(survey(Member::whole(bytes)), survey(held));
});

/// No mutation of a header would get past it.
fn mend_tar_checksum(header: &mut [u8; TAR_BLOCK_BYTES]) {
    if header[257..].starts_with(b"ustar") {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().copied().map(u32::from).sum();
        header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    }
}

fn survey(file: Member) -> Vec<Listing> {
    let mut batch = Batch::default();
    batch.add("fuzz", file);
    while let Some(index) = batch.next_unread() {
        match Options::default().unpacker(unpack::decode).open(batch.handle(index)) {
            Ok(Opened::Archive(archive)) => {
                batch.record_archive(index, archive.members, archive.fault.map(|fault| fault.to_string()))
            }
            Ok(Opened::Text(text)) => match digest(text) {
                Ok(digest) => batch.record_log(index, digest),
                Err(fault) => batch.record_fault(index, fault.to_string()),
            },
            Err(fault) => batch.record_fault(index, fault.to_string()),
        }
    }
    assert_eq!(batch.pending(), 0);
    batch.notices_beside(batch.most_urgent().ok());
    batch.triage().markdown("fuzz", None);
    batch.listings()
}

fn digest(text: impl Read) -> Result<Digest, buildfold_core::Error> {
    let mut start = Vec::new();
    text.take(MAX_TEXT_BYTES).read_to_end(&mut start)?;
    Ok(Digest::of(&Build::new(Log::from_bytes(&start, Options::default(), &buildfold_fuzz::rules())?)))
}
