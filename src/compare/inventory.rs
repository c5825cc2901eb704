//! What a log says about its surroundings: installed packages, environment, compiler flags and configure checks.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::values::is_same_setting;
use crate::formats::inventory::{is_made_up, step_variable};
use crate::formats::is_compiler_command;
use crate::formats::toolchain::{compiled_file, settings};
use crate::rules::{Item, Matcher, Start};
use crate::store::{Line, Role};

/// The flags of this many commands stand for those of all.
const MAX_COMMANDS: u32 = 3000;
const MAX_NAMES: usize = 50_000;
const MAX_VALUES: usize = 8;

/// A version, setting or answer.
pub struct Value {
    pub text: String,
    /// The line that first gives it.
    pub line: u32,
    /// How it is spelled there, if the line gives many.
    pub mention: Option<String>,
}

impl Value {
    /// Whether one of the others is the same setting.
    pub fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| is_same_setting(&self.text, &other.text))
    }
}

/// The values that a log gives each name, of which there is at least one.
pub type Table = HashMap<String, Vec<Value>>;

/// A run of a compiler.
pub struct Command {
    pub line: u32,
    /// A hash of the name of the file that it makes.
    pub file: u64,
}

#[derive(Default)]
pub struct Inventory {
    pub packages: Table,
    /// The list of all that is installed, where there is one.
    pub full_list: Table,
    pub variables: Table,
    pub checks: Table,
    /// The commands that have each flag.
    pub flags: HashMap<String, Vec<Command>>,
    /// How many commands make a file of each name.
    pub files: HashMap<u64, u32>,
    commands: u32,
}

impl Inventory {
    /// Returns the name and version if the line installs one package.
    pub fn take<'a>(&mut self, matcher: &mut Matcher, line: &Line, message: &'a str) -> Option<(&'a str, &'a str)> {
        let number = line.number();
        let value_of = |text: &str| Value { text: text.into(), line: number, mention: None };
        if line.role() == Role::Quoted {
            let (name, value) = step_variable(message)?;
            add(&mut self.variables, name, value_of(value));
        }
        if matches!(line.role(), Role::Quoted | Role::Error | Role::Warning) {
            return None;
        }
        let Some((rule, fields)) = matcher.find_listing(message.trim_end().as_bytes()) else {
            if self.commands < MAX_COMMANDS && is_compiler_command(message) {
                self.take_flags(number, message);
            }
            return None;
        };
        let Start::Listing(item) = rule.start else { return None };
        let [name, value, list] = ["name", "value", "list"].map(|field| fields.get(field).unwrap_or_default());
        match item {
            Item::Package => replace(&mut self.packages, name, value_of(value)),
            Item::Library => add(&mut self.packages, name, value_of(value)),
            Item::Packages => take_list(&mut self.packages, list, '-', number),
            Item::AllPackages => take_list(&mut self.full_list, list, '_', number),
            Item::Variable => add(&mut self.variables, name, value_of(value.trim_matches(['\'', '"']))),
            Item::Check => add(&mut self.checks, name, value_of(value)),
            Item::Found => add(&mut self.checks, &format!("find {name}"), value_of(format!("found {value}").trim())),
            Item::NotFound => add(&mut self.checks, &format!("find {name}"), value_of("not found")),
        }
        matches!(item, Item::Package | Item::Library).then_some((name, value))
    }

    fn take_flags(&mut self, line: u32, command: &str) {
        self.commands += 1;
        let Some(file) = compiled_file(command) else { return };
        let file = foldhash::fast::FixedState::default().hash_one(file);
        *self.files.entry(file).or_default() += 1;
        for flag in settings(command) {
            let command = Command { line, file };
            match self.flags.get_mut(flag) {
                Some(commands) => commands.push(command),
                None => _ = self.flags.insert(flag.into(), vec![command]),
            }
        }
    }
}

/// `joint` stands between each name and its version.
fn take_list(table: &mut Table, list: &str, joint: char, line: u32) {
    for word in list.split(' ') {
        if let Some((name, version)) = word.rsplit_once(joint)
            && version.starts_with(|first: char| first.is_ascii_digit())
        {
            let value = Value { text: version.into(), line, mention: Some(word.into()) };
            replace(table, name.split(':').next().unwrap_or(name), value);
        }
    }
}

fn replace(table: &mut Table, name: &str, value: Value) {
    if has_room(table, name) {
        table.insert(name.into(), vec![value]);
    }
}

fn add(table: &mut Table, name: &str, value: Value) {
    if has_room(table, name) {
        let values = table.entry(name.into()).or_default();
        if values.len() < MAX_VALUES && values.iter().all(|other| other.text != value.text) {
            values.push(value);
        }
    }
}

fn has_room(table: &Table, name: &str) -> bool {
    table.len() < MAX_NAMES && !is_made_up(name)
}
