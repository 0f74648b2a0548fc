//! Identity-based encryption: Boneh and Franklin's FullIdent around the file key of an age file.
//!
//! docs/internals/encryption-formats.md is the specification.

mod authority;
mod decrypt;
mod encrypt;
mod error;
mod issuing;
mod name;
mod private_key;
mod public_key;
mod share;
mod stanza;
mod tables;
mod text;
mod trimmed;
mod unwrap;
mod wrap;

pub use age_core::format::Stanza;
pub use authority::{Authority, Server};
pub use decrypt::{EncryptedFile, decrypt_all};
pub use encrypt::{MAX_RECIPIENTS, encrypt, encrypt_all};
pub use error::{Error, Kind};
pub use issuing::{Answer, Combined, answer, combine, issue_all};
pub use name::Name;
pub use private_key::PrivateKey;
pub use public_key::{Epoch, Fingerprint, PublicKey};
pub use share::Share;
pub use stanza::WrappedKey;
pub use unwrap::{Pair, pair_locally, unwrap_all};
pub use wrap::Sender;
