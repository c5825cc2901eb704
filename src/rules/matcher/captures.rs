//! Takes a line apart that is known to match a rule.
//!
//! In some logs every line opens a phase. The regex library keeps a way back for each byte, which took most of the time
//! there. This keeps one for a whole run of bytes, and finds the same groups.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use regex_automata::util::interpolate;
use regex_automata::util::look::{Look, LookMatcher};
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Repetition};
use smallvec::{SmallVec, smallvec};

const UNSET: usize = usize::MAX;

/// A pattern as steps to follow from its start.
#[derive(Default)]
pub struct Program {
    steps: Vec<Step>,
    /// With the number of each one's group.
    names: Vec<(Box<str>, usize)>,
    group_count: usize,
}

enum Step {
    Literal(Box<[u8]>),
    /// As many of these bytes as there are, then one fewer at a time.
    Run {
        bytes: Box<[bool; 256]>,
        min: usize,
        max: usize,
    },
    Character(ClassUnicode),
    Look(Look),
    /// Notes the position as a group's start or end.
    Mark(usize),
    /// Goes to the first step, and if that leads nowhere to the second.
    Choose(usize, usize),
    Jump(usize),
}

/// What to do when a step fails.
enum WayBack {
    /// Tries the step at each position, the last first.
    Retry(usize, Range<usize>),
    Unmark(usize, usize),
}

/// Memory that serves one line after another.
#[derive(Default)]
pub struct Scratch {
    ways_back: Vec<WayBack>,
    /// A bit for each step and position. No choice is made twice, which bounds the time.
    tried: Vec<u64>,
}

/// The named parts of a match.
#[derive(Default)]
pub struct Fields<'t> {
    text: &'t [u8],
    program: Option<Rc<Program>>,
    /// The start and end of each group.
    marks: SmallVec<[usize; 16]>,
}

impl Program {
    pub fn new(pattern: &Hir) -> Self {
        let group_count = pattern.properties().explicit_captures_len() + 1;
        let mut program = Self { group_count, ..Self::default() };
        program.add_group(0, pattern);
        program
    }

    fn add_group(&mut self, group: usize, pattern: &Hir) {
        self.group_count = self.group_count.max(group + 1);
        self.steps.push(Step::Mark(2 * group));
        self.add(pattern);
        self.steps.push(Step::Mark(2 * group + 1));
    }

    fn add(&mut self, pattern: &Hir) {
        match pattern.kind() {
            HirKind::Empty => {}
            HirKind::Literal(literal) => self.steps.push(Step::Literal(literal.0.clone())),
            HirKind::Class(Class::Unicode(class)) if !class.is_ascii() => {
                self.steps.push(Step::Character(class.clone()))
            }
            HirKind::Class(_) => self.steps.extend(bytes_of(pattern).map(|bytes| Step::Run { bytes, min: 1, max: 1 })),
            HirKind::Look(look) => self.steps.extend(Look::from_repr(look.as_repr()).map(Step::Look)),
            HirKind::Capture(capture) => {
                self.names.extend(capture.name.clone().map(|name| (name, capture.index as usize)));
                self.add_group(capture.index as usize, &capture.sub);
            }
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.add(part)),
            HirKind::Alternation(choices) => self.add_choices(choices),
            HirKind::Repetition(repetition) => self.add_repetition(repetition),
        }
    }

    fn add_choices(&mut self, choices: &[Hir]) {
        let Some((last, others)) = choices.split_last() else { return };
        let mut exits = Vec::new();
        for choice in others {
            let fork = self.reserve_step();
            self.add(choice);
            exits.push(self.reserve_step());
            self.steps[fork] = Step::Choose(fork + 1, self.steps.len());
        }
        self.add(last);
        for exit in exits {
            self.steps[exit] = Step::Jump(self.steps.len());
        }
    }

    fn add_repetition(&mut self, &Repetition { min, max, greedy, ref sub }: &Repetition) {
        if let Some(bytes) = bytes_of(sub).filter(|_| greedy) {
            return self.steps.push(Step::Run { bytes, min: min as usize, max: max.unwrap_or(u32::MAX) as usize });
        }
        let choose = |more, enough| if greedy { Step::Choose(more, enough) } else { Step::Choose(enough, more) };
        let mut forks = Vec::new();
        let mut last_copy = 0;
        for copy in 0..max.unwrap_or(min.max(1)) {
            forks.extend((copy >= min).then(|| self.reserve_step()));
            last_copy = self.steps.len();
            self.add(sub);
        }
        if max.is_none() {
            self.steps.push(choose(last_copy, self.steps.len() + 1));
        }
        for fork in forks {
            self.steps[fork] = choose(fork + 1, self.steps.len());
        }
    }

    /// For a step that leads to one which is still to come.
    fn reserve_step(&mut self) -> usize {
        self.steps.push(Step::Jump(0));
        self.steps.len() - 1
    }

    pub fn fields<'t>(self: &Rc<Self>, text: &'t [u8], scratch: &mut Scratch) -> Fields<'t> {
        let mut marks = smallvec![UNSET; 2 * self.group_count];
        scratch.ways_back.clear();
        scratch.tried.clear();
        scratch.tried.resize((self.steps.len() * (text.len() + 1)).div_ceil(64), 0);
        let mut next = Some((0, 0));
        while let Some((step, at)) = next
            && self.follow(step, at, text, &mut marks, scratch).is_none()
        {
            next = scratch.go_back(&mut marks);
        }
        Fields { text, program: Some(Rc::clone(self)), marks }
    }

    /// Goes on until a step fails, which gives `None`, or to the end of the pattern.
    #[inline(always)]
    fn follow(
        &self,
        mut step: usize,
        mut at: usize,
        text: &[u8],
        marks: &mut [usize],
        scratch: &mut Scratch,
    ) -> Option<()> {
        while let Some(current) = self.steps.get(step) {
            let (rest, attempt) = (&text[at..], at * self.steps.len() + step);
            step += 1;
            match current {
                Step::Literal(literal) => {
                    let is_there = rest.first() == literal.first() && rest.starts_with(literal);
                    at += is_there.then_some(literal.len())?;
                }
                Step::Run { bytes, min, max } => {
                    scratch.try_once(attempt)?;
                    let room = &rest[..rest.len().min(*max)];
                    let length = room.iter().position(|&byte| !bytes[usize::from(byte)]).unwrap_or(room.len());
                    if length.checked_sub(*min)? > 0 {
                        scratch.ways_back.push(WayBack::Retry(step, at + min..at + length));
                    }
                    at += length;
                }
                Step::Character(class) => {
                    let first =
                        rest[..rest.len().min(char::MAX_LEN_UTF8)].utf8_chunks().next()?.valid().chars().next()?;
                    at +=
                        class.iter().any(|it| (it.start()..=it.end()).contains(&first)).then_some(first.len_utf8())?;
                }
                Step::Look(look) => LookMatcher::new().matches(*look, text, at).then_some(())?,
                Step::Mark(mark) => {
                    scratch.ways_back.push(WayBack::Unmark(*mark, std::mem::replace(&mut marks[*mark], at)))
                }
                Step::Choose(first, second) => {
                    scratch.try_once(attempt)?;
                    scratch.ways_back.push(WayBack::Retry(*second, at..at + 1));
                    step = *first;
                }
                Step::Jump(target) => step = *target,
            }
        }
        Some(())
    }
}

/// The bytes that a pattern matches, if it matches one byte and no more.
fn bytes_of(pattern: &Hir) -> Option<Box<[bool; 256]>> {
    let class = match pattern.kind() {
        HirKind::Class(Class::Bytes(class)) => class.clone(),
        HirKind::Class(Class::Unicode(class)) => class.to_byte_class()?,
        _ => return None,
    };
    let mut bytes = Box::new([false; 256]);
    for range in class.iter() {
        bytes[usize::from(range.start())..=usize::from(range.end())].fill(true);
    }
    Some(bytes)
}

impl Scratch {
    #[inline(always)]
    fn try_once(&mut self, attempt: usize) -> Option<()> {
        let (word, bit) = (&mut self.tried[attempt / 64], 1 << (attempt % 64));
        (*word & bit == 0).then(|| *word |= bit)
    }

    /// The step and position to go on from.
    #[inline(always)]
    fn go_back(&mut self, marks: &mut [usize]) -> Option<(usize, usize)> {
        loop {
            match self.ways_back.last_mut()? {
                WayBack::Retry(step, positions) => {
                    if let Some(at) = positions.next_back() {
                        return Some((*step, at));
                    }
                }
                WayBack::Unmark(mark, before) => marks[*mark] = *before,
            }
            self.ways_back.pop();
        }
    }
}

impl<'t> Fields<'t> {
    #[inline]
    pub fn get(&self, name: &str) -> Option<&'t str> {
        str::from_utf8(self.group(self.group_named(name)?)?).ok().map(str::trim_end)
    }

    /// Puts the captures in place of each `$name`.
    pub fn expand<'a>(&'a self, template: &'a str) -> Cow<'a, str> {
        if let Some(whole) = template.strip_prefix('$').and_then(|name| self.get(name)) {
            return whole.trim_start().into();
        }
        if self.program.is_none() || !template.contains('$') {
            return template.into();
        }
        let mut text = Vec::new();
        let append = |group, text: &mut Vec<u8>| text.extend_from_slice(self.group(group).unwrap_or_default());
        interpolate::bytes(template.as_bytes(), append, |name| self.group_named(name), &mut text);
        String::from_utf8_lossy(&text).trim().to_owned().into()
    }

    #[inline]
    fn group_named(&self, name: &str) -> Option<usize> {
        self.program.as_ref()?.names.iter().find(|(other, _)| **other == *name).map(|&(_, group)| group)
    }

    fn group(&self, group: usize) -> Option<&'t [u8]> {
        let &[start, end] = self.marks.as_chunks().0.get(group)?;
        self.text.get(start..end)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::rules::pattern;

    fn patterns() -> impl Strategy<Value = String> {
        let atoms = ["a", "b", "ab", " ", ".", r"\S", "[ab]", "(?:é|✓)", "(?u:[^a])"];
        let atom = prop::sample::select(atoms.to_vec()).prop_map(String::from);
        let counts = prop::sample::select(vec!["?", "??", "*", "*?", "+", "+?", "{2}", "{1,3}", "{0,2}?", "{2,}"]);
        let look = prop::sample::select(vec!["", "$", r"\b"]);
        atom.prop_recursive(4, 16, 2, move |inner| {
            prop_oneof![
                (inner.clone(), look.clone(), inner.clone())
                    .prop_map(|(one, look, other)| format!("{one}{look}{other}")),
                (inner.clone(), inner.clone()).prop_map(|(one, other)| format!("({one}|{other})")),
                (inner.clone(), counts.clone()).prop_map(|(part, count)| format!("((?:{part}){count})")),
                (inner, counts.clone()).prop_map(|(part, count)| format!("({part} ){count}")),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..Default::default() })]

        #[test]
        fn finds_the_groups_that_the_library_finds(source in patterns(), lines in prop::collection::vec("[ab é]{0,9}", 20)) {
            let program = Rc::new(Program::new(&pattern::parse(&source).unwrap()));
            let regex = crate::text::regex(&format!("^(?:{source})"));
            for line in lines.iter().map(String::as_bytes) {
                let (fields, captures) = (program.fields(line, &mut Scratch::default()), regex.captures(line));
                for group in 0..regex.captures_len() {
                    let expected = captures.as_ref().and_then(|captures| captures.get(group));
                    prop_assert_eq!(fields.group(group), expected.map(|found| found.as_bytes()));
                }
            }
        }
    }

    #[test]
    fn a_pattern_with_countless_ways_to_fail_ends() {
        let program = Rc::new(Program::new(&pattern::parse("(a*)*(a|aa)+b|(?<all>a+)").unwrap()));
        let line = "a".repeat(500);
        assert_eq!(program.fields(line.as_bytes(), &mut Scratch::default()).get("all"), Some(&*line));
    }
}
