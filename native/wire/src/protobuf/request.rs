//! Reads a gRPC request.

use pairingd_batch::Pair;
use pairingd_encoding::{Encoding, RawPoint};
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use prost::{DecodeError, Message};

use crate::draft::Draft;
use crate::{Limits, Request, RequestError, Route};

/// The four requests number their fields alike, so their union reads any of them.
#[derive(Message)]
struct AnyRequest {
    #[prost(string, tag = 1)]
    curve: String,
    #[prost(string, tag = 2)]
    pairing: String,
    #[prost(string, tag = 3)]
    backend: String,
    #[prost(string, tag = 4)]
    infinity: String,
    #[prost(string, tag = 5)]
    point_format: String,
    #[prost(string, tag = 6)]
    gt_format: String,
    #[prost(bytes = "vec", optional, tag = 7)]
    g1: Option<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = 8)]
    g2: Option<Vec<u8>>,
    /// `pairs` or `entries`.
    #[prost(message, repeated, tag = 9)]
    pairs: Vec<AnyPair>,
    /// `products` or `checks`.
    #[prost(message, repeated, tag = 10)]
    lists: Vec<Factors>,
    #[prost(string, tag = 11)]
    hash: String,
    #[prost(bytes = "vec", tag = 12)]
    prefix: Vec<u8>,
    #[prost(uint32, optional, tag = 13)]
    tag_bytes: Option<u32>,
}

const PAIRS_FIELD: u32 = 9;
const LISTS_FIELD: u32 = 10;
const FACTORS_FIELD: u32 = 1;

/// The union of `PointPair`, `Factor` and `Entry`.
#[derive(Message)]
struct AnyPair {
    #[prost(bytes = "vec", optional, tag = 1)]
    g1: Option<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = 2)]
    g2: Option<Vec<u8>>,
    #[prost(bool, tag = 3)]
    negate: bool,
    #[prost(bytes = "vec", tag = 4)]
    tag: Vec<u8>,
}

#[derive(Message)]
struct Factors {
    #[prost(message, repeated, tag = 1)]
    pairs: Vec<AnyPair>,
}

/// Reads `body`, and checks its options and shared points.
pub fn read(route: Route, body: &[u8], limits: Limits) -> Result<Request, RequestError> {
    let malformed = |_| RequestError::bad_request("the message is not valid Protocol Buffers");
    limits.check_bytes(body.len())?;
    limits.check_pairs(count_pairs(body).map_err(malformed)?)?;
    let message = AnyRequest::decode(body).map_err(malformed)?;

    let given = |option: String| Some(option).filter(|text| !text.is_empty());
    let mut draft = Draft {
        curve: given(message.curve),
        pairing: given(message.pairing),
        backend: given(message.backend),
        infinity: given(message.infinity),
        point_format: given(message.point_format),
        gt_format: given(message.gt_format),
        g1: message.g1.map(RawPoint::Bytes),
        g2: message.g2.map(RawPoint::Bytes),
        hash: given(message.hash),
        prefix: message.prefix,
        tag_bytes: message.tag_bytes.map(u64::from),
        ..Draft::default()
    };
    let pair = |g1: Option<_>, g2: Option<_>, negate| Pair {
        g1: g1.map(RawPoint::Bytes),
        g2: g2.map(RawPoint::Bytes),
        negate,
    };
    match route {
        Route::Pairings | Route::Search => {
            for AnyPair { g1, g2, tag, .. } in message.pairs {
                draft.pairs.push(pair(g1, g2, false));
                draft.tags.extend((route == Route::Search).then_some(Ok(tag)));
                draft.end_item();
            }
        }
        Route::Products | Route::Checks => {
            for list in message.lists {
                draft.pairs.extend(list.pairs.into_iter().map(|f| pair(f.g1, f.g2, f.negate)));
                draft.end_item();
            }
        }
    }
    draft.finish(route, Encoding::Hex)
}

/// An empty pair is 2 bytes on the wire and 80 in memory, so pairs are counted before decoding.
fn count_pairs(body: &[u8]) -> Result<usize, DecodeError> {
    let mut pairs = 0;
    each_message(body, |field, list| {
        let mut factors = 0;
        if field == LISTS_FIELD {
            each_message(list, |field, _| {
                factors += usize::from(field == FACTORS_FIELD);
                Ok(())
            })?;
        }
        if matches!(field, PAIRS_FIELD | LISTS_FIELD) {
            pairs += factors.max(1);
        }
        Ok(())
    })?;
    Ok(pairs)
}

/// Calls `each` with the number and the contents of every length-delimited field.
fn each_message(
    mut rest: &[u8],
    mut each: impl FnMut(u32, &[u8]) -> Result<(), DecodeError>,
) -> Result<(), DecodeError> {
    while !rest.is_empty() {
        let (field, wire_type) = decode_key(&mut rest)?;
        let mut contents = rest;
        skip_field(wire_type, field, &mut rest, DecodeContext::default())?;
        if wire_type == WireType::LengthDelimited {
            let length = decode_varint(&mut contents)? as usize;
            each(field, &contents[..length])?;
        }
    }
    Ok(())
}
