//! Passes the command's output on as it comes, and to the recording.

use std::fs::File;
use std::io::{self, IsTerminal, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{OutputModes, tcgetattr, tcgetwinsize, tcsetwinsize};
use rustix_openpty::{Pty, openpty};
use same_file::Handle;

use super::recording::{PartialLine, Recording};

const PIECE_BYTES: usize = 64 << 10;
/// Once the command has ended, what it left running is waited for this long in all, and may print this much. That is
/// more than a pipe holds, so none of the command's own output is lost, however slowly it is taken.
const LINGER: Duration = Duration::from_millis(500);
const LINGER_BYTES: usize = 4 << 20;

/// Standard output, and then standard error if that leads elsewhere.
pub struct Streams(Vec<Stream>);

struct Stream {
    /// `None` once it is closed.
    source: Option<File>,
    destination: File,
    line: PartialLine,
    is_mid_line: bool,
}

/// Whether the output ended without a line feed.
#[derive(Default)]
pub struct MidLine {
    pub stdout: bool,
    pub stderr: bool,
}

/// A pseudo-terminal, and the real one that it stands for.
pub struct Terminal {
    pseudo: File,
    real: File,
}

impl Streams {
    /// Where both streams lead to one place, they share a pipe, which keeps their order exact.
    pub fn attach(command: &mut Command) -> io::Result<Self> {
        let (stdout, inlet) = Stream::to(io::stdout().as_fd())?;
        command.stdout(inlet.try_clone()?);
        if Handle::stdout().is_ok_and(|stdout| Handle::stderr().is_ok_and(|stderr| stdout == stderr)) {
            command.stderr(inlet);
            return Ok(Self(vec![stdout]));
        }
        let (stderr, inlet) = Stream::to(io::stderr().as_fd())?;
        command.stderr(inlet);
        Ok(Self(vec![stdout, stderr]))
    }

    pub fn terminals(&self) -> Vec<Terminal> {
        let terminal = |stream: &Stream| {
            let pseudo = stream.source.as_ref().filter(|source| source.is_terminal())?;
            Some(Terminal { pseudo: pseudo.try_clone().ok()?, real: stream.destination.try_clone().ok()? })
        };
        self.0.iter().filter_map(terminal).collect()
    }

    /// `exit_notice` is closed when the command has ended.
    pub fn relay(mut self, exit_notice: &PipeReader, recording: &mut Recording) -> MidLine {
        let mut piece = vec![0; PIECE_BYTES];
        while let Some(ready) = self.wait(Some(exit_notice), None) {
            self.pass_on(&ready, &mut piece, recording);
        }
        let (mut patience, mut bytes) = (LINGER, 0);
        while bytes < LINGER_BYTES {
            let start = Instant::now();
            let Some(ready) = self.wait(None, Some(patience)) else { break };
            patience = patience.saturating_sub(start.elapsed());
            bytes += self.pass_on(&ready, &mut piece, recording);
        }
        for stream in &mut self.0 {
            recording.end_line(&mut stream.line);
        }
        let is_shared = self.0.len() == 1;
        MidLine { stdout: !is_shared && self.0[0].is_mid_line, stderr: self.0[self.0.len() - 1].is_mid_line }
    }

    /// The streams that can be read. `None` if all are closed, the notice has come, or the time is up.
    fn wait(&self, notice: Option<&PipeReader>, patience: Option<Duration>) -> Option<Vec<usize>> {
        let open = self.0.iter().enumerate().filter_map(|(index, stream)| Some((index, stream.source.as_ref()?)));
        let (indices, mut polled): (Vec<_>, Vec<_>) =
            open.map(|(index, source)| (index, PollFd::new(source, PollFlags::IN))).unzip();
        if polled.is_empty() {
            return None;
        }
        polled.extend(notice.map(|notice| PollFd::new(notice, PollFlags::IN)));
        let timeout = patience.and_then(|patience| Timespec::try_from(patience).ok());
        rustix::io::retry_on_intr(|| poll(&mut polled, timeout.as_ref())).ok().filter(|&count| count > 0)?;
        let ready = polled.iter().enumerate().filter(|(_, polled)| !polled.revents().is_empty());
        ready.map(|(position, _)| indices.get(position).copied()).collect()
    }

    fn pass_on(&mut self, ready: &[usize], piece: &mut [u8], recording: &mut Recording) -> usize {
        ready.iter().map(|&index| self.0[index].pass_on(piece, recording)).sum()
    }
}

impl Stream {
    /// Also gives the end for the command to write to: a terminal if the destination is one, so that it keeps its colours.
    fn to(destination: BorrowedFd) -> io::Result<(Self, OwnedFd)> {
        let (source, inlet) = match pseudo_terminal(destination) {
            Ok(Pty { controller, user }) => (controller, user),
            Err(_) => io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?,
        };
        let (source, destination) = (Some(source.into()), destination.try_clone_to_owned()?.into());
        Ok((Self { source, destination, line: PartialLine::default(), is_mid_line: false }, inlet))
    }

    /// Gives the number of bytes that came.
    fn pass_on(&mut self, piece: &mut [u8], recording: &mut Recording) -> usize {
        let piece = match self.source.as_mut().map(|source| source.read(piece)) {
            Some(Ok(length @ 1..)) => &piece[..length],
            Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => return 0,
            // A pseudo-terminal ends with an error.
            _ => {
                self.source = None;
                return 0;
            }
        };
        // The command learns that its reader has gone, as it would without buildfold. No other fault stops a build.
        if write_patiently(&self.destination, piece).is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            self.source = None;
        }
        self.is_mid_line = !piece.ends_with(b"\n");
        recording.take(&mut self.line, piece);
        piece.len()
    }
}

impl Terminal {
    pub fn copy_size(&self) {
        // A terminal that has gone has no size.
        tcgetwinsize(&self.real).and_then(|size| tcsetwinsize(&self.pseudo, size)).ok();
    }
}

fn pseudo_terminal(real: BorrowedFd) -> rustix::io::Result<Pty> {
    let mut settings = tcgetattr(real)?;
    // The real one adds the carriage returns.
    settings.output_modes.remove(OutputModes::OPOST);
    openpty(Some(&settings), tcgetwinsize(real).ok().as_ref())
}

/// Another program may have made the destination non-blocking.
fn write_patiently(mut destination: &File, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match destination.write(bytes) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(length) => bytes = &bytes[length..],
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                poll(&mut [PollFd::new(destination, PollFlags::OUT)], None).ok();
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
