//! Buildkite. Its headers have the shape of a diff's, so they count only once the agent's own `~~~` was seen.

use crate::rules::{Body, Format, Kind, line};

pub static FORMAT: Format = Format {
    name: "buildkite",
    rules: &[
        // The agent reports a failed command before it runs these hooks, and says nothing of one that passed.
        line(r"~~~ (?<name>Running .*pre-exit hook)", "~~~ Running global pre-exit hook")
            .opens(&["$name"])
            .aside()
            .passes(),
        line(
            concat!(
                r"~~~ (?<name>(Uploading artifacts|Running .*(post-command|pre-artifact|post-artifact)",
                r"|Stopping).*)$"
            ),
            "~~~ Running global post-command hook",
        )
        .opens(&["$name"])
        .aside(),
        line(r"~~~ (?<name>(Preparing|Running|Bootstrapping|Setting up) .+)$", "~~~ Preparing working directory")
            .opens(&["$name"]),
        line(r"--- FAIL: ", "--- FAIL: TestSum (0.00s)").once_known().error(Kind::Test).body(Body::Indented),
        line(
            r"(---|\+\+\+) (a/|b/|/|\S+\t|(PASS|SKIP): |Expected|Actual|expected|actual|std(out|err)$)",
            "--- a/frob.c",
        )
        .once_known(),
        line(r"(~~~|---|\+\+\+) (:[\w+-]+: *)*(?<name>[^-+~ ].*)$", "--- :hammer: Build")
            .once_known()
            .opens(&["$name"]),
        line(r"\^\^\^ \+\+\+", "^^^ +++").noise(),
        line(
            r"(🚨 )?Error: The command (exited with status|was interrupted)",
            "🚨 Error: The command exited with status 2",
        )
        .fails(),
        line(r"(user command error|🚨 Error): ", "🚨 Error: The plugin hook failed").fails(),
        line(r"# Received cancellation signal", "# Received cancellation signal, interrupting")
            .fails()
            .error(Kind::Timeout),
    ],
    ..Format::SERVICE
};
