//! What leaves the reader's machine: links, the excerpts inside them, and reports.

mod excerpt;
mod markdown;
mod mask;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use excerpt::{Excerpt, Head};
pub use markdown::job_summary;

use crate::analysis::ROOT;
use crate::link::Link;
use crate::log::Log;
use crate::outline::Outline;
use crate::view::View;
use crate::wording::cut;
use mask::Masker;

/// Fits in mail, chat and issue trackers everywhere.
pub const SAFE_LINK_CHARS: usize = 2000;
/// A section that needs more is cut.
pub const MAX_LINK_CHARS: usize = 60_000;
const MAX_CHANGES: usize = 8;

/// What to share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// What is marked; else the cause; else the end of the log.
    Current,
    /// The cause.
    Cause,
    /// The lines from the first to the second.
    Lines(u32, u32),
    /// A phase, named as in a frame.
    Phase(u32),
    /// The comparison with a baseline.
    Comparison,
}

/// Where the viewer and the logs are.
#[derive(Clone, Debug, Default)]
pub struct Whereabouts {
    /// The address of a viewer that others can open.
    pub viewer: Option<String>,
    /// The address of this page, if it holds the log itself and others can open it.
    pub holder: Option<String>,
    /// The address that the log was loaded from.
    pub log: Option<String>,
    /// The address that the baseline was loaded from.
    pub baseline: Option<String>,
    /// The log's file name.
    pub name: String,
    /// Its name in an archive.
    pub file: Option<String>,
}

/// A link and a report, for the reader to look at before they leave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// `None` if there is no viewer that others could open.
    pub link: Option<String>,
    /// The numbered lines and other text that travel inside the link, if any do.
    pub carried: Option<String>,
    /// Whether an address was left out because it holds credentials or a signed token.
    pub withholds_address: bool,
    /// Whether the section was too long for a link, and lost its end.
    pub is_shortened: bool,
    /// How many secrets were masked.
    pub masked: u32,
    /// Markdown for a bug report.
    pub report: String,
}

/// The lines that are shared.
struct Section {
    lines: Option<(u32, u32)>,
    /// The innermost phase around them.
    phase: usize,
    /// Whether they are that whole phase.
    is_phase: bool,
    /// Whether the reader chose them. If not, they give way to keep the link short.
    is_chosen: bool,
}

struct Quoted {
    number: u32,
    plain: String,
    coloured: String,
}

/// Drafts a link and a report. `changes` are those since a baseline, most telling first.
pub fn draft(log: &Log, view: &View, target: Target, at: &Whereabouts, changes: &[String], is_masked: bool) -> Draft {
    let outline = view.outline();
    let mut link = Link { file: at.file.clone(), is_comparison: target == Target::Comparison, ..view.link() };
    let section = Section::new(outline, target, &link);
    (link.lines, link.phase) = (section.lines, section.is_phase.then(|| outline.phases.all[section.phase].id.clone()));
    link.query.take_if(|query| is_masked && !Masker::default().secrets(&query.text).is_empty());
    link.anchor_in(log);
    let changes = &changes[..changes.len().min(MAX_CHANGES)];

    let open = |address: &Option<String>| address.clone().filter(|address| !mask::is_signed(address));
    let withholds_address =
        [&at.holder, &at.log, &at.baseline].into_iter().any(|address| address.is_some() && open(address).is_none());
    let viewer = open(&at.viewer);
    let by_address =
        viewer.as_ref().zip(open(&at.log)).filter(|_| !link.is_comparison || open(&at.baseline).is_some()).map(
            |(viewer, log)| {
                let mut query = form_urlencoded::Serializer::new(String::new());
                query.append_pair("log", &log).extend_pairs(open(&at.baseline).map(|baseline| ("baseline", baseline)));
                format!("{viewer}{}{}", if viewer.contains('?') { '&' } else { '?' }, query.finish())
            },
        );
    let mut draft =
        Draft { link: None, carried: None, withholds_address, is_shortened: false, masked: 0, report: String::new() };
    match (open(&at.holder).or(by_address), viewer) {
        (Some(page), _) => draft.link = Some(format!("{page}#{link}")),
        (None, Some(viewer)) => {
            // An excerpt carries the list of changes, not the baseline.
            link.is_comparison = false;
            let title = outline.head.title.clone().unwrap_or(at.name.clone());
            let (outcome, lines, path) =
                (outline.head.outcome, outline.headline(log).lines, outline.phases.path(section.phase));
            let mut head = Head::default();
            (head.title, head.outcome, head.lines, head.path, head.changes) =
                (title, outcome, lines, path, changes.into());
            carry(&mut draft, log, outline, &section, head, &format!("{viewer}#{link}&x="), is_masked);
        }
        (None, None) => {}
    }

    let mut writer = markdown::Writer::new(is_masked);
    writer.report(log, outline, &at.name, &section);
    writer.list("Changed since the last good build", changes.iter().cloned());
    // Angle brackets keep an address whole, whatever is in it.
    let address = draft.link.as_ref().map(|link| link.replace('<', "%3C").replace('>', "%3E").replace(' ', "%20"));
    writer.text.extend(address.map(|address| format!("\n[Open in buildfold](<{address}>)\n")));
    Draft { masked: draft.masked.max(writer.masker.map_or(0, |masker| masker.found)), report: writer.text, ..draft }
}

/// Puts as much of the section into the link as fits: first its context gives way, then its long lines, then its end.
fn carry(draft: &mut Draft, log: &Log, outline: &Outline, section: &Section, head: Head, start: &str, is_masked: bool) {
    const CONTEXT_LINE_BYTES: usize = 160;
    const MAX_LINES: usize = 3000;
    let (first, last) = section.lines.unwrap_or((log.line_count().saturating_sub(20).max(1), log.line_count()));
    let attempt = |context: u32, line_bytes: usize, most: usize, changes: usize| {
        let mut masker = is_masked.then(Masker::default);
        let limit =
            |number| if (first..=last).contains(&number) { line_bytes } else { CONTEXT_LINE_BYTES.min(line_bytes) };
        let quoted = quote(log, &section.with_context(outline, first, last, context), most, limit, masker.as_mut());
        let mut head = head.clone();
        head.changes.truncate(changes);
        for text in [&mut head.title].into_iter().chain(&mut head.path).chain(&mut head.changes) {
            *text = cut(&masker.as_mut().map_or(text.clone(), |masker| masker.mask(text)), 100);
        }
        let cause = outline.head.cause.as_ref().filter(|cause| quoted.iter().any(|line| line.number == cause.line));
        head.cause = cause.map(|cause| (cause.line, cause.last_line, cause.kind));
        let lines: Vec<_> = quoted.iter().map(|line| (line.number, line.coloured.clone())).collect();
        let about = [head.title.clone(), head.path.join(" › ")]
            .into_iter()
            .chain(head.changes.clone())
            .filter(|text| !text.is_empty());
        let shown: Vec<_> =
            about.chain(quoted.iter().map(|line| format!("{:>6}  {}", line.number, line.plain))).collect();
        let is_shortened =
            quoted.last().is_none_or(|line| log.store().lines(line.number + 1..last + 1).next().is_some());
        (
            format!("{start}{}", excerpt::pack(&head, &lines)),
            shown.join("\n"),
            is_shortened,
            masker.map_or(0, |masker| masker.found),
        )
    };
    let mut plans: Vec<_> =
        [12, 8, 5, 3, 1].map(|context| (context, 1000, MAX_LINES, MAX_CHANGES, SAFE_LINK_CHARS)).into();
    let halving = std::iter::successors(Some(MAX_LINES), |most| (*most > 1).then_some(most * 2 / 3));
    plans.extend(halving.map(|most| match section.is_chosen {
        true => (0, 10_000, most, MAX_CHANGES, MAX_LINK_CHARS),
        false => (0, 300, most, 3, SAFE_LINK_CHARS),
    }));
    let is_long = last - first > 200;
    for (context, line_bytes, most, changes, room) in plans.into_iter().filter(|plan| !is_long || plan.0 == 0) {
        let (link, carried, is_shortened, masked) = attempt(context, line_bytes, most, changes);
        let fits = link.len() <= room;
        (draft.link, draft.carried, draft.is_shortened, draft.masked) =
            (Some(link), Some(carried), is_shortened, masked);
        if fits {
            return;
        }
    }
}

/// The first `most` of the lines, each cut at the limit for its number.
fn quote(
    log: &Log,
    ranges: &[Range<u32>],
    most: usize,
    limit: impl Fn(u32) -> usize,
    mut masker: Option<&mut Masker>,
) -> Vec<Quoted> {
    // A private key may have begun above the first line.
    const KEY_LINES: u32 = 100;
    let start = ranges.first().map_or(1, |range| range.start);
    if let Some(masker) = masker.as_deref_mut() {
        for line in log.store().lines(start.saturating_sub(KEY_LINES)..start).filter(|line| line.text().len() < 200) {
            masker.secrets(line.shown());
        }
        masker.found = 0;
    }
    let lines =
        ranges.iter().flat_map(|range| log.store().lines(range.start..range.end.min(start + excerpt::MAX_SPAN)));
    let quoted = |line: crate::store::Line| {
        let (plain, coloured) =
            excerpt::line_with_escapes(&line, &log.store().palette, limit(line.number()), masker.as_deref_mut());
        Quoted { number: line.number(), plain, coloured }
    };
    lines.take(most).map(quoted).collect()
}

impl Section {
    fn new(outline: &Outline, target: Target, marked: &Link) -> Self {
        let phases = &outline.phases;
        let marked_phase = marked.phase.as_deref().and_then(|id| phases.find(id));
        match (target, marked_phase, marked.lines) {
            (Target::Phase(phase), ..) if (1..phases.all.len()).contains(&(phase as usize)) => {
                Self::of_phase(outline, phase as usize)
            }
            (Target::Current, Some(phase), _) => Self::of_phase(outline, phase),
            (Target::Lines(first, last), ..) | (Target::Current, _, Some((first, last))) => {
                let around = phases.lineage(phases.at(first)).find(|&phase| phases.contains(phase, phases.at(last)));
                Self { lines: Some((first, last)), phase: around.unwrap_or(ROOT), is_phase: false, is_chosen: true }
            }
            _ => Self::of_cause(outline),
        }
    }

    fn of_phase(outline: &Outline, phase: usize) -> Self {
        let found = &outline.phases.all[phase];
        Self { lines: Some((found.first_line(), found.last_line())), phase, is_phase: true, is_chosen: true }
    }

    fn of_cause(outline: &Outline) -> Self {
        let lines = outline.head.cause.as_ref().map(|cause| (cause.line, cause.last_line));
        Self {
            lines,
            phase: lines.map_or(ROOT, |(first, _)| outline.phases.at(first)),
            is_phase: false,
            is_chosen: false,
        }
    }

    /// The lines with some more around them, without those of other phases and tasks.
    fn with_context(&self, outline: &Outline, first: u32, last: u32, context: u32) -> Vec<Range<u32>> {
        let (start, end) = (first.saturating_sub(context), last.saturating_add(1 + context / 2));
        let ranges =
            outline.phases.all[self.phase].ranges.iter().map(|range| range.start.max(start)..range.end.min(end));
        ranges.filter(|range| !range.is_empty()).collect()
    }
}
