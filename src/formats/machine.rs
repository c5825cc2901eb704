//! What programs print when the machine gives out. The patterns are not anchored.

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

/// For each fault, a pattern in lower case, and an example.
pub const SYMPTOMS: &[(MachineFault, &str, &str)] = &[
    (
        MachineFault::Disk,
        concat!(
            r"no space left on device|disk quota exceeded|not enough (free )?(disk )?space|enough free space",
            r"|disk space monitor|free space of .* is running low|input/output error|more space needed on",
        ),
        "cp: error writing 'frob': No space left on device",
    ),
    (
        MachineFault::Memory,
        concat!(
            r"cannot allocate memory|out of memory|memory exhausted|java\.lang\.outofmemoryerror|^memoryerror|oom-?kill",
            r#"|killed signal terminated program|(^|\d )killed( {2}|$)|signal: (9, sigkill|killed)|received "?killed"#,
            r"|internal compiler error: killed|memory allocation of \d+ bytes failed|exit code:? 137\b",
        ),
        "c++: fatal error: Killed signal terminated program cc1plus",
    ),
    (
        MachineFault::Runner,
        concat!(
            r"runner has received a shutdown|lost communication with the server|stopped hearing from agent",
            r"|job failed \(system failure\)|agent (was lost|was removed|went offline)|channelclosedexception",
            r"|remoting\.requestabortedexception|pod was (evicted|deleted)|cannot connect to the docker daemon at unix",
        ),
        "##[error]The runner has received a shutdown signal.",
    ),
    (
        MachineFault::Network,
        concat!(
            r"(could not|couldn't|unable to) resolve (host|proxy|'[a-z\d-]+(\.[a-z\d-]+)*\.(com|org|net|io)')|temporary failure (in name resolution|resolving)",
            r"|name or service not known|no such host|unknownhostexception|\b(eai_again|econnreset|etimedout|enetunreach)\b",
            r"|getaddrinfo enotfound|network is unreachable|no route to host|connection (reset by peer|timed out|refused)",
            r"|failed to connect to|(read operation|read|connect) timed out|tls handshake timeout|i/o timeout",
            r"|winhttpsendrequest failed|ssl connect error|remote end hung up|early eof|curl: \((5|6|7|18|28|35|52|55|56|92)\)",
            r"|50[0234]:? +(bad gateway|service (temporarily )?unavailable|gateway time|internal server|server error)",
            r"|(error|status( code)?|response code|http)[: =]+(429|50[0234])\b|too ?many ?requests",
        ),
        "curl: (22) The requested URL returned error: 503",
    ),
];

/// A server that answered no, or one that the job itself should have started: trying again would not help.
pub const NOT_THE_NETWORK: &str = concat!(
    r"(error|status( code)?|response code|http(/[\d.]+)?)[: =]+(40[0134]|410)\b|\b40[134]:? +(not found|forbidden|unauth)",
    r"|permission denied|authentication failed|localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]",
);

/// A message that quotes what it looked for.
pub const EXPECTATION: &str = r"assert|\bexpect|should |did not raise|\bwant(ed)?[: ]";
