//! `/v1/points`.

use pairingd_batch::senders::{self, PointItem, PointsSetup};
use pairingd_encoding::Options;

use super::pairs::derivation;
use crate::choices::{self, INFINITY_RULES, choose};
use crate::error::RequestError;
use crate::messages as m;
use crate::reply::Answers;
use crate::request::{Input, Request};

pub fn read(mut input: Input) -> Result<Request, RequestError> {
    let request: m::PointsRequest = input.decode()?;
    let settings = input.settings(&request.encoding, &request.backend, request.timeout_ms)?;
    let options = Options {
        reject_infinity: choose("infinity", &request.infinity, INFINITY_RULES)?,
        ..choices::options(choices::curve(&request.curve)?, "", &request.point_format, "")?
    };
    let point = |given| settings.source.point(given);
    let setup = PointsSetup {
        g1: request.g1.map(point),
        g2: request.g2.map(point),
        dst: request.dst.map(String::into_bytes),
        compress: request.compress,
    };
    let item = |m::PointItem { g1, g2, g1_message, g2_message, scalar }| PointItem {
        g1: g1.map(point),
        g2: g2.map(point),
        derivation: derivation(settings.source, [g1_message, g2_message, scalar]),
    };
    let work = senders::points(options, setup, request.points.into_iter().map(item).collect())?;
    Ok(settings.request(work, options, Answers::Points))
}
