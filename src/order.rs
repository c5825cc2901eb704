//! Sorting through one copy of the algorithm. The standard one adds 2 KB to the download for each place that uses it.

use std::cmp::Ordering;

/// Sorts a slice.
pub trait Order<T> {
    /// A stable sort.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// A stable sort by a key.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.is_sorted_by(|one, other| compare(one, other).is_le()) {
            return;
        }
        let mut places = places(self.len(), &|one, other| compare(&self[one], &self[other]));
        for index in 0..self.len() {
            while places[index] != index {
                let place = places[index];
                self.swap(index, place);
                places.swap(index, place);
            }
        }
    }
}

/// Where each item belongs.
#[inline(never)]
fn places(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..length).collect();
    order.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
    let mut places = vec![0; length];
    order.into_iter().enumerate().for_each(|(place, index)| places[index] = place);
    places
}

#[cfg(test)]
#[test]
fn agrees_with_the_standard_sort() {
    let mut items: Vec<_> = (0..500).map(|index| (index * 7919 % 31, index)).collect();
    let mut expected = items.clone();
    expected.sort_by_key(|item| item.0);
    items.order_by_key(|item| item.0);
    assert_eq!(items, expected);
}
