//! The key that a login commits to, and that an authority's answers are encrypted to.
//!
//! It is one of age's hybrid keys. A server that replays the login gets what only the user opens.

use std::{fmt, str::FromStr};

use age::{pq, secrecy::ExposeSecret};
use zeroize::Zeroizing;

use crate::Tag;

const NONCE: Tag = Tag("pairingd/login/v1/nonce");
/// How a nonce that commits to a key begins.
pub const NONCE_PREFIX: &str = "pairingd1-";

/// The user's half.
pub struct OneTimeKey(pq::Identity);

impl OneTimeKey {
    /// A fresh key.
    pub fn generate() -> Self {
        Self(pq::Identity::generate())
    }

    /// The half that is sent.
    pub fn public_key(&self) -> OneTimePublicKey {
        OneTimePublicKey(self.0.to_public())
    }

    /// What [`OneTimePublicKey::encrypt`] was given, if this is what it gave.
    pub fn decrypt(&self, encrypted: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        // age's parser takes time in the square of a header's lines. An honest one has few.
        let end = encrypted.windows(4).take(4096).position(|bytes| bytes == b"\n---");
        end.and_then(|_| age::decrypt(&self.0, encrypted).ok()).map(Zeroizing::new)
    }

    /// What [`FromStr`] reads.
    pub fn to_text(&self) -> Zeroizing<String> {
        Zeroizing::new(self.0.to_string().expose_secret().into())
    }
}

impl FromStr for OneTimeKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self).map_err(|_| "this is not a one-time key")
    }
}

/// The servers' half.
pub struct OneTimePublicKey(pq::Recipient);

impl OneTimePublicKey {
    /// The OpenID Connect nonce that ties a token to this key, at the authority with this
    /// fingerprint.
    pub fn nonce(&self, authority: &[u8]) -> String {
        let hash = NONCE.hash(&[authority, self.to_string().as_bytes()]);
        NONCE_PREFIX.to_owned() + &hex::encode(hash.expose())
    }

    /// An age file.
    pub fn encrypt(&self, secret: &[u8]) -> Vec<u8> {
        age::encrypt(&self.0, secret).expect("one valid recipient")
    }
}

impl FromStr for OneTimePublicKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self).map_err(|_| "the one-time key is not an age1pq1 recipient")
    }
}

impl fmt::Display for OneTimePublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
