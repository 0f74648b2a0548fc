//! The optimal ate pairing on BN and BLS12 curves.
//!
//! A [`tower::Tower`] supplies the field arithmetic: blst's for BLS12-381, `bn`'s for the BN
//! curves, and that of `lanes` for four elements of either at once.
//! The rest is written once, and neither branches nor indexes on a valid point.

mod bls12_381;
mod blst_tower;
mod bn;
mod bn254;
mod bn254a;
mod constants;
mod final_exponentiation;
mod fp12;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod limbs;
mod lines;
mod miller;
mod point;
mod powers;
mod projective;
#[cfg(test)]
mod tests;
mod tower;

use std::marker::PhantomData;

pub use bls12_381::Bls12_381;
pub use bn254::Bn254;
pub use bn254a::Bn254a;
use num_bigint::BigUint;
pub use point::{Affine, G1, G2, Side};
pub(crate) use projective::Projective;
pub(crate) use tower::{Fp2, Tower};

#[cfg(not(target_arch = "x86_64"))]
use self::PrimeCurve as Radix;
#[cfg(target_arch = "x86_64")]
use self::lanes::Radix;
use self::{constants::Constants, fp12::Fp12, lines::Lines};
use crate::{
    Curve,
    abelian::Abelian,
    pairing::{Factors, Gt, Miller, PairingCurve},
    secret::Mask,
};

/// The polynomials in t that give p and r.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// With a positive t and a D-type twist, y² = x³ + b/ξ.
    Bn,
    /// With a negative t and an M-type twist, y² = x³ + bξ.
    Bls12,
}

/// A curve y² = x³ + b of embedding degree 12.
pub trait PrimeCurve: Copy + Send + Sync + 'static {
    /// The curve's name.
    const CURVE: Curve;
    /// Its family.
    const FAMILY: Family;
    /// The size of the family's parameter t.
    const T: u64;
    /// The constant term b.
    const B: u64;
    /// Whether `standard` values are the libraries' power of the textbook value: 3 on a BLS12
    /// curve, and 2t(6t² + 3t + 1) on a BN curve.
    const LIBRARY_POWER: bool;
    /// G1's generator in hex: x y.
    const G1: [&'static str; 2];
    /// G2's: x.c0 x.c1 y.c0 y.c1.
    const G2: [&'static str; 4];
    /// The base field.
    type Fp: Tower;

    /// What follows from the parameters above.
    fn constants() -> &'static Constants<Self>;
    /// Whether each point has order r.
    fn in_g1(points: &[Affine<G1<Self>>]) -> Vec<Mask>;

    /// Whether the point has order r.
    fn in_g2(point: &Affine<G2<Self>>) -> Mask {
        lines::ends_where_expected(point)
    }
}

/// The optimal ate pairing on the curve `C`.
pub struct Ate<C>(PhantomData<C>);

/// Returns what `lanes` makes of the batch, if it takes it.
macro_rules! try_lanes {
    ($function:ident($batch:expr)) => {
        #[cfg(target_arch = "x86_64")]
        if let Some(results) = C::$function($batch) {
            return results;
        }
    };
}

impl<C: Radix> PairingCurve for Ate<C> {
    const CURVE: Curve = C::CURVE;
    type G1 = Affine<G1<C>>;
    type G2 = Affine<G2<C>>;
    type Prepared = Lines<C>;
    type Target = Fp12<C::Fp>;

    fn order() -> BigUint {
        C::constants().order.clone()
    }

    fn prepare(points: &[Self::G2]) -> Vec<Option<Lines<C>>> {
        try_lanes!(prepare(points));
        lines::prepare(points)
    }

    fn miller_loops(products: &[Factors<'_, Self>]) -> Vec<Miller<Self::Target>> {
        try_lanes!(miller_loops(products));
        miller::miller_loops(products)
    }

    fn final_exponentiations(values: &[Miller<Self::Target>]) -> Vec<Gt<Self::Target>> {
        try_lanes!(final_exponentiations(values));
        final_exponentiation::final_exponentiations::<C>(values)
    }

    fn in_gt(element: &Self::Target) -> bool {
        final_exponentiation::in_gt::<C>(element)
    }

    fn to_textbook(values: &[Gt<Self::Target>]) -> Vec<Gt<Self::Target>> {
        values.iter().map(|value| value.times(&C::constants().to_textbook)).collect()
    }

    fn from_textbook(value: &Gt<Self::Target>) -> Gt<Self::Target> {
        value.times(&C::constants().from_textbook)
    }
}
