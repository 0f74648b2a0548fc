//! Elements of Fp2 whose coefficients are exact signed integers, not yet reduced.
//!
//! A ninth limb gives products so much room that sums, differences and multiples by ξ need no
//! correction. The largest value in the tower is under 300p², and `from_signed` reduces that.
//! The larger routines stay out of line, so that a whole pairing fits the instruction cache.

use std::marker::PhantomData;

use super::Fp2;
use crate::{
    field::{
        fp256::{Fp256, Tower256},
        limbs::Limbs,
    },
    kernels::words::{dispatch::with_multiplier, montgomery::Montgomery},
};

pub struct Exact<C, const N: usize>(Limbs<N>, Limbs<N>, PhantomData<C>);

/// At the scale of a product, R².
pub type ExactProduct<C> = Exact<C, 9>;
/// At the scale of an element, R.
pub type ExactSum<C> = Exact<C, 5>;

/// Two coefficients, each an element or a [`Fp256::loose_sum`] of two.
type Factor<'a> = (&'a Limbs<4>, &'a Limbs<4>);

fn factor<C>(a: &Fp2<Fp256<C>>) -> Factor<'_> {
    (&a.c0.0, &a.c1.0)
}

impl<C: Tower256, const N: usize> Exact<C, N> {
    #[inline(always)]
    fn new(c0: Limbs<N>, c1: Limbs<N>) -> Self {
        Self(c0, c1, PhantomData)
    }

    #[inline(never)]
    pub fn add(&self, other: &Self) -> Self {
        Self::new(self.0.add(&other.0), self.1.add(&other.1))
    }

    /// self - a - b.
    #[inline(never)]
    pub fn sub_both(&self, a: &Self, b: &Self) -> Self {
        Self::new(self.0.sub(&a.0).sub(&b.0), self.1.sub(&a.1).sub(&b.1))
    }

    #[inline(always)]
    pub fn times_xi(&self) -> Self {
        Self::new(
            self.0.times(C::XI_0).sub(&self.1.times(C::MINUS_BETA)),
            self.1.times(C::XI_0).add(&self.0),
        )
    }

    /// self + ξ·other.
    #[inline(never)]
    pub fn add_times_xi(&self, other: &Self) -> Self {
        let c0 = other.0.times(C::XI_0).sub(&other.1.times(C::MINUS_BETA)).add(&self.0);
        Self::new(c0, other.1.times(C::XI_0).add(&other.0).add(&self.1))
    }
}

impl<C: Tower256> ExactProduct<C> {
    #[inline(always)]
    pub fn product(a: &Fp2<Fp256<C>>, b: &Fp2<Fp256<C>>) -> Self {
        Self::karatsuba(factor(a), factor(b))
    }

    /// (a + b)(c + d).
    #[inline(never)]
    pub fn product_of_sums(
        a: &Fp2<Fp256<C>>,
        b: &Fp2<Fp256<C>>,
        c: &Fp2<Fp256<C>>,
        d: &Fp2<Fp256<C>>,
    ) -> Self {
        let left =
            (&Fp256::<C>::loose_sum(&a.c0.0, &b.c0.0), &Fp256::<C>::loose_sum(&a.c1.0, &b.c1.0));
        Self::karatsuba(
            left,
            (&Fp256::<C>::loose_sum(&c.c0.0, &d.c0.0), &Fp256::<C>::loose_sum(&c.c1.0, &d.c1.0)),
        )
    }

    #[inline(always)]
    pub fn square(a: &Fp2<Fp256<C>>) -> Self {
        Self::complex_square(factor(a))
    }

    /// (a + b)².
    #[inline(always)]
    pub fn square_of_sum(a: &Fp2<Fp256<C>>, b: &Fp2<Fp256<C>>) -> Self {
        Self::complex_square((
            &Fp256::<C>::loose_sum(&a.c0.0, &b.c0.0),
            &Fp256::<C>::loose_sum(&a.c1.0, &b.c1.0),
        ))
    }

    #[inline(never)]
    fn karatsuba(a: Factor<'_>, b: Factor<'_>) -> Self {
        with_multiplier!(K => {
            let sums = (Fp256::<C>::loose_sum(a.0, a.1), Fp256::<C>::loose_sum(b.0, b.1));
            let high = K::multiply(a.1, b.1);
            let low = K::multiply(a.0, b.0);
            let c0 = low.slice(0).sub(&high.slice(0).times(C::MINUS_BETA));
            let crossed = K::multiply(&sums.0, &sums.1);
            // Sums that were reduced can leave the difference negative.
            let c1 = match Fp256::<C>::HAS_SPARE_BITS {
                true => crossed.sub(&low).sub(&high).slice(0),
                false => crossed.slice(0).sub(&low.slice(0)).sub(&high.slice(0)),
            };
            Self::new(c0, c1)
        })
    }

    /// In two products where u² = -1. Both coefficients are then positive.
    #[inline(never)]
    fn complex_square(a: Factor<'_>) -> Self {
        if C::MINUS_BETA != 1 || !Fp256::<C>::HAS_SPARE_BITS {
            return Self::karatsuba(a, a);
        }
        with_multiplier!(K => {
            let difference = a.0.add(&const { C::MODULUS.product(&Limbs([2])) }).sub(a.1);
            let (sum, double) = (a.0.add(a.1), a.0.add(a.0));
            Self::new(K::multiply(&sum, &difference).slice(0), K::multiply(&double, a.1).slice(0))
        })
    }

    /// Montgomery's reduction, without the last step.
    #[inline(never)]
    pub fn narrow(&self) -> ExactSum<C> {
        with_multiplier!(K => {
            let low = K::divide_two(self.0.slice(0), self.1.slice(0), Fp256::<C>::MONTGOMERY);
            Exact::new(low.0.slice(0).add(&self.0.slice(4)), low.1.slice(0).add(&self.1.slice(4)))
        })
    }

    #[inline(always)]
    pub fn reduce(&self) -> Fp2<Fp256<C>> {
        self.narrow().reduce()
    }
}

impl<C: Tower256> ExactSum<C> {
    #[inline(always)]
    pub fn from(a: &Fp2<Fp256<C>>) -> Self {
        Self::new(a.c0.0.slice(0), a.c1.0.slice(0))
    }

    #[inline(never)]
    pub fn reduce(&self) -> Fp2<Fp256<C>> {
        Fp2 { c0: Fp256::from_signed(&self.0), c1: Fp256::from_signed(&self.1) }
    }

    /// self + a, reduced.
    #[inline(always)]
    pub fn reduce_plus(&self, a: &Fp2<Fp256<C>>) -> Fp2<Fp256<C>> {
        Self::new(self.0.add(&a.c0.0.slice(0)), self.1.add(&a.c1.0.slice(0))).reduce()
    }

    /// 3·self + 2a if `PLUS`, and 3·self - 2a if not, reduced.
    #[inline(never)]
    pub fn triple_and_double<const PLUS: bool>(&self, a: &Fp2<Fp256<C>>) -> Fp2<Fp256<C>> {
        let combine = |own: &Limbs<5>, a: &Fp256<C>| {
            let half = if PLUS { own.add(&a.0.slice(0)) } else { own.sub(&a.0.slice(0)) };
            half.add(&half).add(own)
        };
        Self::new(combine(&self.0, &a.c0), combine(&self.1, &a.c1)).reduce()
    }
}

/// The product of two elements. With spare bits, it is small enough to skip [`Fp256::from_signed`].
#[inline(never)]
pub fn reduced_product<C: Tower256>(a: &Fp2<Fp256<C>>, b: &Fp2<Fp256<C>>) -> Fp2<Fp256<C>> {
    if !Fp256::<C>::HAS_SPARE_BITS || C::MODULUS.0[3].checked_mul(1 + C::MINUS_BETA).is_none() {
        return ExactProduct::product(a, b).reduce();
    }
    let Exact(c0, c1, _) = &ExactProduct::product(a, b);
    let offset = const { C::MODULUS.product::<4, 8>(&C::MODULUS).product(&Limbs([C::MINUS_BETA])) };
    reduce_below_pr(&c0.slice(0).add(&offset), &c1.slice(0))
}

#[inline(never)]
pub fn reduced_square<C: Tower256>(a: &Fp2<Fp256<C>>) -> Fp2<Fp256<C>> {
    if C::MINUS_BETA != 1 || !Fp256::<C>::HAS_SPARE_BITS {
        return reduced_product(a, a);
    }
    with_multiplier!(K => {
        let (c0, c1) = factor(a);
        let (sum, difference, double) = (c0.add(c1), c0.add(&C::MODULUS).sub(c1), c0.add(c0));
        reduce_below_pr(&K::multiply(&sum, &difference), &K::multiply(&double, c1))
    })
}

#[inline(always)]
fn reduce_below_pr<C: Tower256>(c0: &Limbs<8>, c1: &Limbs<8>) -> Fp2<Fp256<C>> {
    with_multiplier!(K => {
        let low = K::divide_two(c0.slice(0), c1.slice(0), Fp256::<C>::MONTGOMERY);
        Fp2 {
            c0: Fp256::from_sum(&low.0, &c0.slice(4)),
            c1: Fp256::from_sum(&low.1, &c1.slice(4)),
        }
    })
}
