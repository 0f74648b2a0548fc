//! The key that a login commits to.

use pairingd_schemes::one_time_key as native;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pyclass(frozen, module = "pairingd._native")]
pub struct OneTimeKey(pub native::OneTimeKey);

#[pymethods]
impl OneTimeKey {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(PyValueError::new_err)
    }

    #[staticmethod]
    fn generate() -> Self {
        Self(native::OneTimeKey::generate())
    }

    fn to_text(&self) -> String {
        self.0.to_text().to_string()
    }

    fn public_key(&self) -> OneTimePublicKey {
        OneTimePublicKey(self.0.public_key())
    }

    fn decrypt(&self, encrypted: &[u8]) -> Option<Vec<u8>> {
        self.0.decrypt(encrypted).map(|secret| secret.to_vec())
    }
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct OneTimePublicKey(pub native::OneTimePublicKey);

#[pymethods]
impl OneTimePublicKey {
    #[classattr]
    const NONCE_PREFIX: &str = native::NONCE_PREFIX;

    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(PyValueError::new_err)
    }

    fn to_text(&self) -> String {
        self.0.to_string()
    }

    fn nonce(&self, authority: &[u8]) -> String {
        self.0.nonce(authority)
    }

    fn encrypt(&self, secret: &[u8]) -> Vec<u8> {
        self.0.encrypt(secret)
    }
}
