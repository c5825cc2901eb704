//! Reads folders of labelled logs.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use buildfold_core::Options;
use buildfold_core::input::unpack::{self, Opened};
use serde::Deserialize;

pub const FOLDS: u32 = 5;

/// A log with its right answer.
#[derive(Default)]
pub struct Labelled {
    /// The name of its folder.
    pub corpus: String,
    pub name: String,
    /// Logs of one project are alike, so they share a weight and are never on both sides of a test.
    pub project: String,
    /// What wrote it: the outermost builder or service.
    pub system: String,
    pub text: Vec<u8>,
    /// Whether its label gives its cause, or says that the build did not fail.
    pub has_answer: bool,
    /// The first and last line of each right answer. None if the build did not fail.
    pub causes: Vec<[u32; 2]>,
    /// Whether it is one of the project's own fixtures, whose one right line is known exactly.
    pub is_fixture: bool,
}

/// One line of `labels.jsonl`.
#[derive(Deserialize)]
struct Label {
    file: String,
    repo: Option<String>,
    system: Option<String>,
    outcome: Option<String>,
    #[serde(default)]
    cause: Vec<[u32; 2]>,
}

/// Reads the logs that the folder's `labels.jsonl` lists.
pub fn labelled(folder: &Path) -> Result<Vec<Labelled>> {
    let corpus = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let labels = folder.join("labels.jsonl");
    let labels = fs::read_to_string(&labels).with_context(|| format!("cannot read {}", labels.display()))?;
    let mut logs = Vec::new();
    for line in labels.lines() {
        let label: Label = serde_json::from_str(line).with_context(|| format!("bad label: {line}"))?;
        let is_failed = label.outcome.as_deref() == Some("failed");
        let path = folder.join(&label.file);
        logs.push(Labelled {
            corpus: corpus.clone(),
            project: project(&label).unwrap_or_else(|| corpus.clone()),
            text: text(&path).with_context(|| format!("cannot read {}", path.display()))?,
            system: label.system.unwrap_or_else(|| corpus.clone()),
            has_answer: if is_failed { !label.cause.is_empty() } else { label.outcome.is_some() },
            causes: if is_failed { label.cause } else { Vec::new() },
            name: label.file,
            is_fixture: false,
        });
    }
    Ok(logs)
}

/// Reads each `NAME.log` with the cause that its snapshot `NAME.snap` states.
pub fn fixtures(folder: &Path) -> Result<Vec<Labelled>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "log"));
    paths.sort();
    let mut logs = Vec::new();
    for path in paths {
        let Ok(snapshot) = fs::read_to_string(path.with_extension("snap")) else { continue };
        let cause = snapshot.lines().find_map(|line| line.strip_prefix("cause ")?.split('-').next()?.parse().ok());
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        logs.push(Labelled {
            corpus: "fixtures".into(),
            project: name.clone(),
            system: name.split(['-', '.']).next().unwrap_or_default().into(),
            has_answer: true,
            name,
            text: text(&path)?,
            causes: Vec::from_iter(cause.map(|line| [line, line])),
            is_fixture: true,
        });
    }
    Ok(logs)
}

/// Which of `folds` parts the logs of a project or a system fall in.
pub fn fold_of(name: &str, folds: u32) -> u32 {
    hash(name.as_bytes()) % folds
}

pub fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |hash, &byte| hash.wrapping_mul(131).wrapping_add(byte.into()))
}

/// A file named `owner@name-BUILD.log` is of that project, whichever repository it was collected in.
fn project(label: &Label) -> Option<String> {
    match label.file.rsplit_once('-') {
        Some((project, _)) if project.contains('@') => Some(project.to_lowercase()),
        _ => label.repo.clone(),
    }
}

fn text(path: &Path) -> Result<Vec<u8>> {
    let opened = Options::default().unpacker(unpack::decode).open_stream(Box::new(File::open(path)?))?;
    let Opened::Text(mut stream) = opened else { bail!("it is an archive") };
    let mut text = Vec::new();
    stream.read_to_end(&mut text)?;
    Ok(text)
}
