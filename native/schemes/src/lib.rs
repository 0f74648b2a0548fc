//! The ready-made schemes, and the parts that they share.
//!
//! There are no threads, files or clocks here, so the same code builds for WebAssembly.

pub mod archive;
pub mod bls;
pub mod fixed_base;
pub mod ibe;
pub mod one_time_key;
pub mod points;
pub mod random;
mod scalar;
mod secret;
pub mod sm9;
mod tag;

pub use scalar::Scalar;
pub use secret::Secret;
pub use tag::Tag;
