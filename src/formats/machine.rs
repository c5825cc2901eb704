//! What programs print when the machine gives out. The phrases are in lower case, and may stand anywhere in a line.

use serde::{Deserialize, Serialize};

/// What gave out, where a failure is probably the machine's and not the code's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MachineFault {
    /// A host could not be found or reached, or a server was out of order.
    Network,
    /// The disk is full or failing.
    Disk,
    /// Memory ran out.
    Memory,
    /// The machine that ran the job was lost or shut down.
    Runner,
}

const DISK: &[&str] = &[
    "no space left on device",
    "disk quota exceeded",
    "not enough space",
    "not enough disk space",
    "enough free space",
    "more space needed on",
    "disk space monitor",
    "input/output error",
];
const MEMORY: &[&str] = &[
    "cannot allocate memory",
    "out of memory",
    "memory exhausted",
    "memoryerror",
    "memory allocation of ",
    "oomkill",
    "oom-kill",
    "killed signal terminated program",
    "internal compiler error: killed",
    " killed  ",
    "signal: killed",
    "signal: 9, sigkill",
    "received \"killed\"",
    "exit code 137",
    "exit code: 137",
];
const RUNNER: &[&str] = &[
    "runner has received a shutdown",
    "lost communication with the server",
    "stopped hearing from agent",
    "job failed (system failure)",
    "agent was removed",
    "agent went offline",
    "remoting.channelclosedexception",
    "remoting.requestabortedexception",
    "pod was evicted",
];
const NETWORK: &[&str] = &[
    "resolve host",
    "resolve proxy",
    "failure in name resolution",
    "temporary failure resolving",
    "name or service not known",
    "no such host",
    "unknownhostexception",
    "getaddrinfo enotfound",
    "eai_again",
    "econnreset",
    "etimedout",
    "enetunreach",
    "network is unreachable",
    "no route to host",
    "connection reset by peer",
    "connection timed out",
    "failed to connect to",
    "read operation timed out",
    "read timed out",
    "connect timed out",
    "tls handshake timeout",
    "i/o timeout",
    "ssl connect error",
    "winhttpsendrequest failed",
    "remote end hung up",
    "early eof",
    "curl: (18)",
    "curl: (28)",
    "curl: (35)",
    "curl: (52)",
    "curl: (56)",
    "curl: (92)",
    "bad gateway",
    "service unavailable",
    "service temporarily unavailable",
    "gateway time",
    "500 internal server error",
    "too many requests",
    "toomanyrequests",
];
const PASSING_STATUSES: &[&str] = &["429", "500", "502", "503", "504"];
const REFUSING_STATUSES: &[&str] = &["400", "401", "403", "404", "410"];

/// The fault that a line shows.
pub fn symptom(line: &str, is_download: bool) -> Option<MachineFault> {
    use MachineFault::{Disk, Memory, Network, Runner};
    let phrases = [(Disk, DISK), (Memory, MEMORY), (Runner, RUNNER), (Network, NETWORK)];
    match phrases.into_iter().find(|(_, phrases)| has_any(line, phrases)) {
        Some((fault, _)) => Some(fault),
        None if line == "killed" => Some(Memory),
        // Anywhere else, what refuses is mostly a service that the job should have started.
        None if is_download && line.contains("connection refused") => Some(Network),
        None => has_status(line, PASSING_STATUSES).then_some(Network),
    }
}

/// Whether a server answered no, or is one that the job itself should have started. Trying again would not help.
pub fn clears_the_network(line: &str) -> bool {
    const PHRASES: &[&str] = &[
        "404 not found",
        "404  not found",
        "403 forbidden",
        "401 unauthorized",
        "permission denied",
        "authentication failed",
        "localhost",
        "127.0.0.1",
        "0.0.0.0",
        "[::1]",
    ];
    has_any(line, PHRASES) || has_status(line, REFUSING_STATUSES)
}

/// Whether a message quotes what it looked for.
pub fn is_expectation(line: &str) -> bool {
    line.starts_with("expect") || has_any(line, &["assert", " expect", "should ", "did not raise", " want"])
}

fn has_any(line: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| line.contains(phrase))
}

/// As in `returned error: 503` or `HTTP 404`.
fn has_status(line: &str, statuses: &[&str]) -> bool {
    let words: Vec<_> = line.split([' ', ':', '=', ',', '.', '(', ')']).filter(|word| !word.is_empty()).collect();
    words
        .array_windows()
        .any(|[label, figure]| matches!(*label, "error" | "status" | "code" | "http") && statuses.contains(figure))
}
