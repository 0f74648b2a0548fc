//! Numbers modulo a curve's order r, in constant time. Their bytes are big-endian.

use std::{fmt, marker::PhantomData};

use crypto_bigint::{NonZero, U256};
use pairingd_arithmetic::{
    multiples::{Multiplier, Multiply},
    pairing::PairingCurve,
    scalar,
};
use zeroize::Zeroizing;

use crate::Secret;

/// A number below the order of the prime curve `S`. It is wiped when dropped, and never printed.
pub struct Scalar<S>(Zeroizing<U256>, PhantomData<fn() -> S>);

impl<S: PairingCurve> Scalar<S> {
    fn new(number: U256) -> Self {
        Self(Zeroizing::new(number), PhantomData)
    }

    fn order() -> NonZero<U256> {
        NonZero::<U256>::new_unwrap(U256::from_be_slice(&S::order().to_bytes_be()))
    }

    /// Uniform from 1 to r - 1.
    pub fn random() -> Self {
        Self::from_wide(Secret::random().expose())
    }

    /// The number modulo r - 1, plus 1. It is never zero, and as good as uniform if the bytes are.
    pub fn from_wide(bytes: &[u8; 64]) -> Self {
        let (high, low) = (U256::from_be_slice(&bytes[..32]), U256::from_be_slice(&bytes[32..]));
        let modulus = NonZero::<U256>::new_unwrap(Self::order().wrapping_sub(&U256::ONE));
        // The time varies only with the modulus.
        Self::new(U256::rem_wide_vartime((low, high), &modulus).wrapping_add(&U256::ONE))
    }

    /// `None` unless these are 32 bytes, of a number from 1 to r - 1.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let scalar = (bytes.len() == 32).then(|| Self::new(U256::from_be_slice(bytes)))?;
        let below = scalar::is_below(bytes, &Self::order().to_be_bytes()).reveal();
        (below && !scalar.is_zero()).then_some(scalar)
    }

    /// What [`from_bytes`](Self::from_bytes) reads.
    pub fn to_bytes(&self) -> Secret<32> {
        Secret::from_slice(&self.0.to_be_bytes()).expect("256 bits")
    }

    /// Whether it is 0, which this makes public.
    pub fn is_zero(&self) -> bool {
        self.to_bytes() == Secret::new([0; 32])
    }

    /// The sum.
    #[must_use]
    pub fn add(&self, other: &Self) -> Self {
        Self::new(self.0.add_mod(&other.0, &Self::order()))
    }

    /// The difference.
    #[must_use]
    pub fn sub(&self, other: &Self) -> Self {
        Self::new(self.0.sub_mod(&other.0, &Self::order()))
    }

    /// The product.
    #[must_use]
    pub fn mul(&self, other: &Self) -> Self {
        Self::new(self.0.mul_mod(&other.0, &Self::order()))
    }

    /// The inverse, or `None` for 0.
    pub fn invert(&self) -> Option<Self> {
        let inverse = scalar::invert(self.to_bytes().expose(), &Self::order().to_be_bytes())?;
        Some(Self::new(U256::from_be_slice(&Zeroizing::new(inverse))))
    }

    /// The form in which it multiplies the points of `P`.
    pub fn multiplier<P: Multiply>(&self) -> Multiplier {
        P::multiplier(self.to_bytes().expose())
    }
}

impl<S: PairingCurve> From<u64> for Scalar<S> {
    fn from(number: u64) -> Self {
        Self::new(U256::from_u64(number))
    }
}

impl<S> Clone for Scalar<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<S> fmt::Debug for Scalar<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scalar").finish_non_exhaustive()
    }
}
