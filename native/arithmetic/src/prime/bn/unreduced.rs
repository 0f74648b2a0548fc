//! Elements of Fp2 whose coefficients are exact signed integers, not yet reduced.
//!
//! A ninth limb gives products so much room that sums, differences and multiples by ξ need no
//! correction. The largest value in the tower is under 300p², and 2,700p² can be reduced.
//! The larger routines stay out of line, so that a whole pairing fits the instruction cache.

use std::marker::PhantomData;

use super::{BnField, dispatch::with_multiplier, fp::Fp, montgomery::Multiplier};
use crate::prime::{limbs::Limbs, tower::Fp2};

pub struct Unreduced<C, const N: usize>(Limbs<N>, Limbs<N>, PhantomData<C>);

/// At the scale of a product, R².
pub type Wide<C> = Unreduced<C, 9>;
/// At the scale of an element, R.
pub type Narrow<C> = Unreduced<C, 5>;

/// Two coefficients below 2p.
type Factor<'a> = (&'a Limbs<4>, &'a Limbs<4>);

fn factor<C>(a: &Fp2<Fp<C>>) -> Factor<'_> {
    (&a.c0.0, &a.c1.0)
}

impl<C: BnField, const N: usize> Unreduced<C, N> {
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

impl<C: BnField> Wide<C> {
    #[inline(always)]
    pub fn product(a: &Fp2<Fp<C>>, b: &Fp2<Fp<C>>) -> Self {
        Self::karatsuba(factor(a), factor(b))
    }

    /// (a + b)(c + d).
    #[inline(never)]
    pub fn product_of_sums(a: &Fp2<Fp<C>>, b: &Fp2<Fp<C>>, c: &Fp2<Fp<C>>, d: &Fp2<Fp<C>>) -> Self {
        let left = (&a.c0.0.add(&b.c0.0), &a.c1.0.add(&b.c1.0));
        Self::karatsuba(left, (&c.c0.0.add(&d.c0.0), &c.c1.0.add(&d.c1.0)))
    }

    #[inline(always)]
    pub fn square(a: &Fp2<Fp<C>>) -> Self {
        Self::complex_square(factor(a))
    }

    /// (a + b)².
    #[inline(always)]
    pub fn square_of_sum(a: &Fp2<Fp<C>>, b: &Fp2<Fp<C>>) -> Self {
        Self::complex_square((&a.c0.0.add(&b.c0.0), &a.c1.0.add(&b.c1.0)))
    }

    #[inline(never)]
    fn karatsuba(a: Factor<'_>, b: Factor<'_>) -> Self {
        with_multiplier!(K => {
            let sums = (a.0.add(a.1), b.0.add(b.1));
            let high = K::multiply(a.1, b.1);
            let low = K::multiply(a.0, b.0);
            let c0 = low.slice(0).sub(&high.slice(0).times(C::MINUS_BETA));
            Self::new(c0, K::multiply(&sums.0, &sums.1).sub(&low).sub(&high).slice(0))
        })
    }

    /// In two products where u² = -1. Both coefficients are then positive.
    #[inline(never)]
    fn complex_square(a: Factor<'_>) -> Self {
        if C::MINUS_BETA != 1 {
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
    pub fn narrow(&self) -> Narrow<C> {
        with_multiplier!(K => {
            let low = K::divide_two(self.0.slice(0), self.1.slice(0), Fp::<C>::MONTGOMERY);
            Unreduced::new(low.0.slice(0).add(&self.0.slice(4)), low.1.slice(0).add(&self.1.slice(4)))
        })
    }

    #[inline(always)]
    pub fn reduce(&self) -> Fp2<Fp<C>> {
        self.narrow().reduce()
    }
}

impl<C: BnField> Narrow<C> {
    #[inline(always)]
    pub fn from(a: &Fp2<Fp<C>>) -> Self {
        Self::new(a.c0.0.slice(0), a.c1.0.slice(0))
    }

    #[inline(never)]
    pub fn reduce(&self) -> Fp2<Fp<C>> {
        Fp2 { c0: Fp::from_signed(&self.0), c1: Fp::from_signed(&self.1) }
    }

    /// self + a, reduced.
    #[inline(always)]
    pub fn reduce_plus(&self, a: &Fp2<Fp<C>>) -> Fp2<Fp<C>> {
        Self::new(self.0.add(&a.c0.0.slice(0)), self.1.add(&a.c1.0.slice(0))).reduce()
    }

    /// 3·self + 2a if `PLUS`, and 3·self - 2a if not, reduced.
    #[inline(never)]
    pub fn triple_and_double<const PLUS: bool>(&self, a: &Fp2<Fp<C>>) -> Fp2<Fp<C>> {
        let combine = |own: &Limbs<5>, a: &Fp<C>| {
            let half = if PLUS { own.add(&a.0.slice(0)) } else { own.sub(&a.0.slice(0)) };
            half.add(&half).add(own)
        };
        Self::new(combine(&self.0, &a.c0), combine(&self.1, &a.c1)).reduce()
    }
}

/// The product of two elements. It is small enough to skip [`Fp::from_signed`].
#[inline(never)]
pub fn reduced_product<C: BnField>(a: &Fp2<Fp<C>>, b: &Fp2<Fp<C>>) -> Fp2<Fp<C>> {
    let Unreduced(c0, c1, _) = &Wide::product(a, b);
    let offset = const { C::MODULUS.product::<4, 8>(&C::MODULUS).product(&Limbs([C::MINUS_BETA])) };
    reduce_below_pr(&c0.slice(0).add(&offset), &c1.slice(0))
}

#[inline(never)]
pub fn reduced_square<C: BnField>(a: &Fp2<Fp<C>>) -> Fp2<Fp<C>> {
    if C::MINUS_BETA != 1 {
        return reduced_product(a, a);
    }
    with_multiplier!(K => {
        let (c0, c1) = factor(a);
        let (sum, difference, double) = (c0.add(c1), c0.add(&C::MODULUS).sub(c1), c0.add(c0));
        reduce_below_pr(&K::multiply(&sum, &difference), &K::multiply(&double, c1))
    })
}

#[inline(always)]
fn reduce_below_pr<C: BnField>(c0: &Limbs<8>, c1: &Limbs<8>) -> Fp2<Fp<C>> {
    with_multiplier!(K => {
        let low = K::divide_two(c0.slice(0), c1.slice(0), Fp::<C>::MONTGOMERY);
        Fp2 {
            c0: Fp::from_below_2p(&low.0.add(&c0.slice(4))),
            c1: Fp::from_below_2p(&low.1.add(&c1.slice(4))),
        }
    })
}
