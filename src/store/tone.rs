//! What part a line plays in a log.

/// Decides a line's colour where the log gives it none, and whether it can be a cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    /// Opens a phase.
    Heading,
    /// A ruled line.
    Border,
    Command,
    Progress,
    /// Routine chatter: downloads, unpacking, changes of directory.
    Noise,
    /// Leads up to a diagnostic: `In function`, `In file included from`.
    Context,
    Error,
    Warning,
    Note,
    /// Belongs to the diagnostic above: a source excerpt or a stack frame.
    Detail,
    /// Reports a failure whose reason stands elsewhere.
    Consequence,
    Success,
    /// A dumped file, an echoed script or a recap.
    Quoted,
    /// Painted over, or joined to an earlier line.
    Hidden,
}
