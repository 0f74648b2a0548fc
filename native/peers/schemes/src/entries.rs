//! Keyword entries with blst: rG in G2, and the tag SHA-256(e(r·H(keyword), public key)).

use std::ptr;

use blst::*;
use serde_json::Value;

use crate::json::{bytes, list, text, timed};

pub fn make(body: &Value) -> Value {
    let (key, dst) = (bytes(&body["g2"]), text(&body["dst"]).as_bytes());
    let read = |pair: &Value| {
        let mut scalar = hex::decode(&text(&pair["scalar"])[2..]).expect("0x and hexadecimal");
        scalar.reverse();
        (bytes(&pair["g1_message"]), scalar.try_into().expect("32 bytes"))
    };
    let items: Vec<(Vec<u8>, [u8; 32])> = list(&body["pairs"]).map(read).collect();
    timed(|| {
        let key = min_sig::PublicKey::key_validate(&key).expect("a key").into();
        items.iter().map(|(keyword, scalar)| entry(&key, keyword, dst, scalar)).collect()
    })
}

/// The compressed point and then the tag, in hex. The scalar is little-endian.
fn entry(key: &blst_p2_affine, keyword: &[u8], dst: &[u8], scalar: &[u8; 32]) -> String {
    let (mut hash, mut multiple, mut affine, mut point) = Default::default();
    let mut entry = [0; 96 + 32];
    // SAFETY: each pointer comes with its slice's length, or is to a value of the type and size
    // that blst asks for.
    unsafe {
        let (text, length) = (keyword.as_ptr(), keyword.len());
        blst_hash_to_g1(&raw mut hash, text, length, dst.as_ptr(), dst.len(), ptr::null(), 0);
        blst_p1_mult(&raw mut multiple, &raw const hash, scalar.as_ptr(), 255);
        blst_p1_to_affine(&raw mut affine, &raw const multiple);
        blst_p2_mult(&raw mut point, blst_p2_generator(), scalar.as_ptr(), 255);
        blst_p2_compress(entry.as_mut_ptr(), &raw const point);
        let value = blst_fp12::miller_loop(key, &affine).final_exp().to_bendian();
        blst_sha256(entry[96..].as_mut_ptr(), value.as_ptr(), value.len());
    }
    hex::encode(entry)
}
