//! Words for PCLMULQDQ, with one lane, and for VPCLMULQDQ, with two.
//!
//! The types are private, and only [`run`] names them, after asking the processor. That is the
//! safety argument for every intrinsic here.
#![allow(unsafe_code)]

use std::{arch::x86_64::*, mem::transmute, ops::BitXor};

use super::word::{Routine, Word};
use crate::kernels::cpu;

/// Gives the routine back if the processor has no carry-less multiplication.
pub fn run<J: Routine>(routine: J) -> Result<J::Output, J> {
    if cpu::has_vpclmul() { Ok(routine.run::<Ymm>()) } else { run_narrow(routine) }
}

/// The same, without VPCLMULQDQ.
pub fn run_narrow<J: Routine>(routine: J) -> Result<J::Output, J> {
    if cpu::has_pclmul() { Ok(routine.run::<Xmm>()) } else { Err(routine) }
}

macro_rules! word {
    ($word:ident($vector:ident), lanes: $lanes:literal, features: $features:literal,
     gather: $gather:expr, $xor:ident, $and:ident, $left:ident, $right:ident, $align:ident,
     $low:ident, $high:ident, $clmul:ident) => {
        #[derive(Clone, Copy)]
        struct $word($vector);

        impl BitXor for $word {
            type Output = Self;

            #[inline(always)]
            fn bitxor(self, other: Self) -> Self {
                // SAFETY: see the module's note.
                Self(unsafe { $xor(self.0, other.0) })
            }
        }

        impl Word for $word {
            const LANES: usize = $lanes;

            #[inline(never)]
            fn enter<T>(work: impl FnOnce() -> T) -> T {
                #[target_feature(enable = $features)]
                fn with_features<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: see the module's note.
                unsafe { with_features(work) }
            }

            #[inline(always)]
            fn gather(first: u128, second: u128) -> Self {
                // SAFETY: both types are plain bits, of one size.
                Self(unsafe { transmute::<[u128; $lanes], $vector>($gather(first, second)) })
            }

            #[inline(always)]
            fn lane(self, index: usize) -> u128 {
                // SAFETY: both types are plain bits, of one size.
                unsafe { transmute::<$vector, [u128; $lanes]>(self.0)[index] }
            }

            #[inline(always)]
            fn and(self, other: Self) -> Self {
                // SAFETY: see the module's note.
                Self(unsafe { $and(self.0, other.0) })
            }

            #[inline(always)]
            fn shift_halves_left(self, bits: u32) -> Self {
                // SAFETY: see the module's note.
                Self(unsafe { $left(self.0, _mm_set_epi64x(0, bits.into())) })
            }

            #[inline(always)]
            fn shift_halves_right(self, bits: u32) -> Self {
                // SAFETY: see the module's note.
                Self(unsafe { $right(self.0, _mm_set_epi64x(0, bits.into())) })
            }

            #[inline(always)]
            fn straddle(self, next: Self) -> Self {
                // SAFETY: see the module's note.
                Self(unsafe { $align::<8>(next.0, self.0) })
            }

            #[inline(always)]
            fn blend(self, other: Self) -> Self {
                // SAFETY: see the module's note.
                Self(unsafe { $low(self.0, $high(other.0, other.0)) })
            }

            #[inline(always)]
            fn clmul<const HALVES: i32>(self, other: Self) -> Self {
                // SAFETY: see the module's note.
                Self(unsafe { $clmul::<HALVES>(self.0, other.0) })
            }
        }
    };
}

word!(
    Xmm(__m128i), lanes: 1, features: "pclmulqdq,ssse3", gather: |first, _| [first],
    _mm_xor_si128, _mm_and_si128, _mm_sll_epi64, _mm_srl_epi64, _mm_alignr_epi8,
    _mm_unpacklo_epi64, _mm_unpackhi_epi64, _mm_clmulepi64_si128
);
word!(
    Ymm(__m256i), lanes: 2, features: "vpclmulqdq,avx2", gather: |first, second| [first, second],
    _mm256_xor_si256, _mm256_and_si256, _mm256_sll_epi64, _mm256_srl_epi64, _mm256_alignr_epi8,
    _mm256_unpacklo_epi64, _mm256_unpackhi_epi64, _mm256_clmulepi64_epi128
);
