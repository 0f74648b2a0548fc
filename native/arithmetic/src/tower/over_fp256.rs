//! Fp2, Fp6 and Fp12 over a field of up to 256 bits, with one reduction for each coefficient of a result.

use num_bigint::BigUint;

use super::{
    Fp2, Fp12, Line, Tower, Twist, square_root,
    unreduced::{self, ExactProduct, ExactSum},
};
use crate::field::{
    Field,
    fp256::{Fp256, Tower256},
    lazy::Eager,
};

type Fp6<C> = [Fp2<Fp256<C>>; 3];

impl<C: Tower256> Tower for Fp256<C> {
    const TWIST: Twist = C::TWIST;
    type Lazy2 = Eager;

    fn modulus() -> BigUint {
        C::MODULUS.to_biguint()
    }

    #[inline(never)]
    fn add2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        Fp2 { c0: Self::from_sum(&a.c0.0, &b.c0.0), c1: Self::from_sum(&a.c1.0, &b.c1.0) }
    }

    #[inline(never)]
    fn sub2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        Fp2 { c0: Self::difference(&a.c0.0, &b.c0.0), c1: Self::difference(&a.c1.0, &b.c1.0) }
    }

    #[inline(always)]
    fn mul2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        unreduced::reduced_product(a, b)
    }

    #[inline(always)]
    fn square2(a: &Fp2<Self>) -> Fp2<Self> {
        unreduced::reduced_square(a)
    }

    fn sqrt2(a: &Fp2<Self>) -> Fp2<Self> {
        square_root::in_fp2(a)
    }

    fn mul_by_xi(a: &Fp2<Self>) -> Fp2<Self> {
        ExactSum::from(a).times_xi().reduce()
    }

    fn mul12(f: &mut Fp12<Self>, Fp12([b0, b1]): &Fp12<Self>) {
        let [a0, a1] = &f.0;
        let (low, high) = (mul6(a0, b0), mul6(a1, b1));
        *f = karatsuba(&low, &high, &mul6(&add6(a0, a1), &add6(b0, b1)));
    }

    /// (a + bw)² = (a + b)(a + bv) - ab(1 + v) + 2ab·w.
    fn square12(f: &mut Fp12<Self>) {
        let [a, b] = &f.0;
        let shifted = [
            ExactSum::from(&b[2]).times_xi().reduce_plus(&a[0]),
            Self::add2(&a[1], &b[0]),
            Self::add2(&a[2], &b[1]),
        ];
        let (mixed, ab) = (mul6(&add6(a, b), &shifted), mul6(a, b));
        let ab = [ab[0].narrow(), ab[1].narrow(), ab[2].narrow()];
        let even =
            |i: usize, below: &ExactSum<C>| mixed[i].narrow().sub_both(&ab[i], below).reduce();
        let odd = |i: usize| ab[i].add(&ab[i]).reduce();
        *f = Fp12([
            [even(0, &ab[2].times_xi()), even(1, &ab[0]), even(2, &ab[1])],
            [odd(0), odd(1), odd(2)],
        ]);
    }

    /// Granger and Scott, over Fp4 = Fp2[w³].
    fn cyclotomic_square(f: &mut Fp12<Self>) {
        let [[a0, a2, a4], [a1, a3, a5]] = &f.0;
        let (a, b, c) = (square_in_fp4(a0, a3), square_in_fp4(a1, a4), square_in_fp4(a2, a5));
        *f = Fp12([
            [
                a.0.triple_and_double::<false>(a0),
                b.0.triple_and_double::<false>(a2),
                c.0.triple_and_double::<false>(a4),
            ],
            [
                c.1.times_xi().triple_and_double::<true>(a1),
                a.1.triple_and_double::<true>(a3),
                b.1.triple_and_double::<true>(a5),
            ],
        ]);
    }

    fn compressed_square([a1, a2, a4, a5]: [&mut Fp2<Self>; 4]) {
        let (b, c) = (square_in_fp4(a1, a4), square_in_fp4(a2, a5));
        (*a1, *a5) =
            (c.1.times_xi().triple_and_double::<true>(a1), b.1.triple_and_double::<true>(a5));
        (*a2, *a4) = (b.0.triple_and_double::<false>(a2), c.0.triple_and_double::<false>(a4));
    }

    /// On a D-type twist, the value is 1 - slope·x/y·w + offset/y·w³. On an M-type twist, it is
    /// offset/y - slope·x/y·w² + w³.
    fn mul_by_line(f: &mut Fp12<Self>, line: &Line<Self>, at: &[Self; 2]) {
        let value = [line.slope.scale(&at[0]), line.offset.scale(&at[1])];
        if const { matches!(C::TWIST, Twist::M) } {
            return Self::mul_by_sparse(f, &[value[1], value[0], Fp2::ONE]);
        }
        let [a, b] = &mut f.0;
        let (from_a, from_b) = (mul6_sparse(a, &value), mul6_sparse(b, &value));
        a[0] = from_b[2].narrow().times_xi().reduce_plus(&a[0]);
        for i in 1..3 {
            a[i] = from_b[i - 1].narrow().reduce_plus(&a[i]);
        }
        for i in 0..3 {
            b[i] = from_a[i].narrow().reduce_plus(&b[i]);
        }
    }

    fn mul_by_sparse(f: &mut Fp12<Self>, [l0, l1, l2]: &[Fp2<Self>; 3]) {
        let ([a, b], l12) = (&f.0, Self::add2(l1, l2));
        let times_l2 = |factor| ExactProduct::product(factor, l2);
        let (low, high, crossed) = match C::TWIST {
            Twist::D => (a.each_ref().map(times_l2), mul6_sparse(b, &[*l1, *l0]), [l12, *l0]),
            Twist::M => (
                mul6_sparse(a, &[*l0, *l1]),
                [times_l2(&b[2]).times_xi(), times_l2(&b[0]), times_l2(&b[1])],
                [*l0, l12],
            ),
        };
        let crossed = mul6_sparse(&add6(a, b), &crossed);
        *f = karatsuba(&low, &high, &crossed);
    }
}

/// (low + v·high) + (crossed - low - high)w.
#[inline(never)]
fn karatsuba<C: Tower256>(
    low: &[ExactProduct<C>; 3],
    high: &[ExactProduct<C>; 3],
    crossed: &[ExactProduct<C>; 3],
) -> Fp12<Fp256<C>> {
    let odd = |i: usize| crossed[i].sub_both(&low[i], &high[i]).reduce();
    let even = |i: usize| low[i].add(&high[i - 1]).reduce();
    Fp12([[low[0].add_times_xi(&high[2]).reduce(), even(1), even(2)], [odd(0), odd(1), odd(2)]])
}

fn add6<C: Tower256>(a: &Fp6<C>, b: &Fp6<C>) -> Fp6<C> {
    [Fp256::add2(&a[0], &b[0]), Fp256::add2(&a[1], &b[1]), Fp256::add2(&a[2], &b[2])]
}

#[inline(never)]
fn mul6<C: Tower256>(a: &Fp6<C>, b: &Fp6<C>) -> [ExactProduct<C>; 3] {
    let v = [
        ExactProduct::product(&a[0], &b[0]),
        ExactProduct::product(&a[1], &b[1]),
        ExactProduct::product(&a[2], &b[2]),
    ];
    let crossed = |i: usize, j: usize| {
        ExactProduct::product_of_sums(&a[i], &a[j], &b[i], &b[j]).sub_both(&v[i], &v[j])
    };
    [v[0].add_times_xi(&crossed(1, 2)), crossed(0, 1).add_times_xi(&v[2]), crossed(0, 2).add(&v[1])]
}

/// The product by b0 + b1·v.
#[inline(never)]
fn mul6_sparse<C: Tower256>(a: &Fp6<C>, [b0, b1]: &[Fp2<Fp256<C>>; 2]) -> [ExactProduct<C>; 3] {
    let (low, high) = (ExactProduct::product(&a[0], b0), ExactProduct::product(&a[1], b1));
    [
        low.add_times_xi(&ExactProduct::product(&a[2], b1)),
        ExactProduct::product_of_sums(&a[0], &a[1], b0, b1).sub_both(&low, &high),
        high.add(&ExactProduct::product(&a[2], b0)),
    ]
}

/// (x + y·w³)², as x² + ξy² and 2xy.
#[inline(never)]
fn square_in_fp4<C: Tower256>(x: &Fp2<Fp256<C>>, y: &Fp2<Fp256<C>>) -> (ExactSum<C>, ExactSum<C>) {
    let (xx, yy) = (ExactProduct::square(x), ExactProduct::square(y));
    (xx.add_times_xi(&yy).narrow(), ExactProduct::square_of_sum(x, y).sub_both(&xx, &yy).narrow())
}
