//! Many anchored patterns as one lazy DFA.

use regex_automata::Anchored;
use regex_automata::MatchKind;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_syntax::hir::Hir;

use super::{MAX_MATCH_BYTES, RuleId};

const CACHE_BYTES: usize = 32 << 20;
const NEVER_GIVES_UP: &str = "the DFA has no quit bytes and may clear its cache any number of times";

pub struct Automaton {
    dfa: DFA,
    cache: Cache,
    rules: Vec<RuleId>,
    /// The start state, valid while the cache has been cleared this many times.
    start: Option<(LazyStateID, usize)>,
}

impl Automaton {
    pub fn new<'a>(patterns: impl Iterator<Item = (RuleId, &'a Hir)>) -> Self {
        let (rules, patterns): (Vec<_>, Vec<_>) = patterns.unzip();
        let nfa = thompson::Compiler::new()
            .configure(thompson::Config::new().utf8(false).which_captures(WhichCaptures::None))
            .build_many_from_hir(&patterns)
            .expect("a test compiles every rule");
        let dfa = DFA::builder()
            .configure(DFA::config().match_kind(MatchKind::All).cache_capacity(CACHE_BYTES))
            .build_from_nfa(nfa)
            .expect("a test compiles every rule");
        Self { cache: dfa.create_cache(), dfa, rules, start: None }
    }

    /// The first rule that matches at the start of `text` and that `counts` allows, with the length of its shortest match.
    #[inline]
    pub fn find(&mut self, text: &[u8], counts: impl Fn(RuleId) -> bool) -> Option<(RuleId, usize)> {
        let mut state = self.start_state();
        let mut best = None;
        let seen = &text[..text.len().min(MAX_MATCH_BYTES)];
        for (at, &byte) in seen.iter().enumerate() {
            state = self.dfa.next_state(&mut self.cache, state, byte).expect(NEVER_GIVES_UP);
            if state.is_tagged() {
                if state.is_dead() {
                    return best;
                }
                // A DFA reports each match one byte late.
                self.consider(state, at, &counts, &mut best);
            }
        }
        state = self.dfa.next_eoi_state(&mut self.cache, state).expect(NEVER_GIVES_UP);
        self.consider(state, seen.len(), &counts, &mut best);
        best
    }

    #[inline]
    fn consider(
        &self,
        state: LazyStateID,
        end: usize,
        counts: impl Fn(RuleId) -> bool,
        best: &mut Option<(RuleId, usize)>,
    ) {
        if !state.is_match() {
            return;
        }
        for index in 0..self.dfa.match_len(&self.cache, state) {
            let rule = self.rules[self.dfa.match_pattern(&self.cache, state, index).as_usize()];
            if best.is_none_or(|(best, _)| rule < best) && counts(rule) {
                *best = Some((rule, end));
            }
        }
    }

    #[inline]
    fn start_state(&mut self) -> LazyStateID {
        match self.start {
            Some((state, clears)) if clears == self.cache.clear_count() => state,
            _ => {
                let config = start::Config::new().anchored(Anchored::Yes);
                let state = self.dfa.start_state(&mut self.cache, &config).expect(NEVER_GIVES_UP);
                self.start = Some((state, self.cache.clear_count()));
                state
            }
        }
    }
}
