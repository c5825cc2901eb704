//! The lines that `buildfold run` puts around a command's output. Exported pages and saved logs hold them, so their
//! wording stays readable.

use std::fmt::{self, Display};

use crate::rules::{Format, Kind, Role, line};

pub(crate) static FORMAT: Format = Format {
    rules: &[
        line(r"buildfold run: \$ ", "buildfold run: $ make -j8").starts().is(Role::Command),
        line(r"buildfold run: job (?<package>.+)$", "buildfold run: job Checks / build").is(Role::Routine),
        line(r"buildfold run: checkout of ", "buildfold run: checkout of example/frob").is(Role::Routine),
        line(r"buildfold run: exit status 0$", "buildfold run: exit status 0").passes(),
        line(r"buildfold run: exit status \d+$", "buildfold run: exit status 2").fails(),
        line(r"buildfold run: cannot start ", "buildfold run: cannot start mkae: No such file or directory")
            .fails()
            .error(Kind::Dependency),
        line(r"buildfold run: cancelled by ", "buildfold run: cancelled by SIGINT").fails().error(Kind::Other),
        line(r"buildfold run: the command was killed by ", "buildfold run: the command was killed by SIGKILL")
            .fails()
            .error(Kind::Crash),
    ],
    ..Format::SERVICE
};

/// One of those lines.
#[expect(missing_docs, reason = "each is shown below")]
pub enum Remark<'a> {
    Job { title: &'a str },
    Checkout { repository: &'a str, commit: Option<&'a str>, folder: Option<&'a str> },
    Started { command: &'a str },
    NotStarted { program: &'a str, reason: &'a str },
    Cancelled { signal: &'a str },
    Killed { signal: &'a str },
    Ended { status: u8 },
}

impl Display for Remark<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Self::Job { title } => format!("job {title}"),
            Self::Checkout { repository, commit, folder } => {
                let part = |word, value: &Option<&str>| value.map_or_default(|value| format!(" {word} {value}"));
                format!("checkout of {repository}{}{}", part("at", commit), part("in", folder))
            }
            Self::Started { command } => format!("$ {command}"),
            Self::NotStarted { program, reason } => format!("cannot start {program}: {reason}"),
            Self::Cancelled { signal } => format!("cancelled by {signal}"),
            Self::Killed { signal } => format!("the command was killed by {signal}"),
            Self::Ended { status } => format!("exit status {status}"),
        };
        write!(out, "buildfold run: {}", text.replace(char::is_control, " "))
    }
}
