//! How a field's elements are cut into digits, and what must be written for each way of cutting.

use std::mem::MaybeUninit;

use super::{
    array::Array,
    simd::{Simd, Words, splat},
};
use crate::{
    curves::prime_curve::PrimeCurve,
    field::limbs::{Limbs, WordField},
    tower::{Fp2, Fp12, Line},
};

/// The field in 64-bit words of which `R` holds several elements.
pub type Single<R> = <<R as Radix>::Curve as PrimeCurve>::Fp;

/// An element of Fp in each lane.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Packed<R: Radix>(pub R::Digits);

pub type Packed2<R> = Fp2<Packed<R>>;

/// Elements in Montgomery form with R = 2^(`BITS` × digits), each within a few p of zero.
///
/// A product is twice as many *columns*, with no carries made. Columns can be added and scaled at
/// will before one reduction. So can digits, before they are settled or made into a factor. The
/// capacities are weights, which `lazy` explains.
///
/// The methods that take digits by value must be called inside [`Simd::enter`].
pub trait Radix: Copy + Send + Sync + 'static {
    type Curve: PrimeCurve<Fp: WordField>;
    type Vector: Simd;
    type Digits: Array<Self::Vector>;
    type Columns: Array<Self::Vector>;
    type Formulas: Formulas<Self>;
    const BITS: usize;
    /// The greatest weight of a factor in Fp.
    const FACTOR_CAPACITY: u64;
    /// The same in Fp2.
    const FACTOR_CAPACITY2: u64;
    /// The greatest weight of a sum of products in Fp that can be reduced.
    const COLUMN_CAPACITY: u64;
    /// Whether [`Radix::product2`] gives the two coefficients, or Karatsuba's three products.
    const COMBINES: bool;
    /// Whether each sum is reduced or settled by code of its own, so that it is never stored.
    const INLINES: bool;
    const ZERO: Self::Digits;
    const ONE: Self::Digits;
    /// What [`Radix::settle`] makes of every multiple of p.
    const SETTLED_ZERO: Self::Digits;
    /// The factors that change a number from the Montgomery form of the words, and back to it.
    const FROM_WORDS: Self::Digits;
    const TO_WORDS: Self::Digits;
    /// The elements with the lowest digits, and with the highest.
    const EXTREMES: [Self::Digits; 2];

    /// Makes a sum of elements fit to be multiplied. Its negative terms weigh `minus`.
    fn factor(sum: Self::Digits, minus: u64) -> Self::Digits;
    /// Makes a sum of elements into an element.
    fn settled(sum: Self::Digits) -> Self::Digits;
    /// The same, in a function that all its callers share.
    #[inline(always)]
    fn settle(sum: &Self::Digits) -> Self::Digits {
        Self::Vector::enter(
            #[inline(always)]
            move || Self::settled(*sum),
        )
    }
    /// The same, from 0 up to 2p, and with no negative digit.
    fn settle_unsigned(sum: &Self::Digits) -> Self::Digits;
    fn product<'a>(
        room: &'a mut MaybeUninit<Self::Columns>,
        a: &Self::Digits,
        b: &Self::Digits,
    ) -> &'a Self::Columns;
    fn square<'a>(room: &'a mut MaybeUninit<Self::Columns>, a: &Self::Digits) -> &'a Self::Columns;
    /// The product of a0 + a1·u and b0 + b1·u, as [`Radix::COMBINES`] says.
    fn product2<'a>(
        room: &'a mut [MaybeUninit<Self::Columns>; 3],
        a: &Packed2<Self>,
        b: &Packed2<Self>,
    ) -> [&'a Self::Columns; 3];
    /// (a0 + a1)(a0 + βa1) and a0·a1, for a factor of weight 2.
    fn square2<'a>(
        room: &'a mut [MaybeUninit<Self::Columns>; 2],
        a: &Packed2<Self>,
    ) -> [&'a Self::Columns; 2];

    /// The product as an element.
    #[inline(always)]
    fn reduced_product(a: &Self::Digits, b: &Self::Digits) -> Self::Digits {
        Self::reduced(Self::product(&mut MaybeUninit::uninit(), a, b))
    }

    #[inline(always)]
    fn reduced_square(a: &Self::Digits) -> Self::Digits {
        Self::reduced(Self::square(&mut MaybeUninit::uninit(), a))
    }

    /// [`Radix::reduce`], in a function that all its callers share.
    #[inline(always)]
    fn reduced(columns: &Self::Columns) -> Self::Digits {
        Self::Vector::enter(
            #[inline(always)]
            move || Self::reduce(columns),
        )
    }

    /// Montgomery's reduction, inside [`Simd::enter`].
    fn reduce(columns: &Self::Columns) -> Self::Digits;
}

/// The products of a [`Tower`](crate::tower::Tower).
pub trait Formulas<R: Radix> {
    const SQUARES_QUARTERS: bool = false;

    fn mul2(a: &Packed2<R>, b: &Packed2<R>) -> Packed2<R>;
    fn square2(a: &Packed2<R>) -> Packed2<R>;
    fn mul12(f: &mut Fp12<Packed<R>>, g: &Fp12<Packed<R>>);
    fn square12(f: &mut Fp12<Packed<R>>);
    fn cyclotomic_square(f: &mut Fp12<Packed<R>>);
    fn compressed_square(a: [&mut Packed2<R>; 4]);
    fn mul_by_line(f: &mut Fp12<Packed<R>>, line: &Line<Packed<R>>, at: &[Packed<R>; 2]);
    fn mul_by_sparse(f: &mut Fp12<Packed<R>>, abc: &[Packed2<R>; 3]);
}

/// The number's digits, least significant first.
pub const fn digits<const N: usize>(number: Limbs<6>, bits: usize) -> [i128; N] {
    let (mut digits, mut i) = ([0; N], 0);
    while i < N && i * bits < 6 * 64 {
        let (word, shift) = (i * bits / 64, i * bits % 64);
        let above = if word + 1 < 6 { number.0[word + 1] as u128 } else { 0 };
        digits[i] = (((above << 64 | number.0[word] as u128) >> shift) & ((1 << bits) - 1)) as i128;
        i += 1;
    }
    digits
}

/// Makes the carries that leave each digit from `-offset` upward. The top one keeps what is left.
pub const fn carried<const N: usize>(
    mut digits: [i128; N],
    bits: usize,
    offset: i128,
) -> [i128; N] {
    let mut i = 0;
    while i + 1 < N {
        let carry = (digits[i] + offset) >> bits;
        digits[i] -= carry << bits;
        digits[i + 1] += carry;
        i += 1;
    }
    digits
}

/// (p × factor + 1)/2^bits, with no carries made, where the factor is -1/p modulo 2^bits.
///
/// A round of Montgomery's reduction that adds a multiple of p × factor has the column's own low
/// bits as its multiplier, which halves the latency from one round to the next.
pub const fn friendly<const N: usize>(p: [i128; N], factor: i128, bits: usize) -> [i128; N] {
    let (mut columns, mut i) = ([0; N], 1);
    while i < N {
        columns[i - 1] = p[i] * factor;
        i += 1;
    }
    columns[0] += (p[0] * factor + 1) >> bits;
    columns
}

/// Each digit in every lane of a table's row.
pub const fn table<const N: usize>(digits: [i128; N]) -> [Words; N] {
    let (mut rows, mut i) = ([Words::splat(0); N], 0);
    while i < N {
        rows[i] = Words::splat(digits[i] as i64);
        i += 1;
    }
    rows
}

/// The vectors of a number whose digits are all `digit`, but for the `top` one.
pub const fn uniform<V: Simd, const N: usize>(digit: i128, top: i128) -> [V; N] {
    let mut digits = [digit; N];
    digits[N - 1] = top;
    vectors(digits)
}

/// Each digit in every lane of a vector.
pub const fn vectors<V: Simd, const N: usize>(digits: [i128; N]) -> [V; N] {
    let (mut vectors, mut i) = ([splat(0); N], 0);
    while i < N {
        vectors[i] = splat(digits[i] as i64);
        i += 1;
    }
    vectors
}
