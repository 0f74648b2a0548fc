//! BLS signatures in G2 with blst.

use blst::{
    BLST_ERROR::BLST_SUCCESS,
    blst_scalar,
    min_pk::{PublicKey, Signature},
};
use serde_json::Value;

use crate::json::{bytes, list, text, timed};

/// The size of the random coefficients that Ethereum's clients give blst. Ours have 128 bits.
const COEFFICIENT_BYTES: usize = 8;

struct Request {
    shared_key: Option<Vec<u8>>,
    own_keys: Vec<Vec<u8>>,
    signatures: Vec<Vec<u8>>,
    messages: Vec<Vec<u8>>,
}

impl Request {
    fn read(body: &Value) -> Self {
        let column =
            |name| list(&body["signatures"]).filter_map(|item| item.get(name)).map(bytes).collect();
        Self {
            shared_key: body.get("public_key").map(bytes),
            own_keys: column("public_key"),
            signatures: column("signature"),
            messages: column("message"),
        }
    }

    fn validate(&self) -> (Vec<PublicKey>, Vec<Signature>) {
        let key = |key: &Vec<u8>| PublicKey::key_validate(key).expect("a key");
        let keys = match &self.shared_key {
            Some(shared) => vec![key(shared); self.signatures.len()],
            None => self.own_keys.iter().map(key).collect(),
        };
        let signature = |bytes: &Vec<u8>| Signature::sig_validate(bytes, false).expect("a point");
        (keys, self.signatures.iter().map(signature).collect())
    }
}

pub fn one_by_one(body: &Value) -> Value {
    let (request, dst) = (Request::read(body), text(&body["dst"]).as_bytes());
    timed(|| {
        let (keys, signatures) = request.validate();
        let holds = |i: usize| {
            signatures[i].verify(false, &request.messages[i], dst, &[], &keys[i], false)
                == BLST_SUCCESS
        };
        (0..keys.len()).map(holds).collect()
    })
}

/// blst's own batch verifier, which gives one verdict for the whole batch.
pub fn together(body: &Value) -> Value {
    let (request, dst) = (Request::read(body), text(&body["dst"]).as_bytes());
    timed(|| {
        let (keys, signatures) = request.validate();
        let mut coefficients = vec![blst_scalar::default(); keys.len()];
        for coefficient in &mut coefficients {
            getrandom::fill(&mut coefficient.b[..COEFFICIENT_BYTES]).expect("entropy");
        }
        let verdict = Signature::verify_multiple_aggregate_signatures(
            &request.messages.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            dst,
            &keys.iter().collect::<Vec<_>>(),
            false,
            &signatures.iter().collect::<Vec<_>>(),
            false,
            &coefficients,
            8 * COEFFICIENT_BYTES,
        );
        vec![verdict == BLST_SUCCESS; keys.len()]
    })
}
