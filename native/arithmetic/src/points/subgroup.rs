//! Whether a point has order r.
//!
//! On a BLS12 curve, the tests are those of Scott's "A note on group membership tests for G1, G2
//! and GT on BLS pairing-friendly curves".

use super::{
    affine::{Affine, G1, G2, Side},
    jacobian::Jacobian,
};
use crate::{
    curves::{family::Family, prime_curve::PrimeCurve},
    field::Field,
    pairing::lines::Walk,
    secret::Mask,
};

/// A side with its subgroup check.
pub trait SubgroupCheck: Side {
    /// Whether every point has order r, so that there is nothing to check.
    const PRIME_ORDER: bool;
    /// The fewest points that are quicker to check in random combinations than one by one.
    const WORTH_COMBINING: usize;

    fn in_subgroup(point: &Affine<Self>) -> Mask;
}

impl<C: PrimeCurve> SubgroupCheck for G2<C> {
    const PRIME_ORDER: bool = false;
    const WORTH_COMBINING: usize = if matches!(C::FAMILY, Family::Bn) { 320 } else { 1024 };

    /// The relation that ends a Miller loop. A BLS12 curve's is short enough to do without the lines.
    fn in_subgroup(point: &Affine<Self>) -> Mask {
        if const { matches!(C::FAMILY, Family::Bls12) } {
            let end = if C::T < 0 { point.psi().neg() } else { point.psi() };
            let multiple = Jacobian::new(&point.x, &point.y).times(&C::constants().t_digits);
            return multiple.equals(&end.x, &end.y);
        }
        let mut walk = Walk::new(point);
        C::constants().steps.iter().for_each(|&step| _ = walk.step(step));
        walk.ended_well()
    }
}

impl<C: PrimeCurve> SubgroupCheck for G1<C> {
    const PRIME_ORDER: bool = matches!(C::FAMILY, Family::Bn);
    const WORTH_COMBINING: usize = 240;

    fn in_subgroup(point: &Affine<Self>) -> Mask {
        if const { Self::PRIME_ORDER } {
            return Mask::from_bit(1);
        }
        C::in_g1(&[point.x, point.y]).unwrap_or_else(|| {
            let (t, end) = (&C::constants().t_digits, times_t_squared(point));
            Jacobian::new(&point.x, &point.y).times(t).times(t).equals(&end.x, &end.y)
        })
    }
}

/// (ωx, -y) for a cube root of unity ω. On a BLS12 curve that is t² times the point exactly where
/// its order is r.
pub fn times_t_squared<C: PrimeCurve>(point: &Affine<G1<C>>) -> Affine<G1<C>> {
    Affine { x: point.x * C::constants().omega[0], y: point.y.neg() }
}
