//! KZG openings with c-kzg. The setup is loaded before the clock starts.

use blst::{min_pk, min_sig};
use c_kzg::{Bytes32, Bytes48, KzgSettings};
use serde_json::Value;

use crate::json::{bytes, list, timed};

/// The numbers of points that c-kzg wants in a setup.
const SETUP_G1: usize = 4096;
const SETUP_G2: usize = 65;

pub fn verify(body: &Value) -> Value {
    let settings = setup(&bytes(&body["tau_g2"]));
    let read = |item: &Value| {
        let point = |name| Bytes48::from_bytes(&bytes(&item[name])).expect("48 bytes");
        let scalar = |name| Bytes32::from_bytes(&bytes(&item[name])).expect("32 bytes");
        (point("commitment"), scalar("z"), scalar("y"), point("proof"))
    };
    let items: Vec<_> = list(&body["openings"]).map(read).collect();
    let holds = |(commitment, z, y, proof): &_| {
        settings.verify_kzg_proof(commitment, z, y, proof).expect("a well-formed opening")
    };
    timed(|| items.iter().map(holds).collect())
}

/// Verifying an opening uses only the second G2 point, so generators stand in for all the others.
fn setup(tau_g2: &[u8]) -> KzgSettings {
    let one: [u8; 32] = std::array::from_fn(|i| u8::from(i == 31));
    let g1 = min_pk::SecretKey::from_bytes(&one).expect("a scalar").sk_to_pk().compress();
    let g2 = min_sig::SecretKey::from_bytes(&one).expect("a scalar").sk_to_pk().compress();
    let (g1, g2) = (g1.repeat(SETUP_G1), [&g2, tau_g2, &g2.repeat(SETUP_G2 - 2)].concat());
    KzgSettings::load_trusted_setup(&g1, &g1, &g2, 0).expect("a setup")
}
