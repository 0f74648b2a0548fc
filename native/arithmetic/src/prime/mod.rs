//! The optimal ate pairing on BN and BLS12 curves.
//!
//! A `Tower` supplies the field arithmetic: blst's for BLS12-381, `bn`'s for the BN curves, and
//! that of `lanes` for a vector of elements of either. The formulas are written once over it, and
//! neither branch nor index on a valid point. `routines` deals a batch out to the lanes, `dispatch`
//! names each kernel's types, and `ate` is the interface for the other crates.

mod ate;
mod bls12_381;
mod blst_tower;
mod bn;
mod bn254;
mod bn254a;
mod constants;
pub(crate) mod corners;
mod curve;
pub(crate) mod dispatch;
mod final_exponentiation;
mod fp12;
pub(crate) mod gather;
mod jacobian;
pub(crate) mod known_answers;
pub(crate) mod lane_curve;
pub(crate) mod lanes;
mod lazy;
mod limbs;
mod lines;
mod miller;
mod point;
mod powers;
mod projective;
mod routines;
mod strands;
mod subgroup;
mod sums;
#[cfg(test)]
mod tests;
mod tower;

pub use ate::{Ate, Subgroup};
pub use bls12_381::Bls12_381;
pub use bn254::Bn254;
pub use bn254a::Bn254a;
pub use constants::Family;
pub use curve::PrimeCurve;
pub use point::{Affine, G1, G2, Side};
pub(crate) use projective::Projective;
pub(crate) use tower::{Fp2, Tower};
