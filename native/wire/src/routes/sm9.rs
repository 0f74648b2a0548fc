//! `/v1/verify/sm9`.

use pairingd_arithmetic::Curve;
use pairingd_encoding::Options;
use pairingd_sm9_verifier::Item;

use crate::choices;
use crate::error::RequestError;
use crate::messages as m;
use crate::reply::Answers;
use crate::request::{Input, Request};

pub fn read(mut input: Input) -> Result<Request, RequestError> {
    let request: m::VerifySm9Request = input.decode()?;
    let settings = input.settings(&request.encoding, &request.backend, request.timeout_ms)?;
    if choices::curve_or(Curve::Sm9, &request.curve)? != Curve::Sm9 {
        return Err(RequestError::bad_request("SM9 signatures are verified on sm9 only"));
    }
    let missing = || RequestError::bad_request("master_public_key is missing");
    let key = settings.source.point(request.master_public_key.ok_or_else(missing)?);
    input.limits.check_pairs(input.rpc.weight.fixed * request.signatures.len())?;
    let bytes = |given: Option<_>| settings.source.bytes(given.ok_or("is missing")?);
    let item = |m::Sm9Signature { identity, message, h, s }| Item {
        identity,
        message: bytes(message),
        h: bytes(h),
        s: s.map(|given| settings.source.point(given)),
    };
    let work =
        pairingd_sm9_verifier::work(&key, request.signatures.into_iter().map(item).collect())?;
    Ok(settings.request(work, Options::new(Curve::Sm9), Answers::Verdicts))
}
