//! The dialogs.

use buildfold_core::report::link::Link;
use buildfold_core::view::Action;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use crate::formats::Remembered;
use crate::keys::BINDINGS;
use crate::parts::{button, icon, icon_button};
use crate::share::Share;
use crate::state::{Dialog, Message, Pick, Send, State, on};
use buildfold_core::report::wording::sentence;

pub fn view(state: &State, send: &Send) -> Html {
    let (title, body) = match &state.dialog {
        None => return Html::default(),
        Some(Dialog::Help) => ("Keyboard", help()),
        Some(Dialog::GoToLine) => ("Go to line", go_to_line(send)),
        Some(Dialog::Formats) => ("Your formats", formats(state, send)),
        Some(Dialog::Share(sharing, draft)) => ("Share", html! { <Share sharing={sharing.clone()} {draft} {send} /> }),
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

/// It is no form, which a sandbox may forbid.
fn go_to_line(send: &Send) -> Html {
    let input = NodeRef::default();
    let (field, send) = (input.clone(), send.clone());
    let go = Callback::from(move |()| {
        let Some(field) = field.cast::<HtmlInputElement>().filter(HtmlInputElement::report_validity) else { return };
        if let Some(dialog) = field.closest("dialog").ok().flatten() {
            dialog.unchecked_into::<HtmlDialogElement>().close();
        }
        if let Some((first, last)) = Link::parse(&format!("L{}", field.value().replace([',', 'L', ' '], ""))).lines {
            send.emit(Message::Act(Action::GoToLines(first, last)));
        }
    });
    let onkeydown = {
        let go = go.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Enter" {
                event.prevent_default();
                go.emit(());
            }
        }
    };
    html! {
        <div class="fields">
            <input type="text" ref={input} aria-label="Line, or first and last line" placeholder="120, or 120-130" required=true
                pattern=" *L?[0-9,]{1,11}( *- *L?[0-9,]{1,11})? *" {onkeydown} />
            { button("Go", "primary", go.reform(drop)) }
        </div>
    }
}
