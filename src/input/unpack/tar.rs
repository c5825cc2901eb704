//! Lists the files in a tar archive.

use super::member::{Archive, Entry, Member, Nesting, Packed};
use super::storage::{Shared, Slice};
use crate::error::{Error, MAX_MEMBERS};

const BLOCK_BYTES: u64 = 512;

pub fn list(storage: &Shared, nesting: &Nesting) -> Result<Archive, Error> {
    let mut archive = Archive { members: Vec::new(), fault: None };
    let mut end = 0;
    let mut file = tar::Archive::new(Slice::whole(storage));
    // Zeros end an archive, but another may follow, or they may be damage.
    file.set_ignore_zeros(true);
    for entry in file.entries_with_seek()? {
        let entry = match entry {
            Ok(entry) => entry,
            Err(fault) => return Ok(Archive { fault: Some(fault.into()), ..archive }),
        };
        let (kind, start, size) = (entry.header().entry_type(), entry.raw_file_position(), entry.size());
        end = start.saturating_add(size);
        if kind.is_dir() || kind.is_pax_global_extensions() {
            continue;
        }
        if archive.members.len() == MAX_MEMBERS {
            return Err(Error::TooManyMembers);
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./").into();
        let packed = Packed { bytes: Slice::new(storage, start, size), decoder: None, checksum: None };
        let packed = if kind.is_gnu_sparse() { Err(Error::UnknownMethod) } else { Ok(packed) };
        let is_link = kind.is_symlink() || kind.is_hard_link();
        archive.members.push((Entry { name, size, is_link }, Member { packed, nesting: nesting.clone() }));
    }
    if storage.size() < end.saturating_add(BLOCK_BYTES) {
        archive.fault = Some(Error::Damaged("the archive has lost its end".into()));
    }
    Ok(archive)
}
