//! The dialogs.

use buildfold_core::view::Action;
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use crate::formats::Remembered;
use crate::keys::BINDINGS;
use crate::parts::{button, icon, icon_button};
use crate::state::{Dialog, Message, Pick, Send, State, maybe, on};
use buildfold_core::report::wording::sentence;

pub fn view(state: &State, send: &Send) -> Html {
    let (title, body) = match &state.dialog {
        None => return Html::default(),
        Some(Dialog::Help) => ("Keyboard", help()),
        Some(Dialog::GoToLine) => ("Go to line", go_to_line(send)),
        Some(Dialog::Formats) => ("Your formats", formats(state, send)),
        Some(Dialog::Share(sharing, draft)) => ("Share", crate::share::view(sharing, draft, send)),
    };
    // What the page says behind a modal dialog is neither seen nor announced.
    let news = state.toast.clone().or(state.failure.as_ref().map(|failure| sentence(&failure.message)));
    html! { <Modal key={title} {title} on_close={on(send, || Message::ShowDialog(None))}>{ body }<p role="status" class="dim">{ news.unwrap_or_default() }</p></Modal> }
}

#[derive(Properties, PartialEq)]
struct ModalProps {
    title: &'static str,
    on_close: Callback<Event>,
    children: Html,
}

/// The browser keeps the focus inside, and gives it back on closing.
#[function_component]
fn Modal(props: &ModalProps) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| {
        drop(dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()))
    });
    let closing = dialog.clone();
    let close = Callback::from(move |_| {
        if let Some(dialog) = closing.cast::<HtmlDialogElement>() {
            dialog.close();
        }
    });
    html! {
        <dialog ref={dialog} aria-label={props.title} onclose={&props.on_close}>
            <h2>{ props.title }</h2>
            { props.children.clone() }
            { icon_button(icon::CLOSE, "Close", close) }
        </dialog>
    }
}

fn help() -> Html {
    let others = [
        ("Ctrl-A", "Mark every line"),
        ("Ctrl-C", "Copy the selection or the marked lines"),
        ("Ctrl-Z", "Bring back the log that was just replaced"),
        ("Shift-click", "On a line number: mark a range"),
    ];
    let keys = BINDINGS.iter().map(|&(key, meaning, _)| (key, meaning)).chain(others);
    html! { <dl class="keys">{ for keys.map(|(key, meaning)| html! { <div><dt><kbd>{ key }</kbd></dt><dd>{ meaning }</dd></div> }) }</dl> }
}

fn formats(state: &State, send: &Send) -> Html {
    let remembered = |format: &Remembered| {
        let name = format.name.clone();
        html! {
            <li>
                <span><strong>{ &format.name }</strong>{ " " }<span class="dim">{ &format.file }</span></span>
                <button type="button" aria-label={format!("Remove {name}")} onclick={on(send, move || Message::ForgetFormat(name.clone()))}>{ "Remove" }</button>
            </li>
        }
    };
    let in_use = state.document.iter().flat_map(|document| &document.formats);
    let given = in_use.filter(|&name| state.remembered_formats.iter().all(|format| format.name != *name));
    html! {
        <div class="formats">
            <p>{ "A TOML file of rules teaches the viewer your own tools' steps and errors. Add one here, or drop it on the page. This browser remembers it." }</p>
            <ul>
                { for state.remembered_formats.iter().map(remembered) }
                { for given.map(|name| html! { <li><span><strong>{ name }</strong>{ " " }<span class="dim">{ "came with this page or link" }</span></span></li> }) }
            </ul>
            { for state.format_faults.iter().map(|fault| html! { <p class="error">{ sentence(fault) }</p> }) }
            { button("Add a format…", "primary", on(send, || Message::PickFile(Pick::Logs))) }
        </div>
    }
}

fn go_to_line(send: &Send) -> Html {
    let input = NodeRef::default();
    let typed = input.clone();
    let onsubmit = maybe(send, move |_: SubmitEvent| {
        let text = typed.cast::<HtmlInputElement>()?.value().replace([',', 'L', ' '], "");
        let (first, last) = text.split_once('-').unwrap_or((&text, &text));
        Some(Message::Act(Action::GoToLines(first.parse().ok()?, last.parse().ok()?)))
    });
    html! {
        <form method="dialog" {onsubmit}>
            <input type="text" ref={input} aria-label="Line, or first and last line" placeholder="120, or 120-130" required=true
                pattern=" *L?[0-9,]{1,11}( *- *L?[0-9,]{1,11})? *" />
            <button class="primary">{ "Go" }</button>
        </form>
    }
}
