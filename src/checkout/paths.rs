//! Paths of whatever system wrote the log, spelled so that they can be compared.

/// With `/` between its parts, no `.` or `..` that can be resolved, and `~` for a home folder.
pub fn normal(path: &str) -> String {
    let mut parts = Vec::new();
    for (index, part) in path.split(['/', '\\']).enumerate() {
        match part {
            "" if index > 0 => {}
            "." => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, "" | "..")) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    // Windows spells a drive in either case, and some programs leave it out or put a slash before it.
    let is_drive = |part: &str| part.len() == 2 && part.ends_with(':');
    match parts[..] {
        ["", drive, ..] if is_drive(drive) => _ = parts.remove(1),
        [drive, ..] if is_drive(drive) => parts[0] = "",
        _ => {}
    }
    match parts[..] {
        ["", "home" | "Users", _, ..] => _ = parts.splice(..3, ["~"]),
        ["", "root", ..] => _ = parts.splice(..2, ["~"]),
        _ => {}
    }
    parts.join("/")
}

/// Of a normal path.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~'])
}

/// `path` as seen from `folder`, made normal.
pub fn join(folder: &str, path: &str) -> String {
    let normal_path = normal(path);
    if is_absolute(&normal_path) { normal_path } else { normal(&format!("{folder}/{path}")) }
}

/// What is left of a normal `path` below `folder`, which is nothing for the folder itself.
pub fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
