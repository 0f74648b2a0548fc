//! Four elements of Fp as one [`Field`]. Whatever is rare goes through the scalar field.

use std::mem::MaybeUninit;

use super::{
    digits::{self, convolve, settle},
    radix::Radix,
    vector::{Array, Vector, with_avx2},
};
use crate::{
    field::{Field, invert_all, operators, read_array},
    prime::tower::{Coordinate, Fp2},
    secret::Mask,
};

#[derive(Clone, Copy)]
pub struct Quad<C: Radix>(pub C::Digits);

operators!(impl [C: Radix] Quad<C> {
    Add::add = Self::sum;
    Sub::sub = Self::difference;
    Mul::mul = Self::product;
});

impl<C: Radix> Quad<C> {
    pub fn gather(elements: [&C::Fp; 4]) -> Self {
        Self(digits::gather::<C>(elements))
    }

    pub fn scatter(&self) -> [C::Fp; 4] {
        digits::scatter::<C>(&self.0)
    }

    pub fn sum(&self, other: &Self) -> Self {
        Self::settled(
            #[inline(always)]
            |i| self.0[i] + other.0[i],
        )
    }

    pub fn difference(&self, other: &Self) -> Self {
        Self::settled(
            #[inline(always)]
            |i| self.0[i] - other.0[i],
        )
    }

    pub fn product(&self, other: &Self) -> Self {
        let room = &mut MaybeUninit::uninit();
        let columns = convolve::<C>(room, &self.0, &other.0);
        Self::reduce(columns)
    }

    /// From each column of a sum of products.
    #[inline(always)]
    pub fn reduced(column: impl Fn(usize) -> Vector) -> Self {
        let room = &mut MaybeUninit::uninit();
        Self::reduce(with_avx2(
            #[inline(always)]
            move || C::Columns::fill(room, column),
        ))
    }

    #[inline(always)]
    fn reduce(columns: &C::Columns) -> Self {
        with_avx2(
            #[inline(always)]
            || {
                Self(digits::reduce::<C>(
                    #[inline(always)]
                    |k| columns[k],
                ))
            },
        )
    }

    /// From each digit of a small linear combination.
    #[inline(always)]
    pub fn settled(digit: impl Fn(usize) -> Vector) -> Self {
        with_avx2(
            #[inline(always)]
            || Self(settle::<C>(&C::Digits::build(digit))),
        )
    }
}

impl<C: Radix> Fp2<Quad<C>> {
    pub fn gather(elements: [&Fp2<C::Fp>; 4]) -> Self {
        Self {
            c0: Quad::gather(elements.map(|a| &a.c0)),
            c1: Quad::gather(elements.map(|a| &a.c1)),
        }
    }

    pub fn scatter(&self) -> [Fp2<C::Fp>; 4] {
        let (c0, c1) = (self.c0.scatter(), self.c1.scatter());
        std::array::from_fn(|lane| Fp2 { c0: c0[lane], c1: c1[lane] })
    }
}

impl<C: Radix> Field for Quad<C> {
    const ZERO: Self = Self(C::ZERO);
    const ONE: Self = Self(C::ONE);
    const BYTES: usize = 4 * C::Fp::BYTES;

    fn square(&self) -> Self {
        self.product(self)
    }

    fn triple(&self) -> Self {
        Self::settled(
            #[inline(always)]
            |i| self.0[i].scaled(3),
        )
    }

    fn invert(&self) -> Self {
        let mut lanes = self.scatter();
        invert_all(&mut lanes);
        Self::select(self.is_zero(), &Self::ZERO, &Self::gather(lanes.each_ref()))
    }

    fn is_zero(&self) -> Mask {
        let digits = settle::<C>(&self.0);
        let any = with_avx2(
            #[inline(always)]
            || {
                let mut any = Vector::ZERO;
                for i in 0..C::Digits::LEN {
                    any = any | digits[i];
                }
                any.lanes()
            },
        );
        Mask::from_lanes(any.map(Mask::is_zero))
    }

    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        let mask = Vector::from_lanes([0, 1, 2, 3].map(|lane| mask.lane(lane).select(!0, 0)));
        with_avx2(|| {
            Self(C::Digits::build(|i| if_false.0[i] + (mask & (if_true.0[i] - if_false.0[i]))))
        })
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        read_array(bytes).map(|lanes| Self::gather(lanes.each_ref()))
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.scatter().iter().for_each(|lane| lane.write(out));
    }
}

impl<C: Radix> Coordinate for Quad<C> {
    const DEGREE: usize = 1;

    fn sqrt(&self) -> Self {
        Self::gather(self.scatter().map(|lane| lane.sqrt()).each_ref())
    }

    fn is_larger(&self) -> Mask {
        Mask::from_lanes(self.scatter().map(|lane| lane.is_larger()))
    }
}
