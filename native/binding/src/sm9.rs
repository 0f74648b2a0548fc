//! SM9's keys of all six kinds, as one class. `pairingd.sm9` gives each kind its own type.
//!
//! All that takes time runs without the GIL.

use pairingd_schemes::points;
use pairingd_schemes::sm9::{
    AnyKey, CiphertextForm, Encrypting, Error, KeyFile, Labels, MasterKey, PublicKey, SecretBytes,
    Signature, SignedMessage, Signing, UserKey,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::failure::Refused;

type Bytes<'py> = Bound<'py, PyBytes>;

/// Runs `$body` on the key of either purpose. `$wrap` makes another of that purpose.
macro_rules! either {
    ($any:expr, $key:ident, $wrap:pat => $body:expr) => {
        match $any {
            AnyKey::Signing($key) => {
                let $wrap = |key| Sm9Key(AnyKey::Signing(key));
                $body
            }
            AnyKey::Encrypting($key) => {
                let $wrap = |key| Sm9Key(AnyKey::Encrypting(key));
                $body
            }
        }
    };
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct Sm9Key(AnyKey);

#[pymethods]
impl Sm9Key {
    #[staticmethod]
    fn read(py: Python<'_>, file: &[u8], password: Option<&[u8]>) -> PyResult<Self> {
        py.detach(|| AnyKey::read(file, password)).map(Self).map_err(refused)
    }

    /// A master key with this secret, or a random one.
    #[staticmethod]
    fn master(signing: bool, secret: Option<&[u8]>) -> PyResult<Self> {
        let key = match signing {
            true => secret
                .map_or_else(|| Ok(MasterKey::generate()), MasterKey::from_bytes)
                .map(KeyFile::Master)
                .map(AnyKey::Signing),
            false => secret
                .map_or_else(|| Ok(MasterKey::generate()), MasterKey::from_bytes)
                .map(KeyFile::Master)
                .map(AnyKey::Encrypting),
        };
        key.map(Self).map_err(refused)
    }

    #[staticmethod]
    fn public(signing: bool, point: &[u8]) -> PyResult<Self> {
        let key = match signing {
            true => PublicKey::from_bytes(point).map(KeyFile::Public).map(AnyKey::Signing),
            false => PublicKey::from_bytes(point).map(KeyFile::Public).map(AnyKey::Encrypting),
        };
        key.map(Self).map_err(refused)
    }

    /// The user's key that has this point, under this key's master public key.
    fn user(&self, point: &[u8]) -> PyResult<Self> {
        either!(&self.0, key, wrap => UserKey::from_bytes(point, key.public_key()).map(KeyFile::User).map(wrap))
            .map_err(refused)
    }

    fn with_identity(&self, identity: &[u8]) -> PyResult<Self> {
        either!(&self.0, key, wrap => match key {
            KeyFile::User(key) => key.with_identity(identity).map(KeyFile::User).map(wrap).map_err(refused),
            _ => Err(wrong_kind()),
        })
    }

    /// Whether it is for signatures, and `master`, `public` or `user`.
    #[getter]
    fn kind(&self) -> (bool, &'static str) {
        let role = either!(&self.0, key, _ => match key {
            KeyFile::Master(_) => "master",
            KeyFile::Public(_) => "public",
            KeyFile::User(_) => "user",
        });
        (matches!(self.0, AnyKey::Signing(_)), role)
    }

    #[getter]
    fn identity(&self) -> Option<&[u8]> {
        either!(&self.0, key, _ => if let KeyFile::User(key) = key { key.identity() } else { None })
    }

    fn public_key(&self) -> Self {
        either!(&self.0, key, wrap => wrap(KeyFile::Public(key.public_key().clone())))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        PyBytes::new(py, &either!(&self.0, key, _ => key.to_bytes()))
    }

    fn to_der<'py>(&self, py: Python<'py>, password: Option<&[u8]>) -> PyResult<Bytes<'py>> {
        let der = py.detach(|| either!(&self.0, key, _ => key.to_der(password)));
        Ok(PyBytes::new(py, &der.map_err(refused)?))
    }

    fn to_pem<'py>(
        &self,
        py: Python<'py>,
        password: Option<&[u8]>,
        pkcs8_label: bool,
    ) -> PyResult<Bytes<'py>> {
        let labels = if pkcs8_label { Labels::Pkcs8 } else { Labels::Sm9 };
        let pem = py.detach(|| either!(&self.0, key, _ => key.to_pem(password, labels)));
        Ok(PyBytes::new(py, pem.map_err(refused)?.as_bytes()))
    }

    fn extract(&self, py: Python<'_>, identities: Vec<PyBackedBytes>) -> PyResult<Vec<Self>> {
        py.detach(|| {
            either!(&self.0, key, wrap => {
                let KeyFile::Master(master) = key else { return Err(wrong_kind()) };
                let keys = master.extract(&slices(&identities)).map_err(refused)?;
                Ok(keys.into_iter().map(KeyFile::User).map(wrap).collect())
            })
        })
    }

    /// Each signature's DER.
    fn sign(&self, py: Python<'_>, messages: Vec<PyBackedBytes>) -> PyResult<Vec<Vec<u8>>> {
        let AnyKey::Signing(KeyFile::User(key)) = &self.0 else { return Err(wrong_kind()) };
        Ok(py.detach(|| key.sign(&slices(&messages)).iter().map(Signature::to_der).collect()))
    }

    /// Each item is an identity, a message and a signature.
    fn verify(
        &self,
        py: Python<'_>,
        items: Vec<(PyBackedBytes, PyBackedBytes, PyBackedBytes)>,
    ) -> PyResult<Vec<bool>> {
        let key = self.verifier()?;
        Ok(py.detach(|| {
            let (mut signed, mut is_readable) = (Vec::new(), Vec::new());
            for (identity, message, signature) in &items {
                let signature = Signature::from_bytes(signature);
                is_readable.push(signature.is_some());
                signed.extend(signature.map(|signature| SignedMessage {
                    identity,
                    message,
                    signature,
                }));
            }
            let mut verdicts = key.verify(&signed).into_iter();
            is_readable.into_iter().map(|read| read && verdicts.next() == Some(true)).collect()
        }))
    }

    fn encrypt(
        &self,
        py: Python<'_>,
        items: Vec<(PyBackedBytes, PyBackedBytes)>,
        form: &str,
    ) -> PyResult<Vec<Vec<u8>>> {
        let form = match form {
            "der" => CiphertextForm::Der,
            "gmssl" => CiphertextForm::Gmssl,
            "bare" => CiphertextForm::Bare,
            _ => return Err(refused(Error::BadArgument("form is der, gmssl or bare"))),
        };
        let items: Vec<(&[u8], &[u8])> = items.iter().map(|item| (&*item.0, &*item.1)).collect();
        let key = self.sender()?;
        py.detach(|| key.encrypt(&items, form)).map_err(refused)
    }

    /// Each key, and its point.
    fn encapsulate<'py>(
        &self,
        py: Python<'py>,
        identities: Vec<PyBackedBytes>,
        length: usize,
    ) -> PyResult<Vec<(Bytes<'py>, Vec<u8>)>> {
        let key = self.sender()?;
        let made = py.detach(|| key.encapsulate(&slices(&identities), length)).map_err(refused)?;
        Ok(made.into_iter().map(|each| (PyBytes::new(py, &each.key), each.point)).collect())
    }

    /// Each message, or `None`. If there is a `pair`, it gives the key's pairing with each point.
    fn decrypt<'py>(
        &self,
        py: Python<'py>,
        ciphertexts: Vec<PyBackedBytes>,
        bare_is_sm4: bool,
        pair: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Vec<Option<Bytes<'py>>>> {
        let key = self.recipient()?;
        let decryption =
            py.detach(|| key.decryption(&slices(&ciphertexts), bare_is_sm4)).map_err(refused)?;
        let Some(pair) = pair else { return Ok(opened(py, py.detach(|| decryption.open()))) };
        let values: Vec<PyBackedBytes> = pair.call1((decryption.point_bytes(),))?.extract()?;
        let values = values.iter().map(|value| value.to_vec().into());
        Ok(opened(py, py.detach(|| decryption.open_with(values))))
    }

    fn decapsulate<'py>(
        &self,
        py: Python<'py>,
        points: Vec<PyBackedBytes>,
        length: usize,
    ) -> PyResult<Vec<Option<Bytes<'py>>>> {
        let key = self.recipient()?;
        Ok(opened(py, py.detach(|| key.decapsulate(&slices(&points), length)).map_err(refused)?))
    }
}

impl Sm9Key {
    fn verifier(&self) -> PyResult<&PublicKey<Signing>> {
        let AnyKey::Signing(key) = &self.0 else { return Err(wrong_kind()) };
        Ok(key.public_key())
    }

    fn sender(&self) -> PyResult<&PublicKey<Encrypting>> {
        let AnyKey::Encrypting(key) = &self.0 else { return Err(wrong_kind()) };
        Ok(key.public_key())
    }

    fn recipient(&self) -> PyResult<&UserKey<Encrypting>> {
        let AnyKey::Encrypting(KeyFile::User(key)) = &self.0 else { return Err(wrong_kind()) };
        Ok(key)
    }
}

/// The h and S of a signature in DER or bare, unless it is malformed.
#[pyfunction]
pub fn sm9_signature_parts(signature: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let Signature { h, s } = Signature::from_bytes(signature)?;
    Some((h.to_bytes().expose().to_vec(), points::uncompressed(&s)))
}

fn slices(list: &[PyBackedBytes]) -> Vec<&[u8]> {
    list.iter().map(|bytes| &**bytes).collect()
}

fn opened(py: Python<'_>, outcomes: Vec<Result<SecretBytes, Error>>) -> Vec<Option<Bytes<'_>>> {
    outcomes.into_iter().map(|outcome| Some(PyBytes::new(py, &outcome.ok()?))).collect()
}

fn wrong_kind() -> PyErr {
    PyTypeError::new_err("this kind of key cannot do that")
}

fn refused(error: Error) -> PyErr {
    let code = match error {
        Error::BadKey(_) => "bad_key",
        Error::PasswordNeeded | Error::WrongPassword => "bad_password",
        Error::BadArgument(_) => "bad_argument",
        Error::Undecryptable => "undecryptable",
    };
    Refused::new_err((code, error.to_string(), None::<f64>))
}
