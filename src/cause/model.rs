//! The fitted weights: one for each telling word, and a sum of small decision trees. All of it is integers, so every
//! platform gives the same answer.

use std::sync::LazyLock;

use super::row::Row;

/// A score that is higher by this much is twice as likely to be right.
pub const DOUBLING: i32 = 128;
/// The same, for the weights of words.
pub const TERM_DOUBLING: i32 = 64;
/// How many questions each tree asks.
pub const DEPTH: usize = 4;
const LEAVES: usize = 1 << DEPTH;
const SPLITS: usize = LEAVES - 1;
const TREE_BYTES: usize = 2 * SPLITS + LEAVES;

/// Scores candidates.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// How many features it was fitted to.
    pub feature_count: u8,
    /// By [`Model::key`], in order.
    pub terms: Vec<(u32, i8)>,
    /// Their answers are added up.
    pub trees: Vec<Tree>,
}

/// A complete binary tree. The children of node `n` are `2n + 1` and `2n + 2`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    /// A feature and a limit. A greater value goes to the second child.
    pub splits: [[u8; 2]; SPLITS],
    /// The scores, from left to right.
    pub leaves: [i8; LEAVES],
}

impl Model {
    pub(super) fn built_in() -> &'static Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| Model::from_bytes(include_bytes!("weights.bin")));
        &MODEL
    }

    /// The part of a term's hash that is stored.
    pub fn key(term: u32) -> u32 {
        term >> 8
    }

    /// How much a line's words sound like a cause.
    pub fn wording(&self, row: &Row) -> i32 {
        let find = |&term: &u32| self.terms.binary_search_by_key(&Self::key(term), |&(key, _)| key).ok();
        row.terms.iter().filter_map(find).map(|index| i32::from(self.terms[index].1)).sum()
    }

    pub(super) fn score(&self, row: &Row) -> i32 {
        self.trees.iter().map(|tree| tree.score(row)).sum()
    }

    /// The count of features, the count of trees in two bytes, the trees, and four bytes for each term.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![self.feature_count];
        bytes.extend((self.trees.len() as u16).to_le_bytes());
        for tree in &self.trees {
            bytes.extend(tree.splits.as_flattened());
            bytes.extend(tree.leaves.map(i8::cast_unsigned));
        }
        for &(key, weight) in &self.terms {
            bytes.extend((key << 8 | u32::from(weight.cast_unsigned())).to_le_bytes());
        }
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let tree_count = usize::from(u16::from_le_bytes([bytes[1], bytes[2]]));
        let (trees, terms) = bytes[3..].split_at(tree_count * TREE_BYTES);
        let tree = |bytes: &[u8; TREE_BYTES]| Tree {
            splits: std::array::from_fn(|node| [bytes[2 * node], bytes[2 * node + 1]]),
            leaves: std::array::from_fn(|leaf| bytes[2 * SPLITS + leaf].cast_signed()),
        };
        let term = |bytes: &[u8; 4]| (u32::from_le_bytes(*bytes) >> 8, bytes[0].cast_signed());
        Self {
            feature_count: bytes[0],
            terms: terms.as_chunks().0.iter().map(term).collect(),
            trees: trees.as_chunks().0.iter().map(tree).collect(),
        }
    }
}

impl Tree {
    /// The leaf that a candidate ends at.
    pub fn score(&self, row: &Row) -> i32 {
        let mut node = 0;
        for _ in 0..DEPTH {
            let [feature, limit] = self.splits[node];
            node = 2 * node + 1 + usize::from(row.features[usize::from(feature)].value > limit);
        }
        self.leaves[node - SPLITS].into()
    }
}

#[cfg(test)]
#[test]
fn a_model_comes_back_from_its_bytes() {
    let mut tree = Tree::default();
    tree.splits[SPLITS - 1] = [7, 200];
    tree.leaves[3] = -90;
    let model = Model { feature_count: 9, terms: vec![(5, -3), (0xFF_FFFF, 127)], trees: vec![Tree::default(), tree] };
    assert_eq!(Model::from_bytes(&model.to_bytes()), model);
}
