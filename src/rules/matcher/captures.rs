//! Takes a line apart that is known to match a rule.
//!
//! In some logs every line opens a phase. The regex library keeps a way back for each byte, which took most of the time
//! there. This keeps one for a whole run of bytes, and finds the same groups.

use std::borrow::Cow;
use std::mem::replace;
use std::ops::Range;
use std::rc::Rc;

use regex_automata::util::interpolate;
use regex_automata::util::look::{Look, LookMatcher};
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Repetition};
use smallvec::SmallVec;

const UNSET: usize = usize::MAX;

/// A pattern as steps to follow from its start.
#[derive(Default)]
pub struct Program {
    steps: Vec<Step>,
    /// With the number of each one's group.
    names: Vec<(Box<str>, usize)>,
    group_count: usize,
    /// How many steps leave a choice.
    rows: usize,
}

type ByteSet = Box<[bool; 256]>;

enum Step {
    Literal(Box<[u8]>),
    Byte(ByteSet),
    /// As many of these bytes as there are, then one fewer at a time. With its row in [`Scratch::tried`].
    Run(ByteSet, usize),
    Character(ClassUnicode),
    Look(Look),
    /// Notes the position as a group's start or end.
    Mark(usize),
    /// Goes to the first step, and if that leads nowhere to the second. With its row in [`Scratch::tried`].
    Choose([usize; 2], usize),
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
    /// For each step that leaves a choice, the positions where it has. None is made twice, so the time is linear.
    tried: Vec<bool>,
}

/// The named parts of a match.
#[derive(Default)]
pub struct Fields<'t> {
    text: &'t [u8],
    program: Option<Rc<Program>>,
    /// The start and end of each group.
    marks: SmallVec<usize, 16>,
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
            HirKind::Class(_) => self.steps.extend(bytes_of(pattern).map(Step::Byte)),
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
            self.steps[fork] = Step::Choose([fork + 1, self.steps.len()], self.new_row());
        }
        self.add(last);
        for exit in exits {
            self.steps[exit] = Step::Jump(self.steps.len());
        }
    }

    fn add_repetition(&mut self, &Repetition { min, max, greedy, ref sub }: &Repetition) {
        if let Some(bytes) = bytes_of(sub).filter(|_| greedy && max.is_none()) {
            self.steps.extend((0..min).map(|_| Step::Byte(bytes.clone())));
            let row = self.new_row();
            return self.steps.push(Step::Run(bytes, row));
        }
        let (mut forks, mut last_copy) = (Vec::new(), 0);
        for copy in 0..max.unwrap_or(min.max(1)) {
            forks.extend((copy >= min).then(|| (self.reserve_step(), self.steps.len())));
            last_copy = self.steps.len();
            self.add(sub);
        }
        forks.extend(max.is_none().then(|| (self.reserve_step(), last_copy)));
        for (fork, more) in forks {
            let enough = self.steps.len();
            self.steps[fork] = Step::Choose(if greedy { [more, enough] } else { [enough, more] }, self.new_row());
        }
    }

    fn new_row(&mut self) -> usize {
        self.rows += 1;
        self.rows - 1
    }

    /// For a step that leads to one which is still to come.
    fn reserve_step(&mut self) -> usize {
        self.steps.push(Step::Jump(0));
        self.steps.len() - 1
    }

    pub fn fields<'t>(self: &Rc<Self>, text: &'t [u8], scratch: &mut Scratch) -> Fields<'t> {
        let mut marks = smallvec::from_elem(UNSET, 2 * self.group_count);
        scratch.ways_back.clear();
        scratch.tried.clear();
        scratch.tried.resize(self.rows * (text.len() + 1), false);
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
            let rest = &text[at..];
            step += 1;
            match current {
                Step::Literal(literal) => {
                    let is_there = rest.first() == literal.first() && rest.starts_with(literal);
                    at += is_there.then_some(literal.len())?;
                }
                Step::Byte(bytes) => at += bytes[usize::from(*rest.first()?)].then_some(1)?,
                Step::Run(bytes, row) => {
                    let mut onward = rest.iter().zip(scratch.try_once(*row, text, at)?);
                    let ends =
                        |(&byte, is_tried): (&u8, &mut bool)| !bytes[usize::from(byte)] || replace(is_tried, true);
                    let length = onward.position(ends).unwrap_or(rest.len());
                    scratch.ways_back.push(WayBack::Retry(step, at..at + length));
                    at += length;
                }
                Step::Character(class) => {
                    let first =
                        rest[..rest.len().min(char::MAX_LEN_UTF8)].utf8_chunks().next()?.valid().chars().next()?;
                    at +=
                        class.iter().any(|it| (it.start()..=it.end()).contains(&first)).then_some(first.len_utf8())?;
                }
                Step::Look(look) => LookMatcher::new().matches(*look, text, at).then_some(())?,
                Step::Mark(mark) => scratch.ways_back.push(WayBack::Unmark(*mark, replace(&mut marks[*mark], at))),
                Step::Choose([first, second], row) => {
                    scratch.try_once(*row, text, at)?;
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
fn bytes_of(pattern: &Hir) -> Option<ByteSet> {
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
    /// Fails if this has been tried. Else returns the row from the next position on.
    #[inline(always)]
    fn try_once(&mut self, row: usize, text: &[u8], at: usize) -> Option<&mut [bool]> {
        let width = text.len() + 1;
        let (here, later) = self.tried[row * width..][at..width].split_first_mut()?;
        (!replace(here, true)).then_some(later)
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
        if !template.contains('$') {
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
