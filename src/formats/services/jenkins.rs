//! Jenkins, freestyle and pipeline. Output of parallel branches carries no tag, so it stays in one phase.

use crate::rules::{Format, Kind, line};

pub static FORMAT: Format = Format {
    name: "jenkins",
    rules: &[
        line(
            r"Started by (user|timer|upstream project|an SCM change|remote host|GitHub|GitLab|BitBucket)",
            "Started by timer",
        )
        .starts(),
        line(r"\[Pipeline\] Start of Pipeline", "[Pipeline] Start of Pipeline").starts().noise(),
        line(r"\[Pipeline\] parallel$", "[Pipeline] parallel").begins("parallel"),
        line(r"\[Pipeline\] // parallel$", "[Pipeline] // parallel").ends("parallel").noise(),
        line(r"\[Pipeline\] (\{ \(|// stage)", "[Pipeline] { (Branch: linux)").inside("parallel").noise(),
        line(r"\[Pipeline\] \{ \((?<name>Declarative: Post Actions)\)", "[Pipeline] { (Declarative: Post Actions)")
            .begins("$name")
            .aside(),
        line(r"\[Pipeline\] \{ \((?<name>.+)\)$", "[Pipeline] { (Build)").begins("$name"),
        line(r"\[Pipeline\] // stage$", "[Pipeline] // stage").ends("").noise(),
        line(r"\[Pipeline\] ", "[Pipeline] sh").noise(),
        line(r"\[[^\]]+\] \$ \S*(sh|cmd|mvn|gradlew?|ant)\b", "[frob] $ /bin/sh -xe /tmp/jenkins42.sh")
            .once_known()
            .opens(&["Build step"]),
        line(r"Performing Post build task", "Performing Post build task...").begins("Post-build task").aside(),
        line(
            r"ERROR: (Error (fetching|cloning) remote repo|Couldn't find any revision|Checkout failed)",
            "ERROR: Error fetching remote repo 'origin'",
        )
        .fails()
        .error(Kind::Fetch),
        line(
            r"ERROR: Step \S+.* failed: ",
            "ERROR: Step ‘Publish test results’ failed: No test report files were found",
        )
        .hint(Kind::Other)
        .consequence(),
        line(
            r"Build step .* (marked build as failure|changed build result to (UNSTABLE|FAILURE))",
            "Build step 'Execute shell' marked build as failure",
        )
        .closes(0)
        .fails(),
        line(
            r#"(ERROR: script returned exit code|Failed in branch |Stage ".*" skipped due to earlier failure)"#,
            "ERROR: script returned exit code 1",
        )
        .fails(),
        line(
            r"(Timeout has been exceeded|Build timed out|Cancelling nested steps due to timeout|Aborted by )",
            "Timeout has been exceeded",
        )
        .once_known()
        .error(Kind::Timeout),
        line(r"Finished: SUCCESS$", "Finished: SUCCESS").leaves(0).passes(),
        line(r"Finished: (FAILURE|UNSTABLE|ABORTED)$", "Finished: FAILURE").leaves(0).fails(),
        line(r" > git(\.exe)? ", " > git rev-parse HEAD # timeout=10").once_known().noise(),
        line(
            concat!(
                r"(\[WS-CLEANUP\]|Archiving artifacts|Recording (test results|fingerprints)|Sending e-?mails? to",
                r"|Notifying upstream)"
            ),
            "Archiving artifacts",
        )
        .once_known()
        .noise(),
    ],
    ..Format::SERVICE
};
