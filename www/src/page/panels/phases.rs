//! The tree of phases. Like the log, it draws only what is in sight.

use buildfold_core::report::wording::duration;
use buildfold_core::view::geometry::HEADER_PX;
use buildfold_core::view::{Action, Frame, TreeItem};
use buildfold_www::protocol::Document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::parts::{counts, status};
use crate::shared::Shared;
use crate::state::{Message, Send, acting, maybe};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub document: Shared<Document>,
    pub frame: Shared<Frame>,
    pub send: Send,
}

#[function_component]
pub fn PhaseTree(Props { document, frame, send }: &Props) -> Html {
    let (tree, scroller) = (&frame.tree, use_node_ref());
    use_effect_with((scroller.clone(), frame.current_phase(), tree.current.is_some()), {
        let (current, send) = (tree.current, send.clone());
        move |(scroller, ..)| {
            let Some(scroller) = scroller.cast() else { return };
            if let Some(index) = current {
                bring_into_sight(&scroller, index);
            }
            // A new element starts at its top without a scroll event.
            send.emit(scrolled(&scroller));
        }
    });
    if tree.total == 0 {
        return super::nothing(if document.is_complete {
            "No phases were found in this log."
        } else {
            "Phases show once the log is read."
        });
    }
    let drawn = tree.first..tree.first + tree.items.len() as u32;
    let focusable = tree.current.filter(|index| drawn.contains(index)).unwrap_or(tree.first);
    let height = |items: u32| (f64::from(items) * HEADER_PX) as u32;
    let padding = format!("padding:{}px 0 {}px", height(drawn.start), height(tree.total - drawn.end));
    let item = |(index, item): (u32, &TreeItem)| {
        view_item(item, document.summary.seconds, Some(index) == tree.current, index == focusable, send)
    };
    let onscroll = send.reform(|event: Event| scrolled(&event.target_unchecked_into()));
    html! {
        <div class="tree" ref={scroller} {onscroll}>
            <div role="tree" aria-label="Phases" ~style={padding}>{ for drawn.zip(&tree.items).map(item) }</div>
        </div>
    }
}

fn scrolled(scroller: &Element) -> Message {
    Message::TreeScrolled((scroller.scroll_top() as f64 / HEADER_PX) as u32)
}

fn bring_into_sight(scroller: &Element, index: u32) {
    let (item, top, height) =
        (f64::from(index) * HEADER_PX, scroller.scroll_top() as f64, f64::from(scroller.client_height()));
    if item < top || item + HEADER_PX > top + height {
        scroller.set_scroll_top((item - height / 2.0) as _);
    }
}

fn view_item(item: &TreeItem, total_seconds: Option<f64>, is_current: bool, is_focusable: bool, send: &Send) -> Html {
    const FULL_BAR_PX: f64 = 40.0;
    const MIN_BAR_PX: u32 = 3;
    let header = &item.header;
    let (phase, can_open, can_close) =
        (header.phase, item.has_children && !header.is_open, item.has_children && header.is_open);
    let onkeydown = maybe(send, move |event: KeyboardEvent| {
        let own: Element = event.target_unchecked_into();
        let siblings = |step: fn(&Element) -> Option<Element>| std::iter::successors(step(&own), step);
        let level = |item: &Element| item.get_attribute("aria-level").and_then(|level| level.parse::<u32>().ok());
        let (next, action) = match &*event.key() {
            "Enter" | " " => (None, Some(Action::GoToPhase(phase))),
            "ArrowRight" if can_open => (None, Some(Action::ToggleBranch(phase))),
            "ArrowLeft" if can_close => (None, Some(Action::ToggleBranch(phase))),
            "ArrowDown" | "ArrowRight" => (own.next_element_sibling(), None),
            "ArrowUp" => (own.previous_element_sibling(), None),
            "ArrowLeft" => (siblings(Element::previous_element_sibling).find(|item| level(item) < level(&own)), None),
            "Home" => (siblings(Element::previous_element_sibling).last(), None),
            "End" => (siblings(Element::next_element_sibling).last(), None),
            _ => return None,
        };
        event.prevent_default();
        next.map(|next| next.unchecked_into::<HtmlElement>().focus());
        action.map(Message::Act)
    });
    let on_twisty = send.reform(move |event: MouseEvent| {
        event.stop_propagation();
        Message::Act(Action::ToggleBranch(phase))
    });
    let bar = header
        .seconds
        .zip(total_seconds)
        .map(|(own, total)| (own / total * FULL_BAR_PX).min(FULL_BAR_PX) as u32)
        .filter(|&width| width >= MIN_BAR_PX);
    let title = header.path.concat();
    html! {
        <div key={phase} role="treeitem" class="entry" ~style={format!("--depth:{}", header.depth)} tabindex={if is_focusable { "0" } else { "-1" }}
            aria-level={(header.depth + 1).to_string()} aria-posinset={item.position.0.to_string()} aria-setsize={item.position.1.to_string()}
            aria-expanded={item.has_children.then(|| header.is_open.to_string())} aria-selected={is_current.to_string()}
            onclick={acting(send, Action::GoToPhase(phase))} {onkeydown}>
            <span class="twisty" aria-hidden="true" onclick={item.has_children.then_some(on_twisty)} />
            { status(header.status) }
            <span class="name" title={title.clone()}>{ title }</span>
            { counts(header) }
            <span class="grow" />
            if let Some(seconds) = header.seconds { <span class="dim took">{ duration(seconds) }</span> }
            if let Some(width) = bar { <span class="bar" ~style={format!("width:{width}px")} /> }
        </div>
    }
}
