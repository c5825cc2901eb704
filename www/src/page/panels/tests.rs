//! The failed tests, grouped by their message, and the totals.

use buildfold_core::report::summary::{FailedTest, Tests};
use buildfold_core::report::wording::{counted, grouped};
use buildfold_core::view::{Action, TestGroup, TestList};
use yew::prelude::*;

use crate::parts::{button, icon, icon_button, outward_link};
use crate::state::{Message, Send, acting, on};

pub fn view(totals: &Tests, list: &TestList, on_more: &Callback<MouseEvent>, send: &Send) -> Html {
    let failures = list.groups.iter().enumerate().map(|(index, group)| {
        let message = group.first.first().map(|(test, _)| &*test.message).filter(|message| !message.is_empty());
        view_group(message.unwrap_or("No message"), group, false, index == 0, on_more, send)
    });
    html! {<>
        <p class="totals dim">{ totals.wording() }</p>
        { for failures }
        if list.more_groups > 0 {
            { button(counted(list.more_groups, "more message"), "entry link", on_more.clone()) }
        }
        if list.flakes.count > 0 {
            { view_group("Flaky: passed on a retry", &list.flakes, true, list.groups.is_empty(), on_more, send) }
        }
    </>}
}

fn view_group(
    label: &str,
    group: &TestGroup,
    is_flaky: bool,
    is_open: bool,
    on_more: &Callback<MouseEvent>,
    send: &Send,
) -> Html {
    let unlisted = group.count - group.first.len() as u32;
    html! {
        <details class="tests" open={is_open}>
            <summary class="entry problem">
                <strong>{ grouped(group.count) }</strong>
                <span class="grow label" title={label.to_owned()}>{ label }</span>
                if group.new_count > 0 { <span class="times">{ format!("{} new", grouped(group.new_count)) }</span> }
            </summary>
            { for group.first.iter().map(|(test, is_new)| view_test(test, *is_new, is_flaky, send)) }
            if unlisted > 0 { { button(format!("{} more", grouped(unlisted)), "entry member link", on_more.clone()) } }
        </details>
    }
}

fn view_test(test: &FailedTest, is_new: bool, is_flaky: bool, send: &Send) -> Html {
    let (class, sign, kind) =
        if is_flaky { ("status warning", "▲", "Flaky") } else { ("status error", "✕", "Failed") };
    let place = test.place().unwrap_or_default();
    let file_name = place.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let rerun = test.rerun.clone().map(|rerun| {
        icon_button(
            icon::COPY,
            "Copy the command that runs this test",
            on(send, move || Message::CopyText(rerun.clone())),
        )
    });
    let source = test.file_url.as_ref().map(|url| outward_link(url, "source".into()));
    let entry = html! {
        <button type="button" class="entry member" title={format!("{}\n{place}", test.name)}
            onclick={acting(send, Action::GoToLines(test.first_line, test.last_line))}>
            <span {class} role="img" aria-label={kind}>{ sign }</span>
            <span class="grow"><span class="test">{ breakable(&test.name) }</span><span class="name dim">{ file_name }</span></span>
            if is_new { <span class="times">{ "new" }</span> }
        </button>
    };
    html! { <div class="linked">{ entry }{ source }{ rerun }</div> }
}

/// A long name wraps between its parts.
fn breakable(name: &str) -> Html {
    name.split_inclusive([':', '.', '/', '_', '[', '-']).map(|part| html! {<>{ part }<wbr /></>}).collect()
}
