//! Where the keyboard's focus goes in the pane.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};
use yew::TargetCast;

use crate::glue;

/// Moves the focus from `inside`, anywhere in the viewer, to the log.
pub fn focus(inside: &Element) {
    let scroller = inside.closest(".app").ok().flatten().and_then(|app| app.query_selector(".scroller").ok()?);
    scroller.map(|scroller| scroller.unchecked_into::<HtmlElement>().focus());
}

/// The browser would go to the first button that is drawn, which may lie far above.
pub fn tab_to_rows_in_sight(event: &KeyboardEvent) -> Option<()> {
    let scroller = event.target_dyn_into::<Element>().filter(|target| target.matches(".scroller") == Ok(true))?;
    let pane = scroller.get_bounding_client_rect();
    let buttons = scroller.get_elements_by_tag_name("button");
    let buttons: Vec<HtmlElement> =
        (0..buttons.length()).filter_map(|index| buttons.item(index)?.dyn_into().ok()).collect();
    let in_sight =
        buttons.iter().find(|button| (pane.top()..pane.bottom()).contains(&button.get_bounding_client_rect().top()));
    if in_sight.is_some() {
        event.prevent_default();
    }
    // From the last button, the browser goes on to what follows the pane.
    in_sight.or(buttons.last()).map(glue::focus_in_place)
}
