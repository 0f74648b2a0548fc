//! `/v1/verify/groth16`.

use pairingd_arithmetic::Curve;
use pairingd_batch::verify;

use crate::choices;
use crate::error::RequestError;
use crate::json::groth16;
use crate::messages as m;
use crate::reply::Answers;
use crate::request::{Input, Request};

pub fn read(mut input: Input) -> Result<Request, RequestError> {
    let request: m::VerifyGroth16Request = input.decode()?;
    let settings = input.settings(&request.encoding, &request.backend, request.timeout_ms)?;
    let encoding = choices::encoding(&request.encoding)?;
    let (named, key) =
        groth16::key(&request.verification_key, encoding).map_err(RequestError::bad_request)?;
    let found = named.or_else(|| groth16::curve_of(&key, &request.point_format));
    let curve = choices::curve_or(found.unwrap_or(Curve::Bn254), &request.curve)?;
    if let Some(found) = found.filter(|&found| found != curve) {
        let message = format!("curve is {curve}, but verification_key is on {found}");
        return Err(RequestError::bad_request(message));
    }
    let options =
        choices::options(curve, &request.pairing, &request.point_format, &request.gt_format)?;
    let inputs = key.ic.len().saturating_sub(1);
    input.limits.check_pairs(request.proofs.len() * input.rpc.weight.with_list(inputs))?;
    let item = |m::Groth16Proof { proof, public }| {
        groth16::proof(&proof, &public, (options, inputs), encoding)
    };
    let work = verify::groth16(options, key, request.proofs.into_iter().map(item).collect())?;
    Ok(settings.request(work, options, Answers::Verdicts))
}
