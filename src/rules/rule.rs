//! One rule, and the words that give it a meaning.

use super::{Activity, Body, Head, Kind, Step, Verdict, Weight};
use crate::store::Tone;

/// Start with [`line`] or [`clause`].
#[derive(Clone, Copy)]
pub struct Rule {
    pub pattern: &'static str,
    /// A whole line that this rule, and no earlier one, matches. A test holds it to that.
    #[cfg(test)]
    pub example: &'static str,
    pub head: Option<Head>,
    pub needs_format: bool,
    pub needs_border: bool,
    pub needs_phase: Option<&'static str>,
    pub is_shared: bool,
    pub is_also_mid_line: bool,
    pub words_left: Option<u8>,
    pub tone: Tone,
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
}

/// A rule for how a line starts, after its prefixes.
pub const fn line(pattern: &'static str, _example: &'static str) -> Rule {
    Rule {
        pattern,
        #[cfg(test)]
        example: _example,
        head: None,
        needs_format: false,
        needs_border: false,
        needs_phase: None,
        is_shared: false,
        is_also_mid_line: false,
        words_left: None,
        tone: Tone::Plain,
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
    }
}

/// A rule for what follows `head` and `: `, anywhere in a line. Tried where no [`line`] rule gives the line a meaning.
pub const fn clause(head: Head, pattern: &'static str, example: &'static str) -> Rule {
    Rule { head: Some(head), ..line(pattern, example) }
}

impl Rule {
    /// Whether it marks a phase or gives a verdict.
    pub fn is_marker(&self) -> bool {
        self.verdict.is_some() || self.step.is_some_and(|step| !matches!(step, Step::Does(_)))
    }
}

/// When a rule counts. By default it always does, and a match recognises its format.
impl Rule {
    /// Only once another rule has recognised the format.
    pub const fn once_known(self) -> Self {
        Self { needs_format: true, ..self }
    }

    /// Other programs print this too, so it does not recognise the format.
    pub const fn shared(self) -> Self {
        Self { is_shared: true, ..self }
    }

    /// Only below a ruled line, which then belongs to the phase that this opens.
    pub const fn under_border(self) -> Self {
        Self { needs_border: true, ..self }
    }

    /// Only in a phase of this format with `part` in its title.
    pub const fn inside(self, part: &'static str) -> Self {
        Self { needs_phase: Some(part), needs_format: true, ..self }
    }

    /// The same words occur in the middle of lines, so they do not show where a lost line break was.
    pub const fn also_mid_line(self) -> Self {
        Self { is_also_mid_line: true, ..self }
    }

    /// The line ends this many words after the one in which the match does. Says where a lost line break was.
    pub const fn then_words(self, count: u8) -> Self {
        Self { words_left: Some(count), ..self }
    }
}

/// Phases.
impl Rule {
    /// Opens the last phase of `path`, inside the others, and ends the format's phases at that depth. `*` is whatever
    /// is open.
    pub const fn opens(self, path: &'static [&'static str]) -> Self {
        self.step(Step::Opens(path)).tone(Tone::Heading)
    }

    /// Belongs to the phase at `path`, and opens it if it is not open.
    pub const fn within(self, path: &'static [&'static str]) -> Self {
        self.step(Step::Within(path))
    }

    /// Opens a phase inside the current one, until [`Rule::ends`] names it.
    pub const fn begins(self, title: &'static str) -> Self {
        self.step(Step::Begins(title)).tone(Tone::Heading)
    }

    /// Is the last line of the phase that began as `title`, or of the innermost one if that is empty.
    pub const fn ends(self, title: &'static str) -> Self {
        self.step(Step::Ends(title))
    }

    /// Is the first line after the format's phases from `depth` down; 0 is the outermost.
    pub const fn leaves(self, depth: u8) -> Self {
        self.step(Step::Leaves(depth))
    }

    /// Is the last line of the format's phases from `depth` down.
    pub const fn closes(self, depth: u8) -> Self {
        self.step(Step::Closes(depth))
    }

    /// Belongs to the task at `path`, one of several that run side by side. An empty path leaves them.
    pub const fn task(self, path: &'static [&'static str]) -> Self {
        self.step(Step::Task(path))
    }

    /// Gives a title to the current phase, if it was opened without one.
    pub const fn names(self, title: &'static str) -> Self {
        self.step(Step::Names(title))
    }

    /// Shows that the tool is at this work.
    pub const fn does(self, activity: Activity) -> Self {
        self.step(Step::Does(activity))
    }

    /// The phase cleans up or reports; the failure is not in it.
    pub const fn aside(self) -> Self {
        Self { is_aside: true, ..self }
    }

    const fn step(self, step: Step) -> Self {
        Self { step: Some(step), ..self }
    }
}

/// Verdicts.
impl Rule {
    /// Starts a run, which ends in a verdict unless the log is cut off.
    pub const fn starts(self) -> Self {
        Self { starts_run: true, ..self }
    }

    /// The run succeeded, unless it already failed or a captured `code` is not 0.
    pub const fn passes(self) -> Self {
        Self { verdict: Some(Verdict::Passes), tone: Tone::Success, ..self }
    }

    /// The run failed.
    pub const fn fails(self) -> Self {
        Self { verdict: Some(Verdict::Fails), tone: Tone::Consequence, ..self }
    }

    /// The format's current phase succeeded.
    pub const fn step_passes(self) -> Self {
        Self { verdict: Some(Verdict::StepPasses), tone: Tone::Success, ..self }
    }

    /// What went wrong in this many lines above is ignored or tried again.
    pub const fn excuses(self, lines: u32) -> Self {
        Self { verdict: Some(Verdict::Excuses(lines)), tone: Tone::Noise, ..self }
    }
}

/// Diagnostics and colours.
impl Rule {
    pub const fn error(self, kind: Kind) -> Self {
        Self { weight: Some(Weight::Certain), kind, tone: Tone::Error, ..self }
    }

    pub const fn likely_error(self, kind: Kind) -> Self {
        Self { weight: Some(Weight::Likely), ..self.error(kind) }
    }

    pub const fn hint(self, kind: Kind) -> Self {
        Self { weight: Some(Weight::Hint), kind, ..self }
    }

    pub const fn warning(self) -> Self {
        Self { weight: Some(Weight::Warning), tone: Tone::Warning, ..self }
    }

    /// The kind of failure that a verdict reports.
    pub const fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub const fn body(self, body: Body) -> Self {
        Self { body, ..self }
    }

    /// In the body of another diagnostic, this line is the one that says what went wrong.
    pub const fn message(self) -> Self {
        Self { is_message: true, ..self }
    }

    /// A script's next command, so the one before it is over.
    pub const fn traced(self) -> Self {
        Self { is_traced: true, tone: Tone::Command, ..self }
    }

    /// What follows is a file or script, not output, up to the next line of this format or an outer one.
    pub const fn quotes(self) -> Self {
        Self { starts_quote: true, ..self }
    }

    /// `body` repeats earlier output; a diagnostic in it counts only if this is its one copy.
    pub const fn recaps(self, body: Body) -> Self {
        Self { starts_recap: true, body, ..self }
    }

    pub const fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub const fn noise(self) -> Self {
        self.tone(Tone::Noise)
    }

    pub const fn progress(self) -> Self {
        self.tone(Tone::Progress)
    }

    pub const fn command(self) -> Self {
        self.tone(Tone::Command)
    }

    pub const fn detail(self) -> Self {
        self.tone(Tone::Detail)
    }

    pub const fn consequence(self) -> Self {
        self.tone(Tone::Consequence)
    }
}
