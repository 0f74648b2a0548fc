//! The scheme of docs/internals/encryption-formats.md, plainly, with blst: one item at a time, with
//! no tables. It wraps and unwraps file keys, and writes no age file around them. Its seconds are CPU time.

use std::{ptr, sync::LazyLock};

use blst::*;
use cpu_time::ProcessTime;
use num_bigint::BigUint;
use serde_json::{Value, json};
use sha2::{Digest, Sha256, Sha512};

use crate::json::{bytes, list, text};

const DST: &[u8] = b"pairingd/ibe/v1/identity";
static ORDER_LESS_ONE: LazyLock<BigUint> = LazyLock::new(|| {
    let digits = b"73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000000";
    BigUint::parse_bytes(digits, 16).expect("hexadecimal")
});

/// Little-endian.
type Scalar = [u8; 32];

pub fn run(body: &Value) -> Value {
    let items: Vec<_> = list(&body["items"]).map(bytes).collect();
    let each = |work: &dyn Fn(&[u8]) -> Vec<u8>| {
        let start = ProcessTime::now();
        let results: Vec<_> = items.iter().map(|item| work(item)).collect();
        let seconds = start.elapsed().as_secs_f64();
        json!({"seconds": seconds, "results": results.iter().map(hex::encode).collect::<Value>()})
    };
    match text(&body["work"]) {
        "issue" => {
            let secret = scalar_of(&BigUint::from_bytes_be(&bytes(&body["secret"])));
            each(&|id| issue(&secret, id))
        }
        "wrap" => {
            let public_key = g1(&bytes(&body["public_key"]));
            each(&|id| wrap(&public_key, id, &[7; 16]))
        }
        _ => {
            let (key, id) = (bytes(&body["key"]), bytes(&body["id"]));
            let key = min_sig::PublicKey::key_validate(&key).expect("a key").into();
            each(&|stanza| unwrap(&key, &id, stanza))
        }
    }
}

fn issue(secret: &Scalar, id: &[u8]) -> Vec<u8> {
    let (mut key, mut compressed) = (blst_p2::default(), vec![0; 96]);
    // SAFETY: here and below, each pointer is to a value of the type and size that blst asks for.
    unsafe {
        blst_p2_mult(&raw mut key, &hash_to_g2(id), secret.as_ptr(), 255);
        blst_p2_compress(compressed.as_mut_ptr(), &raw const key);
    }
    compressed
}

fn wrap(public_key: &blst_p1_affine, id: &[u8], file_key: &[u8]) -> Vec<u8> {
    let (mut seed, mut point, mut multiple, mut p, mut q) =
        ([0; 32], blst_p1::default(), blst_p1::default(), Default::default(), Default::default());
    getrandom::fill(&mut seed).expect("randomness");
    let r = derive(&seed, file_key, id);
    // SAFETY: as in `issue`.
    unsafe {
        blst_p1_from_affine(&raw mut point, public_key);
        blst_p1_mult(&raw mut multiple, &raw const point, r.as_ptr(), 255);
        blst_p1_to_affine(&raw mut p, &raw const multiple);
        blst_p2_to_affine(&raw mut q, &hash_to_g2(id));
    }
    let u = times_generator(&r);
    let masked_seed = xor(&seed, "seed-mask", &[&pair(&p, &q), &u, id]);
    [u, masked_seed, xor(file_key, "key-mask", &[&seed])].concat()
}

fn unwrap(key: &blst_p2_affine, id: &[u8], stanza: &[u8]) -> Vec<u8> {
    let u = &stanza[..48];
    let seed = xor(&stanza[48..80], "seed-mask", &[&pair(&g1(u), key), u, id]);
    let file_key = xor(&stanza[80..], "key-mask", &[&seed]);
    assert_eq!(times_generator(&derive(&seed, &file_key, id)), u);
    file_key
}

fn hash<D: Digest>(tag: &str, parts: &[&[u8]]) -> Vec<u8> {
    let (mut hash, tag) = (D::new(), format!("pairingd/ibe/v1/{tag}"));
    for part in [tag.as_bytes()].iter().chain(parts) {
        hash.update((part.len() as u64).to_be_bytes());
        hash.update(part);
    }
    hash.finalize().to_vec()
}

fn xor(data: &[u8], tag: &str, parts: &[&[u8]]) -> Vec<u8> {
    data.iter().zip(hash::<Sha256>(tag, parts)).map(|(a, b)| a ^ b).collect()
}

fn derive(seed: &[u8], file_key: &[u8], id: &[u8]) -> Scalar {
    let wide = BigUint::from_bytes_be(&hash::<Sha512>("scalar", &[seed, file_key, id]));
    scalar_of(&(wide % &*ORDER_LESS_ONE + 1u8))
}

fn scalar_of(number: &BigUint) -> Scalar {
    let mut bytes = number.to_bytes_le();
    bytes.resize(32, 0);
    bytes.try_into().expect("32 bytes")
}

fn g1(compressed: &[u8]) -> blst_p1_affine {
    min_pk::PublicKey::key_validate(compressed).expect("a point of G1").into()
}

fn times_generator(scalar: &Scalar) -> Vec<u8> {
    let (mut point, mut compressed) = (blst_p1::default(), vec![0; 48]);
    // SAFETY: as in `issue`.
    unsafe {
        blst_p1_mult(&raw mut point, blst_p1_generator(), scalar.as_ptr(), 255);
        blst_p1_compress(compressed.as_mut_ptr(), &raw const point);
    }
    compressed
}

fn hash_to_g2(id: &[u8]) -> blst_p2 {
    let mut q = blst_p2::default();
    // SAFETY: each pointer comes with its slice's length.
    unsafe {
        blst_hash_to_g2(&raw mut q, id.as_ptr(), id.len(), DST.as_ptr(), DST.len(), ptr::null(), 0);
    }
    q
}

/// In the `standard` order, from blst's.
fn pair(p: &blst_p1_affine, q: &blst_p2_affine) -> Vec<u8> {
    let value = blst_fp12::miller_loop(q, p).final_exp().to_bendian();
    [0, 2, 4, 1, 3, 5].map(|place| &value[96 * place..][..96]).concat()
}
