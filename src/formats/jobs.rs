//! How services and builders name their jobs' logs, and what one job's log says of the others.

/// A service's word that it stopped a job which had not failed.
pub const CANCELLED: &str = concat!(
    r"The [Oo]peration (was|will be) cancell?ed|^ERROR: Job failed: canceled|^# Received cancellation signal",
    r"|^Aborted by |^Finished: ABORTED|^Build was canceled",
);

/// What stands before the path of a BitBake task's own log.
pub const NAMES_LOG: &str = "Logfile of failure stored in: ";

const ENDINGS: [&str; 9] = [".gz", ".xz", ".zst", ".bz2", ".txt", ".log", ".build", ".buildlog", ".html"];
/// What files are called whose folder names the job.
const GENERIC_NAMES: &str = "build root builder-live mock_output log _log output console consoleText job build-log";
/// How the words start that name a system, a processor or a toolchain.
const PLATFORMS: &str = "linux ubuntu debian fedora alpine centos epel windows win macos osx freebsd android ios \
    amd arm armhf armel aarch x i ppc s riscv mips gcc clang msvc mingw musl py python pypy node jdk java go ruby \
    php stable beta nightly debug release";

/// A path's folder, and its file's name without the endings of logs and of compression.
pub fn folder_and_stem(path: &str) -> (&str, &str) {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = ENDINGS.iter().fold(name, |name, ending| name.trim_suffix(ending));
    (folder, if stem.is_empty() { name } else { stem })
}

/// `3_name` as its number and name.
pub fn numbered(stem: &str) -> Option<(i64, &str)> {
    let (number, name) = stem.split_once('_')?;
    Some((number.parse().ok()?, name))
}

/// What a job is called, by its log's path: `test (3.13)` of `2_test (3.13).txt`, `frob` of `frob/build.log`.
pub fn job_name(path: &str) -> &str {
    let (folder, stem) = folder_and_stem(path);
    let is_generic = GENERIC_NAMES.split(' ').any(|name| name == stem) || stem.starts_with("log.do_");
    match numbered(stem) {
        Some((_, name)) => name,
        None if is_generic && !folder.is_empty() => folder.rsplit('/').next().unwrap_or(folder),
        None => stem,
    }
}

/// The package in a job's name such as `frob_1.2-3_amd64`, `frob-1.2-3.fc43` or Copr's `0815-frob`.
pub fn package_name(job: &str) -> &str {
    let job = job.split_once('-').filter(|(id, _)| id.parse::<u64>().is_ok()).map_or(job, |(_, name)| name);
    let starts_version = |at: &usize| job[at + 1..].starts_with(|first: char| first.is_ascii_digit());
    let first = |mark| job.match_indices(mark).map(|(at, _)| at).find(starts_version);
    &job[..first('_').or_else(|| first('-')).unwrap_or(job.len())]
}

/// What is left of a job's name in the next run: `frob amd64` of `frob_1.2-3_amd64-2026-03-03T10:00:00Z`.
pub fn lasting_name(job: &str) -> String {
    match job.split('_').collect::<Vec<_>>()[..] {
        [package, version, target, ..] if version.starts_with(|first: char| first.is_ascii_digit()) => {
            format!("{package} {}", package_name(target))
        }
        _ => package_name(job).into(),
    }
}

/// The matrix that a job belongs to, and its values there: `test` and `3.13`, `macos` of `test (3.13, macos)`.
pub fn matrix_of(job: &str) -> (String, Vec<&str>) {
    if let Some((matrix, values)) = job.split_once(['(', '[']) {
        let values = values.split([')', ']']).next().unwrap_or(values);
        return (matrix.trim().into(), values.split(',').map(str::trim).filter(|value| !value.is_empty()).collect());
    }
    let words = job.split([' ', '-', '_', ',']).filter(|word| !word.is_empty() && *word != "latest");
    let (values, others): (Vec<_>, Vec<_>) = words.partition(|word| is_platform(word));
    (others.join(" "), values)
}

/// Whether a word is like `macos`, `arm64`, `py313` or `3.13`.
fn is_platform(word: &str) -> bool {
    let name = word.split(|character: char| character.is_ascii_digit()).next().unwrap_or(word);
    let is_known = PLATFORMS.split(' ').any(|platform| platform.eq_ignore_ascii_case(name));
    (is_known && word.len() > 2) || (name.is_empty() && word.contains('.'))
}
