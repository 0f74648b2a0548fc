//! The code for each family of instructions, and which of them this processor can run.
//!
//! `words` and `lanes` compute in the prime fields, and `carryless` in the binary ones. `routines`
//! and `products` deal a batch out to the lanes, `dispatch` names each kernel's types, and
//! `selection` picks one.

pub mod carryless;
pub mod corners;
pub mod cpu;
pub mod dispatch;
pub mod gather;
pub mod known_answers;
pub mod lane_curve;
#[cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]
pub mod lanes;
pub mod products;
pub mod routines;
pub mod selection;
mod strands;
pub mod words;

use crate::named_enum;

named_enum! {
    /// The instructions with which a batch on a prime curve is computed, quickest first.
    Kernel as "kernel" {
        /// Eight lanes of 52-bit digits.
        Avx512Ifma = "avx512-ifma",
        /// Eight lanes of 32-bit digits.
        Avx512F = "avx512f",
        /// Four lanes of 32-bit digits.
        Avx2 = "avx2",
        /// One item at a time, in 64-bit words.
        Portable = "portable",
        /// The formulas of `avx512-ifma` on a slow model of its instructions, for tests.
        IfmaModel = "ifma-model",
    }
}

impl Kernel {
    /// How many items it computes at once.
    pub fn lanes(self) -> usize {
        match self {
            Self::Avx512Ifma | Self::Avx512F | Self::IfmaModel => 8,
            Self::Avx2 => 4,
            Self::Portable => 1,
        }
    }

    /// Whether this processor has its instructions.
    pub fn is_supported(self) -> bool {
        match self {
            Self::Avx512Ifma => cpu::has_ifma(),
            Self::Avx512F => cpu::has_avx512f(),
            Self::Avx2 => cpu::has_avx2(),
            Self::Portable => true,
            Self::IfmaModel => cfg!(not(target_family = "wasm")),
        }
    }

    /// The time that a full vector takes, in tenths of one item's on the portable kernel. It decides
    /// when a few items are better computed one by one. The figures are those of BLS12-381, on
    /// Zen 5 for AVX-512 and on Zen 3 for AVX2.
    pub(crate) const fn vector_cost(self) -> usize {
        match self {
            Self::Avx512Ifma | Self::IfmaModel => 11,
            Self::Avx512F => 25,
            Self::Avx2 => 18,
            Self::Portable => 10,
        }
    }
}
