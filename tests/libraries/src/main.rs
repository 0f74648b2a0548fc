//! Prints a line of JSON for each library and way of saving: a request's options, pairs of points
//! as the library saves them, and its own bytes of their pairings.

use ark_ec::{AffineRepr, CurveGroup, pairing::Pairing};
use ark_serialize::{CanonicalSerialize, Compress};
use halo2curves::{bn256, group::Curve, group::GroupEncoding};
use mcl_rust::{CurveType, G1, G2, GT};
use serde_json::{Value, json};

/// Enough that both signs of y occur in both groups.
const CASES: u64 = 16;

fn main() {
    for compress in [Compress::Yes, Compress::No] {
        arkworks::<ark_bls12_381::Bls12_381>("bls12-381", "standard", compress);
        arkworks::<ark_bn254::Bn254>("bn254", "arkworks", compress);
    }
    blst();
    mcl(CurveType::BLS12_381, "bls12-381");
    mcl(CurveType::SNARK, "bn254");
    halo2curves();
}

fn print(library: &str, options: Value, case: impl Fn(u64) -> ([Value; 2], Vec<u8>)) {
    let case = |k| {
        let ([g1, g2], gt) = case(k);
        (json!({"g1": g1, "g2": g2}), hex::encode(gt))
    };
    let (pairs, values): (Vec<_>, Vec<_>) = (1..=CASES).map(case).unzip();
    println!(
        "{}",
        json!({"library": library, "options": options, "pairs": pairs, "gt": values})
    );
}

fn text(bytes: impl AsRef<[u8]>) -> Value {
    hex::encode(bytes).into()
}

fn saved(value: &impl CanonicalSerialize, compress: Compress) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.serialize_with_mode(&mut bytes, compress).unwrap();
    bytes
}

fn arkworks_case<E: Pairing>(k: u64, compress: Compress) -> ([Value; 2], Vec<u8>) {
    let p = E::G1Affine::generator().mul_bigint([k]).into_affine();
    let q = E::G2Affine::generator().mul_bigint([k + 1]).into_affine();
    (
        [text(saved(&p, compress)), text(saved(&q, compress))],
        saved(&E::pairing(p, q), compress),
    )
}

fn arkworks<E: Pairing>(curve: &str, format: &str, compress: Compress) {
    let options = json!({"curve": curve, "point_format": format, "gt_format": "arkworks"});
    print("arkworks", options, |k| arkworks_case::<E>(k, compress));
}

fn blst() {
    for compress in [true, false] {
        print(
            "blst",
            json!({"curve": "bls12-381", "gt_format": "blst"}),
            |k| {
                let key = blst::min_pk::SecretKey::key_gen(&[k as u8; 32], &[]).unwrap();
                let (p, q) = (key.sk_to_pk(), key.sign(b"", b"TEST", &[]));
                let value = blst::blst_fp12::miller_loop(&q.into(), &p.into()).final_exp();
                let points = match compress {
                    true => [text(p.compress()), text(q.compress())],
                    false => [text(p.serialize()), text(q.serialize())],
                };
                (points, value.to_bendian().into())
            },
        );
    }
}

fn mcl(curve_type: CurveType, curve: &str) {
    assert!(mcl_rust::init(curve_type));
    let case = |k: u64| {
        let (mut p, mut q, mut value) = (G1::zero(), G2::zero(), GT::zero());
        // The first point stays at infinity.
        assert!((k == 1 || p.set_hash_of(&[k as u8])) && q.set_hash_of(&[k as u8]));
        mcl_rust::pairing(&mut value, &p, &q);
        (p, q, value.serialize())
    };
    print(
        "mcl",
        json!({"curve": curve, "point_format": "mcl", "gt_format": "arkworks"}),
        |k| {
            let (p, q, value) = case(k);
            ([text(p.serialize()), text(q.serialize())], value)
        },
    );
    print(
        "mcl",
        json!({"curve": curve, "gt_format": "arkworks"}),
        |k| {
            let (p, q, value) = case(k + 1);
            let (p, q) = (p.get_str(10), q.get_str(10));
            let [p, q] = [&p, &q].map(|printed| printed.split(' ').skip(1).collect::<Vec<_>>());
            ([json!(p), json!([q[..2], q[2..]])], value)
        },
    );
}

/// It has no bytes for a pairing's value, so arkworks gives those for the same points.
fn halo2curves() {
    let options = json!({"curve": "bn254", "point_format": "mcl", "gt_format": "arkworks"});
    print("halo2curves", options, |k| {
        let p = (bn256::G1::generator() * bn256::Fr::from(k)).to_affine();
        let q = (bn256::G2::generator() * bn256::Fr::from(k + 1)).to_affine();
        let value = arkworks_case::<ark_bn254::Bn254>(k, Compress::Yes).1;
        ([text(p.to_bytes()), text(q.to_bytes())], value)
    });
}
