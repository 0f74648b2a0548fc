//! The worked examples of GM/T 0044.5, whose random numbers only a test may choose.

use std::{env, fs, path::PathBuf};

use pairingd_encoding::Encoding;
use serde_json::Value;

use super::{ciphertext::MAC_BYTES, *};

struct Example(Value);

impl Example {
    fn named(name: &str) -> Option<Self> {
        let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");
        let shared = PathBuf::from(env::var("PAIRINGD_SHARED").unwrap_or(beside.into()));
        let text = fs::read(shared.join("public/sm9.json"));
        let text = text.inspect_err(|_| eprintln!("skipped: public/sm9.json is not there")).ok()?;
        Some(Self(serde_json::from_slice::<Value>(&text).unwrap()[name].take()))
    }

    fn text(&self, field: &str) -> &[u8] {
        self.0[field].as_str().unwrap().as_bytes()
    }

    fn bytes(&self, field: &str) -> Vec<u8> {
        Encoding::Hex.decode(self.text(field)).unwrap()
    }

    fn r(&self) -> Scalar {
        Scalar::from_bytes(&self.bytes("r")).unwrap()
    }

    fn key<P: Purpose>(&self) -> UserKey<P> {
        let master = MasterKey::<P>::from_bytes(&self.bytes("master")).unwrap();
        assert_eq!(master.public_key().to_bytes()[1..], self.bytes("master_public"));
        let key = master.extract(&[self.text("id")]).unwrap().remove(0);
        assert_eq!(key.to_bytes()[1..], self.bytes("private"));
        key
    }
}

#[test]
fn the_signature() {
    let Some(example) = Example::named("signature") else { return };
    let signature = example.key().sign_with(&[example.text("message")], || example.r()).remove(0);
    assert_eq!(signature.h.to_bytes().expose()[..], example.bytes("h"));
    assert_eq!(crate::points::uncompressed(&signature.s)[1..], example.bytes("S"));
}

#[test]
fn the_encapsulated_key() {
    let Some(example) = Example::named("kem") else { return };
    let (key, wanted) = (example.key::<Encrypting>(), [(example.text("id"), 32)]);
    let made = key.public.encapsulate_with(&wanted, 0, &[example.r()]).unwrap().remove(0);
    assert_eq!((&made.point[1..], &*made.key), (&example.bytes("C")[..], &example.bytes("key")));
}

#[test]
fn the_ciphertext() {
    let Some(example) = Example::named("encryption") else { return };
    let (key, message) = (example.key::<Encrypting>(), example.text("message"));
    let wanted = [(example.text("id"), message.len())];
    let made = key.public.encapsulate_with(&wanted, MAC_BYTES, &[example.r()]).unwrap().remove(0);
    let sealed = |form: CiphertextForm| form.seal(&made.point, &made.key, message).unwrap();
    assert_eq!(sealed(CiphertextForm::Bare)[1..], example.bytes("xor_C1_C3_C2"));
    let c3 = example.bytes("gmssl3_nonstandard_C3");
    assert!(sealed(CiphertextForm::Gmssl).windows(MAC_BYTES).any(|bytes| bytes == c3));
}
