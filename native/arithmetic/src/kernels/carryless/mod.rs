//! Products in GF(2^m), on the carry-less multiplier or in plain Rust.

pub mod dispatch;
pub mod packed;
pub mod word;
#[cfg(target_arch = "x86_64")]
pub mod x86;
