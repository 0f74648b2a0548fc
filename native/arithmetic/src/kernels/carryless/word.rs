//! A vector of 128-bit words, each from a different field element, and its portable form.

use std::ops::BitXor;

/// The instructions that the kernels need. Every method must inline into [`Word::enter`].
pub trait Word: Copy + Send + Sync + BitXor<Output = Self> + 'static {
    /// How many elements are worked on at once.
    const LANES: usize;

    /// Runs `work` in a function of its own, compiled for this word's instructions.
    fn enter<T>(work: impl FnOnce() -> T) -> T;
    /// The first lane from `first`, and the second, if there is one, from `second`.
    fn gather(first: u128, second: u128) -> Self;
    fn lane(self, index: usize) -> u128;
    fn and(self, other: Self) -> Self;
    /// Shifts each 64-bit half on its own, by at most 64.
    fn shift_halves_left(self, bits: u32) -> Self;
    fn shift_halves_right(self, bits: u32) -> Self;
    /// The high half of `self`, below the low half of `next`.
    fn straddle(self, next: Self) -> Self;
    /// The low half of `self` below the high half of `other`.
    fn blend(self, other: Self) -> Self;
    /// A carry-less product. As in PCLMULQDQ, bits 0 and 4 of `HALVES` choose the halves.
    fn clmul<const HALVES: i32>(self, other: Self) -> Self;

    #[inline(always)]
    fn splat(word: u128) -> Self {
        Self::gather(word, word)
    }
}

/// Work that can be compiled for any [`Word`].
pub trait Routine {
    type Output;

    fn run<W: Word>(self) -> Self::Output;
}

const LOW: u128 = u64::MAX as u128;

impl Word for u128 {
    const LANES: usize = 1;

    #[inline(never)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn gather(first: u128, _: u128) -> Self {
        first
    }

    #[inline(always)]
    fn lane(self, _: usize) -> u128 {
        self
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn shift_halves_left(self, bits: u32) -> Self {
        (self << bits).blend((self & !LOW) << bits)
    }

    #[inline(always)]
    fn shift_halves_right(self, bits: u32) -> Self {
        ((self & LOW) >> bits).blend(self >> bits)
    }

    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        self >> 64 | next << 64
    }

    #[inline(always)]
    fn blend(self, other: Self) -> Self {
        self & LOW | other & !LOW
    }

    #[inline(always)]
    fn clmul<const HALVES: i32>(self, other: Self) -> Self {
        carryless((self >> (64 * (HALVES & 1))) as u64, (other >> (64 * (HALVES >> 4))) as u64)
    }
}

/// A carry-less product by integer products of every fifth bit. At most 13 terms meet in a
/// column, so their carries stay in the four bits between.
#[inline(never)]
fn carryless(a: u64, b: u64) -> u128 {
    const COMB: u128 = 0x2108_4210_8421_0842_1084_2108_4210_8421;
    let teeth = |word: u64, i: usize| u128::from(word & (COMB << i) as u64);
    let mut product = 0;
    for column in 0..5 {
        let sum = (0..5).fold(0, |sum, i| sum ^ (teeth(a, i) * teeth(b, (column + 5 - i) % 5)));
        product |= sum & COMB << column;
    }
    product
}
