//! The incomplete group law that the subgroup checks use.

use crate::{
    field::lazy::{Lazy, reduced, unreduced},
    secret::Mask,
    tower::Coordinate,
};

/// (x/z², y/z³), which doubles quicker than the complete law. Adding a point to itself, to its
/// negative or to infinity leaves z = 0 for good, and a point of order r never leads there.
#[derive(Clone, Copy)]
pub struct Jacobian<F> {
    pub x: F,
    pub y: F,
    pub z: F,
}

impl<F: Coordinate> Jacobian<F> {
    pub fn new(x: &F, y: &F) -> Self {
        Self { x: *x, y: *y, z: F::ONE }
    }

    /// The multiple by a public number, in digits of 0 and ±1 that end with a 1.
    pub fn times(&self, digits: &[i8]) -> Self {
        let mut sum = *self;
        for &digit in digits.iter().rev().skip(1) {
            sum.double();
            if digit != 0 {
                sum.add(&Self { y: if digit < 0 { self.y.neg() } else { self.y }, ..*self });
            }
        }
        sum
    }

    /// Whether it is the finite point (x, y).
    pub fn equals(&self, x: &F, y: &F) -> Mask {
        let zz = self.z.square();
        self.x.equals(&x.product(&zz)) & self.y.equals(&(*y * zz * self.z)) & !self.z.is_zero()
    }

    #[inline(never)]
    pub fn double(&mut self) {
        let (xx, yy) = (&self.x.square(), &self.y.square());
        unreduced!(F::Lazy: yz = product(&self.y, &self.z), xyy = product(&self.x, yy));
        unreduced!(F::Lazy: x4 = square(xx), y4 = square(yy));
        let run = reduced!(F::Lazy: 4 * xyy, -3 * x4);
        self.x = reduced!(F::Lazy: 9 * x4, -8 * xyy);
        self.z = reduced!(F::Lazy: 2 * yz);
        unreduced!(F::Lazy: rise = product(xx, &run));
        self.y = reduced!(F::Lazy: 9 * rise, -8 * y4);
    }

    #[inline(never)]
    pub fn add(&mut self, other: &Self) {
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
