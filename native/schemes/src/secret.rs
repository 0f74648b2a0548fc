//! Keys of a fixed length.

use std::fmt;

use pairingd_arithmetic::secret::Mask;
use zeroize::Zeroizing;

use crate::random;

/// Bytes that are wiped when dropped, compared in constant time, and never printed.
#[derive(Clone)]
pub struct Secret<const N: usize>(Zeroizing<[u8; N]>);

impl<const N: usize> Secret<N> {
    /// Takes the bytes over.
    pub fn new(bytes: [u8; N]) -> Self {
        Self(Zeroizing::new(bytes))
    }

    /// `None` unless there are `N` bytes.
    pub fn from_slice(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self::new)
    }

    /// Uniform bytes.
    pub fn random() -> Self {
        let mut secret = Self::new([0; N]);
        random::fill(&mut *secret.0);
        secret
    }

    /// The bytes.
    pub fn expose(&self) -> &[u8; N] {
        &self.0
    }

    /// `bytes`, masked or unmasked by the first `M` bytes of this secret.
    pub fn xor<const M: usize>(&self, bytes: &[u8; M]) -> [u8; M] {
        const { assert!(M <= N) };
        std::array::from_fn(|i| self.0[i] ^ bytes[i])
    }
}

impl<const N: usize> PartialEq for Secret<N> {
    fn eq(&self, other: &Self) -> bool {
        Mask::all_zero(&*Zeroizing::new(self.xor(other.expose()))).reveal()
    }
}

impl<const N: usize> Eq for Secret<N> {}

impl<const N: usize> fmt::Debug for Secret<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secret").finish_non_exhaustive()
    }
}
