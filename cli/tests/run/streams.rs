//! What the command reads and writes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{Winsize, tcsetwinsize};
use rustix_openpty::openpty;

use crate::{Job, next_line, send, start, text};

#[test]
fn each_stream_goes_to_its_own_unchanged() {
    let output = Job::new().run(r"printf 'a\r\n\033[31mb\0\377'; printf 'c\n' >&2");
    assert_eq!(output.stdout, b"a\r\n\x1b[31mb\0\xff");
    assert!(text(&output.stderr).starts_with("c\nbuildfold: "));
}

#[test]
fn a_prompt_comes_at_once_and_the_other_stream_does_not_break_its_line() {
    let job = Job::new();
    let script = "printf 'go on? '; read answer; echo aside >&2; read more; echo $answer";
    let mut child = job.command(script).stdin(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; "go on? ".len()]).unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "yes").unwrap();
    assert_eq!(next_line(child.stderr.as_mut().unwrap()), "aside");
    assert!(child.wait_with_output().unwrap().status.success());
    assert_eq!(job.lines()[1..3], ["aside", "go on? yes"]);
}

#[test]
fn streams_that_lead_to_one_place_keep_their_order() {
    let job = Job::new();
    let file = File::create(job.path("both")).unwrap();
    let mut command = job.command("for n in $(seq 1 2 400); do echo $n; echo $((n + 1)) >&2; done");
    command.stdout(file.try_clone().unwrap()).stderr(file).status().unwrap();
    let numbers: Vec<_> = (1..=400).map(|number| number.to_string()).collect();
    assert_eq!(job.lines()[1..=400], numbers);
    assert!(job.read("both").starts_with(&numbers.join("\n")));
}

#[test]
fn a_child_that_keeps_the_pipe_open_is_left_running() {
    let job = Job::new();
    let output = job.run("sleep 600 & echo $! > pid; printf last; exit 3");
    kill_process(Pid::from_raw(job.read("pid").trim().parse().unwrap()).unwrap(), Signal::KILL).unwrap();
    assert_eq!((output.status.code(), &job.lines()[1][..]), (Some(3), "last"));
}

#[test]
fn a_child_that_goes_on_printing_does_not_hold_it_up() {
    for child in ["yes $(seq 100)", "while echo tick; do sleep 0.05; done"] {
        assert_eq!(Job::new().run(&format!("({child}) & exit 3")).status.code(), Some(3));
    }
}

#[test]
fn a_slow_reader_gets_all_even_through_a_pipe_that_does_not_block() {
    let job = Job::new();
    let (mut reader, writer) = io::pipe().unwrap();
    rustix::io::ioctl_fionbio(&writer, true).unwrap();
    let mut child = job.command("seq 20000").stdout(writer).spawn().unwrap();
    // Longer than buildfold waits for a command's children.
    std::thread::sleep(std::time::Duration::from_secs(1));
    let printed = io::read_to_string(&mut reader).unwrap();
    assert!(child.wait().unwrap().success() && printed.lines().count() == 20_000);
}

#[test]
fn the_command_learns_that_its_reader_has_gone() {
    let job = Job::new();
    let mut child = start(job.command("echo ready; yes; exit 3"));
    drop((child.stdout.take(), child.stderr.take()));
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert!(job.page().contains("ready"));
}

#[test]
fn on_a_terminal_the_command_has_one_of_the_same_size() {
    let job = Job::new();
    let size = |ws_col| Winsize { ws_row: 30, ws_col, ws_xpixel: 0, ws_ypixel: 0 };
    let terminal = openpty(None, Some(&size(91))).unwrap();
    let script = r"trap 'stty size <&3; exit' WINCH; exec 3>&1
        test -t 1 && ! test -t 2 && printf '\033[31m%s\033[m\n' $(stty size <&3 | tr ' ' x)
        while :; do sleep 0.05; done";
    let mut child = job.command(script).stdout(terminal.user).spawn().unwrap();
    let screen = File::from(terminal.controller);
    assert_eq!(next_line(&screen), "\x1b[31m30x91\x1b[m");
    tcsetwinsize(&screen, size(120)).unwrap();
    send(&child, Signal::WINCH);
    assert_eq!(next_line(&screen), "30 120");
    child.wait().unwrap();
    assert_eq!(job.lines()[1], "\x1b[31m30x91\x1b[m");
}
