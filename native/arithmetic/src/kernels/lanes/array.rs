//! Arrays whose length a trait can name, and that are written straight into the caller's room.
#![allow(unsafe_code)]

use std::{
    mem::MaybeUninit,
    ops::{Index, IndexMut},
};

/// # Safety
/// The type must be laid out as `[T; LEN]` is.
pub unsafe trait Array<T>:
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

    /// The same for two arrays, from a pair of elements at a time.
    #[inline(always)]
    fn fill_two(
        [first, second]: [&mut MaybeUninit<Self>; 2],
        elements: impl Fn(usize) -> [T; 2],
    ) -> [&mut Self; 2] {
        // SAFETY: as for `fill`.
        unsafe {
            for i in 0..Self::LEN {
                let [a, b] = elements(i);
                first.as_mut_ptr().cast::<T>().add(i).write(a);
                second.as_mut_ptr().cast::<T>().add(i).write(b);
            }
            [first.assume_init_mut(), second.assume_init_mut()]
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
