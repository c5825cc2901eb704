//! Reads the sample while the reader is still picking a file.
//!
//! That compiles the rules, and gets the browser to optimise the code that runs them.

use buildfold_core::view::{Gutter, Query, View};
use buildfold_core::{Build, Log, Options};
use buildfold_www::{protocol, text_blob};

use crate::formats::Formats;
use crate::glue;
use crate::input::TextReader;
use crate::samples::FAILED as SAMPLE;
use crate::session::with_session;

const ROUNDS: usize = 60;
const REPEATS: usize = 8;

/// Stops as soon as there is a real log to read.
pub async fn rehearse() {
    // Logs come with time prefixes, with none, and with escapes, and each takes other paths.
    let bare: String =
        SAMPLE.lines().flat_map(|line| [line.split_once("s] ").map_or(line, |(_, text)| text), "\n"]).collect();
    let coloured: String = bare.lines().flat_map(|line| ["\x1b_bk;t=1\x07\x1b[1;32m·\x1b[0m ", line, "\r\n"]).collect();
    for round in 0..ROUNDS {
        let text = [SAMPLE, &bare, &coloured][round % 3].repeat(if round < 3 { 1 } else { REPEATS });
        let Some(log) = read(&text, round < 3).await else { return };
        let build = Build::new(log);
        let mut view = View::new(&build, Gutter::default());
        view.settle(&build);
        crate::open::summary(&build);
        protocol::encode(&view.frame(&build));
        view.set_query(&build, Query { text: "er".into(), ..Query::default() }).ok();
        view.advance_search(&build, &mut || false);
    }
}

async fn read(text: &str, is_as_file: bool) -> Option<Log> {
    if is_as_file {
        let mut input = TextReader::plain(glue::chunks(&text_blob(&text.into())));
        input.sniff().await.ok()?;
        while input.read().await.ok()?.is_some() {}
    }
    glue::sleep(0).await;
    with_session(|session| session.loads == 0)
        .then(|| Log::from_bytes(text.as_bytes(), Options::default(), &Formats::built_in().rules).ok())?
}
