//! BLS12-381 with blst: one Miller loop over each item's pairs, and one final exponentiation.

use blst::{blst_fp12, blst_p1_affine, blst_p2_affine, min_pk, min_sig};
use serde_json::Value;

use crate::{clock::timed, request::Request};

pub fn answer(request: &Request) -> (f64, Value) {
    if request.checks {
        let (seconds, verdicts) =
            timed(|| products(request, |value| value == blst_fp12::default()));
        return (seconds, verdicts.into());
    }
    let (seconds, values) = timed(|| products(request, |value| value.to_bendian()));
    let standard = |bytes: &[u8; 576]| {
        hex::encode([0, 2, 4, 1, 3, 5].map(|i| &bytes[96 * i..][..96]).concat())
    };
    (seconds, values.iter().map(standard).collect())
}

fn products<T>(request: &Request, finish: impl Fn(blst_fp12) -> T) -> Vec<T> {
    // blst's safe interface knows points as signatures. This is decoding and the subgroup check.
    let g1: Vec<blst_p1_affine> = (request.g1.iter())
        .map(|bytes| min_sig::Signature::sig_validate(bytes, false).expect("a point of G1").into())
        .collect();
    let g2: Vec<blst_p2_affine> = (request.g2.iter())
        .map(|bytes| min_pk::Signature::sig_validate(bytes, false).expect("a point of G2").into())
        .collect();
    let product = |pairs: &Vec<(usize, usize)>| {
        let (p, q): (Vec<_>, Vec<_>) = pairs.iter().map(|&(i, j)| (g1[i], g2[j])).unzip();
        finish(blst_fp12::miller_loop_n(&q, &p).final_exp())
    };
    request.items.iter().map(product).collect()
}
