//! Identity-based encryption.

use std::num::{NonZeroU8, NonZeroU16};

use js_sys::{Error, Uint8Array};
use pairingd_schemes::ibe::{self, Answer, Authority, Name, PrivateKey, Sender, Share};
use wasm_bindgen::prelude::*;

use crate::{failure::refused, one_time_key::OneTimeKey};

fn failure(error: ibe::Error) -> Error {
    refused(error.kind.name(), &error.message)
}

fn parse_all<T: std::str::FromStr<Err = ibe::Error>>(texts: &[String]) -> Result<Vec<T>, Error> {
    texts.iter().map(|text| text.parse().map_err(failure)).collect()
}

#[wasm_bindgen]
pub struct IbeAuthority {
    authority: Authority,
    sender: Sender,
}

/// What the servers' answers came to.
#[wasm_bindgen(getter_with_clone)]
pub struct IbeCombined {
    pub key: Option<IbePrivateKey>,
    pub liars: Vec<u8>,
}

#[wasm_bindgen]
impl IbeAuthority {
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str) -> Result<Self, Error> {
        let authority: Authority = json.parse().map_err(failure)?;
        Ok(Self { sender: Sender::new(authority.public_key().clone()), authority })
    }

    /// The text of a new authority's file, and then of each share's. An empty URL is none.
    pub fn deal(urls: Vec<String>, threshold: u8, epoch_days: u16) -> Result<Vec<String>, Error> {
        let urls = urls.into_iter().map(|url| Some(url).filter(|url| !url.is_empty())).collect();
        let days = NonZeroU16::new(epoch_days).ok_or_else(|| refused("bad_key", "no days"))?;
        let (authority, shares) = Authority::deal(urls, threshold, days).map_err(failure)?;
        let shares = shares.iter().map(|share| share.to_text().to_string());
        Ok([authority.to_json()].into_iter().chain(shares).collect())
    }

    #[wasm_bindgen(js_name = toJson)]
    pub fn to_json(&self) -> String {
        self.authority.to_json()
    }

    pub fn fingerprint(&self) -> String {
        self.authority.public_key().fingerprint().to_string()
    }

    #[wasm_bindgen(js_name = epochAt)]
    pub fn epoch_at(&self, seconds: f64) -> u32 {
        self.authority.public_key().epoch_at(seconds as u64)
    }

    pub fn recipient(&self, name: &str) -> Result<String, Error> {
        Ok(self.authority.public_key().recipient(&name.parse().map_err(failure)?))
    }

    /// `counts` says how many of the names are each message's.
    #[wasm_bindgen(js_name = encryptAll)]
    pub fn encrypt_all(
        &self,
        messages: Vec<Uint8Array>,
        names: Vec<String>,
        counts: &[usize],
        epoch: u32,
        armor: bool,
    ) -> Result<Vec<Uint8Array>, Error> {
        let names: Vec<Name> = parse_all(&names)?;
        let messages: Vec<_> = messages.iter().map(Uint8Array::to_vec).collect();
        let mut rest = &names[..];
        let lists = counts.iter().map(|&count| rest.split_off(..count).unwrap_or_default());
        let messages: Vec<_> = messages.iter().map(Vec::as_slice).zip(lists).collect();
        let files = ibe::encrypt_all(&self.sender, &messages, epoch, armor).map_err(failure)?;
        Ok(files.iter().map(|file| Uint8Array::from(&file[..])).collect())
    }

    pub fn issue(
        &self,
        name: &str,
        shares: Vec<String>,
        epochs: &[u32],
    ) -> Result<IbePrivateKey, Error> {
        let (shares, name): (Vec<Share>, _) = (parse_all(&shares)?, name.parse().map_err(failure)?);
        let shares: Vec<_> = shares.iter().collect();
        let mut keys =
            ibe::issue_all(&self.authority, &shares, &[name], epochs).map_err(failure)?;
        Ok(IbePrivateKey(keys.remove(0)))
    }

    /// The three lists have each answer's server, name and parts.
    pub fn combine(
        &self,
        one_time_key: &OneTimeKey,
        epochs: &[u32],
        numbers: &[u8],
        names: Vec<String>,
        parts: Vec<Uint8Array>,
    ) -> Result<IbeCombined, Error> {
        let answers =
            numbers.iter().zip(names).zip(parts).filter_map(|((&number, name), parts)| {
                Some(Answer { number: NonZeroU8::new(number)?, name, parts: parts.to_vec() })
            });
        let answers: Vec<_> = answers.collect();
        let combined =
            ibe::combine(&self.authority, &one_time_key.0, epochs, &answers).map_err(failure)?;
        let liars = combined.liars.into_iter().map(NonZeroU8::get).collect();
        Ok(IbeCombined { key: combined.key.map(IbePrivateKey), liars })
    }
}

/// The number of the share in this text.
#[wasm_bindgen(js_name = ibeShareNumber)]
pub fn ibe_share_number(text: &str) -> Result<u8, Error> {
    Ok(text.parse::<Share>().map_err(failure)?.number.get())
}

/// The epochs in which a file needs a key of the authority with this fingerprint.
#[wasm_bindgen(js_name = ibeEpochsOf)]
pub fn ibe_epochs_of(file: &[u8], fingerprint: &str) -> Result<Vec<u32>, Error> {
    let file = ibe::EncryptedFile::open(file).map_err(|e| refused("damaged", &e.to_string()))?;
    let own = file.wrapped_keys().iter().filter(|each| each.authority.to_string() == fingerprint);
    Ok(own.map(|each| each.epoch).collect())
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct IbePrivateKey(PrivateKey);

#[wasm_bindgen]
impl IbePrivateKey {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, Error> {
        let keys = PrivateKey::read_all(text).map_err(failure)?;
        let several = |_| refused("bad_key", "this has the keys of several names or authorities");
        keys.try_into().map(|[key]: [_; 1]| Self(key)).map_err(several)
    }

    #[wasm_bindgen(js_name = toText)]
    pub fn to_text(&self) -> String {
        self.0.to_text().to_string()
    }

    pub fn name(&self) -> String {
        self.0.name().to_string()
    }

    pub fn epochs(&self) -> Vec<u32> {
        self.0.epochs()
    }

    /// Each file's plaintext, or its error.
    #[wasm_bindgen(js_name = decryptAll, unchecked_return_type = "(Uint8Array | Error)[]")]
    pub fn decrypt_all(&self, files: Vec<Uint8Array>) -> Vec<JsValue> {
        let files: Vec<_> = files.iter().map(Uint8Array::to_vec).collect();
        let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
        let Ok(outcomes) = ibe::decrypt_all(&[&self.0], &files, ibe::pair_locally);
        let outcome = |outcome: Result<Vec<u8>, _>| match outcome {
            Ok(plaintext) => Uint8Array::from(&plaintext[..]).into(),
            Err(error) => failure(error).into(),
        };
        outcomes.into_iter().map(outcome).collect()
    }
}
