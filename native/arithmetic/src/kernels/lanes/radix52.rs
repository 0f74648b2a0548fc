//! Unsigned digits of 52 bits, for AVX-512 IFMA.
//!
//! A row of a product is 2N instructions on N + 1 different columns, which all stay in registers.
//! Loads and additions hide behind the multiplier, but on Zen 5 each store takes the time of two of
//! its instructions. So whole sums of products are made and reduced in the registers.

use std::{marker::PhantomData, mem::MaybeUninit};

use super::{
    array::{Array, Double},
    five_products,
    radix::{Packed, Packed2, Radix, carried, digits, friendly, table, uniform, vectors},
    simd::{Ifma, Words, opaque, splat},
    sums::{Sum, SumsOfProducts, Term},
    toeplitz::Toeplitz,
};
use crate::{
    curves::prime_curve::PrimeCurve,
    field::{
        lazy::Linear,
        limbs::{WordField, minus_inverse},
    },
    tower::Fp2,
    unrolled::{inlined, unrolled},
};

const BITS: usize = 52;
const MASK: i64 = (1 << BITS) - 1;
/// How many times p a number may be, on either side of zero, and still be settled.
const SETTLES: i128 = 1024;

/// An element is `N` digits from 0 up to 2⁵², and lies from 0 up to [`Self::EIGHTHS`] of p. The
/// multiplier takes only such digits, so a sum must make its carries to be a factor. Columns, and
/// the digits of a sum, are signed.
#[derive(Clone, Copy)]
pub struct Radix52<C, V, const N: usize>(PhantomData<(C, V)>);

impl<C: PrimeCurve<Fp: WordField>, V: Ifma, const N: usize> Radix52<C, V, N> {
    const P: [i128; N] = digits(C::Fp::MODULUS, BITS);
    /// R/p, rounded down.
    const ROOM: i128 = (1 << BITS) / (Self::P[N - 1] + 1);
    /// Whether R is so large that a reduced sum of products needs no settling.
    const ROOMY: bool = Self::ROOM > 1 << 34;
    const EIGHTHS: i128 = if Self::ROOMY { 32 } else { 9 };
    /// How many times p a coefficient of a factor in Fp2 may be, so that c0 - βc1 is less than R.
    const LARGEST2: i128 =
        if Self::ROOMY { 1 << 12 } else { Self::ROOM / (1 + C::Fp::MINUS_BETA as i128) };
    /// The multiples of p that keep c0 - c1, and βc1 - c0, of such a factor positive.
    const OFFSETS: &'static [[Words; N]; 2] = &[
        table(Self::multiple(Self::LARGEST2)),
        table(Self::multiple(Self::LARGEST2 * (1 + C::Fp::MINUS_BETA as i128))),
    ];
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

    /// Adds enough p to a sum that its negative terms, of weight `minus`, leave it positive.
    #[inline(always)]
    fn lifted(mut sum: [V; N], minus: u64) -> [V; N] {
        if minus > 0 {
            let offset = (Self::EIGHTHS as u64 * minus).div_ceil(8).cast_signed();
            unrolled!(on V: i < N => sum[i] = sum[i] + splat(const { Self::P }[i] as i64 * offset));
        }
        sum
    }

    /// The greatest weight of a sum that, with the offset of its negative terms, is at most so many p.
    const fn weight_within(multiple: i128) -> u64 {
        (8 * (multiple - 1) / Self::EIGHTHS) as u64
    }

    /// Montgomery's reduction, with no carries made. All rounds but the last add a multiple of the
    /// friendly modulus. Together they add under 2p.
    #[inline(always)]
    fn divided(mut columns: Double<V, N>) -> [V; N] {
        let (p, friendly) = (opaque(Self::MODULUS), opaque(Self::FRIENDLY));
        unrolled!(on V: i < N - 1 => {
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
        digits
    }

    /// Makes an element of what is [`divided`](Self::divided) from a positive sum.
    #[inline(always)]
    fn finished(digits: [V; N]) -> [V; N] {
        if Self::ROOMY { masked(carry(digits)) } else { Self::settled(digits) }
    }

    /// One coefficient of [`SumsOfProducts::sum`], from the columns that the two have in common.
    #[inline(always)]
    fn coefficient<const C1: bool>(
        mut columns: Double<V, N>,
        starts: &[&[Double<V, N>; 2]],
        terms: &[Term<'_, Self>],
    ) -> Double<V, N> {
        for start in starts {
            unrolled!(on V: k < N => {
                for k in [k, N + k] { columns[k] = columns[k] + start[usize::from(C1)][k] }
            });
        }
        for (a, Fp2 { c0: Packed(b0), c1: Packed(b1) }) in terms {
            let offset = &opaque(Self::OFFSETS)[usize::from(!C1)];
            columns = match C1 {
                true => add_product_by_sum(
                    columns,
                    &a.c0.0,
                    #[inline(always)]
                    |i| offset[i].vector::<V>() - b0[i] + b1[i],
                ),
                false => add_product_by_sum(
                    columns,
                    &a.c1.0,
                    #[inline(always)]
                    |i| offset[i].vector::<V>() - b0[i] - b1[i].scaled(C::Fp::MINUS_BETA),
                ),
            };
        }
        columns
    }
}

impl<C: PrimeCurve<Fp: WordField>, V: Ifma, const N: usize> SumsOfProducts for Radix52<C, V, N> {
    const ROOMY: bool = Self::ROOMY;

    /// The two coefficients of (a0 + a1·u)(b0 + b1·u) are both b0(a0 + a1), plus a1(βb1 - b0) in
    /// the first and a0(b1 - b0) in the second. So no columns are ever subtracted.
    #[inline(always)]
    fn sum(out: Sum<'_, Self>, starts: &[&[Double<V, N>; 2]], terms: &[Term<'_, Self>]) {
        V::enter(
            #[inline(always)]
            move || {
                let mut common = zeros();
                for (Fp2 { c0: Packed(a0), c1: Packed(a1) }, b) in terms {
                    common = add_product_by_sum(
                        common,
                        &b.c0.0,
                        #[inline(always)]
                        |i| a0[i] + a1[i],
                    );
                }
                let (room, mut out) = (&mut MaybeUninit::uninit(), out);
                let common = &*room.write(common);
                unrolled!(c < 2 => {
                    let columns = match c {
                        0 => Self::coefficient::<false>(*opaque(common), starts, terms),
                        _ => Self::coefficient::<true>(*opaque(common), starts, terms),
                    };
                    match &mut out {
                        Sum::Columns(room) => _ = room[c].write(columns),
                        Sum::Digits { room, finished } => {
                            let digits = Self::divided(columns);
                            room[c].write(if *finished { Self::finished(digits) } else { digits });
                        }
                    }
                });
            },
        );
    }

    #[inline(always)]
    fn complex_square(Fp2 { c0: Packed(a0), c1: Packed(a1) }: &Packed2<Self>) -> Packed2<Self> {
        V::enter(
            #[inline(always)]
            move || {
                let offset = &opaque(Self::OFFSETS)[0];
                let c1 = add_product_by_sum(
                    zeros(),
                    a0,
                    #[inline(always)]
                    |i| a1[i] + a1[i],
                );
                let sum = carry(<[V; N]>::build(
                    #[inline(always)]
                    |i| a0[i] + a1[i],
                ));
                let c1 = Packed(Self::finished(Self::divided(c1)));
                let c0 = add_product_by_sum(
                    zeros(),
                    &sum,
                    #[inline(always)]
                    |i| offset[i].vector::<V>() + a0[i] - a1[i],
                );
                Fp2 { c0: Packed(Self::finished(Self::divided(c0))), c1 }
            },
        )
    }

    /// All five products are offset by a multiple of the first, which cancels in the square. That
    /// makes the first one zero, and so spares its reduction.
    #[inline(always)]
    fn five_products(room: &mut [MaybeUninit<[V; N]>; 4], x: [&[V; N]; 4]) {
        V::enter(
            #[inline(always)]
            move || {
                let mut first = zeros::<V, N>();
                unrolled!(m < 5 => {
                    // Each product reads the digits afresh, or the optimiser would copy them to the stack.
                    let x = [opaque(x[0]), opaque(x[1]), opaque(x[2]), opaque(x[3])];
                    let offset = &opaque(Self::OFFSETS)[0];
                    let mut columns = zeros();
                    unrolled!(on V: k < N => for k in [k, N + k] {
                        columns[k] = splat::<V>(0).add_scaled(first[k], -five_products::CANCELLING[m]);
                    });
                    let mut left = Self::ZERO;
                    unrolled!(on V: i < N => {
                        left[i] = offset[i].vector::<V>() + five_products::factors([x[0][i], x[1][i], x[2][i], x[3][i]])[m][0];
                    });
                    let columns = add_product_by_sum(columns, &carry(left), #[inline(always)] |i| {
                        offset[i].vector::<V>() + five_products::factors([x[0][i], x[1][i], x[2][i], x[3][i]])[m][1]
                    });
                    if m == 0 {
                        _ = std::mem::replace(&mut first, columns);
                    } else {
                        room[m - 1].write(Self::divided(columns));
                    }
                });
            },
        );
    }
}

impl<C: PrimeCurve<Fp: WordField>, V: Ifma, const N: usize> Radix for Radix52<C, V, N> {
    type Curve = C;
    type Vector = V;
    type Digits = [V; N];
    type Columns = Double<V, N>;
    type Formulas = Toeplitz<Self>;
    const BITS: usize = BITS;
    /// A factor must be less than R.
    const FACTOR_CAPACITY: u64 =
        Self::weight_within(if Self::ROOMY { Self::LARGEST2 } else { Self::ROOM });
    const FACTOR_CAPACITY2: u64 = Self::weight_within(Self::LARGEST2);
    /// A column has up to 2N - 1 halves of products, and must fit 64 signed bits beside the
    /// reduction's own, and the digits that are added to it.
    const COLUMN_CAPACITY: u64 = {
        let capacity = ((1 << (63 - BITS)) - 64) / (2 * N as i128 - 1) - 2;
        // The sum's size once it is divided by R, in units of p. For each unit of its weight, a
        // factor is at most twice an element, and the other factor of a product in Fp2 is offset.
        let size = capacity * Self::EIGHTHS / 4 * Self::LARGEST2 * 2 / Self::ROOM;
        assert!(if Self::ROOMY { size == 0 } else { size + 2 < SETTLES });
        capacity as u64
    };
    /// The model's instructions are calls, of which that would make too many.
    const INLINES: bool = !V::IS_MODEL;
    const COMBINES: bool = true;
    const ZERO: [V; N] = vectors([0; N]);
    const ONE: [V; N] = Self::power_of_two(N * BITS);
    const SETTLED_ZERO: [V; N] = vectors(Self::P);
    const FROM_WORDS: [V; N] = Self::power_of_two(2 * N * BITS - 64 * C::Fp::WORDS);
    const TO_WORDS: [V; N] = Self::power_of_two(64 * C::Fp::WORDS);
    const EXTREMES: [[V; N]; 2] =
        [Self::ZERO, uniform(MASK as i128, Self::EIGHTHS * Self::P[N - 1] / 8 - 1)];

    #[inline(always)]
    fn factor(sum: [V; N], minus: u64) -> [V; N] {
        masked(carry(Self::lifted(sum, minus)))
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
        unrolled!(on V: i < N => digits[i] = digits[i] + bias[i].vector());
        let top = (digits[N - 1] - splat(MARGIN)).shift_right(cut);
        let quotient = splat::<V>(0).add_high_product(top, splat(reciprocal)).shift_right(extra);
        // Modulo R, adding a multiple of R - p takes away that multiple of p.
        unrolled!(on V: i < N => {
            digits[i] = digits[i].add_low_product(quotient, complement[i].vector());
        });
        unrolled!(on V: i < N - 1 => {
            digits[i + 1] = digits[i + 1].add_high_product(quotient, complement[i].vector());
        });
        masked(carry(digits))
    }

    #[inline(always)]
    fn square2<'a>(
        [mixed, cross]: &'a mut [MaybeUninit<Double<V, N>>; 2],
        Fp2 { c0: Packed(c0), c1: Packed(c1) }: &Packed2<Self>,
    ) -> [&'a Double<V, N>; 2] {
        V::enter(
            #[inline(always)]
            move || {
                let minus_beta = C::Fp::MINUS_BETA;
                let sum = carry(<[V; N]>::build(inlined!(i => c0[i] + c1[i])));
                let twisted = <[V; N]>::build(inlined!(i => c0[i] - V::scaled(c1[i], minus_beta)));
                let twisted = carry(Self::lifted(twisted, 2 * minus_beta));
                [&*mixed.write(add_product(zeros(), &sum, &twisted)), product(cross, c0, c1)]
            },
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

    #[inline(always)]
    fn product2<'a>(
        [room @ .., _]: &'a mut [MaybeUninit<Double<V, N>>; 3],
        a: &Packed2<Self>,
        b: &Packed2<Self>,
    ) -> [&'a Double<V, N>; 3] {
        let [real, imaginary] = Self::columns(room, &[], &[(a, b)]);
        [real, imaginary, real]
    }

    #[inline(always)]
    fn reduced_product(a: &[V; N], b: &[V; N]) -> [V; N] {
        V::enter(
            #[inline(always)]
            move || Self::finished(Self::divided(add_product(zeros(), a, b))),
        )
    }

    #[inline(always)]
    fn reduced_square(a: &[V; N]) -> [V; N] {
        V::enter(
            #[inline(always)]
            move || Self::finished(Self::divided(square_columns(a))),
        )
    }

    #[inline(always)]
    fn reduce(columns: &Double<V, N>) -> [V; N] {
        let mut digits = Self::divided(*columns);
        if Self::ROOMY {
            // The sum of products may be negative, but by less than p.
            let p = opaque(Self::MODULUS);
            unrolled!(on V: i < N => digits[i] = digits[i] + p[i].vector());
        }
        Self::finished(digits)
    }
}

#[inline(always)]
fn zeros<V: Ifma, const N: usize>() -> Double<V, N> {
    Double([[splat(0); N]; 2])
}

/// Adds each digit's carry to the next, and leaves it in its own top bits too.
#[inline(always)]
fn carry<V: Ifma, const N: usize>(mut digits: [V; N]) -> [V; N] {
    unrolled!(on V: i < N - 1 => {
        digits[i + 1] = digits[i + 1] + digits[i].shift_right_signed(BITS);
    });
    digits
}

#[inline(always)]
fn masked<V: Ifma, const N: usize>(mut digits: [V; N]) -> [V; N] {
    unrolled!(on V: i < N => digits[i] = digits[i] & splat(MASK));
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
    unrolled!(on V: i < N => add_row(&mut columns, i, b[i], #[inline(always)] |j| a[j]));
    columns
}

/// The second factor is a positive sum, whose carries are made row by row.
#[inline(always)]
fn add_product_by_sum<V: Ifma, const N: usize>(
    mut columns: Double<V, N>,
    a: &[V; N],
    sum: impl Fn(usize) -> V,
) -> Double<V, N> {
    let mut digit = splat::<V>(0);
    unrolled!(on V: i < N => {
        digit = sum(i) + digit.shift_right_signed(BITS);
        add_row(&mut columns, i, digit, #[inline(always)] |j| a[j]);
    });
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

#[inline(always)]
fn square<'a, V: Ifma, const N: usize>(
    room: &'a mut MaybeUninit<Double<V, N>>,
    a: &[V; N],
) -> &'a Double<V, N> {
    V::enter(
        #[inline(always)]
        move || &*room.write(square_columns(a)),
    )
}

/// Twice the products of different digits, and then each digit's own square.
#[inline(always)]
fn square_columns<V: Ifma, const N: usize>(a: &[V; N]) -> Double<V, N> {
    let mut columns = zeros::<V, N>();
    unrolled!(on V: i < N => for j in i + 1..N {
        columns[i + j] = columns[i + j].add_low_product(a[i], a[j]);
        columns[i + j + 1] = columns[i + j + 1].add_high_product(a[i], a[j]);
    });
    unrolled!(on V: i < N => {
        columns[2 * i] = columns[2 * i].scaled(2).add_low_product(a[i], a[i]);
        columns[2 * i + 1] = columns[2 * i + 1].scaled(2).add_high_product(a[i], a[i]);
    });
    columns
}
