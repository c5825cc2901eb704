//! BitBake's console and cooker log. Tasks overlap; a failed task's own log is quoted behind a bar.

use crate::rules::{Body, Format, Kind, Role, Tag, Tagging, line};

pub static FORMAT: Format = Format {
    name: "bitbake",
    vouches_for_steps: true,
    builds_many_packages: true,
    tagging: Some(Tagging::new(bar).opening_with(b"| ")),
    rules: &[
        line(r"NOTE: Resolving any missing task queue", "NOTE: Resolving any missing task queue dependencies")
            .starts()
            .is(Role::Routine),
        line(r"(Loading cache|Parsing recipes|Initialising tasks)(\.\.\.|:)", "Parsing recipes...done.")
            .is(Role::Routine),
        line(r#"MACHINE += "(?<distribution>[^"]+)""#, r#"MACHINE              = "qemuarm64""#).once_known(),
        line(r#"TARGET_SYS += "(?<arch>\w+)"#, r#"TARGET_SYS           = "aarch64-poky-linux""#).once_known(),
        line(
            r"NOTE: Running (setscene |noexec )?task \d+ of",
            "NOTE: Running task 41 of 900 (/src/frob_1.2.bb:do_compile)",
        )
        .task(&["Task queue"])
        .step_passes()
        .is(Role::Routine),
        line(
            r"NOTE: recipe (?<recipe>\S+): task (?<task>\w+): Started",
            "NOTE: recipe frob-1.2-r0: task do_compile: Started",
        )
        .task(&["$recipe", "$task"])
        .is(Role::Progress),
        line(
            r"NOTE: recipe (?<recipe>\S+): task (?<task>\w+): Succeeded",
            "NOTE: recipe frob-1.2-r0: task do_compile: Succeeded",
        )
        .task(&["$recipe", "$task"])
        .step_passes(),
        line(
            r"(NOTE: recipe|ERROR:) (?<recipe>\S+):? (task )?(?<task>do_\w+_setscene): ",
            "NOTE: recipe frob-1.2-r0: task do_package_setscene: Failed",
        )
        .task(&["$recipe", "$task"])
        .is(Role::Routine),
        line(
            r"NOTE: recipe (?<recipe>(?<package>\S+)-(?<version>[^-\s]+-r[\d.]+)): task (?<task>\w+): Failed",
            "NOTE: recipe frob-1.2-r0: task do_compile: Failed",
        )
        .task(&["$recipe", "$task"])
        .fails(),
        line(
            concat!(
                r"ERROR: (mc:\S+:)?(?<recipe>\S+) (?<task>do_\w+): (oe_runmake failed|Execution(Error\(| of )",
                r"|Function failed|Error executing a python|Bitbake Fetcher Error|\S+ failed$|Fatal QA errors",
                r"|QA run found fatal)"
            ),
            "ERROR: frob-1.2-r0 do_compile: oe_runmake failed",
        )
        .task(&["$recipe", "$task"])
        .is(Role::Consequence),
        line(
            r"ERROR: (mc:\S+:)?(?<recipe>\S+) (?<task>do_\w+): QA Issue",
            "ERROR: frob-1.2-r0 do_package: QA Issue: files were not shipped",
        )
        .task(&["$recipe", "$task"])
        .error(Kind::Packaging)
        .body(Body::Indented),
        line(
            r"ERROR: (mc:\S+:)?(?<recipe>\S+) (?<task>do_\w+): Fetcher failure",
            "ERROR: frob-1.2-r0 do_fetch: Fetcher failure: no such branch",
        )
        .task(&["$recipe", "$task"])
        .error(Kind::Fetch),
        line(
            r"ERROR: (mc:\S+:)?(?<recipe>\S+) (?<task>do_\w+): ",
            "ERROR: frob-1.2-r0 do_rootfs: Unable to install packages",
        )
        .task(&["$recipe", "$task"])
        .likely_error(Kind::Other),
        line(
            r"WARNING: (mc:\S+:)?(?<recipe>\S+) (?<task>do_\w+): ",
            "WARNING: frob-1.2-r0 do_fetch: Failed to fetch URL, attempting MIRRORS",
        )
        .task(&["$recipe", "$task"])
        .warning(),
        line(r"(ERROR: Logfile of failure stored in|Log data follows)", "Log data follows:")
            .recaps(Body::Paragraph)
            .is(Role::Consequence),
        line(r"ERROR: Task (\d+ )?\(", "ERROR: Task (/src/frob_1.2.bb:do_compile) failed with exit code '1'").fails(),
        line(r"ERROR: Nothing R?PROVIDES", "ERROR: Nothing PROVIDES 'libfrob'")
            .task(&[])
            .fails()
            .error(Kind::Dependency),
        line(
            r"ERROR: (ParseError|Unable to parse|ExpansionError|Layer \S+ )",
            "ERROR: ParseError at frob.bb:3: unparsed line",
        )
        .task(&[])
        .fails()
        .error(Kind::Configure),
        line(
            r"ERROR: (No new tasks can be executed|Immediately (halt|abort)) since the disk space",
            "ERROR: No new tasks can be executed since the disk space monitor action is \"STOPTASKS\"!",
        )
        .task(&[])
        .fails()
        .error(Kind::Resource),
        line(r"WARNING: The free (space|inode) of ", "WARNING: The free space of /build (/dev/sda3) is running low")
            .task(&[])
            .warning(),
        line(
            r"NOTE: Tasks Summary: .* all succeeded",
            "NOTE: Tasks Summary: Attempted 9 tasks of which 0 didn't need to be rerun and all succeeded.",
        )
        .task(&[])
        .finishes(),
        line(
            r"NOTE: Tasks Summary: ",
            "NOTE: Tasks Summary: Attempted 9 tasks of which 0 didn't need to be rerun and 1 failed.",
        )
        .task(&[])
        .fails(),
        line(r"Summary: (\d+ tasks? failed|There (was|were) \d+ ERROR messages?.*non-zero)", "Summary: 1 task failed:")
            .task(&[])
            .fails(),
    ],
    ..Format::BUILDER
};

/// `| `, ` | `, or a bar alone.
fn bar(line: &[u8]) -> Option<Tag> {
    let indent = usize::from(line.starts_with(b" "));
    matches!(line[indent..], [b'|'] | [b'|', b' ', ..]).then(|| Tag::plain(line.len().min(indent + 2)))
}
