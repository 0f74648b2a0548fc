//! A curve over [`Packed`], on which the formulas of `prime` run unchanged.

use std::marker::PhantomData;

use super::{
    packed::Packed,
    radix::Radix,
    radix52::Radix52,
    signed::Signed,
    simd::{Ifma, Multiply32, Simd},
    spread::Spread,
};
use crate::{
    curve::Curve,
    kernel::Kernel,
    prime::{
        constants::{Constants, Family},
        curve::PrimeCurve,
        gather::Load,
        lane_curve::{InWords, LaneCurve},
        limbs::WordField,
        tower::Tower,
    },
};

#[derive(Clone, Copy)]
pub struct PackedCurve<R>(PhantomData<R>);

impl<R: Radix> PrimeCurve for PackedCurve<R> {
    const CURVE: Curve = R::Curve::CURVE;
    const FAMILY: Family = R::Curve::FAMILY;
    const T: u64 = R::Curve::T;
    const B: u64 = R::Curve::B;
    const LIBRARY_POWER: bool = R::Curve::LIBRARY_POWER;
    const G1: [&'static str; 2] = R::Curve::G1;
    const G2: [&'static str; 4] = R::Curve::G2;
    type Fp = Packed<R>;

    fn constants() -> &'static Constants<Packed<R>> {
        R::Curve::constants().in_lanes(R::Vector::KERNEL)
    }
}

/// With 32-bit products, spreading one pairing over the lanes gains little or nothing.
impl<F, C, V, const N: usize, const BITS: usize> LaneCurve for PackedCurve<Signed<C, V, N, BITS>>
where
    F: Tower + WordField + Load<F>,
    C: PrimeCurve<Fp = F>,
    V: Multiply32,
{
    const KERNEL: Kernel = V::KERNEL;
    type Single = C;
    type Lone = InWords;
}

impl<F, C, V, const N: usize> LaneCurve for PackedCurve<Radix52<C, V, N>>
where
    F: Tower + WordField + Load<F>,
    C: PrimeCurve<Fp = F>,
    V: Ifma,
{
    const KERNEL: Kernel = V::KERNEL;
    type Single = C;
    type Lone = Spread<Radix52<C, V, N>>;
}
