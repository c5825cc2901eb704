//! Starts the command and sees it to its end.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::{io, thread};

use buildfold_core::ci::run::Remark;

use super::recording::Recording;
use super::signals::{self, Forwarder, Target};
use super::streams::{MidLine, Streams};

/// The statuses that a shell gives.
const CANNOT_EXECUTE: u8 = 126;
const NOT_FOUND: u8 = 127;
const SIGNAL_BASE: i32 = 128;

pub struct Ending {
    pub status: u8,
    pub is_mid_line: MidLine,
}

/// Records the command's output, and how it ended.
pub fn run(command: &[OsString], recording: &mut Recording) -> Ending {
    let ending = supervise(command, recording).unwrap_or_else(|error| {
        recording.remark(&Remark::NotStarted { program: &command[0].to_string_lossy(), reason: &error.to_string() });
        let status = if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { CANNOT_EXECUTE };
        Ending { status, is_mid_line: MidLine::default() }
    });
    recording.remark(&Remark::Ended { status: ending.status });
    ending
}

fn supervise(words: &[OsString], recording: &mut Recording) -> io::Result<Ending> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    let streams = Streams::attach(&mut command)?;
    let (exit_notice, running) = io::pipe()?;
    // Outside the terminal's foreground group, a command could not ask for a password.
    let has_own_group = File::open("/dev/tty").is_err();
    if has_own_group {
        command.process_group(0);
    }
    #[cfg(target_os = "linux")]
    tie_to_buildfold(&mut command);
    let mut child = command.spawn()?;
    // It holds the writing ends of the streams.
    drop(command);
    // Only now, so that the command inherits the signals that are ignored, as under `nohup`.
    let forwarder = Forwarder::start(Target::new(&child, has_own_group), streams.terminals());
    let (status, is_mid_line) = thread::scope(|scope| {
        let relay = scope.spawn(|| streams.relay(&exit_notice, recording));
        let status = child.wait().map(|status| (status, forwarder.finish()));
        drop(running);
        (status, relay.join().unwrap_or_default())
    });
    let (status, cancellation) = status?;
    match (cancellation.filter(|_| !status.success()), status.signal()) {
        (Some(signal), _) => recording.remark(&Remark::Cancelled { signal: &signals::name(signal) }),
        (None, Some(signal)) => recording.remark(&Remark::Killed { signal: &signals::name(signal) }),
        (None, None) => {}
    }
    Ok(Ending { status: as_in_a_shell(status), is_mid_line })
}

/// SIGKILL cannot be passed on, and was meant for the command.
#[cfg(target_os = "linux")]
fn tie_to_buildfold(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};

    let tie = || {
        // A sandbox may refuse, which is no reason not to build.
        set_parent_process_death_signal(Some(Signal::KILL)).ok();
        Ok(())
    };
    // SAFETY: it makes one system call, and allocates nothing.
    unsafe { command.pre_exec(tie) };
}

fn as_in_a_shell(status: ExitStatus) -> u8 {
    status.code().unwrap_or_else(|| SIGNAL_BASE + status.signal().unwrap_or_default()) as u8
}
