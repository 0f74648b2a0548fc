//! Multiples on the binary curves, which have one lane and use no endomorphism.

use super::{
    multiplier::Multiplier,
    multiply::{FixedBase, Multiply},
    windows::{self, PointLanes},
};
use crate::{
    abelian::Abelian,
    binary::{Affine, BinaryCurve},
    pairing::Point,
    secret::Mask,
};

#[derive(Clone, Copy)]
struct OneLane<C: BinaryCurve>(<Affine<C> as Point>::Projective);

impl<C: BinaryCurve> Abelian for OneLane<C> {
    const IDENTITY: Self = Self(Abelian::IDENTITY);

    fn add(&self, other: &Self) -> Self {
        Self(self.0.add(&other.0))
    }

    fn double(&self) -> Self {
        Self(self.0.double())
    }

    fn neg(&self) -> Self {
        Self(self.0.neg())
    }

    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self(Abelian::select(mask, &if_true.0, &if_false.0))
    }
}

impl<C: BinaryCurve> PointLanes for OneLane<C> {
    type Point = Affine<C>;
    const WIDTH: usize = 1;

    fn gather<'a>(point: impl Fn(usize) -> &'a Affine<C>) -> Self {
        Self(point(0).to_projective())
    }

    fn scatter(points: &[Self]) -> Vec<Option<Affine<C>>> {
        points.iter().map(|point| Affine::from_projective(&point.0)).collect()
    }

    fn mask(bit: impl Fn(usize) -> u64) -> Mask {
        Mask::from_bit(bit(0))
    }

    fn endomorphism(&self) -> Self {
        unreachable!("a multiplier on a binary curve has one part")
    }
}

impl<C: BinaryCurve> Multiply for Affine<C> {
    fn multiplier(scalar: &[u8]) -> Multiplier {
        Multiplier::whole(scalar, 8 * scalar.len())
    }

    fn multiples(terms: &[(Self, &Multiplier)]) -> Vec<Option<Self>> {
        windows::multiples::<OneLane<C>>(terms)
    }

    fn sum_of_multiples(terms: &[(Self, &Multiplier)]) -> Self::Projective {
        windows::sum_of_multiples::<OneLane<C>>(terms)
    }

    /// Doubling is almost free here, so a table would save little.
    fn fixed_base(&self) -> FixedBase<Self> {
        let point = *self;
        Box::new(move |by| Self::multiples(&by.iter().map(|&by| (point, by)).collect::<Vec<_>>()))
    }

    fn to_affine(points: &[Self::Projective]) -> Vec<Option<Self>> {
        points.iter().map(Self::from_projective).collect()
    }
}
