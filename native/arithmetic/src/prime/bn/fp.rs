//! The base field of a BN curve, in Montgomery form with R = 2²⁵⁶.

use std::marker::PhantomData;

use super::{
    BnField,
    dispatch::with_multiplier,
    montgomery::{Modulus, Multiplier},
};
use crate::{
    field::{Field, operators},
    prime::{
        gather::one_lane,
        lazy::Eager,
        limbs::{Limbs, WordField},
        tower::Coordinate,
    },
    secret::Mask,
};

#[derive(Clone, Copy)]
pub struct Fp<C>(pub Limbs<4>, PhantomData<C>);

operators!(impl [C: BnField] Fp<C> {
    Add::add = Self::sum;
    Sub::sub = |a, b| Self::difference(&a.0, &b.0);
    Mul::mul = Self::product;
});

impl<C: BnField> Fp<C> {
    pub const MONTGOMERY: &'static Modulus = &Modulus::new(C::MODULUS);

    #[inline(never)]
    fn sum(&self, other: &Self) -> Self {
        Self::from_below_2p(&self.0.add(&other.0))
    }

    /// For a - b from -p up to p, exclusive.
    #[inline(always)]
    pub fn difference(a: &Limbs<4>, b: &Limbs<4>) -> Self {
        let (difference, negative) = a.borrowing_sub(b);
        Self(difference.add(&Limbs::select(negative, &C::MODULUS, &Limbs::ZERO)), PhantomData)
    }

    #[inline(always)]
    pub fn from_below_2p(number: &Limbs<4>) -> Self {
        Self::difference(number, &C::MODULUS)
    }

    /// Reduces a signed number smaller than 512p, by a quotient that is at most 1 too small.
    #[inline(always)]
    pub fn from_signed(number: &Limbs<5>) -> Self {
        let positive = number.add(&const { C::MODULUS.product(&Limbs([512])) });
        let top = positive.0[4] << 32 | positive.0[3] >> 32;
        let reciprocal = const { (1 << 96) / (C::MODULUS.0[3] as u128 + 1) };
        let quotient = ((u128::from(top) * reciprocal) >> 64) as u64;
        Self::from_below_2p(&positive.slice(0).sub(&C::MODULUS.product(&Limbs([quotient]))))
    }

    #[inline(never)]
    fn product(&self, other: &Self) -> Self {
        with_multiplier!(K => {
            let wide = K::multiply(&self.0, &other.0);
            Self::from_below_2p(&K::divide(wide.slice(0), Self::MONTGOMERY).add(&wide.slice(4)))
        })
    }

    fn to_number(self) -> Limbs<4> {
        (self * Self(Limbs([1, 0, 0, 0]), PhantomData)).0
    }

    pub fn from_number(number: Limbs<4>) -> Self {
        Self(number, PhantomData) * Self(const { C::MODULUS.reduce_power_of_two(512) }, PhantomData)
    }

    /// u², which has no square root.
    pub fn beta() -> Self {
        Self::from_number(Limbs([C::MINUS_BETA, 0, 0, 0])).neg()
    }
}

one_lane!([C: BnField] Fp<C>);

impl<C: BnField> WordField for Fp<C> {
    const WORDS: usize = 4;
    const MODULUS: Limbs<6> = C::MODULUS.product(&Limbs([1]));
    const MINUS_BETA: u64 = C::MINUS_BETA;
    const XI_0: u64 = C::XI_0;

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0.0
    }

    fn from_words(below_2p: &Limbs<6>) -> Self {
        Self::from_below_2p(&below_2p.slice(0))
    }
}

impl<C: BnField> Field for Fp<C> {
    const ZERO: Self = Self(Limbs::ZERO, PhantomData);
    const ONE: Self = Self(C::MODULUS.reduce_power_of_two(256), PhantomData);
    const BYTES: usize = 32;

    #[inline(always)]
    fn square(&self) -> Self {
        self.product(self)
    }

    fn invert(&self) -> Self {
        self.pow(&(C::MODULUS.to_biguint() - 2u8))
    }

    #[inline]
    fn is_zero(&self) -> Mask {
        self.0.is_zero()
    }

    #[inline]
    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self(Limbs::select(mask, &if_true.0, &if_false.0), PhantomData)
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        Limbs::read_below(bytes, &C::MODULUS).map(Self::from_number)
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.to_number().write(out);
    }
}

impl<C: BnField> Coordinate for Fp<C> {
    const DEGREE: usize = 1;
    type Lazy = Eager;

    /// Tonelli and Shanks, in constant time. Where p is 3 modulo 4, it is the one power.
    fn sqrt(&self) -> Self {
        let twos = (C::MODULUS.0[0] - 1).trailing_zeros();
        let odd_part = C::MODULUS.to_biguint() >> twos;
        let half_power = self.pow(&(&odd_part >> 1));
        let mut root = half_power * *self;
        if twos > 1 {
            // root² = self·error, and each round halves the bound on the error's order.
            let (mut error, mut unit) = (root * half_power, Self::beta().pow(&odd_part));
            for round in (0..twos - 1).rev() {
                let settled = (0..round).fold(error, |power, _| power.square()).equals(&Self::ONE);
                root = Self::select(settled, &root, &(root * unit));
                unit = unit.square();
                error = Self::select(settled, &error, &(error * unit));
            }
        }
        root
    }

    /// The double of a larger element wraps around the odd modulus.
    fn is_larger(&self) -> Mask {
        Mask::from_bit(self.double().to_number().0[0] & 1)
    }
}
