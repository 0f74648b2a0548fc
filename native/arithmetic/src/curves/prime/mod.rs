//! The constants of the prime curves.

mod bls12_381;
mod bn254;
mod bn254a;
mod sm9;

pub use bls12_381::Bls12_381;
pub use bn254::Bn254;
pub use bn254a::Bn254a;
pub use sm9::Sm9;
