//! Finds the differences between two inventories.

use std::cmp::Ordering;

use super::change::{Change, Direction, Subject};
use super::inventory::{Inventory, Table, Value};
use super::values::{is_same_setting, version_order};
use crate::formats::inventory::{PER_RUN_WORDS, is_refusal};

/// One build's inventory, and how much of it the other build could have matched.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub inventory: &'a Inventory,
    /// Whether the other build got past the place of this line. What it never reached, it does not lack.
    pub was_reached: &'a dyn Fn(u32) -> bool,
}

/// All changes, in no order.
pub fn find(good: Side, bad: Side) -> Vec<Change> {
    let pair = Pair { good, bad };
    let mut changes = pair.packages();
    changes.extend(pair.variables());
    changes.extend(pair.flags());
    changes.extend(pair.checks());
    changes
}

struct Pair<'a> {
    good: Side<'a>,
    bad: Side<'a>,
}

impl Pair<'_> {
    fn packages(&self) -> Vec<Change> {
        let (good, bad) = (self.good.inventory, self.bad.inventory);
        let mut changes = self.between(Subject::Package, &good.packages, &bad.packages);
        if good.full_list.is_empty() || bad.full_list.is_empty() {
            // A list of everything tells an upgrade from an addition, even if only one log has it.
            for change in changes.iter_mut().filter(|change| change.before.is_none()) {
                change.before = good.full_list.get(&change.name).map(joined);
            }
            changes.retain(|change| change.before != change.after);
        } else {
            changes.retain(|change| [good, bad].iter().all(|side| !side.full_list.contains_key(&change.name)));
            let [good_side, bad_side] = [good, bad].map(|inventory| Side { inventory, was_reached: &|_| true });
            let lists = Pair { good: good_side, bad: bad_side };
            changes.extend(lists.between(Subject::Package, &good.full_list, &bad.full_list));
        }
        for change in &mut changes {
            if let (Some(before), Some(after)) = (&change.before, &change.after) {
                change.change = match version_order(before, after) {
                    Ordering::Less => Direction::Upgraded,
                    Ordering::Equal => Direction::Changed,
                    Ordering::Greater => Direction::Downgraded,
                };
            }
        }
        changes
    }

    fn variables(&self) -> Vec<Change> {
        let mut changes =
            self.between(Subject::Variable, &self.good.inventory.variables, &self.bad.inventory.variables);
        changes.retain(|change| !change.name.split('_').any(|word| PER_RUN_WORDS.split(' ').any(|own| own == word)));
        for change in changes.iter_mut().filter(|change| change.change == Direction::Changed) {
            let is_in_value = |word: &&str| change.after.as_ref().is_some_and(|after| after.contains(word));
            let word = change.changed_words().into_iter().next().filter(is_in_value);
            change.mention = Some(word.map_or(&*change.name, |word| word.trim_end_matches(',')).into());
        }
        changes
    }

    fn checks(&self) -> Vec<Change> {
        let mut changes = self.between(Subject::Check, &self.good.inventory.checks, &self.bad.inventory.checks);
        changes.retain(|change| change.change == Direction::Changed || change.after.as_deref().is_some_and(is_refusal));
        changes
    }

    fn flags(&self) -> Vec<Change> {
        let (gone, new) = (own_flags(self.good, self.bad), own_flags(self.bad, self.good));
        // Such as a random seed, or the time of the build.
        let is_renewed = |flag: &str, others: &[(&str, u32)]| {
            let Some((name, _)) = flag.split_once('=') else { return false };
            let first = others.partition_point(|(other, _)| *other < &flag[..=name.len()]);
            others.get(first).is_some_and(|(other, _)| is_same_setting(flag, other))
        };
        let removed = gone.iter().filter(|(flag, _)| !is_renewed(flag, &new));
        let removed = removed.map(|&(flag, _)| Change::new(Subject::Flag, flag, Some(flag.into()), None));
        let added = new.iter().filter(|(flag, _)| !is_renewed(flag, &gone)).map(|&(flag, line)| Change {
            line: Some(line),
            mention: Some(flag.into()),
            ..Change::new(Subject::Flag, flag, None, Some(flag.into()))
        });
        added.chain(removed).collect()
    }

    fn between(&self, kind: Subject, good: &Table, bad: &Table) -> Vec<Change> {
        let mut changes: Vec<_> = bad
            .iter()
            .filter_map(|(name, after)| self.change(kind, name, good.get(name).map_or(&[], |all| all), after))
            .collect();
        let gone =
            good.iter().filter(|(name, before)| !bad.contains_key(*name) && (self.good.was_reached)(before[0].line));
        changes.extend(gone.map(|(name, before)| Change::new(kind, name, Some(joined(before)), None)));
        changes
    }

    /// How a name that the other build has differs, if it does. A long build may give one name several values.
    fn change(&self, kind: Subject, name: &str, before: &[Value], after: &[Value]) -> Option<Change> {
        let is_among = |value: &Value, others: &[Value]| match kind {
            Subject::Package => others.iter().any(|other| other.text == value.text),
            _ => value.is_among(others),
        };
        let gone: Vec<_> = before.iter().filter(|value| !is_among(value, after)).collect();
        let is_new =
            |value: &&Value| !is_among(value, before) && (!gone.is_empty() || (self.bad.was_reached)(value.line));
        let new: Vec<_> = after.iter().filter(is_new).collect();
        let first = *new.first()?;
        let (before, after) = match kind {
            Subject::Package => (before.iter().collect(), after.iter().collect()),
            _ if gone.is_empty() => (before.iter().collect(), new),
            _ => (gone, new),
        };
        let change = Change::new(kind, name, (!before.is_empty()).then(|| joined(before)), Some(joined(after)));
        Some(Change { line: Some(first.line), mention: first.mention.clone(), ..change })
    }
}

/// The flags that `other` never used, though it made a file for which `own` used them. They are in order, each with
/// the line of that command.
fn own_flags<'a>(own: Side<'a>, other: Side) -> Vec<(&'a str, u32)> {
    // Files in different folders share names. So `other` made this one if it got past it, or made as many of its name.
    let was_made = |file: u64, line: u32| {
        let made = other.inventory.files.get(&file);
        made.is_some_and(|&count| count >= own.inventory.files[&file] || (own.was_reached)(line))
    };
    let unknown = own.inventory.flags.iter().filter(|(flag, _)| !other.inventory.flags.contains_key(*flag));
    let with_lines = unknown.filter_map(|(flag, commands)| {
        commands.iter().find(|command| was_made(command.file, command.line)).map(|command| (&**flag, command.line))
    });
    let mut flags: Vec<_> = with_lines.collect();
    flags.sort_unstable();
    flags
}

fn joined<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    values.into_iter().map(|value| &*value.text).collect::<Vec<_>>().join(", ")
}
