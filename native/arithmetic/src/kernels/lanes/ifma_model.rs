//! The instructions of the IFMA kernel in plain Rust, as Intel's manual defines them.
//!
//! With it, that kernel's formulas are tested on any processor, and under Valgrind. Each
//! instruction is a call, which keeps the model slow to run but quick to compile.
#![allow(unsafe_code)]

use std::{array, ops};

use super::simd::{Ifma, Simd};
use crate::Kernel;

const LOW_52: u64 = (1 << 52) - 1;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct IfmaModel([u64; 8]);

macro_rules! operators {
    ($($trait:ident::$method:ident = $operation:path;)+) => {$(
        impl ops::$trait for IfmaModel {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|i| $operation(self.0[i], other.0[i])))
            }
        }
    )+};
}
operators! {
    Add::add = u64::wrapping_add;
    Sub::sub = u64::wrapping_sub;
    BitAnd::bitand = ops::BitAnd::bitand;
    BitOr::bitor = ops::BitOr::bitor;
}

// SAFETY: it is an array of words.
unsafe impl Simd for IfmaModel {
    const KERNEL: Kernel = Kernel::IfmaModel;

    #[inline(never)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(never)]
    fn shift_left(self, bits: usize) -> Self {
        Self(self.0.map(|lane| lane << bits))
    }

    #[inline(never)]
    fn shift_right(self, bits: usize) -> Self {
        Self(self.0.map(|lane| lane >> bits))
    }
}

fn product(a: u64, b: u64) -> u128 {
    u128::from(a & LOW_52) * u128::from(b & LOW_52)
}

impl Ifma for IfmaModel {
    #[inline(never)]
    fn add_low_product(self, a: Self, b: Self) -> Self {
        Self(array::from_fn(|i| self.0[i].wrapping_add(product(a.0[i], b.0[i]) as u64 & LOW_52)))
    }

    #[inline(never)]
    fn add_high_product(self, a: Self, b: Self) -> Self {
        Self(array::from_fn(|i| self.0[i].wrapping_add((product(a.0[i], b.0[i]) >> 52) as u64)))
    }

    #[inline(never)]
    fn shift_right_signed(self, bits: usize) -> Self {
        Self(self.0.map(|lane| (lane.cast_signed() >> bits).cast_unsigned()))
    }

    #[inline(never)]
    fn shuffle(self, other: Self, indices: Self) -> Self {
        Self(
            indices
                .0
                .map(|index| if index & 8 == 0 { &self } else { &other }.0[index as usize & 7]),
        )
    }
}
