//! The menu behind the toolbar's last button.

use buildfold_core::view::Gutter;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::parts::{button, choice};
use crate::settings::{Settings, Theme};
use crate::state::{Dialog, Message, Pick, Send, on};

/// `compare` is the button that a narrow toolbar has no room for, if a log is open.
pub fn view(settings: Settings, has_times: bool, compare: Option<Html>, send: &Send) -> Html {
    const TIMES: [(Gutter, &str); 4] = [
        (Gutter::Elapsed, "Elapsed"),
        (Gutter::Delta, "Since previous line"),
        (Gutter::Clock, "Clock"),
        (Gutter::Off, "Off"),
    ];
    let theme = choice(
        "Theme",
        &Theme::ALL.map(|(_, label)| label),
        Theme::ALL.iter().position(|&(theme, _)| theme == settings.theme),
        send.reform(move |index: usize| Message::Set(Settings { theme: Theme::ALL[index].0, ..settings })),
    );
    let time = choice(
        "Time",
        &TIMES.map(|(_, label)| label),
        TIMES.iter().position(|&(time, _)| time == settings.time),
        send.reform(move |index: usize| Message::Set(Settings { time: TIMES[index].0, ..settings })),
    );
    let close = Callback::from(|event: MouseEvent| {
        let target: HtmlElement = event.target_unchecked_into();
        let menu = target.closest(".menu").ok().flatten().filter(|_| target.tag_name() == "BUTTON");
        menu.map(|menu| menu.unchecked_into::<HtmlElement>().hide_popover());
    });
    html! {<>
        <button type="button" class="icon framed" popovertarget="menu" aria-label="Menu" title="Menu">{ "⋯" }</button>
        <div id="menu" class="menu" popover="auto" onclick={close}>
            { button("Open a log…", "item", on(send, || Message::PickFile(Pick::Logs))) }
            { button("Open a folder…", "item", on(send, || Message::PickFile(Pick::Folder))) }
            if let Some(compare) = compare {
                { button("Download the original", "item", on(send, || Message::Download(None))) }
                <span class="narrow">{ compare }</span>
                { button("Go to line…", "item", on(send, || Message::ShowDialog(Some(Dialog::GoToLine)))) }
            }
            { button("Formats…", "item", on(send, || Message::ShowDialog(Some(Dialog::Formats)))) }
            { button("Keyboard help", "item", on(send, || Message::ShowDialog(Some(Dialog::Help)))) }
            <label>{ "Theme" }{ theme }</label>
            if has_times { <label>{ "Time" }{ time }</label> }
        </div>
    </>}
}
