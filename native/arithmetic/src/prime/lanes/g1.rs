//! The subgroup check for G1 of a BLS12 curve, in four lanes.

use super::{
    Four,
    columns::room,
    digits::convolve,
    quad::Quad,
    radix::Radix,
    vector::{Array, with_avx2},
};
use crate::{
    abelian::Abelian,
    pairing::Point,
    prime::{
        PrimeCurve,
        point::{Affine, G1},
        projective::Projective,
    },
    secret::Mask,
};

type Lanes<C> = Projective<G1<Four<C>>>;

/// Scott's test: t²·(x, y) = (ωx, -y) for a cube root of unity ω exactly where the order is r.
pub fn in_subgroup<C: Radix>(point: &Affine<G1<Four<C>>>) -> Mask {
    let constants = Four::<C>::constants();
    let times_t = |base: Lanes<C>| {
        let mut sum = base;
        for &digit in constants.t_digits.iter().rev().skip(1) {
            double(&mut sum);
            if digit != 0 {
                sum = sum.add(&if digit < 0 { base.neg() } else { base });
            }
        }
        sum
    };
    let image = Affine { x: point.x * constants.frobenius_squared[2], y: point.y }.neg();
    times_t(times_t(point.to_projective())).equals(&image)
}

/// [`Projective::double`], with its additions and small multiples done on digits and columns.
fn double<C: Radix>(Projective { x, y, z }: &mut Lanes<C>) {
    let [r0, r1] = &mut room();
    let (xy, yz, yy) = (x.product(y), y.product(z), y.product(y));
    let zz = convolve::<C>(r0, &z.0, &z.0);
    let e = Quad::<C>::reduced(
        #[inline(always)]
        |k| zz[k].scaled(3 * C::B),
    );
    let difference = with_avx2(
        #[inline(always)]
        || {
            C::Digits::build(
                #[inline(always)]
                |i| yy.0[i] - e.0[i].scaled(3),
            )
        },
    );
    let sum = with_avx2(
        #[inline(always)]
        || {
            C::Digits::build(
                #[inline(always)]
                |i| yy.0[i] + e.0[i],
            )
        },
    );
    let (mixed, cross) = (convolve::<C>(r0, &difference, &sum), convolve::<C>(r1, &yy.0, &e.0));
    *y = Quad::reduced(
        #[inline(always)]
        |k| mixed[k] + cross[k].scaled(8),
    );
    let (new_x, new_z) = (convolve::<C>(r0, &xy.0, &difference), convolve::<C>(r1, &yy.0, &yz.0));
    *x = Quad::reduced(
        #[inline(always)]
        |k| new_x[k].scaled(2),
    );
    *z = Quad::reduced(
        #[inline(always)]
        |k| new_z[k].scaled(8),
    );
}
