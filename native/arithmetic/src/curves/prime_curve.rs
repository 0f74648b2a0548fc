//! What defines a prime curve.

use super::{constants::Constants, family::Family};
use crate::{Curve, secret::Mask, tower::Tower};

/// A curve y² = x³ + b of embedding degree 12.
pub trait PrimeCurve: Copy + Send + Sync + 'static {
    /// The curve's name.
    const CURVE: Curve;
    /// Its family.
    const FAMILY: Family;
    /// The family's parameter t, of either sign and at most 64 bits.
    const T: i128;
    /// Ascending odd numbers that make good digits for t. Each is the one before it, or 1, doubled
    /// a few times, and plus or minus an earlier one.
    const T_DIGITS: &'static [i8] = &[];
    /// The constant term b, at most 10.
    const B: u64;
    /// Whether `standard` values are the libraries' power of the textbook value: 3 on a BLS12
    /// curve, and 2t(6t² + 3t + 1) on a BN curve.
    const LIBRARY_POWER: bool;
    /// G1's generator in hex: x y.
    const G1: [&'static str; 2];
    /// G2's: x.c0 x.c1 y.c0 y.c1.
    const G2: [&'static str; 4];
    /// The base field, with its tower and its twist.
    type Fp: Tower;

    /// What follows from the parameters above.
    fn constants() -> &'static Constants<Self::Fp>;

    /// Whether the point (x, y) has order r, if a library's test is quicker than the general one.
    fn in_g1(_: &[Self::Fp; 2]) -> Option<Mask> {
        None
    }
}

/// Names a curve's field, and writes [`PrimeCurve::constants`], since a static cannot be generic.
macro_rules! over_field {
    ($field:ty) => {
        type Fp = $field;

        fn constants() -> &'static $crate::curves::constants::Constants<Self::Fp> {
            use $crate::curves::constants::Constants;
            static CONSTANTS: std::sync::OnceLock<Constants<$field>> = std::sync::OnceLock::new();
            CONSTANTS.get_or_init(|| {
                Constants::derive(
                    Self::FAMILY,
                    Self::T,
                    Self::T_DIGITS,
                    Self::B,
                    Self::LIBRARY_POWER,
                )
            })
        }
    };
}
pub(crate) use over_field;
