//! Reads the `bytes` fields of a request, which hold JSON text if the request came as JSON.
//!
//! What is wrong with one of them is its item's error, so nothing here fails a request.

use pairingd_batch::RawBytes;
use pairingd_encoding::{Encoding, RawPoint, RawScalar};

use crate::choices;
use crate::error::RequestError;
use crate::json;

/// How a request came, and so how its reply goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// REST.
    Json,
    /// gRPC.
    Protobuf,
}

/// What a request's `bytes` fields hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// JSON text, whose strings are in this encoding.
    Json(Encoding),
    /// The bytes themselves.
    Protobuf,
}

impl Source {
    /// From a request's protocol and its `encoding` field.
    pub fn new(protocol: Protocol, encoding: &str) -> Result<Self, RequestError> {
        let encoding = choices::encoding(encoding)?;
        Ok(match protocol {
            Protocol::Json => Self::Json(encoding),
            Protocol::Protobuf => Self::Protobuf,
        })
    }

    /// A field of the form `POINT`.
    pub fn point(self, field: Vec<u8>) -> RawPoint {
        match self {
            _ if field.len() > RawPoint::MAX_LENGTH => RawPoint::TOO_LONG,
            Self::Json(encoding) => json::point_in_field(field, encoding),
            Self::Protobuf => RawPoint::Bytes(field),
        }
    }

    /// A field of the form `SCALAR`.
    pub fn scalar(self, field: Vec<u8>) -> RawScalar {
        match self {
            _ if field.len() > RawPoint::MAX_LENGTH => json::SCALAR_TOO_LONG,
            Self::Json(_) => json::scalar_in_field(&field),
            Self::Protobuf => RawScalar::Bytes(field),
        }
    }

    /// A plain `bytes` field, or what follows its name in an error.
    pub fn bytes(self, field: Vec<u8>) -> RawBytes {
        match self {
            Self::Json(encoding) => json::bytes(&field, encoding),
            Self::Protobuf => Ok(field),
        }
    }

    /// The `prefix` of tags, which is empty by default.
    pub fn prefix(self, field: Vec<u8>) -> Result<Vec<u8>, RequestError> {
        let bytes = if field.is_empty() { Ok(field) } else { self.bytes(field) };
        bytes.map_err(|cause| RequestError::bad_request(format!("prefix {cause}")))
    }

    /// A tag that must have `length` bytes.
    pub fn tag(self, field: Vec<u8>, length: usize) -> RawBytes {
        if field.len() > RawPoint::MAX_LENGTH {
            return Err(format!("is far too long; tag_bytes is {length}"));
        }
        let sized = |tag: Vec<u8>| match tag.len() {
            bytes if bytes == length => Ok(tag),
            bytes => Err(format!("has {bytes} bytes, but tag_bytes is {length}")),
        };
        let Self::Json(encoding) = self else { return sized(field) };
        let read = |encoding| json::bytes(&field, encoding).and_then(sized);
        read(encoding).map_err(|cause| match Encoding::ALL.into_iter().find(|&e| read(e).is_ok()) {
            Some(other) => format!("{cause}; it reads as {other}, so set encoding to {other}"),
            None => cause,
        })
    }
}
