//! The key that a login commits to.

use pairingd_schemes::one_time_key as native;
use wasm_bindgen::prelude::*;

use crate::failure::refused;

#[wasm_bindgen]
pub struct OneTimeKey(pub(crate) native::OneTimeKey);

#[wasm_bindgen]
impl OneTimeKey {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, js_sys::Error> {
        text.parse().map(Self).map_err(|message| refused("bad_key", message))
    }

    pub fn generate() -> Self {
        Self(native::OneTimeKey::generate())
    }

    #[wasm_bindgen(js_name = toText)]
    pub fn to_text(&self) -> String {
        self.0.to_text().to_string()
    }

    #[wasm_bindgen(js_name = publicKey)]
    pub fn public_key(&self) -> String {
        self.0.public_key().to_string()
    }

    pub fn nonce(&self, authority: &[u8]) -> String {
        self.0.public_key().nonce(authority)
    }
}
