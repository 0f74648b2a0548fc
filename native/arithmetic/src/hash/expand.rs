//! From a message to field elements (RFC 9380, section 5), with `expand_message_xmd` on SHA-256.

use sha2::{Digest, Sha256};

use crate::field::Field;

/// The bytes that make one coefficient, so that it is uniform to 2⁻¹²⁸.
const UNIFORM_BYTES: usize = 64;
const DIGEST_BYTES: usize = 32;
const BLOCK_BYTES: usize = 64;

/// A domain separation tag, followed by its length.
#[derive(Clone)]
pub struct Dst(Vec<u8>);

impl Dst {
    /// `None` for the empty tag, which the RFC forbids. One of over 255 bytes is hashed.
    pub fn new(tag: &[u8]) -> Option<Self> {
        let mut tag = match tag.len() {
            0 => return None,
            1..256 => tag.to_vec(),
            _ => Sha256::new_with_prefix("H2C-OVERSIZE-DST-").chain_update(tag).finalize().to_vec(),
        };
        tag.push(tag.len() as u8);
        Some(Self(tag))
    }

    /// The tag as it is hashed, without its length.
    pub(super) fn tag(&self) -> &[u8] {
        &self.0[..self.0.len() - 1]
    }

    /// `N` elements of the prime field, in the order of `hash_to_field`.
    pub(super) fn hash_to_field<F: Field, const N: usize>(&self, message: &[u8]) -> [F; N] {
        let finish = |hash: Sha256, index: u8| -> [u8; DIGEST_BYTES] {
            hash.chain_update([index]).chain_update(&self.0).finalize().into()
        };
        let length = ((N * UNIFORM_BYTES) as u16).to_be_bytes();
        let start = Sha256::new_with_prefix([0; BLOCK_BYTES]).chain_update(message);
        let seed = finish(start.chain_update(length), 0);
        let (mut block, mut index) = ([0; DIGEST_BYTES], 0);
        let mut next = || {
            let mixed: [u8; DIGEST_BYTES] = std::array::from_fn(|i| seed[i] ^ block[i]);
            index += 1;
            block = finish(Sha256::new_with_prefix(mixed), index);
            number::<F>(&block)
        };
        let shift = number::<F>(&[0xff; DIGEST_BYTES]) + F::ONE;
        std::array::from_fn(|_| next() * shift + next())
    }
}

fn number<F: Field>(digest: &[u8; DIGEST_BYTES]) -> F {
    const { assert!(DIGEST_BYTES < F::BYTES && F::BYTES <= UNIFORM_BYTES) };
    let mut padded = [0; UNIFORM_BYTES];
    padded[UNIFORM_BYTES - DIGEST_BYTES..].copy_from_slice(digest);
    F::read(&padded[UNIFORM_BYTES - F::BYTES..]).expect("the modulus is longer than a digest")
}
