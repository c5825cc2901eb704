//! Travis CI. Each command is timed, and those of the script stage report their exit status.

use crate::rules::{Echo, Format, HiddenMarker, Kind, Reach, Role, line};

pub static FORMAT: Format = Format {
    name: "travis",
    vouches_for_steps: true,
    hidden_markers: &[HiddenMarker {
        opening: "travis_",
        pattern: r"travis_fold:(start|end):[\w.:/-]+|travis_time:(start|end):[\w.:=,-]+",
    }],
    echo: Some(Echo::Prompt("$ ")),
    rules: &[
        line(
            r"travis_fold:start:(?<name>(after_(failure|script|success)|before_cache|cache\.2)\S*)",
            "travis_fold:start:after_failure",
        )
        .begins("$name")
        .aside(),
        line(r"travis_fold:start:(?<name>\S+)", "travis_fold:start:install.1").begins("$name"),
        line(r"travis_fold:end:(?<name>\S+)", "travis_fold:end:install.1").ends("$name"),
        line(r"travis_time:start:", "travis_time:start:0a1b2c3d").opens(&[""]).starts(),
        line(
            r"travis_time:end:\w+:start=(?<since>\d+),finish=\d+,duration=(?<nanoseconds>\d+)",
            "travis_time:end:0a1b2c3d:start=1772532000000000000,finish=1772532001000000000,duration=1000000000",
        ),
        line(r"\$ (?<command>.+)$", "$ make check").once_known().is(Role::Command),
        line(r#"The command ".*failed\. Retrying"#, r#"The command "npm ci" failed. Retrying, 2 of 3."#)
            .excuses(Reach::Lines(200)),
        line(r#"(The command ".*)?" exited with 0\."#, r#"The command "make" exited with 0."#).closes(0).step_passes(),
        line(r#"(The command ".*)?" (failed and )?exited with \d+"#, r#"The command "make" exited with 2."#)
            .closes(0)
            .fails(),
        line(r"Done\. Your build exited with (?<code>\d+)", "Done. Your build exited with 1.").leaves(0).passes(),
        line(r"Your build has been stopped", "Your build has been stopped.").fails(),
        line(
            r"(No output has been received in the last|The job exceeded the maximum (time|log length))",
            "No output has been received in the last 10m0s",
        )
        .fails()
        .error(Kind::Timeout),
    ],
    ..Format::SERVICE
};
