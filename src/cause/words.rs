//! Reads a line as English: its words as hashes, and the cues among them.
//!
//! Names, paths and figures count only as what they are, so a masked secret reads like the secret.

use std::sync::LazyLock;

use foldhash::HashMap;

const MAX_READ_BYTES: usize = 600;
const MAX_WORDS: usize = 32;
/// No word of English is longer.
const MAX_WORD_BYTES: usize = 16;
const OPENING_WORDS: u8 = 2;
const MIN_NAME_BYTES: usize = 5;

/// Something that a line says, whichever program printed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Error,
    Failure,
    /// Something is absent, refused or malformed.
    Reason,
    Negation,
    /// A test's expectation.
    Expectation,
    /// Only that something ended badly, or where to read more.
    Aftermath,
    /// A count of errors or failures.
    Tally,
    AllClear,
    /// A warning, or trouble that the program goes on from.
    Tolerance,
    Chatter,
    /// The name of an exception's type.
    Exception,
    /// A file and a line in it.
    Location,
    /// A cross or a like sign.
    Cross,
}

impl Cue {
    const fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// Words, and pairs of them joined by `+`. A figure is `0` or `#`, and a name is `@`.
const LEXICON: &[(Cue, &str)] = &[
    (Cue::Error, "error errors err fatal panic panicked exception traceback critical severe segmentation segfault"),
    (Cue::Error, "crash crashed died killed core+dumped fehler erreur errore erro"),
    (Cue::Failure, "fail fails failed failure failures failing abort aborted aborting not+ok unsuccessful errored"),
    (Cue::Reason, "cannot can't couldn't could+not can+not unable missing invalid illegal denied refused rejected"),
    (Cue::Reason, "forbidden unauthorized unknown unrecognized unrecognised unsupported undefined undeclared unmet"),
    (
        Cue::Reason,
        "unresolved unexpected unexpectedly unreachable unavailable unsatisfiable unhandled uncaught unbound",
    ),
    (Cue::Reason, "exceeds exceeded mismatch mismatched incompatible conflict conflicts conflicting corrupt corrupted"),
    (Cue::Reason, "broken bad wrong incorrect malformed ambiguous duplicate expired insufficient violation violations"),
    (Cue::Reason, "timed+out no+such not+found not+defined not+allowed not+supported not+available not+set not+exist"),
    (Cue::Reason, "doesn't+exist not+installed not+permitted not+recognized not+match not+met no+match no+matching"),
    (Cue::Reason, "too+many too+large too+long too+old no+space of+memory nothing+provides already+exists is+required"),
    (Cue::Reason, "must deadlock overflow failed+to caused+by reset+by no+longer vulnerabilities differ differs"),
    (Cue::Negation, "no not never none nothing doesn't don't didn't isn't wasn't won't hasn't aren't requires"),
    (Cue::Expectation, "expected expecting expect actual got received assert assertion wanted want should"),
    (Cue::Aftermath, "exit exited exiting non-zero nonzero returned return+code error+code with+code build+failed"),
    (Cue::Aftermath, "command+failed job+failed task+failed step+failed process+failed build+failure script+failed"),
    (Cue::Aftermath, "compilation+failed compilation+terminated with+errors errors+occurred for+more for+details"),
    (Cue::Aftermath, "see above previous rerun re-run log+file complete+log full+log stopping stopped giving+up"),
    (Cue::Tally, "#+error #+errors #+failed #+failing #+failure #+failures #+problems #+problem #+issues failed+#"),
    (Cue::Tally, "errors+# failures+# tests+failed test+failures"),
    (Cue::AllClear, "0+errors 0+error 0+failed 0+failures errors+0 error+0 failed+0 fail+0 failures+0 no+errors"),
    (Cue::AllClear, "no+error without+errors no+failures ok pass passed passing success successful successfully"),
    (Cue::AllClear, "succeeded done yes"),
    (Cue::Tolerance, "warning warnings warn deprecated deprecation ignored ignoring skipping skipped skip optional"),
    (Cue::Tolerance, "retrying retry fallback falling+back continuing disabled disabling assuming non-fatal xfail"),
    (Cue::Chatter, "info debug trace verbose note notice hint help checking looking performing running downloading"),
];

const CROSSES: [char; 8] = ['✖', '✗', '✘', '✕', '❌', '⨯', '×', '●'];
const TICKS: [char; 4] = ['✓', '✔', '✅', '√'];

/// What is read from one line.
#[derive(Clone, Default)]
pub struct Words {
    /// Its words, its pairs of words and how it starts and ends, for the fitted weights.
    pub terms: Vec<u32>,
    /// The names and files in it.
    pub names: Vec<u32>,
    /// Equal for lines that differ only in names and figures.
    pub shape: u32,
    /// Equal for lines that differ only in figures and folders.
    pub gist: u32,
    /// Equal for lines that start alike.
    pub opening: u32,
    pub count: u8,
    pub plain_count: u8,
    /// How many words come before the first complaint.
    pub complaint_at: Option<u8>,
    cues: u16,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let text = text[..text.floor_char_boundary(MAX_READ_BYTES)].trim();
        let mut words = Self { terms: Vec::with_capacity(2 * MAX_WORDS), ..Self::default() };
        let mut previous = hash("^");
        for chunk in text.split_ascii_whitespace() {
            if words.count as usize == MAX_WORDS {
                break;
            }
            previous = words.take(chunk, previous);
        }
        if !text.is_ascii() {
            words.cues |= if text.contains(CROSSES) { Cue::Cross.bit() } else { 0 };
            words.cues |= if text.contains(TICKS) { Cue::AllClear.bit() } else { 0 };
        }
        let ending = text.bytes().last().filter(|last| b":.!;,?{".contains(last)).unwrap_or(0);
        words.terms.push(join(hash("$"), ending.into()));
        words
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.cues & cue.bit() != 0
    }

    /// Whether anything in it sounds like trouble.
    pub fn sounds_bad(&self) -> bool {
        self.cues & COMPLAINTS != 0 || self.has(Cue::Expectation) || self.has(Cue::Location)
    }

    /// Whether it speaks of trouble and does not take that back.
    pub fn complains(&self) -> bool {
        self.cues & COMPLAINTS != 0 && !self.has(Cue::AllClear) && !self.has(Cue::Tolerance)
    }

    /// Takes the text between two spaces, and returns its word.
    fn take(&mut self, chunk: &str, previous: u32) -> u32 {
        static CUES: LazyLock<HashMap<u32, u16>> = LazyLock::new(cues_by_term);
        let core = chunk.trim_matches(|character: char| !character.is_alphanumeric());
        let class = if chunk.contains(MASK) && !core.contains(['/', '=']) { Class::Name } else { Class::of(core) };
        let word = match class {
            Class::Plain => hash(core),
            Class::Marks => hash(&chunk[..chunk.floor_char_boundary(3)]),
            Class::Figure => hash(if core == "0" { "0" } else { "#" }),
            Class::Name => hash("@"),
            _ => join(hash("@"), class as u32),
        };
        let pair = join(previous, word);
        self.terms.extend([word, pair]);
        if class == Class::Plain && (self.count == 0 || chunk.ends_with([':', ']'])) {
            self.terms.push(join(hash_exactly(chunk), u32::from(self.count.min(2))));
        }
        if self.count == 0 {
            let marks = chunk.bytes().take_while(|&byte| byte != b'=').filter(u8::is_ascii_punctuation).take(3);
            self.terms.push(marks.fold(class as u32, |term, mark| join(term, mark.into())));
        }
        let of_pair = CUES.get(&pair).copied().unwrap_or(0);
        let mut cues = CUES.get(&word).copied().unwrap_or(0) | of_pair;
        match class {
            Class::Exception => cues |= Cue::Exception.bit(),
            Class::Location => cues |= Cue::Location.bit(),
            // "not ok" is no good news.
            _ if of_pair & Cue::Failure.bit() != 0 => cues &= !Cue::AllClear.bit(),
            _ => {}
        }
        if cues & COMPLAINTS != 0 {
            self.complaint_at.get_or_insert(self.count);
        }
        self.cues |= cues;
        self.shape = join(self.shape, word);
        self.gist = join(self.gist, word);
        if self.count < OPENING_WORDS {
            self.opening = self.shape;
        }
        if matches!(class, Class::Name | Class::Path | Class::Location) && !chunk.contains(MASK) {
            let file = core.rsplit(['/', '\\']).next().unwrap_or(core);
            let name = file.split([':', '(']).next().unwrap_or(file);
            self.gist = join(self.gist, hash(name));
            self.names.extend((name.len() >= MIN_NAME_BYTES).then(|| hash(name)));
        }
        self.count += 1;
        self.plain_count += u8::from(class == Class::Plain);
        word
    }
}

const COMPLAINTS: u16 =
    Cue::Error.bit() | Cue::Failure.bit() | Cue::Reason.bit() | Cue::Exception.bit() | Cue::Cross.bit();
/// What stands for a secret in an exported log.
const MASK: &str = "[masked";

/// What kind of thing stands between two spaces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Plain,
    Marks,
    Figure,
    Name,
    Exception,
    Assignment,
    Address,
    Path,
    Location,
}

impl Class {
    /// `core` has no punctuation at its ends.
    fn of(core: &str) -> Self {
        let bytes = core.as_bytes();
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || b"'-".contains(byte) || !byte.is_ascii();
        let has_hump = || bytes.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        if bytes.is_empty() {
            Self::Marks
        } else if bytes.len() <= MAX_WORD_BYTES && bytes.iter().all(is_letter) && !has_hump() {
            Self::Plain
        } else if bytes.iter().all(|byte| byte.is_ascii_digit() || b".,:/".contains(byte)) {
            Self::Figure
        } else if bytes.contains(&b'=') {
            Self::Assignment
        } else if core.ends_with("Error") || core.ends_with("Exception") || core.ends_with("Failure") {
            Self::Exception
        } else if bytes.windows(3).any(|three| three == b"://") {
            Self::Address
        } else if is_location(bytes) {
            Self::Location
        } else if bytes.contains(&b'/') || bytes.contains(&b'\\') {
            Self::Path
        } else {
            Self::Name
        }
    }
}

/// Whether a line number follows a file's extension.
fn is_location(word: &[u8]) -> bool {
    let starts_number =
        |three: &[u8]| three[0].is_ascii_alphabetic() && b":(".contains(&three[1]) && three[2].is_ascii_digit();
    word.windows(3).position(starts_number).is_some_and(|at| word[..at].contains(&b'.'))
}

fn cues_by_term() -> HashMap<u32, u16> {
    let mut cues = HashMap::default();
    for (cue, entries) in LEXICON {
        for entry in entries.split(' ') {
            let term = entry.split_once('+').map_or(hash(entry), |(first, second)| join(hash(first), hash(second)));
            *cues.entry(term).or_default() |= cue.bit();
        }
    }
    cues
}

const FNV_OFFSET: u32 = 0x811C_9DC5;
const FNV_PRIME: u32 = 0x0100_0193;

/// FNV-1a, in any case. The fitted weights are stored by it, so it is the same on every platform.
fn hash(word: &str) -> u32 {
    word.bytes().fold(FNV_OFFSET, |hash, byte| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(FNV_PRIME))
}

fn hash_exactly(word: &str) -> u32 {
    word.bytes().fold(FNV_OFFSET, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(FNV_PRIME))
}

fn join(first: u32, second: u32) -> u32 {
    (first.rotate_left(13) ^ second).wrapping_mul(0x9E37_79B1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_is_a_word_and_no_part_of_a_name() {
        for text in ["frob: no such table", "KeyError: 'x'", "not ok 3 sums", "✗ scales", "[ERROR] gone"] {
            assert!(Words::of(text).complains(), "{text}");
        }
        for text in ["cc -Werror=format -c error.c", "Setting up libgpg-error0", "12 passed, 0 failed", "warning: bad"]
        {
            assert!(!Words::of(text).complains(), "{text}");
        }
    }

    #[test]
    fn a_masked_secret_reads_like_the_secret() {
        let pairs = [
            ("error: key ghp_0a1b2c3d4e5f6g7h was refused", "error: key [masked] was refused"),
            ("TOKEN=hunter2 is invalid", "TOKEN=[masked] is invalid"),
            ("cannot reach https://ci:pw1@example.org/a", "cannot reach https://ci:[masked]@example.org/a"),
        ];
        for (secret, masked) in pairs {
            assert_eq!(Words::of(secret).terms, Words::of(masked).terms, "{secret}");
        }
    }

    #[test]
    fn lines_of_one_shape_differ_in_names_and_figures() {
        let [one, other, third] =
            ["src/a.c:3: no frob_1 here", "b.c:44: no frob_2 here", "lib/a.c:9: no frob_1 here"].map(Words::of);
        assert_eq!(one.shape, other.shape);
        assert_ne!(one.gist, other.gist);
        assert_eq!(one.gist, third.gist);
        assert!(one.has(Cue::Location));
    }

    #[test]
    fn the_hash_is_the_published_one() {
        assert_eq!(hash("Foobar"), 0xBF9C_F968);
    }
}
