//! The points of G1 and G2 in a kernel's lanes.

use super::windows::PointLanes;
use crate::{
    field::{Field, invert_all},
    prime::{
        Affine, Fp2, G1, G2, PrimeCurve, Projective, Side, Subgroup, dispatch::Vectorized,
        gather::Gather, lane_curve::LaneCurve,
    },
    secret::Mask,
};

/// Evaluates `$body` with `$lanes` naming the curve on the kernel that suits so many items.
macro_rules! on_lanes {
    ($curve:ty, $count:expr, $lanes:ident => $body:expr) => {
        $crate::prime::dispatch::with_lanes!($curve, $crate::Kernel::for_items($count), $lanes => $body)
    };
}
pub(crate) use on_lanes;

/// The coordinates of one lane.
pub type Single<S> = <<S as LaneSide>::Single as Side>::F;

/// G1 or G2 of a curve in lanes.
pub trait LaneSide: Side<Curve: LaneCurve> {
    /// The same group in one lane.
    type Single: Subgroup;

    /// From the coordinate of each lane.
    fn gather<'a>(element: impl Fn(usize) -> &'a Single<Self>) -> Self::F;
    fn scatter(lanes: &Self::F) -> Vec<Single<Self>>;
    /// The product by the cube root of unity ω for which (ωx, -y) is p² times (x, y).
    fn times_omega(x: &Self::F) -> Self::F;
}

impl<L: LaneCurve<Single: Vectorized>> LaneSide for G1<L> {
    type Single = G1<L::Single>;

    fn gather<'a>(element: impl Fn(usize) -> &'a Single<Self>) -> L::Fp {
        L::Fp::gather(element)
    }

    fn scatter(lanes: &L::Fp) -> Vec<Single<Self>> {
        lanes.scatter()
    }

    fn times_omega(x: &L::Fp) -> L::Fp {
        *x * omega::<L>(true)
    }
}

impl<L: LaneCurve<Single: Vectorized>> LaneSide for G2<L> {
    type Single = G2<L::Single>;

    fn gather<'a>(element: impl Fn(usize) -> &'a Single<Self>) -> Fp2<L::Fp> {
        Fp2::gather(element)
    }

    fn scatter(lanes: &Fp2<L::Fp>) -> Vec<Single<Self>> {
        lanes.scatter()
    }

    fn times_omega(x: &Fp2<L::Fp>) -> Fp2<L::Fp> {
        x.scale(&omega::<L>(false))
    }
}

/// On G2 the map is ψ², so ω is the norm of ψ's factor for x. G1 takes the other cube root.
fn omega<C: PrimeCurve>(in_g1: bool) -> C::Fp {
    let is_d_type = C::FAMILY == crate::prime::Family::Bn;
    C::constants().frobenius_squared[if is_d_type == in_g1 { 4 } else { 2 }]
}

impl<S: LaneSide> PointLanes for Projective<S> {
    type Point = Affine<S::Single>;
    const WIDTH: usize = <S::Curve as PrimeCurve>::Fp::WIDTH;

    fn gather<'a>(point: impl Fn(usize) -> &'a Self::Point) -> Self {
        let (x, y) = (S::gather(|lane| &point(lane).x), S::gather(|lane| &point(lane).y));
        Self { x, y, z: S::F::ONE }
    }

    fn scatter(points: &[Self]) -> Vec<Option<Self::Point>> {
        let mut inverses: Vec<_> = points.iter().map(|point| point.z).collect();
        let infinite = invert_all(&mut inverses);
        let mut affine = Vec::with_capacity(points.len() * <Self as PointLanes>::WIDTH);
        for ((point, inverse), infinite) in points.iter().zip(inverses).zip(infinite) {
            let [x, y] = [point.x, point.y].map(|coordinate| S::scatter(&(coordinate * inverse)));
            affine.extend(
                x.into_iter().zip(y).enumerate().map(|(lane, (x, y))| {
                    (!infinite.lane(lane).reveal()).then_some(Affine { x, y })
                }),
            );
        }
        affine
    }

    fn mask(bit: impl Fn(usize) -> u64) -> Mask {
        Mask::from_lanes((0..<Self as PointLanes>::WIDTH).map(|lane| Mask::from_bit(bit(lane))))
    }

    fn endomorphism(&self) -> Self {
        Self { x: S::times_omega(&self.x), y: self.y.neg(), z: self.z }
    }
}
