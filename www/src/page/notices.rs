//! The bars below the header: progress, what went wrong, and how the log was read.

use buildfold_core::Options;
use buildfold_core::batch::Triage;
use buildfold_core::report::wording::{counted, masked, sentence, size};
use buildfold_www::protocol::{Document, Notice, Progress, Request};
use yew::prelude::*;

use crate::parts::{button, choice, icon, icon_button, outward_link, senders_note};
use crate::source::Failure;
use crate::state::{Message, Send, State, on, telling};

const ENCODINGS: [(&str, &str); 12] = [
    ("", "UTF-8"),
    ("windows-1252", "Western (Latin-1)"),
    ("windows-1250", "Central European (Windows)"),
    ("iso-8859-2", "Central European (ISO)"),
    ("windows-1251", "Cyrillic (Windows)"),
    ("ibm866", "Cyrillic (DOS)"),
    ("gb18030", "Chinese (GB)"),
    ("big5", "Chinese (Big5)"),
    ("shift_jis", "Japanese (Shift JIS)"),
    ("euc-jp", "Japanese (EUC)"),
    ("euc-kr", "Korean"),
    ("utf-16le", "UTF-16"),
];

pub fn view(state: &State, send: &Send) -> Html {
    let link = &state.place.link;
    html! {
        <div class="notices">
            { state.table().filter(|batch| batch.is_opening).map(|batch| surveying(&batch.triage, send)) }
            { state.progress.as_ref().filter(|_| state.table().is_none()).map(|progress| loading(progress, send)) }
            { state.failure.as_ref().map(|failure| refusal(failure, send)) }
            { state.replaced.as_ref().map(|name| undo(name, send)) }
            { link.note.as_deref().filter(|_| link.lines.is_none() && link.phase.is_none()).map(senders_note) }
            { for state.format_faults.iter().map(|fault| html! { <div class="notice lacking" role="alert">{ sentence(fault) }</div> }) }
            { state.document.as_ref().filter(|_| state.table().is_none()).map(|document| reading(document, send)) }
        </div>
    }
}

fn undo(name: &str, send: &Send) -> Html {
    html! {
        <div class="notice undo">
            <span>{ format!("This took the place of {name}.") }</span>
            { button("Undo", "link", on(send, || Message::Undo)) }
            { icon_button(icon::CLOSE, "Keep this log", on(send, || Message::DismissUndo)) }
        </div>
    }
}

fn loading(progress: &Progress, send: &Send) -> Html {
    let total = progress.size.filter(|&total| total >= progress.bytes);
    let amount = total.map_or(size(progress.bytes), |total| format!("{} of {}", size(progress.bytes), size(total)));
    html! {
        <div class="loading" role="status">
            if progress.is_live {
                <span>{ format!("Following {} · {amount}", progress.name) }</span>
                { button("Stop", "", telling(send, Request::Stop)) }
            } else {
                <span>{ format!("Reading {}", progress.name) }if progress.bytes > 0 { { format!(" · {amount}") } }</span>
                <progress aria-label="Read so far" max={total.map(|total| total.to_string())} value={total.map(|_| progress.bytes.to_string())} />
                { button("Cancel", "", on(send, || Message::Cancel)) }
            }
        </div>
    }
}

fn surveying(triage: &Triage, send: &Send) -> Html {
    let read = triage.jobs.len() + triage.unread.len();
    html! {
        <div class="loading" role="status">
            <span>{ format!("Reading {}", counted(triage.pending as u64, "more file")) }</span>
            <progress aria-label="Read so far" max={(read + triage.pending).to_string()} value={read.to_string()} />
            { button("Cancel", "", on(send, || Message::Cancel)) }
        </div>
    }
}

fn refusal(failure: &Failure, send: &Send) -> Html {
    html! {
        <div class="notice failure" role="alert">
            <span>
                { sentence(&failure.message) }
                if let Some(address) = &failure.download {
                    { " " }{ outward_link(address, "Download the log".into()) }{ ", then drop it here." }
                }
            </span>
            { icon_button(icon::CLOSE, "Dismiss", on(send, || Message::Fail(None))) }
        </div>
    }
}

fn reading(document: &Document, send: &Send) -> Html {
    let (options, reopen) = (&document.options, send.reform(Message::Reopen));
    let as_it_came = |label: &'static str, as_it_came: bool| {
        let options = Options { as_it_came, ..options.clone() };
        button(label, "link", reopen.reform(move |_| options.clone()))
    };
    let encodings = || {
        let chosen = ENCODINGS.iter().position(|(label, _)| *label == options.encoding.as_deref().unwrap_or_default());
        let options = options.clone();
        let with =
            move |index: usize| Options { encoding: (index > 0).then(|| ENCODINGS[index].0.into()), ..options.clone() };
        choice("Encoding", &ENCODINGS.map(|(_, name)| name), chosen, reopen.reform(with))
    };
    let bar =
        |text: String, control: Html| html! { <div class="notice" role="note"><span>{ text }</span>{ control }</div> };
    let notice = |notice: &Notice| match notice {
        Notice::Recovered => bar(
            "This log had lost its line breaks; its lines were recovered.".into(),
            as_it_came("Show the text as it came", true),
        ),
        Notice::WebPage => {
            bar("This log was taken out of a saved web page.".into(), as_it_came("Show the text as it came", true))
        }
        Notice::InvalidBytes => {
            bar("Some bytes are not UTF-8 and show as �. Pick the log's encoding:".into(), encodings())
        }
        Notice::Excerpt(lines, changes) => html! {<>
            { bar(format!("This excerpt came inside the link. Drop the whole log ({}) here to see the rest.", counted(*lines, "line")), Html::default()) }
            if !changes.is_empty() { { bar(format!("Changed since the baseline: {}", changes.join("; ")), Html::default()) } }
        </>},
        Notice::Format(reason) | Notice::Link(reason) => bar(sentence(reason), Html::default()),
    };
    html! {<>
        if !document.summary.notices.is_empty() {
            <div class="notice lacking" role="note">{ document.summary.notices.iter().map(|notice| sentence(notice)).collect::<Vec<_>>().join(" ") }</div>
        }
        if document.source.masked > 0 { { bar(sentence(&masked(document.source.masked)), Html::default()) } }
        { for document.notices.iter().map(notice) }
        if options.as_it_came { { bar("This is the text as it came.".into(), as_it_came("Recover its lines", false)) } }
        if options.encoding.is_some() { { bar("The log is read as:".into(), encodings()) } }
    </>}
}
