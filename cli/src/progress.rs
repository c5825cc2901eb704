//! A bar on standard error, for work that takes long.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);

/// Its clones show the same bar, which goes with the last of them.
#[derive(Clone)]
pub struct Progress(pub ProgressBar);

impl Progress {
    /// `size` is that of the file, if it has one.
    pub fn of_bytes(size: Option<u64>) -> Self {
        Self::new(size, if size.is_some() { "Reading {bar:30} {bytes} of {total_bytes}" } else { "Reading {bytes}" })
    }

    pub fn of_files(verb: &str, count: usize) -> Self {
        Self::new(Some(count as u64), &format!("{verb} {{bar:30}} {{human_pos}} of {{human_len}} files"))
    }

    fn new(length: Option<u64>, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden());
        Self(bar.with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn show_if_slow(&self) {
        if self.0.is_hidden() && self.0.elapsed() > PATIENCE {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}
