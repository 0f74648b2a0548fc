//! The complete group law of Renes, Costello and Batina, for y² = x³ + b of odd order.

use super::point::{Affine, Side};
use crate::{abelian::Abelian, field::Field, secret::Mask};

/// (x/z, y/z), or infinity where z is 0.
#[derive(Clone, Copy)]
pub struct Projective<S: Side> {
    pub x: S::F,
    pub y: S::F,
    pub z: S::F,
}

impl<S: Side> Projective<S> {
    /// The double, and with it the tangent's offset as a numerator and a denominator.
    #[inline(always)]
    pub fn double_with_offset(&self) -> (Self, [S::F; 2]) {
        let Self { x, y, z } = *self;
        let (yy, yz2) = (y.square(), (y * z).double());
        let e = S::times_b(&z.square()).triple();
        let e3 = e.triple();
        let double = Self {
            x: (x * y).double() * (yy - e3),
            y: (yy + e3).square() - e.double().square().triple(),
            z: (yy * yz2).double().double(),
        };
        (double, [yy - e, yz2])
    }

    pub fn equals(&self, point: &Affine<S>) -> Mask {
        self.x.equals(&(point.x * self.z)) & self.y.equals(&(point.y * self.z)) & !self.z.is_zero()
    }
}

impl<S: Side> Abelian for Projective<S> {
    const IDENTITY: Self = Self { x: S::F::ZERO, y: S::F::ONE, z: S::F::ZERO };

    fn add(&self, other: &Self) -> Self {
        let (a, b) = (self, other);
        let (xx, yy, zz) = (a.x * b.x, a.y * b.y, a.z * b.z);
        let xy = (a.x + a.y) * (b.x + b.y) - xx - yy;
        let yz = (a.y + a.z) * (b.y + b.z) - yy - zz;
        let xz = (a.x + a.z) * (b.x + b.z) - xx - zz;
        let (xx, zz, xz) = (xx.triple(), S::times_b(&zz).triple(), S::times_b(&xz).triple());
        let (sum, difference) = (yy + zz, yy - zz);
        Self { x: xy * difference - yz * xz, y: sum * difference + xx * xz, z: yz * sum + xx * xy }
    }

    fn double(&self) -> Self {
        self.double_with_offset().0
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
