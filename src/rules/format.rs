//! A build system, CI service or tool: its rules, and its habits that no rule can state.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};

use super::rule::Rule;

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
    /// Whether one log builds many packages, so that it is titled after whichever of them failed.
    pub builds_many_packages: bool,
    /// The prefix that it puts on other programs' lines.
    pub tagging: Option<Tagging>,
    /// Finds the label that it puts after each line's time, to say which stream the line is from.
    pub stream_label: Option<FindStreamLabel>,
    /// What it prints for its own viewer and hides from the reader. Its rules see each as a line.
    pub hidden_markers: &'static [HiddenMarker],
    /// Reads an escape sequence of its own.
    pub private_escape: Option<ReadEscape>,
    /// Finds `package` and `version` in a path, for logs that do not state them. Not anchored.
    pub work_folder: Option<&'static str>,
    /// How a step shows the script that it runs.
    pub echo: Option<Echo>,
    /// For a format that does not say whether a step's error failed it: parts of the titles of the steps that are
    /// commonly run after a failure too. Where any other step follows, the error may have been harmless.
    pub reporting_steps: Option<&'static [&'static str]>,
    /// The first rule that matches wins.
    pub rules: &'static [Rule<'static>],
}

impl Format {
    pub const TOOL: Self = Self {
        name: "",
        layer: Layer::Tool,
        vouches_for_steps: false,
        has_plain_steps: false,
        has_unique_steps: false,
        builds_many_packages: false,
        tagging: None,
        stream_label: None,
        hidden_markers: &[],
        private_escape: None,
        work_folder: None,
        echo: None,
        reporting_steps: None,
        rules: &[],
    };
    pub const PACKAGER: Self = Self { layer: Layer::Packager, vouches_for_steps: true, ..Self::TOOL };
    pub const BUILDER: Self = Self { layer: Layer::Builder, ..Self::TOOL };
    pub const SERVICE: Self = Self { layer: Layer::Service, ..Self::TOOL };

    /// Whether it goes on after failures and weighs them at the end, so that its word of success outranks them.
    pub fn has_closing_word(&self) -> bool {
        self.layer >= Layer::Builder && !self.vouches_for_steps
    }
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

/// Where a step's script stands among its first lines.
#[derive(Clone, Copy)]
pub enum Echo {
    /// On the first line with this prompt, and on those that continue it.
    Prompt(&'static str),
    /// Between the lines that these patterns match.
    Between(&'static str, &'static str),
}

/// How a format's [`Tag`] is found. It is looked for once the format is recognised.
#[derive(Clone, Copy)]
pub struct Tagging {
    pub find: fn(&[u8]) -> Option<Tag>,
    /// The bytes that a tag can start with, if there are few; other lines then skip the search.
    pub openings: &'static [u8],
    /// Whether a tag on one of a log's first lines is enough to recognise the format.
    pub identifies_format: bool,
}

impl Tagging {
    pub const fn new(find: fn(&[u8]) -> Option<Tag>) -> Self {
        Self { find, openings: b"", identifies_format: false }
    }

    pub const fn opening_with(self, openings: &'static [u8]) -> Self {
        Self { openings, ..self }
    }

    pub const fn identifying(self) -> Self {
        Self { identifies_format: true, ..self }
    }
}

/// A prefix other than a time.
pub struct Tag {
    pub length: usize,
    /// The part that names a task, where tasks run side by side.
    pub task: Option<Range<usize>>,
    /// Whether that part is fit to be the task's title. If not, its first line is.
    pub is_title: bool,
}

impl Tag {
    pub fn plain(length: usize) -> Self {
        Self { length, task: None, is_title: false }
    }
}

pub type FindStreamLabel = fn(&[u8]) -> Option<StreamLabel>;

pub struct StreamLabel {
    pub stream: [u8; 3],
    /// Whether the line is the rest of that stream's last one.
    pub continues: bool,
    /// The length of the time and the label together.
    pub prefix_length: usize,
}

pub struct HiddenMarker {
    /// The text that every such marker starts with.
    pub opening: &'static str,
    /// The whole marker, from its opening on.
    pub pattern: &'static str,
}

/// Takes text that starts with an application or "conceal" escape, and the last time that such an escape gave.
pub type ReadEscape = fn(&[u8], i64) -> Option<PrivateEscape>;

pub struct PrivateEscape {
    pub length: usize,
    /// The time of the line, in milliseconds.
    pub stamp: Option<i64>,
}

/// One format of a [`super::RuleSet`].
#[derive(Clone, Copy)]
pub struct FormatRef {
    pub(super) index: usize,
    pub(super) format: &'static Format,
}

impl Deref for FormatRef {
    type Target = Format;

    fn deref(&self) -> &Format {
        self.format
    }
}

impl PartialEq for FormatRef {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Eq for FormatRef {}

impl Hash for FormatRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

/// The formats that a log has shown so far.
#[derive(Default)]
pub struct FormatSet(Vec<bool>);

impl FormatSet {
    #[inline]
    pub fn contains(&self, format: FormatRef) -> bool {
        self.0.get(format.index) == Some(&true)
    }

    pub fn insert(&mut self, format: FormatRef) {
        self.0.resize(self.0.len().max(format.index + 1), false);
        self.0[format.index] = true;
    }
}
