//! The bar that names the cause, and below it why that line was chosen.

use buildfold_core::report::share::Target;
use buildfold_core::report::wording::{SUSPECTS_SHOWN, counted, grouped};
use buildfold_core::view::Action;
use buildfold_core::{Cause, Quote, Reason};
use buildfold_www::protocol::{Document, Purpose};
use yew::prelude::*;

use crate::parts::button;
use crate::shared::Shared;
use crate::state::{Send, acting, sharing};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub document: Shared<Document>,
    pub send: Send,
}

#[function_component]
pub fn CauseBar(Props { document, send }: &Props) -> Html {
    let is_explained = use_state(|| false);
    let toggled = is_explained.clone();
    let (summary, Some(cause)) = (&document.summary, &document.summary.cause) else { return Html::default() };
    let (label, place) = (summary.cause_heading(), cause.place(&document.cause_path));
    let independent = summary.others.iter().filter(|other| other.reason == Reason::Independent).count() as u32;
    let (place, why) = match summary.tests.as_ref().filter(|tests| tests.failed > 1) {
        Some(tests) => {
            let (failed, run) = (grouped(tests.failed), grouped(tests.failed.saturating_add(tests.passed)));
            (format!("{failed} of {run} tests failed · {place}"), "Why?".into())
        }
        None if independent > 0 => (place, format!("Why? · {}", counted(independent, "more failure"))),
        None => (place, "Why?".into()),
    };
    html! {
        <section class="cause" aria-label="Cause">
            <div class="gist">
                <strong class="error">{ label }</strong>
                <button type="button" class="message" title="Go to the cause (c)" onclick={acting(send, Action::GoToCause)}>
                    <span>{ &cause.headline }</span>
                </button>
                <span class="place" title={document.cause_path.join(" › ")}>{ place }</span>
                <button type="button" aria-pressed={is_explained.to_string()} onclick={move |_| toggled.set(!*toggled)}>
                    { why }
                </button>
                <span class="wide">{ button("Copy for a bug report", "", sharing(send, Target::Cause, Purpose::QuickReport)) }</span>
                <span class="wide">{ button("Preview", "", sharing(send, Target::Cause, Purpose::Report)) }</span>
            </div>
            if *is_explained {
                { explanation(cause, &summary.others, send) }
            } else if cause.is_guess() && !summary.others.is_empty() {
                { suspects(&summary.others, send) }
            }
        </section>
    }
}

/// A weak guess keeps its rivals in sight.
fn suspects(others: &[Cause], send: &Send) -> Html {
    let quotes = others.iter().take(SUSPECTS_SHOWN).map(|other| quote(&headline(other), send));
    html! { <dl class="explanation suspects"><dt>{ "Or perhaps" }</dt><dd>{ for quotes }</dd></dl> }
}

fn headline(cause: &Cause) -> Quote {
    Quote { line: cause.line, text: cause.headline.clone() }
}

fn quote(quote: &Quote, send: &Send) -> Html {
    html! {
        <button type="button" class="quote" onclick={acting(send, Action::GoToLines(quote.line, quote.line))}>
            <span class="dim">{ grouped(quote.line) }</span><code>{ &quote.text }</code>
        </button>
    }
}

fn explanation(cause: &Cause, others: &[Cause], send: &Send) -> Html {
    let with_reason = |reason: Reason| others.iter().filter(|other| other.reason == reason).map(headline).collect();
    let lists = [
        ("Printed by", Vec::from_iter(cause.command.clone())),
        ("It led to", cause.chain.clone()),
        ("Other failures", with_reason(Reason::Independent)),
        ("Runners-up", with_reason(Reason::RunnerUp)),
    ];
    let list = |(title, quotes): (&str, Vec<Quote>)| {
        html! {<><dt>{ title }</dt><dd>{ for quotes.iter().map(|one| quote(one, send)) }</dd></>}
    };
    html! {
        <dl class="explanation">
            <dt>{ cause.kind.label() }</dt>
            <dd><pre tabindex="0">{ &cause.text }</pre><p>{ cause.reason.label() }</p></dd>
            { for lists.into_iter().filter(|(_, quotes)| !quotes.is_empty()).map(list) }
        </dl>
    }
}
