//! The bar above the log: what broke, where, and what to do next; or why there is no verdict.

use buildfold_core::report::share::Target;
use buildfold_core::report::wording::{SUSPECTS_SHOWN, counted, grouped};
use buildfold_core::view::{Action, split_at_addresses};
use buildfold_core::{Cause, Quote, Reason};
use buildfold_www::protocol::{Document, Purpose};
use yew::prelude::*;

use crate::parts::{button, outward_link};
use crate::shared::Shared;
use crate::state::{Message, Send, acting, on, sharing};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub document: Shared<Document>,
    pub send: Send,
}

/// What shows below the bar.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Reasons,
    Suspects,
}

#[function_component]
pub fn CauseBar(Props { document, send }: &Props) -> Html {
    let chosen = use_state(|| None);
    let summary = &document.summary;
    let Some(cause) = &summary.cause else { return no_verdict(document, send) };
    // A weak guess keeps its rivals in sight.
    let detail = chosen.unwrap_or((cause.is_guess() && !summary.others.is_empty()).then_some(Detail::Suspects));
    let toggle = |own: Detail, label: String| {
        let (chosen, is_on) = (chosen.clone(), detail == Some(own));
        html! { <button type="button" aria-pressed={is_on.to_string()} onclick={move |_| chosen.set(Some((!is_on).then_some(own)))}>{ label }</button> }
    };
    html! {
        <section class="cause" aria-label="Cause">
            <div class="gist">
                <div class="grow">
                    <p class="lead">{ lead(document, cause) }</p>
                    <button type="button" class="message" title="Go to the cause (c)" onclick={acting(send, Action::GoToCause)}>
                        <span>{ &cause.headline }</span>
                    </button>
                    { whereabouts(cause, &document.cause_path, send) }
                </div>
                <div class="offers">
                    { toggle(Detail::Reasons, "Why?".into()) }
                    if !summary.others.is_empty() { { toggle(Detail::Suspects, counted(summary.others.len() as u64, "other suspect")) } }
                    <span class="joined">
                        { button("Copy report", "primary", sharing(send, Target::Cause, Purpose::QuickReport)) }
                        { button("Preview", "", sharing(send, Target::Cause, Purpose::Report)) }
                    </span>
                </div>
            </div>
            { cause.advice.as_deref().map(advice) }
            { match detail {
                Some(Detail::Reasons) => reasons(cause, send),
                Some(Detail::Suspects) if chosen.is_none() => lists(vec![("Or perhaps", summary.others.iter().take(SUSPECTS_SHOWN).map(headline).collect())], html! {}, send),
                Some(Detail::Suspects) => suspects(&summary.others, send),
                None => Html::default(),
            } }
        </section>
    }
}

fn no_verdict(document: &Document, send: &Send) -> Html {
    let summary = &document.summary;
    let Some(explanation) = summary.explanation.as_ref().filter(|_| document.is_complete) else {
        return Html::default();
    };
    html! {
        <section class="notice no-verdict" aria-label="Why there is no verdict">
            <span>{ explanation }</span>
            { button("Go to the last line", "link", acting(send, Action::GoToLines(summary.lines, summary.lines))) }
        </section>
    }
}

fn lead(document: &Document, cause: &Cause) -> Html {
    let summary = &document.summary;
    let tests = summary.tests.as_ref().filter(|_| document.tests_with_cause > 0 && !cause.is_guess());
    let (finding, rest) = match (tests, document.tests_with_cause) {
        (None, _) => (
            summary.cause_heading().into(),
            format!("{} {}", if cause.is_guess() { "" } else { " ·" }, cause.kind.label()),
        ),
        (Some(tests), alike) => {
            let rest = match tests.failed {
                1 => " with".into(),
                failed if failed <= alike => ", all with".into(),
                _ => format!(", {} of them with", grouped(alike)),
            };
            // A log that was cut short, or whose runner gives no totals, names only the failures.
            let run = if tests.passed > 0 {
                format!("{} of {}", grouped(tests.failed), counted(tests.total(), "test"))
            } else {
                counted(tests.failed, "test")
            };
            (format!("{run} failed"), rest)
        }
    };
    html! {<>
        <strong class="error">{ finding }</strong>{ rest }
        if let Some(fault) = cause.machine_fault { { " · " }<span class="warning">{ fault.label() }</span> }
        if let Some(explanation) = &summary.explanation { <span class="dim">{ " · " }{ explanation }</span> }
    </>}
}

/// The source line, the phase, the line of the log, and how to run it again.
fn whereabouts(cause: &Cause, path: &[String], send: &Send) -> Html {
    let source = cause.file.as_ref().zip(cause.file_url.as_ref()).map(|(file, url)| {
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        outward_link(url, cause.file_line.map_or(name.into(), |line| format!("{name}:{line}")))
    });
    html! {
        <p class="place">
            if let Some(source) = source { <span title={cause.file.clone()}>{ source }</span> }
            if !path.is_empty() { <span class="name" title={path.join(" › ")}>{ path[path.len().saturating_sub(2)..].join(" › ") }</span> }
            <span>{ button(format!("line {}", grouped(cause.line)), "link", acting(send, Action::GoToCause)) }</span>
            if let Some(rerun) = &cause.rerun {
                <span class="rerun">{ "run again:" }<code class="name" title={rerun.clone()}>{ rerun }</code>{ copying("the command to run it again", rerun, send) }</span>
            }
        </p>
    }
}

fn copying(what: &str, text: &str, send: &Send) -> Html {
    let text = text.to_owned();
    html! {
        <button type="button" class="link" aria-label={format!("Copy {what}")} onclick={on(send, move || Message::CopyText(text.clone()))}>{ "copy" }</button>
    }
}

/// What a user's format says to do.
fn advice(advice: &str) -> Html {
    let piece = |(text, is_address): (&str, bool)| {
        if is_address {
            outward_link(text, text.into())
        } else {
            html! { { text } }
        }
    };
    html! { <p class="advice"><strong>{ "Advice" }</strong>{ " " }{ for split_at_addresses(advice).into_iter().map(piece) }</p> }
}

fn reasons(cause: &Cause, send: &Send) -> Html {
    let first = html! {<>
        <dt>{ cause.kind.label() }</dt>
        <dd><pre tabindex="0">{ &cause.text }</pre><p>{ cause.reason.label() }</p></dd>
        if let Some(script) = &cause.script {
            <dt>{ "The step ran " }{ copying("the step's command", &script.text, send) }</dt>
            <dd><pre tabindex="0">{ &script.text }</pre></dd>
        }
    </>};
    let probe = cause.probe.iter().flat_map(|probe| [probe.check.clone(), probe.complaint.clone()]);
    let printer =
        cause.command.clone().filter(|command| cause.script.as_ref().is_none_or(|script| script.line != command.line));
    lists(
        vec![
            ("In config.log", probe.collect()),
            ("Printed by", Vec::from_iter(printer)),
            ("It led to", cause.chain.clone()),
        ],
        first,
        send,
    )
}

fn suspects(others: &[Cause], send: &Send) -> Html {
    let with_reason = |reason: Reason| others.iter().filter(|other| other.reason == reason).map(headline).collect();
    lists(
        vec![("Other failures", with_reason(Reason::Independent)), ("Runners-up", with_reason(Reason::RunnerUp))],
        Html::default(),
        send,
    )
}

fn headline(cause: &Cause) -> Quote {
    Quote { line: cause.line, text: cause.headline.clone() }
}

/// Lines of the log under titles, after the entries in `first`.
fn lists(lists: Vec<(&str, Vec<Quote>)>, first: Html, send: &Send) -> Html {
    let quote = |quote: &Quote| {
        html! {
            <button type="button" class="quote" onclick={acting(send, Action::GoToLines(quote.line, quote.line))}>
                <span class="dim">{ grouped(quote.line) }</span><code>{ &quote.text }</code>
            </button>
        }
    };
    let list = |(title, quotes): &(&str, Vec<Quote>)| html! {<><dt>{ *title }</dt><dd>{ for quotes.iter().map(quote) }</dd></>};
    html! { <dl class="explanation">{ first }{ for lists.iter().filter(|(_, quotes)| !quotes.is_empty()).map(list) }</dl> }
}
