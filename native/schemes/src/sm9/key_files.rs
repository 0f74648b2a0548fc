//! Keys in DER and PEM, as GmSSL writes them.
//!
//! The shape of a key's DER says which of the six kinds it is, so no label is trusted to.

use std::sync::Arc;

use der::oid::ObjectIdentifier;
use pem_rfc7468::{Decoder, LineEnding};
use zeroize::Zeroizing;

use super::{
    Encrypting, Error, MasterKey, PublicKey, Purpose, SecretBytes, Signing, UserKey,
    asn1::{self, Field::*, sequence},
    passwords,
};

const SM9: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.156.10197.1.302");
const SM9_SIGN: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.156.10197.1.302.1");
const SM9_ENCRYPT: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.156.10197.1.302.3");

/// An uncompressed point of G2. One of G1 is shorter in any form.
const G2_BYTES: usize = 129;

/// A key of one purpose.
pub enum KeyFile<P: Purpose> {
    /// A master key.
    Master(MasterKey<P>),
    /// A master public key.
    Public(Arc<PublicKey<P>>),
    /// The private key of an identity.
    User(UserKey<P>),
}

/// A key of any kind.
pub enum AnyKey {
    /// One for signatures.
    Signing(KeyFile<Signing>),
    /// One for encryption.
    Encrypting(KeyFile<Encrypting>),
}

/// The label of a PEM file under a password. Each version of GmSSL reads only its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    /// One that names the kind of key, as up to GmSSL 3.1.
    Sm9,
    /// `ENCRYPTED PRIVATE KEY`, as in later versions.
    Pkcs8,
}

impl<P: Purpose> KeyFile<P> {
    fn from_fields(private: Option<asn1::Field<'_>>, public: &[u8]) -> Result<Self, Error> {
        let public = PublicKey::from_bytes(public)?;
        match private {
            None => Ok(Self::Public(public)),
            Some(Bits(point)) => UserKey::from_bytes(point, &public).map(Self::User),
            Some(Integer(secret)) => {
                let master = MasterKey::from_bytes(&*asn1::padded(secret).ok_or_else(no_key)?)?;
                let cause = "the master key is damaged: its public key is not its own";
                let is_whole = master.public_key().to_bytes() == public.to_bytes();
                is_whole.then_some(Self::Master(master)).ok_or_else(|| Error::bad_key(cause))
            }
            Some(_) => Err(no_key()),
        }
    }

    /// The master public key, which each kind holds.
    pub fn public_key(&self) -> &Arc<PublicKey<P>> {
        match self {
            Self::Master(key) => key.public_key(),
            Self::Public(key) => key,
            Self::User(key) => key.public_key(),
        }
    }

    /// The key's own scalar or point.
    pub fn to_bytes(&self) -> SecretBytes {
        match self {
            Self::Master(key) => key.to_bytes(),
            Self::Public(key) => key.to_bytes().into(),
            Self::User(key) => key.to_bytes(),
        }
    }

    /// The key's SEQUENCE or, with a password, its PKCS #8 under that.
    ///
    /// # Errors
    /// Here and below: if the password is empty, or is for a public key.
    pub fn to_der(&self, password: Option<&[u8]>) -> Result<SecretBytes, Error> {
        if let Some(password) = password {
            return passwords::lock(&self.to_pkcs8()?, password);
        }
        let (own, public) = (self.to_bytes(), self.public_key().to_bytes());
        Ok(match self {
            Self::Master(_) => sequence(&[Integer(&own), Bits(&public)]),
            Self::Public(_) => sequence(&[Bits(&public)]),
            Self::User(_) => sequence(&[Bits(&own), Bits(&public)]),
        })
    }

    /// The key in PEM. A private one with no password is plain PKCS #8, which GmSSL does not read.
    pub fn to_pem(
        &self,
        password: Option<&[u8]>,
        labels: Labels,
    ) -> Result<Zeroizing<String>, Error> {
        let purpose = if P::HID == Signing::HID { "SIGN" } else { "ENC" };
        let (label, der) = match (self, password) {
            (Self::Public(_), _) => {
                (format!("SM9 {purpose} MASTER PUBLIC KEY"), self.to_der(password))
            }
            (_, None) => ("PRIVATE KEY".into(), self.to_pkcs8()),
            _ if labels == Labels::Pkcs8 => ("ENCRYPTED PRIVATE KEY".into(), self.to_der(password)),
            (Self::Master(_), _) => {
                (format!("ENCRYPTED SM9 {purpose} MASTER KEY"), self.to_der(password))
            }
            (Self::User(_), _) => {
                (format!("ENCRYPTED SM9 {purpose} PRIVATE KEY"), self.to_der(password))
            }
        };
        Ok(pem_rfc7468::encode_string(&label, LineEnding::LF, &der?).expect("a valid label").into())
    }

    fn to_pkcs8(&self) -> Result<SecretBytes, Error> {
        let purpose = if P::HID == Signing::HID { SM9_SIGN } else { SM9_ENCRYPT };
        let algorithm = match self {
            Self::Master(_) => sequence(&[Oid(SM9.as_bytes()), Oid(purpose.as_bytes())]),
            Self::User(_) => sequence(&[Oid(purpose.as_bytes())]),
            Self::Public(_) => return Err(Error::BadArgument("a public key takes no password")),
        };
        Ok(sequence(&[Integer(&[0]), Sequence(&algorithm), Octets(&self.to_der(None)?)]))
    }
}

impl AnyKey {
    /// Reads PEM or DER, of a key alone, or of its PKCS #8 with or without a password.
    ///
    /// # Errors
    /// If it is no SM9 key, or its password is missing or wrong.
    pub fn read(file: &[u8], password: Option<&[u8]>) -> Result<Self, Error> {
        let from_pem = asn1::fields(file).is_none().then(|| decode_pem(file)).transpose()?;
        let der = from_pem.as_ref().map_or(file, |der| der);
        let Some(&[Sequence(algorithm), Octets(locked)]) = asn1::fields(der).as_deref() else {
            return Self::from_plain(der);
        };
        let info = passwords::unlock(algorithm, locked, password)?;
        asn1::fields(&info).map_or(Err(Error::WrongPassword), |_| Self::from_plain(&info))
    }

    fn from_plain(der: &[u8]) -> Result<Self, Error> {
        let mut fields = asn1::fields(der).ok_or_else(no_key)?;
        if let [Integer([0]), Sequence(algorithm), Octets(key)] = fields[..] {
            let is_sm9 = |oid: &[u8]| oid.starts_with(SM9.as_bytes());
            if !matches!(asn1::fields(algorithm).as_deref(), Some([Oid(oid), ..]) if is_sm9(oid)) {
                return Err(Error::bad_key("the key is for another algorithm than SM9"));
            }
            fields = asn1::fields(key).ok_or_else(no_key)?;
        }
        let (private, public) = match fields[..] {
            [Bits(public)] => (None, public),
            [private, Bits(public)] => (Some(private), public),
            _ => return Err(no_key()),
        };
        match public.len() {
            G2_BYTES => KeyFile::from_fields(private, public).map(Self::Signing),
            _ => KeyFile::from_fields(private, public).map(Self::Encrypting),
        }
    }
}

fn no_key() -> Error {
    Error::bad_key("it is no SM9 key in DER or PEM, or is cut short")
}

/// Editors add byte-order marks, blank lines and indentation, which RFC 7468's strict form forbids.
/// What follows the first key is left alone: GmSSL may print the public key after it.
fn decode_pem(file: &[u8]) -> Result<SecretBytes, Error> {
    let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    let lines = text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let first = lines.split_inclusive(|line| line.starts_with(b"-----END")).next();
    let text = Zeroizing::new(first.unwrap_or_default().join(&b'\n'));
    if text.is_empty() {
        return Err(Error::bad_key("it is empty"));
    }
    let mut der = Zeroizing::new(Vec::new());
    let mut decoder = Decoder::new_detect_wrap(&text).map_err(|_| no_key())?;
    decoder.decode_to_end(&mut der).map_err(|_| no_key())?;
    Ok(der)
}
