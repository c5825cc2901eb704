//! The keyboard. This one table serves the keys and their help.

use buildfold_core::report::share::Target;
use buildfold_core::view::{Action, Filter, Stop};
use buildfold_www::protocol::Purpose;
use web_sys::{Element, KeyboardEvent};

use crate::settings::Settings;
use crate::state::{Dialog, Message, State};

type Binding = (&'static str, &'static str, fn(&State) -> Message);

pub const BINDINGS: &[Binding] = &[
    ("/", "Search the whole log; also Ctrl-F", |_| Message::FocusSearch),
    ("n", "Next hit", |_| Message::Act(Action::Next(Stop::Hit))),
    ("N", "Previous hit", |_| Message::Act(Action::Previous(Stop::Hit))),
    ("c", "Go to the cause", |_| Message::Act(Action::GoToCause)),
    ("e", "Next error", |_| Message::Act(Action::Next(Stop::Error))),
    ("E", "Previous error", |_| Message::Act(Action::Previous(Stop::Error))),
    ("w", "Next warning", |_| Message::Act(Action::Next(Stop::Warning))),
    ("W", "Previous warning", |_| Message::Act(Action::Previous(Stop::Warning))),
    ("p", "Next phase", |_| Message::Act(Action::Next(Stop::Phase))),
    ("P", "Previous phase", |_| Message::Act(Action::Previous(Stop::Phase))),
    ("f", "Fold or unfold this phase", |state| Message::Act(Action::Toggle(state.frame.current_phase()))),
    ("-", "Fold all", |_| Message::Act(Action::FoldAll)),
    ("+", "Unfold all", |_| Message::Act(Action::UnfoldAll)),
    ("g", "Go to a line, or mark a range", |_| Message::ShowDialog(Some(Dialog::GoToLine))),
    ("y", "Copy the selection, the marked lines, or this phase", |_| Message::CopyChosen),
    ("s", "Share what is marked, or the cause", |_| Message::Share(Target::Current, Purpose::Link, true)),
    ("o", "Problems only", |state| {
        Message::Act(Action::Filter(if state.place.link.filter == Filter::Problems {
            Filter::None
        } else {
            Filter::Problems
        }))
    }),
    ("r", "Wrap long lines", |state| Message::Set(Settings { wrap: !state.settings.wrap, ..state.settings })),
    ("Escape", "Take the mark away", |_| Message::Act(Action::Unmark)),
    ("?", "This help", |_| Message::ShowDialog(Some(Dialog::Help))),
];

/// What a key asks for, if it is the viewer's to take.
pub fn message(event: &KeyboardEvent, state: &State) -> Option<Message> {
    let (key, has_command) = (event.key(), event.ctrl_key() || event.meta_key());
    if state.dialog.is_some() || event.alt_key() || (state.document.is_none() && key != "?") {
        return None;
    }
    match &*key {
        "f" if has_command => Some(Message::FocusSearch),
        _ if is_in_field(event) => None,
        _ if state.table().is_some() && !matches!(&*key, "/" | "?" | "z") => None,
        "a" if has_command => Some(Message::MarkAll),
        "z" if has_command => state.replaced.as_ref().map(|_| Message::Undo),
        _ if has_command => None,
        _ => BINDINGS.iter().find(|(bound, ..)| *bound == key).map(|(.., message)| message(state)),
    }
}

/// Whether an event is meant for a field that takes text, even one inside a shadow root.
pub fn is_in_field(event: &web_sys::Event) -> bool {
    let target = wasm_bindgen::JsCast::dyn_into::<Element>(event.composed_path().get(0));
    target.is_ok_and(|target| matches!(&*target.tag_name(), "INPUT" | "TEXTAREA"))
}
