//! Points times scalars, and powers in GT, many at once and on the vector kernels.
//!
//! All but `public_sums` take constant time.

mod binary;
pub(crate) mod lattice;
mod multiplier;
mod multiply;
mod prime;
pub(crate) mod prime_lanes;
pub(crate) mod public_sums;
mod random_scalar;
pub(crate) mod windows;

pub use multiplier::{Coefficient, Multiplier};
pub use multiply::{
    Endomorphism, FIXED_BASE_BYTES, FixedBase, FixedPowers, Multiply, Powers, WORTH_A_TABLE,
};
pub use random_scalar::RandomScalar;
