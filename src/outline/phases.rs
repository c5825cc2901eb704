//! Gives each phase its lines and its id.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::ids::{Ids, MAX_TITLE_CHARS};
use super::outcome::Outcome;
use crate::evidence::{Node, ROOT, Shape, Tree};
use crate::rules::RuleSet;
use crate::text::shortened;

/// Most phases have one.
type Ranges = SmallVec<Range<u32>, 1>;

/// A phase, at the same index as in the analysis. One that ended up without lines has no parent that lists it.
pub struct Phase {
    pub parent: usize,
    /// In the order of their first lines.
    pub children: Vec<usize>,
    uncut_title: Rc<str>,
    /// The title that its id was made from, if it has had a better one since.
    former_title: Option<Rc<str>>,
    /// All its lines, its children's too.
    pub ranges: Ranges,
    /// The lines that are in none of its children.
    pub own: Ranges,
    pub status: Outcome,
    /// When it began, from the start of the log.
    pub start_millis: Option<i64>,
    pub millis: Option<i64>,
    pub errors: u32,
    pub warnings: u32,
}

/// All phases; the first is the whole log.
pub struct Phases {
    pub all: Vec<Phase>,
    /// From each line on, up to the next entry, the lines are that phase's own.
    pub segments: Vec<(u32, usize)>,
    ids: Ids,
}

/// What a phase holds directly.
pub enum Content {
    Lines(Range<u32>),
    Phase(usize),
}

impl Phase {
    fn without_lines(node: &Node) -> Self {
        Self {
            parent: node.parent,
            children: Vec::new(),
            uncut_title: if node.title.is_empty() { "step".into() } else { Rc::clone(&node.title) },
            former_title: None,
            ranges: Ranges::new(),
            own: Ranges::new(),
            status: Outcome::default(),
            start_millis: None,
            millis: None,
            errors: 0,
            warnings: 0,
        }
    }

    pub(super) fn retitle(&mut self, title: &str) {
        let former = std::mem::replace(&mut self.uncut_title, title.into());
        self.former_title.get_or_insert(former);
    }

    pub fn title(&self) -> Cow<'_, str> {
        shortened(&self.uncut_title, MAX_TITLE_CHARS)
    }

    pub fn uncut_title(&self) -> &str {
        &self.uncut_title
    }

    pub fn title_in_id(&self) -> &str {
        self.former_title.as_ref().unwrap_or(&self.uncut_title)
    }

    /// When it ran, in milliseconds from the start of the log.
    pub fn span(&self) -> Option<Range<i64>> {
        Some(self.start_millis?..self.start_millis?.saturating_add(self.millis?))
    }

    pub fn first_line(&self) -> u32 {
        self.ranges.first().map_or(1, |range| range.start)
    }

    pub fn last_line(&self) -> u32 {
        self.ranges.last().map_or(0, |range| range.end - 1)
    }

    pub fn line_count(&self) -> u32 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }
}

impl Phases {
    pub fn new(tree: &Tree, line_count: u32, rules: &RuleSet) -> Self {
        let mut all: Vec<_> = tree.nodes.iter().map(Phase::without_lines).collect();
        let segments: Vec<_> = tree.segments.iter().copied().filter(|&(line, _)| line <= line_count.max(1)).collect();
        let ends = segments.iter().skip(1).map(|&(line, _)| line).chain([line_count + 1]);
        // By phase, the line at which it was last entered.
        let mut entered = vec![1; all.len()];
        let nexts = segments.iter().skip(1).map(|&(_, node)| node).chain([ROOT]);
        let mut kept = ROOT;
        for ((&(start, node), end), next) in segments.iter().zip(ends).zip(nexts) {
            append(&mut all[node].own, start..end);
            for phase in tree.lineage(node).take_while(|&phase| phase != kept) {
                if all[phase].ranges.is_empty() {
                    all[tree.nodes[phase].parent].children.push(phase);
                }
                entered[phase] = start;
            }
            kept = tree.around(node, next);
            for phase in tree.lineage(node).take_while(|&phase| phase != kept) {
                append(&mut all[phase].ranges, entered[phase]..end);
            }
        }
        all[ROOT].ranges.extend(segments.first().map(|&(start, _)| start..line_count + 1));
        let ids = Ids::new(&tree.nodes, &|phase| &all[phase].children, rules);
        Self { all, segments, ids }
    }

    /// A path that is the same in the next build of the same package.
    pub fn id(&self, phase: usize) -> String {
        let mut names: SmallVec<_, 8> = self.lineage(phase).map(|phase| self.name(phase)).collect();
        names.reverse();
        names.join("/")
    }

    /// The last part of its id.
    pub fn name(&self, phase: usize) -> &str {
        self.ids.masked.get(phase)
    }

    /// The innermost phase around a line.
    pub fn at(&self, line: u32) -> usize {
        self.segments[self.segment_at(line)].1
    }

    /// The lines around a line that no change of phase interrupts.
    pub fn stretch_at(&self, line: u32) -> Range<u32> {
        let index = self.segment_at(line);
        self.segments[index].0..self.segments.get(index + 1).map_or(u32::MAX, |&(start, _)| start)
    }

    /// The innermost phase around two lines.
    pub fn around(&self, first: u32, last: u32) -> usize {
        self.lineage(self.at(first)).find(|&phase| self.contains(phase, self.at(last))).unwrap_or(ROOT)
    }

    pub fn segment_at(&self, line: u32) -> usize {
        self.segments.partition_point(|&(start, _)| start <= line).saturating_sub(1)
    }

    /// `phase` and those around it, innermost first, without the whole log.
    pub fn lineage(&self, phase: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(phase), |&phase| Some(self.all[phase].parent)).take_while(|&phase| phase != ROOT)
    }

    /// The innermost step or task around a line, or else the whole log. A tool's run and a mere fold are neither.
    pub fn step_at(&self, line: u32, tree: &Tree) -> usize {
        let is_step = |&phase: &usize| match tree.nodes[phase].shape {
            Shape::Level(_) | Shape::Task => true,
            Shape::Pair => tree.nodes[phase].format.is_some_and(|format| !format.name.is_empty()),
            Shape::Activity(_) => false,
        };
        self.lineage(self.at(line)).find(is_step).unwrap_or(ROOT)
    }

    /// A phase's own lines and its children, in the order in which they start.
    pub fn contents(&self, phase: usize) -> impl Iterator<Item = Content> {
        let (mut own, mut children) =
            (self.all[phase].own.iter().peekable(), self.all[phase].children.iter().peekable());
        std::iter::from_fn(move || {
            let next_child = children.peek().map_or(u32::MAX, |&&child| self.all[child].first_line());
            own.next_if(|lines| lines.start < next_child)
                .cloned()
                .map(Content::Lines)
                .or_else(|| children.next().copied().map(Content::Phase))
        })
    }

    /// How long a phase ran while none inside it did.
    pub fn own_millis(&self, phase: usize) -> Option<i64> {
        let children = self.all[phase].children.iter().filter_map(|&child| self.all[child].millis);
        Some(children.fold(self.all[phase].millis?, |own, child| (own - child).max(0)))
    }

    pub fn contains(&self, outer: usize, inner: usize) -> bool {
        outer == ROOT || self.lineage(inner).any(|phase| phase == outer)
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        [Some(&self.ids.masked), self.ids.unmasked.as_ref()].into_iter().flatten().find_map(|names| {
            let child =
                |parent: usize, name| self.all[parent].children.iter().copied().find(|&it| names.get(it) == name);
            id.split('/').try_fold(ROOT, child)
        })
    }

    /// The titles from the outermost phase down to `phase`.
    pub fn path(&self, phase: usize) -> Vec<String> {
        let mut titles: Vec<_> = self.lineage(phase).map(|phase| self.all[phase].title().into()).collect();
        titles.reverse();
        titles
    }
}

fn append(ranges: &mut Ranges, lines: Range<u32>) {
    match ranges.last_mut() {
        Some(last) if last.end == lines.start => last.end = lines.end,
        _ => ranges.push(lines),
    }
}
