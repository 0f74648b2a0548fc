//! PKCS #8 under a password, as GmSSL writes it: PBES2, with PBKDF2 over HMAC-SM3, and SM4-CBC.

use cbc::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit, block_padding::Pkcs7};
use der::oid::ObjectIdentifier;
use sm3::Sm3;
use sm4::Sm4;
use zeroize::Zeroizing;

use super::{
    Error, SecretBytes,
    asn1::{Field, Field::*, fields, sequence},
};
use crate::Secret;

const PBES2: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.5.13");
const PBKDF2: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.5.12");
const HMAC_SM3: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.156.10197.1.401.2");
const SM4_CBC: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.156.10197.1.104.2");

/// The bytes of SM4's key and block, and of the salt.
const BYTES: usize = 16;
/// Four times GmSSL's.
const ROUNDS: u32 = 1 << 18;
/// A few seconds' work. With no bound, a file could hold its reader for an hour.
const MOST_ROUNDS: u32 = 1 << 22;

/// An `EncryptedPrivateKeyInfo`.
pub fn lock(info: &[u8], password: &[u8]) -> Result<SecretBytes, Error> {
    if password.is_empty() {
        return Err(Error::BadArgument("the password is empty"));
    }
    let [salt, iv] = [(); 2].map(|()| *Secret::<BYTES>::random().expose());
    let key = derive(password, &salt, ROUNDS);
    let locked = cbc::Encryptor::<Sm4>::new(key.expose().into(), &iv.into())
        .encrypt_padded_vec::<Pkcs7>(info);
    let prf = sequence(&[Oid(HMAC_SM3.as_bytes())]);
    let parameters = sequence(&[
        Octets(&salt),
        Integer(&ROUNDS.to_be_bytes()),
        Integer(&[BYTES as u8]),
        Sequence(&prf),
    ]);
    let kdf = sequence(&[Oid(PBKDF2.as_bytes()), Sequence(&parameters)]);
    let cipher = sequence(&[Oid(SM4_CBC.as_bytes()), Octets(&iv)]);
    let scheme = sequence(&[Sequence(&kdf), Sequence(&cipher)]);
    let algorithm = sequence(&[Oid(PBES2.as_bytes()), Sequence(&scheme)]);
    Ok(sequence(&[Sequence(&algorithm), Octets(&locked)]))
}

/// What the two fields of an `EncryptedPrivateKeyInfo` hold. A wrong password may give noise.
pub fn unlock(
    algorithm: &[u8],
    locked: &[u8],
    password: Option<&[u8]>,
) -> Result<SecretBytes, Error> {
    let (salt, rounds, iv) = parameters(algorithm).ok_or_else(|| {
        Error::bad_key(
            "the key is not encrypted as GmSSL does it, with PBKDF2, HMAC-SM3 and SM4-CBC",
        )
    })?;
    if !(1..=MOST_ROUNDS).contains(&rounds) {
        return Err(Error::bad_key(format!(
            "the key's password must take 1 to {MOST_ROUNDS} rounds"
        )));
    }
    let key = derive(password.ok_or(Error::PasswordNeeded)?, salt, rounds);
    let mut info = Zeroizing::new(locked.to_vec());
    let cipher = cbc::Decryptor::<Sm4>::new(key.expose().into(), iv.into());
    let length = cipher.decrypt_padded::<Pkcs7>(&mut info).map_err(|_| Error::WrongPassword)?.len();
    info.truncate(length);
    Ok(info)
}

/// The salt, the rounds and the IV.
fn parameters(algorithm: &[u8]) -> Option<(&[u8], u32, &[u8; BYTES])> {
    let Sequence(scheme) = parameter(algorithm, PBES2)? else { return None };
    let [Sequence(kdf), Sequence(cipher)] = fields(scheme)?[..] else { return None };
    let (Sequence(kdf), Octets(iv)) = (parameter(kdf, PBKDF2)?, parameter(cipher, SM4_CBC)?) else {
        return None;
    };
    let [Octets(salt), Integer(rounds), ref options @ ..] = fields(kdf)?[..] else { return None };
    let rounds =
        rounds.iter().fold(0u32, |high, &low| high.saturating_mul(256).saturating_add(low.into()));
    let fits = |option: &Field<'_>| match *option {
        Integer(key_bytes) => key_bytes == [BYTES as u8],
        Sequence(prf) => parameter(prf, HMAC_SM3) == Some(Null),
        _ => false,
    };
    options.iter().all(fits).then_some((salt, rounds, iv.try_into().ok()?))
}

/// The parameter of an `AlgorithmIdentifier` that must be this one. Having none is `Null`.
fn parameter(identifier: &[u8], algorithm: ObjectIdentifier) -> Option<Field<'_>> {
    match fields(identifier)?[..] {
        [Oid(own)] if own == algorithm.as_bytes() => Some(Null),
        [Oid(own), parameter] if own == algorithm.as_bytes() => Some(parameter),
        _ => None,
    }
}

fn derive(password: &[u8], salt: &[u8], rounds: u32) -> Secret<BYTES> {
    Secret::new(pbkdf2::pbkdf2_hmac_array::<Sm3, BYTES>(password, salt, rounds))
}
