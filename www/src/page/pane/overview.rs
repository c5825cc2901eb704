//! What stands above the rows of a log with no failure: what happened, and where the time went.

use buildfold_core::Outcome;
use buildfold_core::report::overview::{Bar, Overview, Scale, Wait};
use buildfold_core::report::summary::ProblemGroup;
use buildfold_core::report::wording::{counted, duration, grouped};
use buildfold_core::view::Action;
use yew::prelude::*;

use crate::state::{Send, acting};

pub fn view(overview: &Overview, send: &Send) -> Html {
    let rows = overview.bars.iter().map(|bar| bar.row + 1).max().filter(|_| overview.bars.len() > 1);
    if rows.is_none() && overview.waits.is_empty() && overview.warnings.is_empty() {
        return Html::default();
    }
    let entry = |amount: Html, text: Html, title: &str, line: u32| {
        html! {
            <button type="button" class="entry" title={title.to_owned()} onclick={acting(send, Action::GoToLines(line, line))}>
                { amount }<span class="name">{ text }</span>
            </button>
        }
    };
    let wait = |wait: &Wait| {
        let text = html! {<>{ "after " }<code class="command">{ &wait.after }</code></>};
        entry(html! { <strong>{ duration(wait.seconds) }</strong> }, text, &wait.after, wait.line)
    };
    let warning = |group: &ProblemGroup| {
        let text = html! {<>if let Some(code) = &group.code { <code class="command">{ code }</code>{ " " } }{ &group.message }</>};
        entry(html! { <strong class="warning">{ grouped(group.count) }</strong> }, text, &group.message, group.line)
    };
    html! {
        <section class="overview" aria-label="Overview">
            if let Some(rows) = rows {
                <div class="whole-width">
                    <h2>{ if overview.scale == Scale::Time { "Where the time went" } else { "Where the lines went" } }</h2>
                    <div class="timeline" ~style={format!("--rows:{rows}")}>{ for overview.bars.iter().map(|own| bar(own, overview.scale, send)) }</div>
                </div>
            }
            if !overview.waits.is_empty() { <div><h2>{ "Longest waits" }</h2>{ for overview.waits.iter().map(wait) }</div> }
            if !overview.warnings.is_empty() { <div><h2>{ "Commonest warnings" }</h2>{ for overview.warnings.iter().map(warning) }</div> }
        </section>
    }
}

fn bar(bar: &Bar, scale: Scale, send: &Send) -> Html {
    let amount = bar.seconds.filter(|_| scale == Scale::Time).map_or_else(|| counted(bar.lines, "line"), duration);
    let label = format!("{}, {amount}", bar.title);
    // Whole numbers spare the download the code that prints fractions.
    let [start, width] = [bar.start, bar.width].map(|share| (share * 10_000.0) as u32);
    html! {
        <button type="button" class={classes!((bar.status == Outcome::Failed).then_some("failed"))} aria-label={label.clone()} title={label}
            ~style={format!("--start:{start};--width:{width};--row:{}", bar.row)} onclick={acting(send, Action::GoToPhase(bar.phase))}>
            <span><span class="name">{ &bar.title }</span><span class="took">{ amount }</span></span>
        </button>
    }
}
