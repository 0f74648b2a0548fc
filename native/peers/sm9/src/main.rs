//! Times the crates `sm9` and `sm9_core`: `pairingd-sm9-peer FOLDER COUNT SECRET`.
//!
//! It makes its keys in FOLDER, which is the only way that `sm9` offers, from the master key SECRET
//! in hex. For each operation it prints the seconds that one took, and its last result in hex.

use std::{env, error::Error, fs, time::Instant};

use serde_json::{Value, json};
use sm9::Sm9;
use sm9_core::{Fr, G1, G2, Group, fast_pairing};

const NAME: &[u8] = b"Bob";
const MESSAGE: &[u8] = &[0; 32];

fn timed(count: u32, operation: impl Fn() -> Vec<u8>) -> Value {
    let start = Instant::now();
    let last = (0..count).fold(Vec::new(), |_, _| std::hint::black_box(operation()));
    json!([(start.elapsed() / count).as_secs_f64(), hex::encode(last)])
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, count, secret] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("give a folder, a count and a master key".into());
    };
    env::set_current_dir(folder)?;
    let (count, secret) = (count.parse()?, Fr::from_slice(&hex::decode(secret)?).ok_or("no key")?);
    Sm9::generate_master_private_key_to_pem(&secret, "master");
    Sm9::generate_master_public_key_to_pem("master", "public");
    Sm9::generate_user_private_key_to_pem("master", NAME, "key");
    Sm9::generate_master_signature_public_key_to_pem("master", "verifier");
    Sm9::generate_user_signature_private_key_to_pem("master", NAME, "signer");
    let [public, key, verifier, signer] =
        ["public", "key", "verifier", "signer"].map(fs::read_to_string);
    let (public, key, verifier, signer) = (public?, key?, verifier?, signer?);

    let (p, q) = (G1::one() * secret, G2::one() * secret);
    let sealed = Sm9::encrypt2(&public, NAME, MESSAGE);
    let signature = Sm9::sign2(&verifier, &signer, MESSAGE);
    let answer = json!({
        "Pairing": timed(count, || fast_pairing(p, q).to_slice().to_vec()),
        "Encrypt": timed(count, || Sm9::encrypt2(&public, NAME, MESSAGE)),
        "Decrypt": timed(count, || Sm9::decrypt2(&key, NAME, sealed.clone()).unwrap_or_default()),
        "Sign": timed(count, || Sm9::sign2(&verifier, &signer, MESSAGE).to_vec()),
        "Verify": timed(count, || vec![Sm9::verify2(&verifier, NAME, MESSAGE, &signature).into()]),
    });
    println!("{answer}");
    Ok(())
}
