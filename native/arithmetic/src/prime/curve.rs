//! What defines a prime curve.

use super::{
    constants::{Constants, Family},
    tower::Tower,
};
use crate::{curve::Curve, secret::Mask};

/// A curve y² = x³ + b of embedding degree 12.
pub trait PrimeCurve: Copy + Send + Sync + 'static {
    /// The curve's name.
    const CURVE: Curve;
    /// Its family.
    const FAMILY: Family;
    /// The size of the family's parameter t.
    const T: u64;
    /// The constant term b, at most 10.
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
    fn constants() -> &'static Constants<Self::Fp>;

    /// Whether the point (x, y) has order r, if a library's test is quicker than the general one.
    fn in_g1(_: &[Self::Fp; 2]) -> Option<Mask> {
        None
    }
}

/// Writes [`PrimeCurve::constants`] for one curve, since a static cannot be generic.
macro_rules! derive_constants {
    ($curve:ty) => {
        fn constants()
        -> &'static $crate::prime::constants::Constants<<$curve as $crate::prime::PrimeCurve>::Fp> {
            use $crate::prime::{PrimeCurve, constants::Constants};
            fn derive<C: PrimeCurve>() -> Constants<C::Fp> {
                Constants::derive(C::FAMILY, C::T, C::B, C::LIBRARY_POWER)
            }
            static CONSTANTS: std::sync::LazyLock<Constants<<$curve as PrimeCurve>::Fp>> =
                std::sync::LazyLock::new(derive::<$curve>);
            &CONSTANTS
        }
    };
}
pub(super) use derive_constants;
