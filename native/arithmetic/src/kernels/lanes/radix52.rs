//! Unsigned digits of 52 bits, for AVX-512 IFMA.
//!
//! A row of a product is 2N instructions on N + 1 different columns, which all stay in registers.

use std::{
    marker::PhantomData,
    mem::MaybeUninit,
    sync::atomic::{Ordering::SeqCst, compiler_fence},
};

use super::{
    array::{Array, Double},
    radix::{Radix, carried, digits, friendly, table, uniform, vectors},
    simd::{Ifma, Words, opaque, splat},
};
use crate::{
    curves::prime_curve::PrimeCurve,
    field::{
        lazy::Linear,
        limbs::{WordField, minus_inverse},
    },
    unrolled::unrolled,
};

const BITS: usize = 52;
const MASK: i64 = (1 << BITS) - 1;
/// How many times p a number may be, on either side of zero, and still be settled.
const SETTLES: i128 = 1024;

/// An element is `N` digits from 0 up to 2⁵², and lies from 0 up to [`Self::BOUND`] times p. The
/// multiplier takes only such digits, so a sum must make its carries to be a factor. Columns, and
/// the digits of a sum, are signed.
#[derive(Clone, Copy)]
pub struct Radix52<C, V, const N: usize>(PhantomData<(C, V)>);

impl<C: PrimeCurve<Fp: WordField>, V: Ifma, const N: usize> Radix52<C, V, N> {
    const P: [i128; N] = digits(C::Fp::MODULUS, BITS);
    /// R/p, rounded down.
    const ROOM: i128 = (1 << BITS) / (Self::P[N - 1] + 1);
    /// Whether R is so large that a reduced sum of products needs no settling.
    const ROOMY: bool = Self::ROOM > 1 << 24;
    const BOUND: i128 = if Self::ROOMY { 4 } else { 2 };
    const MINUS_INVERSE: i64 = minus_inverse(C::Fp::MODULUS.0[0]).cast_signed() & MASK;
    const MODULUS: &'static [Words; N] = &table(Self::P);
    const FRIENDLY: &'static [Words; N] =
        &table(carried(friendly(Self::P, Self::MINUS_INVERSE as i128, BITS), BITS, 0));
    /// R - p.
    const COMPLEMENT: &'static [Words; N] = &table({
        let mut digits = Self::multiple(-1);
        digits[N - 1] += 1 << BITS;
        digits
    });
    const BIAS: &'static [Words; N] = &table(Self::multiple(SETTLES));

    const fn multiple(factor: i128) -> [i128; N] {
        let (mut digits, mut i) = (Self::P, 0);
        while i < N {
            digits[i] *= factor;
            i += 1;
        }
        carried(digits, BITS, 0)
    }

    const fn power_of_two(exponent: usize) -> [V; N] {
        vectors(digits(C::Fp::MODULUS.reduce_power_of_two(exponent), BITS))
    }

    /// From signed digits of up to 63 bits to a number above 0, and below 1.1p.
    #[inline(always)]
    fn settled(mut digits: [V; N]) -> [V; N] {
        // The lower digits can still carry this much into the top one, or borrow it.
        const MARGIN: i64 = (1 << (63 - BITS)) + 2;
        // The top digit loses `cut` bits to fit the multiplier, and the quotient has `extra` more.
        let (cut, extra, reciprocal) = const {
            let top = Self::P[N - 1] + 1;
            assert!(10 * (2 * MARGIN as i128 + 2 * SETTLES) < top);
            let cut = ((2 * SETTLES * top).ilog2() as usize + 1).saturating_sub(BITS);
            let bits = top.ilog2() as usize;
            (cut, bits - cut, ((1 << (BITS + bits)) / top) as i64)
        };
        let (bias, complement) = (opaque(Self::BIAS), opaque(Self::COMPLEMENT));
        unrolled!(i < N => digits[i] = digits[i] + bias[i].vector());
        let top = (digits[N - 1] - splat(MARGIN)).shift_right(cut);
        let quotient = splat::<V>(0).add_high_product(top, splat(reciprocal)).shift_right(extra);
        // Modulo R, adding a multiple of R - p takes away that multiple of p.
        unrolled!(i < N => digits[i] = digits[i].add_low_product(quotient, complement[i].vector()));
        unrolled!(i < N - 1 => digits[i + 1] = digits[i + 1].add_high_product(quotient, complement[i].vector()));
        masked(carry(digits))
    }
}

impl<C: PrimeCurve<Fp: WordField>, V: Ifma, const N: usize> Radix for Radix52<C, V, N> {
    type Curve = C;
    type Vector = V;
    type Digits = [V; N];
    type Columns = Double<V, N>;
    const BITS: usize = BITS;
    /// A factor must be less than R.
    const FACTOR_CAPACITY: u64 = if Self::ROOMY { 64 } else { (Self::ROOM / Self::BOUND) as u64 };
    /// A column has up to 2N - 1 halves of products, and must fit 64 signed bits beside the
    /// reduction's own, and the digits that are added to it.
    const COLUMN_CAPACITY: u64 = {
        let capacity = ((1 << (63 - BITS)) - 64) / (2 * N as i128 - 1) - 2;
        // The sum's size once it is divided by R, in units of p. The offset that keeps a square's
        // factor positive counts as 16 more weight.
        let size = 16 * capacity * Self::BOUND * Self::BOUND / Self::ROOM;
        assert!(if Self::ROOMY { size == 0 } else { size + 32 * Self::BOUND + 2 < SETTLES });
        capacity as u64
    };
    const CANCELS: bool = false;
    const COMBINES: bool = true;
    const ZERO: [V; N] = vectors([0; N]);
    const ONE: [V; N] = Self::power_of_two(N * BITS);
    const SETTLED_ZERO: [V; N] = vectors(Self::P);
    const FROM_WORDS: [V; N] = Self::power_of_two(2 * N * BITS - 64 * C::Fp::WORDS);
    const TO_WORDS: [V; N] = Self::power_of_two(64 * C::Fp::WORDS);
    const EXTREMES: [[V; N]; 2] =
        [Self::ZERO, uniform(MASK as i128, Self::BOUND * Self::P[N - 1] - 1)];

    #[inline(always)]
    fn factor(mut sum: [V; N], minus: u64) -> [V; N] {
        if minus > 0 {
            let offset = (Self::BOUND as u64 * minus).cast_signed();
            unrolled!(i < N => sum[i] = sum[i] + splat(const { Self::P }[i] as i64 * offset));
        }
        masked(carry(sum))
    }

    #[inline(always)]
    fn settle(sum: &[V; N]) -> [V; N] {
        V::enter(
            #[inline(always)]
            move || Self::settled(*sum),
        )
    }

    #[inline(always)]
    fn settle_unsigned(sum: &[V; N]) -> [V; N] {
        Self::settle(sum)
    }

    #[inline(always)]
    fn product<'a>(
        room: &'a mut MaybeUninit<Double<V, N>>,
        a: &[V; N],
        b: &[V; N],
    ) -> &'a Double<V, N> {
        product(room, a, b)
    }

    #[inline(always)]
    fn square<'a>(room: &'a mut MaybeUninit<Double<V, N>>, a: &[V; N]) -> &'a Double<V, N> {
        square(room, a)
    }

    /// Karatsuba's method, whose last product starts from minus the other two.
    #[inline(always)]
    fn product2<'a>(
        [real, imaginary, spare]: &'a mut [MaybeUninit<Double<V, N>>; 3],
        [a0, a1]: [&[V; N]; 2],
        [b0, b1]: [&[V; N]; 2],
    ) -> [&'a Double<V, N>; 3] {
        V::enter(
            #[inline(always)]
            move || {
                let high = &*spare.write(add_product(zeros(), a1, b1));
                compiler_fence(SeqCst);
                let low = add_product(zeros(), a0, b0);
                let [real, imaginary] = Double::fill_two(
                    [real, imaginary],
                    #[inline(always)]
                    |k| {
                        [
                            low[k] - high[k].scaled(C::Fp::MINUS_BETA),
                            splat::<V>(0) - low[k] - high[k],
                        ]
                    },
                );
                compiler_fence(SeqCst);
                // The multiplier ignores what the carries leave above 52 bits.
                let a = carry(<[V; N]>::build(
                    #[inline(always)]
                    |i| a0[i] + a1[i],
                ));
                let b = carry(<[V; N]>::build(
                    #[inline(always)]
                    |i| b0[i] + b1[i],
                ));
                *imaginary = add_product(*imaginary, &a, &b);
                [&*real, &*imaginary, high]
            },
        )
    }

    #[inline(always)]
    fn add_to(columns: &mut Double<V, N>, sum: [V; N]) {
        unrolled!(i < N => columns[N + i] = columns[N + i] + sum[i]);
    }

    /// All rounds but the last add a multiple of the friendly modulus. Together they add under 2p.
    #[inline(always)]
    fn reduce(columns: &Double<V, N>, added: bool) -> [V; N] {
        let (p, friendly, mut columns) = (opaque(Self::MODULUS), opaque(Self::FRIENDLY), *columns);
        unrolled!(i < N - 1 => {
            let multiplier = columns[i];
            columns[i + 1] = columns[i + 1] + multiplier.shift_right_signed(BITS);
            add_row(&mut columns, i + 1, multiplier, #[inline(always)] |j| friendly[j].vector());
        });
        let multiplier = splat::<V>(0).add_low_product(columns[N - 1], splat(Self::MINUS_INVERSE));
        add_row(
            &mut columns,
            N - 1,
            multiplier,
            #[inline(always)]
            |j| p[j].vector(),
        );
        let mut digits = columns.0[1];
        digits[0] = digits[0] + columns[N - 1].shift_right_signed(BITS);
        if added || !Self::ROOMY {
            return Self::settled(digits);
        }
        // The sum of products may be negative, but by less than p.
        unrolled!(i < N => digits[i] = digits[i] + p[i].vector());
        masked(carry(digits))
    }
}

#[inline(always)]
fn zeros<V: Ifma, const N: usize>() -> Double<V, N> {
    Double([[splat(0); N]; 2])
}

/// Adds each digit's carry to the next, and leaves it in its own top bits too.
#[inline(always)]
fn carry<V: Ifma, const N: usize>(mut digits: [V; N]) -> [V; N] {
    unrolled!(i < N - 1 => digits[i + 1] = digits[i + 1] + digits[i].shift_right_signed(BITS));
    digits
}

#[inline(always)]
fn masked<V: Ifma, const N: usize>(mut digits: [V; N]) -> [V; N] {
    unrolled!(i < N => digits[i] = digits[i] & splat(MASK));
    digits
}

/// Adds one digit times a number, from the column `first` upward.
#[inline(always)]
fn add_row<V: Ifma, const N: usize>(
    columns: &mut Double<V, N>,
    first: usize,
    digit: V,
    number: impl Fn(usize) -> V,
) {
    for j in 0..N {
        columns[first + j] = columns[first + j].add_low_product(digit, number(j));
    }
    for j in 0..N {
        columns[first + j + 1] = columns[first + j + 1].add_high_product(digit, number(j));
    }
}

#[inline(always)]
fn add_product<V: Ifma, const N: usize>(
    mut columns: Double<V, N>,
    a: &[V; N],
    b: &[V; N],
) -> Double<V, N> {
    unrolled!(i < N => add_row(&mut columns, i, b[i], #[inline(always)] |j| a[j]));
    columns
}

#[inline(always)]
fn product<'a, V: Ifma, const N: usize>(
    room: &'a mut MaybeUninit<Double<V, N>>,
    a: &[V; N],
    b: &[V; N],
) -> &'a Double<V, N> {
    V::enter(
        #[inline(always)]
        move || &*room.write(add_product(zeros(), a, b)),
    )
}

/// Twice the products of different digits, and then each digit's own square.
#[inline(always)]
fn square<'a, V: Ifma, const N: usize>(
    room: &'a mut MaybeUninit<Double<V, N>>,
    a: &[V; N],
) -> &'a Double<V, N> {
    V::enter(
        #[inline(always)]
        move || {
            let mut columns = zeros::<V, N>();
            unrolled!(i < N => for j in i + 1..N {
                columns[i + j] = columns[i + j].add_low_product(a[i], a[j]);
                columns[i + j + 1] = columns[i + j + 1].add_high_product(a[i], a[j]);
            });
            unrolled!(i < N => {
                columns[2 * i] = columns[2 * i].scaled(2).add_low_product(a[i], a[i]);
                columns[2 * i + 1] = columns[2 * i + 1].scaled(2).add_high_product(a[i], a[i]);
            });
            &*room.write(columns)
        },
    )
}
