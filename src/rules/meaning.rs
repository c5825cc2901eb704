//! What a line that matches a rule means.

use serde::{Deserialize, Serialize};

use crate::store::Role;

/// All of a rule but its texts. [`super::Rule`]'s methods say what each part does.
#[derive(Clone, Copy)]
pub struct Meaning {
    pub start: Start,
    pub needs_format: bool,
    pub needs_border: bool,
    pub is_shared: bool,
    pub is_also_mid_line: bool,
    pub stated_role: Option<Role>,
    pub step: Option<Step>,
    pub is_aside: bool,
    pub starts_run: bool,
    pub verdict: Option<Verdict>,
    pub weight: Option<Weight>,
    pub kind: Kind,
    pub body: Body,
    pub is_message: bool,
    pub is_traced: bool,
    pub starts_quote: bool,
    pub starts_recap: bool,
    pub timed_phase: Option<&'static str>,
}

impl Meaning {
    pub const NONE: Self = Self {
        start: Start::Line,
        needs_format: false,
        needs_border: false,
        is_shared: false,
        is_also_mid_line: false,
        stated_role: None,
        step: None,
        is_aside: false,
        starts_run: false,
        verdict: None,
        weight: None,
        kind: Kind::Other,
        body: Body::Details,
        is_message: false,
        is_traced: false,
        starts_quote: false,
        starts_recap: false,
        timed_phase: None,
    };

    /// The role that the rule states, or else the one that follows from the rest of its meaning.
    pub fn role(&self) -> Role {
        self.stated_role.unwrap_or(match (self.weight, self.verdict, self.step) {
            (Some(Weight::Warning), ..) => Role::Warning,
            (Some(Weight::Likely | Weight::Certain), ..) => Role::Error,
            (_, Some(Verdict::Fails | Verdict::MayFail), _) => Role::Consequence,
            (_, Some(Verdict::Passes | Verdict::Finishes | Verdict::StepPasses), _) => Role::Success,
            (_, Some(Verdict::Excuses(_) | Verdict::RunsScript), _) => Role::Routine,
            _ if self.is_traced => Role::Command,
            (.., Some(Step::Opens | Step::Begins)) => Role::Heading,
            _ => Role::Output,
        })
    }

    /// Whether it marks a phase or gives a verdict.
    pub fn is_marker(&self) -> bool {
        self.verdict.is_some() || self.step.is_some_and(|step| !matches!(step, Step::Does(_)))
    }
}

/// Where a rule's pattern starts to match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Line,
    Clause(Head),
    /// At the start of a line too, but only when two logs are compared.
    Listing(Item),
}

/// What a [`super::listing`] lists. Its pattern captures `name` and `value`, or else `list`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    /// An installed package. A later version replaces an earlier one.
    Package,
    /// A library, of which a build may use several versions.
    Library,
    /// Some installed packages, each as `name-version`.
    Packages,
    /// All installed packages, each as `name_version`.
    AllPackages,
    Variable,
    /// A configure check and its answer.
    Check,
    /// Something that a configure step found, with its version if that is given.
    Found,
    NotFound,
}

/// What must stand before the `: ` at which a [`super::clause`] rule starts.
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
    Opens,
    Within,
    Begins,
    Ends,
    Leaves(u8),
    Closes(u8),
    Task,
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
    Finishes,
    Fails,
    MayFail,
    RunsScript,
    StepPasses,
    Excuses(Reach),
}

/// How far up an excuse goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Lines(u32),
    /// To the start of the format's innermost phase.
    Step,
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
