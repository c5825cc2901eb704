//! CircleCI. The site gives each step's output apart and never says how the job ended, unless a step failed.

use crate::rules::{Echo, Format, Kind, Role, line};

pub static FORMAT: Format = Format {
    name: "circleci",
    echo: Some(Echo::Between(r" *#!/bin/(ba)?sh ", r"\s*$")),
    rules: &[
        line(r"====>> (?<name>.+)$", "====>> Run the tests").opens(&["$name"]),
        line(r" *#!/bin/(ba)?sh (--login )?-eo pipefail$", "#!/bin/bash -eo pipefail").inside("").is(Role::Command),
        line(r"#!/bin/(ba)?sh (--login )?-eo pipefail$", "#!/bin/bash -eo pipefail").opens(&["Step"]),
        line(r"(Error: )?Exited with code (exit status )?[1-9]\d*$", "Exited with code exit status 1").shared().fails(),
        line(r"CircleCI received exit code (?<code>\d+)", "CircleCI received exit code 0").closes(0).step_passes(),
        line(
            r"Too long with no output \(exceeded ",
            "Too long with no output (exceeded 10m0s): context deadline exceeded",
        )
        .fails()
        .error(Kind::Timeout),
        line(r#"Received "?killed"? signal"#, r#"Received "killed" signal"#).fails().error(Kind::Resource),
    ],
    ..Format::SERVICE
};
