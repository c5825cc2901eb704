//! What changed between two builds.

use buildfold_core::compare::{Beside, Compared, Comparison, Mark, Rank, Relevance, pick_out};

use crate::{fixture, read};

fn compare(good: impl AsRef<[u8]>, bad: impl AsRef<[u8]>) -> Comparison {
    let (good, bad) = (read(good), read(bad));
    Compared::new(&good, &bad).comparison
}

fn leading(good: impl AsRef<[u8]>, bad: impl AsRef<[u8]>) -> Vec<String> {
    compare(good, bad).highlights().iter().map(|change| change.name.clone()).collect()
}

fn worded(comparison: &Comparison) -> Vec<String> {
    comparison.changes().map(ToString::to_string).collect()
}

/// Installs these packages, each at a version of its own in the `release`.
fn install(packages: &str, release: u32) -> String {
    let line = |(index, name)| format!("Setting up {name} ({release}.{index}-1) ...\n");
    packages.split(' ').enumerate().map(line).collect()
}

const MAKE_FAILS: &str = "make: *** [Makefile:2: all] Error 1\n";

#[test]
fn each_installer_gives_exact_versions() {
    for (shape, name, versions) in [
        ("Unpacking libfrob1:amd64 (@) ...\nSetting up libfrob1:amd64 (@) ...", "libfrob1", ["1:2.9-1", "1:2.10-1"]),
        ("Package versions: bash_5.2-1 libfrob1_@", "libfrob1", ["2.9-1", "2.10-1"]),
        ("[    1s] [1/2] installing libfrob-devel-@", "libfrob-devel", ["2.9-1.1", "2.10-1.1"]),
        ("  Installing       : libfrob-devel-@.x86_64    1/2", "libfrob-devel", ["2.9-1.fc41", "2.10-1.fc41"]),
        (" libfrob    x86_64  0:@  fedora  2.0 KiB", "libfrob", ["2.9-1.fc41", "2.10-1.fc41"]),
        (">>> libfrob @ Extracting", "libfrob", ["2.9", "2.10"]),
        ("Successfully installed six-1.16.0 frob-tools-@", "frob-tools", ["2.9", "2.10"]),
        ("   Compiling frob v@", "frob", ["2.9.0", "2.10.0"]),
        ("go: downloading example.org/frob v@", "example.org/frob", ["2.9.0", "2.10.0"]),
        (
            "[INFO] Downloaded from central: https://example.org/frob/@/frob-@.jar (4 kB at 2 MB/s)",
            "frob",
            ["2.9", "2.10"],
        ),
    ] {
        let [good, bad] = versions.map(|version| format!("{}\n", shape.replace('@', version)));
        let changes = compare(good, bad).dependencies;
        let seen: Vec<_> = changes
            .iter()
            .map(|change| {
                (&*change.name, change.before.as_deref(), change.after.as_deref(), format!("{:?}", change.change))
            })
            .collect();
        assert_eq!(seen, [(name, Some(versions[0]), Some(versions[1]), "Upgraded".into())], "{shape}");
    }
}

#[test]
fn what_is_named_near_the_cause_comes_first_and_then_the_toolchain() {
    let install = |version: u32| {
        ["aardvark", "gcc-14", "libwidget-dev"].map(|name| format!("Setting up {name} ({version}.0-1) ...\n")).concat()
    };
    let changes =
        compare(install(1), install(2) + "a.c:1:1: fatal error: widget.h: No such file or directory\n").dependencies;
    assert_eq!(changes.iter().map(|change| &*change.name).collect::<Vec<_>>(), ["libwidget-dev", "gcc-14", "aardvark"]);
}

#[test]
fn checks_whose_answer_changed_are_listed() {
    for (good, bad) in [
        ("checking for frob... yes\n", "checking for frob... no\n"),
        ("-- Looking for frob.h - found\n", "-- Looking for frob.h - not found\n"),
        ("Run-time dependency frob found: YES 1.0\n", "Run-time dependency frob found: NO (tried pkgconfig)\n"),
        ("checking for frob... /usr/bin/frob\n", "checking for frob... /opt/new/bin/frob\n"),
        ("checking for frob... /usr/lib/frob-7/bin/run\n", "checking for frob... /usr/lib/frob-9/bin/run\n"),
        ("checking frob version... 3.018000\n", "checking frob version... 3.020000\n"),
        ("checking frob's release... 20240229\n", "checking frob's release... 20260301\n"),
        ("checking for frob... -lfrob-python38\n", "checking for frob... -lfrob-python39\n"),
        ("--   Found frob, version 1.2\n", "--   Package 'frob', required by 'virtual:world', not found\n"),
        ("-- Found frob: /usr/lib/libfrob.so\n", "-- Found frob: /opt/lib/libfrob.so\n"),
        ("-- Found frob: /a.so (found version \"1.2\")\n", "-- Found frob: /a.so (found version \"1.3\")\n"),
        (
            "-- Check for working frob compiler: /a/cc - skipped\n",
            "-- Check for working frob compiler: /b/cc - skipped\n",
        ),
        ("Program frob found: YES (/usr/bin/frob)\n", "Program frob found: YES (/opt/bin/frob)\n"),
        ("Checking for size of \"frob_t\" : 4\n", "Checking for size of \"frob_t\" : 8\n"),
    ] {
        let Comparison { checks, new_lines, .. } = compare(good, bad);
        assert_eq!(new_lines, [[1, 1]], "{bad}");
        assert!(matches!(&checks[..], [check] if check.name.contains("frob")), "{bad}: {checks:?}");
    }
}

#[test]
fn changed_variables_and_flags_are_listed() {
    let build = |locale: &str, flag: &str| format!("+ export LANG={locale}\ngcc -O2 {flag} -c a.c -o a.o\n");
    let comparison = compare(build("C", "-std=gnu17"), build("C.UTF-8", "-std=gnu23"));
    assert_eq!(comparison.environment.iter().map(ToString::to_string).collect::<Vec<_>>(), ["LANG: C → C.UTF-8"]);
    assert!(comparison.flags.iter().any(|flag| flag.to_string().contains("gnu23")));
}

#[test]
fn what_differs_in_every_run_is_no_difference() {
    let good = "Started Tue Mar  3 10:00:00 UTC 2026\n+ /bin/sh -e /var/tmp/rpm-tmp.NgghTl\n[3/80] Building a.o\n[4/80] Building b.o\n\
        HEAD is now at 3f786850e3\nserver has pid 4711\ncd /build/frob-Xa81Lq/frob\nok in 1.52s\n";
    let bad = "Started Wed Apr 15 23:59:01 UTC 2026\n+ /bin/sh -e /var/tmp/rpm-tmp.a0Zk3p\n[3/81] Building b.o\n[4/81] Building a.o\n\
        HEAD is now at 89e6c98d92\nserver has pid 98\ncd /build/frob-9kPz2c/frob\nok in 12.07s\nsomething else\n";
    assert_eq!(compare(good, bad).new_lines, [[9, 9]]);
}

#[test]
fn what_the_failed_build_never_reached_is_not_removed() {
    let start = "##[group]Run make\n##[endgroup]\ncc -c a.c\n";
    let good = format!("{start}##[group]Run pip install six\n##[endgroup]\nSuccessfully installed six-1.16.0\n");
    let bad = format!("{start}a.c:1:1: error: no\n##[error]Process completed with exit code 2.\n");
    assert_eq!(compare(good, bad).dependencies, []);
}

#[test]
fn unrelated_and_swapped_logs_are_noticed() {
    assert!(compare(fixture("node-jest"), fixture("obs")).unrelated);
    let failed = String::from_utf8(fixture("obs")).unwrap();
    let start: String = failed.split_inclusive('\n').take(6).collect();
    let swapped = compare(&failed, &start);
    assert!(swapped.swapped && !swapped.unrelated && !compare(&start, &failed).swapped);
}

#[test]
fn only_whole_words_mark_a_variable_as_set_anew_by_each_run() {
    let exports =
        |value: u32| ["TEST_TIMEOUT", "BUILD_TIME", "JOB_ID"].map(|name| format!("+ export {name}={value}\n"));
    let changes = compare(exports(1).concat(), exports(2).concat()).environment;
    assert_eq!(changes.iter().map(|change| &*change.name).collect::<Vec<_>>(), ["TEST_TIMEOUT"]);
}

#[test]
fn a_version_that_is_only_spelled_differently_is_no_downgrade() {
    let changes = compare("Setting up frob (1.01-1) ...\n", "Setting up frob (1.1-1) ...\n").dependencies;
    assert_eq!(format!("{:?}", changes[0].change), "Changed");
}

#[test]
fn the_tool_that_failed_leads_and_one_package_stands_for_each_tool() {
    let packages = "apt autoconf autopoint binutils clang cmake cpp g++ gcc python3 python3-minimal rustc";
    for (failure, first) in [
        ("gcc -O2 -g -c a.c -o a.o\na.c:1:1: error: expected expression\n", "gcc"),
        ("clang -O2 -g -c a.c -o a.o\na.c:1:1: error: expected expression\n", "clang"),
        ("CMake Error at CMakeLists.txt:1 (project):\n  Too old.\n", "cmake"),
        ("error[E0308]: mismatched types\n --> src/a.rs:1:1\n", "rustc"),
        ("Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nKeyError: 'x'\n", "python3"),
    ] {
        let leading = leading(install(packages, 1), install(packages, 2) + failure + MAKE_FAILS);
        assert_eq!(leading[0], first, "{leading:?}");
        assert!(!leading.iter().any(|name| ["cpp", "g++", "python3-minimal"].contains(&&**name)), "{leading:?}");
    }
}

#[test]
fn the_library_that_the_cause_names_leads() {
    let packages =
        "apt file gcc libboost-regex1.83-dev libtry-tiny-perl libxml2-dev linux-libc-dev python3-yaml zlib1g-dev";
    for (failure, first) in [
        ("a.c:1:1: fatal error: zlib.h: No such file or directory", "zlib1g-dev"),
        ("a.cc:1:1: fatal error: boost/regex.hpp: No such file or directory", "libboost-regex1.83-dev"),
        ("/usr/bin/ld: cannot find -lxml2: No such file or directory", "libxml2-dev"),
        ("ModuleNotFoundError: No module named 'yaml'", "python3-yaml"),
        ("Can't locate Try/Tiny.pm in @INC (you may need to install the Try::Tiny module)", "libtry-tiny-perl"),
    ] {
        let comparison = compare(install(packages, 1), format!("{}{failure}\n{MAKE_FAILS}", install(packages, 2)));
        let named: Vec<_> = comparison.changes().filter(|change| change.reason == Some(Relevance::InCause)).collect();
        assert!(matches!(named[..], [only] if only.name == first && only.lead == Some(1)), "{failure}: {named:?}");
        assert_eq!(named[0].rank, Some(Rank::NearCause));
    }
}

#[test]
fn a_files_extension_names_no_package() {
    let failure = "a.cpp:1:1: error: cannot embed b.xml\n";
    let comparison = compare(install("cpp libxml2", 1), install("cpp libxml2", 2) + failure + MAKE_FAILS);
    let reasons: Vec<_> = comparison.changes().map(|change| change.reason).collect();
    assert_eq!(reasons, [Some(Relevance::FailingTool), None]);
}

#[test]
fn a_check_that_failed_just_before_the_cause_leads() {
    let failure = "checking for deflate in -lz... no\nconfigure: error: compression is needed\n";
    assert_eq!(leading(install("gcc", 1), install("gcc", 2) + failure), ["checking for deflate in -lz", "gcc"]);
}

#[test]
fn flags_settings_and_answers_lead_before_bystanders() {
    let build = |release, flags: &str, answer: &str| {
        let packages = install("apt autopoint bash gcc", release);
        format!("{packages}export CFLAGS='{flags}'\nchecking for frob... {answer}\ngcc {flags} -c a.c -o a.o\n")
    };
    let good = build(1, "-g -O2 -Wall", "yes");
    let failure = "a.c:1:1: error: declaration of 'x' shadows a parameter [-Werror=shadow]\n";
    let comparison = compare(good, build(2, "-g -O2 -Werror=shadow -Wall -fpie", "no") + failure + MAKE_FAILS);
    let leading: Vec<_> = comparison.highlights().iter().map(ToString::to_string).collect();
    let expected = [
        "-Werror=shadow: added",
        "gcc: 1.3-1 → 2.3-1",
        "CFLAGS: gained -Werror=shadow -fpie",
        "checking for frob: yes → no",
        "apt: 1.0-1 → 2.0-1",
    ];
    assert_eq!(leading, expected);
    assert_eq!(comparison.dependencies[0].rank, Some(Rank::Toolchain));
}

#[test]
fn a_package_that_took_anothers_place_leads_with_it() {
    let failure = "A.java:1: error: cannot find symbol\n1 error\n";
    let list = |jdk: &str| format!("Package versions: {jdk}-jdk_1.0-1 {jdk}-jre_1.0-1\n");
    assert_eq!(leading(list("openjdk-17"), list("openjdk-21") + failure), ["openjdk-17-jdk", "openjdk-21-jdk"]);
}

#[test]
fn a_change_gives_the_text_to_look_for_in_its_line() {
    let build = |release: u32, flag: &str| {
        format!(
            "Package versions: libgcc-s1_{release}-1 gcc_4:{release}-1\nCFLAGS = -g {flag}\ncc -g {flag} -c a.c -o a.o\n"
        )
    };
    let comparison = compare(build(12, "-O2"), build(14, "-O3"));
    let mention = |name: &str| {
        let change = comparison.changes().find(|change| change.name == name).unwrap();
        (change.line.unwrap(), change.mention.as_deref().unwrap())
    };
    assert_eq!(["gcc", "CFLAGS", "-O3"].map(mention), [(1, "gcc_4:14-1"), (2, "-O3"), (3, "-O3")]);
}

#[test]
fn changed_words_are_picked_out() {
    let bracketed = |before, after| {
        pick_out(before, after).map(|pieces| {
            let text = pieces.iter().map(|piece| match piece.mark {
                Mark::Same => piece.text.to_owned(),
                Mark::Gone | Mark::New => format!("[{}]", piece.text),
            });
            text.collect::<String>()
        })
    };
    for expected in [
        ["2.[9]-1", "2.[10]-1"],
        ["/opt/jdk/[17]/bin", "/opt/jdk/[21]/bin"],
        ["-g -O2", "-g [-fpie] -O2"],
        ["[-O2] -std=[c11]", "[-O3] -std=[c23]"],
        ["/bin:/usr/bin", "[/opt/é]:/bin:/usr/bin"],
        ["[-la -lb]", "[-lb -la]"],
        ["", "[x]"],
    ] {
        let [before, after] = expected.map(|text| text.replace(['[', ']'], "")).map(|text| &*text.leak());
        assert_eq!(bracketed(before, after), expected);
    }
}

#[test]
fn a_variable_that_names_another_folder_has_changed() {
    for shape in [
        "export JAVA_HOME=@\n",
        "$ export JAVA_HOME=@\n",
        "##[group]Run make\nmake\nshell: /usr/bin/bash -e {0}\nenv:\n  JAVA_HOME: @\n##[endgroup]\n",
    ] {
        let comparison = compare(shape.replace('@', "/opt/17/jdk"), shape.replace('@', "/opt/21/jdk"));
        assert_eq!(worded(&comparison), ["JAVA_HOME: /opt/17/jdk → /opt/21/jdk"], "{shape}");
    }
}

#[test]
fn what_each_run_makes_up_changes_no_setting() {
    for (good, bad) in [
        ("export OUT=/tmp/one/out", "export OUT=/tmp/other/out"),
        (
            "export CFLAGS='-g -ffile-prefix-map=/build/1st/frob=.'",
            "export CFLAGS='-g -ffile-prefix-map=/build/2/2nd=.'",
        ),
        ("export SRC=/srv/frob-Xa81Lq/src", "export SRC=/srv/frob-9kPz2c/src"),
        ("export SRC=/srv/jobs/48113/src", "export SRC=/srv/jobs/48207/src"),
        ("export KEY=/a/0f8fad5b-d9cb-469f-a165-70867728950e", "export KEY=/a/7c9e6679-7425-40de-944b-e07fc1f90ae7"),
        ("export STAMP=1772532000", "export STAMP=1776297541"),
        ("export REVISION=3f786850e3", "export REVISION=89e6c98d92"),
        ("cc -g -frandom-seed=3f786850e3 -c a.c -o a.o", "cc -g -frandom-seed=89e6c98d92 -c a.c -o a.o"),
    ] {
        assert_eq!(worded(&compare(format!("{good}\n"), format!("{bad}\n"))), [""; 0], "{bad}");
    }
}

#[test]
fn a_flag_has_changed_only_if_both_builds_made_a_file_that_it_is_for() {
    let (setup, first) = ("cmake -DA=1 -DB=2 -I/x -S . -B out\n", "cc -g -Wall -c a.c -o one/a.o\n");
    let later = "cc -g -O2 -c b.c -o b.o\ncc -g -O2 -c c.c -o c.o\ncc -g -O2 -c a.c -o two/a.o\n";
    let good = format!("{setup}{first}{later}");
    let failure = format!("a.c:1:1: error: no\n{MAKE_FAILS}");
    for reached in [setup, first] {
        let bad = format!("{reached}{failure}");
        assert_eq!(compare(&good, &bad).flags, [], "{bad}");
        assert_eq!(compare(&bad, &good).flags, [], "swapped: {bad}");
    }
    assert_eq!(worded(&compare(&good, format!("cc -g -Wall -c b.c -o b.o\n{failure}"))), ["-O2: removed"]);
    // A quiet build prints only the command that failed.
    assert_eq!(compare(setup, format!("{setup}{first}{failure}")).flags, []);
}

#[test]
fn what_a_failed_baseline_never_reached_is_not_added() {
    let start = "##[group]Run make\n##[endgroup]\nchecking for frob... yes\n";
    let later = "Successfully installed six-1.16.0\nchecking for frob... no\n";
    let whole = format!("{start}##[group]Run more\n##[endgroup]\n{later}");
    let failed = format!("{start}a.c:1:1: error: no\n##[error]Process completed with exit code 2.\n");
    assert_eq!(worded(&compare(failed, &whole)), [""; 0]);
    assert_eq!(worded(&compare(start, &whole)), ["six: added 1.16.0", "checking for frob: yes → no"]);
}

#[test]
fn each_side_of_a_row_quotes_its_own_log() {
    let long = |flag: &str| format!("cc {}{flag} -c a.c\n", "-Isome/folder ".repeat(60));
    let good = read(format!("got 1 of 5\ngot 2 of 5\nold\n{}done\n", long("-fold")));
    let bad = read(format!("got 7 of 9\ngot 8 of 9\nnew\n{}got 9 of 9\ndone\n", long("-fnew")));
    let rows = Compared::new(&good, &bad).beside(&good, &bad, "");
    let sides = |row: &Beside| match row {
        Beside::Same(before, after) | Beside::Differs(Some(before), Some(after)) => {
            [before, after].map(|quote| format!("{} {}", quote.line, quote.text))
        }
        other => panic!("{other:?}"),
    };
    let rows: Vec<_> = rows.iter().map(sides).collect();
    assert_eq!(rows[..3], [["1 got 1 of 5", "1 got 7 of 9"], ["2 got 2 of 5", "2 got 8 of 9"], ["3 old", "3 new"]]);
    assert!(rows[3][0].ends_with("-fold -c a.c") && rows[3][1].ends_with("-fnew -c a.c"), "{:?}", rows[3]);
    assert_eq!(rows[4], ["1 got 1 of 5", "5 got 9 of 9"]);
}

#[test]
fn a_phase_without_lines_says_nothing_of_how_far_a_build_got() {
    let log = |text: &str| text.replace('|', "travis_time:start:1\r\x1b[0K");
    let (good, bad) = (log("$ export FROB=2\n|$ make deps\n||tidying\n"), log("||$ make deps\n|$ make check\n"));
    assert_eq!(worded(&compare(good, bad)), ["FROB: removed 2"]);
}
