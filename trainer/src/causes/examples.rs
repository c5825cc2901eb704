//! Turns each labelled log into several examples. The rules were written with such logs in sight, so most examples
//! take something away: the ranking must also work where the rules know less.

use anyhow::Result;
use buildfold_core::fitting::{self, Row};
use buildfold_core::{Log, Options, Outcome, RuleSet};

use crate::corpus::Labelled;

/// Where a healthy log is cut off, in percent of its lines.
const CUTS: [usize; 3] = [35, 65, 95];
/// An answer may lie this far outside a labelled range.
const SLACK_LINES: u32 = 2;
const SECOND_BEST_MERIT: f64 = 0.5;
const NEIGHBOUR_MERIT: f64 = 0.03;
/// A healthy log gives more examples than a failed one, and a needless guess costs less than a missing one.
const HEALTHY_WEIGHT: f64 = 0.4;
/// Fixtures state what must hold.
const FIXTURE_WEIGHT: f64 = 3.0;

/// How a log was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variant {
    AsItIs,
    UnknownTools,
    UnknownSystem,
    /// Without its line breaks.
    Flattened,
    /// A healthy log, without its end.
    CutOff,
}

/// The candidates of one log, and its right answers.
pub struct Example<'a> {
    pub source: &'a Labelled,
    pub variant: Variant,
    pub has_verdict: bool,
    pub rows: Vec<Row>,
    /// As in [`Labelled`], but in this variant's lines.
    pub causes: Vec<[u32; 2]>,
    /// How much it counts in the fit.
    pub weight: f64,
}

impl Example<'_> {
    /// Whether a candidate would count as the right answer.
    pub fn is_right(&self, row: &Row) -> bool {
        let slack = match self.variant {
            Variant::AsItIs if self.source.is_fixture => 0,
            Variant::Flattened => 0,
            _ => SLACK_LINES,
        };
        self.causes.iter().any(|&[first, last]| first <= row.line + slack && row.line <= last + slack)
    }

    /// For each candidate, how good an answer it is, from 0 to 1. Labels allow several, of which a reader wants the first.
    pub fn merits(&self) -> Vec<f64> {
        let first_cause = self.causes.iter().min();
        let merit = |row: &Row| {
            let overlaps = |&[first, last]: &[u32; 2]| first <= row.last && row.first <= last;
            if !self.is_right(row) {
                0.0
            } else if !self.causes.iter().any(overlaps) {
                NEIGHBOUR_MERIT
            } else if first_cause.is_some_and(overlaps) {
                1.0
            } else {
                SECOND_BEST_MERIT
            }
        };
        let mut merits: Vec<_> = self.rows.iter().map(merit).collect();
        // Where the rules choose a right line, they also know which line of its block says the most.
        if let Some(choice) = self.rows.iter().position(|row| row.is_prior_choice)
            && merits[choice] > NEIGHBOUR_MERIT
        {
            for merit in &mut merits {
                *merit *= SECOND_BEST_MERIT;
            }
            merits[choice] = 1.0;
        }
        merits
    }
}

pub fn of(logs: &[Labelled]) -> Result<Vec<Example<'_>>> {
    let known = RuleSet::built_in();
    let unfamiliar =
        [(Variant::UnknownTools, RuleSet::unfamiliar(true)), (Variant::UnknownSystem, RuleSet::unfamiliar(false))];
    let mut examples = Vec::new();
    for source in logs {
        let read = |text: &[u8], rules| Log::from_bytes(text, Options::default(), rules);
        let mut add = |variant, log: &Log, causes| {
            let (outcome, rows) = fitting::rows(log);
            let weight = weight(source, variant, logs);
            examples.push(Example { source, variant, has_verdict: outcome != Outcome::Unknown, rows, causes, weight });
        };
        let log = read(&source.text, &known)?;
        add(Variant::AsItIs, &log, source.causes.clone());
        for (variant, rules) in &unfamiliar {
            add(*variant, &read(&source.text, rules)?, source.causes.clone());
        }
        if source.causes.is_empty() {
            let lines: Vec<_> = source.text.split_inclusive(|&byte| byte == b'\n').collect();
            for percent in CUTS {
                if let Ok(start) = read(&lines[..lines.len() * percent / 100].concat(), &known) {
                    add(Variant::CutOff, &start, Vec::new());
                }
            }
        }
        let flat = read(flatten(&log).as_bytes(), &known)?;
        add(
            Variant::Flattened,
            &flat,
            renumber(&source.causes, if source.is_fixture { 0 } else { SLACK_LINES }, &log, &flat),
        );
    }
    Ok(examples)
}

/// A project weighs as the root of its count of logs.
fn weight(source: &Labelled, variant: Variant, all: &[Labelled]) -> f64 {
    let siblings = all.iter().filter(|other| other.project == source.project).count();
    let of_variant = match variant {
        Variant::AsItIs | Variant::Flattened if source.is_fixture => FIXTURE_WEIGHT,
        Variant::AsItIs | Variant::CutOff => 1.0,
        Variant::UnknownTools => 0.6,
        Variant::UnknownSystem => 0.4,
        Variant::Flattened => 0.3,
    };
    let of_outcome = if source.causes.is_empty() && !source.is_fixture { HEALTHY_WEIGHT } else { 1.0 };
    of_variant * of_outcome / (siblings as f64).sqrt()
}

fn flatten(log: &Log) -> String {
    let mut flat = String::new();
    for line in log.store().lines(1..u32::MAX) {
        flat.extend(line.text().split_whitespace().flat_map(|word| [word, " "]));
    }
    flat
}

/// The lines of `to` that start in these lines of `from`, or up to `slack` lines above. The two differ only in white space.
///
/// A recovered line may hold many real ones, and is no right answer if the reader must search it for the cause.
fn renumber(ranges: &[[u32; 2]], slack: u32, from: &Log, to: &Log) -> Vec<[u32; 2]> {
    let (from, to) = (ends(from), ends(to));
    let end_of = |line: u32| from[(line as usize).min(from.len() - 1)];
    let lines_starting_before = |character: usize| to.partition_point(|&end| end < character) as u32;
    let renumber = |&[first, last]: &[u32; 2]| {
        [lines_starting_before(end_of(first.saturating_sub(1 + slack))) + 1, lines_starting_before(end_of(last))]
    };
    ranges.iter().map(renumber).collect()
}

/// By line number, how many characters other than white space there are up to the end of that line.
fn ends(log: &Log) -> Vec<usize> {
    let mut ends = vec![0];
    for number in 1..=log.line_count() {
        let count = |text: &str| text.chars().filter(|character| !character.is_whitespace()).count();
        let own: usize = log.store().lines(number..number + 1).map(|line| count(line.text())).sum();
        ends.push(ends[ends.len() - 1] + own);
    }
    ends
}
