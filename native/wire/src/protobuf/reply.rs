//! Writes a gRPC reply.

use pairingd_batch::Answer;
use pairingd_batch::ItemResult;
use prost::Message;

use crate::summary::SearchSummary;
use crate::{Envelope, Route};

/// The union of `ValueResponse` and `CheckResponse`.
#[derive(Message)]
struct AnyResponse {
    #[prost(string, tag = 1)]
    curve: String,
    #[prost(string, tag = 2)]
    pairing: String,
    #[prost(string, tag = 3)]
    gt_format: String,
    #[prost(message, repeated, tag = 4)]
    results: Vec<AnyResult>,
}

/// The union of `ValueResult` and `CheckResult`.
#[derive(Message)]
struct AnyResult {
    #[prost(bytes = "vec", optional, tag = 1)]
    gt: Option<Vec<u8>>,
    #[prost(bool, optional, tag = 2)]
    ok: Option<bool>,
    #[prost(message, optional, tag = 3)]
    error: Option<AnyError>,
    #[prost(string, tag = 4)]
    device: String,
}

/// The union of `ItemError` and `EntryError`.
#[derive(Message)]
struct AnyError {
    #[prost(string, tag = 1)]
    code: String,
    #[prost(string, tag = 2)]
    message: String,
    #[prost(uint32, tag = 3)]
    index: u32,
}

#[derive(Message)]
struct SearchResponse {
    #[prost(uint32, repeated, tag = 1)]
    matches: Vec<u32>,
    #[prost(message, repeated, tag = 2)]
    errors: Vec<AnyError>,
    #[prost(string, repeated, tag = 3)]
    devices: Vec<String>,
}

/// The message that carries `results`.
pub fn write(envelope: Envelope, results: Vec<ItemResult>) -> Vec<u8> {
    let Envelope { route, options, .. } = envelope;
    let error = |index, error: &_| AnyError {
        message: route.describe(error),
        code: error.code.name().into(),
        index,
    };
    if route == Route::Search {
        let SearchSummary { matches, devices } = SearchSummary::of(&results);
        let errors = (0..)
            .zip(&results)
            .filter_map(|(index, result)| Some(error(index, result.outcome.as_ref().err()?)))
            .collect();
        return SearchResponse { matches, errors, devices }.encode_to_vec();
    }
    let result = |ItemResult { outcome, device }| {
        let answered = || AnyResult { device: device.to_string(), ..AnyResult::default() };
        match outcome {
            Ok(Answer::Value(value)) => AnyResult { gt: Some(value), ..answered() },
            Ok(Answer::Verdict(ok)) => AnyResult { ok: Some(ok), ..answered() },
            Ok(Answer::Piece(_)) => unreachable!("the pool joins pieces"),
            Err(failure) => AnyResult { error: Some(error(0, &failure)), ..AnyResult::default() },
        }
    };
    let response = AnyResponse {
        curve: options.curve.name().into(),
        pairing: options.pairing.name().into(),
        gt_format: options.gt_format.name().into(),
        results: results.into_iter().map(result).collect(),
    };
    response.encode_to_vec()
}
