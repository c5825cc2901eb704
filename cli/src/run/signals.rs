//! Passes signals on to the command, and keeps them from ending buildfold before the page is written.

use std::process::Child;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH, SIGXFSZ};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;
use signal_hook::low_level::signal_name;

use super::streams::Terminal;
use crate::messages::warn;

const CANCELLING: [i32; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];
const OTHERS: [i32; 4] = [SIGUSR1, SIGUSR2, SIGWINCH, SIGXFSZ];
/// A service that has gone from SIGINT to SIGTERM is about to kill everything; GitHub does so 2.5 seconds later.
const LAST_CHANCE: Duration = Duration::from_secs(1);

/// Who gets the signals.
#[derive(Clone, Copy)]
pub enum Target {
    /// The command and all that it starts, as with Ctrl-C. A shell or make would not pass SIGINT on.
    Group(Pid),
    /// The command alone, which is in buildfold's own group.
    Process(Pid),
}

impl Target {
    pub fn new(child: &Child, has_own_group: bool) -> Self {
        if has_own_group { Self::Group(Pid::from_child(child)) } else { Self::Process(Pid::from_child(child)) }
    }
}

#[derive(Clone)]
pub struct Forwarder(Arc<Mutex<State>>);

struct State {
    /// `None` once the command has ended, as its id may then become another's.
    target: Option<Target>,
    /// The first signal that asked for an end.
    cancellation: Option<i32>,
}

impl Forwarder {
    pub fn start(target: Target, terminals: Vec<Terminal>) -> Self {
        let forwarder = Self(Arc::new(Mutex::new(State { target: Some(target), cancellation: None })));
        match SignalsInfo::<WithOrigin>::new(CANCELLING.iter().chain(&OTHERS)) {
            Ok(signals) => {
                let forwarder = forwarder.clone();
                thread::spawn(move || forwarder.forward(signals, target, &terminals));
            }
            Err(error) => warn(&format!("signals will not reach the command: {error}")),
        }
        forwarder
    }

    /// Gives the signal that cancelled the command. Later ones are ignored.
    pub fn finish(&self) -> Option<i32> {
        let mut state = self.0.lock().ok()?;
        state.target = None;
        state.cancellation
    }

    fn forward(&self, mut signals: SignalsInfo<WithOrigin>, target: Target, terminals: &[Terminal]) {
        for origin in &mut signals {
            let earlier = self.note(origin.signal);
            let shares_keyboard = matches!(target, Target::Process(_));
            match origin.signal {
                // A limit on the size of files is met by the write that fails.
                SIGXFSZ => continue,
                // The terminal has sent it to the command too.
                SIGINT | SIGQUIT if shares_keyboard && origin.process.is_none() => continue,
                SIGWINCH => terminals.iter().for_each(Terminal::copy_size),
                _ => {}
            }
            if let Some(signal) = Signal::from_named_raw(origin.signal) {
                self.send(signal);
            }
            if (earlier, origin.signal) == (Some(SIGINT), SIGTERM) {
                thread::sleep(LAST_CHANCE);
                self.send(Signal::KILL);
            }
        }
    }

    /// Gives the cancellation that came before this signal.
    fn note(&self, signal: i32) -> Option<i32> {
        let mut state = self.0.lock().ok()?;
        let earlier = state.cancellation;
        state.cancellation = earlier.or(CANCELLING.contains(&signal).then_some(signal));
        earlier
    }

    fn send(&self, signal: Signal) {
        // It may have ended just now.
        match self.0.lock().ok().and_then(|state| state.target) {
            Some(Target::Group(group)) => kill_process_group(group, signal).ok(),
            Some(Target::Process(process)) => kill_process(process, signal).ok(),
            None => None,
        };
    }
}

pub fn name(signal: i32) -> String {
    signal_name(signal).map_or_else(|| format!("signal {signal}"), Into::into)
}
