//! Fp2 and Fp12 in four lanes, with one reduction for each coefficient of a result.

use std::mem::MaybeUninit;

use num_bigint::BigUint;

use super::{
    columns::{Complex, Product, Square, Wide, room},
    quad::Quad,
    radix::Radix,
};
use crate::{
    field::Field,
    prime::{
        Family,
        fp12::Fp12,
        tower::{Fp2, Line, Tower},
    },
};

type Quad2<C> = Fp2<Quad<C>>;
type Room6<C> = [MaybeUninit<<C as Radix>::ComplexColumns>; 3];

/// A [`Wide`] from the formula for its column `k`, in the room given or in temporary room.
macro_rules! wide {
    ($k:ident => $column:expr) => {
        wide!(&mut MaybeUninit::uninit(), $k => $column)
    };
    ($room:expr, $k:ident => $column:expr) => {
        Wide::<C>::new($room, #[inline(always)] |$k| $column)
    };
}

impl<C: Radix> Tower for Quad<C> {
    const AFFINE_FROM: usize = C::Fp::AFFINE_FROM.div_ceil(8) + 1;

    fn modulus() -> BigUint {
        C::Fp::modulus()
    }

    fn add2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        Fp2 { c0: a.c0.sum(&b.c0), c1: a.c1.sum(&b.c1) }
    }

    fn sub2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        Fp2 { c0: a.c0.difference(&b.c0), c1: a.c1.difference(&b.c1) }
    }

    #[inline(always)]
    fn mul2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        let mut product = Fp2::ZERO;
        multiply_into(&mut product, a, b);
        product
    }

    #[inline(never)]
    fn square2(a: &Fp2<Self>) -> Fp2<Self> {
        let (mut room, mut out) = (room(), Fp2::ZERO);
        let square = Square::new(&mut room, a);
        wide!(k => square.at(k)).reduce_into(&mut out);
        out
    }

    fn sqrt2(a: &Fp2<Self>) -> Fp2<Self> {
        Fp2::gather(a.scatter().each_ref().map(C::Fp::sqrt2).each_ref())
    }

    fn mul_by_xi(a: &Fp2<Self>) -> Fp2<Self> {
        Fp2::settled(
            #[inline(always)]
            |i| a.digit(i).xi::<C>(),
        )
    }

    #[inline(never)]
    fn mul12(Fp12([a0, a1]): &Fp12<Self>, Fp12([b0, b1]): &Fp12<Self>) -> Fp12<Self> {
        let [r0, r1, r2] = &mut [room(), room(), room()];
        let (low, high) =
            (mul6(r0, a0.each_ref(), b0.each_ref()), mul6(r1, a1.each_ref(), b1.each_ref()));
        let a = |i: usize| a0[i].loose_sum(&a1[i]);
        let b = |i: usize| b0[i].loose_sum(&b1[i]);
        let crossed = mul6(r2, [&a(0), &a(1), &a(2)], [&b(0), &b(1), &b(2)]);
        let mut out = Fp12::ZERO;
        let [even, odd] = &mut out.0;
        wide!(k => low[0].at(k) + high[2].at(k).xi::<C>()).reduce_into(&mut even[0]);
        for i in 1..3 {
            wide!(k => low[i].at(k) + high[i - 1].at(k)).reduce_into(&mut even[i]);
        }
        for i in 0..3 {
            wide!(k => crossed[i].at(k) - low[i].at(k) - high[i].at(k)).reduce_into(&mut odd[i]);
        }
        out
    }

    /// (a + bw)² = (a + b)(a + bv) - ab(1 + v) + 2ab·w.
    #[inline(never)]
    fn square12(Fp12([a, b]): &Fp12<Self>) -> Fp12<Self> {
        let [r0, r1] = &mut [room(), room()];
        let twisted = Fp2::settled(
            #[inline(always)]
            |i| a[0].digit(i) + b[2].digit(i).xi::<C>(),
        );
        let sum = |i: usize, j: usize| Self::add2(&a[i], &b[j]);
        let mixed =
            mul6(r0, [&sum(0, 0), &sum(1, 1), &sum(2, 2)], [&twisted, &sum(1, 0), &sum(2, 1)]);
        let ab = mul6(r1, a.each_ref(), b.each_ref());
        let mut out = Fp12::ZERO;
        let [even, odd] = &mut out.0;
        wide!(k => mixed[0].at(k) - ab[0].at(k) - ab[2].at(k).xi::<C>()).reduce_into(&mut even[0]);
        for i in 1..3 {
            wide!(k => mixed[i].at(k) - ab[i].at(k) - ab[i - 1].at(k)).reduce_into(&mut even[i]);
        }
        for i in 0..3 {
            wide!(k => ab[i].at(k).scaled(2)).reduce_into(&mut odd[i]);
        }
        out
    }

    #[inline(always)]
    fn cyclotomic_square(f: &Fp12<Self>) -> Fp12<Self> {
        let mut out = *f;
        let [[a0, a2, a4], [a1, a3, a5]] = &mut out.0;
        Square4::new(&mut [room(), room(), room()], a0, a3).replace(a0, a3, false);
        square_compressed_part(a1, a2, a4, a5);
        out
    }

    fn compressed_square([a1, a2, a4, a5]: &mut [Fp2<Self>; 4]) {
        square_compressed_part(a1, a2, a4, a5);
    }

    /// The value is 1 + (slope + offset·v)w on a D-type twist, and offset + slope·v + vw on an
    /// M-type twist, once the point has scaled the slope and the offset.
    #[inline(never)]
    fn mul_by_line(Fp12([a, b]): &mut Fp12<Self>, line: &Line<Self>, at: &[Self; 2]) {
        let scale = |c: &Fp2<Self>, by| Fp2 { c0: c.c0.product(by), c1: c.c1.product(by) };
        let (slope, offset) = (&scale(&line.slope, &at[0]), &scale(&line.offset, &at[1]));
        let (l0, l1) = if C::FAMILY == Family::Bn { (slope, offset) } else { (offset, slope) };
        let [r0, r1] = &mut [room(), room()];
        let (mut al, mut bl) = (mul6_sparse(r0, a, l0, l1), mul6_sparse(r1, b, l0, l1));
        let add = |wide: &mut Wide<C>, c: &Fp2<Self>| {
            _ = wide.plus(
                #[inline(always)]
                |i| c.digit(i),
            )
        };
        if C::FAMILY == Family::Bn {
            // (a + v·bl) + (b + al)w
            (0..3).for_each(|i| add(&mut al[i], &b[i]));
            (1..3).for_each(|i| add(&mut bl[i - 1], &a[i]));
            let first = &mut MaybeUninit::uninit();
            let mut first = wide!(first, k => bl[2].at(k).xi::<C>());
            add(&mut first, &a[0]);
            [&first, &bl[0], &bl[1]].iter().zip(a).for_each(|(wide, out)| wide.reduce_into(out));
            al.iter().zip(b).for_each(|(wide, out)| wide.reduce_into(out));
        } else {
            // (al + v²b) + (bl + va)w
            let ([al0, al1, al2], [bl0, bl1, bl2]) = (&mut al, &mut bl);
            for (wide, c) in [(al0, &b[1]), (al1, &b[2]), (bl0, &a[2])] {
                wide.plus(
                    #[inline(always)]
                    |i| c.digit(i).xi::<C>(),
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
}

#[inline(never)]
fn multiply_into<C: Radix>(out: &mut Quad2<C>, a: &Quad2<C>, b: &Quad2<C>) {
    let mut room = room();
    let product = Product::new(&mut room, a, b);
    wide!(k => product.at(k)).reduce_into(out);
}

#[inline(never)]
fn mul6<'a, C: Radix>(
    [c0, c1, c2]: &'a mut Room6<C>,
    a: [&Quad2<C>; 3],
    b: [&Quad2<C>; 3],
) -> [Wide<'a, C>; 3] {
    let [r0, r1, r2, spare] = &mut [room(), room(), room(), room()];
    let (v0, v1, v2) =
        (Product::new(r0, a[0], b[0]), Product::new(r1, a[1], b[1]), Product::new(r2, a[2], b[2]));
    let v12 = Product::new(spare, &a[1].loose_sum(a[2]), &b[1].loose_sum(b[2]));
    let c0 = wide!(c0, k => v0.at(k) + (v12.at(k) - v1.at(k) - v2.at(k)).xi::<C>());
    let v01 = Product::new(spare, &a[0].loose_sum(a[1]), &b[0].loose_sum(b[1]));
    let c1 = wide!(c1, k => v01.at(k) - v0.at(k) - v1.at(k) + v2.at(k).xi::<C>());
    let v02 = Product::new(spare, &a[0].loose_sum(a[2]), &b[0].loose_sum(b[2]));
    [c0, c1, wide!(c2, k => v02.at(k) - v0.at(k) - v2.at(k) + v1.at(k))]
}

/// The product by b0 + b1·v.
#[inline(never)]
fn mul6_sparse<'a, C: Radix>(
    [c0, c1, c2]: &'a mut Room6<C>,
    a: &[Quad2<C>; 3],
    b0: &Quad2<C>,
    b1: &Quad2<C>,
) -> [Wide<'a, C>; 3] {
    let [r0, r1, spare] = &mut [room(), room(), room()];
    let (low, high) = (Product::new(r0, &a[0], b0), Product::new(r1, &a[1], b1));
    let top = Product::new(spare, &a[2], b1);
    let c0 = wide!(c0, k => low.at(k) + top.at(k).xi::<C>());
    let crossed = Product::new(spare, &a[0].loose_sum(&a[1]), &b0.loose_sum(b1));
    let c1 = wide!(c1, k => crossed.at(k) - low.at(k) - high.at(k));
    let top = Product::new(spare, &a[2], b0);
    [c0, c1, wide!(c2, k => high.at(k) + top.at(k))]
}

#[inline(never)]
fn square_compressed_part<C: Radix>(
    a1: &mut Quad2<C>,
    a2: &mut Quad2<C>,
    a4: &mut Quad2<C>,
    a5: &mut Quad2<C>,
) {
    let (r0, r1) = (&mut [room(), room(), room()], &mut [room(), room(), room()]);
    let (b, c) = (Square4::new(r0, a1, a4), Square4::new(r1, a2, a5));
    c.replace(a4, a1, true);
    b.replace(a2, a5, false);
}

/// (x + y·w³)², as the squares of x, y and x + y.
struct Square4<'a, C: Radix>([Square<'a, C>; 3]);

impl<'a, C: Radix> Square4<'a, C> {
    fn new(
        [r0, r1, r2]: &'a mut [[MaybeUninit<C::Columns>; 2]; 3],
        x: &Quad2<C>,
        y: &Quad2<C>,
    ) -> Self {
        Self([Square::new(r0, x), Square::new(r1, y), Square::new(r2, &x.loose_sum(y))])
    }

    /// Granger and Scott's step: 3(x² + ξy²) - 2·even, and 3(2xy) + 2·odd, with ξ·2xy if `twist`.
    #[inline(never)]
    fn replace(&self, even: &mut Quad2<C>, odd: &mut Quad2<C>, twist: bool) {
        let [xx, yy, sum] = self.0;
        wide!(k => (xx.at(k) + yy.at(k).xi::<C>()).scaled(3))
            .plus(
                #[inline(always)]
                |i| Complex::ZERO - even.digit(i).scaled(2),
            )
            .reduce_into(even);
        let room = &mut MaybeUninit::uninit();
        let mut wide = match twist {
            true => wide!(room, k => (sum.at(k) - xx.at(k) - yy.at(k)).xi::<C>().scaled(3)),
            false => wide!(room, k => (sum.at(k) - xx.at(k) - yy.at(k)).scaled(3)),
        };
        wide.plus(
            #[inline(always)]
            |i| odd.digit(i).scaled(2),
        )
        .reduce_into(odd);
    }
}
