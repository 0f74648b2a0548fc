//! The η_T pairing on the supersingular curves y² + y = x³ + x + b over GF(2^m), m = 3 mod 4.

mod curve;
mod curves;
mod dispatch;
mod eta_t;
mod extension;
mod gf;
mod kernel;
mod miller;
mod point;
mod word;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use curve::BinaryCurve;
pub use curves::{Ss163, Ss283, Ss1223};
pub use eta_t::EtaT;
pub use point::Affine;
