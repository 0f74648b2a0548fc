//! The tower's products where a product in Fp is dear: Karatsuba's method at every level, with one
//! reduction for each coefficient of a result.

use std::mem::MaybeUninit;

use super::{
    array::room,
    packed::Packed,
    packed2::{Complex, InColumns2, Packed2, Product, Square, Wide, wide},
    radix::{Radix, Single},
    tower::Formulas,
};
use crate::{
    field::{
        lazy::{Lazy, Linear, Unreduced},
        limbs::WordField,
    },
    tower::{Fp12, Line, Tower, Twist},
};

type Room6<R> = [[MaybeUninit<<R as Radix>::Columns>; 2]; 3];

#[inline(always)]
fn room6<R: Radix>() -> Room6<R> {
    [room(), room(), room()]
}

pub struct Karatsuba<R>(std::marker::PhantomData<R>);

impl<R: Radix> Karatsuba<R> {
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
        assert!(plain + 5 * twisted + 2 * plain * (2 + xi_0 + beta) <= R::COLUMN_CAPACITY);
        // A cyclotomic square, which outweighs a line.
        assert!(6 * twisted <= R::COLUMN_CAPACITY);
        // Karatsuba's method adds in Fp12, in Fp6 and in Fp2.
        assert!(8 <= R::FACTOR_CAPACITY);
    };
    const D_TYPE: bool = matches!(Single::<R>::TWIST, Twist::D);
}

impl<R: Radix> Formulas<R> for Karatsuba<R> {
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
        let ([a0, a1], [r0, r1, r2]) = (&f.0, &mut [room6::<R>(), room6::<R>(), room6::<R>()]);
        let (low, high) =
            (mul6(r0, a0.each_ref(), b0.each_ref()), mul6(r1, a1.each_ref(), b1.each_ref()));
        let a = |i: usize| a0[i].loose_sum(&a1[i]);
        let b = |i: usize| b0[i].loose_sum(&b1[i]);
        let crossed = mul6(r2, [&a(0), &a(1), &a(2)], [&b(0), &b(1), &b(2)]);
        karatsuba(f, &low, &high, &crossed);
    }

    /// (a + bw)² = (a + b)(a + bv) - ab(1 + v) + 2ab·w.
    #[inline(never)]
    fn square12(Fp12([a, b]): &mut Fp12<Packed<R>>) {
        let [r0, r1] = &mut [room6::<R>(), room6::<R>()];
        let twisted = InColumns2::settle(
            #[inline(always)]
            |i| a[0].digit(i) + b[2].digit(i).xi(),
        );
        let sum = |i: usize, j: usize| a[i].loose_sum(&b[j]);
        let mixed =
            mul6(r0, [&sum(0, 0), &sum(1, 1), &sum(2, 2)], [&twisted, &sum(1, 0), &sum(2, 1)]);
        let ab = mul6(r1, a.each_ref(), b.each_ref());
        wide!(k => mixed[0].column(k) - ab[0].column(k) - ab[2].column(k).xi())
            .reduce_into(&mut a[0]);
        for i in 1..3 {
            difference(&mut a[i], [&mixed[i], &ab[i], &ab[i - 1]]);
        }
        for (out, ab) in b.iter_mut().zip(&ab) {
            wide!(k => ab.column(k).scaled(2)).reduce_into(out);
        }
    }

    fn cyclotomic_square(Fp12([[a0, a2, a4], [a1, a3, a5]]): &mut Fp12<Packed<R>>) {
        Square4::new(&mut room6::<R>(), a0, a3).replace(a0, a3, false);
        square_compressed_part(a1, a2, a4, a5);
    }

    fn compressed_square([a1, a2, a4, a5]: &mut [Packed2<R>; 4]) {
        square_compressed_part(a1, a2, a4, a5);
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
        let (l0, l1) = if Self::D_TYPE { (slope, offset) } else { (offset, slope) };
        let [r0, r1] = &mut [room6::<R>(), room6::<R>()];
        let (mut al, mut bl) =
            (mul6_sparse(r0, a.each_ref(), l0, l1), mul6_sparse(r1, b.each_ref(), l0, l1));
        let add = |wide: &mut Wide<R>, c: &Packed2<R>| {
            _ = wide.add(
                #[inline(always)]
                |i| c.digit(i),
            )
        };
        if const { Self::D_TYPE } {
            // (a + v·bl) + (b + al)w
            (0..3).for_each(|i| add(&mut al[i], &b[i]));
            (1..3).for_each(|i| add(&mut bl[i - 1], &a[i]));
            let first = &mut room();
            let mut first = wide!(first, k => bl[2].column(k).xi());
            add(&mut first, &a[0]);
            [&first, &bl[0], &bl[1]].iter().zip(a).for_each(|(wide, out)| wide.reduce_into(out));
            al.iter().zip(b).for_each(|(wide, out)| wide.reduce_into(out));
        } else {
            // (al + v²b) + (bl + va)w
            let ([al0, al1, al2], [bl0, bl1, bl2]) = (&mut al, &mut bl);
            for (wide, c) in [(al0, &b[1]), (al1, &b[2]), (bl0, &a[2])] {
                wide.add(
                    #[inline(always)]
                    |i| c.digit(i).xi(),
                );
            }
            [(al2, &b[0]), (bl1, &a[0]), (bl2, &a[1])]
                .into_iter()
                .for_each(|(wide, c)| add(wide, c));
            al.iter()
                .chain(&bl)
                .zip(a.iter_mut().chain(b))
                .for_each(|(wide, out)| wide.reduce_into(out));
        }
    }

    /// The factor is l2 + (l1 + l0·v)w on a D-type twist, and l0 + l1·v + l2·vw on an M-type twist.
    #[inline(never)]
    fn mul_by_sparse(f: &mut Fp12<Packed<R>>, [l0, l1, l2]: &[Packed2<R>; 3]) {
        let ([a, b], [r0, r1, r2]) = (&f.0, &mut [room6::<R>(), room6::<R>(), room6::<R>()]);
        let sum = |i: usize| a[i].loose_sum(&b[i]);
        let (sums, l12) = ([&sum(0), &sum(1), &sum(2)], &l1.loose_sum(l2));
        let ([c0, c1, c2], spare) = (r0, &mut room());
        let mut times_l2 = |room, factor, twist: bool| {
            let product = Product::new(spare, factor, l2);
            match twist {
                true => wide!(room, k => product.column(k).xi()),
                false => wide!(room, k => product.column(k)),
            }
        };
        if const { Self::D_TYPE } {
            let low = [
                times_l2(c0, &a[0], false),
                times_l2(c1, &a[1], false),
                times_l2(c2, &a[2], false),
            ];
            let high = mul6_sparse(r1, b.each_ref(), l1, l0);
            karatsuba(f, &low, &high, &mul6_sparse(r2, sums, l12, l0));
        } else {
            let high =
                [times_l2(c0, &b[2], true), times_l2(c1, &b[0], false), times_l2(c2, &b[1], false)];
            let low = mul6_sparse(r1, a.each_ref(), l0, l1);
            karatsuba(f, &low, &high, &mul6_sparse(r2, sums, l0, l12));
        }
    }
}

/// Writes (low + v·high) + (crossed - low - high)w.
#[inline(never)]
fn karatsuba<R: Radix>(
    Fp12([even, odd]): &mut Fp12<Packed<R>>,
    low: &[Wide<R>; 3],
    high: &[Wide<R>; 3],
    crossed: &[Wide<R>; 3],
) {
    wide!(k => low[0].column(k) + high[2].column(k).xi()).reduce_into(&mut even[0]);
    for i in 1..3 {
        let (low, high) = (&low[i], &high[i - 1]);
        wide!(k => low.column(k) + high.column(k)).reduce_into(&mut even[i]);
    }
    for i in 0..3 {
        difference(&mut odd[i], [&crossed[i], &low[i], &high[i]]);
    }
}

/// Writes a - b - c.
#[inline(never)]
fn difference<R: Radix>(out: &mut Packed2<R>, [a, b, c]: [&Wide<R>; 3]) {
    wide!(k => a.column(k) - b.column(k) - c.column(k)).reduce_into(out);
}

#[inline(never)]
fn mul6<'a, R: Radix>(
    [c0, c1, c2]: &'a mut Room6<R>,
    a: [&Packed2<R>; 3],
    b: [&Packed2<R>; 3],
) -> [Wide<'a, R>; 3] {
    let [r0, r1, r2, spare] = &mut [room(), room(), room(), room()];
    let (v0, v1, v2) =
        (Product::new(r0, a[0], b[0]), Product::new(r1, a[1], b[1]), Product::new(r2, a[2], b[2]));
    let v12 = Product::new(spare, &a[1].loose_sum(a[2]), &b[1].loose_sum(b[2]));
    let c0 = wide!(c0, k => v0.column(k) + (v12.column(k) - v1.column(k) - v2.column(k)).xi());
    let v01 = Product::new(spare, &a[0].loose_sum(a[1]), &b[0].loose_sum(b[1]));
    let c1 = wide!(c1, k => v01.column(k) - v0.column(k) - v1.column(k) + v2.column(k).xi());
    let v02 = Product::new(spare, &a[0].loose_sum(a[2]), &b[0].loose_sum(b[2]));
    [c0, c1, wide!(c2, k => v02.column(k) - v0.column(k) - v2.column(k) + v1.column(k))]
}

/// The product by b0 + b1·v.
#[inline(never)]
fn mul6_sparse<'a, R: Radix>(
    [c0, c1, c2]: &'a mut Room6<R>,
    a: [&Packed2<R>; 3],
    b0: &Packed2<R>,
    b1: &Packed2<R>,
) -> [Wide<'a, R>; 3] {
    let [r0, r1, spare] = &mut [room(), room(), room()];
    let (low, high) = (Product::new(r0, a[0], b0), Product::new(r1, a[1], b1));
    let top = Product::new(spare, a[2], b1);
    let c0 = wide!(c0, k => low.column(k) + top.column(k).xi());
    let crossed = Product::new(spare, &a[0].loose_sum(a[1]), &b0.loose_sum(b1));
    let c1 = wide!(c1, k => crossed.column(k) - low.column(k) - high.column(k));
    let top = Product::new(spare, a[2], b0);
    [c0, c1, wide!(c2, k => high.column(k) + top.column(k))]
}

#[inline(never)]
fn square_compressed_part<R: Radix>(
    a1: &mut Packed2<R>,
    a2: &mut Packed2<R>,
    a4: &mut Packed2<R>,
    a5: &mut Packed2<R>,
) {
    let (r0, r1) = (&mut room6::<R>(), &mut room6::<R>());
    let (b, c) = (Square4::new(r0, a1, a4), Square4::new(r1, a2, a5));
    c.replace(a4, a1, true);
    b.replace(a2, a5, false);
}

/// (x + y·w³)², as the squares of x, y and x + y.
struct Square4<'a, R: Radix>([Square<'a, R>; 3]);

impl<'a, R: Radix> Square4<'a, R> {
    fn new([r0, r1, r2]: &'a mut Room6<R>, x: &Packed2<R>, y: &Packed2<R>) -> Self {
        Self([Square::new(r0, x), Square::new(r1, y), Square::new(r2, &x.loose_sum(y))])
    }

    /// Granger and Scott's step: 3(x² + ξy²) - 2·even, and 3(2xy) + 2·odd, with ξ·2xy if `twist`.
    #[inline(never)]
    fn replace(&self, even: &mut Packed2<R>, odd: &mut Packed2<R>, twist: bool) {
        let [xx, yy, sum] = self.0;
        wide!(k => (xx.column(k) + yy.column(k).xi()).scaled(3))
            .add(
                #[inline(always)]
                |i| Complex::ZERO - even.digit(i).scaled(2),
            )
            .reduce_into(even);
        let room = &mut room();
        let mut wide = match twist {
            true => wide!(room, k => (sum.column(k) - xx.column(k) - yy.column(k)).xi().scaled(3)),
            false => wide!(room, k => (sum.column(k) - xx.column(k) - yy.column(k)).scaled(3)),
        };
        wide.add(
            #[inline(always)]
            |i| odd.digit(i).scaled(2),
        )
        .reduce_into(odd);
    }
}
