//! Cuts the drawn part of a line into spans, wherever its colour, a link or a search hit starts or ends.

use std::ops::Range;

use super::folders::{self, Folders};
use super::frame::Span;
use super::{ansi, highlight};
use crate::store::{Line, Palette, Role, StyleId};

/// More would freeze the page; the rest of such a line is drawn in one piece.
const MAX_CUTS: usize = 1500;

/// What to draw of a line. Ranges are bytes of [`Line::shown`].
pub struct Request<'a> {
    pub drawn: Range<usize>,
    pub hits: &'a [Range<usize>],
    pub current_hit: Option<Range<usize>>,
    /// Where the part that is scrolled into view starts, if that is no hit.
    pub focus: Option<usize>,
    pub folders: &'a Folders,
    pub shows_whole_folders: bool,
    pub is_in_error: bool,
    /// Whether the build went on past this line, so that it should not look alarming.
    pub is_tolerated: bool,
    pub is_spread: bool,
}

#[inline(never)]
pub fn cut(line: &Line, palette: &Palette, request: &Request) -> Vec<Span> {
    let (text, drawn) = (line.shown(), &request.drawn);
    let (margin, message) = (line.margin().len(), line.message());
    let tags = text.len() - message.len();
    let shifted = |range: Range<usize>, by: usize| range.start + by..range.end + by;

    let mut styles = line.styles();
    styles.retain(|(range, style)| {
        *style != StyleId::default() && range.end > margin + drawn.start && range.start < margin + drawn.end
    });
    for (range, _) in &mut styles {
        *range = range.start.saturating_sub(margin)..range.end - margin;
    }
    let mut own = vec![(0..tags, "dim")];
    if styles.is_empty() {
        let role = if request.is_tolerated && line.role() == Role::Consequence { Role::Output } else { line.role() };
        own.extend(
            highlight::classes(message, role, request.is_in_error)
                .into_iter()
                .map(|(range, class)| (shifted(range, tags), class)),
        );
    }
    let addresses: Vec<_> =
        highlight::addresses(&text[drawn.clone()]).map(|range| shifted(range, drawn.start)).collect();
    let arguments = if request.is_spread { argument_starts(text, drawn) } else { Vec::new() };

    let mut folders: Vec<_> =
        request.folders.find(&text[drawn.clone()]).into_iter().map(|range| shifted(range, drawn.start)).collect();
    // A hit must be seen.
    let hits = request.hits.iter().chain(&request.current_hit);
    folders.retain(|folder| !hits.clone().any(|hit| hit.start < folder.end && folder.start < hit.end));

    let ranges = styles
        .iter()
        .map(|(range, _)| range)
        .chain(own.iter().map(|(range, _)| range))
        .chain(&addresses)
        .chain(&folders)
        .chain(request.hits);
    let mut cuts: Vec<_> =
        ranges.flat_map(|range| [range.start, range.end]).chain(arguments.iter().copied()).take(MAX_CUTS).collect();
    cuts.extend(
        request
            .current_hit
            .iter()
            .flat_map(|hit| [hit.start, hit.end])
            .chain(request.focus)
            .chain([drawn.start, drawn.end]),
    );
    cuts.retain(|&cut| (drawn.start..=drawn.end).contains(&cut) && text.is_char_boundary(cut));
    cuts.sort_unstable();
    cuts.dedup();

    let span = |piece: Range<usize>| {
        let holds = |range: &Range<usize>| range.start <= piece.start && piece.end <= range.end;
        let style = palette.get(styles.iter().find(|(range, _)| holds(range)).map_or_default(|&(_, style)| style));
        let mut classes: Vec<_> = own
            .iter()
            .rfind(|(range, _)| holds(range))
            .map(|&(_, class)| class)
            .into_iter()
            .chain(ansi::classes(style))
            .collect();
        let is_current = request.current_hit.as_ref().is_some_and(holds);
        let is_hit = is_current || request.hits.iter().any(holds);
        let is_folder = folders.contains(&piece);
        let flags = [
            (is_folder, "folder"),
            (is_hit, "hit"),
            (is_current, "current"),
            (request.focus == Some(piece.start), "focus"),
            (arguments.contains(&piece.start), "argument"),
        ];
        classes.extend(flags.into_iter().filter_map(|(is_set, class)| is_set.then_some(class)));
        let address = addresses.iter().find(|range| holds(range)).map(|range| &text[range.clone()]);
        Span {
            link: style.link.as_deref().filter(|link| highlight::is_web_address(link)).or(address).map(Into::into),
            style: if is_hit { String::new() } else { ansi::declarations(style) },
            class: classes.join(" "),
            chip: (is_folder && !request.shows_whole_folders).then(|| folders::chip(&text[piece.clone()])),
            text: text[piece].into(),
        }
    };
    if text.is_empty() && !request.hits.is_empty() {
        return vec![span(0..0)];
    }
    cuts.windows(2).map(|pair| span(pair[0]..pair[1])).collect()
}

/// Where each argument after the program starts. An option's value stays with it.
fn argument_starts(text: &str, drawn: &Range<usize>) -> Vec<usize> {
    const TAKE_A_VALUE: &[&str] =
        &["-o", "-c", "-I", "-L", "-D", "-x", "-MF", "-MT", "-MQ", "-isystem", "-include", "--param", "cd"];
    let (mut starts, mut quote, mut word_start) = (Vec::new(), None, 0);
    for (at, character) in text[..drawn.end].char_indices() {
        match (quote, character) {
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, ' ') if !text[at + 1..].starts_with(' ') => {
                let word = text[word_start..at].trim();
                starts.extend((word.len() > 1 && !TAKE_A_VALUE.contains(&word)).then_some(at + 1));
                word_start = at + 1;
            }
            _ => {}
        }
    }
    starts
}
