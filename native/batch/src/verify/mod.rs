//! The verifiers of BLS signatures, Groth16 proofs and KZG openings.
//!
//! Each turns its items into equations, which the CPU settles in random combinations, and a card as
//! checks. Their inputs are public, so this code may branch on them.

mod bls;
mod bls_units;
mod combination;
mod equation;
mod groth16;
mod groth16_key;
mod kzg;
mod verification;

pub use bls::{BlsSetup, bls};
pub use bls_units::{BlsItem, BlsScheme};
pub use groth16::{Groth16Item, groth16};
pub use groth16_key::{Groth16Key, MAX_PUBLIC_INPUTS};
pub use kzg::{KzgItem, kzg};
