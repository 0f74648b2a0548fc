//! The simplified SWU map (RFC 9380, section 6.6.2 and appendix F.2), in lanes.

use num_bigint::BigUint;

use super::{expand::Dst, isogeny::Isogeny};
use crate::{
    abelian::Abelian,
    field::Field,
    multiples::{
        prime_lanes::{LaneCoordinate, LaneSide},
        windows::GroupLanes,
    },
    points::projective::Projective,
    secret::Mask,
};

/// A suite's constants, in one lane or in many.
pub struct SuiteConstants<F> {
    /// The isogenous curve y² = x³ + ax + b.
    pub a: F,
    pub b: F,
    /// The suite's non-square Z.
    pub z: F,
    /// A square root in Fp of minus the norm of Z.
    pub root: F,
    /// (p - 3)/4.
    pub exponent: BigUint,
    pub isogeny: Isogeny<F>,
}

/// G1 or G2 of BLS12-381, in lanes.
pub trait Suite: LaneSide {
    fn constants() -> &'static SuiteConstants<LaneCoordinate<Self>>;
    /// The message's two field elements.
    fn hash_to_field(message: &[u8], dst: &Dst) -> [LaneCoordinate<Self>; 2];
    /// Whether u/v is a square, and the root of u/v if so, or else of Zu/v. v is not zero.
    fn sqrt_ratio(u: &Self::F, v: &Self::F, constants: &SuiteConstants<Self::F>)
    -> (Mask, Self::F);
    /// 1 for a negative element, and otherwise 0.
    fn sgn0(element: &LaneCoordinate<Self>) -> u64;
    fn clear_cofactor(point: &Projective<Self>) -> Projective<Self>;
}

/// Each message's point on the curve, before its cofactor is cleared.
pub fn map_messages<S: Suite>(messages: &[&[u8]], dst: &Dst) -> Vec<Projective<S>> {
    if messages.is_empty() {
        return Vec::new();
    }
    let SuiteConstants { a, b, z, root, exponent, isogeny } = S::constants();
    let splat = |constant: &LaneCoordinate<S>| S::gather(&|_| constant);
    let [a, b, z, root] = [a, b, z, root].map(splat);
    let constants =
        SuiteConstants { a, b, z, root, exponent: exponent.clone(), isogeny: isogeny.map(splat) };
    let map = |group: &[&[u8]]| {
        let elements: Vec<_> = group.iter().map(|message| S::hash_to_field(message, dst)).collect();
        let half = |i: usize| {
            map_to_curve::<S>(&|lane| &elements[lane.min(group.len() - 1)][i], &constants)
        };
        half(0).add(&half(1))
    };
    messages.chunks(Projective::<S>::WIDTH).map(map).collect()
}

fn map_to_curve<'a, S: Suite>(
    element: &dyn Fn(usize) -> &'a LaneCoordinate<S>,
    constants: &SuiteConstants<S::F>,
) -> Projective<S> {
    let (SuiteConstants { a, b, z, isogeny, .. }, u) = (constants, S::gather(element));
    let zuu = *z * u.square();
    let sum = zuu.square() + zuu;
    // The first candidate for x is n/d, and the other is Zu² times that.
    let n = *b * (sum + S::F::ONE);
    let d = *a * S::F::select(sum.is_zero(), z, &sum.neg());
    let dd = d.square();
    let ddd = dd * d;
    let (is_square, root) =
        S::sqrt_ratio(&((n.square() + *a * dd) * n + *b * ddd), &ddd, constants);
    let x = S::F::select(is_square, &n, &(zuu * n));
    let y = S::F::select(is_square, &root, &(zuu * u * root));
    let lanes = S::scatter(&y);
    let flip = Projective::<S>::mask(|lane| S::sgn0(&lanes[lane]) ^ S::sgn0(element(lane)));
    let [x, y, z] = isogeny.apply(&x, &d, &S::F::select(flip, &y.neg(), &y));
    Projective { x, y, z }
}
