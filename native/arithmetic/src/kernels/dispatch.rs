//! From a kernel's name to the types that compute with it. A new kernel is registered here.

use super::{
    lane_curve::LaneCurve,
    lanes::{Ifma, Multiply32},
    routines::Routines,
};
use crate::Kernel;

/// A curve in 64-bit words, with its forms in lanes. [`vectorize`] implements it.
pub trait Vectorized: LaneCurve<Single = Self> {
    /// The first coefficient of the generators' pairing, in hex.
    const KNOWN_ANSWER: &'static str;
    type Signed<V: Multiply32>;
    type Radix52<V: Ifma>;

    /// # Panics
    /// If the processor lacks the kernel.
    fn routines(kernel: Kernel) -> &'static dyn Routines<Self>;
}

/// Evaluates `$body` with `$lanes` naming a curve's [`LaneCurve`] on a kernel. This is the only way
/// to a vector's instructions, and it panics if the processor lacks them.
macro_rules! with_lanes {
    ($curve:ty, $kernel:expr, $lanes:ident => $body:expr) => {{
        #[cfg_attr(target_family = "wasm", allow(unused_imports))]
        use $crate::{
            Kernel,
            kernels::{dispatch::Vectorized, lanes},
        };
        let kernel: Kernel = $kernel;
        assert!(kernel.is_supported(), "this processor lacks the kernel {kernel}");
        match kernel {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512Ifma => {
                type $lanes = <$curve as Vectorized>::Radix52<lanes::Avx512<true>>;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512F => {
                type $lanes = <$curve as Vectorized>::Signed<lanes::Avx512<false>>;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => {
                type $lanes = <$curve as Vectorized>::Signed<lanes::Avx2>;
                $body
            }
            #[cfg(not(target_family = "wasm"))]
            Kernel::IfmaModel => {
                type $lanes = <$curve as Vectorized>::Radix52<lanes::IfmaModel>;
                $body
            }
            _ => {
                type $lanes = $curve;
                $body
            }
        }
    }};
}
pub(crate) use with_lanes;

/// Compiles every kernel for a curve, whose field has so many signed digits of so many bits, or
/// so many digits of 52 bits.
macro_rules! vectorize {
    ($curve:ty, signed: $count:literal x $bits:literal, ifma: $count52:literal, $known:literal) => {
        const _: () = {
            use $crate::{
                Kernel,
                kernels::{dispatch, lane_curve::{InWords, LaneCurve}, lanes, routines::{InLanes, Routines}},
            };

            impl LaneCurve for $curve {
                const KERNEL: Kernel = Kernel::Portable;
                type Single = Self;
                type Lone = InWords;
            }

            impl dispatch::Vectorized for $curve {
                const KNOWN_ANSWER: &'static str = $known;
                type Signed<V: lanes::Multiply32> =
                    lanes::PackedCurve<lanes::Signed<Self, V, $count, $bits>>;
                type Radix52<V: lanes::Ifma> = lanes::PackedCurve<lanes::Radix52<Self, V, $count52>>;

                #[inline(never)]
                fn routines(kernel: Kernel) -> &'static dyn Routines<Self> {
                    dispatch::with_lanes!($curve, kernel, L => &InLanes::<L>(std::marker::PhantomData))
                }
            }
        };
    };
}
pub(crate) use vectorize;
