//! Compares the open log with a baseline.

use std::rc::Rc;

use buildfold_core::compare::{Beside, Compared};
use buildfold_core::report::link::{Link, Screen};
use buildfold_core::view::View;
use buildfold_www::protocol::{Arrival, Opening, Refusal};
use wasm_bindgen::JsValue;

use crate::files::Files;
use crate::load::{Job, Load};
use crate::open::{Baseline, Open};
use crate::session::{Answer, Session, read, with_session};
use crate::survey;

pub async fn load(opening: Opening, sources: Vec<JsValue>) -> Answer {
    let (job, reading) = read(|open| {
        let job = Job { name: open.document.source.name.clone(), is_in_batch: open.document.file.is_some() };
        (job, Opening { sources: opening.sources, options: opening.options, ..open.reading() })
    })?;
    adopt(Load::begin(reading).run_aside(sources, job).await?)?;
    // A link to a place in the log still leads there.
    if opening.link.screen == Screen::Comparison || opening.link.names_no_place() {
        read(|open| open.screen = Screen::Comparison)?;
    }
    let is_unwritten = opening.arrival == Arrival::Linked && opening.link.names_no_place();
    with_session(|session| session.tell_place(if is_unwritten { Arrival::Adjusted } else { opening.arrival }));
    Ok(JsValue::UNDEFINED)
}

/// Makes the baseline the log of the same batch that a link names, or takes away one that it does not name.
pub async fn match_link(link: &Link) -> Result<(), Refusal> {
    let (files, current) = read(|open| (Rc::clone(&open.files), open.link()))?;
    if current.against == link.against || matches!(current.screen, Screen::Batch(_)) {
        return Ok(());
    }
    let Some(name) = &link.against else {
        with_session(drop_baseline);
        return Ok(());
    };
    let index = files.find(name).ok_or_else(|| format!("there is no log {name:?} here"))?;
    adopt(Load::begin(read(|open| open.reading())?).run_aside_again(files, index).await?)
}

/// Makes the baseline the log of the same job in another run, if that has one.
pub async fn pair_with(files: Rc<Files>) -> Result<(), Refusal> {
    let (index, reading) = read(|open| (files.batch.borrow().counterpart(&open.document.source.name), open.reading()))?;
    let Some(index) = index else { return Ok(()) };
    adopt(Load::begin(reading).run_aside_again(files, index).await?)
}

fn adopt(mut good: Open) -> Result<(), Refusal> {
    good.view.settle(&good.build);
    read(|open| {
        good.document.origin = open.document.origin;
        compare(open, good);
    })?;
    with_session(Session::tell_open);
    Ok(())
}

pub fn swap(session: &mut Session, arrival: Arrival) {
    let Some(Baseline { open: mut new, .. }) =
        session.open.as_mut().and_then(|open| open.baseline.take()).map(|baseline| *baseline)
    else {
        return;
    };
    session.reset_sight(&mut new);
    new.view = View::new(&new.build, new.view.gutter());
    new.view.look(&new.build, session.sight);
    new.view.settle(&new.build);
    new.screen = Screen::Comparison;
    if new.document.file.is_some() {
        survey::start(&new.files, &new.reading());
    }
    if let Some(old) = session.open.take() {
        compare(&mut new, old);
    }
    session.open = Some(new);
    session.tell_all(arrival);
}

pub fn forget(session: &mut Session) {
    if let Some(open) = &mut session.open {
        open.screen = Screen::Log;
    }
    drop_baseline(session);
    session.tell_place(Arrival::Adjusted);
}

fn drop_baseline(session: &mut Session) {
    if let Some(open) = &mut session.open {
        open.baseline = None;
        open.view.set_new_lines(&open.build, None);
        session.tell_open();
    }
}

pub fn beside(open: &Open, id: &str) -> Vec<Beside> {
    let rows = open.baseline.as_ref().map(|baseline| baseline.compared.beside(&baseline.open.build, &open.build, id));
    rows.unwrap_or_default()
}

fn compare(bad: &mut Open, good: Open) {
    let compared = Compared::new(&good.build, &bad.build);
    bad.view.set_new_lines(&bad.build, Some(compared.new_ranges()));
    bad.masker = None;
    bad.baseline = Some(Baseline { open: good, compared }.into());
}
