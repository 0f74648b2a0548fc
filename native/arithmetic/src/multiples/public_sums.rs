//! Sums of points times public coefficients, with a different sum in each lane (Straus).

use super::RandomScalar;
use crate::{
    abelian::Abelian,
    field::Field,
    kernels::{gather::Gather, lanes::MAX_WIDTH},
    pairing::Checked,
    points::{
        affine::{Affine, Side},
        projective::Projective,
    },
    tower::Coordinate,
};

pub type Terms<'a, T> = &'a [(Checked<Affine<T>>, RandomScalar)];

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
    let (mut sum, root) = (identity, &S::cube_root());
    let roots = [&S::F::ONE, root, &root.square()];
    for place in (0..RandomScalar::PLACES).rev() {
        if place + 1 < RandomScalar::PLACES {
            sum.double_in_place(RandomScalar::BITS);
        }
        for (slot, table) in tables.iter().enumerate() {
            let mut lanes = [[&identity.x, &identity.y, &identity.z, roots[0]]; MAX_WIDTH];
            for (lane, terms) in lanes.iter_mut().zip(strands) {
                if let Some((_, coefficient)) = terms.get(slot) {
                    let digit = coefficient.digit(place);
                    let [x, y, z] = table.get(digit.odd);
                    *lane = [x, y, z, roots[digit.turns]];
                }
            }
            let picked = |i: usize| S::F::pick(|lane| lanes[lane][i]);
            sum = sum.add(&Projective {
                x: picked(0).product(&picked(3)),
                y: picked(1),
                z: picked(2),
            });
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
