//! The parsers of identity-based encryption. What they take must survive being written and read
//! again, and no altered file may open.
#![no_main]

use std::sync::LazyLock;

use age_core::primitives::{bech32_decode, bech32_encode};
use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use pairingd_schemes::{
    ibe::{self, Authority, Name, PrivateKey, PublicKey, Share},
    one_time_key::{OneTimeKey, OneTimePublicKey},
};
use serde_json::Value;

static VECTORS: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../tests/vectors/ibe.json")).expect("JSON")
});
static KEY: LazyLock<PrivateKey> =
    LazyLock::new(|| PrivateKey::read_all(vector(&VECTORS["private_key"])).unwrap().remove(0));

fn vector(value: &Value) -> &str {
    value.as_str().expect("text")
}

/// Each place, the count of bytes that go from there, and those that come.
type Edits = Vec<(u16, u8, Vec<u8>)>;

#[derive(Arbitrary, Debug)]
enum Input {
    Text(String),
    Authority(Edits),
    /// The edits are under the checksum, which is made right again.
    Line(u8, Edits),
    File(Edits),
    Armor(Vec<u8>),
}

fn edited(mut bytes: Vec<u8>, edits: Edits) -> Vec<u8> {
    for (place, count, new) in edits {
        let start = usize::from(place) % (bytes.len() + 1);
        let end = bytes.len().min(start + usize::from(count));
        bytes.splice(start..end, new);
    }
    bytes
}

fn read_text(text: &str) {
    if let Ok(name) = text.parse::<Name>() {
        assert_eq!(Name::of_login(name.as_str()).unwrap(), name);
    }
    if let Ok(authority) = text.parse::<Authority>() {
        let json = authority.to_json();
        assert_eq!(json.parse::<Authority>().unwrap().to_json(), json);
    }
    if let Ok(share) = text.parse::<Share>() {
        assert_eq!(share.to_text().parse::<Share>().unwrap().to_text(), share.to_text());
    }
    for key in PrivateKey::read_all(text).unwrap_or_default() {
        assert_eq!(PrivateKey::read_all(&key.to_text()).unwrap()[0].to_text(), key.to_text());
    }
    if let Ok((public_key, name)) = PublicKey::from_recipient(text) {
        assert!(public_key.recipient(&name).eq_ignore_ascii_case(text));
    }
    let _ = (text.parse::<OneTimeKey>(), text.parse::<OneTimePublicKey>());
}

fn opens(file: &[u8]) -> bool {
    let Ok(outcomes) = ibe::decrypt_all(&[&KEY], &[file], ibe::pair_locally);
    outcomes[0].is_ok()
}

fuzz_target!(|input: Input| match input {
    Input::Text(text) => read_text(&text),
    Input::Authority(edits) => {
        let json = edited(VECTORS["authority"].to_string().into(), edits);
        read_text(&String::from_utf8_lossy(&json));
    }
    Input::Line(kind, edits) => {
        let lines = [&VECTORS["private_key"], &VECTORS["recipient"], &VECTORS["shares"][0]];
        let line = vector(lines[usize::from(kind) % lines.len()]);
        let split = |prefix: bech32::Hrp, bytes: bech32::primitives::decode::ByteIter<'_>| {
            Ok((prefix, bytes.collect()))
        };
        let (prefix, bytes) = bech32_decode(line, drop, |_| Ok(()), split).unwrap();
        read_text(&bech32_encode(prefix, &edited(bytes, edits)));
    }
    Input::File(edits) => {
        let whole = hex::decode(vector(&VECTORS["file"])).unwrap();
        let file = edited(whole.clone(), edits);
        // Space may come before a file.
        assert!(if opens(&file) { file.ends_with(&whole) } else { file != whole });
    }
    Input::Armor(rest) =>
        assert!(!opens(&[b"-----BEGIN AGE ENCRYPTED FILE-----\n", &rest[..]].concat())),
});
