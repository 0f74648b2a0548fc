//! Hashes that cannot be mistaken for one another.
//!
//! What is hashed is the tag and then each part, every one after its length in eight big-endian
//! bytes.

use hmac::{Hmac, KeyInit, Mac};
use pairingd_arithmetic::{
    hash::{Dst, HashToCurve},
    pairing::{Checked, PairingCurve},
};
use sha2::{Digest, Sha256, Sha512};

use crate::{Scalar, Secret, bls};

/// The name of one use of a hash, with its version, such as `pairingd/ibe/v1/mask`.
#[derive(Clone, Copy)]
pub struct Tag(pub &'static str);

impl Tag {
    fn frame(self, parts: &[&[u8]], mut write: impl FnMut(&[u8])) {
        for part in [self.0.as_bytes()].iter().chain(parts) {
            write(&(part.len() as u64).to_be_bytes());
            write(part);
        }
    }

    /// The bytes that the hashes below take in.
    pub fn join(self, parts: &[&[u8]]) -> Vec<u8> {
        let mut joined = Vec::new();
        self.frame(parts, |bytes| joined.extend_from_slice(bytes));
        joined
    }

    /// SHA-256.
    pub fn hash(self, parts: &[&[u8]]) -> Secret<32> {
        let mut hash = Sha256::new();
        self.frame(parts, |bytes| hash.update(bytes));
        Secret::new(hash.finalize().into())
    }

    /// HMAC-SHA-256.
    pub fn mac(self, key: &Secret<32>, parts: &[&[u8]]) -> Secret<32> {
        let mut mac = Hmac::<Sha256>::new_from_slice(key.expose()).expect("any length will do");
        self.frame(parts, |bytes| mac.update(bytes));
        Secret::new(mac.finalize().into_bytes().into())
    }

    /// SHA-512, through [`Scalar::from_wide`].
    pub fn scalar<S: PairingCurve>(self, parts: &[&[u8]]) -> Scalar<S> {
        let mut hash = Sha512::new();
        self.frame(parts, |bytes| hash.update(bytes));
        Scalar::from_wide(Secret::new(hash.finalize().into()).expose())
    }

    /// RFC 9380's `BLS12381G2_XMD:SHA-256_SSWU_RO_` on each whole message, with the tag as its DST.
    pub fn hash_to_g2(self, messages: &[&[u8]]) -> Vec<Checked<bls::G2>> {
        let dst = Dst::new(self.0.as_bytes()).expect("no tag is empty");
        let finite = |point: Option<_>| point.expect("nobody can find a preimage of infinity");
        bls::G2::hash(messages, &dst).into_iter().map(finite).map(Checked::assume).collect()
    }
}
