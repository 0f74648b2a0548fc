//! Signed digits of 27 or 28 bits, for vectors that multiply 32-bit numbers.

use std::{
    marker::PhantomData,
    mem::MaybeUninit,
    sync::atomic::{Ordering::SeqCst, compiler_fence},
};

use super::{
    array::{Array, Double},
    karatsuba::Karatsuba,
    packed2::Packed2,
    radix::{Radix, carried, digits, friendly, table, uniform, vectors},
    simd::{Multiply32, Words, opaque, splat},
};
use crate::{
    curves::prime_curve::PrimeCurve,
    field::limbs::{WordField, minus_inverse},
    unrolled::unrolled,
};

/// The most digits that an element has.
const MOST: usize = 14;

/// An element is `N` digits, each from -2^(BITS - 1) up to 2^(BITS - 1), exclusive, and lies
/// between -2p and 3p. A sum of a few is a factor as it stands, with no carry.
#[derive(Clone, Copy)]
pub struct Signed<C, V, const N: usize, const BITS: usize>(PhantomData<(C, V)>);

impl<C: PrimeCurve<Fp: WordField>, V: Multiply32, const N: usize, const BITS: usize>
    Signed<C, V, N, BITS>
{
    const P: [i128; N] = digits(C::Fp::MODULUS, BITS);
    const MODULUS: &'static [Words; N] = &table(Self::balanced(Self::P));
    /// -1/p modulo 2^BITS, as a signed digit.
    const MINUS_INVERSE: i64 =
        minus_inverse(C::Fp::MODULUS.0[0]).cast_signed() << (64 - BITS) >> (64 - BITS);
    const FRIENDLY: &'static [Words; N] =
        &table(Self::balanced(friendly(Self::P, Self::MINUS_INVERSE as i128, BITS)));

    const fn balanced(digits: [i128; N]) -> [i128; N] {
        carried(digits, BITS, 1 << (BITS - 1))
    }

    const fn power_of_two(exponent: usize) -> [V; N] {
        vectors(Self::balanced(digits(C::Fp::MODULUS.reduce_power_of_two(exponent), BITS)))
    }

    /// The nearest quotient by p of a number with this top digit, in each lane's low half.
    #[inline(always)]
    fn quotient(top: V) -> V {
        let reciprocal = const {
            let words = C::Fp::WORDS;
            let scale = 32 + BITS * (N - 1) - 64 * (words - 1);
            ((1u128 << scale) / C::Fp::MODULUS.0[words - 1] as u128) as i64
        };
        (top.multiply(splat(reciprocal)) + splat(1 << 31)).shift_right(32)
    }
}

impl<C: PrimeCurve<Fp: WordField>, V: Multiply32, const N: usize, const BITS: usize> Radix
    for Signed<C, V, N, BITS>
{
    type Curve = C;
    type Vector = V;
    type Digits = [V; N];
    type Columns = Double<V, N>;
    type Formulas = Karatsuba<Self>;
    const BITS: usize = BITS;
    /// Karatsuba's method on the digits doubles a factor, which must then fit 32 signed bits.
    const FACTOR_CAPACITY: u64 = 1 << (31 - BITS);
    /// So does Karatsuba's method on the two coefficients.
    const FACTOR_CAPACITY2: u64 = Self::FACTOR_CAPACITY / 2;
    /// A column of N terms must fit 64 signed bits, beside the reduction's, which weigh 2.
    const COLUMN_CAPACITY: u64 = {
        let capacity = (1 << (65 - 2 * BITS)) / N as u64 - 2;
        assert!(N.is_multiple_of(2) && N <= MOST);
        // So many products of elements below 3p come to less than p/2 once divided by R. With the
        // reduction's multiples of p, from -p/2 to 3p/2, and an added element, that is an element.
        assert!(18 * capacity as i128 * (Self::P[N - 1] + 1) < 1 << BITS);
        capacity
    };
    const INLINES: bool = false;
    const COMBINES: bool = false;
    const ZERO: [V; N] = vectors([0; N]);
    const ONE: [V; N] = Self::power_of_two(N * BITS);
    const SETTLED_ZERO: [V; N] = Self::ZERO;
    const FROM_WORDS: [V; N] = Self::power_of_two(2 * N * BITS - 64 * C::Fp::WORDS);
    const TO_WORDS: [V; N] = Self::power_of_two(64 * C::Fp::WORDS);
    const EXTREMES: [[V; N]; 2] = [
        uniform(-1 << (BITS - 1), -2 * Self::P[N - 1] + 1),
        uniform((1 << (BITS - 1)) - 1, 3 * Self::P[N - 1] - 1),
    ];

    #[inline(always)]
    fn factor(sum: [V; N], _: u64) -> [V; N] {
        sum
    }

    /// The result is about p/2 in size at most.
    #[inline(always)]
    fn settled(sum: [V; N]) -> [V; N] {
        let (p, quotient) = (opaque(Self::MODULUS), Self::quotient(sum[N - 1]));
        let (mut carry, mut digits) = (Carry::<V, BITS>::new(), Self::ZERO);
        unrolled!(i < N => digits[i] = carry.signed_digit(i + 1 == N, sum[i] - quotient.multiply(p[i].vector())));
        digits
    }

    fn settle_unsigned(sum: &[V; N]) -> [V; N] {
        let mut digits = Self::settle(sum);
        V::enter(
            #[inline(always)]
            || {
                let mut carry = Carry::<V, BITS>::new();
                for (digit, p) in digits.iter_mut().zip(Self::MODULUS) {
                    *digit = carry.digit(*digit + p.vector(), 0);
                }
            },
        );
        digits
    }

    #[inline(always)]
    fn product<'a>(
        room: &'a mut MaybeUninit<Double<V, N>>,
        a: &[V; N],
        b: &[V; N],
    ) -> &'a Double<V, N> {
        convolve::<V, N, false>(room, a, b)
    }

    #[inline(always)]
    fn square<'a>(room: &'a mut MaybeUninit<Double<V, N>>, a: &[V; N]) -> &'a Double<V, N> {
        convolve::<V, N, true>(room, a, a)
    }

    #[inline(always)]
    fn product2<'a>(
        room: &'a mut [MaybeUninit<Double<V, N>>; 3],
        a: &Packed2<Self>,
        b: &Packed2<Self>,
    ) -> [&'a Double<V, N>; 3] {
        karatsuba(room, [&a.c0.0, &a.c1.0], [&b.c0.0, &b.c1.0])
    }

    /// The sum loses its multiple of p first, or it could grow from call to call.
    #[inline(always)]
    fn add_to(columns: &mut Double<V, N>, sum: [V; N]) {
        let (p, quotient) = (opaque(Self::MODULUS), Self::quotient(sum[N - 1]));
        unrolled!(i < N => columns[N + i] = columns[N + i] + sum[i] - quotient.multiply(p[i].vector()));
    }

    /// Column by column. All rounds but the last add a multiple of the friendly modulus.
    #[inline(always)]
    fn reduce(columns: &Double<V, N>) -> [V; N] {
        let (last, mask) = (N - 1, Carry::<V, BITS>::MASK);
        let (p, mut friendly) = (opaque(Self::MODULUS), Self::FRIENDLY);
        let (mut carry, mut multipliers, mut digits) =
            (Carry::<V, BITS>::new(), Self::ZERO, Self::ZERO);
        // Each column reads the constants afresh, or the optimiser would copy them to the stack.
        unrolled!(k < N => {
            friendly = opaque(friendly);
            let mut sum = columns[k];
            unrolled!(i < N - 1 => if i < k {
                sum = sum + multipliers[i].multiply(friendly[k - 1 - i].vector());
            });
            let mut joined = carry.join(sum, 0);
            if k < last {
                multipliers[k] = joined & mask;
            } else {
                multipliers[k] = joined.multiply(splat(Self::MINUS_INVERSE)) & mask;
                joined = joined + multipliers[k].multiply(p[0].vector());
            }
            carry.take_from(joined);
        });
        unrolled!(k < N => {
            friendly = opaque(friendly);
            let mut sum = columns[N + k];
            unrolled!(i < N - 1 => if i >= k {
                sum = sum + multipliers[i].multiply(friendly[last + k - i].vector());
            });
            if k < last {
                sum = sum + multipliers[last].multiply(p[k + 1].vector());
            }
            digits[k] = carry.signed_digit(k == last, sum);
        });
        digits
    }
}

/// A signed carry between columns. AVX2 cannot shift signed lanes, so each column is lifted by
/// 2⁶³ first, and the next one takes back what that added to the carry.
struct Carry<V, const BITS: usize>(V);

impl<V: Multiply32, const BITS: usize> Carry<V, BITS> {
    const EXCESS: i64 = 1 << (63 - BITS);
    const MASK: V = splat((1 << BITS) - 1);

    #[inline(always)]
    fn new() -> Self {
        Self(splat(Self::EXCESS))
    }

    /// The column with the carry in it, right in its low bits.
    #[inline(always)]
    fn join(&self, column: V, offset: i64) -> V {
        column + splat(i64::MIN.wrapping_sub(Self::EXCESS).wrapping_add(offset)) + self.0
    }

    #[inline(always)]
    fn take_from(&mut self, joined: V) {
        self.0 = joined.shift_right(BITS);
    }

    /// The column's digit, from `-offset` upward.
    #[inline(always)]
    fn digit(&mut self, column: V, offset: i64) -> V {
        let joined = self.join(column, offset);
        self.take_from(joined);
        (joined & Self::MASK) - splat(offset)
    }

    /// The column's signed digit. The top one keeps all that is left.
    #[inline(always)]
    fn signed_digit(&mut self, top: bool, column: V) -> V {
        if top {
            column + self.0 - splat(Self::EXCESS)
        } else {
            self.digit(column, 1 << (BITS - 1))
        }
    }
}

/// a0·b0, a1·b1 and (a0 + a1)(b0 + b1).
#[inline(always)]
fn karatsuba<'a, V: Multiply32, const N: usize>(
    [low, high, crossed]: &'a mut [MaybeUninit<Double<V, N>>; 3],
    [a0, a1]: [&[V; N]; 2],
    [b0, b1]: [&[V; N]; 2],
) -> [&'a Double<V, N>; 3] {
    V::enter(
        #[inline(always)]
        move || {
            let (a, b) = (&mut MaybeUninit::uninit(), &mut MaybeUninit::uninit());
            let [a, b] = <[V; N]>::fill_two(
                [a, b],
                #[inline(always)]
                |i| [a0[i] + a1[i], b0[i] + b1[i]],
            );
            let convolve = convolve::<V, N, false>;
            [convolve(low, a0, b0), convolve(high, a1, b1), convolve(crossed, a, b)]
        },
    )
}

/// The columns of a product, by one level of Karatsuba's method. Each of its three products
/// has factors that just fit the registers, and the fences keep them from competing.
#[inline(always)]
fn convolve<'a, V: Multiply32, const N: usize, const SQUARE: bool>(
    room: &'a mut MaybeUninit<Double<V, N>>,
    a: &[V; N],
    b: &[V; N],
) -> &'a Double<V, N> {
    V::enter(
        #[inline(always)]
        move || {
            let half = N / 2;
            let low = Halves::<V, N, SQUARE>::new(
                #[inline(always)]
                |i| (a[i], b[i]),
            );
            let columns = Double::fill(
                room,
                #[inline(always)]
                |_| splat(0),
            );
            unrolled!(k < N - 1 => columns[k] = low.column(k));
            compiler_fence(SeqCst);
            let high = Halves::<V, N, SQUARE>::new(
                #[inline(always)]
                |i| (a[half + i], b[half + i]),
            );
            unrolled!(k < N - 1 => columns[N + k] = high.column(k));
            compiler_fence(SeqCst);
            let crossed = Halves::<V, N, SQUARE>::new(
                #[inline(always)]
                |i| (a[i] + a[half + i], b[i] + b[half + i]),
            );
            unrolled!(k < N / 2 => {
                let common = columns[half + k] - columns[N + k];
                columns[half + k] = crossed.column(k) - columns[k] + common;
                columns[N + k] = crossed.column(half + k) - columns[3 * half + k] - common;
                compiler_fence(SeqCst);
            });
            &*columns
        },
    )
}

/// Two factors of half an element's digits. For a square, the second is ignored.
struct Halves<V, const N: usize, const SQUARE: bool>([(V, V); MOST / 2]);

impl<V: Multiply32, const N: usize, const SQUARE: bool> Halves<V, N, SQUARE> {
    #[inline(always)]
    fn new(digits: impl Fn(usize) -> (V, V)) -> Self {
        let mut halves = [(splat(0), splat(0)); MOST / 2];
        unrolled!(i < N / 2 => halves[i] = digits(i));
        Self(halves)
    }

    #[inline(always)]
    fn column(&self, k: usize) -> V {
        let (half, mut sum) = (N / 2, splat::<V>(0));
        let first = (k + 1).saturating_sub(half);
        if const { SQUARE } {
            for i in first..k.div_ceil(2) {
                sum = sum + self.0[i].0.multiply(self.0[k - i].0);
            }
            sum = sum + sum;
            if k.is_multiple_of(2) {
                sum = sum + self.0[k / 2].0.multiply(self.0[k / 2].0);
            }
        } else {
            for i in first..half.min(k + 1) {
                sum = sum + self.0[i].0.multiply(self.0[k - i].1);
            }
        }
        sum
    }
}
