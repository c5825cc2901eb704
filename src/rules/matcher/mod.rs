//! Finds the rule that a line matches, trying every format's rules in one pass.

mod automaton;
mod captures;
mod head;
mod table;

use std::borrow::Cow;
use std::cell::RefMut;
use std::rc::Rc;

use automaton::Automaton;
pub use captures::Fields;
use captures::{Program, Scratch};
use regex_syntax::hir::Hir;

use super::meaning::{Head, Start, Weight};
use super::pattern;
use super::set::CompiledRule;
use crate::store::Role;

/// Rules see this much of a line, or of a clause.
pub const MAX_MATCH_BYTES: usize = 2048;

/// Where a rule matched in a line.
#[derive(Clone, Copy)]
pub struct Match<'r> {
    pub rule: &'r CompiledRule,
    pub start: usize,
    pub end: usize,
}

pub struct Matcher<'r> {
    rules: &'r [CompiledRule],
    automata: RefMut<'r, Automata>,
}

/// What runs a set's patterns. Each part is built when a log first needs it.
pub(super) struct Automata {
    is_flattened: bool,
    /// Apart from ours, and each with "anything" in it apart from the rest, as their states would multiply.
    users: Vec<Automaton>,
    lines: Option<Automaton>,
    clauses: Option<Automaton>,
    listings: Option<Automaton>,
    /// By rule, for taking a match apart.
    programs: Vec<Option<Rc<Program>>>,
    scratch: Scratch,
}

impl Automata {
    pub(super) fn new(rules: &[CompiledRule], is_flattened: bool) -> Self {
        let programs = vec![None; rules.len()];
        let users_count = rules.iter().take_while(|rule| rule.is_users).count();
        let can_share = |one: &CompiledRule, other: &CompiledRule| !one.extent.is_loose && !other.extent.is_loose;
        let users = rules[..users_count].chunk_by(can_share);
        let users = users.map(|rules| build(rules, is_flattened, |_| true)).collect();
        Self { is_flattened, users, lines: None, clauses: None, listings: None, programs, scratch: Scratch::default() }
    }
}

impl<'r> Matcher<'r> {
    pub(super) fn new(rules: &'r [CompiledRule], automata: RefMut<'r, Automata>) -> Self {
        Self { rules, automata }
    }

    /// Finds the rule for `text`, among those that `counts` allows. `colons` are the offsets of each `: ` in it.
    #[inline(always)]
    pub fn find(
        &mut self,
        text: &[u8],
        colons: impl Iterator<Item = usize>,
        counts: impl Fn(&CompiledRule) -> bool,
    ) -> Option<Match<'r>> {
        // Parallel jobs write their diagnostics into the middle of each other's progress lines, and a recovered line
        // may have one after its context.
        let is_flattened = self.automata.is_flattened;
        let is_passive = |rule: &CompiledRule| match rule.role {
            _ if rule.is_users => false,
            Role::Routine | Role::Progress | Role::Context => rule.verdict.is_none(),
            role => role == Role::Command && is_flattened && !rule.is_traced,
        };
        let mut best = self.find_start(text, &counts);
        for colon in colons {
            let role = match best {
                Some(found) if !is_passive(found.rule) => break,
                found => found.map(|found| found.rule.role),
            };
            let outranks = |rule: &CompiledRule| match role {
                None => true,
                Some(_) if rule.start == Start::Clause(Head::Location) => true,
                Some(role) => (role == Role::Context || is_flattened) && rule.weight == Some(Weight::Certain),
            };
            best = self.find_clause(text, colon, |rule| outranks(rule) && counts(rule)).or(best);
        }
        best
    }

    /// Tries the rules for how a line starts.
    #[inline(always)]
    pub fn find_start(&mut self, text: &[u8], counts: impl Fn(&CompiledRule) -> bool) -> Option<Match<'r>> {
        if let Some(found) = self.find_users(text, &counts) {
            return Some(found);
        }
        let Automata { lines, is_flattened, .. } = &mut *self.automata;
        let lines = lines.get_or_insert_with(|| {
            build(self.rules, *is_flattened, |rule| rule.start == Start::Line && !rule.is_users)
        });
        let (index, end) = lines.find(readable(text), |index| counts(&self.rules[index]))?;
        Some(Match { rule: &self.rules[index], start: 0, end })
    }

    /// Tries users' rules alone.
    #[inline(always)]
    pub fn find_users(&mut self, text: &[u8], counts: impl Fn(&CompiledRule) -> bool) -> Option<Match<'r>> {
        let find = |automaton: &mut Automaton| automaton.find(readable(text), |index| counts(&self.rules[index]));
        let (index, end) = self.automata.users.iter_mut().find_map(find)?;
        Some(Match { rule: &self.rules[index], start: 0, end })
    }

    /// Tries the rules for what follows the `: ` at `colon`.
    #[inline(always)]
    pub fn find_clause(
        &mut self,
        text: &[u8],
        colon: usize,
        counts: impl Fn(&CompiledRule) -> bool,
    ) -> Option<Match<'r>> {
        let Automata { clauses, is_flattened, .. } = &mut *self.automata;
        let is_clause = |rule: &CompiledRule| matches!(rule.start, Start::Clause(_));
        let clauses = clauses.get_or_insert_with(|| build(self.rules, *is_flattened, is_clause));
        let start = colon + ": ".len();
        let (index, length) = clauses.find(readable(&text[start..]), |index| {
            let rule = &self.rules[index];
            counts(rule) && matches!(rule.start, Start::Clause(head) if head::fits(head, &text[..colon]))
        })?;
        Some(Match { rule: &self.rules[index], start, end: start + length })
    }

    /// Tries the rules for what a log lists. They see all of a line, as a list can be long.
    pub fn find_listing<'t>(&mut self, text: &'t [u8]) -> Option<(&'r CompiledRule, Fields<'t>)> {
        let Automata { listings, is_flattened, .. } = &mut *self.automata;
        let is_listing = |rule: &CompiledRule| matches!(rule.start, Start::Listing(_));
        let listings = listings.get_or_insert_with(|| build(self.rules, *is_flattened, is_listing));
        let rule = &self.rules[listings.find(text, |_| true)?.0];
        Some((rule, self.capture(rule, text)))
    }

    /// Takes a match apart.
    pub fn fields<'t>(&mut self, found: Match, text: &'t [u8]) -> Fields<'t> {
        self.capture(found.rule, readable(&text[found.start..]))
    }

    #[inline(never)]
    fn capture<'t>(&mut self, rule: &CompiledRule, text: &'t [u8]) -> Fields<'t> {
        if !rule.has_captures {
            return Fields::default();
        }
        let Automata { programs, scratch, is_flattened, .. } = &mut *self.automata;
        let compile = || Rc::new(Program::new(&rewritten(rule, *is_flattened)));
        programs[usize::from(rule.id.0)].get_or_insert_with(compile).fields(text, scratch)
    }
}

#[cold]
#[inline(never)]
fn build(rules: &[CompiledRule], is_flattened: bool, is_included: fn(&CompiledRule) -> bool) -> Automaton {
    let included = rules.iter().filter(|rule| is_included(rule));
    Automaton::new(included.map(|rule| (rule.id.0.into(), rewritten(rule, is_flattened))))
}

fn rewritten(rule: &CompiledRule, is_flattened: bool) -> Cow<'_, Hir> {
    if is_flattened { Cow::Owned(pattern::relax(&rule.pattern)) } else { Cow::Borrowed(&rule.pattern) }
}

#[inline(always)]
fn readable(text: &[u8]) -> &[u8] {
    &text[..text.len().min(MAX_MATCH_BYTES)]
}
