//! A repository at a commit. Its addresses are built from checked parts, and never copied from a log.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::formats::forges::{self, Forge};
use crate::rules::Parts;

/// `scheme://user@host:port/path`, `user@host:path` or `host/path`. The user may be a token, and is dropped.
const REMOTE: &str = concat!(
    r"((?<scheme>https?|ssh|git|git\+ssh)://)?([^/]*@)?(?<host>[A-Za-z0-9][A-Za-z0-9.-]*)",
    r"(:(?<port>\d{1,5})/|[:/])(?<path>[^?#]+?)(\.git)?/?$",
);
const MAX_NAME_BYTES: usize = 200;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// What was built.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkout {
    /// Such as `example/frob`.
    pub repository: String,
    /// The commit's hash, which may be abbreviated.
    pub commit: Option<String>,
    /// The repository's page, if it is on a forge that buildfold knows.
    pub url: Option<String>,
    /// The commit's page there.
    pub commit_url: Option<String>,
}

impl Checkout {
    /// `remote` is an address that git could clone, or the repository's page. `None` if it is neither.
    pub fn new(remote: &str, commit: Option<&str>) -> Option<Self> {
        let parts = Parts::of(REMOTE, remote)?;
        let (host, path) = forges::web_spelling(&parts.get("host")?.to_ascii_lowercase(), parts.get("path")?);
        let path = percent_decode_str(&path).decode_utf8().ok()?;
        let mut checkout = Self::named(&forges::repository_name(&path), commit)?;
        let Some(forge) = forges::on(&host) else { return Some(checkout) };
        // The port of any other scheme is not the web server's.
        let (scheme, port) = match parts.get("scheme") {
            Some(scheme @ ("http" | "https")) => (scheme, parts.get("port")),
            _ => ("https", None),
        };
        let port = port.map_or_default(|port| format!(":{port}"));
        checkout.url = Some(format!("{scheme}://{host}{port}/{}", utf8_percent_encode(&path, ESCAPED)));
        checkout.commit_url = checkout.page(forge, forge.commit_page);
        Some(checkout)
    }

    /// A repository whose host is not known. `None` if `repository` is no name of one.
    pub fn named(repository: &str, commit: Option<&str>) -> Option<Self> {
        let is_plain = |character: char| character.is_alphanumeric() || "._-~+ ".contains(character);
        let is_name = |part: &str| !part.trim_matches('.').is_empty() && part.chars().all(is_plain);
        let is_hash =
            |commit: &&str| (7..=64).contains(&commit.len()) && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        (repository.len() <= MAX_NAME_BYTES && repository.split('/').all(is_name)).then(|| Self {
            repository: repository.into(),
            commit: commit.filter(is_hash).map(Into::into),
            url: None,
            commit_url: None,
        })
    }

    /// The address of a line at this commit. `path` starts at the top of the repository.
    pub fn file_url(&self, path: &str, line: u32) -> Option<String> {
        if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return None;
        }
        let forge = forges::on(self.url.as_ref()?.split('/').nth(2)?.split(':').next()?)?;
        let page = self.page(forge, forge.file_page)?;
        let page = page.replace("{line}", &line.to_string()).replace("{next}", &line.saturating_add(1).to_string());
        Some(page.replace("{path}", &utf8_percent_encode(path, ESCAPED).to_string()))
    }

    fn page(&self, forge: &Forge, template: &str) -> Option<String> {
        const WHOLE_DIGITS: usize = 40;
        let commit = self.commit.as_ref().filter(|commit| !forge.needs_whole_hash || commit.len() >= WHOLE_DIGITS)?;
        Some(format!("{}{}", self.url.as_ref()?, template.replace("{commit}", commit)))
    }
}
