//! The kernels for the prime curves, and which of them this processor can run.

use crate::{cpu, named_enum};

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
            Self::Portable | Self::IfmaModel => true,
        }
    }

    /// The time that a full vector takes, in tenths of one item's on the portable kernel. It decides
    /// when a few items are better computed one by one. The figures for AVX-512 are estimates.
    pub(crate) const fn vector_cost(self) -> usize {
        match self {
            Self::Avx512Ifma | Self::IfmaModel => 16,
            Self::Avx512F => 30,
            Self::Avx2 => 22,
            Self::Portable => 10,
        }
    }
}
