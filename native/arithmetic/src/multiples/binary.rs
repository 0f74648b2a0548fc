//! Multiples and powers on the binary curves, which have one lane and use no endomorphism.

use super::{
    multiplier::Multiplier,
    multiply::{FixedBase, FixedPowers, Multiply, Powers},
    windows::{self, GroupLanes},
};
use crate::{
    curves::binary_curve::BinaryCurve,
    pairing::{Gt, Point, eta_t::EtaT, eta_t_loop::MillerLoops},
    points::binary::{Affine, Projective},
    tower::gf4::Gf4,
};

impl<C: BinaryCurve> GroupLanes for Projective<C> {
    type Element = Affine<C>;
    type Output = Option<Affine<C>>;
    const WIDTH: usize = 1;

    fn gather<'a>(point: &dyn Fn(usize) -> &'a Affine<C>) -> Self {
        point(0).to_projective()
    }

    fn scatter(points: &[Self]) -> Vec<Option<Affine<C>>> {
        points.iter().map(Affine::from_projective).collect()
    }

    fn endomorphism(&self, _: usize) -> Self {
        unreachable!("a multiplier on a binary curve has one part")
    }
}

impl<C: BinaryCurve> GroupLanes for Gt<Gf4<C>> {
    type Element = Self;
    type Output = Self;
    const WIDTH: usize = 1;

    fn gather<'a>(value: &dyn Fn(usize) -> &'a Self) -> Self {
        *value(0)
    }

    fn scatter(values: &[Self]) -> Vec<Self> {
        values.to_vec()
    }

    fn endomorphism(&self, _: usize) -> Self {
        unreachable!("a multiplier on a binary curve has one part")
    }
}

impl<C: MillerLoops> Powers for EtaT<C> {
    fn exponent(scalar: &[u8]) -> Multiplier {
        Multiplier::whole(scalar)
    }

    fn powers(terms: &[(Gt<Gf4<C>>, &Multiplier)]) -> Vec<Gt<Gf4<C>>> {
        windows::multiples::<Gt<Gf4<C>>>(terms)
    }

    fn product_of_powers(terms: &[(Gt<Gf4<C>>, &Multiplier)]) -> Gt<Gf4<C>> {
        windows::lane_sums(terms)
    }

    /// Squaring is almost free here, so a table would save little.
    fn fixed_base(&value: &Gt<Gf4<C>>) -> FixedPowers<Gf4<C>> {
        Box::new(move |by| Self::powers(&by.iter().map(|&by| (value, by)).collect::<Vec<_>>()))
    }
}

impl<C: BinaryCurve> Multiply for Affine<C> {
    fn multiplier(scalar: &[u8]) -> Multiplier {
        Multiplier::whole(scalar)
    }

    fn multiples(terms: &[(Self, &Multiplier)]) -> Vec<Option<Self>> {
        windows::multiples::<Projective<C>>(terms)
    }

    fn sum_of_multiples(terms: &[(Self, &Multiplier)]) -> Self::Projective {
        windows::sum_of_multiples::<_, Projective<C>>(terms)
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
