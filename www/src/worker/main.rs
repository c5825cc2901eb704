//! The worker, which owns the log. It answers the page's requests with the rows in sight.

mod baseline;
mod examine;
mod files;
mod follow;
mod formats;
mod glue;
mod input;
mod load;
mod open;
mod rehearsal;
mod samples;
mod search;
mod session;
mod sharing;
mod survey;

use buildfold_core::report::link::Screen;
use buildfold_core::view::MAX_COPIED_BYTES;
use buildfold_www::protocol::{self, Arrival, Envelope, Event, Refusal, Request};
use js_sys::Uint8Array;
use serde::Serialize;
use session::{Answer, change, read, with_session};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

fn main() {
    spawn_local(rehearsal::rehearse());
}

/// Takes a message from the page.
#[wasm_bindgen]
pub fn receive(message: &[u8], sources: Vec<JsValue>) {
    let Envelope { id, request } = protocol::decode(message);
    spawn_local(async move {
        let answer = handle(request, sources).await;
        with_session(|session| session.answer(id, answer));
    });
}

async fn handle(request: Request, sources: Vec<JsValue>) -> Answer {
    match request {
        Request::Sample(sample) => Ok(samples::files(sample).into()),
        Request::Open(opening) => follow::open(opening, sources).await,
        Request::Reopen(opening) => follow::reopen(opening).await,
        Request::OpenExcerpt(opening) => sharing::open_excerpt(&opening),
        Request::Baseline(opening) => baseline::load(opening, sources).await,
        Request::Undo(origin) => Ok(with_session(|session| {
            session.return_to(origin, Arrival::Jumped).map(|open| open::summary(&open.build))
        })?),
        Request::Return(step, link) => follow::return_to(step, link).await,
        Request::CheckFormat(file) => Ok(formats::check(&file)?.name().into()),
        Request::Swap => update(|session| baseline::swap(session, Arrival::Jumped)),
        Request::Close => update(|session| {
            session.abandon_loading();
            session.open = None;
            session.tell_all(Arrival::Adjusted);
        }),
        Request::DropBaseline => update(baseline::forget),
        Request::Show(screen) => change(|open| {
            open.screen = screen;
            Ok(JsValue::UNDEFINED)
        }),
        Request::Beside(id) => read(|open| encoded(&baseline::beside(open, &id))),
        Request::Share(sharing) => read(|open| sharing::draft(open, sharing)).and_then(tell),
        Request::Cancel => update(session::Session::abandon_loading),
        Request::Stop => update(|session| {
            if let Some(loading) = &mut session.loading {
                loading.is_stopped = true;
                if let Some(stream) = &loading.stream {
                    stream.cancel();
                }
            }
        }),
        Request::Look(epoch, sight) => update(|session| {
            session.sight.rows = sight.rows;
            if let Some(open) = session.open.as_mut().filter(|_| epoch == session.epoch) {
                session.sight = sight;
                // While a log loads, the margin is not worth the time it takes to draw unless it is being scrolled
                // into.
                if open.view.look(&open.build, sight) && (sight.has_scrolled || session.loading.is_none()) {
                    session.tell_frame();
                }
            }
        }),
        Request::LookAtTree(top_item) => update(|session| {
            if session.open.as_mut().is_some_and(|open| open.view.look_at_tree(top_item)) {
                session.tell_frame();
            }
        }),
        Request::Act(action) => change(|open| {
            if action.leads_to_rows() {
                open.screen = Screen::Log;
            }
            open.view.act(&open.build, action);
            Ok(JsValue::UNDEFINED)
        }),
        Request::Search(query) => search::search(query).await,
        Request::SearchBatch(query) => {
            session::until_loaded().await;
            change(|open| open.search_batch(query))?;
            update(session::Session::tell_batch)
        }
        Request::ShareBatch(text) => Ok(read(|open| sharing::batch_text(open, text))??.into()),
        Request::Examine(opening, task) => {
            with_session(|session| session.loads += 1);
            Ok(encoded(&examine::for_another_worker(&sources[0], &opening, &task).await))
        }
        Request::Follow(link, arrival) => follow::follow(link, arrival).await,
        Request::Text(extent) => {
            let too_long = || Refusal::Failed(format!("that is more than the limit of {} MiB", MAX_COPIED_BYTES >> 20));
            read(|open| open.view.text(&open.build, &extent))?.map(Into::into).ok_or_else(too_long)
        }
        Request::Original => original().await,
        Request::Tests(limit) => read(|open| encoded(&open.tests(limit))),
        Request::Problems => read(|open| encoded(&open.view.problems(&open.build))),
        Request::Overview => {
            read(|open| Event::Overview(open.document.serial, open.build.overview().into())).and_then(tell)
        }
        Request::Times => read(|open| encoded(&open.view.times(&open.build))),
    }
}

/// A browser would report a download of a file that has changed only in its own list of downloads, if at all.
async fn original() -> Answer {
    let file = read(|open| open.files.file(open.files.find(&open.document.source.name)?).original())?;
    let file = file.ok_or_else(|| "there is no file".to_owned())?;
    input::TextReader::plain(glue::chunks(&file)).read().await?;
    Ok(file.into())
}

fn encoded(answer: &impl Serialize) -> JsValue {
    Uint8Array::from(&protocol::encode(answer)[..]).into()
}

fn tell(event: Event) -> Answer {
    update(|session| session.tell(event))
}

fn update(work: impl FnOnce(&mut session::Session)) -> Answer {
    with_session(work);
    Ok(JsValue::UNDEFINED)
}
