//! Fp2, Fp6 and Fp12 over a BN field, with one reduction for each coefficient of a result.

use num_bigint::BigUint;

use super::{
    BnField,
    fp::Fp,
    unreduced::{self, Narrow, Wide},
};
use crate::{
    field::Field,
    prime::{
        lazy::Eager,
        tower::{Coordinate, Fp2, Fp12, Line, Tower},
    },
};

type Fp6<C> = [Fp2<Fp<C>>; 3];

impl<C: BnField> Tower for Fp<C> {
    type Lazy2 = Eager;

    fn modulus() -> BigUint {
        C::MODULUS.to_biguint()
    }

    #[inline(never)]
    fn add2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        Fp2 {
            c0: Self::from_below_2p(&a.c0.0.add(&b.c0.0)),
            c1: Self::from_below_2p(&a.c1.0.add(&b.c1.0)),
        }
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

    /// If a = (x + yu)², then x² and βy² are (c0 ± √norm)/2, and only the first is a square.
    fn sqrt2(a: &Fp2<Self>) -> Fp2<Self> {
        let sum = a.c0 + a.norm().sqrt();
        let sum = Self::select(sum.is_zero(), &a.c0.double(), &sum);
        // Roots of 4x² or of 4y², so that halving can wait for the one inversion.
        let (square, other_square) = (sum.double(), sum.double() * Self::beta());
        let first = square.sqrt();
        let is_x = first.square().equals(&square);
        let root = Self::select(is_x, &first, &other_square.sqrt());
        let scale = Self::select(is_x, &Self::ONE, &Self::beta());
        let (own, partner) = (sum, a.c1 * scale);
        let root_of_a =
            Fp2 { c0: Self::select(is_x, &own, &partner), c1: Self::select(is_x, &partner, &own) };
        root_of_a.scale(&root.invert())
    }

    fn mul_by_xi(a: &Fp2<Self>) -> Fp2<Self> {
        Narrow::from(a).times_xi().reduce()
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
            Narrow::from(&b[2]).times_xi().reduce_plus(&a[0]),
            Self::add2(&a[1], &b[0]),
            Self::add2(&a[2], &b[1]),
        ];
        let (mixed, ab) = (mul6(&add6(a, b), &shifted), mul6(a, b));
        let ab = [ab[0].narrow(), ab[1].narrow(), ab[2].narrow()];
        let even = |i: usize, below: &Narrow<C>| mixed[i].narrow().sub_both(&ab[i], below).reduce();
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

    fn compressed_square([a1, a2, a4, a5]: &mut [Fp2<Self>; 4]) {
        let (b, c) = (square_in_fp4(a1, a4), square_in_fp4(a2, a5));
        (*a1, *a5) =
            (c.1.times_xi().triple_and_double::<true>(a1), b.1.triple_and_double::<true>(a5));
        (*a2, *a4) = (b.0.triple_and_double::<false>(a2), c.0.triple_and_double::<false>(a4));
    }

    /// The value is 1 - slope·x/y·w + offset/y·w³.
    fn mul_by_line(Fp12([a, b]): &mut Fp12<Self>, line: &Line<Self>, at: &[Self; 2]) {
        let value = [line.slope.scale(&at[0]), line.offset.scale(&at[1])];
        let (from_a, from_b) = (mul6_sparse(a, &value), mul6_sparse(b, &value));
        a[0] = from_b[2].narrow().times_xi().reduce_plus(&a[0]);
        for i in 1..3 {
            a[i] = from_b[i - 1].narrow().reduce_plus(&a[i]);
        }
        for i in 0..3 {
            b[i] = from_a[i].narrow().reduce_plus(&b[i]);
        }
    }

    fn mul_by_sparse(f: &mut Fp12<Self>, [l3, l1, l0]: &[Fp2<Self>; 3]) {
        let [a, b] = &f.0;
        let (low, high) = (a.each_ref().map(|a| Wide::product(a, l0)), mul6_sparse(b, &[*l1, *l3]));
        let crossed = mul6_sparse(&add6(a, b), &[Self::add2(l0, l1), *l3]);
        *f = karatsuba(&low, &high, &crossed);
    }
}

/// (low + v·high) + (crossed - low - high)w.
#[inline(never)]
fn karatsuba<C: BnField>(
    low: &[Wide<C>; 3],
    high: &[Wide<C>; 3],
    crossed: &[Wide<C>; 3],
) -> Fp12<Fp<C>> {
    let odd = |i: usize| crossed[i].sub_both(&low[i], &high[i]).reduce();
    let even = |i: usize| low[i].add(&high[i - 1]).reduce();
    Fp12([[low[0].add_times_xi(&high[2]).reduce(), even(1), even(2)], [odd(0), odd(1), odd(2)]])
}

fn add6<C: BnField>(a: &Fp6<C>, b: &Fp6<C>) -> Fp6<C> {
    [Fp::add2(&a[0], &b[0]), Fp::add2(&a[1], &b[1]), Fp::add2(&a[2], &b[2])]
}

#[inline(never)]
fn mul6<C: BnField>(a: &Fp6<C>, b: &Fp6<C>) -> [Wide<C>; 3] {
    let v = [Wide::product(&a[0], &b[0]), Wide::product(&a[1], &b[1]), Wide::product(&a[2], &b[2])];
    let crossed = |i: usize, j: usize| {
        Wide::product_of_sums(&a[i], &a[j], &b[i], &b[j]).sub_both(&v[i], &v[j])
    };
    [v[0].add_times_xi(&crossed(1, 2)), crossed(0, 1).add_times_xi(&v[2]), crossed(0, 2).add(&v[1])]
}

/// The product by b0 + b1·v.
#[inline(never)]
fn mul6_sparse<C: BnField>(a: &Fp6<C>, [b0, b1]: &[Fp2<Fp<C>>; 2]) -> [Wide<C>; 3] {
    let (low, high) = (Wide::product(&a[0], b0), Wide::product(&a[1], b1));
    [
        low.add_times_xi(&Wide::product(&a[2], b1)),
        Wide::product_of_sums(&a[0], &a[1], b0, b1).sub_both(&low, &high),
        high.add(&Wide::product(&a[2], b0)),
    ]
}

/// (x + y·w³)², as x² + ξy² and 2xy.
#[inline(never)]
fn square_in_fp4<C: BnField>(x: &Fp2<Fp<C>>, y: &Fp2<Fp<C>>) -> (Narrow<C>, Narrow<C>) {
    let (xx, yy) = (Wide::square(x), Wide::square(y));
    (xx.add_times_xi(&yy).narrow(), Wide::square_of_sum(x, y).sub_both(&xx, &yy).narrow())
}
