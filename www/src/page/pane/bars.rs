//! What stands around the rows: the bar with the current phase above, and the strip of marks beside.

use buildfold_core::report::share::Target;
use buildfold_core::report::wording::{counted, grouped};
use buildfold_core::view::{Action, Extent, Filter, Frame, Stop};
use buildfold_www::protocol::Purpose;
use web_sys::Element;
use yew::prelude::*;

use super::rows;
use crate::parts::{button, icon, icon_button, link_button};
use crate::shared::Shared;
use crate::state::{Message, Send, acting, maybe, on, sharing};

/// The current phase stays here while its lines scroll by.
pub fn top(frame: &Frame, name: &str, filter: &Filter, send: &Send) -> Html {
    let (crumb, phase) = (frame.current.as_ref(), frame.current_phase());
    let (what, file) = crumb
        .map_or(("the log", "log.txt".into()), |crumb| ("this phase", format!("{}.txt", crumb.id.replace('/', "_"))));
    html! {
        <div class="crumbs">
            if let Some(crumb) = crumb { { rows::view_header(crumb, send) } } else { <span class="name dim grow whole">{ name }</span> }
            <span class="actions">
                if *filter != Filter::None { { button("Show all lines", "link", acting(send, Action::Filter(Filter::None))) } }
                if crumb.is_some() { { link_button(what, Target::Phase(phase), send) } }
                { icon_button(icon::COPY, format!("Copy {what}"), on(send, move || Message::Copy(Extent::Phase(phase)))) }
                { icon_button(icon::DOWNLOAD, format!("Download {what}"), on(send, move || Message::Download(Some((Extent::Phase(phase), file.clone()))))) }
                if frame.tree.total > 0 {
                    { icon_button(icon::FOLD, "Fold all", acting(send, Action::FoldAll)) }
                    { icon_button(icon::UNFOLD, "Unfold all", acting(send, Action::UnfoldAll)) }
                }
            </span>
        </div>
    }
}

/// Offers what can be done with the marked lines.
pub fn marked(frame: &Frame, send: &Send) -> Html {
    let Some((first, last)) = frame.mark else { return Html::default() };
    let label = if first == last { format!("Line {}", grouped(first)) } else { counted(last - first + 1, "line") };
    html! {
        <div class="marking">
            <span class="dim">{ label }</span>
            { button("Copy", "link", on(send, move || Message::Copy(Extent::Lines(first, last)))) }
            { button("Copy link", "link", sharing(send, Target::Lines(first, last), Purpose::QuickLink)) }
            { icon_button(icon::CLOSE, "Take the mark away", acting(send, Action::Unmark)) }
        </div>
    }
}

/// For the mouse; keys step through the same things.
pub fn strip(frame: &Shared<Frame>, send: &Send) -> Html {
    let marks = |holds: Stop, class: &'static str, (left, width): (u32, u32)| {
        let slices = frame.strip.iter().filter(|slice| slice.holds == holds);
        html! { <path {class} d={slices.map(|slice| format!("M{left} {}h{width}", slice.position)).collect::<String>()} /> }
    };
    let clicked = frame.clone();
    let onclick = maybe(send, move |event: MouseEvent| {
        let strip = event.target_unchecked_into::<Element>().get_bounding_client_rect();
        let position = ((f64::from(event.client_y()) - strip.top()) / strip.height() * 1000.0) as u32;
        let nearest = clicked.strip.iter().min_by_key(|slice| slice.position.abs_diff(position))?;
        Some(Message::Act(Action::GoToLines(nearest.line, nearest.line)))
    });
    html! {
        <svg class="strip" viewBox="0 0 14 1000" preserveAspectRatio="none" aria-hidden="true" {onclick}>
            { marks(Stop::Warning, "mark-warning", (1, 6)) }{ marks(Stop::Error, "mark-error", (1, 12)) }{ marks(Stop::Hit, "mark-hit", (8, 5)) }
        </svg>
    }
}
