//! GitHub Actions. A job's log has neither step markers nor a verdict: a step opens with the group that echoes its
//! script, and a job succeeded if it reached its clean-up without a failed step.

use crate::rules::{Echo, Format, Kind, Reach, Role, Tag, Tagging, line};

/// Ends the listing of a script. The runner hides braces if a secret has them on lines of their own.
const SHELL: &str = r"shell: \S.*(\{0\}|\*\*\*0\*\*\*)";

pub static FORMAT: Format = Format {
    name: "github",
    vouches_for_steps: true,
    echo: Some(Echo::Between(r"##\[group\]Run ", SHELL)),
    reporting_steps: Some(&["upload", "report", "codecov", "coveralls", "publish-unit-test", "junit", "notif", "slack"]),
    rules: &[
        line(r"(Current runner version|Requested labels): ", "Current runner version: '2.330.0'")
            .starts()
            .within(&["Set up job"]),
        line(r"Complete job name: (?<package>.+)$", "Complete job name: build (linux)"),
        // The runner lists a script, or an action's inputs, below its heading. A script's own group has no such list.
        line(r"##\[group\]Run (?<echo>.+)$", "##[group]Run make check")
            .opens(&["Run $echo"])
            .quotes(),
        line(r"(with|env):$", "with:").once_known().also_mid_line().is(Role::Quoted),
        line(SHELL, "shell: /usr/bin/bash -e {0}").once_known().runs_script().quotes().is(Role::Quoted),
        line(
            r"##\[end-action .*;outcome=failure;conclusion=success",
            "##[end-action id=__self.probe;outcome=failure;conclusion=success;duration_ms=9]",
        )
        .excuses(Reach::Step),
        line(r"Post job cleanup\.$", "Post job cleanup.").opens(&["Post job cleanup"]).aside(),
        line(r"Cleaning up orphan processes$", "Cleaning up orphan processes")
            .opens(&["Complete job"])
            .aside()
            .finishes()
            .is(Role::Routine),
        // The web page shows `##[error]` as `Error: `.
        line(r"(##\[error\]|Error: )Process completed with exit code", "##[error]Process completed with exit code 2.")
            .fails(),
        line(
            r"##\[error\](The process \S+ failed with exit code|Docker build failed with exit code)",
            "##[error]The process '/usr/bin/git' failed with exit code 128",
        )
        .fails(),
        line(
            r"##\[error\]The (action .*has timed out|job (running on runner|has exceeded the maximum))",
            "##[error]The action 'Test' has timed out after 5 minutes.",
        )
        .fails()
        .error(Kind::Timeout),
        // The log does not say who cancelled a job: a user, a newer run, a failed sibling or the time limit.
        line(
            r"##\[error\]The (operation was canceled|runner has received a shutdown)",
            "##[error]The operation was canceled.",
        )
        .fails()
        .error(Kind::Other),
        // The runner's own errors, around a script or before the next step's heading.
        line(
            concat!(
                r"##\[error\](An error occurred trying to start process|Can't find 'action\.yml'|The template is not valid",
                r"|Unable to (process (file )?command|resolve action)|Failed to load \S+action\.ya?ml",
                r"|\S+ \(Line: \d+, Col: \d+\):|System\.[\w.]+Exception: |\w+: command not found)"
            ),
            "##[error]Unable to process file command 'output' successfully.",
        )
        .fails()
        .likely_error(Kind::Other),
        line(r"##\[error\] *\S+(:\d+|\(\d+,\d+\)):", "##[error]frob.go:9:4: undefined: os")
            .shared()
            .may_fail()
            .error(Kind::Compile),
        line(r"##\[error\]", "##[error]Input required: token").shared().may_fail().likely_error(Kind::Other),
        // An action that dies of an exception reports nothing else.
        line(r"Node\.js v\d+\.\d+\.\d+$", "Node.js v20.19.4").inside("@").may_fail(),
        line(r"##\[warning\]", "##[warning]This action is deprecated").shared().warning(),
        line(r"(##)?\[command\]", "[command]/usr/bin/git version").shared().is(Role::Command),
        line(r"##\[(debug|notice|start-action|end-action)", "##[debug]Evaluating").shared().is(Role::Routine),
    ],
    ..Format::SERVICE
};

/// Groups and annotations, as a runner shows them and as a script types them. A group only folds lines, and says
/// nothing of how they went.
pub static COMMANDS: Format = Format {
    rules: &[
        line(r"(##\[group\]|::group::)(?<name>.+)$", "##[group]Fetching the repository").shared().begins("$name"),
        line(r"##\[endgroup\]|::endgroup::", "##[endgroup]").shared().ends("").is(Role::Routine),
        line(r"::error( .*)?::", "::error file=frob.c,line=4::tabs and spaces are mixed")
            .shared()
            .likely_error(Kind::Other),
        line(r"::warning( .*)?::", "::warning::the cache is stale").shared().warning(),
        line(r"::(debug|notice|add-matcher|remove-matcher|set-output|save-state)( .*)?::", "::debug::Evaluating")
            .shared()
            .is(Role::Routine),
    ],
    ..Format::SERVICE
};

/// `gh run view --log`, which puts the job and the step before each line.
pub static RUN_VIEW: Format = Format { tagging: Some(Tagging::new(job_and_step).identifying()), ..Format::SERVICE };

fn job_and_step(line: &[u8]) -> Option<Tag> {
    let mut tabs = memchr::memchr_iter(b'\t', &line[..line.len().min(255)]);
    let (job, step) = (tabs.next().filter(|&job| job > 0)?, tabs.next()?);
    // A Windows console turns the byte-order mark at the start of a step into three other characters.
    let mark = line[step + 1..].iter().take(9).take_while(|byte| !byte.is_ascii()).count();
    let length = step + 1 + mark;
    let is_timed = crate::rules::clock::find(&line[length..]).is_some_and(|time| time.shape.is_certain());
    is_timed.then_some(Tag { length, task: Some(0..job), is_title: true })
}
