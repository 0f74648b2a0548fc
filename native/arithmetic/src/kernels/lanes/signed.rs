//! Signed digits of 27 or 28 bits, for vectors that multiply 32-bit numbers.

use std::{marker::PhantomData, mem::MaybeUninit};

use super::{
    array::Double,
    convolution,
    karatsuba::{Factor, Karatsuba, ProductsOfSums, Room, SumsRoom},
    packed2::Product,
    radix::{Packed2, Radix, carried, digits, friendly, table, uniform, vectors},
    simd::{Multiply32, Words, opaque, splat},
};
use crate::{
    curves::prime_curve::PrimeCurve,
    field::limbs::{WordField, minus_inverse},
    unrolled::unrolled,
};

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
    /// What the reduction reads: the friendly modulus, and then a digit's mask, the lift of a column,
    /// the lift of one that gives a signed digit, and that digit's offset.
    const ROUND: &'static ([Words; N], [Words; 4]) =
        &(table(Self::balanced(friendly(Self::P, Self::MINUS_INVERSE as i128, BITS))), {
            let (lift, offset) = (Carry::<V, BITS>::LIFT as i128, 1 << (BITS - 1));
            table([(1 << BITS) - 1, lift, lift + offset, offset])
        });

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
        convolution::product::<V, N, false>(room, a, b)
    }

    #[inline(always)]
    fn square<'a>(room: &'a mut MaybeUninit<Double<V, N>>, a: &[V; N]) -> &'a Double<V, N> {
        convolution::product::<V, N, true>(room, a, a)
    }

    #[inline(always)]
    fn product2<'a>(
        room: &'a mut [MaybeUninit<Double<V, N>>; 3],
        a: &Packed2<Self>,
        b: &Packed2<Self>,
    ) -> [&'a Double<V, N>; 3] {
        convolution::three_products(room, [&a.c0.0, &a.c1.0], [&b.c0.0, &b.c1.0])
    }

    #[inline(always)]
    fn square2<'a>(
        [mixed, cross]: &'a mut [MaybeUninit<Double<V, N>>; 2],
        a: &Packed2<Self>,
    ) -> [&'a Double<V, N>; 2] {
        let (both, sums) = ([&a.c0.0, &a.c1.0], &mut MaybeUninit::uninit());
        let beta = || -C::Fp::MINUS_BETA.cast_signed();
        let (mixed, _) = convolution::product_of_sums(mixed, sums, both, both, beta);
        [mixed, Self::product(cross, both[0], both[1])]
    }

    /// Row by row, with the next N columns in registers. All rounds but the last add a multiple of
    /// the friendly modulus. The last also takes the multiple of p out of any elements that were
    /// added, which alone reach the top column. They could grow from call to call otherwise.
    #[inline(always)]
    fn reduce(mut columns: &Double<V, N>) -> [V; N] {
        let (mut sums, mut carry) = (Double([columns.0[0], Self::ZERO]), Carry::<V, BITS>::new());
        let (mut joined, mut round) = (carry.join(sums[0], 0), Self::ROUND);
        unrolled!(i < N - 1 => {
            // Each row reads the constants afresh, or the optimiser would copy them to the stack.
            (round, columns) = (opaque(round), opaque(columns));
            let (friendly, [mask, lift, ..]) = round;
            let multiplier = (joined & mask.vector()).pinned();
            carry.take_from(joined);
            joined = ((sums[i + 1] + lift.vector()).pinned() + carry.0).pinned();
            joined = (joined + multiplier.multiply(friendly[0].vector())).pinned();
            sums[i + N] = columns[i + N];
            unrolled!(j < N - 1 => {
                let term = multiplier.multiply(friendly[j + 1].vector());
                sums[i + j + 2] = (sums[i + j + 2] + term).pinned();
            });
        });
        let (mut p, top) = (opaque(Self::MODULUS), &columns[2 * N - 1]);
        let multiplier =
            (joined.multiply(splat(Self::MINUS_INVERSE)) & Carry::<V, BITS>::MASK).pinned();
        let multiplier = (multiplier - Self::quotient(*top).shift_left(BITS)).pinned();
        carry.take_from((joined + multiplier.multiply(p[0].vector())).pinned());
        let mut digits = Self::ZERO;
        unrolled!(k < N - 1 => {
            // After a few digits there are registers to spare for the constants.
            (round, p) = (if k < 4 { opaque(round) } else { round }, opaque(p));
            let [mask, _, lift, offset] = &round.1;
            let sum = (sums[N + k] + lift.vector()).pinned();
            let joined = (sum + multiplier.multiply(p[k + 1].vector())).pinned() + carry.0;
            carry.take_from(joined);
            digits[k] = ((joined & mask.vector()) - offset.vector()).pinned();
        });
        digits[N - 1] = carry.signed_digit(true, *opaque(top));
        digits
    }
}

impl<C: PrimeCurve<Fp: WordField>, V: Multiply32, const N: usize, const BITS: usize> ProductsOfSums
    for Signed<C, V, N, BITS>
{
    /// Their quotient by p, 3 at most for each, must fit beside the reduction's last multiplier.
    /// In a column it then weighs no more than they do.
    const ADDEND_CAPACITY: u64 = {
        assert!(N >= 6);
        ((1 << (31 - BITS)) - 1) / 3
    };

    #[inline(always)]
    fn product_of_sums<'a, 'b>(
        room: &'a mut Room<Self>,
        sums: &'b mut SumsRoom<Self>,
        a: [Factor<'_, Self>; 2],
        b: [Factor<'_, Self>; 2],
    ) -> (Product<'a, Self>, [Factor<'b, Self>; 2]) {
        let (products, sums) = convolution::three_products_of_sums(room, sums, a, b);
        (Product(products), sums)
    }
}

/// A signed carry between columns. AVX2 cannot shift signed lanes, so each column is lifted by
/// 2⁶³ first, and the next one takes back what that added to the carry.
struct Carry<V, const BITS: usize>(V);

impl<V: Multiply32, const BITS: usize> Carry<V, BITS> {
    const EXCESS: i64 = 1 << (63 - BITS);
    const LIFT: i64 = i64::MIN.wrapping_sub(Self::EXCESS);
    const MASK: V = splat((1 << BITS) - 1);

    #[inline(always)]
    fn new() -> Self {
        Self(splat(Self::EXCESS))
    }

    /// The column with the carry in it, right in its low bits.
    #[inline(always)]
    fn join(&self, column: V, offset: i64) -> V {
        column + splat(Self::LIFT.wrapping_add(offset)) + self.0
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
