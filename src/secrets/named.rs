//! Finds the value that follows a secret's name: `NAME=value`, `"name": "value"`, `--name value`, `<name>value<`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::value::{self, Look};
use crate::text;

/// Every secret's name has one of these in it.
pub const CUES: &[&str] = &[
    "pass", "pwd", "_pw", "-pw", "dpw", "tpw", "psk", "_pin", "-pin", "secret", "token", "cred", "key", "auth", "_pat",
    "jwt", "salt", "session", "webhook",
];

const MAX_NAME_BYTES: usize = 100;
/// Before "key", these make it a secret one.
const SECRET_KEYS: &str = "api access private secret signing master encryption account license licence deploy app \
    application client consumer subscription auth shared admin service storage";
/// After a secret's word, these name something about the secret.
const ABOUT: &str = "file files path dir directory folder url uri endpoint host server port id ids name names user \
    username type kind format length len size count limit max min timeout ttl lifetime expiry expires expiration \
    enabled disabled required helper store provider source method mode policy stdin fd env var prompt regex pattern \
    ref arn version header field prefix scope scopes sock socket cache alias usage algorithm error errors \
    support libs cflags dev devel c h o cc cpp py rb js ts go rs java sh so json yml yaml xml txt html php";
/// At the start of a name, these make it a switch or a check.
const SWITCHES: &str = "have has is use with without enable disable no skip allow check config ac gl max min num";
/// Before "key", these make it something else.
const OTHER_KEYS: &str = "public pub cache restore primary foreign sort partition host project idempotency";
/// Before "token", these do.
const OTHER_TOKENS: &str = "unexpected expected next last current cancellation page continuation";

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Claim {
    /// Programs use the word for much else: a key, a session.
    Perhaps,
    /// A secret that a program made, although parsers have tokens too.
    Token,
    /// A secret that a person may have chosen.
    Password,
}

/// What stands between a name and its value.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    /// `=`, or the end of an XML tag.
    Tight,
    /// `: `, `=>` or a spaced `=`, as in prose and source code too.
    Loose,
    /// `:` alone, as in a package's coordinates too.
    Colon,
    Space,
}

struct Assignment<'a> {
    /// All text before the name.
    before: &'a [u8],
    name: &'a str,
    joint: Joint,
    value: &'a [u8],
    is_quoted: bool,
    /// All text after the value.
    after: &'a [u8],
}

/// Whether an environment variable holds a secret.
pub fn is_secret_variable(name: &str, value: &str) -> bool {
    let needed = |claim| if claim == Claim::Perhaps { Look::Random } else { Look::Word };
    claim(name).is_some_and(|claim| value::literal_look(value.trim().as_bytes()) >= needed(claim))
}

/// The name around the cue at `at`.
pub fn name_around(text: &[u8], at: usize) -> Range<usize> {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let before = text[..at].iter().rev().take(MAX_NAME_BYTES).take_while(is_in_name).count();
    at - before..at + text[at..].iter().take(MAX_NAME_BYTES).take_while(is_in_name).count()
}

/// The secret that is assigned to the name at `name`, if it is one.
pub fn secret_after(text: &[u8], name: Range<usize>) -> Option<Range<usize>> {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        text::regex(concat!(
            r#"^(?:>(?<element>[^<\s][^<\n]*)</|(?:\\?["']\]?)??(?:"#,
            // The name may be one field of a record, and the value the next.
            r#"(?<tight>=|(?:\\?["'],\s*|["']\s+|\s*\n\s*|, *)\\?["']?(?:value|content)\\?["']?(?:=|: *))"#,
            r#"|(?<loose> *(?:=>|:=|\?=|=|:)[ \t]*)|[ \t]+(?:is:? )?|(?<listed>["'], ?))"#,
            r#"(?:(?:[bu]|Some\()?\\?"(?<double>(?:[^"\\\n]|\\[^"\n])+)\\?"|[bu]?'(?<single>[^'\n]+)'"#,
            r#"|(?<bare>[^\s"'=:>\x00-\x1F](?:[^\s"'\x00-\x1F]|\b'\w\w)*)))"#,
        ))
    });
    const MAX_VALUE_BYTES: usize = 16 << 10;
    let rest = &text[name.end..text.len().min(name.end + MAX_VALUE_BYTES)];
    if !b"=: \t\"'\\>,\r\n".contains(rest.first()?) {
        return None;
    }
    let (before, name_text) = (&text[..name.start], str::from_utf8(&text[name.clone()]).ok()?);
    let claim = claim(name_text)?;
    let found = VALUE.captures(rest)?;
    let quoted = found.name("element").or(found.name("double")).or(found.name("single"));
    let mut value = quoted.or(found.name("bare"))?.range();
    if quoted.is_none() {
        value.end = value.start + bare_length(&rest[value.clone()], before, name_text);
    }
    // In a list, only an option is followed by its value.
    if value.is_empty() || (found.name("listed").is_some() && !name_text.starts_with('-')) {
        return None;
    }
    let joint = match (found.name("tight").or(found.name("element")), found.name("loose")) {
        (Some(_), _) => Joint::Tight,
        (_, Some(joint)) if joint.as_bytes() == b":" => Joint::Colon,
        (_, Some(_)) => Joint::Loose,
        _ => Joint::Space,
    };
    let (is_quoted, after) = (quoted.is_some(), &rest[value.end..]);
    let assignment = Assignment { before, name: name_text, joint, value: &rest[value.clone()], is_quoted, after };
    (value::look(assignment.value) >= assignment.look_needed(claim)?)
        .then(|| name.end + value.start..name.end + value.end)
}

/// A value without quotes ends before the next setting of a list, and before closing punctuation.
fn bare_length(value: &[u8], before_name: &[u8], name: &str) -> usize {
    static NEXT_SETTING: LazyLock<Regex> = LazyLock::new(|| text::regex(r"[&;,][\w.-]+(=|$)|\\n|</"));
    let is_in_list = before_name.last().is_some_and(|byte| b"?&;,".contains(byte));
    let ends_value =
        |next: &[u8]| is_in_list || b"\\<".contains(&next[0]) || (next.ends_with(b"=") && !is_variable(name));
    let next = NEXT_SETTING.find(value).filter(|next| ends_value(next.as_bytes()));
    let value = &value[..next.map_or(value.len(), |next| next.start())];
    let has_bracket = value.iter().any(|byte| b"([{".contains(byte));
    let closes = |byte: &&u8| b",;.\\`:".contains(byte) || (!has_bracket && b")]}".contains(byte));
    value.len() - value.iter().rev().take_while(closes).count()
}

impl Assignment<'_> {
    /// How much the value must look like a secret to be taken for one. `None` if this assigns nothing.
    fn look_needed(&self, claim: Claim) -> Option<Look> {
        let is_option = self.name.starts_with('-') || self.before.ends_with(b" /");
        let is_variable = is_variable(self.name);
        let is_compound = self.name.contains(['_', '-']);
        if self.names_something_else(is_option) || (self.is_code() && !(is_variable && self.joint == Joint::Tight)) {
            return None;
        }
        let is_setting = match self.joint {
            Joint::Tight => true,
            Joint::Loose => self.is_quoted || (self.starts_line() && self.ends_line()),
            Joint::Colon => self.is_quoted || is_option,
            Joint::Space => (is_option && !self.is_prose()) || self.before.ends_with(b"ENV "),
        };
        Some(match (claim, is_setting) {
            (Claim::Password, true) if !self.is_prose() => Look::Word,
            (Claim::Token, true) if is_variable || is_option => Look::Word,
            (Claim::Token, true) => Look::Mixed,
            (Claim::Password, _) if self.is_quoted || self.may_be_chosen() => Look::Mixed,
            (Claim::Token, _) if is_compound && self.may_be_chosen() => Look::Mixed,
            (Claim::Perhaps, false) if !is_compound => return None,
            _ => Look::Random,
        })
    }

    /// Whether the name, for all its wording, is a test's verdict, the working folder, a map's key, a file or a package.
    fn names_something_else(&self, is_option: bool) -> bool {
        let is_tight = self.joint == Joint::Tight;
        match self.name {
            "pass" if value::look(self.value) == Look::Word && !self.is_quoted => true,
            "PASS" | "Pass" | "pass" => self.joint == Joint::Space || (!is_tight && !self.is_quoted),
            "PWD" => !self.before.ends_with(b";"),
            "key" | "Key" => !matches!(self.before.last(), Some(b'?' | b'&')),
            _ if self.joint == Joint::Space && self.value.starts_with(b"-") => true,
            _ => !is_tight && !is_option && (self.before.ends_with(b"/") || has_version(self.name.as_bytes())),
        }
    }

    /// Whether a value that only follows the name, as the next of a list of files or packages does, may be a secret.
    fn may_be_chosen(&self) -> bool {
        const MIN_BYTES: usize = 6;
        let is_name = self.value.iter().any(|byte| b"/(<._-".contains(byte));
        self.value.len() >= MIN_BYTES && !is_name && self.joint != Joint::Colon
    }

    /// Whether the value is an expression in a line of source code.
    fn is_code(&self) -> bool {
        static EXPRESSION: LazyLock<Regex> =
            LazyLock::new(|| text::regex(r"^[&*@:$]?[A-Za-z_]+(([.:]+|->)[A-Za-z_]+)*([(\[<].*|(\.|::|->)[a-z_]+)$"));
        let is_argument = matches!(self.after.first(), Some(b',' | b')')) && value::look(self.value) == Look::Word;
        let is_identifier = self.value.contains(&b'_') && !self.value.iter().any(u8::is_ascii_digit);
        let is_statement = self.joint == Joint::Loose && !is_variable(self.name) && is_identifier;
        !self.is_quoted
            && (is_argument
                || is_statement
                || (EXPRESSION.is_match(self.value) && value::look(self.value) != Look::Random))
    }

    /// Whether the value is a part of a sentence about the name.
    fn is_prose(&self) -> bool {
        const NEXT_WORDS: &str = "option flag argument parameter switch is was to or and on in via for with if must";
        let is_sentence =
            self.value[0].is_ascii_uppercase() && self.value.iter().filter(|&&byte| byte == b' ').count() > 1;
        let is_capitalised = self.value[0].is_ascii_uppercase() && self.value[1..].iter().all(u8::is_ascii_lowercase);
        let is_type_or_answer =
            is_capitalised && self.joint == Joint::Loose && !self.is_quoted && !is_variable(self.name);
        is_sentence || is_type_or_answer || is_in(NEXT_WORDS, self.value)
    }

    /// Whether no word of a sentence comes before the name.
    fn starts_line(&self) -> bool {
        let line =
            self.before.rsplit(|&byte| byte == b'\n' || byte == b' ').nth(1).filter(|_| self.before.ends_with(b" "));
        line.is_none_or(|word| word.is_empty() || !word.trim_suffix(b":").iter().all(u8::is_ascii_alphabetic))
    }

    fn ends_line(&self) -> bool {
        matches!(self.after.iter().find(|&&byte| byte != b' '), None | Some(b'\n' | b'\r'))
    }
}

/// `list` has words with spaces between them.
fn is_in(list: &str, word: impl AsRef<[u8]>) -> bool {
    let (list, word) = (list.as_bytes(), word.as_ref());
    let is_whole =
        |at: usize| (at == 0 || list[at - 1] == b' ') && list.get(at + word.len()).is_none_or(|&next| next == b' ');
    word.first()
        .is_some_and(|&first| memchr::memchr_iter(first, list).any(|at| is_whole(at) && list[at..].starts_with(word)))
}

/// Whether it is in capitals, as an environment variable is.
fn is_variable(name: &str) -> bool {
    !name.contains(|letter: char| letter.is_ascii_lowercase())
}

fn has_version(name: &[u8]) -> bool {
    name.windows(3).any(|bytes| bytes[0].is_ascii_digit() && b".-".contains(&bytes[1]) && bytes[2].is_ascii_digit())
}

fn claim(name: &str) -> Option<Claim> {
    let words = words(name);
    let claim_of = |(index, word): (usize, &String)| {
        let previous = index.checked_sub(1).map_or("", |previous| &words[previous]);
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
        let is_last = index + 1 == words.len();
        let claim = match word.as_str() {
            _ if word.starts_with("lib") => return None,
            _ if ends_in(&["password", "passwd", "passphrase", "secret"]) => Claim::Password,
            "pass" | "pwd" | "pw" | "passcode" | "psk" if is_last => Claim::Password,
            _ if is_last
                && ends_in(&["storepass", "keypass", "sshpass", "dbpass", "requirepass", "bindpw", "rootpw"]) =>
            {
                Claim::Password
            }
            "key" | "keys" if is_in(OTHER_KEYS, previous) => return None,
            "token" if is_in(OTHER_TOKENS, previous) => return None,
            _ if ends_in(&["token", "secrets", "credential", "credentials"]) => Claim::Token,
            "pat" | "creds" | "jwt" => Claim::Token,
            "key" | "keys" if is_in(SECRET_KEYS, previous) => Claim::Token,
            _ if word.strip_suffix("key").is_some_and(|kind| is_in(SECRET_KEYS, kind)) => Claim::Token,
            "key" | "auth" | "salt" | "session" | "sessionid" | "jsessionid" | "pin" | "webhook" if is_last => {
                Claim::Perhaps
            }
            "oauth" => Claim::Perhaps,
            _ => return None,
        };
        match &words[index + 1..] {
            [last] if last == "id" && word == "secret" => Some(Claim::Perhaps),
            later => later.iter().all(|later| !is_in(ABOUT, later)).then_some(claim),
        }
    };
    let strongest =
        words.iter().enumerate().filter_map(claim_of).reduce(|one, other| if other > one { other } else { one })?;
    Some(if is_in(SWITCHES, &words[0]) || name.starts_with("test_") { Claim::Perhaps } else { strongest })
}

/// `_authToken` as `auth` and `token`.
fn words(name: &str) -> Vec<String> {
    let is_one_word = |one: &u8, next: &u8| {
        one.is_ascii_alphabetic()
            && next.is_ascii_alphabetic()
            && !(one.is_ascii_lowercase() && next.is_ascii_uppercase())
    };
    let words = name.as_bytes().chunk_by(is_one_word).filter(|word| word[0].is_ascii_alphabetic());
    words.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase()).collect()
}
