//! What each group offers.

use num_bigint::BigUint;

use super::multiplier::Multiplier;
use crate::pairing::{Gt, PairingCurve, Point};

/// So many multiples of one point, or powers of one value, repay its `fixed_base`.
pub const WORTH_A_TABLE: usize = 48;
/// The most memory that such a table holds, on any curve and kernel.
pub const FIXED_BASE_BYTES: usize = 3 << 20;

/// Gives one point's multiples, from a table of them.
pub type FixedBase<P> = Box<dyn Fn(&[&Multiplier]) -> Vec<Option<P>> + Send + Sync>;

/// Gives one value's powers, from a table of them.
pub type FixedPowers<F> = Box<dyn Fn(&[&Multiplier]) -> Vec<Gt<F>> + Send + Sync>;

/// A group whose points can be multiplied. They must have order r. A result of `None` is infinity.
///
/// No time taken depends on a scalar or on a point, but for whether a result is infinity.
pub trait Multiply: Point<Projective: Send + Sync + 'static> {
    /// From a big-endian scalar below r, in no more bytes than r has.
    fn multiplier(scalar: &[u8]) -> Multiplier;
    /// Each point times its own multiplier.
    fn multiples(terms: &[(Self, &Multiplier)]) -> Vec<Option<Self>>;
    /// The sum of those, for about half the work.
    fn sum_of_multiples(terms: &[(Self, &Multiplier)]) -> Self::Projective;
    /// Prepares for many multiples of this point.
    fn fixed_base(&self) -> FixedBase<Self>;
    /// [`Point::from_projective`] on each point, sharing what it can.
    fn to_affine(points: &[Self::Projective]) -> Vec<Option<Self>>;
}

/// A pairing whose values can be raised to powers. They must be in GT.
///
/// No time taken depends on a scalar or on a value.
pub trait Powers: PairingCurve {
    /// From a big-endian scalar below r, in no more bytes than r has.
    fn exponent(scalar: &[u8]) -> Multiplier;
    /// Each value to its own power.
    fn powers(terms: &[(Gt<Self::Target>, &Multiplier)]) -> Vec<Gt<Self::Target>>;
    /// The product of those, for less work.
    fn product_of_powers(terms: &[(Gt<Self::Target>, &Multiplier)]) -> Gt<Self::Target>;
    /// Prepares for many powers of this value.
    fn fixed_base(value: &Gt<Self::Target>) -> FixedPowers<Self::Target>;
}

/// A group of a prime curve, whose points a [`Coefficient`](super::Coefficient) can multiply.
pub trait Endomorphism: Multiply {
    /// The scalar μ by which a cheap map multiplies the points. G1 and G2 have the same.
    fn eigenvalue() -> BigUint;
}
