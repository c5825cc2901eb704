//! What changed since the baseline: the leading changes, what was installed, what configure saw, the phases, and the new lines.

use buildfold_core::Quote;
use buildfold_core::compare::{
    Beside, Change, Comparison, Mark, PhasePair, Piece, Relevance, Standing, Subject, pick_out,
};
use buildfold_core::report::wording::{counted, duration, grouped, sentence, shorten_paths};
use buildfold_core::view::{Action, Filter};
use buildfold_www::protocol::{Event, Request};
use yew::prelude::*;

use crate::parts::{button, icon, icon_button, status};
use crate::state::{Message, Send, State, acting, on, telling};

/// A longer table shows the rest on a click.
const FIRST_ROWS: usize = 12;

pub fn view(state: &State, send: &Send) -> Html {
    let Some(contrast) = state.contrast.as_ref() else { return Html::default() };
    let found = &contrast.comparison;
    let unchanged = |is_empty: bool, text: &'static str| is_empty.then(|| html! { <p class="dim">{ text }</p> });
    let subsection = |title: &'static str, list: &[Change]| {
        (!list.is_empty()).then(|| html! {<><h4>{ title }</h4>{ changes("Name", list, send) }</>})
    };
    let beside = |id: &str| {
        let open = state.beside.as_ref().filter(|(shown, rows)| shown == id && !rows.is_empty());
        open.map(|(_, rows)| side_by_side(rows, send))
    };
    let whole_logs = beside("");
    html! {
        <main class="contrast" tabindex="0" aria-label="Comparison">
            <header>
                <h2>{ "Changes since " }{ status(contrast.outcome) }{ " " }{ &contrast.baseline }</h2>
                { button("Swap", "", telling(send, Request::Swap)) }
                { button("Stop comparing", "", telling(send, Request::DropBaseline)) }
            </header>
            if found.unrelated { <div class="notice" role="note">{ "These logs seem to be unrelated: they build different things." }</div> }
            { for found.notices.iter().map(|notice| html! { <div class="notice" role="note">{ sentence(notice) }</div> }) }
            if found.swapped {
                <div class="notice" role="note">
                    <span>{ "The baseline failed and this build did not, so the logs may be swapped." }</span>
                    { button("Swap them back", "link", telling(send, Request::Swap)) }
                </div>
            }
            { leading(found, send) }
            if !found.new_failures.is_empty() || found.old_failures > 0 {
                <h3>{ "Tests that did not fail before" }</h3>
                { unchanged(found.new_failures.is_empty(), "None: each failed test also failed in the baseline.") }
                { for found.new_failures.iter().map(|test| html! {
                    <p>{ button(test.name.clone(), "link", acting(send, Action::GoToLines(test.first_line, test.last_line))) }{ " " }<span class="dim">{ &test.message }</span></p>
                }) }
            }
            <h3>{ "What was installed" }</h3>
            { unchanged(found.dependencies.is_empty(), "No dependency changed, as far as the logs show.") }
            { changes("Package", &found.dependencies, send) }
            { subsection("Environment", &found.environment) }
            { subsection("Compiler flags", &found.flags) }
            <h3>{ "What configure saw" }</h3>
            { unchanged(found.checks.is_empty(), "No check gave another answer.") }
            { changes("Check", &found.checks, send) }
            <h3>{ "Phases" }</h3>
            { unchanged(found.phases.is_empty(), "No phases to compare.") }
            { phases(&found.phases, &beside, send) }
            if contrast.omitted > 0 { <p class="dim">{ format!("{} more rows are left out; buildfold compare --json lists them.", grouped(contrast.omitted as u64)) }</p> }
            <h3>{ "New lines" }</h3>
            <p>
                { format!("{} that the baseline never printed. ", counted(contrast.new_lines, "line")) }
                { button("Show only these in the log", "link", acting(send, Action::Filter(Filter::New))) }{ " · " }
                { opener("Show the whole logs side by side", "", whole_logs.is_some(), send) }
            </p>
            { whole_logs }
        </main>
    }
}

fn leading(found: &Comparison, send: &Send) -> Html {
    let leading = found.highlights();
    let item = |change: &&Change| {
        html! { <li><code>{ name(change, send) }{ " " }{ marked(&change.phrase()) }</code>{ " " }{ reason(change) }</li> }
    };
    html! {
        if !leading.is_empty() {
            <h3>{ "Most likely to matter" }</h3>
            <ol class="leading" aria-label="Leading changes">{ for leading.iter().map(item) }</ol>
        }
    }
}

fn name(change: &Change, send: &Send) -> Html {
    match change.line {
        Some(line) => line_link(change.name.clone(), line, change.mention.clone(), send),
        None => html! { <b>{ &change.name }</b> },
    }
}

/// `mention` is the text in the line that the link is about.
fn line_link(label: String, line: u32, mention: Option<String>, send: &Send) -> Html {
    let onclick = acting(send, Action::GoToLines(line, line));
    html! { <button type="button" class="link" data-mention={mention} {onclick}>{ label }</button> }
}

fn reason(change: &Change) -> Html {
    html! {
        if let Some(reason) = change.reason {
            <span class={classes!("tag", (reason <= Relevance::NearCause).then_some("error"))}>{ reason.label() }</span>
        }
    }
}

fn marked(pieces: &[Piece]) -> Html {
    let piece = |piece: &Piece| match piece.mark {
        Mark::Same => html! { { piece.text } },
        Mark::Gone => html! { <del>{ piece.text }</del> },
        Mark::New => html! { <ins>{ piece.text }</ins> },
    };
    pieces.iter().map(piece).collect()
}

fn changes(heading: &'static str, list: &[Change], send: &Send) -> Html {
    let row = |change: &Change| {
        let alone = |value: &Option<String>| match value {
            Some(_) if change.kind == Subject::Flag => html! { "used" },
            Some(value) => html! { { value } },
            None => html! { "–" },
        };
        let [before, after] = match (&change.before, &change.after) {
            (Some(before), Some(after)) => pick_out(before, after).map(|pieces| marked(&pieces)),
            (before, after) => [alone(before), alone(after)],
        };
        html! {
            <tr>
                <td>{ name(change, send) }</td>
                <td>{ before }</td>
                <td>{ after }{ " " }<span class="tag">{ change.change.label() }</span></td>
            </tr>
        }
    };
    let table = |rows: &[Change]| {
        html! {
            <table class="changes"><thead>{ column_heads(heading) }</thead><tbody>{ for rows.iter().map(row) }</tbody></table>
        }
    };
    let (first, rest) = list.split_at(list.len().min(FIRST_ROWS));
    html! {<>
        if !first.is_empty() { { table(first) } }
        if !rest.is_empty() { <details><summary>{ format!("{} more", rest.len()) }</summary>{ table(rest) }</details> }
    </>}
}

fn column_heads(first: &'static str) -> Html {
    html! { <tr><th ~style="width:44%">{ first }</th><th>{ "Baseline" }</th><th>{ "This build" }</th></tr> }
}

/// Deep phases show only where they differ, and of those never reached only the outermost.
fn phases(pairs: &[PhasePair], beside: &dyn Fn(&str) -> Option<Html>, send: &Send) -> Html {
    let standing = |side: &Standing, what: &str| {
        html! {<>
            { status(side.status) }{ side.seconds.map(duration) }
            if side.own_warnings > 0 {
                <details>
                    <summary class="warning">{ counted(side.own_warnings, what) }</summary>
                    <ul class="examples">{ for side.examples.iter().map(|quote| html! { <li>{ shorten_paths(&quote.text) }</li> }) }</ul>
                </details>
            }
        </>}
    };
    let is_inside = |inner: &PhasePair, outer: &PhasePair| {
        inner.id.strip_prefix(&outer.id).is_some_and(|rest| rest.starts_with('/'))
    };
    let differs = |pair: &PhasePair| match (&pair.before, &pair.after) {
        (Some(before), Some(after)) => before.status != after.status || before.own_lines + after.own_lines > 0,
        _ => !pair.not_reached,
    };
    let is_shown = |pair: &&PhasePair| {
        let is_shallow = pair.depth() < 2 && !pairs.iter().any(|outer| outer.not_reached && is_inside(pair, outer));
        is_shallow || pairs.iter().any(|other| (other.id == pair.id || is_inside(other, pair)) && differs(other))
    };
    let row = |pair: &PhasePair| {
        let lines = beside(&pair.id);
        html! {<>
            <tr>
                <td ~style={format!("--depth:{}", pair.depth())} title="Show side by side">
                    { opener(&pair.title, &pair.id, lines.is_some(), send) }
                </td>
                <td>{ pair.before.as_ref().map_or(html! { "–" }, |side| standing(side, "vanished warning")) }</td>
                <td>{ pair.after.as_ref().map_or(html! { <span class="dim">{ if pair.not_reached { "not reached" } else { "–" } }</span> }, |side| standing(side, "new warning")) }</td>
            </tr>
            if let Some(lines) = lines { <tr><td colspan="3">{ lines }</td></tr> }
        </>}
    };
    html! {
        if !pairs.is_empty() {
            <table class="pairs"><thead>{ column_heads("Phase; click for its lines side by side") }</thead><tbody>{ for pairs.iter().filter(is_shown).map(row) }</tbody></table>
        }
    }
}

/// Shows the lines of the phase with this id side by side, or puts them away.
fn opener(label: &str, id: &str, is_open: bool, send: &Send) -> Html {
    let onclick = if is_open { closing(send) } else { telling(send, Request::Beside(id.into())) };
    html! { <button type="button" class="link" aria-expanded={is_open.to_string()} {onclick}>{ label }</button> }
}

/// The worker always sends some rows, so none stands for a closed view.
fn closing(send: &Send) -> Callback<MouseEvent> {
    on(send, || Message::Events(vec![Event::Beside(String::new(), Vec::new())]))
}

fn side_by_side(rows: &[Beside], send: &Send) -> Html {
    let good_cells = |quote: &Quote, class: &'static str, sign: &str, text: Html| {
        let (send, line) = (send.clone(), quote.line);
        let onclick = Callback::from(move |_| {
            send.emit(Message::Tell(Request::Swap));
            send.emit(Message::Act(Action::GoToLines(line, line)));
        });
        let title = "Swap the logs, and go to this line of the baseline";
        cells(class, html! { <button type="button" class="link" {title} {onclick}>{ sign }{ line }</button> }, text)
    };
    let bad_cells = |quote: &Quote, class: &'static str, sign: &str, text: Html, mention: Option<String>| {
        cells(class, line_link(format!("{sign}{}", quote.line), quote.line, mention, send), text)
    };
    let plain = |quote: &Quote| html! { { &quote.text } };
    let blank = || cells("", Html::default(), Html::default());
    let across = |text: String| html! { <td colspan="4" class="skipped">{ text }</td> };
    let row = |row: &Beside| {
        let parts = match row {
            Beside::Same(before, after) => {
                vec![good_cells(before, "dim", "", plain(before)), bad_cells(after, "dim", "", plain(after), None)]
            }
            Beside::Differs(Some(before), Some(after)) => {
                let [gone, new] = pick_out(&before.text, &after.text);
                let mention = new.iter().find(|piece| piece.mark == Mark::New).map(|piece| piece.text.into());
                let [gone, new] = match is_much_alike(&new) {
                    true => [marked(&gone), marked(&new)],
                    false => [plain(before), plain(after)],
                };
                vec![good_cells(before, "gone", "−", gone), bad_cells(after, "new", "+", new, mention)]
            }
            Beside::Differs(before, after) => vec![
                before.as_ref().map_or_else(blank, |quote| good_cells(quote, "gone", "−", plain(quote))),
                after.as_ref().map_or_else(blank, |quote| bad_cells(quote, "new", "+", plain(quote), None)),
            ],
            Beside::Skipped(0) => vec![across("No lines".into())],
            Beside::Skipped(count) => vec![across(format!("{} the same", counted(*count, "line")))],
            Beside::Unfinished => {
                vec![across("More differences follow; the filter for new lines shows them all".into())]
            }
        };
        html! { <tr>{ parts }</tr> }
    };
    html! {
        <table class="beside" aria-label="Side by side">
            <colgroup><col class="number" /><col /><col class="number" /><col /></colgroup>
            <thead>
                <tr>
                    <th colspan="2">{ "Baseline" }</th>
                    <th colspan="2">{ "This build" }{ icon_button(icon::CLOSE, "Close side by side", closing(send)) }</th>
                </tr>
            </thead>
            <tbody>{ for rows.iter().map(row) }</tbody>
        </table>
    }
}

fn cells(class: &'static str, number: Html, text: Html) -> Html {
    html! { <><td class={classes!("number", class)}>{ number }</td><td {class}>{ text }</td></> }
}

/// Lines that only happen to stand side by side would be marked nearly all over.
fn is_much_alike(pieces: &[Piece]) -> bool {
    let length =
        |mark| pieces.iter().filter(|piece| piece.mark == mark).map(|piece| piece.text.trim().len()).sum::<usize>();
    length(Mark::Same) >= length(Mark::New)
}
