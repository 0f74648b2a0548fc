//! SM9's signatures, key encapsulation and encryption, by GM/T 0044-2016, with GmSSL's files.
//!
//! Each operation takes a batch, whose items share the lanes and the tables of their key.

mod asn1;
mod ciphertext;
mod encryption;
#[cfg(test)]
mod examples;
mod hashes;
mod key_files;
mod keys;
mod passwords;
mod signatures;

use std::fmt;

pub use ciphertext::CiphertextForm;
pub use encryption::{Decryption, Encapsulation};
pub use key_files::{AnyKey, KeyFile, Labels};
pub use keys::{Encrypting, MasterKey, PublicKey, Purpose, Signing, UserKey};
use pairingd_arithmetic::{
    Pairing,
    pairing::{self, Checked, PairingCurve},
    prime::{self, Affine, Ate},
};
use pairingd_encoding::{GtCodec, GtFormat};
pub use signatures::{Signature, SignedMessage, pairing_points};
use zeroize::Zeroizing;

/// The pairing.
pub type Sm9 = Ate<prime::Sm9>;
/// A point of its first group.
pub type G1 = Affine<prime::G1<prime::Sm9>>;
/// A point of its second group.
pub type G2 = Affine<prime::G2<prime::Sm9>>;
/// A number modulo its order N.
pub type Scalar = crate::Scalar<Sm9>;
/// Bytes that are wiped when dropped.
pub type SecretBytes = Zeroizing<Vec<u8>>;

type Gt = pairing::Gt<<Sm9 as PairingCurve>::Target>;
type Lines = <Sm9 as PairingCurve>::Prepared;

/// Enough items to share their inversions. It bounds the memory of their values.
const BLOCK: usize = 256;

/// Why an operation is refused. No message holds a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// A key cannot be read, or is not the one that was meant.
    BadKey(String),
    /// A key is under a password, and none was given.
    PasswordNeeded,
    /// The password does not open the key.
    WrongPassword,
    /// An identity, a message or a length is out of bounds.
    BadArgument(&'static str),
    /// Whatever is wrong with a ciphertext.
    Undecryptable,
}

impl Error {
    fn bad_key(cause: impl Into<String>) -> Self {
        Self::BadKey(cause.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BadKey(cause) => cause,
            Self::PasswordNeeded => "the key is under a password",
            Self::WrongPassword => "the password is wrong, or the key is damaged",
            Self::BadArgument(cause) => cause,
            Self::Undecryptable => "the ciphertext is damaged, or is not for this key",
        })
    }
}

impl std::error::Error for Error {}

fn lines(point: &Checked<G2>) -> Lines {
    Sm9::prepare(&[*point.point()]).remove(0).expect("order N")
}

/// The value of each product of pairings.
fn pair(products: &[pairing::Factors<'_, Sm9>]) -> Vec<Gt> {
    Sm9::final_exponentiations(&Sm9::miller_loops(products))
}

/// Each value's 384 bytes, which are what is hashed, and what the service answers with.
fn value_bytes(values: &[Gt]) -> impl Iterator<Item = SecretBytes> + use<> {
    Sm9::encode_gt(values, Pairing::OptimalAte, GtFormat::Standard).into_iter().map(Zeroizing::new)
}
