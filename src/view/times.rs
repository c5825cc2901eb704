//! Where the time went: a timeline, the slowest steps and the longest silences.

use serde::{Deserialize, Serialize};

use super::Gutter;
use crate::outline::timing::{between, millis};
use crate::outline::{Outcome, Outline, Phases, seconds};
use crate::report::waits::{self, Wait};
use crate::report::wording::duration;
use crate::rules::clock::DAY_MILLIS;
use crate::store::{Line, Store};

const MAX_BARS: usize = 120;
const MAX_RANKED: usize = 8;
/// A phase is too short to show if it is shorter than this, or than this part of the longest.
const MIN_MILLIS: i64 = 100;
const MIN_PART: i64 = 1000;

/// Empty where a log has no times.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Times {
    /// The length of the timeline, in seconds.
    pub span: f64,
    /// The longest phases, in the order of the tree.
    pub timeline: Vec<Bar>,
    /// The phases that took longest, each without the time of those inside it.
    pub slowest: Vec<Bar>,
    /// The longest times without output.
    pub silences: Vec<Wait>,
}

/// A phase in time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    /// Names the phase in an action.
    pub phase: u32,
    /// Its title, after those of the phases around it.
    pub path: Vec<String>,
    /// How it ended.
    pub status: Outcome,
    /// Seconds from the start of the log, if that is known.
    pub start: Option<f64>,
    /// How long it took.
    pub seconds: f64,
}

pub fn report(outline: &Outline, store: &Store) -> Times {
    let phases = &outline.phases;
    let bar = |(index, millis): (usize, i64)| Bar {
        phase: index as u32,
        path: phases.path(index),
        status: phases.all[index].status,
        start: phases.all[index].start_millis.map(seconds),
        seconds: seconds(millis),
    };
    let slowest = longest(phases, MAX_RANKED, &|index| phases.own_millis(index));
    let mut timeline = longest(phases, MAX_BARS, &|index| phases.all[index].start_millis.and(phases.all[index].millis));
    timeline.sort_by_key(|&(index, _)| {
        let mut lineage: Vec<_> = phases.lineage(index).collect();
        lineage.reverse();
        lineage
    });
    let timeline: Vec<_> = timeline.into_iter().map(bar).collect();
    Times {
        span: timeline.iter().filter_map(|bar| Some(bar.start? + bar.seconds)).fold(0.0, f64::max),
        timeline,
        slowest: slowest.into_iter().map(bar).collect(),
        silences: waits::longest(outline, store, MAX_RANKED),
    }
}

/// At most `count` phases, each with its milliseconds.
fn longest(phases: &Phases, count: usize, millis: &dyn Fn(usize) -> Option<i64>) -> Vec<(usize, i64)> {
    let mut timed: Vec<_> = (1..phases.all.len()).filter_map(|index| Some((index, millis(index)?))).collect();
    timed.sort_by_key(|&(_, millis)| std::cmp::Reverse(millis));
    let least = timed.first().map_or(0, |&(_, most)| most / MIN_PART).max(MIN_MILLIS);
    timed.into_iter().take_while(|&(_, millis)| millis >= least).take(count).collect()
}

/// What the gutter shows for a line of a log that starts at `start`.
pub fn gutter(mode: Gutter, store: &Store, line: &Line, start: i64) -> Option<String> {
    const REACH: u32 = 20;
    let now = millis(line)?;
    let on_the_clock = |millis: i64| (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
    match mode {
        Gutter::Off => None,
        Gutter::Elapsed => Some(match on_the_clock(between(start, now)?) {
            (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
            (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
        }),
        Gutter::Clock => {
            let (hours, minutes, seconds) = on_the_clock(now.rem_euclid(DAY_MILLIS));
            Some(format!("{hours:02}:{minutes:02}:{seconds:02}"))
        }
        Gutter::Delta => {
            let before =
                store.lines(line.number().saturating_sub(REACH)..line.number()).rev().find_map(|line| millis(&line))?;
            Some(format!("+{}", duration(seconds(between(before, now)?))))
        }
    }
}
