//! Arrays whose length a trait can name, and that are written straight into the caller's room.
#![allow(unsafe_code)]

use std::{
    mem::MaybeUninit,
    ops::{Index, IndexMut},
};

use crate::unrolled::unrolled;

/// # Safety
/// The type must be laid out as `[T; LEN]` is.
pub unsafe trait Array<T: Copy>:
    Copy + Send + Sync + 'static + Index<usize, Output = T> + IndexMut<usize>
{
    const LEN: usize;

    /// As `std::array::from_fn`, but in place, and sure to be inlined.
    #[inline(always)]
    fn fill(room: &mut MaybeUninit<Self>, element: impl Fn(usize) -> T) -> &mut Self {
        // SAFETY: the loop writes each element, and no others, before the array is read.
        unsafe {
            for i in 0..Self::LEN {
                room.as_mut_ptr().cast::<T>().add(i).write(element(i));
            }
            room.assume_init_mut()
        }
    }

    /// The same for `K` pairs of arrays that lie side by side.
    #[inline(always)]
    fn fill_pairs<const K: usize>(
        room: &mut MaybeUninit<[[Self; 2]; K]>,
        mut elements: impl FnMut(usize) -> [[T; 2]; K],
    ) -> &mut [[Self; 2]; K] {
        const { assert!(K <= 14) }
        let start = room.as_mut_ptr().cast::<T>();
        // SAFETY: as for `fill`, since nested arrays have no padding.
        unsafe {
            for i in 0..Self::LEN {
                let pairs = elements(i);
                unrolled!(j < K => {
                    start.add(2 * j * Self::LEN + i).write(pairs[j][0]);
                    start.add((2 * j + 1) * Self::LEN + i).write(pairs[j][1]);
                });
            }
            room.assume_init_mut()
        }
    }

    #[inline(always)]
    fn build(element: impl Fn(usize) -> T) -> Self {
        *Self::fill(&mut MaybeUninit::uninit(), element)
    }
}

// SAFETY: it is that array.
unsafe impl<T: Copy + Send + Sync + 'static, const N: usize> Array<T> for [T; N] {
    const LEN: usize = N;
}

/// An array of 2N elements, which a constant parameter cannot yet spell.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Double<T, const N: usize>(pub [[T; N]; 2]);

// SAFETY: nested arrays have no padding.
unsafe impl<T: Copy + Send + Sync + 'static, const N: usize> Array<T> for Double<T, N> {
    const LEN: usize = 2 * N;
}

impl<T, const N: usize> Index<usize> for Double<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.0.as_flattened()[index]
    }
}

impl<T, const N: usize> IndexMut<usize> for Double<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0.as_flattened_mut()[index]
    }
}

/// Uninitialised room for `N` values.
#[inline(always)]
pub const fn room<T, const N: usize>() -> [MaybeUninit<T>; N] {
    [const { MaybeUninit::uninit() }; N]
}
