//! Puts the failures with one cause together, and the builds that wait for them underneath.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::blocking::Dependencies;
use super::digest::{Failure, Urgency};
use super::jobs::{self, Joined, ReadLog};
use super::matrix::{self, Matrices};
use super::packages::{self, Lack};
use super::triage::{Blocked, Group, Job, Origin, Triage};
use crate::rules::Kind;

/// How many of the builds in a cycle its headline names.
const MAX_NAMED: usize = 4;

/// Fills in the jobs, the groups and the lists of jobs.
pub fn sort_by_cause(logs: &[ReadLog], triage: &mut Triage) {
    let builds = jobs::join(logs);
    triage.jobs = jobs::describe(&builds);
    let mut failed = Vec::new();
    for (index, build) in builds.iter().enumerate() {
        match build.digest.urgency() {
            Urgency::Failed | Urgency::Lacking => failed.push(index),
            Urgency::Cancelled => triage.cancelled.push(index),
            Urgency::Unknown => triage.unknown.push(index),
            Urgency::Succeeded => triage.succeeded.push(index),
        }
    }
    if failed.is_empty() {
        failed = std::mem::take(&mut triage.cancelled);
    }
    let dependencies = Dependencies::new(&builds);
    let (waiting, own): (Vec<_>, Vec<_>) = failed.iter().partition(|&&build| dependencies.is_waiting(build));
    let mut groups = by_own_cause(&builds, &own, &dependencies);

    // A build that waits for several failures goes under the one that stops most.
    let roots: Vec<_> = groups.iter().flat_map(|group| &group.logs).copied().collect();
    let reach = count_waiters(&dependencies.claim(&roots, &mut vec![false; builds.len()]), builds.len());
    rank(&mut groups, &|group| (group.logs.iter().map(|&log| reach[log] + 1).sum(), group.lacked.is_none()));
    let mut claimed = vec![false; builds.len()];
    for group in &mut groups {
        group.logs.sort_by_key(|&log| Reverse(reach[log]));
        group.blocked = group.logs.iter().flat_map(|&log| dependencies.claim(&[log], &mut claimed)).collect();
    }
    for build in waiting {
        if !claimed[build] {
            let mut group = of_cycle(dependencies.cycle_behind(build), &builds, &triage.jobs);
            group.blocked = dependencies.claim(&group.logs, &mut claimed);
            groups.push(group);
        }
    }
    rank(&mut groups, &|group| (group.stopped(), group.lacked.is_none() && !group.is_guess));

    let blocked: Vec<_> = groups.iter().flat_map(|group| &group.blocked).copied().collect();
    for (job, waiters) in triage.jobs.iter_mut().zip(count_waiters(&blocked, builds.len())) {
        job.blocks = waiters;
    }
    let matrices = Matrices::new(&builds);
    for group in &mut groups {
        group.logs.sort_by_key(|&log| Reverse(triage.jobs[log].blocks));
        group.shared = matrices.shared_by(&group.logs);
    }
    triage.groups = groups;
    (triage.tests, triage.more_tests) = matrix::failed_tests(&builds, &failed, &matrices);
}

/// The largest first, and of equal ones those that are preferred.
fn rank(groups: &mut [Group], size_and_preferred: &dyn Fn(&Group) -> (usize, bool)) {
    groups.sort_by_cached_key(|group| Reverse(size_and_preferred(group)));
}

/// The groups of the builds that wait for no other, in the order of their first logs.
fn by_own_cause(builds: &[Joined], own: &[usize], dependencies: &Dependencies) -> Vec<Group> {
    let mut times_lacked = HashMap::<u64, usize>::default();
    for lack in own.iter().flat_map(|&build| &builds[build].digest.lacks) {
        *times_lacked.entry(lack.key).or_default() += 1;
    }
    let (mut groups, mut places) = (Vec::<Group>::new(), HashMap::<u64, usize>::default());
    for &build in own {
        let digest = builds[build].digest;
        let lack = digest.lacks.iter().min_by_key(|lack| Reverse(times_lacked[&lack.key]));
        let signature = lack.map(|lack| lack.key).or(digest.cause.as_ref().map(|cause| cause.signature)).unwrap_or(0);
        let place = *places.entry(signature).or_insert(groups.len());
        if place == groups.len() {
            groups.push(match (lack, &digest.cause) {
                (Some(lack), _) => of_lack(lack, dependencies.maker(build, lack)),
                (None, Some(cause)) => of_failure(cause),
                (None, None) => Group { is_guess: true, ..empty(0, "No cause was found".into(), Kind::Other) },
            });
        }
        let group = &mut groups[place];
        group.logs.push(build);
        if let Some(cause) = &digest.cause {
            group.place.take_if(|place| Some(&*place) != cause.place.as_ref());
            group.is_guess &= cause.is_guess;
            group.is_machines &= cause.is_machines;
        }
    }
    groups
}

/// For each build, how many are listed under it. Each of `blocked` comes after the one that it waits for.
fn count_waiters(blocked: &[Blocked], build_count: usize) -> Vec<usize> {
    let mut waiters = vec![0; build_count];
    for blocked in blocked.iter().rev() {
        waiters[blocked.waits_for] += waiters[blocked.job] + 1;
    }
    waiters
}

fn of_failure(cause: &Failure) -> Group {
    let Failure { signature, headline, kind, place, is_guess, is_machines, .. } = cause.clone();
    Group { place, is_guess, is_machines, ..empty(signature, headline, kind) }
}

fn of_lack(lack: &Lack, maker: Option<usize>) -> Group {
    let headline = format!("{} is not installable", lack.requirement);
    Group { lacked: Some(maker.map_or(Origin::NoLog, Origin::Job)), ..empty(lack.key, headline, Kind::Dependency) }
}

fn of_cycle(cycle: Vec<usize>, builds: &[Joined], jobs: &[Job]) -> Group {
    let mut names: Vec<_> = cycle.iter().take(MAX_NAMED).map(|&job| jobs[job].label.as_str()).collect();
    let last = if cycle.len() > MAX_NAMED { "others" } else { names.pop().unwrap_or_default() };
    let headline = format!("{} and {last} wait for each other", names.join(", "));
    let signature = cycle.iter().fold(0, |sum: u64, &build| sum.wrapping_add(packages::key(builds[build].package())));
    Group { lacked: Some(Origin::Cycle), logs: cycle, ..empty(signature, headline, Kind::Dependency) }
}

fn empty(signature: u64, headline: String, kind: Kind) -> Group {
    Group {
        id: format!("{signature:016x}"),
        headline,
        kind,
        place: None,
        is_guess: false,
        is_machines: false,
        lacked: None,
        shared: None,
        logs: Vec::new(),
        blocked: Vec::new(),
    }
}
