//! Orders changes by how likely each is to explain the failure, and chooses the few that lead.

use super::change::{Change, Direction, Rank, Relevance, Subject};
use super::clues::Clues;
use super::{names, values};
use crate::formats::inventory::{is_for_development, is_refusal};
use crate::formats::toolchain::{TOOLS, sets_strictness};

const MAX_LEADING: usize = 5;
/// So many leading changes may share a subject and a reason, which leaves room for others.
const MAX_ALIKE: usize = 3;

/// The changes in order, with their reasons. The leading ones are numbered, and come first.
pub fn rank(changes: Vec<Change>, clues: &Clues) -> Vec<Change> {
    let is_named_flag = |change: &&Change| change.kind == Subject::Flag && clues.cause.mentions(change);
    let named_flag = changes.iter().filter(is_named_flag).map(|flag| flag.name.clone()).min();
    let mut ranked: Vec<_> =
        changes.into_iter().map(|change| Ranked::new(change, clues, named_flag.as_deref())).collect();
    ranked.sort_unstable_by(|one, other| (&one.order, &one.change.name).cmp(&(&other.order, &other.change.name)));

    let mut leaders: Vec<usize> = Vec::new();
    for (index, candidate) in ranked.iter().enumerate() {
        let group = |of: &Ranked| (of.change.kind, of.change.reason);
        let alike = leaders.iter().filter(|&&leader| group(&ranked[leader]) == group(candidate)).count();
        if alike < MAX_ALIKE && !leaders.iter().any(|&leader| ranked[leader].stands_for(candidate)) {
            leaders.push(index);
        }
        if leaders.len() == MAX_LEADING {
            break;
        }
    }
    for (place, index) in (1..).zip(leaders) {
        ranked[index].change.lead = Some(place);
    }
    let changes = ranked.into_iter().map(|ranked| ranked.change);
    let (leading, rest): (Vec<_>, Vec<_>) = changes.partition(|change| change.lead.is_some());
    leading.into_iter().chain(rest).collect()
}

struct Ranked {
    change: Change,
    order: Order,
}

/// Compared field by field; the least comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    has_no_reason: bool,
    reason: Option<Relevance>,
    subject: usize,
    /// A place in [`TOOLS`], or its length for a change that concerns no tool.
    tool: usize,
    is_one_sided: bool,
    is_minor: bool,
    direction: Direction,
    /// The package's place in its tool's list, or how much of its version stayed, or how early a check stands.
    remoteness: usize,
    /// A project's main package has the shortest name.
    name_length: usize,
}

impl Ranked {
    /// `named_flag` is a changed flag that the cause names. It says more than the variable that carried it.
    fn new(mut change: Change, clues: &Clues, named_flag: Option<&str>) -> Self {
        let tools = names::tools(&change);
        let is_outdone =
            change.kind == Subject::Variable && named_flag.is_some_and(|flag| change.changed_words().contains(&flag));
        let (is_in_cause, is_near) = match is_outdone {
            true => (false, false),
            false => (clues.cause.mentions(&change), clues.near.mentions(&change)),
        };
        let fails = change.kind == Subject::Check && change.after.as_deref().is_some_and(is_refusal);
        let is_near = is_near || (fails && change.line.is_some_and(|line| clues.lead_up.contains(&line)));
        let reasons = [
            (is_in_cause, Relevance::InCause),
            (tools.iter().any(|tool| clues.failing_tools.contains(tool)), Relevance::FailingTool),
            (is_near, Relevance::NearCause),
            (fails && change.before.is_some(), Relevance::NowFails),
            (!tools.is_empty() && change.kind != Subject::Flag, Relevance::Toolchain),
        ];
        change.reason = reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason));
        change.rank = match change.kind {
            _ if is_in_cause || is_near => Some(Rank::NearCause),
            Subject::Package if !tools.is_empty() => Some(Rank::Toolchain),
            _ => None,
        };
        Self { order: Order::new(&change, tools.first().copied()), change }
    }

    /// Whether a reader who has seen this change learns little from the other.
    fn stands_for(&self, other: &Self) -> bool {
        let is_one_tool = self.order.tool == other.order.tool && self.order.tool < TOOLS.len();
        let is_replacement =
            self.order.is_one_sided && other.order.is_one_sided && self.change.change != other.change.change;
        let (one, other) = (&self.change, &other.change);
        match (one.kind, other.kind) {
            (Subject::Package, Subject::Package) => {
                let is_one_source =
                    !self.order.is_one_sided && (&one.before, &one.after) == (&other.before, &other.after);
                let is_one_project = names::stem(&names::plain(&one.name)) == names::stem(&names::plain(&other.name));
                (is_one_tool || is_one_source || is_one_project) && !is_replacement
            }
            (Subject::Package | Subject::Check, Subject::Check) => is_one_tool,
            (Subject::Variable, Subject::Variable) => one.changed_words() == other.changed_words(),
            (Subject::Variable, Subject::Flag) => one.changed_words().contains(&&*other.name),
            _ => false,
        }
    }
}

impl Order {
    fn new(change: &Change, tool: Option<usize>) -> Self {
        use Subject::{Check, Flag, Package, Variable};
        // Most packages that change are bystanders, while a setting seldom changes by chance.
        let subjects = match change.reason {
            Some(_) => [Package, Variable, Flag, Check],
            None => [Flag, Check, Variable, Package],
        };
        let [before, after] = [&change.before, &change.after].map(|value| value.as_deref().unwrap_or_default());
        let is_minor = match change.kind {
            Package => tool.is_none() && !is_for_development(&change.name),
            Flag => !sets_strictness(&change.name),
            Check => !is_refusal(after),
            Variable => false,
        };
        let remoteness = match (change.kind, tool) {
            (Package, Some(tool)) => names::place_in(&TOOLS[tool], &names::plain(&change.name)).unwrap_or_default(),
            (Package, None) => values::shared_start(before, after),
            (Check, _) => (u32::MAX - change.line.unwrap_or_default()) as usize,
            (Flag | Variable, _) => 0,
        };
        Self {
            has_no_reason: change.reason.is_none(),
            reason: change.reason,
            subject: subjects.iter().position(|subject| *subject == change.kind).unwrap_or_default(),
            tool: tool.unwrap_or(TOOLS.len()),
            is_one_sided: change.kind != Flag && change.change >= Direction::Removed,
            is_minor,
            direction: change.change,
            remoteness,
            name_length: if change.reason.is_some() { change.name.len() } else { 0 },
        }
    }
}
