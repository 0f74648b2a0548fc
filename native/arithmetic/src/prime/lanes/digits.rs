//! The kernels on four elements of Fp at once: products, reductions and changes of form.

use std::{
    marker::PhantomData,
    mem::MaybeUninit,
    sync::atomic::{Ordering::SeqCst, compiler_fence},
};

use super::{
    radix::Radix,
    vector::{Array, Vector, opaque, with_avx2},
};
use crate::{field::Field, unrolled::unrolled};

/// The most digits that an element has.
const MOST: usize = 14;

/// A signed carry between columns. AVX2 cannot shift signed lanes, so each column is lifted by
/// 2⁶³ first, and the next one takes back what that added to the carry.
struct Carry<C>(Vector, PhantomData<C>);

impl<C: Radix> Carry<C> {
    const EXCESS: i64 = 1 << (63 - C::BITS);
    const MASK: Vector = Vector::splat((1 << C::BITS) - 1);

    #[inline(always)]
    fn new() -> Self {
        Self(Vector::splat(Self::EXCESS), PhantomData)
    }

    /// The column with the carry in it, right in its low bits.
    #[inline(always)]
    fn join(&self, column: Vector, offset: i64) -> Vector {
        column + Vector::splat(i64::MIN.wrapping_sub(Self::EXCESS).wrapping_add(offset)) + self.0
    }

    #[inline(always)]
    fn take_from(&mut self, joined: Vector) {
        self.0 = joined.shifted(-C::BITS);
    }

    /// The column's digit, from `-offset` upward.
    #[inline(always)]
    fn digit(&mut self, column: Vector, offset: i64) -> Vector {
        let joined = self.join(column, offset);
        self.take_from(joined);
        (joined & Self::MASK) - Vector::splat(offset)
    }

    /// The signed digit at `index`. The top one keeps all that is left.
    #[inline(always)]
    fn signed_digit(&mut self, index: usize, column: Vector) -> Vector {
        if index + 1 < C::Digits::LEN {
            self.digit(column, 1 << (C::BITS - 1))
        } else {
            self.last(column)
        }
    }

    #[inline(always)]
    fn last(&self, column: Vector) -> Vector {
        column + self.0 - Vector::splat(Self::EXCESS)
    }
}

/// The nearest quotient by p of a number with this top digit, in each lane's low half.
#[inline(always)]
pub fn quotient<C: Radix>(top: Vector) -> Vector {
    let reciprocal = const {
        let words = C::MODULUS_WORDS.len();
        let scale = 32 + C::BITS as usize * (C::Digits::LEN - 1) - 64 * (words - 1);
        Vector::splat(((1u128 << scale) / C::MODULUS_WORDS[words - 1] as u128) as i64)
    };
    (top.times(reciprocal) + Vector::splat(1 << 31)).shifted(-32)
}

/// From digits that have outgrown their range to an element of about p/2 at most. A multiple of p
/// becomes exactly zero.
pub fn settle<C: Radix>(loose: &C::Digits) -> C::Digits {
    with_avx2(
        #[inline(always)]
        || {
            let (p, quotient) = (opaque(C::MODULUS), quotient::<C>(loose[C::Digits::LEN - 1]));
            let (mut carry, mut digits) = (Carry::<C>::new(), C::ZERO);
            unrolled!(i < C::Digits::LEN => digits[i] = carry.signed_digit(i, loose[i] - quotient.times(p[i])));
            digits
        },
    )
}

/// The columns of a product, by one level of Karatsuba's method. Each of its three products
/// has factors that just fit the registers, and the fences keep them from competing.
pub fn convolve<'a, C: Radix>(
    room: &'a mut MaybeUninit<C::Columns>,
    a: &C::Digits,
    b: &C::Digits,
) -> &'a C::Columns {
    with_avx2(
        #[inline(always)]
        move || {
            let half = C::Digits::LEN / 2;
            let low = Halves::<C>::new(
                #[inline(always)]
                |i| (a[i], b[i]),
            );
            let columns = C::Columns::fill(
                room,
                #[inline(always)]
                |_| Vector::ZERO,
            );
            unrolled!(k < C::Digits::LEN - 1 => columns[k] = low.column(k));
            compiler_fence(SeqCst);
            let high = Halves::<C>::new(
                #[inline(always)]
                |i| (a[half + i], b[half + i]),
            );
            unrolled!(k < C::Digits::LEN - 1 => columns[2 * half + k] = high.column(k));
            compiler_fence(SeqCst);
            let crossed = Halves::<C>::new(
                #[inline(always)]
                |i| (a[i] + a[half + i], b[i] + b[half + i]),
            );
            unrolled!(k < C::Digits::LEN / 2 => {
                let common = columns[half + k] - columns[2 * half + k];
                columns[half + k] = crossed.column(k) - columns[k] + common;
                columns[2 * half + k] = crossed.column(half + k) - columns[3 * half + k] - common;
                compiler_fence(SeqCst);
            });
            columns
        },
    )
}

/// Two factors of half an element's digits.
struct Halves<C>([(Vector, Vector); MOST / 2], PhantomData<C>);

impl<C: Radix> Halves<C> {
    #[inline(always)]
    fn new(digits: impl Fn(usize) -> (Vector, Vector)) -> Self {
        let mut halves = [(Vector::ZERO, Vector::ZERO); MOST / 2];
        unrolled!(i < C::Digits::LEN / 2 => halves[i] = digits(i));
        Self(halves, PhantomData)
    }

    #[inline(always)]
    fn column(&self, k: usize) -> Vector {
        let half = C::Digits::LEN / 2;
        let mut sum = Vector::ZERO;
        for i in (k + 1).saturating_sub(half)..half.min(k + 1) {
            sum = sum + self.0[i].0.times(self.0[k - i].1);
        }
        sum
    }
}

/// Montgomery's reduction, column by column.
///
/// All rounds but the last add a multiple of [`Radix::FRIENDLY`] instead of p. Their multiplier
/// is then the column's own low bits, which halves the latency from one round to the next.
#[inline(always)]
pub fn reduce<C: Radix>(column: impl Fn(usize) -> Vector) -> C::Digits {
    let last = C::Digits::LEN - 1;
    let (p, mut friendly) = (opaque(C::MODULUS), C::FRIENDLY);
    let (mut carry, mut multipliers, mut digits) = (Carry::<C>::new(), C::ZERO, C::ZERO);
    // Each column reads the constants afresh, or the optimiser would copy them to the stack.
    unrolled!(k < C::Digits::LEN => {
        friendly = opaque(friendly);
        let mut sum = column(k);
        for i in 0..k {
            sum = sum + multipliers[i].times(friendly[k - 1 - i]);
        }
        let mut joined = carry.join(sum, 0);
        if k < last {
            multipliers[k] = joined & Carry::<C>::MASK;
        } else {
            multipliers[k] = joined.times(Vector::splat(C::MINUS_INVERSE)) & Carry::<C>::MASK;
            joined = joined + multipliers[k].times(p[0]);
        }
        carry.take_from(joined);
    });
    unrolled!(k < C::Digits::LEN => {
        friendly = opaque(friendly);
        let mut sum = column(last + 1 + k);
        for i in k..last {
            sum = sum + multipliers[i].times(friendly[last + k - i]);
        }
        if k < last {
            sum = sum + multipliers[last].times(p[k + 1]);
        }
        digits[k] = carry.signed_digit(k, sum);
    });
    digits
}

/// By how many bits R is larger here than in the scalar field.
const fn extra_bits<C: Radix>() -> i64 {
    C::BITS * C::Digits::LEN as i64 - 64 * C::MODULUS_WORDS.len() as i64
}

pub fn gather<C: Radix>(elements: [&C::Fp; 4]) -> C::Digits {
    settle::<C>(&with_avx2(
        #[inline(always)]
        || {
            let [a, b, c, d] = [
                elements[0].as_ref(),
                elements[1].as_ref(),
                elements[2].as_ref(),
                elements[3].as_ref(),
            ];
            let mut digits = C::ZERO;
            unrolled!(i < C::Digits::LEN => {
                for j in 0..C::MODULUS_WORDS.len() {
                    let place = 64 * j as i64 + extra_bits::<C>() - C::BITS * i as i64;
                    if -64 < place && place < C::BITS {
                        digits[i] = digits[i] | Vector::from_lanes([a[j], b[j], c[j], d[j]]).shifted(place);
                    }
                }
                digits[i] = digits[i] & Carry::<C>::MASK;
            });
            digits
        },
    ))
}

pub fn scatter<C: Radix>(digits: &C::Digits) -> [C::Fp; 4] {
    let below_2p = with_avx2(
        #[inline(always)]
        || {
            // Add 2p for the sign, and the further multiple of p that clears the extra bits.
            let p = opaque(C::MODULUS);
            let lowest = (digits[0] + p[0] + p[0]).times(Vector::splat(C::MINUS_INVERSE));
            let multiple =
                (lowest & Vector::splat((1 << extra_bits::<C>()) - 1)) + Vector::splat(2);
            let (mut carry, mut words) = (Carry::<C>::new(), [Vector::ZERO; MOST / 2]);
            unrolled!(i < C::Digits::LEN => {
                let digit = carry.digit(digits[i] + multiple.times(p[i]), 0);
                for (j, word) in (0..).zip(&mut words) {
                    *word = *word | digit.shifted(C::BITS * i as i64 - extra_bits::<C>() - 64 * j);
                }
            });
            let mut elements = [C::Fp::ZERO; 4];
            for (lane, element) in elements.iter_mut().enumerate() {
                for (out, word) in element.as_mut().iter_mut().zip(&words) {
                    *out = word.lanes()[lane];
                }
            }
            elements
        },
    );
    // An addition ends by subtracting p if it can.
    below_2p.map(|element| element + C::Fp::ZERO)
}
