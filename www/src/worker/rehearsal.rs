//! Reads the sample while the reader is still picking a file.
//!
//! That compiles the rules, gets the browser to optimise the code that runs them, and lets the page load its fonts.

use buildfold_core::view::{Gutter, Query, View};
use buildfold_core::{Log, Options};
use buildfold_www::protocol::{Document, Event};

use crate::session::with_session;
use crate::{SAMPLE, glue};

const ROUNDS: usize = 60;
const REPEATS: usize = 8;

/// Stops as soon as there is a real log to read.
pub async fn rehearse() {
    // Logs come with time prefixes, with none, and with escapes, and each takes other paths.
    let bare: String =
        SAMPLE.lines().flat_map(|line| [line.split_once("s] ").map_or(line, |(_, text)| text), "\n"]).collect();
    let coloured: String = bare.lines().flat_map(|line| ["\x1b_bk;t=1\x07\x1b[1;32m·\x1b[0m ", line, "\r\n"]).collect();
    for round in 0..ROUNDS {
        glue::sleep(0).await;
        if with_session(|session| session.loads > 0) {
            return;
        }
        let text = if round == 0 { SAMPLE.into() } else { [SAMPLE, &bare, &coloured][round % 3].repeat(REPEATS) };
        let Ok(log) = Log::from_bytes(text.as_bytes(), Options::default()) else { return };
        if round == 0 {
            show(&log);
        } else if round % 6 == 0 {
            search(&log);
        }
    }
}

fn show(log: &Log) {
    let mut view = View::new(log, Gutter::default());
    view.settle(log, log.outline());
    let document = Document { summary: view.outline().headline(log), is_complete: true, ..Document::default() };
    with_session(|session| {
        session.tell(Event::Rehearsal(document.into(), view.frame(log).into()));
        session.flush();
    });
}

fn search(log: &Log) {
    let mut view = View::new(log, Gutter::default());
    view.set_query(Query { text: "e".into(), ..Query::default() }).ok();
    std::hint::black_box(view.advance_search(log, usize::MAX));
}
