//! Runs a search in slices, so that the rows can be scrolled meanwhile and a newer query can take over.

use buildfold_core::report::link::Screen;
use buildfold_core::view::Query;
use buildfold_www::protocol::Refusal;

use crate::glue;
use crate::session::{Answer, change, read, until_loaded, with_session};

const SLICE_MILLIS: f64 = 40.0;

/// Answers with the number of hits.
pub async fn search(query: Query) -> Answer {
    let serial = begin();
    until_loaded().await;
    check(serial)?;
    change(|open| {
        open.screen = Screen::Log;
        open.view.set_query(&open.build, query)
    })?;
    run(serial).await
}

/// Finishes the search that a link has begun, if it has.
pub async fn finish_linked() {
    if read(|open| open.view.is_searching(&open.build)) == Ok(true) {
        run(begin()).await.ok();
    }
}

async fn run(serial: u32) -> Answer {
    loop {
        let deadline = glue::now() + SLICE_MILLIS;
        let count = change(|open| Ok(open.view.advance_search(&open.build, &mut || glue::now() > deadline)))?;
        if let Some(count) = count {
            return Ok((count as f64).into());
        }
        with_session(|session| session.flush());
        glue::sleep(0).await;
        check(serial)?;
    }
}

fn begin() -> u32 {
    with_session(|session| {
        session.searches += 1;
        session.searches
    })
}

fn check(serial: u32) -> Result<(), Refusal> {
    with_session(|session| (session.searches == serial).ok_or(Refusal::Superseded))
}
