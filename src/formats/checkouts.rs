//! How CI services and git tell of fetching a repository.
//!
//! A pattern may capture the `remote`, the repository's `name`, the `commit` and the `folder` that it is in.

use crate::rules::Parts;

/// One kind of line.
pub struct Sign {
    /// How the line starts. A git command, however it is echoed, is tried as `git` and its arguments.
    cue: &'static str,
    /// What follows the cue.
    pattern: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for readers and tests"))]
    example: &'static str,
    pub says: Says,
    /// Where the files go, if the line only implies that. It may use any capture, as `$name`.
    pub folder: Option<&'static str>,
    /// What the next line must be. Its captures count instead.
    pub below: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Says {
    /// The service begins to fetch what the job is about.
    Begins,
    /// The same, and that is all that it says.
    Fetches,
    /// A fact of the checkout that is under way, or else of one that a script begins.
    States,
    /// A fact of the checkout that is under way, if one is. A later commit replaces an earlier one.
    Adds,
    /// The checkout is done, at the commit if there is one.
    Ends,
    /// The `folder` in which the job goes on; without one, it is not known.
    Moves,
    /// The `host` of the repositories that are only named.
    Host,
}

const fn sign(cue: &'static str, pattern: &'static str, says: Says, example: &'static str) -> Sign {
    Sign { cue, pattern, example, says, folder: None, below: None }
}

impl Sign {
    const fn placed_in(self, folder: &'static str) -> Self {
        Self { folder: Some(folder), ..self }
    }

    const fn above(self, pattern: &'static str) -> Self {
        Self { below: Some(pattern), ..self }
    }
}

/// The first sign that matches wins.
static SIGNS: &[Sign] = &[
    sign(
        "buildfold run: checkout of ",
        r"((?<remote>https?://\S+)|(?<name>.+?))( at (?<commit>[0-9a-fA-F]+))?( in (?<folder>.+))?$",
        Says::Fetches,
        "buildfold run: checkout of https://github.com/example/frob at 4f2a91c0 in /work/frob",
    ),
    // GitHub and Azure.
    sign("Syncing repository: ", r"((?<name>\S+/\S+)$)?", Says::Begins, "Syncing repository: example/frob"),
    sign("Working directory is '", r"(?<folder>.+)'", Says::Adds, "Working directory is '/work/frob/frob'"),
    sign("git config --local --get remote.origin.url", r"", Says::Adds, "git config --local --get remote.origin.url")
        .above(r"(?<remote>\S+:\S+)$"),
    sign("git log -1 --format=", r"'?%H'?$", Says::Ends, r#"[command]"C:\Git\bin\git.exe" log -1 --format=%H"#)
        .above(r"'?(?<commit>[0-9a-f]{40,64})'?$"),
    // GitLab names its own host only in the names of its own runners.
    sign("on ", r"\S+\.runners-manager\.(?<host>gitlab\.com)/", Says::Host, "on a.runners-manager.gitlab.com/default"),
    sign("Fetching changes", r"( with git depth.*)?\.\.\.$", Says::Begins, "Fetching changes..."),
    sign("Cloning repository", r"( for \S+)?( with git depth.*)?\.\.\.$", Says::Begins, "Cloning repository..."),
    sign("Checking out ", r"(?<commit>[0-9a-f]{8}) as ", Says::Ends, "Checking out 4f2a91c0 as main..."),
    // Jenkins.
    sign("Running on ", r".+ in (?<folder>(/|\w:).*)", Says::Moves, "Running on agent-1 in /jenkins/workspace/frob"),
    sign("Running in ", r"(?<folder>(/|\w:).*)", Says::Moves, "Running in /jenkins/workspace/frob/docs"),
    sign("[Pipeline] // dir", r"$", Says::Moves, "[Pipeline] // dir"),
    sign("Building ", r"(.* )?in workspace (?<folder>.+)", Says::Moves, "Building in workspace /jenkins/frob"),
    sign("Fetching upstream changes from ", r"(?<remote>\S+:\S+)", Says::Begins, "Fetching upstream changes from a:b")
        .placed_in("."),
    // That merge is made on the agent, so no forge has it.
    sign("Merging remotes/", r".* into PR head", Says::Ends, "Merging remotes/origin/main commit 1 into PR head"),
    sign("Checking out Revision ", r"(?<commit>\w+)", Says::Ends, "Checking out Revision 4f2a91c0 (main)"),
    // Travis clones into a folder that is named after the repository.
    sign(
        "git clone ",
        r" *(--\S+ +)*(?<remote>\S+\.git) (?<name>[\w-]+/[\w.-]+)$",
        Says::Begins,
        "$ git clone --depth=50 https://github.com/example/frob.git example/frob",
    )
    .placed_in("~/build/$name"),
    sign("git checkout -qf", r"( FETCH_HEAD)?$", Says::Ends, "$ git checkout -qf FETCH_HEAD"),
    // Buildkite, Cloud Build, CircleCI and the hosting services.
    sign("~~~ Preparing working directory", r"", Says::Begins, "~~~ Preparing working directory"),
    sign("FETCHSOURCE", r"$", Says::Begins, "FETCHSOURCE"),
    sign("CIRCLE_REPOSITORY_URL=", r"(?<remote>\S+)", Says::Begins, "  CIRCLE_REPOSITORY_URL=git@example.org:a/b.git"),
    sign("CIRCLE_SHA1=", r"(?<commit>\w+)", Says::Adds, "  CIRCLE_SHA1=4f2a91c0"),
    sign("CIRCLE_WORKING_DIRECTORY=", r"(?<folder>\S+)", Says::Ends, "  CIRCLE_WORKING_DIRECTORY=~/project"),
    sign(
        "Cloning ",
        r"(?<remote>\S+) \(Branch: .*, Commit: (?<commit>\w+)\)",
        Says::Fetches,
        "Cloning github.com/example/frob (Branch: main, Commit: 4f2a91c)",
    )
    .placed_in("/vercel/path0"),
    sign("Starting to prepare the repo for build", r"", Says::Begins, "Starting to prepare the repo for build"),
    sign("Preparing Git Reference ", r"", Says::Ends, "Preparing Git Reference refs/heads/main"),
    sign("==> Cloning from ", r"(?<remote>\S+?)\.*$", Says::Begins, "==> Cloning from https://example.org/a/b...")
        .placed_in("/opt/render/project/src"),
    sign("==> Checking out commit ", r"(?<commit>\w+)", Says::Ends, "==> Checking out commit 4f2a91c0 in branch main"),
    // git itself.
    sign("$ cd ", r#""?(?<folder>(/|\w:)[^"]*)"?$|"#, Says::Moves, "$ cd /builds/frob"),
    sign("+ cd ", r"(?<folder>/\S*)$|", Says::Moves, "+ cd /builds/frob"),
    sign(
        "git clone ",
        r"(\S+ )*?(?<remote>\w+://\S+|\S+@\S+:\S+)",
        Says::States,
        "+ git clone -b main https://example.org/frob.git",
    ),
    sign("Cloning into '", r"(?<folder>.+)'", Says::States, "Cloning into 'frob'..."),
    sign(
        "Initialized empty Git repository in ",
        GIT_FOLDER,
        Says::States,
        "Initialized empty Git repository in /a/.git/",
    ),
    sign(
        "Reinitialized existing Git repository in ",
        GIT_FOLDER,
        Says::States,
        "Reinitialized existing Git repository in /builds/example/frob/.git/",
    ),
    sign("Submodule path '", r"(?<folder>.+?)': ", Says::States, "Submodule path 'lib': checked out '4f2a91c0'"),
    sign("git remote ", r"(add|set-url) origin (?<remote>\S+:\S+)", Says::Adds, "$ git remote add origin a:b"),
    sign("From ", r"(?<remote>\w+://\S+|[\w.-]+\.\w+:\S+)$", Says::Adds, "From https://example.org/frob"),
    sign(
        "git checkout ",
        r"(-\S+ )*(refs/remotes/origin/)?(?<commit>[0-9a-f]{7,64})( #.*)?$",
        Says::Ends,
        " > git checkout -f 4f2a91c0 # timeout=10",
    ),
    sign("HEAD is now at ", r"(?<commit>[0-9a-f]{7,64})", Says::Adds, "HEAD is now at 4f2a91c Scale by two"),
];

/// GitLab's runners name the folder after the repository, some below a token and a slot.
const GIT_FOLDER: &str = r"(?<folder>(/builds/([\w-]+/\d+/)?(?<name>.+?)|.+?))/\.git/?$";

/// By byte, whether a cue starts with it.
static OPENINGS: [bool; 256] = {
    let (mut openings, mut index) = ([false; 256], 0);
    while index < SIGNS.len() {
        openings[SIGNS[index].cue.as_bytes()[0] as usize] = true;
        index += 1;
    }
    openings
};

/// The sign that a line is, and its captures.
pub fn read(line: &str) -> Option<(&'static Sign, Parts<'_>)> {
    let line = line.trim();
    let arguments = git_arguments(line);
    if arguments.is_none() && !OPENINGS[usize::from(*line.as_bytes().first()?)] {
        return None;
    }
    SIGNS.iter().find_map(|sign| {
        let rest = match arguments {
            Some(arguments) => arguments.strip_prefix(sign.cue.strip_prefix("git ")?)?,
            None if line.as_bytes().first() == sign.cue.as_bytes().first() => line.strip_prefix(sign.cue)?,
            None => return None,
        };
        let parts = Parts::of(sign.pattern, rest)?;
        let agree = parts.get("remote").zip(parts.get("name")).is_none_or(|(remote, name)| remote.contains(name));
        agree.then_some((sign, parts))
    })
}

fn git_arguments(line: &str) -> Option<&str> {
    const PROMPTS: [&str; 5] = ["[command]", "##[command]", "$ ", "+ ", "> "];
    let command =
        PROMPTS.iter().find_map(|prompt| line.strip_prefix(prompt)).or(line.starts_with("git ").then_some(line))?;
    let (program, arguments) = match command.strip_prefix('"') {
        Some(quoted) => quoted.split_once("\" ")?,
        None => command.split_once(' ')?,
    };
    matches!(program.rsplit(['/', '\\']).next(), Some("git" | "git.exe")).then_some(arguments)
}

#[cfg(test)]
#[test]
fn each_sign_wins_its_example() {
    for sign in SIGNS {
        assert!(read(sign.example).is_some_and(|(found, _)| std::ptr::eq(found, sign)), "{}", sign.example);
    }
}
