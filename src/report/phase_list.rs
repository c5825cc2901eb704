//! A build's phases as the summary nests them, and as a flat list that takes far less to make and to send.

use std::borrow::Cow;
use std::iter::Peekable;
use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer};

use crate::build::Build;
use crate::evidence::ROOT;
use crate::outline::{Outcome, seconds};

/// A named part of a build.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    /// A path that is the same in the next build of the same package.
    pub id: String,
    /// Its name.
    pub title: String,
    /// Its first line.
    pub first_line: u32,
    /// Its last line.
    pub last_line: u32,
    /// The first and last line of each stretch, if other work came between them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<[u32; 2]>,
    /// How it ended.
    pub status: Outcome,
    /// How long it took.
    #[serde(serialize_with = "whole_if_possible")]
    pub seconds: Option<f64>,
    /// Errors in it and in its phases.
    pub errors: u32,
    /// Warnings in it and in its phases.
    pub warnings: u32,
    /// The phases inside it.
    pub phases: Vec<Phase>,
}

/// A phase in a list where those inside it follow it.
#[derive(Serialize, Deserialize)]
pub struct ListedPhase<'a> {
    depth: usize,
    /// The last part of its id.
    name: &'a str,
    title: Cow<'a, str>,
    ranges: Cow<'a, [Range<u32>]>,
    status: Outcome,
    millis: Option<i64>,
    errors: u32,
    warnings: u32,
}

impl Build {
    /// The phases, each before those inside it.
    pub fn phase_list(&self) -> impl Iterator<Item = ListedPhase<'_>> {
        let phases = &self.outline.phases;
        let mut waiting = vec![phases.all[ROOT].children.iter()];
        std::iter::from_fn(move || {
            while waiting.pop_if(|siblings| siblings.len() == 0).is_some() {}
            let &index = waiting.last_mut()?.next()?;
            let phase = &phases.all[index];
            waiting.push(phase.children.iter());
            Some(ListedPhase {
                depth: waiting.len() - 2,
                name: phases.name(index),
                title: phase.title(),
                ranges: phase.ranges[..].into(),
                status: phase.status,
                millis: phase.millis,
                errors: phase.errors,
                warnings: phase.warnings,
            })
        })
    }
}

/// Writes a part of the list in postcard's format. It stands here to be compiled for speed, which the viewer is not.
pub fn encode(list: &[ListedPhase]) -> Vec<u8> {
    postcard::to_vec(list).expect("every length is known")
}

/// The outermost phases of a list, each with those inside it.
pub fn nest<'a>(list: impl Iterator<Item = ListedPhase<'a>>) -> Vec<Phase> {
    siblings(&mut list.peekable(), 0, "")
}

fn siblings<'a>(list: &mut Peekable<impl Iterator<Item = ListedPhase<'a>>>, depth: usize, parent: &str) -> Vec<Phase> {
    let mut phases = Vec::new();
    while let Some(listed) = list.next_if(|listed| listed.depth == depth) {
        let id = if depth == 0 { listed.name.into() } else { [parent, listed.name].join("/") };
        let stretches = if listed.ranges.len() > 1 { &listed.ranges[..] } else { &[] };
        phases.push(Phase {
            title: listed.title.into(),
            first_line: listed.ranges.first().map_or(1, |range| range.start),
            last_line: listed.ranges.last().map_or(0, |range| range.end - 1),
            ranges: stretches.iter().map(|range| [range.start, range.end - 1]).collect(),
            status: listed.status,
            seconds: listed.millis.map(seconds),
            errors: listed.errors,
            warnings: listed.warnings,
            phases: siblings(list, depth + 1, &id),
            id,
        });
    }
    phases
}

pub(super) fn whole_if_possible<S: Serializer>(seconds: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match seconds {
        Some(seconds) if seconds.fract() == 0.0 && serializer.is_human_readable() => {
            serializer.serialize_i64(*seconds as i64)
        }
        _ => seconds.serialize(serializer),
    }
}
