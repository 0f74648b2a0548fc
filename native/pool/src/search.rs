//! The test of public-key keyword search: does a pairing hash to an entry's tag?

use pairingd_batch::{Answer, ItemError, Outcome};
use pairingd_encoding::Code;
use sha2::{Digest, Sha256};
use sha3::Sha3_256;
use subtle::ConstantTimeEq;

/// A hash that has absorbed the prefix, so that a long prefix is hashed only once.
#[derive(Clone)]
pub enum TagHash {
    /// SHA-256.
    Sha256(Sha256),
    /// SHA3-256.
    Sha3(Box<Sha3_256>),
}

impl TagHash {
    /// The length of both digests.
    pub const BYTES: usize = 32;

    /// SHA-256 over `prefix` and then the value.
    pub fn sha256(prefix: &[u8]) -> Self {
        Self::Sha256(Sha256::new_with_prefix(prefix))
    }

    /// SHA3-256 over `prefix` and then the value.
    pub fn sha3_256(prefix: &[u8]) -> Self {
        Self::Sha3(Box::new(Sha3_256::new_with_prefix(prefix)))
    }

    /// Whether `tag` starts the digest of `value`, without a branch on either.
    pub fn matches(&self, value: &[u8], tag: &[u8]) -> subtle::Choice {
        let digest: [u8; Self::BYTES] = match self {
            Self::Sha256(hash) => hash.clone().chain_update(value).finalize().into(),
            Self::Sha3(hash) => Sha3_256::clone(hash).chain_update(value).finalize().into(),
        };
        digest[..tag.len().min(Self::BYTES)].ct_eq(tag)
    }
}

/// The tags of a search's entries, and how they were made.
pub struct Search {
    /// The hash and its prefix.
    pub hash: TagHash,
    /// Each entry's tag, or what is wrong with it.
    pub tags: Vec<Result<Vec<u8>, String>>,
}

impl Search {
    /// Turns an entry's pairing into a verdict, so that the value goes no further than the worker.
    pub(crate) fn judge(&self, entry: usize, answer: Answer) -> Outcome {
        match (&self.tags[entry], answer) {
            (Ok(tag), Answer::Value(value)) => {
                Ok(Answer::Verdict(self.hash.matches(&value, tag).into()))
            }
            (Ok(_), _) => unreachable!("an entry is one pair, whose value was asked for"),
            (Err(cause), _) => Err(ItemError {
                code: Code::BadEncoding,
                pair: 0,
                group: None,
                cause: format!("tag {cause}"),
            }),
        }
    }
}
