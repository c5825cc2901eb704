//! Reads and adds up the figures in a runner's totals.

use crate::formats::runners::vocabulary::{Order, Tally};
use crate::rules::Parts;

/// `None` is a figure that was not stated.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub total: Option<u32>,
    pub passed: Option<u32>,
    pub failed: Option<u32>,
    pub skipped: u32,
    pub flaky: u32,
}

impl Counts {
    pub fn read(text: &str, parts: &Parts, order: Order) -> Self {
        let mut counts = Self::default();
        let captured = Tally::CAPTURES.map(|(name, tally)| parts.figure(name).map(|figure| (tally, figure)));
        let mut figures: Vec<_> = captured.into_iter().flatten().collect();
        if figures.is_empty() {
            figures = worded_figures(&text.to_ascii_lowercase(), order);
        }
        for (tally, figure) in figures {
            counts.add(Self::of(tally, figure));
        }
        counts
    }

    pub fn of(tally: Tally, figure: u32) -> Self {
        let none = Self::default();
        match tally {
            Tally::Total => Self { total: Some(figure), ..none },
            Tally::Passed => Self { passed: Some(figure), ..none },
            Tally::Failed => Self { failed: Some(figure), ..none },
            Tally::Skipped => Self { skipped: figure, ..none },
            Tally::Flaky => Self { flaky: figure, ..none },
        }
    }

    pub fn add(&mut self, other: Self) {
        let sum = |one: Option<u32>, other: Option<u32>| one.into_iter().chain(other).reduce(u32::saturating_add);
        self.total = sum(self.total, other.total);
        self.passed = sum(self.passed, other.passed);
        self.failed = sum(self.failed, other.failed);
        self.skipped = self.skipped.saturating_add(other.skipped);
        self.flaky = self.flaky.saturating_add(other.flaky);
    }

    /// As stated, or else what is left of the total. `named` tests were seen to fail.
    pub fn passed(&self, named: u32) -> u32 {
        let others = self.failed.unwrap_or(named).saturating_add(self.skipped);
        self.passed.or(self.total.map(|total| total.saturating_sub(others))).unwrap_or(0)
    }
}

/// Each figure that has known words beside it. Of `3 passed in`, the most words that are known count.
fn worded_figures(text: &str, order: Order) -> Vec<(Tally, u32)> {
    let is_word = |character: char| character.is_ascii_alphabetic() || character == ' ';
    let mut figures = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(|character: char| character.is_ascii_digit()) {
        let (before, from_figure) = rest.split_at(start);
        let (figure, after) = from_figure.split_at(from_figure.bytes().take_while(u8::is_ascii_digit).count());
        let tally = match order {
            Order::FigureFirst => {
                let words = after.split(|character| !is_word(character)).next().unwrap_or_default().trim();
                let shorter = std::iter::successors(Some(words), |words| Some(words.rsplit_once(' ')?.0));
                shorter.take(MAX_WORDS).find_map(Tally::named)
            }
            Order::WordFirst => {
                let words = before.trim_end_matches([' ', ':', '=']).rsplit(|character| !is_word(character)).next();
                Tally::named(words.unwrap_or_default().trim())
            }
        };
        figures.extend(tally.zip(figure.parse().ok()));
        rest = after;
    }
    figures
}

const MAX_WORDS: usize = 6;
