//! From each computing route's message to the pool's work.

mod bls;
mod groth16;
mod kzg;
mod pairs;
mod points;
mod sm9;

use crate::error::RequestError;
use crate::request::{Input, Request};

type Reader = fn(Input) -> Result<Request, RequestError>;

/// The reader of a request message. REST and gRPC serve every route that has one.
pub fn reader(message: &str) -> Option<Reader> {
    Some(match message {
        "PairRequest" => pairs::pairings,
        "ProductRequest" => pairs::products,
        "CheckRequest" => pairs::checks,
        "SearchRequest" => pairs::search,
        "PointsRequest" => points::read,
        "VerifyBlsRequest" => bls::read,
        "VerifyGroth16Request" => groth16::read,
        "VerifyKzgRequest" => kzg::read,
        "VerifySm9Request" => sm9::read,
        _ => return None,
    })
}
