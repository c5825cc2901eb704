//! The vocabulary in which a format states its rules.
//!
//! A rule is a pattern, an example, and what a line that matches means. The same rule serves the outline, the colours
//! and the recovery of lost line breaks. Patterns are ASCII regexes, anchored where they start. Every line is tried
//! against all of them at once until none can match, so a pattern must not begin with something that matches any text.
//!
//! These capture names have a meaning: `package`, `version`, `arch` and `distribution` are facts about the build;
//! `time` is when the line was printed; `took` is how long the phase took and `total` how long the build took; `code`
//! is an exit status; `target` is the package, task or file that a failure names. Titles may use any capture, as
//! `$name`.

mod rule;

use std::ops::Range;

pub use rule::{Rule, clause, line};
use serde::{Deserialize, Serialize};

/// A build system, CI service or tool.
pub struct Format {
    /// As the summary lists it. Empty for rules that belong to no one program.
    pub name: &'static str,
    pub layer: Layer,
    /// Whether going on to its next phase shows that the last passed, unless it said otherwise there. If not, it goes
    /// on after a failure and gives its verdict at the end.
    pub vouches_for_steps: bool,
    /// Whether each of its phases does one thing, so that runs of tools inside need no phases of their own.
    pub has_plain_steps: bool,
    /// Whether no phase is ever inside one of the same name, so that one which begins while it is open was broken off.
    pub has_unique_steps: bool,
    /// Finds the prefix that it puts on other programs' lines. Tried once the format is recognised.
    pub tag: Option<FindTag>,
    /// The bytes that such a prefix can start with, if there are few; other lines then skip the search.
    pub tag_openings: &'static [u8],
    /// Whether that prefix, on one of a log's first lines, is enough to recognise it.
    pub is_known_by_tag: bool,
    /// Finds `package` and `version` in a path, for logs that do not state them. Not anchored.
    pub work_folder: Option<&'static str>,
    /// The first rule that matches wins.
    pub rules: &'static [Rule],
}

impl Format {
    pub const TOOL: Self = Self {
        name: "",
        layer: Layer::Tool,
        vouches_for_steps: false,
        has_plain_steps: false,
        has_unique_steps: false,
        tag: None,
        tag_openings: b"",
        is_known_by_tag: false,
        work_folder: None,
        rules: &[],
    };
    pub const PACKAGER: Self = Self { layer: Layer::Packager, vouches_for_steps: true, ..Self::TOOL };
    pub const BUILDER: Self = Self { layer: Layer::Builder, ..Self::TOOL };
    pub const SERVICE: Self = Self { layer: Layer::Service, ..Self::TOOL };
}

/// What usually runs inside what, innermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// A compiler, test runner or make.
    Tool,
    /// Runs the steps of a packager: debhelper.
    Sequencer,
    /// Builds one package: rpmbuild, dpkg-buildpackage.
    Packager,
    /// Prepares a place and builds in it: sbuild, OBS, Docker.
    Builder,
    /// A CI service.
    Service,
}

pub type FindTag = fn(&[u8]) -> Option<Tag>;

/// A prefix other than a time.
pub struct Tag {
    pub length: usize,
    /// The part that names a task, where tasks run side by side.
    pub task: Option<Range<usize>>,
    /// Whether the task's first line is its title; otherwise its name is.
    pub is_titled_by_line: bool,
}

impl Tag {
    pub fn plain(length: usize) -> Self {
        Self { length, task: None, is_titled_by_line: false }
    }
}

/// What must stand before the `: ` at which a [`clause`] rule starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Head {
    /// Ends in `:12`, `:12:3` or `(12,3)`.
    Location,
    /// Nothing but a file name with its extension, and a location.
    Source,
    /// One word: a program or a file.
    Word,
    Any,
}

/// What a line does to the tree of phases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Opens(&'static [&'static str]),
    Within(&'static [&'static str]),
    Begins(&'static str),
    Ends(&'static str),
    Leaves(u8),
    Closes(u8),
    Task(&'static [&'static str]),
    Names(&'static str),
    Does(Activity),
}

/// The work of a tool, which makes a phase where nothing else marks one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Configure,
    Build,
    Test,
    Install,
}

/// What a line says about success.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Passes,
    Fails,
    StepPasses,
    Excuses(u32),
}

/// How a diagnostic counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Warning,
    /// Explains a failure next to it, but healthy builds print it too. Counted only as a cause.
    Hint,
    /// Calls itself an error.
    Likely,
    /// Stops the tool that prints it.
    Certain,
}

/// Which of the following lines belong to a diagnostic or a recap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Body {
    /// Excerpts, stack frames and notes.
    Details,
    /// Those, and lines indented further than the first, with blank lines between.
    Indented,
    /// Up to a blank line.
    Paragraph,
    /// Indented lines, then the message.
    Traceback,
    /// The lines of a patch's hunk, whatever they look like.
    Hunk,
    /// Up to the next section, verdict or consequence.
    Section,
}

/// What kind of failure a cause is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A compiler or assembler rejected a source file.
    Compile,
    /// The linker failed.
    Link,
    /// A configure script or build definition stopped.
    Configure,
    /// A test failed.
    Test,
    /// A package, module or program is missing or in conflict.
    Dependency,
    /// A patch did not apply.
    Patch,
    /// A download or checkout failed.
    Fetch,
    /// The built files did not make a valid package.
    Packaging,
    /// A linter or other checker objected.
    Lint,
    /// A program died of a signal or an uncaught exception.
    Crash,
    /// Memory or disk space ran out.
    Resource,
    /// A time limit passed, or the job was cancelled.
    Timeout,
    /// Anything else.
    Other,
}
