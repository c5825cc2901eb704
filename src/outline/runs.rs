//! Follows each format's runs from their start to their verdict.

use std::ops::Range;

use foldhash::HashMap;

use super::excuses::Excuse;
use super::phases::Phases;
use crate::evidence::{Claim, Evidence, Facts, Failure, ROOT, Report, Shape, Tree};
use crate::rules::{FormatRef, Layer, Reach, Verdict, Weight};

/// An excuse looks at this many reports of failure above it.
const MAX_EXCUSED_FAILURES: usize = 100;

/// One run of one format.
pub struct Run {
    pub format: FormatRef,
    pub first_line: u32,
    /// Whether its opening line was seen. Otherwise the log began in its middle, or the format has no such line.
    pub is_started: bool,
    pub has_failed: bool,
    /// The line that said it succeeded.
    pub passed_at: Option<u32>,
    pub facts: Facts,
    /// The traced command that started it, or 0.
    pub command: u32,
    /// The excuse that its reaching the end gave, which a later failure takes back.
    finish: Option<usize>,
    /// One of its steps may have failed, so its reaching the end excuses nothing.
    is_in_doubt: bool,
}

/// What the reports amount to, each taken at its word.
pub struct Runs {
    pub all: Vec<Run>,
    /// By report of failure, its run. An error that a script merely printed has none.
    pub of_failure: Vec<Option<usize>>,
    /// By phase, what its own format said of it.
    pub steps: Vec<StepReport>,
    pub excuses: Vec<Excuse>,
    latest: HashMap<FormatRef, usize>,
}

#[derive(Clone, Copy, Default)]
pub struct StepReport {
    pub has_failed: bool,
    /// It printed an error that may have failed it, and the job went on.
    pub is_in_doubt: bool,
    is_script: bool,
}

impl Run {
    pub fn has_verdict(&self) -> bool {
        self.has_failed || self.passed_at.is_some()
    }

    pub fn is_wrapper(&self) -> bool {
        self.format.layer > Layer::Tool
    }

    /// Notes a success, and returns the lines that it speaks for.
    fn pass_at(&mut self, line: u32) -> Range<u32> {
        let first = match self.passed_at.replace(line) {
            Some(earlier) => earlier,
            // The tail of a wrapper's log is all the wrapper's.
            None if !self.is_started && self.format.layer >= Layer::Builder => 1,
            None => self.first_line,
        };
        first..line + 1
    }
}

impl Runs {
    #[inline(never)]
    pub fn new(evidence: &Evidence, phases: &Phases) -> Self {
        let tree = &evidence.tree;
        let mut runs = Self {
            all: Vec::new(),
            of_failure: Vec::new(),
            steps: vec![StepReport::default(); tree.nodes.len()],
            excuses: Vec::new(),
            latest: HashMap::default(),
        };
        for report in &evidence.reports.all {
            match &report.claim {
                Claim::Start { command } => runs.start(report, *command),
                Claim::Failure(index) => runs.fail(report, &evidence.reports.failures[*index], evidence, phases),
                Claim::Success if report.format.has_closing_word() => runs.close(report, tree),
                Claim::Success | Claim::Finish => runs.pass(report, tree),
                Claim::Script => {
                    if let Some(step) = step_of(report, tree) {
                        runs.steps[step].is_script = true;
                    }
                }
                Claim::Excuse { reach, depth } => {
                    let first = match (*reach, step_of(report, tree)) {
                        (Reach::Lines(count), _) => report.line.saturating_sub(count),
                        (Reach::Step, Some(step)) => phases.all[step].first_line(),
                        (Reach::Step, None) => phases.segments[phases.segment_at(report.line)].0,
                    };
                    runs.excuse(report, first..report.line + 1, *depth, evidence);
                }
                Claim::Facts(facts) => runs.latest(report).facts.fill_from(facts),
            }
        }
        runs
    }

    /// Whether the phase's own format vouches for it.
    pub fn vouches_for(&self, tree: &Tree, phase: usize) -> bool {
        let node = &tree.nodes[phase];
        let has_gone_on = node.is_over && node.format.is_some_and(|format| format.vouches_for_steps);
        let step = &self.steps[phase];
        (has_gone_on || node.has_passed) && !step.has_failed && !step.is_in_doubt
    }

    fn start(&mut self, report: &Report, command: u32) {
        let under_way = self.latest.get(&report.format).map(|&run| &mut self.all[run]).filter(|run| !run.has_verdict());
        match under_way {
            // A wrapper has several opening lines.
            Some(run) if run.is_wrapper() => run.is_started = true,
            Some(run) => {
                run.first_line = report.line;
                run.command = command;
                run.is_started = true;
            }
            None => self.add(report, command).is_started = true,
        }
    }

    fn fail(&mut self, report: &Report, failure: &Failure, evidence: &Evidence, phases: &Phases) {
        let tree = &evidence.tree;
        if evidence.rules[failure.rule].verdict == Some(Verdict::MayFail)
            && !self.is_failed_by_error(report, tree, phases)
        {
            self.of_failure.push(None);
            return;
        }
        let run = self.latest(report);
        run.has_failed = true;
        if let Some(excuse) = run.finish.take() {
            self.excuses[excuse].lines = 0..0;
        }
        self.of_failure.push(Some(self.latest[&report.format]));
        // A rules file may ignore a helper's failure, which the next step then shows.
        if report.format.layer != Layer::Sequencer {
            for phase in tree.phases_of(report.format, report.phase) {
                self.steps[phase].has_failed = true;
            }
        }
    }

    /// Whether an error is its step's own report of failure. A script can print what it likes, and an action may pass
    /// on as errors all that a tool wrote to standard error.
    fn is_failed_by_error(&mut self, report: &Report, tree: &Tree, phases: &Phases) -> bool {
        let Some(step) = step_of(report, tree).filter(|&step| !self.steps[step].is_script) else { return false };
        let state = &mut self.steps[step];
        if !state.has_failed && !state.is_in_doubt {
            state.is_in_doubt = job_went_on(step, report.format, tree, phases);
        }
        let is_in_doubt = state.is_in_doubt;
        self.latest(report).is_in_doubt |= is_in_doubt;
        !is_in_doubt
    }

    /// A closing word outranks the failures of its run, but not those of a job that ran beside it.
    fn close(&mut self, report: &Report, tree: &Tree) {
        let run = self.latest(report);
        run.has_failed = false;
        let mut lines = run.pass_at(report.line);
        let task = tree.lineage(report.phase).find(|&phase| tree.nodes[phase].shape == Shape::Task);
        if let Some(job) = task.filter(|&task| tree.nodes[task].format == Some(report.format)) {
            self.steps[job].has_failed = false;
            lines.start = 1;
        }
        self.excuses.push(Excuse { lines, phase: task.unwrap_or(ROOT), is_by_tool: false });
    }

    fn pass(&mut self, report: &Report, tree: &Tree) {
        let excuse = self.excuses.len();
        let run = self.latest(report);
        if run.has_failed {
            return;
        }
        if matches!(report.claim, Claim::Finish) {
            run.finish = Some(excuse);
        }
        let lines = run.pass_at(report.line);
        let lines = if run.is_in_doubt { 0..0 } else { lines };
        let is_by_tool = !run.is_wrapper();
        self.excuses.push(Excuse { lines, phase: outer_task(report, tree), is_by_tool });
    }

    fn excuse(&mut self, report: &Report, mut lines: Range<u32>, depth: Option<u8>, evidence: &Evidence) {
        let (earlier, later) = evidence.reports.failures.split_at(self.of_failure.len());
        let is_another_job =
            |failure: &Failure| depth.is_some() && failure.format == report.format && failure.depth <= depth;
        let is_contested =
            later.first().is_some_and(|next| is_another_job(next) && lacks_error(next, &lines, evidence));
        for (failure, run) in earlier.iter().zip(&self.of_failure).rev().take(MAX_EXCUSED_FAILURES) {
            if failure.line < lines.start {
                break;
            }
            if is_another_job(failure) {
                lines.start = failure.line + 1;
                break;
            }
            if let Some(run) = run {
                self.all[*run].has_failed = false;
            }
        }
        for phase in evidence.tree.phases_of(report.format, report.phase) {
            self.steps[phase].has_failed = false;
        }
        self.excuses.push(Excuse { lines, phase: outer_task(report, &evidence.tree), is_by_tool: is_contested });
    }

    /// The format's latest run; one is assumed if the log did not show its start.
    fn latest(&mut self, report: &Report) -> &mut Run {
        match self.latest.get(&report.format) {
            Some(&run) => &mut self.all[run],
            None => self.add(report, 0),
        }
    }

    fn add(&mut self, report: &Report, command: u32) -> &mut Run {
        self.latest.insert(report.format, self.all.len());
        self.all.push_mut(Run {
            format: report.format,
            first_line: report.line,
            is_started: false,
            has_failed: false,
            passed_at: None,
            facts: Facts::default(),
            command,
            finish: None,
            is_in_doubt: false,
        })
    }
}

/// Whether a failure follows close upon excused lines with no error of its own, which then must be among them.
fn lacks_error(failure: &Failure, excused: &Range<u32>, evidence: &Evidence) -> bool {
    let all = &evidence.diagnostics.all;
    let later = &all[all.partition_point(|diagnostic| diagnostic.line < excused.end)..];
    let mut between = later.iter().take_while(|diagnostic| diagnostic.line <= failure.line);
    failure.line < excused.end + excused.len() as u32 && between.all(|diagnostic| diagnostic.weight == Weight::Warning)
}

/// Whether the step after `step` is one that a failure commonly skips. Later ones may be parts of one that reports.
fn job_went_on(step: usize, format: FormatRef, tree: &Tree, phases: &Phases) -> bool {
    let Some(reporting) = format.reporting_steps else { return false };
    let siblings = &phases.all[phases.all[step].parent].children;
    let next = siblings.get(siblings.partition_point(|&other| other <= step)).map(|&next| &tree.nodes[next]);
    next.filter(|next| next.format == Some(format) && !next.is_aside)
        .is_some_and(|next| !reporting.iter().any(|part| next.title.to_ascii_lowercase().contains(part)))
}

/// The reporting format's innermost phase.
fn step_of(report: &Report, tree: &Tree) -> Option<usize> {
    tree.phases_of(report.format, report.phase).next()
}

/// The task of another format in which a report was made. It says nothing of the tasks beside that one.
fn outer_task(report: &Report, tree: &Tree) -> usize {
    let is_outer_task = |&phase: &usize| {
        let node = &tree.nodes[phase];
        node.shape == Shape::Task && node.format != Some(report.format)
    };
    tree.lineage(report.phase).find(is_outer_task).unwrap_or(ROOT)
}
