//! Follows a failure to the phase and the command in which it happened.

use std::ops::Range;

use crate::evidence::{Failure, ROOT, Shape};
use crate::formats::shell::{CHECKS, INCIDENTAL, REPORTING};
use crate::outline::Findings;
use crate::rules::{Kind, Layer};
use crate::store::{Line, Role};

/// How many stretches of clean-up and chatter may stand between a failure and its verdict.
const MAX_SEGMENTS_BACK: usize = 400;
/// Where to look for the cause of one failure.
pub struct Scene {
    /// The innermost phase that was at work.
    pub phase: usize,
    /// The failing command's output, as far as it lies in that phase.
    pub lines: Range<u32>,
    /// The line of that command.
    pub command: Option<u32>,
    /// Whether the verdict came at the end of the job, so that the phase is only the last one that ran.
    pub is_guess: bool,
    /// Whether a script there stops at its first failing command, so that earlier ones are cleared.
    pub stops_at_failure: bool,
    /// The line that reports the failure.
    pub report: Option<u32>,
    pub kind: Kind,
    /// The file or package that the failure names.
    pub target: Option<String>,
}

impl Findings<'_> {
    /// Where the build stopped.
    pub(super) fn main_scene(&self) -> Scene {
        let standing = &self.judgement.standing[self.decisive(&self.judgement.standing)..];
        let scene = self.scene(standing);
        if !self.shows_error(&scene)
            && let Some(next) = self.after_recovery(standing, &self.judgement.passed)
        {
            let later = self.scene(&standing[next..]);
            if self.shows_error(&later) {
                return later;
            }
        }
        scene
    }

    fn shows_error(&self, scene: &Scene) -> bool {
        let first = self.errors.partition_point(|error| error.line < scene.lines.start);
        self.errors.get(first).is_some_and(|error| error.line < scene.lines.end)
    }

    /// The failure that ended the build: the first that the script did not simply go on from.
    fn decisive(&self, standing: &[&Failure]) -> usize {
        let is_superseded = |pair: &[&Failure]| {
            pair[0].format.layer == Layer::Tool
                && self.phases.lineage(pair[0].phase).all(|phase| self.evidence.tree.nodes[phase].shape != Shape::Task)
                && self.last_command(pair[0].line..pair[1].line).is_some()
        };
        // All of a chain is superseded when its last link is.
        let tools = standing.iter().take_while(|failure| failure.format.layer == Layer::Tool).count();
        let mut pairs = standing.windows(2).take(tools);
        pairs.rposition(is_superseded).map_or(0, |index| index + 1)
    }

    /// The scene of `standing[0]`, or of the end of the log if nothing reports a failure.
    fn scene(&self, standing: &[&Failure]) -> Scene {
        let Some(failure) = standing.first() else {
            return self.scene_before(self.store.line_count() + 1, true);
        };
        // A report that is itself a diagnostic may be one of several, and not the best.
        let same_phase = standing.iter().take_while(|other| other.phase == failure.phase);
        let is_last_word = |other: &&&Failure| {
            self.evidence.rules[other.rule].weight.is_none() || self.evidence.rules[other.rule].kind != Kind::Other
        };
        let last = same_phase.clone().find(is_last_word).or(same_phase.last()).unwrap_or(failure);
        let format = failure.format;
        let is_late = format.layer > Layer::Tool && !format.vouches_for_steps;
        let mut scene =
            self.scene_before(last.line + u32::from(self.evidence.rules[last.rule].weight.is_some()), is_late);
        if let Some(diagnostic) =
            self.evidence.diagnostics.all.iter().rev().find(|diagnostic| diagnostic.first <= last.line)
        {
            scene.lines.end = scene.lines.end.max(diagnostic.line.min(diagnostic.last) + 1);
        }
        let mut by_wrappers = standing.iter().take(8).filter(|failure| failure.format.layer > Layer::Tool);
        let named = by_wrappers.find_map(|failure| self.phase_named(failure.target.as_deref()?, failure.line));
        if let Some(phase) = named.filter(|&phase| !self.phases.contains(phase, scene.phase)) {
            let end = self.phases.all[phase].last_line().min(failure.line) + 1;
            scene = Scene { phase, lines: self.phases.all[phase].first_line()..end, command: None, ..scene };
        }
        let kind = self.evidence.rules[failure.rule].kind;
        Scene { report: Some(failure.line), kind, target: failure.target.clone(), ..scene }
    }

    pub(super) fn is_aside(&self, phase: usize) -> bool {
        self.phases.lineage(phase).any(|phase| self.evidence.tree.nodes[phase].is_aside)
    }

    /// The next failure in another step, if the job ran several steps with success before it.
    /// The first may then have been allowed to fail.
    fn after_recovery(&self, standing: &[&Failure], passed: &[bool]) -> Option<usize> {
        const MIN_PASSED_STEPS: usize = 2;
        let by_service = |failure: &&Failure| failure.format.layer == Layer::Service;
        let report = standing.iter().position(by_service)?;
        let (line, step) = (standing[report].line, standing[report].phase);
        let next =
            report + standing[report..].iter().position(|failure| failure.phase != step && failure.phase != ROOT)?;
        let between = &self.phases.segments[self.phases.segment_at(line)..self.phases.segment_at(standing[next].line)];
        let mut steps: Vec<_> = between
            .iter()
            .filter_map(|&(_, phase)| self.phases.lineage(phase).last())
            .filter(|&step| passed[step])
            .collect();
        steps.dedup();
        (steps.len() >= MIN_PASSED_STEPS).then_some(next)
    }

    fn scene_before(&self, end: u32, is_guess: bool) -> Scene {
        let last = self.phases.segment_at(end.saturating_sub(1));
        let mut segments = (last.saturating_sub(MAX_SEGMENTS_BACK)..=last).rev().map(|index| {
            let (start, phase) = self.phases.segments[index];
            (phase, start..self.phases.segments.get(index + 1).map_or(end, |&(next, _)| next.min(end)))
        });
        let first = segments.clone().next().expect("there is always a segment");
        let has_output =
            |lines: &Range<u32>| self.store.lines(lines.clone()).rev().take(200).any(|line| is_output(&line));
        let is_step = |phase: usize| !is_guess && phase != ROOT && self.phases.all[phase].children.is_empty();
        let (phase, lines) = segments
            .find(|(phase, lines)| !self.is_aside(*phase) && (has_output(lines) || is_step(*phase)))
            .unwrap_or(first);
        let start = if phase == ROOT { lines.start } else { self.phases.all[phase].first_line() };
        let mut formats = self.phases.lineage(phase).filter_map(|phase| self.evidence.tree.nodes[phase].format);
        let stops_at_failure = formats.any(|format| format.layer == Layer::Packager);
        let check = self.closing_check(start..lines.end).filter(|_| stops_at_failure);
        let command = check.or_else(|| self.last_command(start..lines.end));
        Scene {
            phase,
            lines: command.unwrap_or(start)..lines.end,
            command,
            is_guess,
            stops_at_failure,
            report: None,
            kind: Kind::Other,
            target: None,
        }
    }

    /// The last traced command in `lines`, if it is one that fails without a word and nothing was printed after it.
    fn closing_check(&self, lines: Range<u32>) -> Option<u32> {
        let last = *self.evidence.commands_before(lines.end).last().filter(|last| lines.contains(last))?;
        let is_check = CHECKS.contains(&program(&self.store.line(last)));
        (is_check && !self.store.lines(last + 1..lines.end).take(20).any(|line| is_output(&line))).then_some(last)
    }

    /// The last traced command in `lines` that does real work.
    fn last_command(&self, lines: Range<u32>) -> Option<u32> {
        const MAX_COMMANDS_BACK: usize = 200;
        let diagnostics = &self.evidence.diagnostics.all;
        let earlier = self.evidence.commands_before(lines.end).iter().rev().copied();
        earlier.take(MAX_COMMANDS_BACK).take_while(|&line| line >= lines.start).find(|&number| {
            let line = self.store.line(number);
            let name = program(&line);
            let next = diagnostics.get(diagnostics.partition_point(|diagnostic| diagnostic.line <= number));
            let complains = next.is_some_and(|next| next.line == number + 1 && next.line < lines.end);
            !REPORTING.contains(&name) && !name.contains('=') && (complains || !INCIDENTAL.contains(&name))
        })
    }

    /// The latest task or package whose title is `target`, in whatever spelling.
    fn phase_named(&self, target: &str, before: u32) -> Option<usize> {
        let spelled = |text: &str| text.replace(' ', "-");
        let target = spelled(target);
        let is_named = |index: &usize| {
            let (phase, node) = (&self.phases.all[*index], &self.evidence.tree.nodes[*index]);
            let is_unit = matches!(node.shape, Shape::Task | Shape::Level(0)) && !phase.ranges.is_empty();
            let rest = is_unit.then(|| target.strip_prefix(&spelled(&phase.title()))).flatten();
            phase.first_line() < before
                && rest.is_some_and(|rest| {
                    rest.is_empty() || (rest.starts_with('-') && rest[1..].starts_with(char::is_numeric))
                })
        };
        (1..self.phases.all.len()).rev().find(is_named)
    }
}

/// The name of the program in a traced command, or the assignment that it is.
fn program(line: &Line) -> &str {
    let word = line.message().split_whitespace().nth(1).unwrap_or(":");
    if word.contains('=') { word } else { word.rsplit('/').next().unwrap_or(word) }
}

/// Whether a program said something on this line, other than that it is at work or that something else failed.
pub fn is_output(line: &Line) -> bool {
    let is_routine = matches!(
        line.role(),
        Role::Heading | Role::Border | Role::Command | Role::Routine | Role::Consequence | Role::Success | Role::Quoted
    );
    !is_routine && line.message().contains(char::is_alphanumeric)
}
