//! What leaves the reader's machine: links, the excerpts inside them, and reports.

mod address;
mod excerpt;
mod fit;
mod formats;
mod gate;
mod markdown;
mod section;
mod telling;
mod triage;

use crate::compare::Change;
use crate::formats::user::UserFormat;
use crate::report::query::Filter;
use crate::secrets::Masker;
pub use address::grants_access;
pub use excerpt::{Excerpt, Head};
use fit::Wanted;
pub use formats::{FormatOrigin, unpack_formats};
use gate::Gate;
use markdown::Report;
use section::Section;
use serde::{Deserialize, Serialize};

use crate::build::Build;
use crate::log::Options;
use crate::report::link::{Link, Screen};

/// Fits in mail, chat and issue trackers everywhere.
pub const SAFE_LINK_CHARS: usize = 2000;
const MAX_CHANGES: usize = 8;

/// What to share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The current search hit; else what is marked; else the cause; else the end of the log.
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
    /// The address of the page that the viewer is running in, if that is not `viewer`.
    pub host: Option<String>,
    /// The address that the log was loaded from.
    pub log: Option<String>,
    /// The address that the baseline was loaded from.
    pub baseline: Option<String>,
    /// The log's file name.
    pub name: String,
    /// Its name in an archive.
    pub file: Option<String>,
    /// The user's formats that it was read with.
    pub formats: Vec<(UserFormat, FormatOrigin)>,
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
    /// How many different values were masked.
    pub masked: u32,
    /// Markdown for a bug report.
    pub report: String,
}

/// Drafts a link and a report.
///
/// `place` is where the reader is, and `changes` are those since a baseline, most telling first. `masker` has learnt
/// the log and the baseline; without one, secrets are left in.
pub fn draft(
    build: &Build,
    place: Link,
    target: Target,
    at: &Whereabouts,
    changes: &[&Change],
    masker: Option<&mut Masker>,
) -> Draft {
    let mut gate = Gate(masker);
    let section = Section::new(build, target, &place);
    let mut link = Link {
        lines: section.lines,
        phase: section.is_phase.then(|| build.outline.phases.id(section.phase)),
        file: at.file.clone(),
        screen: if target == Target::Comparison { Screen::Comparison } else { Screen::Log },
        hit: place.hit.filter(|_| target == Target::Current),
        is_start: false,
        formats: None,
        options: Options::default(),
        note: None,
        excerpt: None,
        ..place
    };
    leave_out_secrets(&mut link, build, &mut gate);
    link.anchor_in(build.log());
    let changes = &changes[..changes.len().min(MAX_CHANGES)];

    let open = at.without_grants(build);
    let mut draft = Draft {
        link: None,
        carried: None,
        withholds_address: (&open.holder, &open.log, &open.baseline) != (&at.holder, &at.log, &at.baseline),
        is_shortened: false,
        masked: 0,
        report: String::new(),
    };
    let page = open.page_with_log(link.screen == Screen::Comparison && link.against.is_none());
    if page.is_some() {
        link.formats = open.formats_to_carry(&mut gate);
        link.options = open.options_to_carry(build, &mut gate);
    } else {
        // An excerpt carries the list of changes, not the baseline.
        (link.screen, link.against) = (Screen::Log, None);
    }
    match (&page, page.as_ref().or(open.viewer.as_ref())) {
        (Some(page), _) if open.is_log_in_reach() => draft.link = Some(format!("{page}#{link}")),
        (_, Some(page)) => {
            let wanted = Wanted { build, section: &section, name: &at.name, changes };
            let carried = wanted.fit(&format!("{page}#{link}&x="), &mut gate);
            draft.link = Some(carried.link);
            draft.carried = Some(carried.text);
            draft.is_shortened = carried.is_shortened;
            draft.masked = carried.masked;
        }
        (_, None) => {}
    }

    gate.take_count();
    let report = Report { build, section: &section, name: &at.name, changes, link: draft.link.as_deref() };
    Draft { report: report.write(&mut gate), masked: draft.masked.max(gate.take_count()), ..draft }
}

/// A link to the table of the batch that `build` is in, or to one of its groups, if others can load the batch.
pub fn link_to_batch(build: &Build, group: Option<String>, at: &Whereabouts, masker: &mut Masker) -> Option<String> {
    let open = at.without_grants(build);
    let formats = open.formats_to_carry(&mut Gate(Some(masker)));
    Some(format!(
        "{}#{}",
        open.page_with_log(false)?,
        Link { screen: Screen::Batch(group), formats, ..Link::default() }
    ))
}

/// The report of the whole build, without a link. `masker` has learnt the log; without one, secrets are left in.
pub fn job_summary(build: &Build, name: &str, masker: Option<&mut Masker>) -> String {
    Report { build, section: &Section::of_cause(build), name, changes: &[], link: None }.write(&mut Gate(masker))
}

/// The link still leads to its lines without the parts that are dropped.
fn leave_out_secrets(link: &mut Link, build: &Build, gate: &mut Gate) {
    link.query.take_if(|query| gate.0.as_mut().is_some_and(|masker| masker.gives_away(&query.text)));
    link.phase.take_if(|id| !gate.lets_id_pass(build, id));
    if matches!(&link.filter, Filter::Phase(id) if !gate.lets_id_pass(build, id)) {
        link.filter = Filter::None;
    }
}

impl Whereabouts {
    /// Leaves out each address that would hand the reader's access on.
    fn without_grants(&self, build: &Build) -> Self {
        let mut masker = Masker::new(build.log().rules());
        let mut open = self.clone();
        for address in [&mut open.viewer, &mut open.holder, &mut open.log, &mut open.baseline] {
            address.take_if(|address| address::grants_access(address, &mut masker));
        }
        // A remembered format has no business in a link to a log that it says nothing about.
        let (rules, shown) = (build.log().rules(), &build.outline.formats);
        open.formats.retain(|(own, _)| shown.iter().any(|&format| rules.name(format) == own.name()));
        for (_, origin) in &mut open.formats {
            if matches!(origin, FormatOrigin::Address(address) if address::grants_access(address, &mut masker)) {
                *origin = FormatOrigin::Elsewhere;
            }
        }
        open
    }

    /// Whether `viewer` is known to be able to load the log. Another site may let only the host's read it.
    fn is_log_in_reach(&self) -> bool {
        let site = |address: &Option<String>| address.as_deref().map(address::site).map(str::to_ascii_lowercase);
        self.holder.is_some()
            || self.host.is_none()
            || [site(&self.log), site(&self.host)].contains(&site(&self.viewer))
    }

    /// What was said of the log that [`Self::page_with_log`] does not say itself.
    fn options_to_carry(&self, build: &Build, gate: &mut Gate) -> Options {
        let options = build.log().options().clone();
        match self.holder {
            Some(_) => Options { title: None, exit_code: None, ..options },
            None => Options { title: options.title.as_deref().map(|title| gate.text(title).into()), ..options },
        }
    }

    /// The formats that [`Self::page_with_log`] does not bring along, packed.
    fn formats_to_carry(&self, gate: &mut Gate) -> Option<String> {
        let is_carried = |origin: &FormatOrigin| match origin {
            FormatOrigin::Page => self.holder.is_none(),
            FormatOrigin::Address(_) => self.holder.is_some(),
            FormatOrigin::Elsewhere => true,
        };
        let carried = self.formats.iter().filter(|(_, origin)| is_carried(origin));
        let texts: Vec<_> =
            carried.map(|(format, _)| format.to_toml(false, |advice| gate.text(advice).into())).collect();
        (!texts.is_empty()).then(|| formats::pack(&texts))
    }

    /// The address of a page that shows the whole log, and the baseline too if that is needed.
    fn page_with_log(&self, needs_baseline: bool) -> Option<String> {
        if self.holder.is_some() {
            return self.holder.clone();
        }
        let (viewer, log) = (self.viewer.as_ref()?, self.log.as_ref()?);
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("log", log);
        match &self.baseline {
            Some(baseline) => _ = query.append_pair("baseline", baseline),
            None if needs_baseline => return None,
            None => {}
        }
        for (_, origin) in &self.formats {
            if let FormatOrigin::Address(address) = origin {
                query.append_pair("format", address);
            }
        }
        Some(format!("{viewer}{}{}", if viewer.contains('?') { '&' } else { '?' }, query.finish()))
    }
}
