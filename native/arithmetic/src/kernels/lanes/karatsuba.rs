//! The tower's products where a product in Fp is dear: Karatsuba's method at every level, with one
//! reduction for each coefficient of a result.
//!
//! The columns of a product in Fp6 half fill the first cache. So each is combined in one pass, and
//! the next one takes over its room.

use std::{marker::PhantomData, mem::MaybeUninit};

use super::{
    array::room,
    packed2::{Complex, InColumns2, Product, Square, Wide},
    radix::{Formulas, Packed, Packed2, Radix, Single},
    simd::Simd,
};
use crate::{
    field::{
        lazy::{Lazy, Linear, Unreduced},
        limbs::WordField,
    },
    tower::{Fp12, Line, Tower, Twist},
    unrolled::inlined,
};

/// The coefficients of a factor in Fp2.
pub type Factor<'a, R> = [&'a <R as Radix>::Digits; 2];
/// Room for a product in Fp2, and for its factors where they are sums.
pub type Room<R> = [MaybeUninit<<R as Radix>::Columns>; 3];
pub type SumsRoom<R> = [MaybeUninit<[<R as Radix>::Digits; 2]>; 2];

/// A radix that adds up its factors as it multiplies them.
pub trait ProductsOfSums: Radix {
    /// The greatest weight of the elements that may be added to a sum of products.
    const ADDEND_CAPACITY: u64;

    /// (a0 + a1)(b0 + b1) in Fp2, and those two factors.
    fn product_of_sums<'a, 'b>(
        room: &'a mut Room<Self>,
        sums: &'b mut SumsRoom<Self>,
        a: [Factor<'_, Self>; 2],
        b: [Factor<'_, Self>; 2],
    ) -> (Product<'a, Self>, [Factor<'b, Self>; 2]);
}

/// Runs a formula in a function of its own, where the place of each of its products is a constant.
macro_rules! stage {
    ($body:expr) => {
        R::Vector::enter(
            #[inline(always)]
            || $body,
        )
    };
}

pub struct Karatsuba<R>(PhantomData<R>);

impl<R: ProductsOfSums> Karatsuba<R> {
    /// Fails to compile unless every formula here fits the radix. Karatsuba's terms cancel column by
    /// column, so a result has the columns of the schoolbook method.
    const FITS: () = {
        let (xi_0, beta) = (Single::<R>::XI_0, Single::<R>::MINUS_BETA);
        // The weights of a·b and of ξ·a·b in Fp2, whose digits may have either sign.
        let plain = 1 + beta;
        let real = xi_0.abs_diff(beta) + beta * (1 + xi_0);
        let imaginary = xi_0 + beta + beta * xi_0.abs_diff(1);
        let twisted = if real > imaginary { real } else { imaginary };
        // A square has the terms of a product, and one more for what settling a factor changed.
        assert!(plain + 5 * twisted + 2 * plain * (1 + xi_0 + beta) <= R::COLUMN_CAPACITY);
        // A cyclotomic square, which outweighs a line, and what reducing their addends takes.
        assert!(6 * twisted + R::ADDEND_CAPACITY <= R::COLUMN_CAPACITY);
        assert!(2 <= R::ADDEND_CAPACITY && (Self::D_TYPE || xi_0 + beta <= R::ADDEND_CAPACITY));
        // Karatsuba's method adds in Fp12, in Fp6 and in Fp2.
        assert!(8 <= R::FACTOR_CAPACITY);
    };
    const D_TYPE: bool = matches!(Single::<R>::TWIST, Twist::D);
}

impl<R: ProductsOfSums> Formulas<R> for Karatsuba<R> {
    #[inline(never)]
    fn mul2(a: &Packed2<R>, b: &Packed2<R>) -> Packed2<R> {
        let room = &mut room();
        let product = Product::new(room, a, b);
        InColumns2::reduce(
            #[inline(always)]
            move |k| product.column(k),
        )
    }

    #[inline(never)]
    fn square2(a: &Packed2<R>) -> Packed2<R> {
        let room = &mut room();
        let square = Square::new(room, a);
        InColumns2::reduce(
            #[inline(always)]
            move |k| square.column(k),
        )
    }

    #[inline(never)]
    fn mul12(f: &mut Fp12<Packed<R>>, Fp12([b0, b1]): &Fp12<Packed<R>>) {
        let () = Self::FITS;
        let ([a0, a1], [r0, r1]) = (&f.0, &mut room());
        let mut odd =
            mul6_of_sums(r0, [a0.each_ref(), a1.each_ref()], [b0.each_ref(), b1.each_ref()]);
        let mut even = mul6(r1, a0, b0);
        stage!({
            let rooms = &mut rooms::<R, 6>();
            let high = Product6::new(rooms, a1, b1);
            for k in Wide::<R, 3>::COLUMNS {
                let low = even.column(k);
                join(k, [&mut even, &mut odd], low, high.column(k));
            }
        });
        even.reduce_into(f.0[0].each_mut());
        odd.reduce_into(f.0[1].each_mut());
    }

    /// (a + bw)² = (a + b)(a + bv) - ab(1 + v) + 2ab·w.
    #[inline(never)]
    fn square12(Fp12([a, b]): &mut Fp12<Packed<R>>) {
        let ([r0, r1], xi_b2) = (&mut room(), &b[2].mul_by_xi());
        let mut even =
            mul6_of_sums(r0, [a.each_ref(), b.each_ref()], [a.each_ref(), [xi_b2, &b[0], &b[1]]]);
        let odd = stage!({
            let rooms = &mut rooms::<R, 6>();
            let ab = Product6::new(rooms, a, b);
            Wide::new(
                r1,
                inlined!(k => {
                    let ([m0, m1, m2], [c0, c1, c2]) = (even.column(k), ab.column(k));
                    even.set(k, [m0 - c0 - c2.xi(), m1 - c1 - c0, m2 - c2 - c1]);
                    [c0.scaled(2), c1.scaled(2), c2.scaled(2)]
                }),
            )
        });
        even.reduce_into(a.each_mut());
        odd.reduce_into(b.each_mut());
    }

    fn cyclotomic_square(Fp12([[a0, a2, a4], [a1, a3, a5]]): &mut Fp12<Packed<R>>) {
        square4::<R, false>(&mut MaybeUninit::uninit(), [a0, a3], [a0, a3]).reduce_into([a0, a3]);
        square_compressed_part([a1, a2, a4, a5]);
    }

    fn compressed_square(a: [&mut Packed2<R>; 4]) {
        square_compressed_part(a);
    }

    /// The value is 1 + (slope + offset·v)w on a D-type twist, and offset + slope·v + vw on an
    /// M-type twist, once the point has scaled the slope and the offset.
    #[inline(never)]
    fn mul_by_line(
        Fp12([a, b]): &mut Fp12<Packed<R>>,
        line: &Line<Packed<R>>,
        at: &[Packed<R>; 2],
    ) {
        let (slope, offset) = (&line.slope.scale(&at[0]), &line.offset.scale(&at[1]));
        let l = if Self::D_TYPE { [slope, offset] } else { [offset, slope] };
        let [r0, r1] = &mut room();
        let (mut al, mut bl) = (mul6_sparse(r0, a.each_ref(), l), mul6_sparse(r1, b.each_ref(), l));
        if const { Self::D_TYPE } {
            // (a + v·bl) + (b + al)w
            stage!({
                for k in Wide::<R, 3>::COLUMNS {
                    let [c0, c1, c2] = bl.column(k);
                    bl.set(k, [c2.xi(), c0, c1]);
                }
                bl.add(inlined!(i => [a[0].digit(i), a[1].digit(i), a[2].digit(i)]));
                al.add(inlined!(i => [b[0].digit(i), b[1].digit(i), b[2].digit(i)]));
            });
            bl.reduce_into(a.each_mut());
            al.reduce_into(b.each_mut());
        } else {
            // (al + v²b) + (bl + va)w
            stage!({
                bl.add(inlined!(i => [a[2].digit(i).xi(), a[0].digit(i), a[1].digit(i)]));
                al.add(inlined!(i => [b[1].digit(i).xi(), b[2].digit(i).xi(), b[0].digit(i)]));
            });
            bl.reduce_into(b.each_mut());
            al.reduce_into(a.each_mut());
        }
    }

    /// The factor is l2 + (l1 + l0·v)w on a D-type twist, and l0 + l1·v + l2·vw on an M-type twist.
    #[inline(never)]
    fn mul_by_sparse(f: &mut Fp12<Packed<R>>, [l0, l1, l2]: &[Packed2<R>; 3]) {
        let ([a, b], [r0, r1]) = (&f.0, &mut room());
        let (sum, l12) = (|i: usize| a[i].loose_sum(&b[i]), &l1.loose_sum(l2));
        let sums = [&sum(0), &sum(1), &sum(2)];
        // One half is multiplied by two coefficients, and the other by l2.
        let (mut odd, mut even, other) = match Self::D_TYPE {
            true => (mul6_sparse(r0, sums, [l12, l0]), mul6_sparse(r1, b.each_ref(), [l1, l0]), a),
            false => (mul6_sparse(r0, sums, [l0, l12]), mul6_sparse(r1, a.each_ref(), [l0, l1]), b),
        };
        stage!({
            let [r0, r1, r2] = &mut rooms::<R, 3>();
            let (p0, p1) = (Product::new(r0, &other[0], l2), Product::new(r1, &other[1], l2));
            let p2 = Product::new(r2, &other[2], l2);
            for k in Wide::<R, 3>::COLUMNS {
                let (c0, c1, c2) = (p0.column(k), p1.column(k), p2.column(k));
                let (low, high) = match Self::D_TYPE {
                    true => ([c0, c1, c2], even.column(k)),
                    false => (even.column(k), [c2.xi(), c0, c1]),
                };
                join(k, [&mut even, &mut odd], low, high);
            }
        });
        even.reduce_into(f.0[0].each_mut());
        odd.reduce_into(f.0[1].each_mut());
    }
}

/// Writes one column of (low + v·high) + (crossed - low - high)w. The odd half holds `crossed`.
#[inline(always)]
fn join<R: Radix>(
    k: usize,
    [even, odd]: [&mut Wide<R, 3>; 2],
    [l0, l1, l2]: [Complex<R>; 3],
    [h0, h1, h2]: [Complex<R>; 3],
) {
    even.set(k, [l0 + h2.xi(), l1 + h0, l2 + h1]);
    let [c0, c1, c2] = odd.column(k);
    odd.set(k, [c0 - l0 - h0, c1 - l1 - h1, c2 - l2 - h2]);
}

type WideRoom<R, const K: usize> = MaybeUninit<[[<R as Radix>::Columns; 2]; K]>;

#[inline(always)]
fn rooms<R: Radix, const K: usize>() -> [Room<R>; K] {
    [const { room() }; K]
}

#[inline(always)]
fn factor<R: Radix>(a: &Packed2<R>) -> Factor<'_, R> {
    [&a.c0.0, &a.c1.0]
}

/// (a0 + a1)(b0 + b1).
#[inline(always)]
fn crossed<'a, R: ProductsOfSums>(
    room: &'a mut Room<R>,
    a: [Factor<'_, R>; 2],
    b: [Factor<'_, R>; 2],
) -> Product<'a, R> {
    R::product_of_sums(room, &mut self::room(), a, b).0
}

/// A product in Fp6, as those of like coefficients, and those of the sums of the other two.
struct Product6<'a, R: Radix>([Product<'a, R>; 3], [Product<'a, R>; 3]);

impl<'a, R: ProductsOfSums> Product6<'a, R> {
    #[inline(always)]
    fn new(
        [r0, r1, r2, rest @ ..]: &'a mut [Room<R>; 6],
        [a0, a1, a2]: &[Packed2<R>; 3],
        [b0, b1, b2]: &[Packed2<R>; 3],
    ) -> Self {
        let like = [Product::new(r0, a0, b0), Product::new(r1, a1, b1), Product::new(r2, a2, b2)];
        let (a, b) = ([factor(a0), factor(a1), factor(a2)], [factor(b0), factor(b1), factor(b2)]);
        Self::complete(rest, like, a, b)
    }

    #[inline(always)]
    fn complete(
        [r0, r1, r2]: &'a mut [Room<R>; 3],
        like: [Product<'a, R>; 3],
        [a0, a1, a2]: [Factor<'_, R>; 3],
        [b0, b1, b2]: [Factor<'_, R>; 3],
    ) -> Self {
        let (v12, v02) = (crossed(r0, [a1, a2], [b1, b2]), crossed(r1, [a0, a2], [b0, b2]));
        Self(like, [v12, v02, crossed(r2, [a0, a1], [b0, b1])])
    }

    #[inline(always)]
    fn column(&self, k: usize) -> [Complex<R>; 3] {
        let Self([v0, v1, v2], [v12, v02, v01]) = self;
        let (v0, v1, v2) = (v0.column(k), v1.column(k), v2.column(k));
        [
            v0 + (v12.column(k) - v1 - v2).xi(),
            v01.column(k) - v0 - v1 + v2.xi(),
            v02.column(k) - v0 - v2 + v1,
        ]
    }
}

#[inline(always)]
fn mul6<'a, R: ProductsOfSums>(
    room: &'a mut WideRoom<R, 3>,
    a: &[Packed2<R>; 3],
    b: &[Packed2<R>; 3],
) -> Wide<'a, R, 3> {
    stage!({
        let rooms = &mut rooms::<R, 6>();
        let product = Product6::new(rooms, a, b);
        Wide::new(room, inlined!(k => product.column(k)))
    })
}

#[inline(always)]
fn terms<R: Radix>([x, y]: [[&Packed2<R>; 3]; 2], i: usize) -> [Factor<'_, R>; 2] {
    [factor(x[i]), factor(y[i])]
}

/// (a0 + a1)(b0 + b1) in Fp6.
#[inline(always)]
fn mul6_of_sums<'a, R: ProductsOfSums>(
    room: &'a mut WideRoom<R, 3>,
    a: [[&Packed2<R>; 3]; 2],
    b: [[&Packed2<R>; 3]; 2],
) -> Wide<'a, R, 3> {
    stage!({
        let [r0, r1, r2, rest @ ..] = &mut rooms::<R, 6>();
        let [s0, s1, s2] = &mut [const { self::room() }; 3];
        let (v0, [a0, b0]) = R::product_of_sums(r0, s0, terms(a, 0), terms(b, 0));
        let (v1, [a1, b1]) = R::product_of_sums(r1, s1, terms(a, 1), terms(b, 1));
        let (v2, [a2, b2]) = R::product_of_sums(r2, s2, terms(a, 2), terms(b, 2));
        let product = Product6::complete(rest, [v0, v1, v2], [a0, a1, a2], [b0, b1, b2]);
        Wide::new(room, inlined!(k => product.column(k)))
    })
}

/// The product by b0 + b1·v.
#[inline(always)]
fn mul6_sparse<'a, R: ProductsOfSums>(
    room: &'a mut WideRoom<R, 3>,
    [a0, a1, a2]: [&Packed2<R>; 3],
    [b0, b1]: [&Packed2<R>; 2],
) -> Wide<'a, R, 3> {
    stage!({
        let [r0, r1, r2, r3, r4] = &mut rooms::<R, 5>();
        let (v0, v1) = (Product::new(r0, a0, b0), Product::new(r1, a1, b1));
        let v01 = crossed(r2, [factor(a0), factor(a1)], [factor(b0), factor(b1)]);
        let (v20, v21) = (Product::new(r3, a2, b0), Product::new(r4, a2, b1));
        Wide::new(
            room,
            inlined!(k => {
                let (v0, v1) = (v0.column(k), v1.column(k));
                [v0 + v21.column(k).xi(), v01.column(k) - v0 - v1, v1 + v20.column(k)]
            }),
        )
    })
}

#[inline(never)]
fn square_compressed_part<R: Radix>([a1, a2, a4, a5]: [&mut Packed2<R>; 4]) {
    let [r0, r1] = &mut room();
    let b = square4::<R, false>(r0, [a1, a4], [a2, a5]);
    let c = square4::<R, true>(r1, [a2, a5], [a4, a1]);
    b.reduce_into([a2, a5]);
    c.reduce_into([a4, a1]);
}

/// Granger and Scott's step, from the square of x + y·w³: 3(x² + ξy²) - 2·even, and
/// 3(2xy) + 2·odd, with ξ·2xy if `TWIST`.
#[inline(always)]
fn square4<'a, R: Radix, const TWIST: bool>(
    room: &'a mut WideRoom<R, 2>,
    [x, y]: [&Packed2<R>; 2],
    [even, odd]: [&Packed2<R>; 2],
) -> Wide<'a, R, 2> {
    stage!({
        let ([r0, r1, r2], sum) = (&mut [const { self::room() }; 3], &x.loose_sum(y));
        let (xx, yy, sum) = (Square::new(r0, x), Square::new(r1, y), Square::new(r2, sum));
        let mut wide = Wide::new(
            room,
            inlined!(k => {
                let (xx, yy) = (xx.column(k), yy.column(k));
                let xy = sum.column(k) - xx - yy;
                [(xx + yy.xi()).scaled(3), if TWIST { xy.xi() } else { xy }.scaled(3)]
            }),
        );
        wide.add(inlined!(i => [Complex::ZERO - even.digit(i).scaled(2), odd.digit(i).scaled(2)]));
        wide
    })
}
