//! What the formats said about their own runs, in the order in which they said it.

use foldhash::HashMap;

use crate::rules::{Fields, FormatRef, Reach, RuleId, clock};

/// Only ever appended to.
#[derive(Default)]
pub struct Reports {
    pub all: Vec<Report>,
    pub failures: Vec<Failure>,
    /// By format, its latest start and its latest verdict, as indexes into `all`.
    starts: HashMap<FormatRef, usize>,
    verdicts: HashMap<FormatRef, usize>,
}

/// One thing that a format said.
pub struct Report {
    pub line: u32,
    pub format: FormatRef,
    /// The innermost phase that was open.
    pub phase: usize,
    pub claim: Claim,
}

pub enum Claim {
    /// A run begins, after the traced command on this line, or 0.
    Start {
        command: u32,
    },
    /// An index into [`Reports::failures`].
    Failure(usize),
    Success,
    /// The run reached its end.
    Finish,
    /// The phase is a script.
    Script,
    /// What went wrong above is ignored or tried again.
    Excuse {
        reach: Reach,
        depth: Option<u8>,
    },
    Facts(Box<Facts>),
}

/// A line that reports a failure.
pub struct Failure {
    pub line: u32,
    pub rule: RuleId,
    pub format: FormatRef,
    pub phase: usize,
    pub target: Option<String>,
    /// How deeply the tool had called itself, if it says so.
    pub depth: Option<u8>,
}

/// What a run says about itself and the thing it builds.
#[derive(Clone, Default, PartialEq)]
pub struct Facts {
    pub package: Option<String>,
    pub version: Option<String>,
    pub arch: Option<String>,
    pub distribution: Option<String>,
    pub total_millis: Option<i64>,
}

impl Reports {
    pub fn add(&mut self, report: Report) {
        let index = self.all.len();
        match report.claim {
            Claim::Start { .. } => _ = self.starts.insert(report.format, index),
            Claim::Failure(_) | Claim::Success | Claim::Finish | Claim::Excuse { .. } => {
                _ = self.verdicts.insert(report.format, index)
            }
            Claim::Script | Claim::Facts(_) => {}
        }
        self.all.push(report);
    }

    pub fn add_failure(&mut self, failure: Failure) {
        let Failure { line, format, phase, .. } = failure;
        self.add(Report { line, format, phase, claim: Claim::Failure(self.failures.len()) });
        self.failures.push(failure);
    }

    /// Whether the format has started, and has given no verdict since.
    pub fn is_under_way(&self, format: FormatRef) -> bool {
        self.starts.get(&format) > self.verdicts.get(&format)
    }

    /// The format's latest verdict, if that is a failure.
    pub fn fresh_failure(&self, format: FormatRef) -> Option<&Failure> {
        match self.all[*self.verdicts.get(&format)?].claim {
            Claim::Failure(index) => Some(&self.failures[index]),
            _ => None,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.all[..]) + size_of_val(&self.failures[..]) + self.all.len() * size_of::<Facts>()
    }
}

impl Facts {
    /// The facts in a match, if it has any.
    pub fn stated_in(fields: &Fields) -> Option<Self> {
        let field = |name| fields.get(name).map(String::from);
        let facts = Self {
            package: field("package"),
            version: field("version"),
            arch: field("arch"),
            distribution: field("distribution"),
            total_millis: fields.get("total").and_then(clock::duration_millis),
        };
        (facts != Self::default()).then_some(facts)
    }

    /// The first word on each fact holds, since later lines name other packages too.
    pub fn fill_from(&mut self, other: &Self) {
        self.total_millis = other.total_millis.or(self.total_millis);
        if self.package.is_some() && other.package.is_some() && self.package != other.package {
            return;
        }
        for (own, other) in [
            (&mut self.package, &other.package),
            (&mut self.version, &other.version),
            (&mut self.arch, &other.arch),
            (&mut self.distribution, &other.distribution),
        ] {
            if own.is_none() {
                own.clone_from(other);
            }
        }
    }
}
