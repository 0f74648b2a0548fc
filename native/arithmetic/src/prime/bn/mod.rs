//! One tower for every BN curve of 254 bits, on 64-bit Montgomery code with lazy reduction.

#[cfg(target_arch = "x86_64")]
mod adx;
mod curve;
mod dispatch;
mod field;
mod fp;
mod montgomery;
mod tower;
mod unreduced;

pub use curve::BnCurve;
pub use field::BnField;
