//! Cancelling and killing.

use std::fs::File;
use std::io::Write;
use std::os::unix::process::CommandExt;

use rustix::process::{Signal, ioctl_tiocsctty};
use rustix_openpty::openpty;

use crate::{BUILDFOLD, Job, next_line, send, start, text};

/// A shell waits for its child before it heeds a signal, as make does.
const LONG_BUILD: &str = "sh -c 'echo ready; exec sleep 600'; exit $?";

#[test]
fn a_cancelled_build_ends_with_all_that_it_started_and_gets_its_page() {
    for (signal, name, status) in [(Signal::INT, "INT", 130), (Signal::TERM, "TERM", 143), (Signal::HUP, "HUP", 129)] {
        let job = Job::new();
        let child = start(job.command(LONG_BUILD));
        send(&child, signal);
        let output = child.wait_with_output().unwrap();
        let cause = format!("cancelled by SIG{name}");
        assert_eq!(output.status.code(), Some(status));
        assert!(job.page().contains(&cause) && text(&output.stderr).contains(&cause), "{name}");
    }
}

#[test]
fn a_build_may_clean_up_and_choose_its_status() {
    for (signal, name, status) in [(Signal::TERM, "TERM", 7), (Signal::USR1, "USR1", 0)] {
        let job = Job::new();
        let script = format!("trap 'echo cleaned; exit {status}' {name}; echo ready; while :; do sleep 0.05; done");
        let child = start(job.command(&script));
        send(&child, signal);
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(status));
        assert!(job.lines().contains(&"cleaned".into()));
    }
}

#[test]
fn a_build_that_ignores_the_service_is_killed_in_time_for_its_page() {
    let job = Job::new();
    let mut child = start(job.command("trap 'echo no' INT; trap '' TERM; echo ready; while :; do sleep 0.05; done"));
    send(&child, Signal::INT);
    assert_eq!(next_line(child.stdout.as_mut().unwrap()), "no");
    send(&child, Signal::TERM);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(137));
    assert!(job.page().contains("cancelled by SIGINT"));
}

#[test]
fn a_killed_build_gets_its_page() {
    let job = Job::new();
    assert_eq!(job.run("printf linking; kill -KILL $$").status.code(), Some(137));
    assert_eq!(job.summary_of("saved.log")["cause"]["text"], "buildfold run: the command was killed by SIGKILL");
    assert!(job.page().contains("linking"));
}

#[cfg(target_os = "linux")]
#[test]
fn killing_buildfold_kills_the_command() {
    let job = Job::new();
    let (reader, mut input) = std::io::pipe().unwrap();
    let mut command = job.command("echo ready; exec sleep 600");
    command.stdin(reader);
    let mut child = start(command);
    send(&child, Signal::KILL);
    child.wait().unwrap();
    // More than a pipe holds, so this ends only when nothing has the other end.
    assert!(input.write_all(&vec![0; 2 << 20]).is_err());
}

#[test]
fn a_signal_that_is_ignored_stays_so() {
    let job = Job::new().with("BUILDFOLD", BUILDFOLD);
    let script = r#"trap '' HUP; "$BUILDFOLD" run --no-script -- sh -c 'kill -HUP $$; exit 5'"#;
    assert_eq!(job.program("sh").args(["-c", script]).output().unwrap().status.code(), Some(5));
}

#[test]
fn at_a_terminal_the_build_can_ask_and_is_interrupted() {
    let job = Job::new();
    let terminal = openpty(None, None).unwrap();
    let mut command = job.command(&format!("read answer < /dev/tty; echo got $answer >&2; {LONG_BUILD}"));
    // SAFETY: it makes one system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(ioctl_tiocsctty(&terminal.user)?)) };
    let mut keyboard = File::from(terminal.controller);
    writeln!(keyboard, "yes").unwrap();
    let mut child = command.spawn().unwrap();
    assert_eq!(next_line(child.stdout.as_mut().unwrap()), "ready");
    keyboard.write_all(b"\x03").unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert!(job.page().contains("got yes"));
}
