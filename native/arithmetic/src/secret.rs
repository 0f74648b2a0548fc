//! Conditions on secrets. They steer data, and only [`Mask::reveal`] lets one steer a branch.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A secret truth value: all ones, or all zeros. In a vector, each lane has one byte of it.
#[derive(Clone, Copy)]
pub struct Mask(u64);

impl Mask {
    /// From 0 or 1. The barrier keeps the optimiser from learning that there are two cases.
    #[inline(always)]
    pub fn from_bit(bit: u64) -> Self {
        Self(barrier(bit.wrapping_neg()))
    }

    /// Whether the word is 0.
    #[inline(always)]
    pub fn is_zero(word: u64) -> Self {
        Self::from_bit((!word & word.wrapping_sub(1)) >> 63)
    }

    /// Whether every byte is 0.
    #[inline]
    pub fn all_zero(bytes: &[u8]) -> Self {
        Self::is_zero(bytes.iter().fold(0, |any, byte| any | byte).into())
    }

    /// One of the two words, without a branch.
    #[inline(always)]
    pub fn select(self, if_true: u64, if_false: u64) -> u64 {
        if_false ^ (self.0 & (if_true ^ if_false))
    }

    /// From the condition in each lane. Any further lanes repeat the last.
    pub(crate) fn from_lanes(lanes: impl Iterator<Item = Self>) -> Self {
        let join = |all: u64, (index, lane): (usize, Self)| {
            all & !(!0 << (8 * index)) | lane.0 << (8 * index)
        };
        Self(lanes.enumerate().fold(0, join))
    }

    /// The condition in one lane.
    pub(crate) fn lane(self, index: usize) -> Self {
        Self::from_bit(self.0 >> (8 * index) & 1)
    }

    /// Every lane's byte.
    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    /// Makes the condition public. Every caller reveals a length, a format flag, infinity or
    /// a failed check, or works on public inputs.
    #[inline]
    pub fn reveal(self) -> bool {
        let mut word = self.0;
        mark_defined(&mut word);
        word != 0
    }
}

macro_rules! mask_operator {
    ($($trait:ident $method:ident),+) => {$(
        impl $trait for Mask {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )+};
}
mask_operator!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// WebAssembly has no inline assembly.
#[cfg(target_family = "wasm")]
fn barrier(word: u64) -> u64 {
    std::hint::black_box(word)
}

#[cfg(not(target_family = "wasm"))]
#[allow(unsafe_code)]
#[inline(always)]
fn barrier(mut word: u64) -> u64 {
    // SAFETY: the template is a comment.
    unsafe {
        std::arch::asm!("/* {} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags));
    }
    word
}

/// Valgrind's client request MAKE_MEM_DEFINED. It costs a few cycles and is always compiled in,
/// so that the constant-time test examines the code that ships.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline]
fn mark_defined(word: &mut u64) {
    let request = [0x4d43_0002, std::ptr::from_mut(word).expose_provenance(), 8, 0, 0, 0];
    // SAFETY: rdi turns by 128 bits in all and rbx is exchanged with itself, so a processor
    // changes only the flags. Valgrind reads `request` and writes rdx.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") 0usize => _, options(nostack),
        );
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn mark_defined(_: &mut u64) {}
