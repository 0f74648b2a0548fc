//! Our constant-time hex and base64, against the usual crates.
#![no_main]

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};
use libfuzzer_sys::fuzz_target;
use pairingd_encoding::Encoding;

fuzz_target!(|text: &[u8]| {
    if let Ok(bytes) = hex::decode(text) {
        assert_eq!(Encoding::Hex.decode(text), Ok(bytes));
    }
    if let Ok(bytes) = Encoding::Hex.decode(text) {
        let lower = String::from_utf8(text.to_ascii_lowercase()).expect("hex is text");
        assert_eq!(lower.trim().trim_start_matches("0x"), hex::encode(bytes));
    }

    let alphabets = [STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD];
    let ours = Encoding::Base64.decode(text);
    if let Some(bytes) = alphabets.iter().find_map(|alphabet| alphabet.decode(text).ok()) {
        assert_eq!(ours, Ok(bytes));
    } else if let Ok(bytes) = ours {
        let symbols = text.iter().filter(|c| c.is_ascii_alphanumeric() || b"+/-_".contains(c));
        assert_eq!(bytes.len(), symbols.count() * 3 / 4);
    }

    for (encoding, expected) in
        [(Encoding::Hex, hex::encode(text)), (Encoding::Base64, STANDARD.encode(text))]
    {
        let mut encoded = Vec::new();
        encoding.encode_into(text, &mut encoded);
        assert_eq!(encoded, expected.as_bytes());
    }
});
