//! `/v1/verify/bls`.

use pairingd_arithmetic::Curve;
use pairingd_batch::verify::{self, BlsItem, BlsScheme, BlsSetup};

use crate::choices::{self, GROUPS, choose, choose_named};
use crate::error::RequestError;
use crate::messages as m;
use crate::reply::Answers;
use crate::request::{Input, Request};
use crate::source::Source;

pub fn read(mut input: Input) -> Result<Request, RequestError> {
    let request: m::VerifyBlsRequest = input.decode()?;
    let settings = input.settings(&request.encoding, &request.backend, request.timeout_ms)?;
    let curve = choices::curve_or(Curve::Bls12_381, &request.curve)?;
    let options =
        choices::options(curve, &request.pairing, &request.point_format, &request.gt_format)?;
    if request.scheme.is_empty() {
        return Err(choices::missing("scheme"));
    }
    let pairs = |item: &m::BlsSignature| {
        input.rpc.weight.with_list(item.public_keys.len().max(item.messages.len()))
    };
    input.limits.check_pairs(request.signatures.iter().map(pairs).sum())?;

    let point = |given| settings.source.point(given);
    let bytes = |given| settings.source.bytes(given);
    let setup = BlsSetup {
        scheme: choose_named("scheme", &request.scheme, &BlsScheme::ALL, BlsScheme::name)?,
        signature_group: choose("signature_group", &request.signature_group, GROUPS)?,
        dst: request.dst.map(String::into_bytes),
        public_key: request.public_key.map(point),
    };
    let item = |item: m::BlsSignature| BlsItem {
        signature: item.signature.map(point),
        public_keys: match &item.public_keys[..] {
            // JSON's `[]`. Beside a key of the item's own, it is a generated client's default.
            [mark] if mark.is_empty() && settings.source != Source::Protobuf => {
                item.public_key.is_none().then(Vec::new)
            }
            _ => list(item.public_keys, point),
        },
        public_key: item.public_key.map(point),
        message: item.message.map(bytes),
        messages: list(item.messages, bytes),
    };
    let work = verify::bls(options, setup, request.signatures.into_iter().map(item).collect())?;
    Ok(settings.request(work, options, Answers::Verdicts))
}

/// A message cannot tell an empty list from none.
fn list<T>(fields: Vec<Vec<u8>>, read: impl Fn(Vec<u8>) -> T) -> Option<Vec<T>> {
    (!fields.is_empty()).then(|| fields.into_iter().map(read).collect())
}
