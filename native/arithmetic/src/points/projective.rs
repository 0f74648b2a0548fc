//! The complete group law of Renes, Costello and Batina, for y² = x³ + b of odd order.

use super::{
    affine::{Affine, Side},
    jacobian::Jacobian,
};
use crate::{
    abelian::Abelian,
    field::{
        Field, invert_all,
        lazy::{Lazy, factor, reduced, settled, unreduced},
    },
    kernels::gather::{Gather, gather_fields},
    secret::Mask,
    tower::Coordinate,
};

/// How the coordinates of `S` put off their reductions.
pub type Of<S> = <<S as Side>::F as Coordinate>::Lazy;

type Product<'a, S> = <Of<S> as Lazy<<S as Side>::F>>::Product<'a>;

/// (x/z, y/z), or infinity where z is 0.
#[derive(Clone, Copy)]
pub struct Projective<S: Side> {
    pub x: S::F,
    pub y: S::F,
    pub z: S::F,
}

impl<S: Side> Affine<S> {
    /// The same point, ready to be added.
    pub fn to_projective(self) -> Projective<S> {
        Projective { x: self.x, y: self.y, z: S::F::ONE }
    }
}

impl<S: Side> Projective<S> {
    /// The double of a point, from its 2xy, 2yz, y² and 3bz².
    #[inline(never)]
    pub fn double_from([xy, yz, yy, e]: [&S::F; 4]) -> Self {
        let difference = factor!(Of<S>: 1 * yy, -3 * e);
        let sum = settled!(Of<S>: 1 * yy, 3 * e);
        unreduced!(Of<S>: ss = square(&sum), ee = square(e), z = product(yy, yz));
        Self {
            x: xy.product(&difference),
            y: reduced!(Of<S>: 1 * ss, -12 * ee),
            z: reduced!(Of<S>: 4 * z),
        }
    }

    pub fn from_jacobian(Jacobian { x, y, z }: &Jacobian<S::F>) -> Self {
        Self { x: x.product(z), y: *y, z: z.square().product(z) }
    }

    pub fn equals(&self, point: &Affine<S>) -> Mask {
        let (x, y) = (point.x.product(&self.z), point.y.product(&self.z));
        self.x.equals(&x) & self.y.equals(&y) & !self.z.is_zero()
    }

    /// The affine points, for one inversion in all, each with the lanes in which it is infinity.
    pub fn normalize_lanes(points: &[Self]) -> impl Iterator<Item = (Affine<S>, Mask)> {
        let mut inverses: Vec<_> = points.iter().map(|point| point.z).collect();
        let infinite = invert_all(&mut inverses);
        let affine = |(point, inverse): (&Self, S::F)| Affine {
            x: point.x.product(&inverse),
            y: point.y.product(&inverse),
        };
        points.iter().zip(inverses).map(affine).zip(infinite)
    }

    /// The same where `S` has one lane. Infinity is `None`.
    pub fn normalize(points: &[Self]) -> Vec<Option<Affine<S>>> {
        let finite = |(point, infinite): (_, Mask)| (!infinite.reveal()).then_some(point);
        Self::normalize_lanes(points).map(finite).collect()
    }
}

impl<S: Side> Abelian for Projective<S> {
    const IDENTITY: Self = Self { x: S::F::ZERO, y: S::F::ONE, z: S::F::ZERO };

    #[inline(never)]
    fn add(&self, other: &Self) -> Self {
        let (a, b) = (self, other);
        let sum = |a: &S::F, b: &S::F| factor!(Of<S>: 1 * a, 1 * b);
        unreduced!(Of<S>: xx = product(&a.x, &b.x), yy = product(&a.y, &b.y), zz = product(&a.z, &b.z));
        let crossed =
            |[a0, a1, b0, b1]: [&S::F; 4], first: Product<'_, S>, second: Product<'_, S>| {
                unreduced!(Of<S>: both = product(&sum(a0, a1), &sum(b0, b1)));
                reduced!(Of<S>: 1 * both[4], -1 * first, -1 * second)
            };
        let xy = crossed([&a.x, &a.y, &b.x, &b.y], xx, yy);
        let yz = crossed([&a.y, &a.z, &b.y, &b.z], yy, zz);
        let xz = S::times_3b(&crossed([&a.x, &a.z, &b.x, &b.z], xx, zz));
        let xx = reduced!(Of<S>: 3 * xx);
        let yy = reduced!(Of<S>: 1 * yy);
        let zz = S::times_3b(&reduced!(Of<S>: 1 * zz));
        let plus = sum(&yy, &zz);
        let minus = factor!(Of<S>: 1 * &yy, -1 * &zz);
        unreduced!(Of<S>: x0 = product(&xy, &minus), x1 = product(&yz, &xz));
        unreduced!(Of<S>: y0 = product(&plus, &minus), y1 = product(&xx, &xz));
        unreduced!(Of<S>: z0 = product(&yz, &plus), z1 = product(&xx, &xy));
        Self {
            x: reduced!(Of<S>: 1 * x0[2], -1 * x1),
            y: reduced!(Of<S>: 1 * y0[4], 1 * y1),
            z: reduced!(Of<S>: 1 * z0[2], 1 * z1),
        }
    }

    #[inline(never)]
    fn double(&self) -> Self {
        let Self { x, y, z } = self;
        let two_y = factor!(Of<S>: 2 * y);
        let e = S::times_3b(&z.square());
        Self::double_from([&x.product(&two_y), &z.product(&two_y), &y.square(), &e])
    }

    /// A long run is quicker in Jacobian coordinates. Their doubling is complete too, given a y at
    /// infinity that is not zero.
    fn double_in_place(&mut self, times: usize) {
        const WORTH_CONVERTING: usize = 8;
        if times < WORTH_CONVERTING {
            return (0..times).for_each(|_| *self = self.double());
        }
        let Self { x, y, z } = &*self;
        let y = S::F::select(z.is_zero(), y, &y.product(&z.square()));
        let mut point = Jacobian { x: x.product(z), y, z: *z };
        (0..times).for_each(|_| point.double());
        *self = Self::from_jacobian(&point);
    }

    fn neg(&self) -> Self {
        Self { y: self.y.neg(), ..*self }
    }

    #[inline(never)]
    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self {
            x: S::F::select(mask, &if_true.x, &if_false.x),
            y: S::F::select(mask, &if_true.y, &if_false.y),
            z: S::F::select(mask, &if_true.z, &if_false.z),
        }
    }
}

impl<S: Side<F: Gather<T::F>>, T: Side> Gather<Projective<T>> for Projective<S> {
    const WIDTH: usize = S::F::WIDTH;
    gather_fields!(Projective<T>, Projective { x, y, z });
}
