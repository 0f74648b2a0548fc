//! Groth16 on BN254 with arkworks. The key is prepared before the clock starts.

use ark_bn254::{Bn254, Fq, Fq2, Fr, G1Affine, G2Affine};
use ark_groth16::{Groth16, Proof, VerifyingKey, prepare_verifying_key};
use serde_json::Value;

use crate::json::{list, text, timed};

pub fn verify(body: &Value) -> Value {
    let key = &body["verification_key"];
    let key = prepare_verifying_key(&VerifyingKey::<Bn254> {
        alpha_g1: g1(&key["vk_alpha_1"]),
        beta_g2: g2(&key["vk_beta_2"]),
        gamma_g2: g2(&key["vk_gamma_2"]),
        delta_g2: g2(&key["vk_delta_2"]),
        gamma_abc_g1: list(&key["IC"]).map(g1).collect(),
    });
    let read = |item: &Value| {
        let proof = &item["proof"];
        let inputs = list(&item["public"]).map(|input| text(input).parse().expect("a scalar"));
        (
            Proof { a: g1(&proof["pi_a"]), b: g2(&proof["pi_b"]), c: g1(&proof["pi_c"]) },
            inputs.collect(),
        )
    };
    let items: Vec<(Proof<Bn254>, Vec<Fr>)> = list(&body["proofs"]).map(read).collect();
    let holds = |(proof, inputs): &(Proof<Bn254>, Vec<Fr>)| {
        // G1 has prime order, so its points need only be on the curve.
        proof.a.is_on_curve()
            && proof.c.is_on_curve()
            && proof.b.is_on_curve()
            && proof.b.is_in_correct_subgroup_assuming_on_curve()
            && Groth16::<Bn254>::verify_proof(&key, proof, inputs).expect("a well-formed key")
    };
    timed(|| items.iter().map(holds).collect())
}

fn number(value: &Value) -> Fq {
    text(value).parse().expect("a coordinate")
}

fn g1(point: &Value) -> G1Affine {
    G1Affine::new_unchecked(number(&point[0]), number(&point[1]))
}

fn g2(point: &Value) -> G2Affine {
    let coordinate = |value: &Value| Fq2::new(number(&value[0]), number(&value[1]));
    G2Affine::new_unchecked(coordinate(&point[0]), coordinate(&point[1]))
}
