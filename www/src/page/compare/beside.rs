//! The lines of one phase of two builds, side by side.

use buildfold_core::Quote;
use buildfold_core::compare::{Beside, Mark, Piece, pick_out};
use buildfold_core::report::wording::counted;
use buildfold_core::view::Action;
use buildfold_www::protocol::{self, Request};
use yew::prelude::*;

use super::parts::{line_link, marked};
use crate::parts::{icon, icon_button};
use crate::shared::use_answer;
use crate::state::Message;

/// Opens one phase at a time. Phases go by their ids, and the whole logs by an empty one.
#[derive(Clone, PartialEq)]
pub struct Opener {
    pub open: UseStateHandle<Option<String>>,
    pub comparison: super::Props,
}

impl Opener {
    pub fn button(&self, label: &str, id: &str) -> Html {
        let (open, is_open) = (self.open.clone(), self.open.as_deref() == Some(id));
        let next = (!is_open).then(|| id.to_owned());
        html! { <button type="button" class="link" aria-expanded={is_open.to_string()} onclick={move |_| open.set(next.clone())}>{ label }</button> }
    }

    pub fn lines(&self, id: &str) -> Option<Html> {
        (self.open.as_deref() == Some(id)).then(|| html! { <SideBySide key={id} opener={self.clone()} /> })
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    opener: Opener,
}

#[function_component]
fn SideBySide(Props { opener }: &Props) -> Html {
    let (super::Props { client, document, send, .. }, open) = (&opener.comparison, opener.open.clone());
    let answer = use_answer(client, Request::Beside(open.as_deref().unwrap_or_default().into()), document);
    let Some(rows) = answer.map(|answer| protocol::decode::<Vec<Beside>>(&answer)) else { return Html::default() };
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
                    <th colspan="2">{ "This build" }{ icon_button(icon::CLOSE, "Close side by side", (move |_| open.set(None)).into()) }</th>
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
