//! Vectors of 64-bit lanes, and the few instructions that a kernel supplies for them.
#![allow(unsafe_code)]

use std::ops::{Add, BitAnd, BitOr, Sub};

use crate::Kernel;

/// The most lanes that a vector has.
pub const MAX_WIDTH: usize = 8;

/// Lanes of 64 bits, whose sums and differences wrap.
///
/// # Safety
/// The type must be laid out as `[u64; WIDTH]` is, but for its alignment.
pub unsafe trait Simd:
    Copy
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
{
    const KERNEL: Kernel;
    const WIDTH: usize = size_of::<Self>() / 8;
    /// Whether each instruction is a call. The optimiser's time grows with the square of their number
    /// in a function, so a model's loops are not unrolled.
    const IS_MODEL: bool = matches!(Self::KERNEL, Kernel::IfmaModel);

    /// Runs `work` in a function of its own, compiled for these instructions. Every operation on a
    /// vector must be inlined into such a function.
    fn enter<T>(work: impl FnOnce() -> T) -> T;
    /// By fewer than 64 bits.
    fn shift_left(self, bits: usize) -> Self;
    /// Shifts zeros in.
    fn shift_right(self, bits: usize) -> Self;
}

/// A vector that multiplies 32-bit numbers.
pub trait Multiply32: Simd {
    /// VPMULDQ: the whole product of the lanes' low halves, taken as signed.
    fn multiply(self, other: Self) -> Self;

    /// The same value, in a register by now. Where registers are few, this stops the optimiser from
    /// regrouping a sum in a way that needs more of them.
    #[inline(always)]
    fn pinned(self) -> Self {
        self
    }
}

/// A vector of eight lanes that multiplies 52-bit numbers. The factors' top 12 bits are ignored.
pub trait Ifma: Simd {
    /// VPMADD52LUQ: adds bits 0 to 51 of the unsigned product.
    fn add_low_product(self, a: Self, b: Self) -> Self;
    /// VPMADD52HUQ: adds bits 52 to 103 of the unsigned product.
    fn add_high_product(self, a: Self, b: Self) -> Self;
    /// VPSRAQ: shifts copies of the sign in.
    fn shift_right_signed(self, bits: usize) -> Self;
    /// VPERMT2Q: each lane is the one that its index names. Those of `other` are 8 to 15.
    fn shuffle(self, other: Self, indices: Self) -> Self;
}

/// The lanes of any vector, as they lie in a table of constants.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Words(pub [u64; MAX_WIDTH]);

#[repr(C)]
union Either<V: Copy> {
    words: Words,
    vector: V,
}

impl Words {
    #[inline(always)]
    pub const fn splat(lane: i64) -> Self {
        Self([lane.cast_unsigned(); MAX_WIDTH])
    }

    /// The vector's lanes, and zeros after them.
    #[inline(always)]
    pub fn of<V: Simd>(vector: V) -> Self {
        let mut either = Either { words: Self::splat(0) };
        either.vector = vector;
        // SAFETY: a vector is plain words, and those beyond it were written first.
        unsafe { either.words }
    }

    /// As many lanes as the vector has.
    #[inline(always)]
    pub const fn vector<V: Simd>(self) -> V {
        const { assert!(size_of::<V>() <= size_of::<Self>()) }
        // SAFETY: a vector is plain words, and no more of them than this.
        unsafe { Either { words: self }.vector }
    }
}

/// The same number in every lane.
#[inline(always)]
pub const fn splat<V: Simd>(lane: i64) -> V {
    Words::splat(lane).vector()
}

/// Hides a table from the optimiser, which has worse ways to multiply by constants, and copies to the
/// stack whatever it sees read twice.
#[cfg(not(target_family = "wasm"))]
#[inline(always)]
pub fn opaque<T>(table: &T) -> &T {
    let mut pointer = std::ptr::from_ref(table);
    // SAFETY: the template is a comment, so the pointer comes back as it went in.
    unsafe {
        std::arch::asm!("/* {} */", inout(reg) pointer, options(readonly, nostack, preserves_flags));
        &*pointer
    }
}

#[cfg(target_family = "wasm")]
pub use std::hint::black_box as opaque;

/// Implements operators on a vector, each by one intrinsic.
#[cfg(target_arch = "x86_64")]
macro_rules! lanewise {
    (impl $generics:tt $vector:ty { $($trait:ident::$method:ident = $intrinsic:ident;)+ }) => {
        $($crate::kernels::lanes::simd::lanewise!(@one $generics $vector, $trait, $method, $intrinsic);)+
    };
    (@one [$($generics:tt)*] $vector:ty, $trait:ident, $method:ident, $intrinsic:ident) => {
        impl<$($generics)*> std::ops::$trait for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: see the note in the vector's module.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(crate) use lanewise;
