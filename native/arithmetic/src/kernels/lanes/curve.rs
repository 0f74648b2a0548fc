//! A curve over [`Packed`], on which the formulas of the words run unchanged.

use std::marker::PhantomData;

use super::{
    radix::{Packed, Radix},
    simd::Simd,
};
use crate::{
    Curve,
    curves::{constants::Constants, family::Family, prime_curve::PrimeCurve},
};

#[derive(Clone, Copy)]
pub struct PackedCurve<R>(PhantomData<R>);

impl<R: Radix> PrimeCurve for PackedCurve<R> {
    const CURVE: Curve = R::Curve::CURVE;
    const FAMILY: Family = R::Curve::FAMILY;
    const T: i128 = R::Curve::T;
    const B: u64 = R::Curve::B;
    const LIBRARY_POWER: bool = R::Curve::LIBRARY_POWER;
    const G1: [&'static str; 2] = R::Curve::G1;
    const G2: [&'static str; 4] = R::Curve::G2;
    type Fp = Packed<R>;

    fn constants() -> &'static Constants<Packed<R>> {
        R::Curve::constants().in_lanes(R::Vector::KERNEL)
    }
}
