//! SM9's key files, ciphertexts and signatures. A key that is read must survive being written and
//! read again, and no change to a ciphertext or a signature may give a false result.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use pairingd_schemes::sm9::{
    AnyKey, CiphertextForm, Encrypting, KeyFile, Labels, MasterKey, Purpose, Signature,
    SignedMessage, Signing, UserKey,
};

const NAME: &[u8] = b"Bob";
const MESSAGE: &[u8] = b"sixteen bytes...";

struct Samples {
    recipient: UserKey<Encrypting>,
    signer: UserKey<Signing>,
    signature: Vec<u8>,
    /// A valid input of every kind, which the fuzzer changes.
    inputs: Vec<Vec<u8>>,
}

static SAMPLES: LazyLock<Samples> = LazyLock::new(|| {
    let (recipient, signer) = (user::<Encrypting>(), user::<Signing>());
    let signature = signer.sign(&[MESSAGE])[0].to_der();
    let mut inputs = [files::<Encrypting>(), files::<Signing>()].concat();
    for form in [CiphertextForm::Der, CiphertextForm::Gmssl, CiphertextForm::Bare] {
        inputs.extend(recipient.public_key().encrypt(&[(NAME, MESSAGE)], form).unwrap());
    }
    inputs.extend([signature.clone(), Vec::new()]);
    Samples { recipient, signer, signature, inputs }
});

fn master<P: Purpose>() -> MasterKey<P> {
    MasterKey::from_bytes(&[7; 32]).unwrap()
}

fn user<P: Purpose>() -> UserKey<P> {
    master().extract(&[NAME]).unwrap().remove(0)
}

fn files<P: Purpose>() -> Vec<Vec<u8>> {
    let public = KeyFile::Public(master::<P>().public_key().clone());
    let keys = [KeyFile::Master(master()), public, KeyFile::User(user())];
    let locked = keys[0].to_der(Some(b"password")).unwrap().to_vec();
    let pem = keys.iter().map(|key| key.to_pem(None, Labels::Sm9).unwrap().as_bytes().to_vec());
    keys.iter().map(|key| key.to_der(None).unwrap().to_vec()).chain(pem).chain([locked]).collect()
}

/// With no password, a locked key's parameters are read, but its slow rounds are not run.
fn rewritten(file: &[u8]) -> Option<Vec<u8>> {
    let der = match AnyKey::read(file, None).ok()? {
        AnyKey::Signing(key) => key.to_der(None),
        AnyKey::Encrypting(key) => key.to_der(None),
    };
    Some(der.unwrap().to_vec())
}

fuzz_target!(|input: (u8, Vec<(u16, u8, Vec<u8>)>)| {
    let (sample, edits) = input;
    let mut bytes = SAMPLES.inputs[usize::from(sample) % SAMPLES.inputs.len()].clone();
    for (place, count, new) in edits {
        let start = usize::from(place) % (bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + usize::from(count)), new);
    }

    if let Some(der) = rewritten(&bytes) {
        assert_eq!(rewritten(&der), Some(der));
    }
    if let Ok(message) = &SAMPLES.recipient.decryption(&[&bytes], false).unwrap().open()[0] {
        assert_eq!(message[..], *MESSAGE);
    }
    if let Some(signature) = Signature::from_bytes(&bytes) {
        let is_the_same = signature.to_der() == SAMPLES.signature;
        let signed = SignedMessage { identity: NAME, message: MESSAGE, signature };
        assert_eq!(SAMPLES.signer.public_key().verify(&[signed]), [is_the_same]);
    }
});
