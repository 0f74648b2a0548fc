//! The tower's products where the multiplier adds as it goes.
//!
//! Multiplying by an element is applying a Toeplitz matrix. Winograd's way to do that takes as few
//! products as Karatsuba's, but subtracts only among the factors. So each coefficient of a result
//! is a plain sum of products, some of which it shares with others.

use std::{marker::PhantomData, mem::MaybeUninit};

use super::{
    array::{Array, room},
    five_products,
    packed2::{Complex, InColumns2},
    radix::{Formulas, Packed, Packed2, Single},
    simd::Simd,
    sums::{Columns2, SumsOfProducts},
};
use crate::{
    field::{
        lazy::{Constant, Lazy, Linear},
        limbs::WordField,
    },
    tower::{Fp12, Line, Tower, Twist},
};

pub struct Toeplitz<R>(PhantomData<R>);

/// A factor, from the formula for its digit `i`, whose negative terms weigh `$minus` at most.
macro_rules! operand {
    ($minus:expr, $i:ident => $digit:expr) => {
        Self::operand(
            || const { $minus },
            #[inline(always)]
            |$i| $digit,
        )
    };
}

/// Replaces `$out` by an element, from the formula for its digit `i`.
macro_rules! settle {
    ($out:ident, $i:ident => $digit:expr) => {
        R::Vector::enter(
            #[inline(always)]
            || {
                *$out = Packed2::settled(
                    #[inline(always)]
                    |$i| $digit,
                )
            },
        )
    };
}

impl<R: SumsOfProducts> Toeplitz<R> {
    /// The weight of an element times ξ.
    const XI: u64 = Single::<R>::XI_0 + Single::<R>::MINUS_BETA;
    /// That of a factor that is given to `mul6`.
    const GIVEN: u64 = 2 * (Self::XI + 1);

    /// Fails to compile unless every formula here fits the radix.
    const FITS: () = {
        // Each product of digits adds a half to two columns, as does each round of a reduction.
        let digits = R::Digits::LEN as u64;
        let (term, reduction) = (2 * (2 * digits - 1), 2 * digits + 1);
        // Unfinished digits are scaled most in a cyclotomic square, and are largest in a square.
        assert!((term + reduction) * 6 * Self::XI + 2 < 1 << 11);
        assert!((3 * term + reduction) * (2 + Self::XI) < 1 << 11);
        // The heaviest factor, with its offset. Otherwise it is a sum of two sums.
        let heaviest = if R::ROOMY { 2 * (4 * Self::XI + 1) * Self::GIVEN } else { 4 };
        assert!(heaviest <= R::FACTOR_CAPACITY2);
    };

    #[inline(always)]
    fn operand(minus: impl Constant, digit: impl Fn(usize) -> Complex<R>) -> Packed2<R> {
        if const { R::ROOMY } {
            InColumns2::factor(minus, digit)
        } else {
            R::Vector::enter(
                #[inline(always)]
                move || Packed2::settled(digit),
            )
        }
    }

    #[inline(never)]
    fn loose_sum(a: &Packed2<R>, b: &Packed2<R>) -> Packed2<R> {
        a.loose_sum(b)
    }

    /// The product by ξ, as a factor.
    #[inline(never)]
    pub fn twisted(a: &Packed2<R>) -> Packed2<R> {
        operand!(Self::XI * Self::GIVEN, i => a.digit(i).xi())
    }

    /// a - b - c.
    #[inline(never)]
    fn less_both([a, b, c]: [&Packed2<R>; 3]) -> Packed2<R> {
        operand!((2 * Self::XI + 1) * Self::GIVEN, i => a.digit(i) - b.digit(i) - c.digit(i))
    }

    /// Gives `finish` the index of each coefficient of g·x, two products that it shares, and its own.
    #[inline(always)]
    fn mul6(
        [g0, g1, g2]: [&Packed2<R>; 3],
        [x0, x1, x2]: [&Packed2<R>; 3],
        mut finish: impl FnMut(usize, [&Columns2<R>; 2], (&Packed2<R>, &Packed2<R>)),
    ) {
        // Each factor is made a product ahead of its use, so that its carries hide behind that one.
        let (r0, r1, r2) = (&mut room(), &mut room(), &mut room());
        let (x02, x01) = (&Self::loose_sum(x0, x2), &Self::loose_sum(x0, x1));
        let p02 = R::columns(r0, &[], &[(x02, g0)]);
        let (xi_g2, x12) = (&Self::twisted(g2), &Self::loose_sum(x1, x2));
        let p12 = R::columns(r1, &[], &[(x01, g1)]);
        let d2 = Self::less_both([g2, g0, g1]);
        let p01 = R::columns(r2, &[], &[(x12, xi_g2)]);
        let d1 = Self::less_both([g0, xi_g2, g1]);
        finish(2, [p02, p12], (x0, &d2));
        let d0 = operand!((3 * Self::XI + 1) * Self::GIVEN, i => g1.digit(i).xi() - xi_g2.digit(i) - g0.digit(i));
        finish(1, [p01, p12], (x1, &d1));
        finish(0, [p01, p02], (x2, &d0));
    }

    /// Writes g·x + shared.
    #[inline(never)]
    fn mul6_into(
        out: &mut [Packed2<R>; 3],
        g: [&Packed2<R>; 3],
        x: [&Packed2<R>; 3],
        shared: [&Columns2<R>; 3],
    ) {
        Self::mul6(
            g,
            x,
            #[inline(always)]
            |i, [a, b], own| R::digits_into(&mut out[i], true, &[a, b, shared[i]], &[own]),
        );
    }

    /// The two products of (x + y·w³)² = (x + y)(x + ξy) - (1 + ξ)xy + 2xy·w³, as unfinished digits.
    #[inline(always)]
    fn square4<'a>(
        [first, second]: &'a mut [MaybeUninit<Packed2<R>>; 2],
        x: &Packed2<R>,
        y: &Packed2<R>,
    ) -> [&'a Packed2<R>; 2] {
        let (sum, twisted) =
            (&Self::loose_sum(x, y), &operand!(Self::XI, i => x.digit(i) + y.digit(i).xi()));
        let xy = R::digits(first, false, &[], &[(x, y)]);
        [R::digits(second, false, &[], &[(sum, twisted)]), xy]
    }

    /// Granger and Scott's step: three times the square's coefficient, less twice the old one.
    #[inline(never)]
    fn replace_even(even: &mut Packed2<R>, [mixed, xy]: [&Packed2<R>; 2]) {
        settle!(even, i => (mixed.digit(i) - xy.digit(i) - xy.digit(i).xi()).scaled(3) - even.digit(i).scaled(2));
    }

    /// Likewise, but plus twice the old one.
    #[inline(never)]
    fn replace_odd(odd: &mut Packed2<R>, xy: &Packed2<R>) {
        settle!(odd, i => (xy.digit(i).scaled(3) + odd.digit(i)).scaled(2));
    }

    #[inline(never)]
    fn square_compressed_part([a1, a2, a4, a5]: [&mut Packed2<R>; 4]) {
        let (r0, r1) = (&mut room(), &mut room());
        let (b, c) = (Self::square4(r0, a1, a4), Self::square4(r1, a2, a5));
        Self::replace_even(a2, b);
        Self::replace_odd(a5, b[1]);
        settle!(a1, i => (c[1].digit(i).xi().scaled(3) + a1.digit(i)).scaled(2));
        Self::replace_even(a4, c);
    }

    /// One digit of four times a square in Fp4.
    #[inline(always)]
    fn quadruple([a, b, c, d]: &[R::Digits; 4], i: usize) -> [Complex<R>; 2] {
        let [x0, x1, x2, x3] = five_products::square_times_four([a[i], b[i], c[i], d[i]]);
        [Complex([x0, x1]), Complex([x2, x3])]
    }

    /// The terms of the coefficient of wᵏ in a product by a few powers of w. Each power comes with
    /// its coefficient, and ξ times that.
    #[inline(always)]
    fn terms<'a, const K: usize>(
        f: &'a Fp12<Packed<R>>,
        k: usize,
        factor: [(usize, [&'a Packed2<R>; 2]); K],
    ) -> [(&'a Packed2<R>, &'a Packed2<R>); K] {
        factor.map(|(power, c)| (f.at((6 + k - power) % 6), c[usize::from(power > k)]))
    }
}

impl<R: SumsOfProducts> Formulas<R> for Toeplitz<R> {
    /// Five products give four times a square, which is right for a quarter of each coefficient.
    const SQUARES_QUARTERS: bool =
        R::ROOMY && Single::<R>::MINUS_BETA == 1 && Single::<R>::XI_0 == 1;

    #[inline(always)]
    fn mul2(a: &Packed2<R>, b: &Packed2<R>) -> Packed2<R> {
        R::element(&[(a, b)])
    }

    #[inline(always)]
    fn square2(a: &Packed2<R>) -> Packed2<R> {
        if const { Single::<R>::MINUS_BETA == 1 } { R::complex_square(a) } else { Self::mul2(a, a) }
    }

    /// (x + yw)(a + bw) = a(x + y) + (vb - a)y + (a(x + y) + (b - a)x)w.
    #[inline(never)]
    fn mul12(Fp12([x, y]): &mut Fp12<Packed<R>>, Fp12([a, b]): &Fp12<Packed<R>>) {
        let () = Self::FITS;
        let sum = |i: usize| Self::loose_sum(&x[i], &y[i]);
        let less_a = |b: &Packed2<R>, j: usize| operand!(1, i => b.digit(i) - a[j].digit(i));
        let [r0, r1, r2] = &mut [room(), room(), room()];
        let (mut rooms, mut shared) = ([r0, r1, r2].map(Some), [None; 3]);
        Self::mul6(
            a.each_ref(),
            [&sum(0), &sum(1), &sum(2)],
            #[inline(always)]
            |i, starts, own| {
                shared[i] = rooms[i].take().map(|room| R::columns(room, &starts, &[own]));
            },
        );
        let (shared, old_x) = (shared.map(|sum| sum.expect("each is finished")), &{ *x });
        let first = operand!(Self::XI + 1, i => b[2].digit(i).xi() - a[0].digit(i));
        Self::mul6_into(x, [&first, &less_a(&b[0], 1), &less_a(&b[1], 2)], y.each_ref(), shared);
        Self::mul6_into(
            y,
            [&less_a(&b[0], 0), &less_a(&b[1], 1), &less_a(&b[2], 2)],
            old_x.each_ref(),
            shared,
        );
    }

    /// (a + bw)² = (a + b)(a + vb) - (1 + v)ab + 2ab·w.
    #[inline(never)]
    fn square12(Fp12([a, b]): &mut Fp12<Packed<R>>) {
        let sum = |i: usize, j: usize| Self::loose_sum(&a[i], &b[j]);
        let (mut rooms, mut digits) = (room::<_, 6>(), [None; 6]);
        let mut rooms = rooms.each_mut().map(Some);
        let first = operand!(Self::XI, i => a[0].digit(i) + b[2].digit(i).xi());
        let (left, right) =
            ([&sum(0, 0), &sum(1, 1), &sum(2, 2)], [&first, &sum(1, 0), &sum(2, 1)]);
        for (at, g, x) in [(0, a.each_ref(), b.each_ref()), (3, right, left)] {
            Self::mul6(
                g,
                x,
                #[inline(always)]
                |i, starts, own| {
                    digits[at + i] =
                        rooms[at + i].take().map(|room| R::digits(room, false, &starts, &[own]));
                },
            );
        }
        let [ab @ .., m0, m1, m2] = digits.map(|sum| sum.expect("each is finished"));
        for (out, ab) in b.iter_mut().zip(ab) {
            settle!(out, i => ab.digit(i).scaled(2));
        }
        let [a0, a1, a2] = a;
        for (out, mixed, own, below) in [(a2, m2, ab[2], ab[1]), (a1, m1, ab[1], ab[0])] {
            settle!(out, i => mixed.digit(i) - own.digit(i) - below.digit(i));
        }
        settle!(a0, i => m0.digit(i) - ab[0].digit(i) - ab[2].digit(i).xi());
    }

    fn cyclotomic_square(Fp12([[a0, a2, a4], [a1, a3, a5]]): &mut Fp12<Packed<R>>) {
        let room = &mut room();
        let a = Self::square4(room, a0, a3);
        Self::square_compressed_part([a1, a2, a4, a5]);
        Self::replace_even(a0, a);
        Self::replace_odd(a3, a[1]);
    }

    fn compressed_square(a: [&mut Packed2<R>; 4]) {
        if const { !Self::SQUARES_QUARTERS } {
            return Self::square_compressed_part(a);
        }
        let ([a1, a2, a4, a5], r0, r1) = (a, &mut room(), &mut room());
        let (b, c) = (R::square_in_fp4(r0, a1, a4), R::square_in_fp4(r1, a2, a5));
        for (even, products) in [(a2, b), (a4, c)] {
            settle!(even, i => Self::quadruple(products, i)[0].scaled(3) - even.digit(i).scaled(2));
        }
        settle!(a5, i => Self::quadruple(b, i)[1].scaled(3) + a5.digit(i).scaled(2));
        settle!(a1, i => Self::quadruple(c, i)[1].xi().scaled(3) + a1.digit(i).scaled(2));
    }

    /// The coefficient 1 multiplies by a power of w: by 1 on a D-type twist, and by w³ otherwise.
    #[inline(never)]
    fn mul_by_line(f: &mut Fp12<Packed<R>>, line: &Line<Packed<R>>, at: &[Packed<R>; 2]) {
        let [for_offset, for_slope, _] = Single::<R>::TWIST.powers();
        let (slope, offset) = (&line.slope.scale(&at[0]), &line.offset.scale(&at[1]));
        let xi_slope = &Self::twisted(slope);
        let xi_offset = if for_offset > 0 { &Self::twisted(offset) } else { offset };
        let factor = [(for_offset, [offset, xi_offset]), (for_slope, [slope, xi_slope])];
        let mut rooms = room::<_, 6>();
        let mut k = 0..;
        let sums = rooms.each_mut().map(|room| {
            R::digits(room, false, &[], &Self::terms(f, k.next().unwrap_or(0), factor))
        });
        let [[a0, a2, a4], [a1, a3, a5]] = &mut f.0;
        for (k, (low, high)) in [(a0, a3), (a1, a4), (a2, a5)].into_iter().enumerate() {
            let (to_low, to_high) = (sums[k], sums[k + 3]);
            if const { matches!(Single::<R>::TWIST, Twist::D) } {
                for (out, sum) in [(low, to_low), (high, to_high)] {
                    settle!(out, i => sum.digit(i) + out.digit(i));
                }
            } else {
                R::Vector::enter(
                    #[inline(always)]
                    || {
                        let new_low = Packed2::settled(
                            #[inline(always)]
                            |i| to_low.digit(i) + high.digit(i).xi(),
                        );
                        *high = Packed2::settled(
                            #[inline(always)]
                            |i| to_high.digit(i) + low.digit(i),
                        );
                        *low = new_low;
                    },
                );
            }
        }
    }

    #[inline(never)]
    fn mul_by_sparse(f: &mut Fp12<Packed<R>>, [a, b, c]: &[Packed2<R>; 3]) {
        let [for_a, for_b, for_c] = Single::<R>::TWIST.powers();
        let (xi_b, xi_high) = (&Self::twisted(b), &Self::twisted(if for_a > 0 { a } else { c }));
        let (old, factor) =
            (&{ *f }, [(for_a, [a, xi_high]), (for_b, [b, xi_b]), (for_c, [c, xi_high])]);
        for k in (0..6).rev() {
            R::digits_into(&mut f.0[k % 2][k / 2], true, &[], &Self::terms(old, k, factor));
        }
    }
}
