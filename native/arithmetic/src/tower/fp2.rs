//! Fp2 = Fp[u]/(u² - β).

use super::{Coordinate, Fp2, Tower};
use crate::{
    field::{
        Field, TABLE, invert_all,
        lazy::{Lazy, settled},
        operators, read_array,
    },
    secret::Mask,
};

operators!(impl [F: Tower] Fp2<F> {
    Add::add = F::add2;
    Sub::sub = F::sub2;
    Mul::mul = F::mul2;
});

impl<F: Tower> Fp2<F> {
    pub fn conjugate(&self) -> Self {
        Self { c0: self.c0, c1: self.c1.neg() }
    }

    #[inline(always)]
    pub fn scale(&self, factor: &F) -> Self {
        Self { c0: self.c0.product(factor), c1: self.c1.product(factor) }
    }

    pub fn norm(&self) -> F {
        F::norm2(self)
    }

    /// As [`invert_all`], through the norms, which takes fewer products. A zero stays zero.
    pub fn invert_all(elements: &mut [Self]) -> Vec<Mask> {
        let mut norms: Vec<_> = elements.iter().map(Self::norm).collect();
        let zeros = invert_all(&mut norms);
        for (element, inverse) in elements.iter_mut().zip(&norms) {
            element.c0 = element.c0.product(inverse);
            element.c1 = element.c1.product(&inverse.neg());
        }
        zeros
    }

    #[inline(always)]
    pub fn mul_by_xi(&self) -> Self {
        F::mul_by_xi(self)
    }
}

impl<F: Tower> Field for Fp2<F> {
    const ZERO: Self = Self { c0: F::ZERO, c1: F::ZERO };
    const ONE: Self = Self { c0: F::ONE, c1: F::ZERO };
    const BYTES: usize = 2 * F::BYTES;

    #[inline(always)]
    fn square(&self) -> Self {
        F::square2(self)
    }

    fn triple(&self) -> Self {
        settled!(F::Lazy2: 3 * self)
    }

    #[inline(always)]
    fn neg(&self) -> Self {
        Self { c0: self.c0.neg(), c1: self.c1.neg() }
    }

    fn invert(&self) -> Self {
        self.conjugate().scale(&self.norm().invert())
    }

    #[inline]
    fn is_zero(&self) -> Mask {
        self.c0.is_zero() & self.c1.is_zero()
    }

    #[inline]
    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self {
            c0: F::select(mask, &if_true.c0, &if_false.c0),
            c1: F::select(mask, &if_true.c1, &if_false.c1),
        }
    }

    #[inline]
    fn scan(&mut self, masks: &[Mask; TABLE], entries: [&Self; TABLE], otherwise: &Self) {
        self.c0.scan(masks, entries.map(|entry| &entry.c0), &otherwise.c0);
        self.c1.scan(masks, entries.map(|entry| &entry.c1), &otherwise.c1);
    }

    #[inline]
    fn negate_if(&mut self, mask: Mask) {
        self.c0.negate_if(mask);
        self.c1.negate_if(mask);
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        read_array(bytes).map(|[c0, c1]| Self { c0, c1 })
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.c0.write(out);
        self.c1.write(out);
    }
}

impl<F: Tower> Coordinate for Fp2<F> {
    const DEGREE: usize = 2;
    type Lazy = F::Lazy2;

    #[inline(always)]
    fn product(&self, other: &Self) -> Self {
        F::mul2(self, other)
    }

    fn sqrt(&self) -> Self {
        F::sqrt2(self)
    }

    fn is_larger(&self) -> Mask {
        self.c1.is_larger() | (self.c1.is_zero() & self.c0.is_larger())
    }
}
