//! The phases of a log as they open, and the phase that each line falls in.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use smallvec::SmallVec;

use crate::rules::{Activity, FormatRef};
use crate::text::shortened;

/// Deeper phases become siblings.
const MAX_DEPTH: u8 = 32;
/// Later phases stay part of the one they would open in.
const MAX_PHASES: usize = 1_000_000;
/// Tools that run side by side would otherwise take turns for ever.
const MAX_ACTIVITIES: u8 = 24;
const MAX_STRAY_LINES: u32 = 6;
/// Titles are shown far shorter, but a secret in one must still be whole when it is masked.
const MAX_TITLE_CHARS: usize = 2048;

pub const ROOT: usize = 0;

pub struct Tree {
    /// A parent comes before its children.
    pub nodes: Vec<Node>,
    /// From each line on, up to the next entry, the lines belong to that node.
    pub segments: Vec<(u32, usize)>,
    /// The length of all titles together.
    pub title_bytes: usize,
    current: usize,
    /// The phase that was last said to have passed, until a line names a task. One of the same name may run again.
    just_passed: Option<usize>,
    /// By a hash of the parent and the name, which is too long for two to meet by chance.
    tasks: HashMap<FormatRef, HashMap<u64, usize>>,
}

pub struct Node {
    pub parent: usize,
    pub title: Rc<str>,
    pub format: Option<FormatRef>,
    pub shape: Shape,
    pub is_aside: bool,
    /// It shows a file, and does no work that could pass or fail.
    pub is_quote: bool,
    /// Its own format went on to something else.
    pub is_over: bool,
    /// Its own format said that it succeeded.
    pub has_passed: bool,
    pub took_millis: Option<i64>,
    /// When it began, if its end marker says so.
    pub start_millis: Option<i64>,
    /// What a summary says of its main part.
    pub summed_up_millis: Option<i64>,
    depth: u8,
    activities: u8,
    /// Where a task was when another interrupted it.
    resume: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Lasts until its format opens another at this depth.
    Level(u8),
    /// Lasts until its end marker.
    Pair,
    /// Has the lines that carry its tag.
    Task,
    /// A tool's run; lasts until anything else opens.
    Activity(Activity),
}

/// Whether the last phase of a path is a new one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// It is. So is the first, if the format has just reported a failure in it: that was another build.
    Anew {
        failed_in: Option<usize>,
    },
    UnlessOpen,
}

impl Default for Tree {
    fn default() -> Self {
        let root = Node::new(ROOT, "", None, Shape::Pair, 0);
        Self {
            nodes: vec![root],
            segments: vec![(1, ROOT)],
            title_bytes: 0,
            current: ROOT,
            just_passed: None,
            tasks: HashMap::default(),
        }
    }
}

impl Tree {
    /// Phases that lie one inside the other, and hold all lines from `first_line` on.
    pub fn along(path: &[String], first_line: u32) -> Self {
        let mut tree = Self::default();
        for (depth, title) in (1..=MAX_DEPTH).zip(path) {
            tree.nodes.push(Node::new(tree.nodes.len() - 1, title, None, Shape::Pair, depth));
        }
        tree.move_to(tree.nodes.len() - 1, first_line, None);
        tree
    }

    pub fn current(&self) -> usize {
        self.current
    }

    pub fn current_mut(&mut self) -> &mut Node {
        &mut self.nodes[self.current]
    }

    /// The first line of the stretch that is being read.
    pub fn segment_start(&self) -> u32 {
        self.segments.last().map_or(1, |&(line, _)| line)
    }

    /// `node` and the phases around it, innermost first, without the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent)).take_while(|&node| node != ROOT)
    }

    /// The innermost phase that both are, or lie in.
    pub fn around(&self, mut one: usize, mut other: usize) -> usize {
        while one != other {
            (one, other) = (self.nodes[one.max(other)].parent, one.min(other));
        }
        one
    }

    /// The open phases of `format`, innermost first.
    pub fn open_phases(&self, format: FormatRef) -> impl Iterator<Item = usize> {
        self.phases_of(format, self.current)
    }

    /// The phases that `format` marked at and around `node`, innermost first.
    pub fn phases_of(&self, format: FormatRef, node: usize) -> impl Iterator<Item = usize> {
        let is_own = move |node: &Node| node.format == Some(format) && !matches!(node.shape, Shape::Activity(_));
        self.lineage(node).filter(move |&node| is_own(&self.nodes[node]))
    }

    /// Opens `path` from line `from` on.
    pub fn open(&mut self, format: FormatRef, path: &[Cow<str>], opening: Opening, from: u32) {
        let may_continue = opening == Opening::UnlessOpen;
        let mut levels = self.levels(format);
        let mut parent = match levels.first() {
            Some(&outermost) => self.nodes[outermost].parent,
            None => self.host(format),
        };
        for (depth, title) in path.iter().enumerate() {
            let shape = Shape::Level(depth as u8);
            let open = levels.iter().copied().find(|&node| self.nodes[node].shape == shape);
            let is_new = match opening {
                Opening::UnlessOpen => false,
                Opening::Anew { .. } if depth + 1 == path.len() => true,
                Opening::Anew { failed_in } => {
                    depth == 0 && failed_in.is_some_and(|failed| self.lineage(failed).any(|node| Some(node) == open))
                }
            };
            match open {
                Some(node) if title == "*" || (!is_new && *self.nodes[node].title == **title) => parent = node,
                _ if title == "*" => {}
                _ => {
                    parent = self.add(parent, title, format, shape);
                    levels.clear();
                }
            }
        }
        if !(may_continue && self.lineage(self.current).any(|node| node == parent)) {
            // Such a phase has no marker of its own, so the few stray lines before it are its opening.
            let has_stray_lines =
                may_continue && self.current == ROOT && from - self.segment_start().min(from) <= MAX_STRAY_LINES;
            self.move_to(parent, if has_stray_lines { self.segment_start().min(from) } else { from }, Some(format));
        }
    }

    pub fn begin(&mut self, format: FormatRef, title: &str, from: u32) {
        let parent = match self.find_pair(format, title).filter(|_| format.has_unique_steps) {
            Some(broken_off) => self.nodes[broken_off].parent,
            None => self.open_phases(format).next().unwrap_or_else(|| self.host(format)),
        };
        // A task's own log repeats the name that its scheduler gave it.
        if self.nodes[parent].shape == Shape::Task && *self.nodes[parent].title == *title {
            return;
        }
        let node = self.add(parent, title, format, Shape::Pair);
        self.move_to(node, from, None);
    }

    /// The open phase that began as `title`, or the innermost if that is empty.
    pub fn find_pair(&self, format: FormatRef, title: &str) -> Option<usize> {
        let title = shortened(title, MAX_TITLE_CHARS);
        let is_it = |node: &Node| node.shape == Shape::Pair && (title.is_empty() || *node.title == *title);
        self.open_phases(format).find(|&node| is_it(&self.nodes[node]))
    }

    /// Ends `node` and all in it before line `next`.
    pub fn end(&mut self, node: usize, next: u32) {
        self.move_to(self.nodes[node].parent, next, self.nodes[node].format);
    }

    /// Ends the format's phases from `depth` down before line `next`.
    pub fn leave(&mut self, format: FormatRef, depth: u8, next: u32) {
        let is_deep = |node: &usize| matches!(self.nodes[*node].shape, Shape::Level(level) if level >= depth);
        if let Some(node) = self.levels(format).into_iter().find(is_deep) {
            self.end(node, next);
        }
    }

    /// Switches to the task at `path`, or out of the format's tasks. Returns whether the task is new.
    pub fn switch_task(&mut self, format: FormatRef, path: &[Cow<str>], from: u32) -> bool {
        self.just_passed = None;
        let ends = {
            let mut tasks = self.open_phases(format).filter(|&node| self.nodes[node].shape == Shape::Task);
            tasks.next().map(|innermost| (innermost, tasks.last().unwrap_or(innermost)))
        };
        let mut node = match ends {
            Some((innermost, outermost)) => {
                self.nodes[innermost].resume = self.current;
                self.nodes[outermost].parent
            }
            None if path.is_empty() => return false,
            None => self.open_phases(format).next().unwrap_or_else(|| self.host(format)),
        };
        let known = self.nodes.len();
        for name in path {
            let key = FixedState::default().hash_one((node, name));
            node = match self.tasks.get(&format).and_then(|tasks| tasks.get(&key)) {
                Some(&task) => task,
                None => {
                    let task = self.add(node, name, format, Shape::Task);
                    self.tasks.entry(format).or_default().insert(key, task);
                    task
                }
            };
        }
        self.move_to(if path.is_empty() { node } else { self.nodes[node].resume }, from, None);
        self.nodes.len() > known
    }

    /// Notes that the format's innermost phase succeeded.
    pub fn pass_step(&mut self, format: FormatRef) {
        let step = self.open_phases(format).next();
        if let Some(step) = step {
            self.nodes[step].has_passed = true;
        }
        self.just_passed = step;
    }

    /// For trouble that names no task: it is not that of one which has passed.
    #[inline]
    pub fn leave_passed_task(&mut self, from: u32) {
        if self.just_passed == Some(self.current)
            && let Node { shape: Shape::Task, format: Some(format), .. } = self.nodes[self.current]
        {
            self.switch_task(format, &[], from);
        }
    }

    /// A new run uses the same names for other tasks.
    pub fn forget_tasks(&mut self, format: FormatRef) {
        self.tasks.remove(&format);
    }

    /// Whether the current phase is one that `format` opened without a title.
    pub fn is_untitled(&self, format: FormatRef) -> bool {
        let node = &self.nodes[self.current];
        node.format == Some(format) && node.title.is_empty()
    }

    /// Makes `line`, without a shell's prompt, the title of the current phase.
    pub fn entitle(&mut self, line: &[u8]) {
        let line = String::from_utf8_lossy(line);
        if self.current != ROOT {
            self.title_bytes += line.len().min(MAX_TITLE_CHARS);
            self.current_mut().title = shortened(line.trim_prefix("$ ").trim(), MAX_TITLE_CHARS).into();
        }
    }

    /// Notes that a tool is at `activity`. `command` is the line of the command that may have started it.
    #[inline]
    pub fn work(&mut self, format: FormatRef, activity: Activity, line: u32, command: u32) {
        if self.nodes[self.current].shape != Shape::Activity(activity) || command > self.segment_start() {
            self.change_work(format, activity, line, command);
        }
    }

    #[inline(never)]
    fn change_work(&mut self, format: FormatRef, activity: Activity, line: u32, command: u32) {
        const COMMAND_REACH: u32 = 12;
        let node = &self.nodes[self.current];
        let has_new_command = command > self.segment_start();
        let parent = match node.shape {
            Shape::Activity(current) if current == activity => return,
            // Testing and installing compile things too.
            Shape::Activity(Activity::Test | Activity::Install) if activity == Activity::Build && !has_new_command => {
                return;
            }
            Shape::Activity(_) => node.parent,
            _ if node.is_aside || node.format.is_some_and(|format| format.has_plain_steps) => return,
            _ => self.current,
        };
        if self.nodes[parent].activities == MAX_ACTIVITIES {
            return;
        }
        self.nodes[parent].activities += 1;
        let work = format!("{activity:?}").to_ascii_lowercase();
        let title = match format.name {
            "" => work,
            tool => format!("{work} ({tool})"),
        };
        let from = if has_new_command && line - command <= COMMAND_REACH { command } else { line };
        let node = self.add(parent, &title, format, Shape::Activity(activity));
        self.move_to(node, from, None);
    }

    /// The open phases of `format` that a marker of its own can end, outermost first.
    fn levels(&self, format: FormatRef) -> SmallVec<usize, 4> {
        let is_level = |node: &usize| matches!(self.nodes[*node].shape, Shape::Level(_));
        let mut levels: SmallVec<_, _> = self.open_phases(format).take_while(is_level).collect();
        levels.reverse();
        levels
    }

    /// The phase in which `format` opens one when none of its levels is open.
    fn host(&self, format: FormatRef) -> usize {
        let is_left_open = |node: &Node| match (node.shape, node.format) {
            (Shape::Activity(_), _) => true,
            // Its tag is on this very line.
            (Shape::Task, Some(other)) if other.tagging.is_some() && format.name.is_empty() => false,
            (_, Some(other)) => other != format && other.layer < format.layer,
            (_, None) => false,
        };
        self.lineage(self.current).find(|&node| !is_left_open(&self.nodes[node])).unwrap_or(ROOT)
    }

    fn add(&mut self, parent: usize, title: &str, format: FormatRef, shape: Shape) -> usize {
        if self.nodes.len() > MAX_PHASES {
            return parent;
        }
        let parent = if self.nodes[parent].depth == MAX_DEPTH { self.nodes[parent].parent } else { parent };
        let mut node = Node::new(parent, title, Some(format), shape, self.nodes[parent].depth + 1);
        node.is_aside = self.nodes[parent].is_aside && self.nodes[parent].format == Some(format);
        node.resume = self.nodes.len();
        self.title_bytes += node.title.len();
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn move_to(&mut self, target: usize, from: u32, moved_by: Option<FormatRef>) {
        if moved_by.is_some() {
            let (mut left, kept) = (self.current, self.around(self.current, target));
            while left != kept {
                let node = &mut self.nodes[left];
                node.is_over |= node.format == moved_by;
                left = node.parent;
            }
        }
        self.current = target;
        while self.segments.pop_if(|(start, _)| *start >= from).is_some() {}
        if self.segments.last().is_none_or(|&(_, node)| node != target) {
            self.segments.push((from.max(1), target));
        }
    }
}

impl Node {
    fn new(parent: usize, title: &str, format: Option<FormatRef>, shape: Shape, depth: u8) -> Self {
        Self {
            parent,
            title: shortened(title, MAX_TITLE_CHARS).into(),
            format,
            shape,
            is_aside: false,
            is_quote: false,
            is_over: false,
            has_passed: false,
            took_millis: None,
            start_millis: None,
            summed_up_millis: None,
            depth,
            activities: 0,
            resume: ROOT,
        }
    }
}
