//! What a log says about its surroundings: installed packages, environment, compiler flags and configure checks.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, meta};

use crate::formats::is_compiler_command;
use crate::store::{Line, Tone};

/// The flags of this many commands stand for those of all.
const MAX_COMMANDS: u32 = 3000;
const MAX_NAMES: usize = 50_000;

#[derive(Clone, Copy, PartialEq)]
enum Finding {
    /// One package.
    Package,
    /// A list of `name` and version, joined by this character.
    Packages(char),
    Variable,
    Check,
}

macro_rules! rpm_architecture {
    () => {
        "(x86_64|noarch|aarch64|i686|ppc64le|s390x|armv7hl|riscv64)"
    };
}

/// Each pattern captures `name` and `value`, or else `list`.
const PATTERNS: &[(Finding, &str)] = &[
    (Finding::Package, r"Setting up (?<name>[^\s:]+)(:\S+)? \((?<value>[^)\s]+)\)"),
    (Finding::Packages('_'), r"Package versions: (?<list>.+)"),
    (Finding::Package, r"\[\d+/\d+\] (cumulate|installing|keeping) (?<name>\S+)-(?<value>[^-\s]+-[^-\s]+)$"),
    (
        Finding::Package,
        concat!(
            r" +(Installing|Upgrading|Updating) *: (\d+:)?(?<name>\S+)-(0:)?(?<value>[^-\s]+-[^-\s]+)\.",
            rpm_architecture!(),
            r" "
        ),
    ),
    (Finding::Package, concat!(r" ?(?<name>[\w.+-]+) +", rpm_architecture!(), r" +(0:)?(?<value>\d\S*-\S+) +\S")),
    (Finding::Package, concat!(r"(?<name>[\w.+-]+)-(?<value>\d[^-\s]*-[^-\s]+)\.", rpm_architecture!(), r"( \d|$)")),
    (Finding::Package, r">>> (?<name>[a-z0-9]\S*) (?<value>\S+) (Extracting|Configuring|Building|Syncing)"),
    (Finding::Package, r"NOTE: recipe (?<name>\S+)-(?<value>[^-\s]+-r[\d.]+): task \w+: Started"),
    (Finding::Package, r">>> Emerging (binary )?\(\d+ of \d+\) (?<name>\S+?)-(?<value>\d[^\s:]*)"),
    (Finding::Package, r"\( *\d+/\d+\) Installing (?<name>\S+) \((?<value>\S+)\)"),
    (Finding::Packages('-'), r" *Successfully installed (?<list>.+)"),
    (Finding::Package, r" *Requirement already satisfied: (?<name>[\w.-]+)\S* in .* \((?<value>\d[^)\s]*)\)$"),
    (Finding::Package, r" *(Compiling|Checking|Downloaded) (?<name>[\w-]+) v(?<value>\d\S*)( \(https?:|$)"),
    (
        Finding::Variable,
        r"(\+ | {0,2})(export |declare -x )?(?<name>[A-Z][A-Z0-9_]+)( +)?= ?(?<value>'[^']*'|\x22[^\x22]*\x22|\S*( -\S+| \w+=\S+)*)$",
    ),
    (Finding::Variable, r"(?<name>DEB_BUILD_(OPTIONS|PROFILES))=(?<value>.*)$"),
    (Finding::Check, r"(?<name>checking .+?)\.\.\. (\(cached\) )?(?<value>.+)$"),
    (Finding::Check, r"-- (?<name>(Looking for|Performing Test|Check|Detecting) .+) - (?<value>.+)$"),
    (Finding::Check, r"-- (?<name>The \w+ compiler identification) is (?<value>.+)$"),
    (
        Finding::Check,
        r"-- (?<verb>Found|Could NOT find) (?<name>[\w.+-]+)([:,]? .*[Vv]ersion \x22?(?<value>\d[\w.]*))?",
    ),
    (Finding::Check, r"-- +(?<verb>No package) '(?<name>[^']+)' found"),
    (
        Finding::Check,
        r"(?<name>(Run-time dependency|Dependency|Program|Library|Checking|Has header|Header|Compiler for|Check usable) .+?)( found)? ?: (?<value>(YES|NO)( \d\S*)?)",
    ),
    (Finding::Check, r"(?<name>(C|C\+\+) compiler for the host machine): \S+ \((?<value>\S+ [\d.]+)"),
];

/// The values that a log gives a name, with the line of the first.
#[derive(Default)]
pub struct Values {
    pub line: u32,
    pub all: Vec<String>,
}

pub type Table = HashMap<String, Values>;

#[derive(Default)]
pub struct Inventory {
    pub packages: Table,
    /// sbuild's list of all that is installed, where there is one.
    pub full_list: Table,
    pub variables: Table,
    pub checks: Table,
    /// Each flag with its first line, and how many of the commands have it.
    pub flags: HashMap<String, (u32, u32)>,
    pub commands: u32,
}

impl Inventory {
    /// Returns the name and version if the line installs one package.
    pub fn take<'a>(&mut self, line: &Line, message: &'a str) -> Option<(&'a str, &'a str)> {
        static REGEX: LazyLock<meta::Regex> = LazyLock::new(|| {
            let mut builder = meta::Builder::new();
            builder
                .syntax(syntax::Config::new().unicode(false).utf8(false))
                .configure(meta::Config::new().utf8_empty(false));
            builder
                .build_many(&PATTERNS.iter().map(|(_, pattern)| pattern).collect::<Vec<_>>())
                .expect("the patterns are valid")
        });
        if matches!(line.tone(), Tone::Quoted | Tone::Error | Tone::Warning | Tone::Note) {
            return None;
        }
        let input = Input::new(message.trim_end()).anchored(Anchored::Yes);
        if !REGEX.is_match(input.clone()) {
            if self.commands < MAX_COMMANDS && is_compiler_command(message) {
                self.take_flags(line.number(), message);
            }
            return None;
        }
        let mut captures = REGEX.create_captures();
        REGEX.search_captures(&input, &mut captures);
        let field = |name| captures.get_group_by_name(name).and_then(|span| message.get(span.range()));
        let (name, value, number) =
            (field("name").unwrap_or_default(), field("value").unwrap_or_default(), line.number());
        match captures.pattern().map(|pattern| PATTERNS[pattern.as_usize()].0) {
            // An upgrade replaces the version before it, but cargo builds several side by side.
            Some(Finding::Package) => {
                note(&mut self.packages, name, value, number, !message.contains(&format!(" v{value}")));
                return Some((name, value));
            }
            Some(Finding::Packages(joint)) => {
                let table = if joint == '_' { &mut self.full_list } else { &mut self.packages };
                let words = field("list").unwrap_or_default().split(' ').filter_map(|word| word.rsplit_once(joint));
                for (name, value) in words.filter(|(_, value)| value.starts_with(|first: char| first.is_ascii_digit()))
                {
                    note(table, name.split(':').next().unwrap_or(name), value, number, true);
                }
            }
            Some(Finding::Variable) => note(&mut self.variables, name, value.trim_matches(['\'', '"']), number, false),
            Some(Finding::Check) => match field("verb") {
                Some("Found") => {
                    note(&mut self.checks, &format!("find {name}"), format!("found {value}").trim(), number, false)
                }
                Some(_) => note(&mut self.checks, &format!("find {name}"), "not found", number, false),
                None => note(&mut self.checks, name, value, number, false),
            },
            None => {}
        }
        None
    }

    fn take_flags(&mut self, number: u32, command: &str) {
        let is_setting =
            |word: &&str| ["-f", "-W", "-m", "-O", "-g", "-D", "-std="].iter().any(|start| word.starts_with(start));
        self.commands += 1;
        for flag in command.split(' ').filter(is_setting).filter(|flag| flag.len() > 2 && !flag.contains(['/', '"'])) {
            match self.flags.get_mut(flag) {
                Some((_, count)) => *count += 1,
                None => _ = self.flags.insert(flag.into(), (number, 1)),
            }
        }
    }
}

fn note(table: &mut Table, name: &str, value: &str, line: u32, replaces: bool) {
    const MAX_VALUES: usize = 8;
    if table.len() < MAX_NAMES && !name.ends_with("-dummy") {
        let values = table.entry(name.into()).or_insert(Values { line, all: Vec::new() });
        if replaces {
            *values = Values { line, all: Vec::new() };
        }
        if values.all.len() < MAX_VALUES && values.all.iter().all(|other| other != value) {
            values.all.push(value.into());
        }
    }
}
