//! What failures with one cause have in common, whatever their paths, versions, hosts and numbers.

use crate::build::Build;
use crate::cause::{Cause, MachineFault, Reason};
use crate::gist::{self, Keep};
use crate::outline::FailedTest;
use crate::rules::Kind;

/// Words that say no more than that something failed.
const HOLLOW_WORDS: &str = "a an the with of in at to has have was is and error errors fatal fail fails failed failing \
    failure failures exit exited status code command process completed returned non zero build job task step test tests \
    make linking cc occurred unexpected assertion assert false none traceback most recent call last";
/// Parts of the names of exceptions that tell only that one test's expectation was not met.
const TESTS_OWN_ERRORS: [&str; 6] = ["Assert", "Comparison", "Expectation", "Timeout", "TimedOut", "Mismatch"];
const UNKNOWN_HOST: [&str; 6] =
    ["resol", "no such host", "service not known", "unknownhost", "getaddrinfo", "eai_again"];
const SERVER_ERROR: [&str; 6] = [" 429", " 500", " 502", " 503", " 504", "many requests"];
const HOST_ENDINGS: &str = "com org net io dev edu gov local internal de cn uk fr jp ru";
/// How many lines below a hollow headline count.
const DETAIL_LINES: usize = 3;

/// What a signature is made from.
pub struct Subject<'a> {
    pub build: &'a Build,
    pub cause: &'a Cause,
    /// The cause's headline, masked.
    pub headline: &'a str,
    /// The package that is built, masked.
    pub package: Option<&'a str>,
}

impl Subject<'_> {
    /// All other text passes `mask`, since a link may carry the result.
    pub fn signature(&self, mask: &mut dyn FnMut(&str) -> String) -> u64 {
        let parts = match (self.cause.machine_fault, self.test()) {
            (Some(fault), _) => vec![self.what_gave_out(fault).into()],
            (None, Some(test)) => self.of_test(&mask(&test.name), &mask(&test.message)),
            (None, None) if let Some((name, message)) = self.test_in_headline() => self.of_test(name, message),
            (None, None) => self.of_headline(mask),
        };
        gist::exact(&parts.join("\n"))
    }

    /// Every tool has its own words for the same fault of the machine.
    fn what_gave_out(&self, fault: MachineFault) -> &'static str {
        let text = format!("{} {}", self.headline, self.cause.text).to_ascii_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        match fault {
            MachineFault::Disk => "the disk",
            MachineFault::Memory => "the memory",
            MachineFault::Runner => "the runner",
            MachineFault::Network if says(&UNKNOWN_HOST) => "the name service",
            MachineFault::Network if says(&SERVER_ERROR) => "a server",
            MachineFault::Network => "a connection",
        }
    }

    fn of_test(&self, name: &str, message: &str) -> Vec<String> {
        let manner = match exception(message) {
            // Any test may be the first to meet it.
            Some(error) if !is_tests_own(error) && names_something(error) => return vec![self.essence(error)],
            Some(error) => error.split(':').next().unwrap_or(error).into(),
            None => gist::of(message, Keep::Wording).to_string(),
        };
        vec![self.package.unwrap_or_default().into(), test_essence(name), manner]
    }

    fn of_headline(&self, mask: &mut dyn FnMut(&str) -> String) -> Vec<String> {
        let essence = self.essence(exception(self.headline).unwrap_or(self.headline));
        let package = self.package.unwrap_or_default().into();
        if is_hollow(&essence) {
            vec![essence, package, self.circumstances(mask)]
        } else if self.cause.reason == Reason::LastOutput {
            vec![essence, package]
        } else {
            vec![essence]
        }
    }

    /// The failed test that the cause is of.
    fn test(&self) -> Option<&FailedTest> {
        let (line, failures) = (self.cause.line, &self.build.tests()?.failures);
        let is_around = |test: &&FailedTest| test.line == line || (test.first_line..=test.last_line).contains(&line);
        let is_tally = self.cause.kind == Kind::Test && is_hollow(&self.essence(self.headline));
        let is_of_test = matches!(self.cause.kind, Kind::Test | Kind::Crash | Kind::Other);
        failures.iter().find(is_around).filter(|_| is_of_test).or(failures.first().filter(|_| is_tally))
    }

    /// The name and the message, where no runner's results name the test.
    fn test_in_headline(&self) -> Option<(&str, &str)> {
        let is_test = |name: &str| !name.contains(' ') && name.to_ascii_lowercase().contains("test");
        self.headline.split_once(": ").filter(|(name, _)| self.cause.kind == Kind::Test && is_test(name))
    }

    /// What tells apart two failures that say too little: the lines below, the file, and the step.
    fn circumstances(&self, mask: &mut dyn FnMut(&str) -> String) -> String {
        let step = self.build.path_at(self.cause.line).pop().unwrap_or_default();
        let file = self.cause.file.as_deref().unwrap_or_default();
        let parts = self.cause.text.lines().skip(1).take(DETAIL_LINES).chain([file, &step]);
        parts.map(|part| self.essence(&mask(part))).collect::<Vec<_>>().join("\n")
    }

    /// The words that would be the same on another machine, in another version and in another package.
    fn essence(&self, message: &str) -> String {
        let mut kept = Vec::new();
        let mut words = message.split_whitespace().peekable();
        // A message starts with the file that it is about.
        let is_patch = self.cause.kind == Kind::Patch;
        words.next_if(|first| !is_patch && self.cause.file.as_deref().is_some_and(|file| names_file(first, file)));
        let mut previous = "";
        for word in words {
            let bare = word.trim_matches(|mark: char| !mark.is_alphanumeric() && mark != '_');
            let is_status = self.cause.kind == Kind::Fetch && bare.len() == 3 && bare.starts_with(['4', '5']);
            let is_unit = previous.starts_with(|first: char| first.is_ascii_digit()) && gist::is_unit(bare.as_bytes());
            // A missing module such as `frob.io` only looks like a host.
            let is_host = self.cause.kind != Kind::Dependency && previous != "named" && is_host(bare, previous);
            if (is_status && bare != "443") || is_quoted_name(word, bare) {
                kept.push(bare.to_owned());
            } else if !(is_unit || is_host || is_place(bare) || self.is_own_package(file_name(bare))) {
                let hash = gist::of(without_version(file_name(bare)), Keep::Names);
                let is_plain = bare.bytes().all(|byte| byte.is_ascii_alphabetic());
                kept.extend((hash != 0).then(|| if is_plain { bare.to_ascii_lowercase() } else { hash.to_string() }));
            }
            previous = bare;
        }
        kept.retain(|word| !["error", "fatal"].contains(&word.as_str()));
        kept.join(" ")
    }

    /// Whether a word is like `frob-1.2`, in the build of frob.
    fn is_own_package(&self, word: &str) -> bool {
        let rest = self.package.and_then(|package| word.strip_prefix(package)?.strip_prefix(['-', '_']));
        self.cause.kind != Kind::Fetch
            && rest.is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    }
}

/// From an exception's type on, as in `KeyError: 'frob'`.
fn exception(message: &str) -> Option<&str> {
    let is_type = |word: &str| {
        let name = word.trim_end_matches(':');
        ["Error", "Exception", "Failure"].iter().any(|ending| name.len() > ending.len() && name.ends_with(ending))
    };
    let mut at = 0;
    for word in message.split(' ') {
        if word.ends_with(':') && is_type(word) {
            return Some(&message[at..]);
        }
        at += word.len() + 1;
    }
    None
}

fn is_tests_own(error: &str) -> bool {
    TESTS_OWN_ERRORS.iter().any(|name| error.split(':').next().unwrap_or(error).contains(name))
}

/// Whether an exception says enough to be told from others of its type.
fn names_something(error: &str) -> bool {
    const TELLING_WORDS: usize = 4;
    error.contains(['\'', '"', '`', '(']) || error.split(' ').count() > TELLING_WORDS
}

/// A test's name without its folders and parameters. Its figures count, as tests are often numbered.
fn test_essence(name: &str) -> String {
    let without_parameters =
        name.split_once('[').filter(|(start, _)| !start.is_empty()).map_or(name, |(start, _)| start);
    let is_path = without_parameters.split(' ').next().is_some_and(|first| first.contains('.') && first.contains('/'));
    gist::of(if is_path { file_name(without_parameters) } else { without_parameters }, Keep::Figures).to_string()
}

fn is_hollow(essence: &str) -> bool {
    essence.split_whitespace().all(|word| HOLLOW_WORDS.split(' ').any(|hollow| hollow == word))
}

fn file_name(path: &str) -> &str {
    let path = path.split('?').next().unwrap_or(path);
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn names_file(word: &str, file: &str) -> bool {
    word.contains(file_name(file)) && word.ends_with([':', ')'])
}

/// Whether a word is like `src/frob.c:66` or `frob.cs(6,1)`.
fn is_place(word: &str) -> bool {
    let name = file_name(word);
    let is_line = |rest: &str| rest.trim_start_matches('[').starts_with(|first: char| first.is_ascii_digit());
    name.split_once([':', '(']).is_some_and(|(file, rest)| file.contains('.') && is_line(rest))
}

fn is_host(word: &str, previous: &str) -> bool {
    let name = word.split_once("://").map_or(word, |(_, rest)| rest);
    let name = name.split_once(':').map_or(name, |(name, _)| name);
    let has_host_ending =
        name.rsplit_once('.').is_some_and(|(_, last)| HOST_ENDINGS.split(' ').any(|known| known == last));
    !name.contains('/') && (has_host_ending || word.contains("://") || ["host", "resolving"].contains(&previous))
}

/// A quoted identifier counts whole, with its figures.
fn is_quoted_name(word: &str, bare: &str) -> bool {
    let is_identifier = bare.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && bare.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    word.starts_with(['\'', '"', '`', '‘']) && is_identifier && bare.contains('_')
}

/// `frob` of `frob-1.2rc1.tar.gz`, `frob==1.2` or `frob@v1`.
fn without_version(word: &str) -> &str {
    let starts_version = |text: &str| text.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
    let is_dotted = |text: &str| text.split_once('.').is_some_and(|(_, rest)| starts_version(rest));
    let mut starts = [0].into_iter().chain(word.match_indices(['-', '_', '=', '@', ':']).map(|(at, _)| at + 1));
    starts.find(|&at| starts_version(&word[at..]) && is_dotted(&word[at..])).map_or(word, |at| &word[..at])
}
