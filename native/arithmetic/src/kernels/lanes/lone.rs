//! How each radix computes a pairing that has no company.

use super::{
    curve::PackedCurve,
    radix52::Radix52,
    signed::Signed,
    simd::{Ifma, Multiply32},
    spread::Spread,
};
use crate::{
    Kernel,
    curves::prime_curve::PrimeCurve,
    field::limbs::WordField,
    kernels::{
        gather::Load,
        lane_curve::{InWords, LaneCurve},
    },
    tower::Tower,
};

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
