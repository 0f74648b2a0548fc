use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::{Device, ItemResult};
use pairingd_encoding::{Encoding, generator};
use pairingd_wire::{Limits, Protocol, RequestError, Route};
use serde_json::Value;

pub const LIMITS: Limits = Limits { max_pairs: 1000, max_body_bytes: 64 << 20 };

pub fn route(name: &str) -> &'static Route {
    Route::named(name).unwrap()
}

pub fn text(encoding: Encoding, bytes: &[u8]) -> String {
    let mut text = Vec::new();
    encoding.encode_into(bytes, &mut text);
    String::from_utf8(text).unwrap()
}

pub fn bn254(group: Group) -> String {
    text(Encoding::Hex, &generator(Curve::Bn254, group))
}

/// The reply's segments. No item here is long enough to be cut.
pub fn segments(
    name: &str,
    protocol: Protocol,
    body: Vec<u8>,
) -> Result<Vec<Vec<u8>>, RequestError> {
    let request = route(name).read(protocol, body, LIMITS)?;
    let outcomes = request.work.compute(0..request.work.units().len()).into_iter();
    let results = outcomes.map(|outcome| ItemResult { outcome, device: Device::Cpu });
    Ok(request.envelope.write(results.collect()))
}

pub fn answer(name: &str, body: &impl ToString) -> Result<Value, RequestError> {
    let text = segments(name, Protocol::Json, body.to_string().into())?.concat();
    Ok(serde_json::from_slice(&text).unwrap())
}

pub fn refusal(name: &str, body: &impl ToString) -> String {
    let error = answer(name, body).unwrap_err();
    format!("{}: {}", error.code.name(), error.message)
}
