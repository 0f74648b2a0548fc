//! What defines a BN curve's tower of fields.

use crate::prime::limbs::Limbs;

pub trait BnField: Copy + Send + Sync + 'static {
    /// p, which must lie between 2²⁵³ and 2²⁵⁴.
    const MODULUS: Limbs<4>;
    /// -u², at most 5.
    const MINUS_BETA: u64;
    /// ξ - u, at most 9.
    const XI_0: u64;
}
