//! The table of a batch. It stays in the page while one of its logs is read, so that Back finds it as it was left.

use std::collections::BTreeMap;

use buildfold_core::report::link::Screen;
use buildfold_core::report::wording::{counted, sentence};
use buildfold_www::protocol::{Batch, Place};
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::rows::Rows;
use crate::glue::{self, focus_in_place};
use crate::shared::Shared;
use crate::state::Send;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub batch: Shared<Batch>,
    pub place: Shared<Place>,
    pub is_shown: bool,
    pub is_page: bool,
    pub send: Send,
}

#[derive(Default)]
pub struct Table {
    element: NodeRef,
    /// Only the causes and builds that have this in their names show.
    filter: String,
    /// By the key of a list, how often the reader has asked for more of it.
    extensions: BTreeMap<String, u32>,
    /// What was last clicked, which gets the focus back.
    clicked: Option<HtmlElement>,
    /// The screen that the table last took the focus and scrolled for.
    entered: Option<Screen>,
}

pub enum Message {
    Filter(String),
    /// Lists more of the list with this key, or else less of it again.
    Extend(String, bool),
    Clicked(Option<HtmlElement>),
}

impl Component for Table {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Filter(text) => self.filter = text,
            Message::Extend(key, true) => *self.extensions.entry(key).or_default() += 1,
            Message::Extend(key, false) => _ = self.extensions.remove(&key),
            Message::Clicked(target) => {
                self.clicked = target;
                return false;
            }
        }
        true
    }

    fn changed(&mut self, context: &Context<Self>, before: &Props) -> bool {
        context.props().is_shown || before.is_shown
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (Props { batch, place, is_shown, send, .. }, scope) = (context.props(), context.link());
        if !is_shown && self.element.get().is_none() {
            return Html::default();
        }
        let matches = batch.matches.as_ref();
        let rows = Rows {
            triage: &batch.triage,
            filter: self.filter.trim().to_lowercase(),
            hits: matches.map(|matches| matches.counts.iter().map(|(name, count)| (name.as_str(), *count)).collect()),
            query: matches.map(|matches| &matches.query),
            linked: if let Screen::Batch(group) = &place.link.screen { group.as_deref() } else { None },
            extensions: &self.extensions,
            on_extend: scope.callback(|(key, is_more)| Message::Extend(key, is_more)),
            send,
        };
        let oninput = scope
            .callback(|event: InputEvent| Message::Filter(event.target_unchecked_into::<HtmlInputElement>().value()));
        let onclick = scope.callback(|event: MouseEvent| Message::Clicked(event.target_dyn_into()));
        let notice = |text: String| html! { <div class="notice lacking" role="note">{ text }</div> };
        html! {
            <main class="table" ref={&self.element} aria-label="Logs by cause" tabindex="-1" inert={!is_shown} {onclick}>
                { for batch.triage.notices.iter().map(|text| notice(sentence(text))) }
                if let Some(missed @ 1..) = matches.map(|matches| matches.missed) {
                    { notice(format!("{} could not be read again for the search.", counted(missed, "log"))) }
                }
                <div class="sifter">
                    <span class="dim grow" role="status">{
                        matches.map_or("By cause, those that stop most builds first".into(), |matches| {
                            let ending = if matches.is_complete { "" } else { " so far…" };
                            format!("Found in {}{ending}", counted(matches.counts.len() as u64, "log"))
                        })
                    }</span>
                    <input type="text" value={self.filter.clone()} aria-label="Filter by cause or name" placeholder="Filter by cause or name" spellcheck="false" {oninput} />
                </div>
                { rows.view() }
            </main>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let props = context.props();
        let screen = props.is_shown.then(|| props.place.link.screen.clone());
        let (Some(table), true) = (self.element.cast::<HtmlElement>(), screen != self.entered) else { return };
        self.entered = screen;
        if let Some(linked) = table.query_selector(".linked-group").ok().flatten() {
            bring_into_sight(&table, &linked);
        }
        if !props.is_shown {
            return;
        }
        let clicked = self.clicked.take().filter(|clicked| clicked.is_connected());
        if let Some(target) = clicked.or((props.is_page && glue::is_focus_free()).then_some(table)) {
            focus_in_place(&target);
        }
    }
}

/// `scrollIntoView` would also scroll a page around the viewer.
fn bring_into_sight(table: &Element, row: &Element) {
    let (outer, inner) = (table.get_bounding_client_rect(), row.get_bounding_client_rect());
    if inner.top() < outer.top() || inner.bottom() > outer.bottom() {
        table.scroll_by_with_x_and_y(0.0, inner.top() - outer.top() - outer.height() / 3.0);
    }
}
