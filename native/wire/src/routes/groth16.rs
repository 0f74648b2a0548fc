//! `/v1/verify/groth16`.

use pairingd_batch::verify;

use crate::choices;
use crate::error::RequestError;
use crate::json::snarkjs;
use crate::messages as m;
use crate::reply::Answers;
use crate::request::{Input, Request};

pub fn read(mut input: Input) -> Result<Request, RequestError> {
    let request: m::VerifyGroth16Request = input.decode()?;
    let settings = input.settings(&request.encoding, &request.backend, request.timeout_ms)?;
    let encoding = choices::encoding(&request.encoding)?;
    let (curve, key) =
        snarkjs::key(&request.verification_key, encoding).map_err(RequestError::bad_request)?;
    let asked = choices::curve_or(curve, &request.curve)?;
    if asked != curve {
        let message = format!("curve is {asked}, but verification_key is on {curve}");
        return Err(RequestError::bad_request(message));
    }
    let options = choices::options(curve, &request.pairing, "", &request.gt_format)?;
    let inputs = key.ic.len().saturating_sub(1);
    input.limits.check_pairs(request.proofs.len() * (4 + inputs / 8))?;
    let item = |m::Groth16Proof { proof, public }| {
        snarkjs::proof(&proof, &public, (curve, inputs), encoding)
    };
    let work = verify::groth16(curve, key, request.proofs.into_iter().map(item).collect())?;
    Ok(settings.request(work, options, Answers::Verdicts))
}
