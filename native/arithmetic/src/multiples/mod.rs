//! Points times scalars, many at once, on the vector kernels and in constant time.

mod binary;
mod multiplier;
mod multiply;
mod prime;
pub(crate) mod prime_lanes;
pub(crate) mod windows;

pub use multiplier::{Coefficient, Multiplier};
pub use multiply::{Endomorphism, FIXED_BASE_BYTES, FixedBase, Multiply, WORTH_A_TABLE};
