//! Fields, towers, points and pairings on the CPU.
//!
//! The crates above are written once, against [`pairing::PairingCurve`].

pub mod abelian;
mod affine_pair;
pub mod binary;
mod cpu;
mod curve;
pub mod field;
pub mod hash;
mod kernel;
pub mod multiples;
mod named;
pub mod pairing;
pub mod prime;
mod registry;
pub mod scalar;
pub mod secret;
pub mod selection;
mod unrolled;

pub use affine_pair::AffinePair;
#[doc(hidden)]
pub use cpu::assume_adx;
pub use curve::{Curve, Group, Pairing};
pub use kernel::Kernel;
