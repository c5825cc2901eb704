//! A page for hosts that allow neither scripts nor inline styles, as Jenkins by default.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use buildfold_core::report::wording::{counted, masked, problem_counts, sentence};
use buildfold_core::view::{Gutter, Header, Part, View, split_at_addresses};
use buildfold_core::{Build, Outcome};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};

use crate::contents::{Contents, Shown};
use crate::messages::warn;
use crate::output::{self, Output, PAGE_START};
use crate::plain_lines::Lines;
use crate::plain_table;

const STYLES: [&str; 2] = [include_str!("../../www/style/theme.css"), include_str!("../../www/style/plain.css")];

/// Writes `output`, and a style sheet beside it. A stream has no folder, so there the styles go into the page.
pub fn write(contents: &Contents, output: &Path) -> Result<()> {
    let sheet = (!output::is_stream(output)).then(|| sheet_beside(output)).transpose()?;
    let cannot_write = || format!("cannot write {}", output.display());
    let mut page = Output::create(output).with_context(cannot_write)?;
    let styles = write_page(&mut page.writer, contents, sheet.as_deref()).with_context(cannot_write)?;
    if let Some(sheet) = sheet {
        output::write(&sheet, styles.as_bytes())?;
    }
    page.finish().with_context(cannot_write)
}

/// The sheet has the page's name, unless that is another's file.
fn sheet_beside(page: &Path) -> Result<PathBuf> {
    let [usual, other] = ["css", "buildfold.css"].map(|extension| page.with_extension(extension));
    ensure!(usual != page, "the page cannot be named .css, as its style sheet is");
    let mark = output::sheet_mark();
    if !output::is_foreign(&usual, mark) {
        return Ok(usual);
    }
    ensure!(!output::is_foreign(&other, mark), "{} is not buildfold's, and would be lost", other.display());
    warn(&format!("{} is not buildfold's, so the style sheet is {}", usual.display(), other.display()));
    Ok(other)
}

/// Returns the styles that the page needs.
fn write_page(out: &mut impl Write, contents: &Contents, sheet: Option<&Path>) -> io::Result<String> {
    let heading = Heading::of(contents);
    write!(out, "{}", heading.head())?;
    if let Some(sheet) = sheet.and_then(Path::file_name) {
        let address: String = form_urlencoded::byte_serialize(sheet.as_encoded_bytes()).collect();
        writeln!(out, "<link rel=\"stylesheet\" href=\"{}\">", address.replace('+', "%20"))?;
    }
    write!(
        out,
        "<body class=\"app\">\n<header><span class=\"badge {}\">{} {}</span><h1>{}</h1>\
         <span class=\"dim\">{}</span></header>\n<main>\n{}",
        heading.outcome.class(),
        heading.outcome.sign(),
        heading.verdict,
        text(&heading.title),
        text(&heading.facts.join(" · ")),
        notices(contents),
    )?;
    let own_styles = match &contents.shown {
        Shown::Log(log) => write_log(out, &log.loaded.build)?,
        Shown::Batch(bundle) => {
            write!(out, "{}", plain_table::table(bundle, true))?;
            plain_table::STYLES.into()
        }
    };
    writeln!(out, "</main>")?;
    let styles = STYLES.concat() + &own_styles;
    if sheet.is_none() {
        writeln!(out, "<style>\n{styles}</style>")?;
    }
    writeln!(out, "</html>")?;
    Ok(styles)
}

/// Returns the styles for the colours that the log chose.
fn write_log(out: &mut impl Write, build: &Build) -> io::Result<String> {
    write!(out, "{}", cause(build, true))?;
    let mut view = View::new(build, Gutter::Elapsed);
    view.settle(build);
    let mut lines = Lines::new(build, &view);
    view.walk(build, &mut |part| match part {
        Part::Phase(header) => phase(out, &header),
        Part::Earlier(count) => {
            writeln!(out, "<details><summary class=\"dim italic\">{}</summary>", counted(count, "earlier line"))
        }
        Part::End => writeln!(out, "</details>"),
        Part::Lines(numbers) => lines.write(out, numbers),
    })?;
    Ok(lines.styles())
}

/// What the page lacks of its logs.
pub fn notices(contents: &Contents) -> String {
    let masked = (contents.masked > 0).then(|| masked(contents.masked));
    let all = contents.shown.notices().iter().chain(&masked);
    all.map(|notice| format!("<div class=\"notice\" role=\"note\">{}</div>\n", text(&sentence(notice)))).collect()
}

/// What any exported page says first.
pub struct Heading {
    pub outcome: Outcome,
    pub verdict: String,
    pub title: String,
    facts: Vec<String>,
}

impl Heading {
    pub fn of(contents: &Contents) -> Self {
        match &contents.shown {
            Shown::Log(log) => {
                let summary = log.loaded.build.headline();
                let (outcome, facts) = (summary.outcome, summary.facts());
                let title = summary.title.unwrap_or_else(|| log.loaded.name.clone());
                Self { outcome, verdict: outcome.label().into(), title, facts }
            }
            Shown::Batch(bundle) => {
                let (triage, title) = (&bundle.triage, bundle.options.title.as_ref().unwrap_or(&bundle.name));
                Self {
                    outcome: triage.outcome(),
                    verdict: triage.heading(),
                    title: title.clone(),
                    facts: triage.facts(),
                }
            }
        }
    }

    /// The start of the page.
    pub fn head(&self) -> String {
        format!("{PAGE_START}<title>{} {}</title>\n", self.outcome.sign(), text(&self.title))
    }
}

/// The cause, with a link to its line if the page `has_lines`.
pub fn cause(build: &Build, has_lines: bool) -> String {
    let summary = build.headline();
    let Some(cause) = &summary.cause else { return String::new() };
    let place = cause.place(&build.path_at(cause.line));
    let place =
        if has_lines { format!("<a href=\"#L{}\">{}</a>", cause.line, text(&place)) } else { text(&place).into() };
    format!(
        "<section class=\"cause\"><p><strong class=\"error\">{}</strong> {place}</p><pre>{}</pre>{}</section>\n",
        summary.cause_heading(),
        text(&cause.text),
        cause.advice.as_deref().map_or_default(advice),
    )
}

fn advice(advice: &str) -> String {
    let piece = |(piece, is_address)| match is_address {
        true => format!("<a href=\"{}\" rel=\"noopener noreferrer\">{}</a>", attribute(piece), text(piece)),
        false => text(piece).into(),
    };
    format!("<div class=\"advice\">{}</div>", split_at_addresses(advice).into_iter().map(piece).collect::<String>())
}

fn phase(out: &mut impl Write, header: &Header) -> io::Result<()> {
    let (id, status) = (attribute(&header.id), header.status);
    write!(out, "<details{}><summary>", if header.is_open { " open" } else { "" })?;
    write!(
        out,
        "<span class=\"{}\" title=\"{}\">{}</span> {}",
        status.class(),
        status.label(),
        status.sign(),
        text(&header.path.concat())
    )?;
    for (noun, count) in problem_counts(header.errors, header.warnings) {
        write!(out, " <span class=\"{noun}\">{count}</span>")?;
    }
    // A browser unfolds what holds the target of a link, which a summary is not part of.
    writeln!(out, " <span class=\"dim facts\">{}</span></summary><div id=\"phase={id}\"></div>", header.facts())
}
