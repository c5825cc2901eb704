//! What the jobs of a matrix have in common where they fail, and which tests fail in which.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::digest::Urgency;
use super::jobs::Joined;
use super::triage::TestRow;
use crate::formats::jobs::matrix_of;

const MAX_TEST_ROWS: usize = 200;
const MAX_VALUES: usize = 8;

/// The builds, by the matrix that each belongs to. A package's builds for several targets are one too.
pub struct Matrices<'a> {
    /// For each build, its matrix and its values there.
    cells: Vec<(usize, Vec<&'a str>)>,
    /// For each matrix, how many of its builds came to a verdict of their own, and how many there are.
    sizes: Vec<Size>,
    /// How many of the former have a value.
    with_value: HashMap<(usize, &'a str), usize>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    judged: usize,
    all: usize,
}

impl<'a> Matrices<'a> {
    pub fn new(builds: &[Joined<'a>]) -> Self {
        let mut matrices = Self { cells: Vec::new(), sizes: Vec::new(), with_value: HashMap::default() };
        let mut places = HashMap::<(String, usize), usize>::default();
        for build in builds {
            let target: Vec<_> = build.target().into_iter().flatten().collect();
            let (name, mut values) = match build.stated_package() {
                Some(package) if !target.is_empty() && !build.name.contains('(') => (package.into(), target),
                _ => matrix_of(build.name),
            };
            values.truncate(MAX_VALUES);
            let matrix = *places.entry((name, values.len())).or_insert(matrices.sizes.len());
            matrices.sizes.resize(places.len(), Size::default());
            matrices.sizes[matrix].all += 1;
            if !matches!(build.digest.urgency(), Urgency::Cancelled | Urgency::Unknown) {
                matrices.sizes[matrix].judged += 1;
                for &value in &values {
                    *matrices.with_value.entry((matrix, value)).or_default() += 1;
                }
            }
            matrices.cells.push((matrix, values));
        }
        matrices
    }

    /// What tells these builds from the others of their matrices. A cancelled job tells nothing.
    pub fn shared_by(&self, builds: &[usize]) -> Option<String> {
        let matrices: HashSet<_> = builds.iter().map(|&build| self.cells[build].0).collect();
        let sum = |count: &dyn Fn(usize) -> usize| matrices.iter().map(|&matrix| count(matrix)).sum::<usize>();
        let judged = sum(&|matrix| self.sizes[matrix].judged);
        let having = |value: &str| sum(&|matrix| self.with_value.get(&(matrix, value)).copied().unwrap_or(0));
        let (_, first_values) = &self.cells[*builds.first()?];
        let is_shared = |value: &&str| builds.iter().all(|&build| self.cells[build].1.contains(value));
        let mut telling: Vec<_> =
            first_values.iter().copied().filter(is_shared).filter(|value| having(value) < judged).collect();
        // A value with which every job fails says it all.
        if telling.iter().any(|value| having(value) == builds.len()) {
            telling.retain(|value| having(value) == builds.len());
        }
        let is_whole_matrix = matrices.len() == 1 && builds.len() == sum(&|matrix| self.sizes[matrix].all);
        if !telling.is_empty() {
            Some(format!("only on {}", telling.join(", ")))
        } else {
            let differ = builds.iter().any(|&build| self.cells[build].1 != *first_values);
            (is_whole_matrix && differ).then(|| "in every job of its matrix".into())
        }
    }
}

/// The tests that fail in most of the `failed` builds, and how many are left out.
pub fn failed_tests(builds: &[Joined], failed: &[usize], matrices: &Matrices) -> (Vec<TestRow>, usize) {
    let (mut rows, mut places) = (Vec::<(&str, Vec<usize>)>::new(), HashMap::<&str, usize>::default());
    for &build in failed {
        for name in &builds[build].digest.failed_tests {
            let place = *places.entry(name).or_insert(rows.len());
            if place == rows.len() {
                rows.push((name, Vec::new()));
            }
            if rows[place].1.last() != Some(&build) {
                rows[place].1.push(build);
            }
        }
    }
    rows.sort_by_key(|(_, jobs)| Reverse(jobs.len()));
    let left_out = rows.len().saturating_sub(MAX_TEST_ROWS);
    let row = |(name, jobs): (&str, Vec<usize>)| TestRow { name: name.into(), shared: matrices.shared_by(&jobs), jobs };
    (rows.into_iter().take(MAX_TEST_ROWS).map(row).collect(), left_out)
}
