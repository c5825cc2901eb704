//! Many anchored patterns as one lazy DFA.
//!
//! `regex-automata` works each state out the first time that a log reaches it. The states are copied into a plain table
//! with their rules beside them, because lines are short and asking the library at each match would double the cost.

use std::borrow::Cow;

use foldhash::HashMap;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::Hir;

use super::table::{DEAD, SPECIAL, START, State, Table, UNKNOWN};

/// With more states than this the table starts afresh.
const MAX_STATES: usize = 20_000;
const NEVER_FAILS: &str = "the DFA has no quit bytes, and its cache no limit";

pub struct Automaton {
    table: Table,
    states: Vec<Known>,
    by_id: HashMap<LazyStateID, State>,
    dfa: DFA,
    cache: Cache,
    rules: Vec<usize>,
}

struct Known {
    id: LazyStateID,
    /// The rules that ended one byte earlier, as a DFA reports each match late; in order.
    matched: Box<[usize]>,
    /// Where the end of the text leads.
    at_end: State,
}

impl Automaton {
    /// Each pattern comes with its rule's index.
    pub fn new<'a>(patterns: impl Iterator<Item = (usize, Cow<'a, Hir>)>) -> Self {
        let (rules, patterns): (Vec<_>, Vec<_>) = patterns.unzip();
        let nfa = thompson::Compiler::new()
            .configure(thompson::Config::new().utf8(false).which_captures(WhichCaptures::None))
            .build_many_from_hir(&patterns)
            .expect("each rule was checked");
        let dfa = DFA::builder()
            .configure(DFA::config().match_kind(MatchKind::All).cache_capacity(usize::MAX))
            .build_from_nfa(nfa)
            .expect("each rule was checked");
        let mut automaton = Self {
            table: Table::default(),
            states: Vec::new(),
            by_id: HashMap::default(),
            cache: dfa.create_cache(),
            dfa,
            rules,
        };
        automaton.start_afresh();
        automaton
    }

    /// The first rule that matches at the start of `text` and that `counts` allows, with the length of its shortest
    /// match.
    #[inline(always)]
    pub fn find(&mut self, text: &[u8], counts: impl Fn(usize) -> bool) -> Option<(usize, usize)> {
        if self.states.len() > MAX_STATES {
            self.start_afresh();
        }
        let (mut state, mut at, mut best) = (START, 0, None::<(usize, usize)>);
        loop {
            let mut next;
            (state, next, at) = self.table.walk(text, state, at);
            if at == text.len() {
                next = self.states[usize::from(state)].at_end;
            }
            if next == UNKNOWN {
                next = self.learn(state, text.get(at).copied());
            }
            if next == DEAD {
                return best;
            }
            state = next & !SPECIAL;
            let mut better = self.states[usize::from(state)]
                .matched
                .iter()
                .take_while(|&&rule| best.is_none_or(|(best, _)| rule < best));
            best = better.find(|&&rule| counts(rule)).map(|&rule| (rule, at)).or(best);
            if at == text.len() {
                return best;
            }
            at += 1;
        }
    }

    /// Works out where a byte, or the end of the text, leads from `state`.
    #[cold]
    fn learn(&mut self, state: State, byte: Option<u8>) -> State {
        let (index, from) = (usize::from(state), self.states[usize::from(state)].id);
        let id = match byte {
            Some(byte) => self.dfa.next_state(&mut self.cache, from, byte),
            None => self.dfa.next_eoi_state(&mut self.cache, from),
        };
        let next = self.state_for(id.expect(NEVER_FAILS));
        match byte {
            Some(byte) => self.table.next[index][usize::from(byte)] = next,
            None => self.states[index].at_end = next,
        }
        next
    }

    fn state_for(&mut self, id: LazyStateID) -> State {
        if id.is_dead() {
            return DEAD;
        }
        *self.by_id.entry(id).or_insert_with(|| {
            let count = if id.is_match() { self.dfa.match_len(&self.cache, id) } else { 0 };
            let mut matched: Box<[_]> =
                (0..count).map(|index| self.rules[self.dfa.match_pattern(&self.cache, id, index).as_usize()]).collect();
            matched.sort_unstable();
            self.states.push(Known { id, matched, at_end: UNKNOWN });
            self.table.next.push([UNKNOWN; 256]);
            (self.states.len() - 1) as State | if count > 0 { SPECIAL } else { 0 }
        })
    }

    #[cold]
    fn start_afresh(&mut self) {
        self.cache.reset(&self.dfa);
        self.table = Table::default();
        self.states.clear();
        self.by_id.clear();
        let start = self.dfa.start_state(&mut self.cache, &start::Config::new().anchored(Anchored::Yes));
        self.state_for(start.expect(NEVER_FAILS));
    }
}
