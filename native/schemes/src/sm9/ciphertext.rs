//! A ciphertext's bytes, and the symmetric half of encrypting and decrypting (GM/T 0044.4).

use ecb::cipher::{BlockModeDecrypt, KeyInit, block_padding::Pkcs7};
use hmac::{Hmac, Mac};
use pairingd_arithmetic::pairing::Checked;
use sm3::{Digest, Sm3};
use sm4::Sm4;
use zeroize::Zeroizing;

use super::{
    G1, SecretBytes,
    asn1::{self, Field},
};
use crate::{Secret, points};

/// The bytes of C3, and of its key K2.
pub const MAC_BYTES: usize = 32;
/// The bytes of SM4's key, and of its block.
const SM4_BYTES: usize = 16;
/// A block of noise ends in so much valid padding once in 2³² times.
const TELLING_PADDING: usize = 4;

const XOR: &[u8] = &[0];
const SM4_ECB: &[u8] = &[1];

/// How a ciphertext is written. Each masks the message with the key stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CiphertextForm {
    /// The standard's DER.
    Der,
    /// GmSSL 3's: the same, but C3 is an HMAC.
    Gmssl,
    /// C1 ‖ C3 ‖ C2, where C1 has its first byte.
    Bare,
}

impl CiphertextForm {
    /// `key` is K1, as long as the message, and then K2. `None` asks for another key: with this one,
    /// a change of the DER's type would give a ciphertext that SM4 opens.
    pub(super) fn seal(self, c1: &[u8], key: &[u8], message: &[u8]) -> Option<Vec<u8>> {
        let (k1, k2) = key.split_at(message.len());
        let c2 = xor(message, k1);
        if c2.len() == SM4_BYTES && sm4_decrypt(k1, &c2).is_some() {
            return None;
        }
        let c3 = if self == Self::Gmssl { gmssl_mac(k2, &c2) } else { standard_mac(k2, &c2) };
        if self == Self::Bare {
            return Some([c1, c3.expose(), &c2].concat());
        }
        let (c3, c2) = (Field::Octets(c3.expose()), Field::Octets(&c2));
        Some(std::mem::take(&mut asn1::sequence(&[Field::Integer(XOR), Field::Bits(c1), c3, c2])))
    }
}

/// A ciphertext whose C1 is a point of G1.
pub struct Ciphertext<'a> {
    /// The DER's type. A bare one may be either.
    cipher: Option<&'a [u8]>,
    pub c1: Checked<G1>,
    c3: Secret<MAC_BYTES>,
    c2: &'a [u8],
}

impl<'a> Ciphertext<'a> {
    pub fn from_bytes(bytes: &'a [u8], bare_is_sm4: bool) -> Option<Self> {
        let new = |cipher, c1, c3, c2| {
            Some(Self { cipher, c1: points::read(c1).ok()?, c3: Secret::from_slice(c3)?, c2 })
        };
        if let Some(
            &[Field::Integer(cipher), Field::Bits(c1), Field::Octets(c3), Field::Octets(c2)],
        ) = asn1::fields(bytes).as_deref()
        {
            return new(Some(cipher), c1, c3, c2);
        }
        // Bytes at the wrong place are not on the curve, unless they are taken for a compressed
        // point. So that form comes last.
        [65, 64, 33].into_iter().find_map(|length| {
            let (c1, rest) = bytes.split_at_checked(length)?;
            let (c3, c2) = rest.split_at_checked(MAC_BYTES)?;
            new(bare_is_sm4.then_some(SM4_ECB), c1, c3, c2)
        })
    }

    /// How much key [`open`](Self::open) needs.
    pub fn key_bytes(&self) -> usize {
        self.c2.len().max(SM4_BYTES) + MAC_BYTES
    }

    /// The message, if C3 is right.
    pub fn open(&self, key: &[u8]) -> Option<SecretBytes> {
        let (c2, may_be) = (self.c2, |cipher| self.cipher.is_none_or(|own| own == cipher));
        let k2 = |k1_bytes: usize| &key[k1_bytes..][..MAC_BYTES];
        let by_sm4 = || {
            (c2.len().is_multiple_of(SM4_BYTES) && standard_mac(k2(SM4_BYTES), c2) == self.c3)
                .then_some(())?;
            sm4_decrypt(&key[..SM4_BYTES], c2)
        };
        // C3 does not cover the type, and for a C2 of one block both ciphers have the same K2. Only
        // the padding can then show that it is SM4's.
        let is_sm4_block = || {
            c2.len() == SM4_BYTES
                && by_sm4().is_some_and(|message| SM4_BYTES - message.len() >= TELLING_PADDING)
        };
        let is_xor = may_be(XOR)
            && (standard_mac(k2(c2.len()), c2) == self.c3
                || gmssl_mac(k2(c2.len()), c2) == self.c3)
            && !is_sm4_block();
        if is_xor { Some(xor(c2, key).into()) } else { may_be(SM4_ECB).then(by_sm4)? }
    }
}

fn sm4_decrypt(k1: &[u8], c2: &[u8]) -> Option<SecretBytes> {
    let cipher = ecb::Decryptor::<Sm4>::new_from_slice(k1).ok()?;
    let mut message = Zeroizing::new(c2.to_vec());
    let length = cipher.decrypt_padded::<Pkcs7>(&mut message).ok()?.len();
    message.truncate(length);
    Some(message)
}

fn xor(bytes: &[u8], key: &[u8]) -> Vec<u8> {
    bytes.iter().zip(key).map(|(byte, key)| byte ^ key).collect()
}

fn standard_mac(k2: &[u8], c2: &[u8]) -> Secret<MAC_BYTES> {
    Secret::new(Sm3::new_with_prefix(c2).chain_update(k2).finalize().into())
}

fn gmssl_mac(k2: &[u8], c2: &[u8]) -> Secret<MAC_BYTES> {
    let mac = Hmac::<Sm3>::new_from_slice(k2).expect("any length will do");
    Secret::new(mac.chain_update(c2).finalize().into_bytes().into())
}
