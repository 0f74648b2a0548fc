//! A wrapped file key as an age header holds it, and the hashes that make it.

use age_core::format::{FILE_KEY_BYTES, Stanza};

use super::{
    error::{Error, Kind},
    public_key::{Epoch, Fingerprint},
};
use crate::{Secret, Tag, bls::Scalar};

const STANZA_TYPE: &str = "pairingd/ibe/v1";
const SCALAR: Tag = Tag("pairingd/ibe/v1/scalar");
const SEED_MASK: Tag = Tag("pairingd/ibe/v1/seed-mask");
const KEY_MASK: Tag = Tag("pairingd/ibe/v1/key-mask");

/// A file key, wrapped for one name, which it does not show.
#[derive(Clone, Debug)]
pub struct WrappedKey {
    /// The authority whose key opens it.
    pub authority: Fingerprint,
    /// The epoch of that key.
    pub epoch: Epoch,
    /// U = rG, compressed.
    pub(super) u: [u8; 48],
    pub(super) masked_seed: [u8; 32],
    pub(super) masked_key: [u8; FILE_KEY_BYTES],
}

impl WrappedKey {
    /// Those of a header's stanzas that are of our type.
    ///
    /// # Errors
    /// If one of them is not as [`to_stanza`](Self::to_stanza) would write it.
    pub fn among(stanzas: impl Iterator<Item = Stanza>) -> Result<Vec<Self>, Error> {
        let ours = stanzas.filter(|stanza| stanza.tag == STANZA_TYPE);
        ours.map(|stanza| Self::from_stanza(&stanza).ok_or_else(damaged_header)).collect()
    }

    fn from_stanza(stanza: &Stanza) -> Option<Self> {
        let [authority, epoch] = &stanza.args[..] else { return None };
        let (u, rest) = stanza.body.split_first_chunk()?;
        let (masked_seed, masked_key) = rest.split_first_chunk()?;
        let wrapped = Self {
            authority: Fingerprint(hex::FromHex::from_hex(authority).ok()?),
            epoch: epoch.parse().ok()?,
            u: *u,
            masked_seed: *masked_seed,
            masked_key: masked_key.try_into().ok()?,
        };
        (wrapped.to_stanza() == *stanza).then_some(wrapped)
    }

    /// Its stanza.
    pub fn to_stanza(&self) -> Stanza {
        Stanza {
            tag: STANZA_TYPE.into(),
            args: vec![self.authority.to_string(), self.epoch.to_string()],
            body: [&self.u[..], &self.masked_seed, &self.masked_key].concat(),
        }
    }
}

pub(super) fn damaged_header() -> Error {
    Kind::Damaged.because("the file's header is damaged")
}

/// r, which the recipient derives again to see that nothing was altered.
pub(super) fn scalar(seed: &Secret<32>, file_key: &[u8; FILE_KEY_BYTES], id: &[u8]) -> Scalar {
    SCALAR.scalar(&[seed.expose(), file_key, id])
}

/// What hides the seed σ. `value` is the bytes of e(U, D).
pub(super) fn seed_mask(value: &[u8], u: &[u8; 48], id: &[u8]) -> Secret<32> {
    SEED_MASK.hash(&[value, u, id])
}

/// What hides the file key.
pub(super) fn key_mask(seed: &Secret<32>) -> Secret<32> {
    KEY_MASK.hash(&[seed.expose()])
}
