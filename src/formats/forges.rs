//! The sites that show a repository's commits and files.

/// The addresses of a forge's pages, each after that of the repository.
pub struct Forge {
    /// Its hosts. A `*` stands for the rest of the name, where people run their own.
    hosts: &'static [&'static str],
    pub commit_page: &'static str,
    pub file_page: &'static str,
    /// Whether it needs all of a commit's digits.
    pub needs_whole_hash: bool,
}

const FORGES: &[Forge] = &[
    Forge {
        hosts: &["github.*", "*.ghe.com"],
        commit_page: "/commit/{commit}",
        file_page: "/blob/{commit}/{path}#L{line}",
        needs_whole_hash: false,
    },
    Forge {
        hosts: &["gitlab.*", "salsa.debian.org", "invent.kde.org", "framagit.org", "code.videolan.org"],
        commit_page: "/-/commit/{commit}",
        file_page: "/-/blob/{commit}/{path}#L{line}",
        needs_whole_hash: false,
    },
    Forge {
        hosts: &["bitbucket.org"],
        commit_page: "/commits/{commit}",
        file_page: "/src/{commit}/{path}#lines-{line}",
        needs_whole_hash: false,
    },
    Forge {
        hosts: &["codeberg.org", "code.forgejo.org", "gitea.*", "forgejo.*"],
        commit_page: "/commit/{commit}",
        file_page: "/src/commit/{commit}/{path}#L{line}",
        needs_whole_hash: false,
    },
    Forge {
        hosts: &["dev.azure.com", "*.visualstudio.com"],
        commit_page: "/commit/{commit}",
        file_page: "?path=/{path}&version=GC{commit}&line={line}&lineEnd={next}&lineStartColumn=1&lineEndColumn=1",
        needs_whole_hash: true,
    },
];

/// The forge on a host, which is in lower case and has no port.
pub fn on(host: &str) -> Option<&'static Forge> {
    let fits = |pattern: &&str| match pattern.split_once('*') {
        Some((start, end)) => host.starts_with(start) && host.ends_with(end),
        None => host == *pattern,
    };
    FORGES.iter().find(|forge| forge.hosts.iter().any(fits))
}

/// A remote's host and path, as its web pages have them.
pub fn web_spelling(host: &str, path: &str) -> (String, String) {
    // Azure's agent escapes the `%` in what it logs.
    let path = path.replace("%AZP25", "%");
    match path.strip_prefix("v3/").and_then(|path| path.rsplit_once('/')) {
        Some((project, name)) if host == "ssh.dev.azure.com" => {
            ("dev.azure.com".into(), format!("{project}/_git/{name}"))
        }
        _ => (host.trim_start_matches("ssh.").into(), path),
    }
}

/// What people call the repository at a path.
pub fn repository_name(path: &str) -> String {
    path.replace("/_git/", "/")
}
