//! The phases of two builds, paired.

use buildfold_core::compare::{PhasePair, Standing};
use buildfold_core::report::wording::{counted, duration, shorten_paths};
use yew::prelude::*;

use super::beside::Opener;
use super::parts::column_heads;
use crate::parts::status;

/// Deep phases show only where they differ, and of those never reached only the outermost.
pub fn view(pairs: &[PhasePair], opener: &Opener) -> Html {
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
        let lines = opener.lines(&pair.id);
        html! {<>
            <tr>
                <td ~style={format!("--depth:{}", pair.depth())} title="Show side by side">
                    { opener.button(&pair.title, &pair.id) }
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
