//! Carries out the rules that open or end a phase, state a fact or give a verdict.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use super::tree::Opening;
use super::{Claim, Evidence, Facts, Failure, ROOT};
use crate::rules::{CompiledRule, Fields, MAX_MATCH_BYTES, Match, Matcher, Parts, Role, RuleId, Step, Verdict, clock};

/// A marker that counts only if the next line bears it out.
pub struct Unconfirmed {
    number: u32,
    rule: RuleId,
    titles: Vec<Cow<'static, str>>,
    message: Vec<u8>,
    echo: String,
}

impl Evidence {
    /// Carries out the rule that a line matched, or waits for the next line if the rule has an `echo`.
    #[inline(never)]
    pub(super) fn take_effects(&mut self, matcher: &mut Matcher, found: Match, message: &[u8], number: u32) {
        let fields = matcher.fields(found, message);
        let Some(echo) = fields.get("echo") else { return self.apply(found.rule, &fields, number..number + 1) };
        let titles = titles(found.rule, &fields).into_iter().map(|title| title.into_owned().into()).collect();
        self.unconfirmed =
            Some(Unconfirmed { number, rule: found.rule.id, titles, message: message.into(), echo: echo.into() });
    }

    /// Settles the waiting marker by the line after it.
    #[cold]
    #[inline(never)]
    pub(super) fn confirm(&mut self, matcher: &mut Matcher, next: &[u8], next_rule: Option<&CompiledRule>) {
        let Some(Unconfirmed { number, rule, titles, message, echo }) = self.unconfirmed.take() else { return };
        let rules = self.rules.clone();
        let marker = &rules[rule];
        let is_followed_up = next_rule.is_some_and(|rule| {
            rule.step == Some(Step::Ends) || (rule.format == marker.format && rule.role == Role::Quoted)
        });
        if is_followed_up || repeats(next, &echo) {
            self.enter(marker, &titles, number);
        } else if let Some(found) = matcher.find_start(&message, |other| other.id != rule && self.counts(other, number))
        {
            self.apply(found.rule, &matcher.fields(found, &message), number..number + 1);
        }
    }

    /// Carries out a rule. A phase that it opens starts at `lines.start`; one that it ends stops before `lines.end`.
    #[inline(never)]
    pub(super) fn apply(&mut self, rule: &CompiledRule, fields: &Fields, lines: Range<u32>) {
        let format = rule.format;
        let number = lines.start;
        let titles = titles(rule, fields);
        self.enter(rule, &titles, number);
        let ended = match rule.step {
            Some(Step::Ends) => self.tree.find_pair(format, &titles[0]),
            _ => None,
        };
        if rule.tells_facts {
            self.learn(rule, fields, number, ended);
        }
        if let Some(verdict) = rule.verdict {
            self.record_verdict(rule, verdict, fields, number, ended);
        }
        if let Some(node) = ended {
            self.tree.end(node, lines.end);
        } else if let Some(Step::Closes(depth)) = rule.step {
            self.tree.leave(format, depth, lines.end);
        }
    }

    /// Moves to the phase that the rule names, and starts or ends a quotation.
    fn enter(&mut self, rule: &CompiledRule, titles: &[Cow<str>], number: u32) {
        let format = rule.format;
        self.quoting = rule.starts_quote.then_some(format);
        let from = number - u32::from(rule.needs_border);
        let before = self.tree.current();
        match rule.step {
            Some(Step::Opens) => {
                let failed_in = self.reports.fresh_failure(format).map(|failure| failure.phase);
                self.tree.open(format, titles, Opening::Anew { failed_in }, from);
            }
            Some(Step::Within) => self.tree.open(format, titles, Opening::UnlessOpen, from),
            Some(Step::Begins) => self.tree.begin(format, &titles[0], from),
            Some(Step::Leaves(depth)) => self.tree.leave(format, depth, from),
            Some(Step::Task) => _ = self.tree.switch_task(format, titles, from),
            _ => {}
        }
        if rule.is_aside && self.tree.current() != before && self.tree.current() != ROOT {
            self.tree.current_mut().is_aside = true;
            self.tree.current_mut().is_quote = rule.starts_quote;
        }
    }

    fn learn(&mut self, rule: &CompiledRule, fields: &Fields, number: u32, ended: Option<usize>) {
        const MAX_PHASES_BACK: usize = 1000;
        let format = rule.format;
        if let Some(facts) = Facts::stated_in(fields) {
            self.report(format, number, Claim::Facts(facts.into()));
        }
        self.moments.extend(fields.get("time").and_then(clock::moment_millis).map(|millis| (number, millis)));
        let figure = |name| fields.get(name)?.parse::<i64>().ok();
        let in_millis = |nanoseconds: i64| nanoseconds / 1_000_000;
        let counted = figure("nanoseconds").map(in_millis).or_else(|| figure("seconds")?.checked_mul(1000));
        let Some(took) = counted.or_else(|| clock::duration_millis(fields.get("took")?)) else { return };
        if let Some(pattern) = rule.timed_phase {
            let mut latest = self.tree.nodes.iter_mut().rev().take(MAX_PHASES_BACK);
            if let Some(node) =
                latest.find(|node| node.format == Some(format) && Parts::of(pattern, &node.title).is_some())
            {
                node.summed_up_millis = Some(took);
            }
        } else if let Some(node) = ended.or_else(|| self.tree.open_phases(format).next()) {
            self.tree.nodes[node].took_millis = Some(took);
            self.tree.nodes[node].start_millis = figure("since").map(in_millis);
        }
    }

    fn record_verdict(
        &mut self,
        rule: &CompiledRule,
        verdict: Verdict,
        fields: &Fields,
        line: u32,
        ended: Option<usize>,
    ) {
        let format = rule.format;
        let has_bad_status = fields.get("code").is_some_and(|code| code != "0");
        let depth = fields.get("depth").map(|depth| depth.trim_matches(['[', ']']).parse().unwrap_or(0));
        match if has_bad_status { Verdict::Fails } else { verdict } {
            Verdict::Fails | Verdict::MayFail => {
                let target = fields.get("target").map(String::from);
                self.reports.add_failure(Failure {
                    line,
                    rule: rule.id,
                    format,
                    phase: self.tree.current(),
                    target,
                    depth,
                });
            }
            // An end marker speaks for the run only if it ends the outermost phase.
            Verdict::Passes | Verdict::Finishes
                if rule.step == Some(Step::Ends) && ended != self.tree.open_phases(format).last() => {}
            Verdict::Passes => self.report(format, line, Claim::Success),
            Verdict::Finishes => self.report(format, line, Claim::Finish),
            Verdict::RunsScript => self.report(format, line, Claim::Script),
            Verdict::StepPasses => self.tree.pass_step(format),
            Verdict::Excuses(reach) => self.report(format, line, Claim::Excuse { reach, depth }),
        }
    }
}

fn titles<'a>(rule: &'a CompiledRule, fields: &'a Fields) -> SmallVec<Cow<'a, str>, 4> {
    let mut titles = SmallVec::new();
    for title in &rule.titles {
        titles.push(fields.expand(title));
    }
    titles
}

/// Whether a line is `text`, with at most the remains of a colour around it.
fn repeats(line: &[u8], text: &str) -> bool {
    const MAX_REMAINS_BYTES: usize = 8;
    let line = line.trim_ascii();
    let Some(start) = memchr::memmem::find(line, text.trim().as_bytes()) else { return false };
    let is_remains = |part: &[u8]| part.is_empty() || (part.len() <= MAX_REMAINS_BYTES && part.contains(&b'['));
    // The capture stops where rules stop reading.
    is_remains(&line[..start]) && (line.len() > MAX_MATCH_BYTES / 2 || is_remains(&line[start + text.trim().len()..]))
}
