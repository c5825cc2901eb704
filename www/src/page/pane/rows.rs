//! Draws one row. Log text only ever becomes a text node.

use buildfold_core::report::share::Target;
use buildfold_core::report::wording::{counted, size};
use buildfold_core::view::{Action, DRAWN_BYTES, GapReason, GapRow, Header, LineRow, Row, Span};
use yew::prelude::*;

use crate::parts::{button, counts, icon, icon_button, link_button, senders_note, status};
use crate::state::{Send, acting};

/// How many lines "more" takes out of a gap.
const STEP_LINES: u32 = 20;

/// A row that `is_pinned` is out of sight, and stays in the page only because the selection ends in it.
pub fn view(row: &Row, note: Option<&str>, is_pinned: bool, send: &Send) -> Html {
    let pinned = is_pinned.then_some("pinned");
    match row {
        Row::Line(line) => view_line(line, classes!(pinned, line.is_marked.then_some("marked")), note, send),
        Row::Gap(gap) => html! {
            <div key={key(row)} role="listitem" class={classes!("row", "gap", pinned)} data-first={gap.first.to_string()}>{ view_gap(gap, send) }</div>
        },
        Row::Header(header) => html! {
            <div key={key(row)} role="listitem" class={classes!("row", "head", pinned, header.is_marked.then_some("marked"))} data-first={header.first_line.to_string()}>
                { note.map(senders_note) }{ view_header(header, send) }{ link_button("this phase", Target::Phase(header.phase), send) }
            </div>
        },
    }
}

pub fn starts_mark(row: &Row, mark: Option<(u32, u32)>) -> bool {
    match row {
        Row::Line(line) => mark.is_some_and(|(first, _)| first == line.number),
        Row::Header(header) => header.is_marked,
        Row::Gap(_) => false,
    }
}

/// Stays the same while a row stays in the page, so that its nodes, and a selection in them, do too.
pub fn key(row: &Row) -> String {
    match row {
        Row::Line(line) => line.number.to_string(),
        Row::Gap(gap) => format!("g{}", gap.first),
        Row::Header(header) => format!("h{}-{}", header.phase, header.first_line),
    }
}

pub fn view_header(header: &Header, send: &Send) -> Html {
    let (title, outer) = header.path.split_last().expect("a path ends in the phase's own title");
    html! {
        <button type="button" class="phase" aria-expanded={header.is_open.to_string()} ~style={format!("--depth:{}", header.depth)}
            data-phase={header.id.clone()} onclick={acting(send, Action::Toggle(header.phase))}>
            <span class="twisty" aria-hidden="true" />
            { status(header.status) }
            if !outer.is_empty() { <span class="name outer">{ format!("{} ›", outer.join(" › ")) }</span> }
            <span class="name title">{ title }</span>
            { counts(header) }
            <span class="grow" />
            <span class="dim took">{ header.facts() }</span>
        </button>
    }
}

fn view_gap(gap: &GapRow, send: &Send) -> Html {
    let lines = counted(gap.count, "line");
    let text = match gap.reason {
        GapReason::Quiet => format!("⋯ {lines} without problems: "),
        GapReason::Noise => format!("⋯ {lines} of routine output: "),
        GapReason::Filtered => format!("⋯ {lines} hidden by the filter: "),
    };
    let reveal =
        |label: String, first: u32, count: u32| button(label, "link", acting(send, Action::Reveal { first, count }));
    html! {
        <span>
            { text }{ reveal("show all".into(), gap.first, gap.count) }
            if gap.count > 2 * STEP_LINES {
                { ", " }{ reveal(format!("the first {STEP_LINES}"), gap.first, STEP_LINES) }
                { " or " }{ reveal(format!("the last {STEP_LINES}"), gap.first + gap.count - STEP_LINES, STEP_LINES) }
            }
        </span>
    }
}

fn view_line(line: &LineRow, mut class: Classes, note: Option<&str>, send: &Send) -> Html {
    class.extend([classes!("row", "line", line.background.class(), line.is_new.then_some("is-new"))]);
    let (number, (before, after)) = (line.number, line.undrawn);
    let pan = |label: String, start: u32| button(label, "link pan", acting(send, Action::Pan(number, start)));
    let step = DRAWN_BYTES as u32;
    html! {
        <div key={number} role="listitem" {class} data-line={number.to_string()}>
            { note.map(senders_note) }
            <span class="gutter" data-number={number.to_string()} data-time={line.time.clone()} title={(!line.margin.is_empty()).then(|| line.margin.clone())}>
                if let Some(is_spread) = line.is_spread {
                    { icon_button(icon::LIST, if is_spread { "Show as one row" } else { "Show one argument to a row" }, acting(send, Action::Spread(number))) }
                }
            </span>
            if before > 0 { { pan(format!("⋯ {} before", size(before.into())), before.saturating_sub(step)) } }
            <span class={classes!("text", (line.is_spread == Some(true)).then_some("spread"))} data-start={(before > 0).then(|| before.to_string())}>
                { for line.spans.iter().map(view_span) }
            </span>
            if after > 0 {
                { pan(format!("⋯ {} more", size(after.into())), before + step) }
                { pan("end".into(), u32::MAX) }
            }
        </div>
    }
}

fn view_span(span: &Span) -> Html {
    let (text, class) = (span.text.clone(), (!span.class.is_empty()).then(|| span.class.clone()));
    let content = if class.is_none() && span.style.is_empty() {
        html! { { text } }
    } else {
        html! { <span {class} ~style={span.style.clone()} data-chip={span.chip.clone()} title={span.chip.as_ref().map(|_| text.clone())}>{ text }</span> }
    };
    match &span.link {
        Some(link) => {
            html! { <a href={link.clone()} target="_blank" rel="noopener noreferrer" tabindex="-1" draggable="false">{ content }</a> }
        }
        None => content,
    }
}
