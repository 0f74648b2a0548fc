//! Montgomery's product in four 64-bit words, with ADX or in plain Rust.

#[cfg(target_arch = "x86_64")]
pub mod adx;
pub mod dispatch;
pub mod montgomery;
