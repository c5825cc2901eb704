//! The slowest steps, the longest silences and the timeline.

use buildfold_core::Outcome;
use buildfold_core::report::overview::Wait;
use buildfold_core::report::wording::duration;
use buildfold_core::view::{Action, Bar, Times};
use yew::prelude::*;

use crate::state::{Send, acting};

pub fn view(times: &Times, send: &Send) -> Html {
    if times.slowest.is_empty() && times.silences.is_empty() {
        return super::nothing("This log gives no times for its lines or phases.");
    }
    let entry = |name: String, seconds: f64, action: Action| {
        html! {
            <button type="button" class="entry" title={name.clone()} onclick={acting(send, action)}>
                <span class="name grow">{ name }</span><span class="dim took">{ duration(seconds) }</span>
            </button>
        }
    };
    let step = |bar: &Bar| {
        entry(bar.path[bar.path.len().saturating_sub(2)..].join(" › "), bar.seconds, Action::GoToPhase(bar.phase))
    };
    let silence =
        |wait: &Wait| entry(format!("after {}", wait.after), wait.seconds, Action::GoToLines(wait.line, wait.line));
    let sections = [
        ("Slowest steps", times.slowest.iter().map(step).collect::<Vec<_>>()),
        ("Longest silences", times.silences.iter().map(silence).collect()),
        ("Timeline", times.timeline.iter().map(|bar| lane(bar, times.span, send)).collect()),
    ];
    let section = |(title, entries): (&str, Vec<Html>)| html! {<><h2>{ title }</h2>{ for entries }</>};
    sections.into_iter().filter(|(_, entries)| !entries.is_empty()).map(section).collect()
}

fn lane(bar: &Bar, span: f64, send: &Send) -> Html {
    let thousandths = |seconds: f64| (seconds / span * 1000.0) as u32;
    let extent = format!("--start:{};--length:{}", thousandths(bar.start.unwrap_or(0.0)), thousandths(bar.seconds));
    let failed = (bar.status == Outcome::Failed).then_some("✕ ");
    html! {
        <button type="button" class={classes!("entry", "lane", failed.map(|_| "failed"))} title={bar.path.join(" › ")}
            ~style={format!("{extent};--depth:{}", bar.path.len() - 1)} onclick={acting(send, Action::GoToPhase(bar.phase))}>
            <span class="name grow">{ failed }{ bar.path.last().cloned() }</span><span class="dim took">{ duration(bar.seconds) }</span>
        </button>
    }
}
