//! For any run of checks, the sum of each frequent point's partners times their coefficients.
//!
//! The sums are made once for short runs, the *leaves*. The search for false checks then only adds
//! those up, until it is inside a leaf.

use std::{
    collections::{BTreeMap, HashSet},
    ops::Range,
};

use pairingd_arithmetic::{
    Group,
    abelian::Abelian,
    multiples::RandomScalar,
    pairing::{Checked, Point},
};

/// A leaf's sum has about this many terms, which makes its doublings a small part of its cost.
const LEAF_TERMS: usize = 24;

/// Points that are each paired with a frequent one, whose place is given.
pub type Partners<P> = Vec<(usize, Checked<P>)>;
/// The index of a run, the place of a frequent point, and a sum that is not infinity.
pub type Sum<P> = (usize, usize, Checked<P>);

/// The checks in a leaf, given the place of the frequent point in each of their merged pairs.
pub fn leaf_length(checks: usize, places: Vec<(Group, usize)>) -> usize {
    let (terms, sums) = (places.len().max(1), HashSet::<_>::from_iter(places).len());
    (LEAF_TERMS * sums * checks / terms).max(1)
}

/// One group's partners.
pub struct PartnerSums<'a, P> {
    checks: Vec<(&'a Partners<P>, RandomScalar)>,
    leaf: usize,
    of_leaves: Vec<Sum<P>>,
}

impl<'a, P: Point> PartnerSums<'a, P> {
    pub fn new(checks: Vec<(&'a Partners<P>, RandomScalar)>, leaf: usize) -> Self {
        let mut sums = Self { checks, leaf, of_leaves: Vec::new() };
        let count = sums.checks.len();
        let leaves = (0..count).step_by(leaf).map(|start| start..count.min(start + leaf));
        sums.of_leaves = sums.computed(leaves.enumerate());
        sums
    }

    /// The sums of these runs.
    pub fn of(&self, runs: &[Range<usize>]) -> Vec<Sum<P>> {
        let is_edge = |at: usize| at.is_multiple_of(self.leaf) || at == self.checks.len();
        let (whole, others): (Vec<_>, Vec<_>) = (runs.iter().cloned().enumerate())
            .partition(|(_, run)| is_edge(run.start) && is_edge(run.end));
        let mut sums = self.computed(others.into_iter());
        for (index, run) in whole {
            let first_at = |at| self.of_leaves.partition_point(|sum| sum.0 * self.leaf < at);
            let mut totals = BTreeMap::new();
            for (_, place, sum) in &self.of_leaves[first_at(run.start)..first_at(run.end)] {
                let total = totals.entry(*place).or_insert(P::Projective::IDENTITY);
                total.add_in_place(&sum.point().to_projective());
            }
            sums.extend(totals.into_iter().filter_map(|(place, total)| {
                Some((index, place, Checked::assume(P::from_projective(&total)?)))
            }));
        }
        sums
    }

    fn computed(&self, runs: impl Iterator<Item = (usize, Range<usize>)>) -> Vec<Sum<P>> {
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        for (index, run) in runs {
            for &(partners, coefficient) in &self.checks[run] {
                for &(place, point) in partners {
                    lists.entry((index, place)).or_default().push((point, coefficient));
                }
            }
        }
        let sums = Checked::sums(&lists.values().map(Vec::as_slice).collect::<Vec<_>>());
        lists.keys().zip(sums).filter_map(|(&(run, place), sum)| Some((run, place, sum?))).collect()
    }
}
