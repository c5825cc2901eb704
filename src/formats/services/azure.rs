//! Azure Pipelines. Its `##[error]` is GitHub's too, so it counts here only once a section was seen.

use crate::rules::{Echo, Format, Kind, Reach, Role, line};

pub static FORMAT: Format = Format {
    name: "azure",
    vouches_for_steps: true,
    echo: Some(Echo::Between(r"Script contents:", r"=+ Starting Command Output|(##)?\[command\]")),
    rules: &[
        line(r"##\[section\]Starting: (?<name>Finalize Job|Post-job: .+)$", "##[section]Starting: Finalize Job")
            .begins("$name")
            .aside(),
        line(r"##\[section\]Starting: (?<name>.+)$", "##[section]Starting: Build").begins("$name").starts(),
        line(r"##\[section\]Finishing: (?<name>.+)$", "##[section]Finishing: Build")
            .ends("$name")
            .finishes()
            .is(Role::Routine),
        line(r"Task +: (Bash|Command [Ll]ine|PowerShell)$", "Task         : Bash").once_known().runs_script(),
        line(
            r"##\[warning\]RetryHelper encountered task (failure|exception), will retry",
            "##[warning]RetryHelper encountered task failure, will retry (attempt #: 1 out of 3) after 1000 ms",
        )
        .excuses(Reach::Step),
        line(r"##\[error\]The (task has timed out|job running on agent)", "##[error]The task has timed out.")
            .once_known()
            .fails()
            .error(Kind::Timeout),
        line(r"##\[error\]The [Oo]peration (was|will be) cancell?ed", "##[error]The Operation will be canceled.")
            .once_known()
            .fails()
            .error(Kind::Other),
        line(
            concat!(
                r"##\[error\]([\w.]+ (exited with code|wrote one or more lines)|Process completed with exit code",
                r"|(Error: )?The process \S+ failed with exit code|Script failed with)"
            ),
            "##[error]Bash exited with code '1'.",
        )
        .once_known()
        .fails(),
        line(r"##\[error\]", "##[error]No solution was found").once_known().may_fail().likely_error(Kind::Other),
        line(r"(Task|Description|Version|Author|Help) +: ", "Task         : Gradle").once_known().is(Role::Routine),
    ],
    ..Format::SERVICE
};
