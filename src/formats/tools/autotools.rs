//! autoconf's configure scripts, libtool, and automake's test driver.

use crate::rules::{Activity, Body, Format, Kind, Reach, Role, line};

pub static FORMAT: Format = Format {
    name: "autoconf",
    rules: &[
        line(
            r"checking (for|whether|if|how|build system|host system|the|that|size of|dependency style) ",
            "checking for gcc... gcc",
        )
        .does(Activity::Configure)
        .is(Role::Progress),
        line(r"checking \S+( \S+){0,3}\.\.\. ", "checking frob.h usability... no").is(Role::Progress),
        // config.log shows each probe with its errors. Only those of the last can have stopped the script.
        line(
            r"This file contains any messages produced by compilers while",
            "This file contains any messages produced by compilers while",
        )
        .begins("config.log"),
        line(r"configure:\d+: checking ", "configure:3390: checking for C compiler version")
            .inside("config.log")
            .excuses(Reach::Step)
            .is(Role::Progress),
        line(r"configure:\d+: error: ", "configure:3412: error: frob is required")
            .inside("config.log")
            .fails()
            .kind(Kind::Configure),
        line(r"configure: exit 0$", "configure: exit 0").inside("config.log").ends("config.log").excuses(Reach::Step),
        line(r"configure: exit \d+$", "configure: exit 1").inside("config.log").ends("config.log").fails(),
        line(r"configure: error: in ", "configure: error: in `/build/frob':").is(Role::Context),
        line(r"configure: error: \S+ failed for ", "configure: error: ./configure failed for lib")
            .fails()
            .kind(Kind::Configure),
        line(r"configure: error: ", "configure: error: frob is required").fails().error(Kind::Configure),
        line(
            r"(No package '\S+' found|Package '\S+',? .*not found|Requested '.*' but version)",
            "No package 'frob' found",
        )
        .shared()
        .hint(Kind::Dependency)
        .is(Role::Detail),
        line(r"configure: WARNING: ", "configure: WARNING: unrecognized options: --frob").warning(),
        line(r"See \S+ for more details", "See `config.log' for more details").once_known().is(Role::Consequence),
        line(
            r"(autoreconf|aclocal|automake|autom4te)[\w.-]*: (error: )?\S+ failed with exit status",
            "autoreconf: error: automake failed with exit status: 1",
        )
        .fails()
        .kind(Kind::Configure),
        line(
            concat!(
                r"(config\.status: (creating|executing)|configure: (creating|loading)|libtoolize: ",
                r"|autoreconf: (running|Entering|Leaving|configure))"
            ),
            "config.status: creating Makefile",
        )
        .is(Role::Routine),
        line(r"(libtool: install: | */usr/bin/install -c )", " /usr/bin/install -c frob /usr/bin")
            .shared()
            .does(Activity::Install)
            .is(Role::Command),
        line(r"(libtool: (compile|link): |/bin/(ba)?sh \S+libtool )", "libtool: compile:  gcc -c frob.c")
            .shared()
            .is(Role::Command),
        line(r"(PASS|SKIP|XFAIL): \S", "PASS: test-sums").shared().does(Activity::Test).is(Role::Progress),
        line(r"(FAIL|XPASS): [\w./+-]+( \d+ .*)?$", "FAIL: test-sums").shared().error(Kind::Test),
        line(r"# (FAIL|ERROR|XPASS): +[1-9]", "# FAIL:  1").shared().fails().kind(Kind::Test).recaps(Body::Section),
        line(r"# (TOTAL|PASS|SKIP|XFAIL|FAIL|XPASS|ERROR): +\d", "# ERROR: 0").shared().is(Role::Routine),
    ],
    ..Format::TOOL
};

/// How `config.log` tells of a check.
pub mod config_log {
    /// What the script itself prints before its last words.
    pub const FAILURE: &str = "configure: error: ";

    /// A line that the script wrote, between those of the programs that it ran.
    pub enum Entry<'a> {
        Check,
        /// The end of a program, with whether it failed.
        Exit(bool),
        Answer(&'a str),
        Error(&'a str),
        /// Mostly a command.
        Other,
    }

    pub fn entry(line: &str) -> Option<Entry<'_>> {
        let (_, text) = line.strip_prefix("configure:")?.split_once(": ").filter(|(line, _)| !line.starts_with(' '))?;
        Some(match text.trim_end().split_once(' ') {
            Some(("checking", _)) => Entry::Check,
            Some(("$?", status)) => Entry::Exit(status != "= 0"),
            Some(("result:", answer)) => Entry::Answer(answer),
            Some(("error:", message)) => Entry::Error(message),
            _ => Entry::Other,
        })
    }

    pub fn is_refusal(answer: &str) -> bool {
        answer.is_empty() || answer.starts_with("no") && !answer.starts_with("none") || answer.contains("not found")
    }
}
