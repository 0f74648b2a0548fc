//! Sums of points times public coefficients, with a different sum in each lane (Straus).

use crate::{
    abelian::Abelian,
    kernels::gather::Gather,
    pairing::{Checked, OddScalar},
    points::{
        affine::{Affine, Side},
        projective::Projective,
    },
};

pub type Terms<'a, T> = &'a [(Checked<Affine<T>>, OddScalar)];

/// The sum of each strand, in the lanes of `S`. A lane with no term to add adds the identity.
pub fn sums<T: Side, S: Side<F: Gather<T::F>>>(strands: &[Terms<'_, T>]) -> Vec<Projective<T>> {
    let slots = strands.iter().map(|terms| terms.len()).max().unwrap_or(0);
    let term = |lane: usize, slot: usize| strands.get(lane)?.get(slot);
    let table = |slot: usize| {
        let spare = (0..strands.len()).find_map(|lane| term(lane, slot));
        let spare = spare.expect("the longest strand has the slot");
        Multiples::<S>::new(Affine::gather(&|lane| term(lane, slot).unwrap_or(spare).0.point()))
    };
    let tables: Vec<_> = (0..slots).map(table).collect();
    let identity = Projective::<S>::IDENTITY;
    let mut sum = identity;
    for place in (0..OddScalar::DIGITS).rev() {
        if place + 1 < OddScalar::DIGITS {
            sum.double_in_place(4);
        }
        for (slot, table) in tables.iter().enumerate() {
            let multiple = |lane| match term(lane, slot) {
                Some((_, coefficient)) => table.get(coefficient.digit(place)),
                None => [&identity.x, &identity.y, &identity.z],
            };
            let coordinate = |i: usize| S::F::pick(|lane| multiple(lane)[i]);
            sum = sum.add(&Projective { x: coordinate(0), y: coordinate(1), z: coordinate(2) });
        }
    }
    sum.scatter()
}

/// A point times 1, 3, and so on to 15, each with its negative's y.
struct Multiples<S: Side>(Vec<(Projective<S>, S::F)>);

impl<S: Side> Multiples<S> {
    fn new(point: Affine<S>) -> Self {
        let (mut multiple, mut table) = (point.to_projective(), Vec::with_capacity(8));
        let step = multiple.double();
        for index in 0..8 {
            if index > 0 {
                multiple = multiple.add(&step);
            }
            table.push((multiple, multiple.neg().y));
        }
        Self(table)
    }

    fn get(&self, digit: i8) -> [&S::F; 3] {
        let (point, minus_y) = &self.0[usize::from(digit.unsigned_abs() / 2)];
        [&point.x, if digit < 0 { minus_y } else { &point.y }, &point.z]
    }
}
