//! The commands that run one failed task again. Those for tests are in [`super::runners::reruns`].

use super::shell;
use crate::rules::Parts;

/// A line near a cause that names its task.
pub struct Rerun {
    /// The format that the log must show.
    pub format: &'static str,
    pub side: Side,
    /// Each capture starts with a letter, a digit or a fixed sign, so that none can be taken for an option.
    pub pattern: &'static str,
    /// Words with a space between them, which may use any capture, as `$name`. `{task}` is a phase's `do_` title.
    pub command: &'static str,
    /// A line, and the command for it.
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for readers and tests"))]
    example: [&'static str; 2],
}

/// Where the line is, from the cause's own on, and how many lines away at most.
#[derive(Clone, Copy)]
pub enum Side {
    Above(u32),
    Below(u32),
}

const WORK_FOLDER: &str = r".*/work/[\w.-]+/(?<recipe>\w[\w.+-]*)/(\d+_)?(\d|git)[^/ ]*/";

/// The first that finds its line wins.
pub static RERUNS: &[Rerun] = &[
    Rerun {
        format: "bitbake",
        side: Side::Above(5000),
        pattern: r"(ERROR:|NOTE: recipe) (?<recipe>\w[\w.+-]*)-[^-\s]+-r[\d.]+:? (task )?do_(?<task>[a-z]\w*?)(_setscene)?: ",
        command: "bitbake -c $task $recipe",
        example: ["ERROR: frob-native-1.2-r0 do_compile: oe_runmake failed", "bitbake -c compile frob-native"],
    },
    Rerun {
        format: "bitbake-task",
        side: Side::Above(2000),
        pattern: WORK_FOLDER,
        command: "bitbake -c {task} $recipe",
        example: ["make: Entering directory '/b/work/arm/frob/1.2-r0/build'", "bitbake -c patch frob"],
    },
    Rerun {
        format: "bitbake-task",
        side: Side::Below(2000),
        pattern: WORK_FOLDER,
        command: "bitbake -c {task} $recipe",
        example: ["WARNING: /b/work/arm/frob/1.2/temp/run.do_patch.42:9 exit 1", "bitbake -c patch frob"],
    },
    Rerun {
        format: "openwrt",
        side: Side::Below(2000),
        pattern: r"\s*ERROR: (?<package>(package|tools|toolchain)/[\w./+-]+) failed to build",
        command: "make ${package}/compile V=s",
        example: ["    ERROR: package/libs/frob failed to build.", "make package/libs/frob/compile 'V=s'"],
    },
    Rerun {
        format: "pre-commit",
        side: Side::Above(200),
        pattern: r"- hook id: (?<hook>\w[\w.-]*)",
        command: "pre-commit run $hook --all-files",
        example: ["- hook id: mypy", "pre-commit run mypy --all-files"],
    },
    Rerun {
        format: "gradle",
        side: Side::Below(200),
        pattern: r"Execution failed for task '(?<task>:[\w:.-]+)'",
        command: "./gradlew $task",
        example: ["Execution failed for task ':app:compileJava'.", "./gradlew :app:compileJava"],
    },
    Rerun {
        format: "ninja",
        side: Side::Above(30),
        pattern: r"FAILED: (\[code=\d+\] )?(?<target>\w[\w./+@-]*\.(o|obj|so|a))\s*$",
        command: "ninja $target",
        example: ["FAILED: src/frob.c.o ", "ninja src/frob.c.o"],
    },
];

impl Rerun {
    /// The command, if `line` names a task. `path` has the titles of the phases around the cause.
    pub fn command_for(&self, line: &str, path: &[String]) -> Option<String> {
        let parts = Parts::of(self.pattern, line)?;
        let word = |template| match template {
            "{task}" => Some(
                Parts::of(r"do_(?<task>\w+)$", path.iter().find(|title| title.starts_with("do_"))?)?.expand("$task"),
            ),
            _ => Some(parts.expand(template)),
        };
        shell::command_line(&self.command.split(' ').map(word).collect::<Option<Vec<_>>>()?)
    }
}

#[cfg(test)]
#[test]
fn each_example_gives_its_command() {
    for rerun @ Rerun { example: [line, command], .. } in RERUNS {
        assert_eq!(rerun.command_for(line, &["do_patch".into()]).as_deref(), Some(*command));
    }
}
