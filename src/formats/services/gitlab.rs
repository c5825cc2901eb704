//! GitLab CI. The verdict comes after the clean-up sections, so the last section is not the one that failed.

use crate::rules::{Echo, Format, HiddenMarker, Kind, Role, StreamLabel, line};

pub static FORMAT: Format = Format {
    name: "gitlab",
    stream_label: Some(stream_label),
    hidden_markers: &[HiddenMarker { opening: "section_", pattern: r"section_(start|end):\d+:[\w.-]+(\[[\w=,]*\])?" }],
    echo: Some(Echo::Prompt("$ ")),
    rules: &[
        line(r"Running with gitlab-(ci-multi-)?runner ", "Running with gitlab-runner 18.4.0").starts(),
        line(
            concat!(
                r"section_start:(?<time>\d+):(?<name>after_script|archive_cache\w*|upload_artifacts\w*",
                r"|cleanup_file_variables)"
            ),
            "section_start:1772532000:after_script",
        )
        .begins("$name")
        .aside(),
        // The runner folds the text of a command that has several lines. Its output follows the section.
        line(r"section_(start|end):\d+:section_script_step_", "section_start:1772532000:section_script_step_1"),
        line(r"section_start:(?<time>\d+):(?<name>[\w.-]+)", "section_start:1772532000:step_script").begins("$name"),
        line(r"section_end:(?<time>\d+):(?<name>[\w.-]+)", "section_end:1772532009:step_script").ends("$name"),
        line(r"\$ (?<command>.+)$", "$ make check").inside("script").opens(&["$command"]).traced(),
        line(r"Job succeeded$", "Job succeeded").once_known().passes(),
        line(
            r"ERROR: Job failed: (execution took longer|script timeout)",
            "ERROR: Job failed: execution took longer than 1h0m0s seconds",
        )
        .fails()
        .error(Kind::Timeout),
        line(r"ERROR: Job failed: canceled", "ERROR: Job failed: canceled").fails().error(Kind::Other),
        line(
            r"ERROR: Job failed: (.*exit (code|status) \d|Process exited with status)",
            "ERROR: Job failed: exit code 1",
        )
        .fails(),
        line(r"ERROR: Job failed", "ERROR: Job failed (system failure): prepare environment")
            .fails()
            .likely_error(Kind::Other),
        line(r"Job's log exceeded limit", "Job's log exceeded limit of 4194304 bytes.").warning(),
        line(
            concat!(
                r"(ERROR: No files to upload|WARNING: \S+: no matching files|Cleaning up project directory",
                r"|Uploading artifacts)"
            ),
            "ERROR: No files to upload",
        )
        .once_known()
        .is(Role::Routine),
    ],
    ..Format::SERVICE
};

/// The `01O ` after the time, or `01O+` on a line that continues the stream's last one.
fn stream_label(line: &[u8]) -> Option<StreamLabel> {
    const TIME_LENGTH: usize = "2026-03-03T10:00:00.123456".len();
    let [b'Z', b' ', high, low, kind @ (b'O' | b'E'), ref rest @ ..] = *line.get(TIME_LENGTH..)? else { return None };
    let is_label = high.is_ascii_hexdigit() && low.is_ascii_hexdigit() && line[0].is_ascii_digit() && line[10] == b'T';
    (is_label && matches!(rest.first(), None | Some(b' ' | b'+'))).then(|| StreamLabel {
        stream: [high, low, kind],
        continues: rest.starts_with(b"+"),
        prefix_length: TIME_LENGTH + "Z 01O ".len(),
    })
}
