//! Products and squares in GF(2^m), on as many elements at once as a [`Word`] has lanes.
//!
//! Every index and shift is a constant once the loops are unrolled.

use super::word::Word;
use crate::{curves::binary_curve::BinaryCurve, field::operators, unrolled::unrolled};

/// The words of the largest field.
const MAX_WORDS: usize = 10;

/// One field element in each lane.
#[derive(Clone, Copy)]
pub struct PackedGf<C: BinaryCurve, W: Word>(C::Words<W>);

operators!(impl [C: BinaryCurve, W: Word] PackedGf<C, W> {
    Mul::mul = Self::product;
});

impl<C: BinaryCurve, W: Word> std::ops::BitXor for PackedGf<C, W> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        for (a, &b) in self.0.as_mut().iter_mut().zip(other.0.as_ref()) {
            *a = *a ^ b;
        }
        self
    }
}

impl<C: BinaryCurve, W: Word> PackedGf<C, W> {
    const WORDS: usize = C::M.div_ceil(128);

    #[inline(always)]
    pub fn gather(first: &C::Words<u128>, second: &C::Words<u128>) -> Self {
        let mut words = C::filled(W::splat(0));
        for i in 0..Self::WORDS {
            words.as_mut()[i] = W::gather(first.as_ref()[i], second.as_ref()[i]);
        }
        Self(words)
    }

    #[inline(always)]
    pub fn lane(&self, index: usize) -> C::Words<u128> {
        let mut words = C::ZERO;
        for i in 0..Self::WORDS {
            words.as_mut()[i] = self.0.as_ref()[i].lane(index);
        }
        words
    }

    /// Adds a public 0 or 1.
    #[inline(always)]
    pub fn plus_bit(mut self, bit: bool) -> Self {
        self.0.as_mut()[0] = self.0.as_ref()[0] ^ W::splat(bit.into());
        self
    }

    #[inline(always)]
    pub fn square(&self) -> Self {
        W::enter(
            #[inline(always)]
            || {
                let mut wide = [W::splat(0); 2 * MAX_WORDS];
                for (i, &word) in self.0.as_ref().iter().enumerate() {
                    (wide[2 * i], wide[2 * i + 1]) =
                        (word.clmul::<0>(word), word.clmul::<0x11>(word));
                }
                Self::reduce(&wide)
            },
        )
    }

    /// Karatsuba's method, outermost on the halves of every word, so that nothing is shuffled
    /// until the three long products are done.
    #[inline(always)]
    fn product(&self, other: &Self) -> Self {
        W::enter(
            #[inline(always)]
            || {
                let (a, b) = (self.0.as_ref(), other.0.as_ref());
                let zero = W::splat(0);
                // The sum of a's halves in the low half, and of b's in the high one.
                let mut sums = C::filled(zero);
                for i in 0..Self::WORDS {
                    sums.as_mut()[i] = a[i].blend(b[i]) ^ a[i].straddle(b[i]);
                }
                let low = Self::convolve::<0>(a, b);
                let high = Self::convolve::<0x11>(a, b);
                let crossed = Self::convolve::<0x10>(sums.as_ref(), sums.as_ref());
                let mut wide = [zero; 2 * MAX_WORDS];
                let (mut last_middle, mut last_high) = (zero, zero);
                for i in 0..2 * Self::WORDS {
                    let middle = crossed[i] ^ low[i] ^ high[i];
                    wide[i] = low[i] ^ last_high ^ last_middle.straddle(middle);
                    (last_middle, last_high) = (middle, high[i]);
                }
                Self::reduce(&wide)
            },
        )
    }

    /// The product of two polynomials whose coefficients are the chosen halves of the words.
    #[inline(always)]
    fn convolve<const HALVES: i32>(a: &[W], b: &[W]) -> [W; 2 * MAX_WORDS] {
        let mut wide = [W::splat(0); 2 * MAX_WORDS];
        if const { Self::WORDS <= SHORT } {
            wide[..2 * SHORT].copy_from_slice(&convolve_short::<W, HALVES>(a, b));
            return wide;
        }
        let (mut a_sums, mut b_sums) = ([W::splat(0); SHORT], [W::splat(0); SHORT]);
        for i in 0..SHORT {
            (a_sums[i], b_sums[i]) = (a[i] ^ a[SHORT + i], b[i] ^ b[SHORT + i]);
        }
        let low = convolve_short::<W, HALVES>(&a[..SHORT], &b[..SHORT]);
        let high = convolve_short::<W, HALVES>(&a[SHORT..], &b[SHORT..]);
        let crossed = convolve_short::<W, HALVES>(&a_sums, &b_sums);
        for i in 0..SHORT {
            let common = low[SHORT + i] ^ high[i];
            wide[i] = low[i];
            wide[SHORT + i] = common ^ low[i] ^ crossed[i];
            wide[2 * SHORT + i] = common ^ high[SHORT + i] ^ crossed[SHORT + i];
            wide[3 * SHORT + i] = high[SHORT + i];
        }
        wide
    }

    /// Finds the quotient by the modulus, and subtracts its multiple.
    #[inline(always)]
    fn reduce(wide: &[W; 2 * MAX_WORDS]) -> Self {
        const { assert!(Self::WORDS <= SHORT || Self::WORDS == MAX_WORDS) };
        let m = C::M.cast_signed();
        let mut top = [W::splat(0); MAX_WORDS];
        unrolled!(i < Self::WORDS => top[i] = word_at(wide, 128 * i.cast_signed() + m));
        let mut quotient = top;
        for &tap in C::TAPS {
            unrolled!(i < Self::WORDS.div_ceil(2) => {
                quotient[i] = quotient[i] ^ word_at(&top, (128 * i + C::M - tap).cast_signed());
            });
        }
        let mut remainder = C::filled(W::splat(0));
        let words = remainder.as_mut();
        unrolled!(i < Self::WORDS => words[i] = wide[i] ^ quotient[i]);
        for &tap in C::TAPS {
            unrolled!(i < Self::WORDS => {
                words[i] = words[i] ^ word_at(&quotient, 128 * i.cast_signed() - tap.cast_signed());
            });
        }
        words[Self::WORDS - 1] = words[Self::WORDS - 1].and(W::splat((1 << (C::M % 128)) - 1));
        Self(remainder)
    }
}

/// The most words that [`convolve_short`] takes.
const SHORT: usize = MAX_WORDS / 2;

/// The same for n words, in n(n + 1)/2 products: aᵢbⱼ + aⱼbᵢ = (aᵢ + aⱼ)(bᵢ + bⱼ) + aᵢbᵢ + aⱼbⱼ.
#[inline(always)]
fn convolve_short<W: Word, const HALVES: i32>(a: &[W], b: &[W]) -> [W; 2 * SHORT] {
    let n = a.len();
    let mut wide = [W::splat(0); 2 * SHORT];
    let mut diagonal = W::splat(0);
    for i in 0..n {
        diagonal = diagonal ^ a[i].clmul::<HALVES>(b[i]);
        wide[i] = diagonal;
    }
    for i in 0..n - 1 {
        wide[n + i] = diagonal ^ wide[i];
    }
    unrolled!(j < SHORT => for i in 0..if j < n { j } else { 0 } {
        wide[i + j] = wide[i + j] ^ (a[i] ^ a[j]).clmul::<HALVES>(b[i] ^ b[j]);
    }; 1 2 3 4);
    wide
}

/// The 128 bits from `bit` upward. Bits beyond either end are zero.
#[inline(always)]
fn word_at<W: Word>(words: &[W], bit: isize) -> W {
    let (half, shift) = (bit >> 6, (bit & 63) as u32);
    halves_at(words, half).shift_halves_right(shift)
        ^ halves_at(words, half + 1).shift_halves_left(64 - shift)
}

#[inline(always)]
fn halves_at<W: Word>(words: &[W], half: isize) -> W {
    let (index, zero) = ((half >> 1).cast_unsigned(), W::splat(0));
    let word = *words.get(index).unwrap_or(&zero);
    if half & 1 == 0 {
        word
    } else {
        word.straddle(*words.get(index.wrapping_add(1)).unwrap_or(&zero))
    }
}
