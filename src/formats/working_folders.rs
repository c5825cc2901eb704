//! How programs show the folder that their relative paths start from, and which folders hold no tracked files.

use crate::rules::Parts;

/// What a line says of the working folder.
#[derive(Clone, Copy, PartialEq)]
pub enum Says {
    /// It is `folder`.
    Is,
    /// `folder` is the top of the project, which is the working folder unless a script went elsewhere.
    Project,
    /// `folder` is a package's. Paths start from it, or from the workspace around it.
    Package,
    /// It has changed, to `folder` if that is captured.
    Changes,
}

/// How a line starts, the pattern for all of it, what it says, and an example. The first that matches wins.
const SIGNS: &[(&str, &str, Says, &str)] = &[
    ("rootdir: ", r"rootdir: (?<folder>[^,]+)", Says::Project, "rootdir: /work/frob, configfile: tox.ini"),
    ("> ", r"> \S*@\S* \S+ (?<folder>(/|\w:\\).*)", Says::Is, "> frob@1.2.0 lint /work/frob"),
    ("RUN ", r"RUN +v[\d.]+ (?<folder>.+)", Says::Is, " RUN  v3.2.4 /work/frob"),
    ("Compiling ", CRATE, Says::Package, "   Compiling frob v1.2.0 (/work/frob)"),
    ("Checking ", CRATE, Says::Package, "    Checking frob v1.2.0 (/work/frob)"),
    ("make", ENTERING, Says::Changes, "make[1]: Entering directory '/work/frob'"),
    ("gmake", ENTERING, Says::Changes, "gmake: Leaving directory '/work/frob'"),
    ("ninja: ", ENTERING, Says::Changes, "ninja: Entering directory `build'"),
];
const CRATE: &str = r"\w+ \S+ v\S+ \((?<folder>(/|\w:\\).*)\)$";
const ENTERING: &str = r"\S+ (Entering|Leaving) directory";
const CHANGE: &str = r#"(.*[\s;&("'])?(cd|pushd)\s+["']?(?<folder>[^\s;&"')]*)"#;

/// What a line says of the working folder, and the folder. `is_command` if it is one, or a line of a script.
pub fn sign(line: &str, is_command: bool) -> Option<(Says, &str)> {
    let line = line.trim();
    let read = |pattern, says| Some((says, Parts::of(pattern, line)?.get("folder").unwrap_or_default()));
    let stated =
        SIGNS.iter().filter(|(cue, ..)| line.starts_with(cue)).find_map(|&(_, pattern, says, _)| read(pattern, says));
    let may_change = (is_command || line.starts_with("> ")) && (line.contains("cd ") || line.contains("pushd "));
    if stated.is_none() && may_change { read(CHANGE, Says::Changes) } else { stated }
}

/// Whether a relative path starts with a folder that commonly lies at the top of a project.
pub fn starts_at_top(path: &str, project: &str) -> bool {
    let (first, name) = (path.split('/').next().unwrap_or_default(), project.rsplit('/').next().unwrap_or_default());
    matches!(first, "src" | "tests" | "test" | "testing") || first.eq_ignore_ascii_case(&name.replace('-', "_"))
}

/// Services that start a job in its checkout and echo each command, so that a change of folder would show.
pub const ECHOING_SERVICES: &[&str] = &["gitlab", "travis"];

/// Whether a command names files from the folder that it is run in. A script or a task runner may go anywhere.
pub fn stays_in_folder(command: &str) -> bool {
    const LAUNCHERS: [&str; 7] =
        ["python -m ", "python3 -m ", "bundle exec ", "npx ", "uv run ", "poetry run ", "vendor/bin/"];
    const PROGRAMS: &[&str] = &[
        "pytest",
        "py.test",
        "mypy",
        "flake8",
        "ruff",
        "pylint",
        "rspec",
        "rubocop",
        "tsc",
        "jest",
        "mocha",
        "mix",
        "golangci-lint",
        "shellcheck",
        "gcc",
        "g++",
        "clang",
        "cc",
    ];
    let command = LAUNCHERS.iter().find_map(|launcher| command.strip_prefix(launcher)).unwrap_or(command);
    command.starts_with("go vet")
        || command.starts_with("go build")
        || command.split(' ').next().is_some_and(|program| PROGRAMS.contains(&program))
}

/// Whether a folder of this name in a checkout commonly holds what a build downloads or makes.
pub fn is_untracked(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "node_modules",
        "bower_components",
        "site-packages",
        "dist-packages",
        "vendor",
        "deps",
        "_deps",
        "third_party",
        "Pods",
        "Carthage",
        "DerivedData",
        "ephemeral",
        "target",
        "dist",
        "dist-newstyle",
        "out",
        "obj",
        "tmp",
        "venv",
        "env",
        "gen",
        "vcpkg_installed",
        "subprojects",
        "__pycache__",
    ];
    let is_hidden = name.starts_with('.') && name != ".github";
    let is_for_building =
        name.split(['-', '_']).any(|word| matches!(word, "build" | "builddir" | "bazel" | "generated"));
    is_hidden || is_for_building || NAMES.contains(&name)
}

#[cfg(test)]
#[test]
fn each_sign_matches_its_example() {
    for &(_, _, says, example) in SIGNS {
        let folder = if says == Says::Changes { "" } else { "/work/frob" };
        assert!(sign(example, false) == Some((says, folder)), "{example}");
    }
    assert!(sign("$ make && cd web; ls", true) == Some((Says::Changes, "web")));
    assert!(sign("insert the cd now", false).is_none());
}
