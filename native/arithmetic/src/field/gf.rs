//! One element of GF(2^m), for the work outside the Miller loop.

use super::{Field, operators};
use crate::{
    curves::binary_curve::BinaryCurve,
    kernels::carryless::{
        dispatch::run_on_best,
        packed::PackedGf,
        word::{Routine, Word},
    },
    secret::Mask,
};

/// A polynomial in z of degree below m.
#[derive(Clone, Copy)]
pub struct Gf<C: BinaryCurve>(pub C::Words<u128>);

operators!(impl [C: BinaryCurve] Gf<C> {
    Add::add = Self::sum;
    Sub::sub = Self::sum;
    Mul::mul = Self::product;
});

impl<C: BinaryCurve> Gf<C> {
    pub fn from_word(word: u128) -> Self {
        let mut element = Self::ZERO;
        element.0.as_mut()[0] = word;
        element
    }

    pub fn lowest_bit(&self) -> u8 {
        self.0.as_ref()[0] as u8 & 1
    }

    /// Raises every element to the power 2^times.
    pub fn square_all(elements: &mut [Self], times: usize) {
        run_on_best(Squares(elements, times));
    }

    pub fn square_times(mut self, times: usize) -> Self {
        Self::square_all(std::slice::from_mut(&mut self), times);
        self
    }

    /// A root of y² + y = self, if there is one: the sum of self^(4^i) for i up to (m - 1)/2.
    pub fn half_trace(&self) -> Self {
        let double = |sum: Self, k| sum + sum.square_times(2 * k);
        by_doubling(*self, C::M.div_ceil(2), double, |sum| *self + sum.square_times(2))
    }

    #[inline(never)]
    fn sum(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }

    #[inline(never)]
    fn product(&self, other: &Self) -> Self {
        run_on_best(Product(self, other))
    }

    fn zip(&self, other: &Self, operation: impl Fn(u128, u128) -> u128) -> Self {
        let mut result = *self;
        for (a, &b) in result.0.as_mut().iter_mut().zip(other.0.as_ref()) {
            *a = operation(*a, b);
        }
        result
    }
}

/// Reaches the `count`th term of a sequence from its first, given steps from term k to term 2k
/// and to term k + 1.
pub fn by_doubling<T>(
    first: T,
    count: usize,
    double: impl Fn(T, usize) -> T,
    increment: impl Fn(T) -> T,
) -> T {
    (0..count.ilog2()).rev().fold(first, |term, bit| {
        let term = double(term, count >> (bit + 1));
        if count >> bit & 1 == 1 { increment(term) } else { term }
    })
}

impl<C: BinaryCurve> Field for Gf<C> {
    const ZERO: Self = Self(C::ZERO);
    const ONE: Self = Self(C::ONE);
    const BYTES: usize = C::M.div_ceil(8);

    fn square(&self) -> Self {
        self.square_times(1)
    }

    /// Itoh and Tsujii: the square of term m - 1 of the sequence self^(2^k - 1).
    fn invert(&self) -> Self {
        let double = |term: Self, k| term * term.square_times(k);
        by_doubling(*self, C::M - 1, double, |term| term.square() * *self).square()
    }

    fn is_zero(&self) -> Mask {
        let any = self.0.as_ref().iter().fold(0, |any, word| any | word);
        Mask::is_zero((any | any >> 64) as u64)
    }

    #[inline(never)]
    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        let half = u128::from(mask.select(!0, 0));
        if_true.zip(if_false, |a, b| b ^ ((half << 64 | half) & (a ^ b)))
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        if bytes.len() != Self::BYTES || !Mask::all_zero(&[bytes[0] >> (C::M % 8)]).reveal() {
            return None;
        }
        let mut element = Self::ZERO;
        for (word, bytes) in element.0.as_mut().iter_mut().zip(bytes.rchunks(16)) {
            *word = bytes.iter().fold(0, |word, &byte| word << 8 | u128::from(byte));
        }
        Some(element)
    }

    fn write(&self, out: &mut Vec<u8>) {
        let words = self.0.as_ref();
        let padding = 16 * words.len() - Self::BYTES;
        out.extend(words.iter().rev().flat_map(|word| word.to_be_bytes()).skip(padding));
    }
}

struct Product<'a, C: BinaryCurve>(&'a Gf<C>, &'a Gf<C>);

impl<C: BinaryCurve> Routine for Product<'_, C> {
    type Output = Gf<C>;

    fn run<W: Word>(self) -> Gf<C> {
        let Self(Gf(a), Gf(b)) = self;
        W::enter(
            #[inline(always)]
            || Gf((PackedGf::<C, W>::gather(a, a) * PackedGf::gather(b, b)).lane(0)),
        )
    }
}

struct Squares<'a, C: BinaryCurve>(&'a mut [Gf<C>], usize);

impl<C: BinaryCurve> Routine for Squares<'_, C> {
    type Output = ();

    fn run<W: Word>(self) {
        let Self(elements, times) = self;
        W::enter(
            #[inline(always)]
            || {
                for group in elements.chunks_mut(W::LANES) {
                    let mut lanes =
                        PackedGf::<C, W>::gather(&group[0].0, &group[group.len() - 1].0);
                    for _ in 0..times / 2 {
                        lanes = lanes.square().square();
                    }
                    if times % 2 == 1 {
                        lanes = lanes.square();
                    }
                    for (index, element) in group.iter_mut().enumerate() {
                        element.0 = lanes.lane(index);
                    }
                }
            },
        );
    }
}
