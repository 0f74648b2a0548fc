//! A prime field of up to 256 bits, in Montgomery form with R = 2²⁵⁶.

use std::{array, marker::PhantomData};

use crypto_bigint::{Odd, U256};

use super::{
    Field,
    lazy::Eager,
    limbs::{Limbs, WordField},
    operators,
};
use crate::{
    kernels::{
        gather::one_lane,
        words::{
            dispatch::with_multiplier,
            montgomery::{Modulus, Montgomery},
        },
    },
    secret::Mask,
    tower::{Coordinate, Twist, square_root},
};

/// What defines such a field, and the tower over it.
pub trait Tower256: Copy + Send + Sync + 'static {
    /// p, which has from 250 to 256 bits.
    const MODULUS: Limbs<4>;
    /// -u², at most 5.
    const MINUS_BETA: u64;
    /// ξ - u, at most 9.
    const XI_0: u64;
    const TWIST: Twist;
}

#[derive(Clone, Copy)]
pub struct Fp256<C>(pub Limbs<4>, PhantomData<C>);

operators!(impl [C: Tower256] Fp256<C> {
    Add::add = Self::sum;
    Sub::sub = |a, b| Self::difference(&a.0, &b.0);
    Mul::mul = Self::product;
});

impl<C: Tower256> Fp256<C> {
    pub const MONTGOMERY: &'static Modulus = &Modulus::new(C::MODULUS);
    /// Whether a sum of four elements fits the words.
    pub const HAS_SPARE_BITS: bool = C::MODULUS.0[3].leading_zeros() >= 2;

    #[inline(never)]
    fn sum(&self, other: &Self) -> Self {
        Self::from_sum(&self.0, &other.0)
    }

    /// A sum that is good only as a factor.
    #[inline(always)]
    pub fn loose_sum(a: &Limbs<4>, b: &Limbs<4>) -> Limbs<4> {
        if Self::HAS_SPARE_BITS { a.add(b) } else { Self::from_sum(a, b).0 }
    }

    /// For a + b below 2p.
    #[inline(always)]
    pub fn from_sum(a: &Limbs<4>, b: &Limbs<4>) -> Self {
        Self::from_below_2p(&a.slice(0).add(&b.slice(0)))
    }

    /// For a - b from -p up to p, exclusive.
    #[inline(always)]
    pub fn difference(a: &Limbs<4>, b: &Limbs<4>) -> Self {
        let (difference, negative) = a.borrowing_sub(b);
        Self(difference.add(&Limbs::select(negative, &C::MODULUS, &Limbs::ZERO)), PhantomData)
    }

    #[inline(always)]
    fn from_below_2p(number: &Limbs<5>) -> Self {
        if Self::HAS_SPARE_BITS {
            return Self::difference(&number.slice(0), &C::MODULUS);
        }
        let (reduced, was_smaller) = number.borrowing_sub(&C::MODULUS.slice(0));
        Self(Limbs::select(was_smaller, &number.slice(0), &reduced.slice(0)), PhantomData)
    }

    /// Reduces a signed number smaller than 512p, by a quotient that is at most 1 too small.
    #[inline(always)]
    pub fn from_signed(number: &Limbs<5>) -> Self {
        const {
            assert!(C::MODULUS.0[3].leading_zeros() <= 6);
            // The tower's largest value grows with ξ and with p/R, and must stay below 512p.
            assert!(C::XI_0 + C::MINUS_BETA <= if Self::HAS_SPARE_BITS { 10 } else { 3 });
        }
        let positive = number.add(&const { C::MODULUS.product(&Limbs([512])) });
        let top = positive.0[4] << 32 | positive.0[3] >> 32;
        let reciprocal = const { (1 << 96) / (C::MODULUS.0[3] as u128 + 1) };
        let quotient = ((u128::from(top) * reciprocal) >> 64) as u64;
        Self::from_below_2p(&positive.sub(&C::MODULUS.product(&Limbs([quotient]))))
    }

    #[inline(never)]
    fn product(&self, other: &Self) -> Self {
        with_multiplier!(K => {
            let wide = K::multiply(&self.0, &other.0);
            Self::from_sum(&K::divide(wide.slice(0), Self::MONTGOMERY), &wide.slice(4))
        })
    }

    fn to_number(self) -> Limbs<4> {
        (self * Self(Limbs([1, 0, 0, 0]), PhantomData)).0
    }

    pub fn from_number(number: Limbs<4>) -> Self {
        Self(number, PhantomData) * Self(const { C::MODULUS.reduce_power_of_two(512) }, PhantomData)
    }
}

one_lane!([C: Tower256] Fp256<C>);

impl<C: Tower256> WordField for Fp256<C> {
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

impl<C: Tower256> Field for Fp256<C> {
    const ZERO: Self = Self(Limbs::ZERO, PhantomData);
    const ONE: Self = Self(C::MODULUS.reduce_power_of_two(256), PhantomData);
    const BYTES: usize = 32;

    #[inline(always)]
    fn square(&self) -> Self {
        self.product(self)
    }

    fn invert(&self) -> Self {
        let big =
            |number: Limbs<4>| U256::from_le_slice(number.0.map(u64::to_le_bytes).as_flattened());
        let modulus = Odd::new(big(C::MODULUS)).expect("p is odd");
        let inverse = big(self.to_number()).invert_odd_mod(&modulus).unwrap_or(U256::ZERO);
        let bytes: [u8; 32] = inverse.to_le_bytes().into();
        let (words, _) = bytes.as_chunks();
        Self::from_number(Limbs(array::from_fn(|i| u64::from_le_bytes(words[i]))))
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

impl<C: Tower256> Coordinate for Fp256<C> {
    const DEGREE: usize = 1;
    type Lazy = Eager;

    fn sqrt(&self) -> Self {
        square_root::in_fp(self)
    }

    /// The double of a larger element wraps around the odd modulus.
    fn is_larger(&self) -> Mask {
        Mask::from_bit(self.double().to_number().0[0] & 1)
    }
}
