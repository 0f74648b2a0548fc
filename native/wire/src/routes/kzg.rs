//! `/v1/verify/kzg`.

use pairingd_arithmetic::Curve;
use pairingd_batch::verify::{self, KzgItem};

use crate::choices;
use crate::error::RequestError;
use crate::messages as m;
use crate::reply::Answers;
use crate::request::{Input, Request};

pub fn read(mut input: Input) -> Result<Request, RequestError> {
    let request: m::VerifyKzgRequest = input.decode()?;
    let settings = input.settings(&request.encoding, &request.backend, request.timeout_ms)?;
    let curve = choices::curve_or(Curve::Bls12_381, &request.curve)?;
    let options =
        choices::options(curve, &request.pairing, &request.point_format, &request.gt_format)?;
    let tau_g2 = request.tau_g2.ok_or_else(|| RequestError::bad_request("tau_g2 is missing"))?;
    input.limits.check_pairs(input.rpc.weight.fixed * request.openings.len())?;
    let point = |given| settings.source.point(given);
    let bytes = |given: Option<_>| settings.source.bytes(given.ok_or("is missing")?);
    let item = |m::KzgOpening { commitment, z, y, proof }| KzgItem {
        commitment: commitment.map(point),
        z: bytes(z),
        y: bytes(y),
        proof: proof.map(point),
    };
    let items = request.openings.into_iter().map(item).collect();
    let work = verify::kzg(options, point(tau_g2), items)?;
    Ok(settings.request(work, options, Answers::Verdicts))
}
