//! Keeps the page up with a log that is loading.

use buildfold_www::protocol::{Event, Progress, Refusal, Source};

use super::Load;
use crate::glue;
use crate::session::with_session;

/// How often progress is shown. A load that ends sooner needs none.
const TICK_MILLIS: u32 = 400;

impl Load {
    /// Lets messages in and reports progress, each when it is due.
    pub(super) async fn yield_to_page(&mut self, source: &Source, bytes: u64) -> Result<(), Refusal> {
        let now = glue::now();
        if now - self.last_progress > f64::from(TICK_MILLIS) && self.check().is_ok() {
            self.last_progress = now;
            with_session(|session| {
                let is_live = session.loading.as_ref().is_some_and(|loading| loading.is_live);
                session.tell(Event::Progress(Some(Progress {
                    name: source.name.clone(),
                    bytes,
                    size: source.size,
                    is_live,
                })));
                session.flush();
            });
        }
        self.pacer.pause_if_due().await;
        self.check().map(drop)
    }
}

/// Keeps the rows up with a log that is loading. A stream of unknown length also gets its phases, and is followed.
pub async fn keep_up(serial: u32, source: Source) {
    let (mut wait, mut shown_bytes) = (TICK_MILLIS, 0);
    loop {
        glue::sleep(wait).await;
        let started = glue::now();
        let is_loading = with_session(|session| {
            let is_current = session.loads == serial;
            let (Some(loading), Some(open), true) = (&mut session.loading, &mut session.open, is_current) else {
                return false;
            };
            if std::mem::replace(&mut shown_bytes, open.build.log().size()) == shown_bytes {
                return true;
            }
            loading.is_live = source.size.is_none();
            if loading.is_live {
                open.build.judge();
            } else {
                open.build.catch_up_unjudged();
            }
            open.masker = None;
            open.view.grow(&open.build);
            if loading.is_live {
                open.view.keep_to_end();
                let progress =
                    Progress { name: source.name.clone(), bytes: open.build.log().size(), size: None, is_live: true };
                session.tell(Event::Progress(Some(progress)));
            }
            session.tell_document();
            session.tell_frame();
            session.flush();
            true
        });
        if !is_loading {
            return;
        }
        // Concluding takes longer as the log grows; it gets a tenth of the time at most.
        wait = TICK_MILLIS.max(10 * (glue::now() - started) as u32);
    }
}
