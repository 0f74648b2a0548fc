//! One tower for every BN curve of 254 bits, on 64-bit Montgomery code with lazy reduction.

#[cfg(target_arch = "x86_64")]
mod adx;
mod fp;
mod kernel;
mod lazy;
mod tower;

use super::{
    Family, PrimeCurve,
    constants::Constants,
    limbs::Limbs,
    point::{Affine, G1},
};
use crate::{Curve, secret::Mask};

/// The parameters of a BN curve. Those that [`PrimeCurve`] has too are explained there.
pub trait BnCurve: Copy + Send + Sync + 'static {
    const CURVE: Curve;
    const T: u64;
    /// p, which must lie between 2²⁵³ and 2²⁵⁴.
    const MODULUS: Limbs<4>;
    const B: u64;
    /// -u², at most 5.
    const MINUS_BETA: u64;
    /// ξ - u, at most 9.
    const XI_0: u64;
    const LIBRARY_POWER: bool;
    const G1: [&'static str; 2];
    const G2: [&'static str; 4];

    /// Written by [`constants`], since a static cannot be generic.
    fn constants() -> &'static Constants<Self>;
}

macro_rules! constants {
    ($curve:ty) => {
        fn constants() -> &'static super::Constants<Self> {
            use std::sync::LazyLock;
            static CONSTANTS: LazyLock<super::Constants<$curve>> =
                LazyLock::new(super::Constants::derive);
            &CONSTANTS
        }
    };
}
pub(super) use constants;

impl<C: BnCurve> PrimeCurve for C {
    const CURVE: Curve = <C as BnCurve>::CURVE;
    const FAMILY: Family = Family::Bn;
    const T: u64 = <C as BnCurve>::T;
    const B: u64 = <C as BnCurve>::B;
    const LIBRARY_POWER: bool = <C as BnCurve>::LIBRARY_POWER;
    const G1: [&'static str; 2] = <C as BnCurve>::G1;
    const G2: [&'static str; 4] = <C as BnCurve>::G2;
    type Fp = fp::Fp<C>;

    fn constants() -> &'static Constants<Self> {
        <C as BnCurve>::constants()
    }

    /// A BN curve has prime order.
    fn in_g1(points: &[Affine<G1<Self>>]) -> Vec<Mask> {
        vec![Mask::from_bit(1); points.len()]
    }
}
