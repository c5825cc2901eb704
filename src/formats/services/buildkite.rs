//! Buildkite. Its headers have the shape of a diff's, so they count only once the agent's own `~~~` was seen.

use crate::rules::{Body, Echo, Format, Kind, PrivateEscape, Role, line};

pub static FORMAT: Format = Format {
    name: "buildkite",
    private_escape: Some(time_stamp),
    echo: Some(Echo::Prompt("$ ")),
    rules: &[
        // The agent reports a failed command before it runs these hooks, and says nothing of one that passed.
        line(r"~~~ (?<name>Running .*pre-exit hook)", "~~~ Running global pre-exit hook")
            .opens(&["$name"])
            .aside()
            .finishes(),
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
        line(r"\^\^\^ \+\+\+", "^^^ +++").is(Role::Routine),
        line(
            r"(🚨 )?Error: The command (exited with status|was interrupted)",
            "🚨 Error: The command exited with status 2",
        )
        .fails(),
        line(r"(user command error|🚨 Error): ", "🚨 Error: The plugin hook failed").fails(),
        line(r"# Received cancellation signal", "# Received cancellation signal, interrupting")
            .fails()
            .error(Kind::Other),
    ],
    ..Format::SERVICE
};

/// `_bk;t=MILLISECONDS`, or `dt=` for those since the last, which the agent puts on every line.
fn time_stamp(text: &[u8], last_stamp: i64) -> Option<PrivateEscape> {
    const MAX_DIGITS: usize = 15;
    let (start, base) = match text.first_chunk::<7>()? {
        b"\x1b_bk;t=" => (7, 0),
        b"\x1b_bk;dt" => (8, last_stamp),
        _ => return None,
    };
    let (mut end, mut millis) = (start, 0i64);
    while let Some(digit @ b'0'..=b'9') = text.get(end) {
        millis = millis.wrapping_mul(10).wrapping_add((digit - b'0').into());
        end += 1;
    }
    let length = match text.get(end..)? {
        [b'\x07', ..] => end + 1,
        [b'\x1b', b'\\', ..] => end + 2,
        _ => return None,
    };
    (1..=MAX_DIGITS)
        .contains(&(end - start))
        .then(|| PrivateEscape { length, stamp: Some(base.saturating_add(millis)) })
}
