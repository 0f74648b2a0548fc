//! Fields, towers, points and pairings on the CPU.
//!
//! | Folder | Holds |
//! | --- | --- |
//! | `curves` | Each curve's constants, and the list of curves |
//! | `field`, `tower` | The base fields, and their extensions |
//! | `points` | The group laws and the subgroup checks |
//! | `pairing` | Miller loops and final exponentiations |
//! | `multiples`, `hash` | Multiples and powers by scalars, and hashing to a curve |
//! | `kernels` | The code for each family of instructions, and how a batch is dealt to its lanes |
//!
//! The formulas are written once, over a `Tower`, and neither branch nor index on a valid point.
//! The crates above are written once too, against [`pairing::PairingCurve`].

pub mod abelian;
mod curves;
pub mod field;
pub mod hash;
mod kernels;
pub mod multiples;
mod named_enum;
pub mod pairing;
mod points;
pub mod scalar;
pub mod secret;
mod tower;
mod unrolled;

pub use curves::list::{Curve, Group, Pairing};
#[doc(hidden)]
pub use kernels::cpu::assume_adx;
pub use kernels::{Kernel, selection};
pub use pairing::affine_pair::AffinePair;

/// The optimal ate pairing on BN and BLS12 curves.
pub mod prime {
    pub use crate::{
        curves::{family::Family, prime::*, prime_curve::PrimeCurve},
        pairing::ate::{Ate, Subgroup},
        points::affine::{Affine, G1, G2, Side},
    };
}

/// The η_T pairing on the supersingular curves y² + y = x³ + x + b over GF(2^m), m = 3 mod 4.
pub mod binary {
    pub use crate::{
        curves::{binary_curve::BinaryCurve, supersingular::*},
        pairing::eta_t::EtaT,
        points::binary::Affine,
    };
}
