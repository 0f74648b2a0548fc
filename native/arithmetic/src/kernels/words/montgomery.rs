//! The product and the reduction of four words, and their portable form.

use crate::field::limbs::{Limbs, minus_inverse};

/// A modulus p, followed in memory by -1/p modulo 2⁶⁴.
#[repr(C)]
pub struct Modulus {
    p: Limbs<4>,
    minus_inverse: u64,
}

impl Modulus {
    pub const fn new(p: Limbs<4>) -> Self {
        Self { p, minus_inverse: minus_inverse(p.0[0]) }
    }
}

pub trait Montgomery {
    fn multiply(a: &Limbs<4>, b: &Limbs<4>) -> Limbs<8>;

    /// Montgomery's reduction of a low half: a/2²⁵⁶ modulo p, from 0 to p inclusive.
    fn divide(a: Limbs<4>, modulus: &Modulus) -> Limbs<4>;

    /// Two at once, which hides their latency.
    #[inline(always)]
    fn divide_two(a: Limbs<4>, b: Limbs<4>, modulus: &Modulus) -> (Limbs<4>, Limbs<4>) {
        (Self::divide(a, modulus), Self::divide(b, modulus))
    }
}

pub struct Plain;

impl Montgomery for Plain {
    #[inline]
    fn multiply(a: &Limbs<4>, b: &Limbs<4>) -> Limbs<8> {
        a.product(b)
    }

    #[inline]
    fn divide(a: Limbs<4>, modulus: &Modulus) -> Limbs<4> {
        (0..4).fold(a, |a, _| {
            let multiple = Limbs([a.0[0].wrapping_mul(modulus.minus_inverse)]);
            modulus.p.product::<1, 5>(&multiple).add(&a.slice(0)).slice(1)
        })
    }
}
