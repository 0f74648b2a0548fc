//! Fp2 = Fp[u]/(u² - β), and the kernels that a base field supplies for its extensions.

use num_bigint::BigUint;

use super::lazy::{Lazy, settled};
use crate::{
    field::{Field, operators, read_array},
    secret::Mask,
};

/// A field in which points have their coordinates.
pub trait Coordinate: Field {
    /// The degree over Fp.
    const DEGREE: usize;
    /// How its reductions are put off.
    type Lazy: Lazy<Self>;

    /// The product, with no copy of either factor.
    #[inline(always)]
    fn product(&self, other: &Self) -> Self {
        *self * *other
    }

    /// A square root if there is one, and anything otherwise.
    fn sqrt(&self) -> Self;
    /// Whether it exceeds its negative, judging by the highest coefficient that is not zero.
    fn is_larger(&self) -> Mask;
}

/// A prime field, with the kernels of Fp2 and of Fp12 = Fp2[w]/(w⁶ - ξ).
pub trait Tower: Coordinate {
    /// How the reductions of Fp2 are put off.
    type Lazy2: Lazy<Fp2<Self>>;

    fn modulus() -> BigUint;
    fn add2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self>;
    fn sub2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self>;
    fn mul2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self>;
    fn square2(a: &Fp2<Self>) -> Fp2<Self>;
    fn sqrt2(a: &Fp2<Self>) -> Fp2<Self>;
    fn mul_by_xi(a: &Fp2<Self>) -> Fp2<Self>;
    fn mul12(a: &mut Fp12<Self>, b: &Fp12<Self>);
    fn square12(a: &mut Fp12<Self>);
    /// Granger and Scott's square, for an element of order dividing p⁴ - p² + 1.
    fn cyclotomic_square(a: &mut Fp12<Self>);
    /// The same for the coefficients of w, w², w⁴ and w⁵, which depend on no others (Karabina).
    fn compressed_square(a: &mut [Fp2<Self>; 4]);
    /// Multiplies by the untwisted line's value over y, at the point whose -x/y and 1/y are given.
    fn mul_by_line(f: &mut Fp12<Self>, line: &Line<Self>, at: &[Self; 2]);
    /// Multiplies by a + b·w² + c·w³ on an M-type twist, and by c + b·w + a·w³ on a D-type twist.
    /// The coefficient a may be a factor of weight 2.
    fn mul_by_sparse(f: &mut Fp12<Self>, abc: &[Fp2<Self>; 3]);
}

/// The line y = slope·x - offset on the twist.
#[derive(Clone, Copy)]
pub struct Line<F> {
    pub slope: Fp2<F>,
    pub offset: Fp2<F>,
}

/// The coefficient of wⁱ is at `[i % 2][i / 2]`, as in blst and in the `standard` format.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Fp12<F>(pub [[Fp2<F>; 3]; 2]);

/// c0 + c1·u.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Fp2<F> {
    pub c0: F,
    pub c1: F,
}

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
        (*self * self.conjugate()).c0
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
