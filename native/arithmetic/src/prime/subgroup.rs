//! Whether a point has order r.

use super::{
    constants::Family,
    curve::PrimeCurve,
    lazy::{Lazy, reduced, unreduced},
    lines::Walk,
    point::{Affine, G1, G2, Side},
    tower::Coordinate,
};
use crate::{field::Field, secret::Mask};

/// A side with its subgroup check.
pub trait SubgroupCheck: Side {
    /// Whether every point has order r, so that there is nothing to check.
    const PRIME_ORDER: bool;

    fn in_subgroup(point: &Affine<Self>) -> Mask;
}

impl<C: PrimeCurve> SubgroupCheck for G2<C> {
    const PRIME_ORDER: bool = false;

    fn in_subgroup(point: &Affine<Self>) -> Mask {
        let mut walk = Walk::new(point);
        C::constants().steps.iter().for_each(|&step| _ = walk.step(step));
        walk.ended_well()
    }
}

impl<C: PrimeCurve> SubgroupCheck for G1<C> {
    const PRIME_ORDER: bool = matches!(C::FAMILY, Family::Bn);

    fn in_subgroup(point: &Affine<Self>) -> Mask {
        if const { Self::PRIME_ORDER } {
            Mask::from_bit(1)
        } else {
            C::in_g1(&[point.x, point.y]).unwrap_or_else(|| scott_test(point))
        }
    }
}

/// On a BLS12 curve, t²·(x, y) = (ωx, -y) for a cube root of unity ω exactly where the order is r
/// (Scott, "A note on group membership tests for G1, G2 and GT on BLS pairing-friendly curves").
fn scott_test<C: PrimeCurve>(point: &Affine<G1<C>>) -> Mask {
    let constants = C::constants();
    let times_t = |base: Jacobian<C::Fp>| {
        let mut sum = base;
        for &digit in constants.t_digits.iter().rev().skip(1) {
            sum.double();
            if digit != 0 {
                sum.add(&Jacobian { y: if digit < 0 { base.y.neg() } else { base.y }, ..base });
            }
        }
        sum
    };
    let Jacobian { x, y, z } = times_t(times_t(Jacobian { x: point.x, y: point.y, z: C::Fp::ONE }));
    let zz = z.square();
    let same_x = x.equals(&(point.x * constants.frobenius_squared[2] * zz));
    same_x & (y + point.y * zz * z).is_zero() & !z.is_zero()
}

/// (x/z², y/z³), which doubles quicker than the complete law. Adding a point to itself, to its
/// negative or to infinity leaves z = 0 for good, and a point of order r never leads there.
#[derive(Clone, Copy)]
struct Jacobian<F> {
    x: F,
    y: F,
    z: F,
}

impl<F: Coordinate> Jacobian<F> {
    #[inline(never)]
    fn double(&mut self) {
        let (xx, yy) = (self.x.square(), self.y.square());
        unreduced!(F::Lazy: yz = product(&self.y, &self.z), xyy = product(&self.x, &yy));
        unreduced!(F::Lazy: x4 = square(&xx), y4 = square(&yy));
        let run = reduced!(F::Lazy: 12 * xyy, -9 * x4);
        self.x = reduced!(F::Lazy: 9 * x4, -8 * xyy);
        self.z = reduced!(F::Lazy: 2 * yz);
        unreduced!(F::Lazy: rise = product(&xx, &run));
        self.y = reduced!(F::Lazy: 3 * rise, -8 * y4);
    }

    #[inline(never)]
    fn add(&mut self, other: &Self) {
        let (own, others) = (self.z.square(), other.z.square());
        let (x, y) = (self.x.product(&others), self.y.product(&others.product(&other.z)));
        let (run, rise) = (other.x.product(&own) - x, other.y.product(&own.product(&self.z)) - y);
        let run2 = run.square();
        unreduced!(F::Lazy: rise2 = square(&rise), run3 = product(&run2, &run), v = product(&x, &run2));
        self.x = reduced!(F::Lazy: 1 * rise2, -1 * run3, -2 * v);
        self.z = self.z.product(&other.z).product(&run);
        let (rest, run3) =
            (reduced!(F::Lazy: 3 * v, 1 * run3, -1 * rise2), reduced!(F::Lazy: 1 * run3));
        unreduced!(F::Lazy: left = product(&rise, &rest), right = product(&y, &run3));
        self.y = reduced!(F::Lazy: 1 * left, -1 * right);
    }
}
