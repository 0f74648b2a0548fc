//! BN254 with mcl, which calls the curve BN_SNARK1.

use mcl_rust::{CurveType, Fp, Fp2, G1, G2, GT};
use serde_json::Value;

use crate::{clock::timed, request::Request};

/// mcl checks a BN curve's G2 by multiplying by r. Without `check_g2` it skips that.
pub fn answer(request: &Request, check_g2: bool) -> (f64, Value) {
    assert!(mcl_rust::init(CurveType::SNARK));
    let (seconds, values) = timed(|| {
        let g1: Vec<G1> = request.g1.iter().map(|bytes| g1(bytes)).collect();
        let g2: Vec<G2> = request.g2.iter().map(|bytes| g2(bytes)).collect();
        assert!(g1.iter().all(G1::is_valid) && (!check_g2 || g2.iter().all(G2::is_valid)));
        let pairing = |pairs: &Vec<(usize, usize)>| {
            let mut value = GT::zero();
            mcl_rust::pairing(&mut value, &g1[pairs[0].0], &g2[pairs[0].1]);
            value.serialize()
        };
        request.items.iter().map(pairing).collect::<Vec<_>>()
    });
    let standard =
        |bytes: &Vec<u8>| hex::encode(bytes.chunks(32).flat_map(reversed).collect::<Vec<_>>());
    (seconds, values.iter().map(standard).collect())
}

fn reversed(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().rev().copied().collect()
}

fn fp(big_endian: &[u8]) -> Fp {
    let mut element = Fp::zero();
    assert!(element.deserialize(&reversed(big_endian)));
    element
}

fn g1(bytes: &[u8]) -> G1 {
    G1 { x: fp(&bytes[..32]), y: fp(&bytes[32..]), z: Fp::from_int(1) }
}

fn g2(bytes: &[u8]) -> G2 {
    let fp2 = |bytes: &[u8]| Fp2 { d: [fp(&bytes[32..]), fp(&bytes[..32])] };
    G2 { x: fp2(&bytes[..64]), y: fp2(&bytes[64..]), z: Fp2 { d: [Fp::from_int(1), Fp::zero()] } }
}
