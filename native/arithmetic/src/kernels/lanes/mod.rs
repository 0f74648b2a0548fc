//! Field arithmetic on several elements at once, one in each lane of a vector.
//!
//! | Layer | Files | Written for |
//! | --- | --- | --- |
//! | Instructions | `avx2`, `avx512`, `ifma_model` | Each kernel |
//! | Products and reductions of digits | `signed`, `convolution`; `radix52`, `sums` | Each kind of multiplier |
//! | Products in the tower | `karatsuba`; `toeplitz`, `five_products` | Likewise |
//! | Fp, Fp2, Fp12 and the curve | `packed`, `packed2`, `tower`, `curve` | All of them at once |
//!
//! `spread` and `spread_point` use the same layers for one pairing, whose coefficients and
//! coordinates take a lane each.

mod array;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod convolution;
mod curve;
mod five_products;
mod ifma_model;
mod karatsuba;
mod lone;
mod packed;
mod packed2;
mod radix;
mod radix52;
mod shuffle;
mod signed;
mod simd;
mod spread;
mod spread_point;
mod sums;
mod toeplitz;
mod tower;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub use avx512::Avx512;
pub use curve::PackedCurve;
pub use ifma_model::IfmaModel;
pub use radix52::Radix52;
pub use signed::Signed;
pub use simd::{Ifma, MAX_WIDTH, Multiply32};
