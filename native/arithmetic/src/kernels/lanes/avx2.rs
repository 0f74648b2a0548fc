//! Four lanes of AVX2.
//!
//! Only `with_lanes!` names these vectors, and only after asking the processor. That is the
//! safety argument for every intrinsic here.
#![allow(unsafe_code)]

use std::arch::{asm, x86_64::*};

use super::simd::{Multiply32, Simd, lanewise};
use crate::Kernel;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx2(__m256i);

lanewise!(impl [] Avx2 {
    Add::add = _mm256_add_epi64;
    Sub::sub = _mm256_sub_epi64;
    BitAnd::bitand = _mm256_and_si256;
    BitOr::bitor = _mm256_or_si256;
});

// SAFETY: a register is four plain words.
unsafe impl Simd for Avx2 {
    const KERNEL: Kernel = Kernel::Avx2;

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: see the module's note.
        unsafe { with_avx2(work) }
    }

    #[inline(always)]
    fn shift_left(self, bits: usize) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm256_sll_epi64(self.0, _mm_cvtsi64_si128(bits as i64)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: usize) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm256_srl_epi64(self.0, _mm_cvtsi64_si128(bits as i64)) })
    }
}

impl Multiply32 for Avx2 {
    #[inline(always)]
    fn multiply(self, other: Self) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm256_mul_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn pinned(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn pin(mut vector: __m256i) -> __m256i {
            // SAFETY: the template is a comment.
            unsafe {
                asm!("/* {} */", inout(ymm_reg) vector, options(nomem, nostack, preserves_flags));
            }
            vector
        }
        // SAFETY: see the module's note.
        Self(unsafe { pin(self.0) })
    }
}
