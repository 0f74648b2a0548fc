//! Tags, as public-key keyword search uses them: the first bytes of the hash of a pairing.

use sha2::{Digest, Sha256};
use sha3::Sha3_256;
use subtle::ConstantTimeEq;

/// A hash that has absorbed the prefix, so that a long prefix is hashed only once.
#[derive(Clone)]
pub enum TagHash {
    /// SHA-256, with the prefix itself for a card that hashes.
    Sha256(Sha256, Vec<u8>),
    /// SHA3-256.
    Sha3(Box<Sha3_256>),
}

impl TagHash {
    /// The length of both digests.
    pub const BYTES: usize = 32;

    /// SHA-256 over `prefix` and then the value.
    pub fn sha256(prefix: &[u8]) -> Self {
        Self::Sha256(Sha256::new_with_prefix(prefix), prefix.to_vec())
    }

    /// SHA3-256 over `prefix` and then the value.
    pub fn sha3_256(prefix: &[u8]) -> Self {
        Self::Sha3(Box::new(Sha3_256::new_with_prefix(prefix)))
    }

    /// The whole digest of `value`.
    pub fn digest(&self, value: &[u8]) -> [u8; Self::BYTES] {
        match self {
            Self::Sha256(hash, _) => hash.clone().chain_update(value).finalize().into(),
            Self::Sha3(hash) => Sha3_256::clone(hash).chain_update(value).finalize().into(),
        }
    }
}

/// Whether `tag` starts `digest`, without a branch on either.
pub fn tag_matches(digest: &[u8; TagHash::BYTES], tag: &[u8]) -> subtle::Choice {
    digest[..tag.len().min(TagHash::BYTES)].ct_eq(tag)
}

/// The tags of a search's entries, and how they were made.
pub struct Search {
    /// The hash and its prefix.
    pub hash: TagHash,
    /// Each entry's tag, or what is wrong with it.
    pub tags: Vec<Result<Vec<u8>, String>>,
}
