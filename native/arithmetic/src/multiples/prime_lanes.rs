//! G1, G2 and GT in a kernel's lanes.

use super::windows::{GroupLanes, Table};
use crate::{
    abelian::Abelian,
    curves::prime_curve::PrimeCurve,
    field::{Field, TABLE, invert_all},
    kernels::{dispatch::Vectorized, gather::Gather, lane_curve::LaneCurve},
    pairing::{Gt, ate::Subgroup},
    points::{
        affine::{Affine, G1, G2, Side},
        projective::Projective,
    },
    secret::Mask,
    tower::{Coordinate, Fp2, Fp12},
};

/// Evaluates `$body` with `$lanes` naming the curve on the kernel that suits so many items.
macro_rules! on_lanes {
    ($curve:ty, $count:expr, $lanes:ident => $body:expr) => {
        $crate::kernels::dispatch::with_lanes!($curve, $crate::Kernel::for_items($count), $lanes => $body)
    };
}
pub(crate) use on_lanes;

/// The coordinates of one lane.
pub type LaneCoordinate<S> = <<S as LaneSide>::Single as Side>::F;

/// G1 or G2 of a curve in lanes.
pub trait LaneSide: Side<Curve: LaneCurve> {
    /// The same group in one lane.
    type Single: Subgroup;

    /// From the coordinate of each lane.
    fn gather<'a>(element: &dyn Fn(usize) -> &'a LaneCoordinate<Self>) -> Self::F;
    fn scatter(lanes: &Self::F) -> Vec<LaneCoordinate<Self>>;
    /// As [`GroupLanes::endomorphism`].
    fn endomorphism(point: &Projective<Self>, power: usize) -> Projective<Self>;
}

impl<L: LaneCurve<Single: Vectorized>> LaneSide for G1<L> {
    type Single = G1<L::Single>;

    fn gather<'a>(element: &dyn Fn(usize) -> &'a LaneCoordinate<Self>) -> L::Fp {
        L::Fp::gather(element)
    }

    fn scatter(lanes: &L::Fp) -> Vec<LaneCoordinate<Self>> {
        lanes.scatter()
    }

    fn endomorphism(Projective { x, y, z }: &Projective<Self>, power: usize) -> Projective<Self> {
        assert_eq!(power, 2, "the multiplier was made for another group");
        Projective { x: x.product(&L::constants().omega[0]), y: y.neg(), z: *z }
    }
}

impl<L: LaneCurve<Single: Vectorized>> LaneSide for G2<L> {
    type Single = G2<L::Single>;

    fn gather<'a>(element: &dyn Fn(usize) -> &'a LaneCoordinate<Self>) -> Fp2<L::Fp> {
        Fp2::gather(element)
    }

    fn scatter(lanes: &Fp2<L::Fp>) -> Vec<LaneCoordinate<Self>> {
        lanes.scatter()
    }

    fn endomorphism(point: &Projective<Self>, power: usize) -> Projective<Self> {
        let (Projective { mut x, mut y, mut z }, constants) = (*point, L::constants());
        if power % 2 == 1 {
            let [for_x, for_y] = &constants.psi;
            (x, y, z) = (x.conjugate().product(for_x), y.conjugate().product(for_y), z.conjugate());
        }
        if power >= 2 {
            (x, y) = (x.scale(&constants.omega[1]), y.neg());
        }
        Projective { x, y, z }
    }
}

impl<S: LaneSide> GroupLanes for Projective<S> {
    type Element = Affine<S::Single>;
    type Output = Option<Self::Element>;
    const WIDTH: usize = <S::Curve as PrimeCurve>::Fp::WIDTH;

    fn gather<'a>(point: &dyn Fn(usize) -> &'a Self::Element) -> Self {
        let (x, y) = (S::gather(&|lane| &point(lane).x), S::gather(&|lane| &point(lane).y));
        Self { x, y, z: S::F::ONE }
    }

    fn scatter(points: &[Self]) -> Vec<Self::Output> {
        let mut inverses: Vec<_> = points.iter().map(|point| point.z).collect();
        let infinite = invert_all(&mut inverses);
        let mut affine = Vec::with_capacity(points.len() * <Self as GroupLanes>::WIDTH);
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

    fn endomorphism(&self, power: usize) -> Self {
        S::endomorphism(self, power)
    }

    fn scan(&mut self, masks: &[Mask; TABLE], table: &Table<Self>, negative: Mask) {
        self.x.scan(masks, table.each_ref().map(|point| &point.x), &S::F::ZERO);
        self.y.scan(masks, table.each_ref().map(|point| &point.y), &S::F::ONE);
        self.z.scan(masks, table.each_ref().map(|point| &point.z), &S::F::ZERO);
        self.y.negate_if(negative);
    }
}

/// A value of GT in each lane of the curve `L`.
#[derive(Clone, Copy)]
pub struct GtLanes<L: PrimeCurve>(Gt<Fp12<L::Fp>>);

impl<L: PrimeCurve> Abelian for GtLanes<L> {
    const IDENTITY: Self = Self(Gt::IDENTITY);

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        Self(self.0.add(&other.0))
    }

    #[inline(always)]
    fn double(&self) -> Self {
        Self(self.0.double())
    }

    fn add_in_place(&mut self, other: &Self) {
        self.0.add_in_place(&other.0);
    }

    fn double_in_place(&mut self, times: usize) {
        self.0.double_in_place(times);
    }

    #[inline(always)]
    fn neg(&self) -> Self {
        Self(self.0.neg())
    }

    #[inline(always)]
    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self(Gt::select(mask, &if_true.0, &if_false.0))
    }
}

impl<L: LaneCurve> GroupLanes for GtLanes<L> {
    type Element = Gt<Fp12<<L::Single as PrimeCurve>::Fp>>;
    type Output = Self::Element;
    const WIDTH: usize = L::Fp::WIDTH;

    fn gather<'a>(value: &dyn Fn(usize) -> &'a Self::Element) -> Self {
        Self(Gt(Fp12::gather(&|lane| &value(lane).0)))
    }

    fn scatter(vectors: &[Self]) -> Vec<Self::Element> {
        let mut values = Vec::with_capacity(vectors.len() * L::Fp::WIDTH);
        for Self(Gt(vector)) in vectors {
            values.extend(vector.scatter().into_iter().map(Gt));
        }
        values
    }

    fn endomorphism(&self, power: usize) -> Self {
        Self(Gt(L::constants().frobenius(&self.0.0, power)))
    }

    fn scan(&mut self, masks: &[Mask; TABLE], table: &Table<Self>, negative: Mask) {
        let Gt(value) = &mut self.0;
        value.scan(masks, table.each_ref().map(|entry| &entry.0.0), &Fp12::ONE);
        value.0[1].iter_mut().for_each(|odd| odd.negate_if(negative));
    }
}
