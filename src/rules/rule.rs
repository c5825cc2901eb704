//! One rule, and the words that give it a meaning. They may come in any order.

use super::meaning::{Activity, Body, Head, Item, Kind, Meaning, Reach, Start, Step, Verdict, Weight};
use crate::store::Role;

/// Start with [`line`], [`clause`] or [`listing`].
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub(super) pattern: &'a str,
    /// A whole line that this rule, and no earlier one, matches. A test holds it to that.
    #[cfg(test)]
    pub example: &'a str,
    pub(super) path: &'a [&'a str],
    pub(super) title: &'a str,
    pub(super) needs_phase: Option<&'a str>,
    /// What to do about it, shown if the line is the cause. It may use any capture, as `$name`.
    pub advice: Option<&'a str>,
    pub(super) meaning: Meaning,
}

/// A rule for how a line starts, after its prefixes.
pub const fn line<'a>(pattern: &'a str, _example: &'a str) -> Rule<'a> {
    Rule {
        pattern,
        #[cfg(test)]
        example: _example,
        path: &[],
        title: "",
        needs_phase: None,
        advice: None,
        meaning: Meaning::NONE,
    }
}

/// A rule for what follows `head` and `: `, anywhere in a line. Tried where no [`line`] rule gives the line a meaning.
pub const fn clause<'a>(head: Head, pattern: &'a str, example: &'a str) -> Rule<'a> {
    line(pattern, example).with(Meaning { start: Start::Clause(head), ..Meaning::NONE })
}

/// A rule for a line that tells of the build's surroundings, for comparing two builds.
pub const fn listing<'a>(item: Item, pattern: &'a str, example: &'a str) -> Rule<'a> {
    line(pattern, example).with(Meaning { start: Start::Listing(item), ..Meaning::NONE })
}

/// When a rule counts. By default it always does, and a match recognises its format.
impl<'a> Rule<'a> {
    /// Only once another rule has recognised the format.
    pub const fn once_known(self) -> Self {
        self.with(Meaning { needs_format: true, ..self.meaning })
    }

    /// Other programs print this too, so it does not recognise the format.
    pub const fn shared(self) -> Self {
        self.with(Meaning { is_shared: true, ..self.meaning })
    }

    /// Only below a ruled line, which then belongs to the phase that this opens.
    pub const fn under_border(self) -> Self {
        self.with(Meaning { needs_border: true, ..self.meaning })
    }

    /// Only in a phase of this format with `part` in its title.
    pub const fn inside(self, part: &'a str) -> Self {
        Self { needs_phase: Some(part), ..self.once_known() }
    }

    /// The same words occur in the middle of lines, so they do not show where a lost line break was.
    pub const fn also_mid_line(self) -> Self {
        self.with(Meaning { is_also_mid_line: true, ..self.meaning })
    }
}

/// Phases.
impl<'a> Rule<'a> {
    /// Opens the last phase of `path`, inside the others, and ends the format's phases at that depth. `*` is whatever
    /// is open. A phase with an empty title is titled by the format's first command in it.
    pub const fn opens(self, path: &'a [&'a str]) -> Self {
        Self { path, ..self }.with(Meaning { step: Some(Step::Opens), ..self.meaning })
    }

    /// Belongs to the phase at `path`, and opens it if it is not open.
    pub const fn within(self, path: &'a [&'a str]) -> Self {
        Self { path, ..self }.with(Meaning { step: Some(Step::Within), ..self.meaning })
    }

    /// Opens a phase inside the current one, until [`Rule::ends`] names it.
    pub const fn begins(self, title: &'a str) -> Self {
        Self { title, ..self }.with(Meaning { step: Some(Step::Begins), ..self.meaning })
    }

    /// Is the last line of the phase that began as `title`, or of the innermost one if that is empty.
    pub const fn ends(self, title: &'a str) -> Self {
        Self { title, ..self }.with(Meaning { step: Some(Step::Ends), ..self.meaning })
    }

    /// Is the first line after the format's phases from `depth` down; 0 is the outermost.
    pub const fn leaves(self, depth: u8) -> Self {
        self.with(Meaning { step: Some(Step::Leaves(depth)), ..self.meaning })
    }

    /// Is the last line of the format's phases from `depth` down.
    pub const fn closes(self, depth: u8) -> Self {
        self.with(Meaning { step: Some(Step::Closes(depth)), ..self.meaning })
    }

    /// Belongs to the task at `path`, one of several that run side by side. An empty path leaves them.
    pub const fn task(self, path: &'a [&'a str]) -> Self {
        Self { path, ..self }.with(Meaning { step: Some(Step::Task), ..self.meaning })
    }

    /// Shows that the tool is at this work.
    pub const fn does(self, activity: Activity) -> Self {
        self.with(Meaning { step: Some(Step::Does(activity)), ..self.meaning })
    }

    /// Its duration is that of the format's latest phase whose title matches `pattern`, unless that has times of its own.
    pub const fn times(self, pattern: &'static str) -> Self {
        self.with(Meaning { timed_phase: Some(pattern), ..self.meaning })
    }

    /// The phase cleans up or reports; the failure is not in it.
    pub const fn aside(self) -> Self {
        self.with(Meaning { is_aside: true, ..self.meaning })
    }
}

/// Verdicts.
impl<'a> Rule<'a> {
    /// Starts a run, which ends in a verdict unless the log is cut off.
    pub const fn starts(self) -> Self {
        self.with(Meaning { starts_run: true, ..self.meaning })
    }

    /// The run succeeded, unless a captured `code` is not 0. A run that has failed stays so, unless its format
    /// [`has_closing_word`](super::Format::has_closing_word).
    pub const fn passes(self) -> Self {
        self.with(Meaning { verdict: Some(Verdict::Passes), ..self.meaning })
    }

    /// The run reached its end, so it succeeded unless it reported a failure.
    pub const fn finishes(self) -> Self {
        self.with(Meaning { verdict: Some(Verdict::Finishes), ..self.meaning })
    }

    /// The run failed, unless the line is in a step that [`Rule::runs_script`], or the job went on past its format's
    /// [`reporting_steps`](super::Format::reporting_steps).
    pub const fn may_fail(self) -> Self {
        self.with(Meaning { verdict: Some(Verdict::MayFail), ..self.meaning })
    }

    /// The format's current phase is a script: it can print what it likes, and only its exit status fails it.
    pub const fn runs_script(self) -> Self {
        self.with(Meaning { verdict: Some(Verdict::RunsScript), ..self.meaning })
    }

    /// The run failed.
    pub const fn fails(self) -> Self {
        self.with(Meaning { verdict: Some(Verdict::Fails), ..self.meaning })
    }

    /// The format's current phase succeeded.
    pub const fn step_passes(self) -> Self {
        self.with(Meaning { verdict: Some(Verdict::StepPasses), ..self.meaning })
    }

    /// What went wrong within `reach` is ignored or tried again.
    pub const fn excuses(self, reach: Reach) -> Self {
        self.with(Meaning { verdict: Some(Verdict::Excuses(reach)), ..self.meaning })
    }
}

/// Diagnostics and other output.
impl<'a> Rule<'a> {
    pub const fn error(self, kind: Kind) -> Self {
        self.with(Meaning { weight: Some(Weight::Certain), kind, ..self.meaning })
    }

    pub const fn likely_error(self, kind: Kind) -> Self {
        self.with(Meaning { weight: Some(Weight::Likely), kind, ..self.meaning })
    }

    pub const fn hint(self, kind: Kind) -> Self {
        self.with(Meaning { weight: Some(Weight::Hint), kind, ..self.meaning })
    }

    pub const fn warning(self) -> Self {
        self.with(Meaning { weight: Some(Weight::Warning), ..self.meaning })
    }

    /// The kind of failure that a verdict reports.
    pub const fn kind(self, kind: Kind) -> Self {
        self.with(Meaning { kind, ..self.meaning })
    }

    pub const fn body(self, body: Body) -> Self {
        self.with(Meaning { body, ..self.meaning })
    }

    /// In the body of another diagnostic, this line is the one that says what went wrong.
    pub const fn message(self) -> Self {
        self.with(Meaning { is_message: true, ..self.meaning })
    }

    /// A script's next command, so the one before it is over.
    pub const fn traced(self) -> Self {
        self.with(Meaning { is_traced: true, ..self.meaning })
    }

    /// What follows is a file or script, not output, up to the next line of this format or an outer one.
    pub const fn quotes(self) -> Self {
        self.with(Meaning { starts_quote: true, ..self.meaning })
    }

    /// `body` repeats earlier output; a diagnostic in it counts only if this is its one copy.
    pub const fn recaps(self, body: Body) -> Self {
        self.with(Meaning { starts_recap: true, body, ..self.meaning })
    }

    /// The line's role, where that does not follow from the rest of the rule.
    pub const fn is(self, role: Role) -> Self {
        self.with(Meaning { stated_role: Some(role), ..self.meaning })
    }

    const fn with(self, meaning: Meaning) -> Self {
        Self { meaning, ..self }
    }
}
