//! The extension fields.
//!
//! A base field supplies the products of its extensions as a [`Tower`]: `over_blst` for BLS12-381,
//! `over_fp256` for the smaller fields, and `kernels::lanes` for a vector of elements of either.

mod elements;
mod fp12;
mod fp2;
pub mod gf4;
pub mod over_blst;
mod over_fp256;
pub mod square_root;
mod unreduced;

pub use elements::{Fp2, Fp12, Line};
use num_bigint::BigUint;

use crate::{
    field::{
        Field,
        lazy::{Constant, Lazy, Linear},
    },
    secret::Mask,
};

/// Where the twist that holds G2 lies, which decides the powers of w in a line's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Twist {
    /// y² = x³ + b/ξ.
    D,
    /// y² = x³ + bξ.
    M,
}

impl Twist {
    /// The powers of w in a line's value: for its constant term, for x and for y.
    pub const fn powers(self) -> [usize; 3] {
        match self {
            Self::D => [3, 1, 0],
            Self::M => [0, 2, 3],
        }
    }
}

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
    const TWIST: Twist;
    /// Whether [`Tower::compressed_square`] takes and gives a quarter of each coefficient.
    const SQUARES_QUARTERS: bool = false;
    /// How the reductions of Fp2 are put off.
    type Lazy2: Lazy<Fp2<Self>>;

    fn modulus() -> BigUint;
    fn add2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self>;
    fn sub2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self>;
    fn mul2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self>;
    fn square2(a: &Fp2<Self>) -> Fp2<Self>;
    /// The product of an element and its conjugate.
    fn norm2(a: &Fp2<Self>) -> Self {
        Self::mul2(a, &a.conjugate()).c0
    }
    fn sqrt2(a: &Fp2<Self>) -> Fp2<Self>;
    fn mul_by_xi(a: &Fp2<Self>) -> Fp2<Self>;
    /// The product by ξ and by a constant below 32.
    #[inline(always)]
    fn mul_by_xi_and(a: &Fp2<Self>, factor: impl Constant) -> Fp2<Self> {
        a.mul_by_xi().scaled(factor())
    }

    fn mul12(a: &mut Fp12<Self>, b: &Fp12<Self>);
    fn square12(a: &mut Fp12<Self>);
    /// Granger and Scott's square, for an element of order dividing p⁴ - p² + 1.
    fn cyclotomic_square(a: &mut Fp12<Self>);
    /// The same for the coefficients of w, w², w⁴ and w⁵, which depend on no others (Karabina).
    fn compressed_square(a: [&mut Fp2<Self>; 4]);
    /// Multiplies by the untwisted line's value over y, at the point whose -x/y and 1/y are given.
    fn mul_by_line(f: &mut Fp12<Self>, line: &Line<Self>, at: &[Self; 2]);
    /// Multiplies by a + b·w² + c·w³ on an M-type twist, and by c + b·w + a·w³ on a D-type twist.
    /// The coefficient a may be a factor of weight 2.
    fn mul_by_sparse(f: &mut Fp12<Self>, abc: &[Fp2<Self>; 3]);
}
