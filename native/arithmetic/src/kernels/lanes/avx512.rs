//! Eight lanes of AVX-512F, with IFMA or without.
//!
//! Only `with_lanes!` names these vectors, and only after asking the processor. That is the
//! safety argument for every intrinsic here.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::simd::{Ifma, Multiply32, Simd, lanewise};
use crate::Kernel;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx512<const IFMA: bool>(__m512i);

lanewise!(impl [const IFMA: bool] Avx512<IFMA> {
    Add::add = _mm512_add_epi64;
    Sub::sub = _mm512_sub_epi64;
    BitAnd::bitand = _mm512_and_si512;
    BitOr::bitor = _mm512_or_si512;
});

// SAFETY: a register is eight plain words.
unsafe impl<const IFMA: bool> Simd for Avx512<IFMA> {
    const KERNEL: Kernel = if IFMA { Kernel::Avx512Ifma } else { Kernel::Avx512F };

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        #[target_feature(enable = "avx512f,avx512ifma")]
        fn with_ifma<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[inline(never)]
        #[target_feature(enable = "avx512f")]
        fn with_avx512f<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: see the module's note.
        unsafe { if const { IFMA } { with_ifma(work) } else { with_avx512f(work) } }
    }

    #[inline(always)]
    fn shift_left(self, bits: usize) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm512_sll_epi64(self.0, _mm_cvtsi64_si128(bits as i64)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: usize) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm512_srl_epi64(self.0, _mm_cvtsi64_si128(bits as i64)) })
    }
}

impl Multiply32 for Avx512<false> {
    #[inline(always)]
    fn multiply(self, other: Self) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm512_mul_epi32(self.0, other.0) })
    }
}

impl Ifma for Avx512<true> {
    #[inline(always)]
    fn add_low_product(self, a: Self, b: Self) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm512_madd52lo_epu64(self.0, a.0, b.0) })
    }

    #[inline(always)]
    fn add_high_product(self, a: Self, b: Self) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm512_madd52hi_epu64(self.0, a.0, b.0) })
    }

    #[inline(always)]
    fn shift_right_signed(self, bits: usize) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm512_sra_epi64(self.0, _mm_cvtsi64_si128(bits as i64)) })
    }

    #[inline(always)]
    fn shuffle(self, other: Self, indices: Self) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm512_permutex2var_epi64(self.0, indices.0, other.0) })
    }
}
