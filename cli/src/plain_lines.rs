//! The lines of a page without scripts.
//!
//! The page gathers each task's lines. To fetch them task by task would unpack all of the store once for each task,
//! so they are drawn in the order of the log, and those that come too early are kept until their turn.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use buildfold_core::Build;
use buildfold_core::view::{Background, LineRow, View};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};
use tempfile::SpooledTempFile;

use crate::reader::MAX_MEMORY_BYTES;

pub struct Lines<'a> {
    build: &'a Build,
    view: &'a View,
    colours: BTreeMap<String, usize>,
    kept: SpooledTempFile,
    /// For line 0 and each that has been drawn, how much had been kept after it.
    kept_ends: Vec<u64>,
}

impl<'a> Lines<'a> {
    pub fn new(build: &'a Build, view: &'a View) -> Self {
        Self { build, view, colours: BTreeMap::new(), kept: SpooledTempFile::new(MAX_MEMORY_BYTES), kept_ends: vec![0] }
    }

    /// No line may be asked for twice.
    pub fn write(&mut self, out: &mut impl Write, numbers: Range<u32>) -> io::Result<()> {
        if numbers.start < self.first_undrawn() {
            let [start, end] = [numbers.start, numbers.end].map(|number| self.kept_ends[number as usize - 1]);
            self.kept.seek(SeekFrom::Start(start))?;
            return io::copy(&mut (&mut self.kept).take(end - start), out).map(drop);
        }
        let kept_bytes = self.keep(self.first_undrawn()..numbers.start)?;
        self.kept_ends.resize(numbers.end as usize, kept_bytes);
        let mut rows = self.build.store().lines(numbers).map(|it| self.view.whole_row(self.build, &it));
        rows.try_for_each(|row| line(out, &row, &mut self.colours))
    }

    /// The styles for the colours that the log chose.
    pub fn styles(&self) -> String {
        self.colours.iter().map(|(declarations, index)| format!(".c{index} {{ {declarations} }}\n")).collect()
    }

    fn first_undrawn(&self) -> u32 {
        self.kept_ends.len() as u32
    }

    /// Returns how much is kept in all.
    fn keep(&mut self, numbers: Range<u32>) -> io::Result<u64> {
        let mut end = self.kept.seek(SeekFrom::End(0))?;
        let (mut kept, mut html) = (BufWriter::new(&mut self.kept), Vec::new());
        for number in numbers {
            html.clear();
            // A hidden line has none.
            if let Some(stored) = self.build.store().lines(number..number + 1).next() {
                line(&mut html, &self.view.whole_row(self.build, &stored), &mut self.colours)?;
            }
            kept.write_all(&html)?;
            end += html.len() as u64;
            self.kept_ends.push(end);
        }
        kept.flush()?;
        Ok(end)
    }
}

/// Colours that the log chose become classes, numbered in `colours`.
fn line(out: &mut impl Write, row: &LineRow, colours: &mut BTreeMap<String, usize>) -> io::Result<()> {
    let class = if row.background == Background::Text {
        String::new()
    } else {
        format!(" class=\"{}\"", row.background.class())
    };
    write!(out, "<p id=\"L{0}\"{class}><a href=\"#L{0}\">{0}</a>", row.number)?;
    if let Some(time) = &row.time {
        write!(out, "<i>{time}</i>")?;
    }
    for span in &row.spans {
        let next = colours.len();
        let colour =
            (!span.style.is_empty()).then(|| format!(" c{}", colours.entry(span.style.clone()).or_insert(next)));
        let class = span.class.clone() + &colour.unwrap_or_default();
        match &span.link {
            Some(link) => write!(
                out,
                "<a href=\"{}\" rel=\"noopener noreferrer\" class=\"{class}\">{}</a>",
                attribute(link),
                text(&span.text)
            ),
            None if class.is_empty() => write!(out, "{}", text(&span.text)),
            None => write!(out, "<span class=\"{class}\">{}</span>", text(&span.text)),
        }?;
    }
    writeln!(out, "</p>")
}
