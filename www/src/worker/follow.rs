//! Goes where a link or a step of the history leads: in the open log, or in another.

use std::rc::Rc;

use buildfold_core::report::link::{Link, Screen};
use buildfold_www::protocol::{Arrival, Notice, Opening, Refusal, Step};
use wasm_bindgen::JsValue;

use crate::load::Load;
use crate::session::{Answer, Session, read, until_loaded, with_session};
use crate::{baseline, open, search, sharing};

/// Answers with the summary if the link leads to another log.
pub async fn follow(mut link: Link, arrival: Arrival) -> Answer {
    if pick_while_opening(&link, arrival) {
        return Ok(JsValue::UNDEFINED);
    }
    until_loaded().await;
    let lacks_lines = read(|open| open.excerpt.is_some() || link.fingerprint != Some(open.build.log().fingerprint()));
    if link.excerpt.is_some() && lacks_lines.unwrap_or(true) {
        return sharing::open_excerpt(&Opening { link, arrival, ..Opening::default() });
    }
    if arrival == Arrival::Linked {
        link = read(|open| open.files.complete(link))?;
    }
    if let Some(opening) = read(|open| open.opening_for(&link))? {
        return reopen(Opening { arrival, ..opening }).await;
    }
    let (result, _) = read(|open| open.travel(|open| open.follow(&link)))?;
    with_session(|session| {
        session.tell_document();
        session.tell_frame();
        if matches!(link.screen, Screen::Batch(_)) {
            session.tell_batch();
        }
    });
    let compared = baseline::match_link(&link).await;
    with_session(|session| session.tell_place(arrival));
    search::finish_linked().await;
    result?;
    compared.map(|()| JsValue::UNDEFINED)
}

/// Takes a log that the reader chose from a table that is still filling. Returns whether the link is such a choice.
fn pick_while_opening(link: &Link, arrival: Arrival) -> bool {
    with_session(|session| {
        let loading = session.loading.as_mut().filter(|loading| loading.batch.is_some() && arrival == Arrival::Jumped);
        loading.map(|loading| loading.picked = Some(link.clone())).is_some()
    })
}

/// Opens new sources, and the baseline that the link names among them.
pub async fn open(opening: Opening, sources: Vec<JsValue>) -> Answer {
    let (link, arrival) = (opening.link.clone(), opening.arrival);
    let summary = Load::begin(Opening { options: link.options_over(opening.options), ..opening }).run(sources).await?;
    // The address may give another log by now.
    if link.excerpt.is_some()
        && arrival == Arrival::Linked
        && read(|open| link.fingerprint != Some(open.build.log().fingerprint()))?
    {
        sharing::open_excerpt(&Opening { link, ..Opening::default() })?;
        return Ok(summary);
    }
    if link.against.is_some() {
        finish_with_baseline(baseline::match_link(&link).await, arrival);
    }
    Ok(summary)
}

pub async fn return_to(step: Step, link: Link) -> Answer {
    let mut summary = JsValue::UNDEFINED;
    if read(|open| open.document.origin)? != step.origin {
        summary = with_session(|session| {
            session.return_to(step.origin, Arrival::Linked).map(|open| open::summary(&open.build))
        })?;
    }
    if read(|open| open.baseline.as_ref().is_some_and(|baseline| baseline.open.document.serial == step.serial))? {
        with_session(|session| baseline::swap(session, Arrival::Linked));
    }
    if read(|open| open.link() == link || !open.document.is_complete)? {
        return Ok(summary);
    }
    let other_log = follow(link, Arrival::Linked).await?;
    read(|open| open.retrace())?;
    with_session(Session::tell_frame);
    Ok(if other_log.is_undefined() { summary } else { other_log })
}

/// Opens another of the files that came with the open log, or that log in another way.
pub async fn reopen(mut opening: Opening) -> Answer {
    with_session(Session::note_left_stream);
    let other_run = read(|open| open.other_run())?;
    let (files, origin) = read(|open| {
        opening.link.formats = opening.link.formats.take().or(open.formats.packed.clone());
        let is_read_alike = opening.options == open.document.options
            && opening.formats == open.formats.files
            && opening.link.formats == open.formats.packed;
        (if is_read_alike { Rc::clone(&open.files) } else { open.files.afresh() }, open.document.origin)
    })?;
    let (link, arrival) = (opening.link.clone(), opening.arrival);
    let summary = Load::begin(opening).run_again(files, origin).await?;
    let compared = match other_run {
        _ if link.against.is_some() => baseline::match_link(&link).await,
        Some(files) => baseline::pair_with(files).await,
        None => Ok(()),
    };
    finish_with_baseline(compared, arrival);
    Ok(summary)
}

/// The log has opened, so a baseline that has not is only a notice.
fn finish_with_baseline(compared: Result<(), Refusal>, arrival: Arrival) {
    with_session(|session| {
        if let (Err(Refusal::Failed(reason)), Some(open)) = (compared, &mut session.open) {
            open.document.notices.push(Notice::Link(format!("the comparison is left out: {reason}")));
            session.tell_document();
        }
        session.tell_place(arrival.without_jump());
    });
}
