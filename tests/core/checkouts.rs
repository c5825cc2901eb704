//! The repository and commit that a log built, and the links to its files.

use buildfold_core::Checkout;

use crate::read;

const COMMIT: &str = "4f2a91c07d3b5e68a1c9f0b2d4e6a8c013579bdf";
const FAILED: &str = "##[error]Process completed with exit code 1.\n";

fn github_checkout(name: &str, folder: &str) -> String {
    format!(
        "##[group]Run actions/checkout@v4\nwith:\n##[endgroup]\nSyncing repository: {name}\n\
         Working directory is '{folder}'\n[command]/usr/bin/git remote add origin https://github.com/{name}\n\
         [command]/usr/bin/git checkout --progress --force refs/remotes/pull/7/merge\n\
         HEAD is now at 4f2a91c Merge 1111111 into 2222222\n[command]/usr/bin/git log -1 --format=%H\n{COMMIT}\n"
    )
}

fn step(script: &str, output: &str) -> String {
    format!("##[group]Run {script}\n{script}\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]\n{output}")
}

fn job(steps: &str) -> String {
    format!("Current runner version: '2.330.0'\n{}{steps}", github_checkout("example/frob", "/work/frob/frob"))
}

fn checkout(log: &str) -> Option<String> {
    let checkout = read(log).checkout().cloned()?;
    Some(format!("{} {}", checkout.wording(), checkout.url.unwrap_or_default()).trim().into())
}

/// Where the cause of a failed script leads, after the commit.
fn linked(script: &str, output: &str) -> Option<String> {
    let build = read(job(&step(script, &format!("{output}{FAILED}"))));
    let cause = build.cause().unwrap();
    assert!(cause.file_line.is_some(), "{output}");
    Some(cause.file_url.as_ref()?.replace(&format!("https://github.com/example/frob/blob/{COMMIT}/"), ""))
}

#[test]
fn each_service_names_its_repository_and_commit() {
    let logs = [
        job(""),
        format!(
            "##[section]Starting: Get Sources\nSyncing repository: example/frob (GitHub)\n\
             ##[command]git remote add origin https://github.com/example/frob.git\n\
             ##[command]git checkout --progress --force {COMMIT}\n"
        ),
        format!(
            "travis_fold:start:git.checkout\r$ git clone --depth=50 https://github.com/example/frob.git example/frob\n\
             $ cd example/frob\n$ git checkout -qf {COMMIT}\n$ git clone https://github.com/other/dep.git lib/dep\n"
        ),
        format!(
            "Started by timer\nFetching upstream changes from git@github.com:other/library.git\n\
             Checking out Revision 1111111111 (main)\nRunning on agent in /jenkins/frob\n\
             Fetching upstream changes from git@github.com:example/frob.git\nChecking out Revision {COMMIT} (main)\n"
        ),
        format!(
            "~~~ Preparing plugins\n$ git clone -v -- https://github.com/other/plugin .\n\
             ~~~ Preparing working directory\n$ cd /builds/frob\n$ git clone -v -- git@github.com:example/frob.git .\n\
             $ git checkout -f {COMMIT}\n"
        ),
        format!("  CIRCLE_REPOSITORY_URL=git@github.com:example/frob.git\n  CIRCLE_SHA1={COMMIT}\n"),
        "FETCHSOURCE\nInitialized empty Git repository in /workspace/.git/\nFrom https://github.com/example/frob\n\
         HEAD is now at 4f2a91c Scale\n"
            .into(),
        "Cloning github.com/example/frob (Branch: main, Commit: 4f2a91c)\n".into(),
        format!(
            "==> Cloning from https://github.com/example/frob...\n==> Checking out commit {COMMIT} in branch main\n"
        ),
        format!("+ git clone https://me:hunter2hunter2@github.com/example/frob\n+ git checkout {COMMIT}\n"),
    ];
    for log in logs {
        assert_eq!(checkout(&log).as_deref(), Some("example/frob at 4f2a91c https://github.com/example/frob"), "{log}");
    }
    assert_eq!(read(job("")).checkout().unwrap().commit.as_deref(), Some(COMMIT));
}

#[test]
fn gitlab_has_an_address_only_on_its_own_runners() {
    let log = |runner: &str| {
        checkout(&format!(
            "Running with gitlab-runner 18.4.0\n  on {runner}\nFetching changes with git depth set to 20...\n\
             Initialized empty Git repository in /builds/example/frob/.git/\nChecking out 4f2a91c0 as main...\n"
        ))
    };
    assert_eq!(log("shed a1b2").unwrap(), "example/frob at 4f2a91c");
    assert_eq!(
        log("a.runners-manager.gitlab.com/default").unwrap(),
        "example/frob at 4f2a91c https://gitlab.com/example/frob"
    );
}

#[test]
fn another_repositorys_commit_is_not_the_jobs() {
    let travis = "travis_fold:start:git.checkout\r$ git clone https://github.com/example/frob.git example/frob\n\
                  $ git checkout -qf FETCH_HEAD\n$ brew update\nHEAD is now at 1111111 Update\n";
    assert_eq!(checkout(travis).unwrap(), "example/frob https://github.com/example/frob");
    let side_by_side = |second: &str| {
        let (tools, second) =
            (github_checkout("other/tools", "/work/frob/frob/a"), github_checkout(second, "/work/frob/frob/b"));
        checkout(&format!("Current runner version: '2.330.0'\n{tools}{second}"))
    };
    assert!(side_by_side("example/frob").unwrap().starts_with("example/frob at"));
    assert_eq!(side_by_side("other/data"), None);
    assert_eq!(checkout("+ git clone https://github.com/a/b\n+ git clone https://github.com/c/d\n"), None);
    assert_eq!(checkout("Executing(%build): /bin/sh -e /tmp/a\n+ git clone https://github.com/a/b\n"), None);
}

#[test]
fn each_forge_has_its_addresses() {
    let azure = "https://dev.azure.com/a/b/_git/c?path=/src/a%20b.c&version=GC*&line=3&lineEnd=4&lineStartColumn=1&lineEndColumn=1";
    for (remote, url) in [
        ("https://x-access-token:secret@GitHub.com/a/b.git", "https://github.com/a/b/blob/*/src/a%20b.c#L3"),
        ("ssh://git@gitlab.example.org:2222/a/b/c.git", "https://gitlab.example.org/a/b/c/-/blob/*/src/a%20b.c#L3"),
        ("git@bitbucket.org:a/b.git", "https://bitbucket.org/a/b/src/*/src/a%20b.c#lines-3"),
        ("http://gitea.example.org:3000/a/b/", "http://gitea.example.org:3000/a/b/src/commit/*/src/a%20b.c#L3"),
        ("https://me@dev.azure.com/a/b/_git/c", azure),
        ("git@ssh.dev.azure.com:v3/a/b/c", azure),
    ] {
        let checkout = Checkout::new(remote, Some(COMMIT)).unwrap();
        assert_eq!(checkout.file_url("src/a b.c", 3), Some(url.replace('*', COMMIT)));
        assert_eq!(checkout.file_url("../../other/a.c", 3), None);
    }
}

#[test]
fn an_address_is_made_only_of_checked_parts() {
    for remote in [
        "javascript:alert(1)",
        "file:///srv/frob.git",
        "https://github.com/a/b?token=secret",
        "https://github.com/a/../../settings",
        "https://github.com/a/%2e%2e/b",
        "https://github.com/a/b\"><b>",
        "https://example.org/a/b",
        "https://github.com@example.org/a/b",
    ] {
        assert_eq!(Checkout::new(remote, Some(COMMIT)).and_then(|checkout| checkout.url), None, "{remote}");
    }
    assert_eq!(Checkout::new("https://github.com/a/b", Some("main/../x")).unwrap().commit, None);
}

#[test]
fn a_file_is_linked_only_inside_the_checkout() {
    let in_file = |file: &str| linked("./ci", &format!("{file}:3:1: error: unknown type name 'u9'\n"));
    assert_eq!(in_file("/work/frob/frob/build/../src/a.c").unwrap(), "src/a.c#L3");
    assert_eq!(in_file(r"D:\work\frob\frob\src\a.c").unwrap(), "src/a.c#L3");
    for file in ["/usr/include/a.h", "/work/frob/frob-2/a.c", "/work/frob/frob/../a.c", "src/a.c", "a.c"] {
        assert_eq!(in_file(file), None, "{file}");
    }
    for folder in ["node_modules/a", ".venv/lib", "build", "cmake-build-debug"] {
        assert_eq!(in_file(&format!("/work/frob/frob/{folder}/a.c")), None, "{folder}");
    }
    for fetch in ["Cloning into 'pond'...", "Submodule path 'pond': checked out '1111111'"] {
        assert_eq!(linked("./ci", &format!("{fetch}\n/work/frob/frob/pond/a.c:3:1: error: no\n")), None, "{fetch}");
    }
}

#[test]
fn a_relative_path_is_linked_only_where_its_start_is_known() {
    let pytest = |script: &str, root: &str, file: &str| {
        linked(
            script,
            &format!(
                "=== test session starts ===\nrootdir: {root}\n=== FAILURES ===\n____ test_a ____\nE   KeyError: 'a'\n\n{file}:3: KeyError\n=== 1 failed in 0.1s ===\n"
            ),
        )
    };
    assert_eq!(pytest("pytest", "/work/frob/frob", "tests/a.py").unwrap(), "tests/a.py#L3");
    assert_eq!(pytest("cd api && pytest", "/work/frob/frob/api", "app/a.py").unwrap(), "api/app/a.py#L3");
    assert_eq!(pytest("cd api && pytest", "/work/frob/frob", "tests/a.py"), None);
    assert_eq!(pytest("./ci", "/work/frob/frob", "unit/a.py"), None);
    let cargo = |package: &str, file: &str| {
        linked(
            "cargo build",
            &format!("   Compiling pond v1.0.0 (/work/frob/frob{package})\nerror[E0425]: no `a`\n --> {file}:3:1\n"),
        )
    };
    assert_eq!(cargo("", "src/a.rs").unwrap(), "src/a.rs#L3");
    assert_eq!(cargo("/crates/pond", "crates/pond/src/a.rs").unwrap(), "crates/pond/src/a.rs#L3");
    assert_eq!(cargo("/rust", "src/a.rs").unwrap(), "rust/src/a.rs#L3");
    assert_eq!(cargo("/rust/pond", "pond/src/a.rs"), None);
}

#[test]
fn a_failed_test_is_linked_too() {
    let output = "======================================================================\nFAIL: test_a (t.T.test_a)\n\
                  Traceback (most recent call last):\n  File \"/work/frob/frob/t.py\", line 9, in test_a\n\
                  AssertionError: no\nRan 1 test in 0.1s\nFAILED (failures=1)\n";
    let build = read(job(&step("./ci", output)));
    assert_eq!(
        build.tests().unwrap().failures[0].file_url,
        Some(format!("https://github.com/example/frob/blob/{COMMIT}/t.py#L9"))
    );
}

#[test]
fn a_step_too_long_to_follow_leaves_the_next_its_links() {
    let failure = |name: &str, passes: usize| {
        let output = format!(
            "=== test session starts ===\nrootdir: /work/frob/frob\n{}=== FAILURES ===\n___ {name} ___\nE   no\n\
             tests/{name}.py:9: AssertionError\n=== 1 failed in 0.1s ===\n{FAILED}",
            ".\n".repeat(passes)
        );
        step("pytest", &output)
    };
    let build = read(job(&(failure("test_a", 250_000) + &failure("test_b", 1))));
    let is_linked = build.tests().unwrap().failures.iter().map(|test| test.file_url.is_some());
    assert_eq!(Vec::from_iter(is_linked), [false, true]);
}
