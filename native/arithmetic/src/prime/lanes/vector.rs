//! Four signed 64-bit lanes of AVX2, and arrays of them.
//!
//! Nothing in `lanes` runs until its entry points have asked the processor for AVX2. That is
//! the safety argument for every intrinsic here.
#![allow(unsafe_code)]

use std::{
    arch::x86_64::*,
    mem::{MaybeUninit, transmute},
    ops::{Add, BitAnd, BitOr, Index, IndexMut, Sub},
};

/// Runs `work` in a function of its own, compiled for AVX2. All that it calls on a [`Vector`]
/// must inline into it.
#[inline(never)]
pub fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    #[target_feature(enable = "avx2")]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    // SAFETY: see the module's note.
    unsafe { enter(work) }
}

/// Hides a table of constants from the optimiser, which has worse ways to multiply by them.
#[inline(always)]
pub fn opaque<T>(table: &'static T) -> &'static T {
    let mut pointer = std::ptr::from_ref(table);
    // SAFETY: the template is a comment, so the pointer comes back as it went in.
    unsafe {
        std::arch::asm!("/* {} */", inout(reg) pointer, options(pure, readonly, nostack, preserves_flags));
        &*pointer
    }
}

#[derive(Clone, Copy)]
pub struct Vector(__m256i);

macro_rules! lanewise {
    ($($trait:ident::$method:ident = $intrinsic:ident;)+) => {$(
        impl $trait for Vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: see the module's note.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )+};
}
lanewise! {
    Add::add = _mm256_add_epi64;
    Sub::sub = _mm256_sub_epi64;
    BitAnd::bitand = _mm256_and_si256;
    BitOr::bitor = _mm256_or_si256;
}

impl Vector {
    pub const ZERO: Self = Self::splat(0);

    #[inline(always)]
    pub const fn splat(lane: i64) -> Self {
        Self::from_lanes([lane.cast_unsigned(); 4])
    }

    #[inline(always)]
    pub const fn from_lanes(lanes: [u64; 4]) -> Self {
        // SAFETY: both types are plain bits, of one size.
        Self(unsafe { transmute::<[u64; 4], __m256i>(lanes) })
    }

    #[inline(always)]
    pub fn lanes(self) -> [u64; 4] {
        // SAFETY: both types are plain bits, of one size.
        unsafe { transmute::<__m256i, [u64; 4]>(self.0) }
    }

    /// The whole product of the lanes' low halves, taken as signed.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { _mm256_mul_epi32(self.0, other.0) })
    }

    /// Shifts left by `bits`, or right, with zeros, by `-bits`. From 64 on, nothing is left.
    #[inline(always)]
    pub fn shifted(self, bits: i64) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe {
            let count = _mm_set_epi64x(0, bits.abs());
            if bits < 0 { _mm256_srl_epi64(self.0, count) } else { _mm256_sll_epi64(self.0, count) }
        })
    }

    /// The multiple by a constant below 16.
    #[inline(always)]
    pub fn scaled(self, factor: u64) -> Self {
        let mut sum = Self::ZERO;
        for bit in 0..4 {
            if factor >> bit & 1 == 1 {
                sum = sum + self.shifted(bit);
            }
        }
        sum
    }
}

/// An array whose length a trait can name.
pub trait Array<T>:
    Copy + Send + Sync + 'static + Index<usize, Output = T> + IndexMut<usize>
{
    const LEN: usize;

    /// As `std::array::from_fn`, but in place, and sure to be inlined.
    fn fill(room: &mut MaybeUninit<Self>, element: impl Fn(usize) -> T) -> &mut Self;

    #[inline(always)]
    fn build(element: impl Fn(usize) -> T) -> Self {
        *Self::fill(&mut MaybeUninit::uninit(), element)
    }
}

impl<T: Copy + Send + Sync + 'static, const N: usize> Array<T> for [T; N] {
    const LEN: usize = N;

    #[inline(always)]
    fn fill(room: &mut MaybeUninit<Self>, element: impl Fn(usize) -> T) -> &mut Self {
        // SAFETY: the loop writes each element, and no others, before the array is read.
        unsafe {
            for i in 0..N {
                room.as_mut_ptr().cast::<T>().add(i).write(element(i));
            }
            room.assume_init_mut()
        }
    }
}
