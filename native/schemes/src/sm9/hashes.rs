//! The key derivation function, and the two hashes to a scalar.

use sm3::{Digest, Sm3};
use zeroize::Zeroizing;

use super::{Scalar, SecretBytes};

/// The standard takes 8⌈5 log₂ N / 32⌉ bits of a hash before it reduces them.
const HASHED_SCALAR_BYTES: usize = 40;

/// The first `length` bytes of SM3(Z ‖ 1), SM3(Z ‖ 2), …, where Z joins the parts.
pub fn kdf(parts: &[&[u8]], length: usize) -> SecretBytes {
    let start = parts.iter().fold(Sm3::new(), Digest::chain_update);
    let mut key = Zeroizing::new(vec![0; length]);
    for (block, counter) in key.chunks_mut(Sm3::output_size()).zip(1u32..) {
        let digest = start.clone().chain_update(counter.to_be_bytes()).finalize();
        block.copy_from_slice(&digest[..block.len()]);
    }
    key
}

/// H1, of an identity and the byte that names its key's purpose.
pub fn h1(identity: &[u8], hid: u8) -> Scalar {
    to_scalar(&[&[1], identity, &[hid]])
}

/// H2, of a message and a value of the pairing.
pub fn h2(message: &[u8], value: &[u8]) -> Scalar {
    to_scalar(&[&[2], message, value])
}

fn to_scalar(parts: &[&[u8]]) -> Scalar {
    let mut wide = [0; 64];
    wide[64 - HASHED_SCALAR_BYTES..].copy_from_slice(&kdf(parts, HASHED_SCALAR_BYTES));
    Scalar::from_wide(&wide)
}
