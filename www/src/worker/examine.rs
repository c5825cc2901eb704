//! Reads one log of a batch for what a task asks: here, or in another worker.

use buildfold_core::batch::Digest;
use buildfold_core::secrets::Masker;
use buildfold_core::view::count_hits;
use buildfold_core::{Build, Log};
use buildfold_www::protocol::{self, Envelope, Opening, Request, Task};
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};

use crate::formats::Formats;
use crate::glue::{self, Pacer};
use crate::input::{TextReader, supply_weights};

/// A longer log is not held whole to be handed over, but read where it is unpacked.
const MAX_HANDED_BYTES: usize = 32 << 20;

#[derive(Serialize, Deserialize)]
pub enum Finding {
    Digest(Box<Digest>),
    Count(u64),
}

/// Says whether reading may go on after this many more bytes, or else why not.
pub type Allowance<'a> = &'a dyn Fn(usize) -> Result<(), String>;

/// Another worker, which ends when it is dropped.
pub struct Helper(glue::Helper);

impl Helper {
    pub fn start() -> Option<Self> {
        glue::start_helper().ok().map(Self)
    }

    /// `None` if the worker cannot run, or cannot read the log.
    async fn examine(&self, text: &[u8], opening: &Opening, task: &Task) -> Option<Finding> {
        let request = Request::Examine(opening.clone().into(), task.clone());
        let answer = self.0.ask(protocol::encode(&Envelope { id: Some(0), request }), text.into()).await.ok()?;
        protocol::decode(&answer.dyn_into::<Uint8Array>().ok()?.to_vec())
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// What a helper does when it is asked.
pub async fn for_another_worker(text: &JsValue, opening: &Opening, task: &Task) -> Option<Finding> {
    let (text, mut log) = (text.dyn_ref::<Uint8Array>()?.to_vec(), empty_log(opening));
    log.push(&text).ok()?;
    supply_weights(&mut log, true).await;
    log.finish().ok()?;
    conclude(log, opening, task).ok()
}

/// `opening` has the log's source, and says how to read it.
pub async fn examine(
    mut input: TextReader,
    opening: &Opening,
    task: &Task,
    helper: Option<&Helper>,
    allowance: Allowance<'_>,
) -> Result<Finding, String> {
    let (mut start, mut pacer, mut fault) = (Vec::new(), Pacer::default(), None);
    while let Some(helper) = helper.filter(|_| start.len() < MAX_HANDED_BYTES && fault.is_none()) {
        pacer.pause_if_due().await;
        match next_piece(&mut input, allowance).await {
            Ok(Some(piece)) => start.extend_from_slice(piece),
            Ok(None) => match helper.examine(&start, opening, task).await {
                Some(finding) => return Ok(finding),
                None => break,
            },
            Err(reason) => fault = Some(reason),
        }
    }
    let mut log = empty_log(opening);
    fault = log.push(&start).err().map(|error| error.to_string()).or(fault);
    while fault.is_none() {
        supply_weights(&mut log, false).await;
        pacer.pause_if_due().await;
        fault = match next_piece(&mut input, allowance).await {
            Ok(Some(piece)) => log.push(piece).err().map(|error| error.to_string()),
            Ok(None) => break,
            Err(reason) => Some(reason),
        };
    }
    supply_weights(&mut log, true).await;
    match fault {
        Some(reason) => log.finish_early(&reason)?,
        None => log.finish().map_err(|error| error.to_string())?,
    }
    conclude(log, opening, task)
}

async fn next_piece<'a>(input: &'a mut TextReader, allowance: Allowance<'_>) -> Result<Option<&'a [u8]>, String> {
    let piece = input.read().await?;
    allowance(piece.map_or(0, <[u8]>::len))?;
    Ok(piece)
}

fn empty_log(opening: &Opening) -> Log {
    Log::new(opening.options.for_other_logs(), &Formats::of(&opening.formats, opening.link.formats.clone()).rules)
}

/// The digest is masked, as a batch's report is made of digests alone.
fn conclude(mut log: Log, opening: &Opening, task: &Task) -> Result<Finding, String> {
    for notice in opening.sources.iter().flat_map(|source| &source.own_notices) {
        log.add_notice(notice.clone());
    }
    Ok(match task {
        Task::Digest => {
            let masker = Masker::new(log.rules());
            Finding::Digest(Digest::masked(&Build::new(log), masker).into())
        }
        Task::Count(query) => Finding::Count(count_hits(log.store(), query.clone())?),
    })
}
