//! An archive's keys and operations.

use js_sys::{Array, Error, Uint8Array};
use pairingd_schemes::archive::{self, Archive, Key, Operation, Step, on_this_thread};
use wasm_bindgen::prelude::*;

use crate::failure::refused;

fn failure(error: archive::Error) -> Error {
    refused(error.code, &error.message)
}

#[wasm_bindgen]
pub struct ArchiveKey(Key);

#[wasm_bindgen]
impl ArchiveKey {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, Error> {
        Key::from_text(text).map(Self).map_err(failure)
    }

    pub fn generate(seconds: f64) -> Self {
        Self(Key::generate(seconds as u64))
    }

    #[wasm_bindgen(js_name = toText)]
    pub fn to_text(&self) -> String {
        self.0.to_text().to_string()
    }

    #[wasm_bindgen(js_name = forSenders)]
    pub fn for_senders(&self) -> Self {
        Self(self.0.for_senders())
    }

    #[wasm_bindgen(js_name = isOwner)]
    pub fn is_owner(&self) -> bool {
        self.0.is_owner()
    }

    pub fn copy(&self) -> Self {
        Self(self.0.clone())
    }
}

#[wasm_bindgen]
pub struct ArchiveClient(Archive);

#[wasm_bindgen]
impl ArchiveClient {
    #[wasm_bindgen(constructor)]
    pub fn new(key: &ArchiveKey) -> Self {
        Self(Archive::new(key.0.clone(), on_this_thread()))
    }

    /// It uses `new_key` up, since the glue cannot lend a value that may be absent.
    pub fn start(
        &self,
        order: &str,
        new_key: Option<ArchiveKey>,
    ) -> Result<ArchiveOperation, Error> {
        self.0.start(order, new_key.map(|key| key.0)).map(ArchiveOperation).map_err(failure)
    }
}

#[wasm_bindgen]
pub struct ArchiveOperation(Operation);

#[wasm_bindgen]
impl ArchiveOperation {
    /// Requests to send, bytes to write, the result, or nothing to ask for more of the input.
    #[wasm_bindgen(
        unchecked_return_type = "[string, string][] | Uint8Array<ArrayBuffer> | string | undefined"
    )]
    pub fn resume(&mut self, answer: Vec<String>, seconds: f64) -> Result<JsValue, Error> {
        let answer = answer.into_iter().map(String::into_bytes).collect();
        Ok(match self.0.resume(answer, seconds as u64).map_err(failure)? {
            Step::Send(all) => {
                let pair =
                    |each: archive::Request| Array::of2(&each.route.into(), &each.body.into());
                all.into_iter().map(pair).collect::<Array>().into()
            }
            Step::Read => JsValue::UNDEFINED,
            Step::Write(bytes) => Uint8Array::from(&bytes[..]).into(),
            Step::Done(result) => result.into(),
        })
    }
}
