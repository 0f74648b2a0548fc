//! The structs that prost makes from `openapi/pairingd.proto`.
//!
//! In a request that came as JSON, each `bytes` field holds that field's JSON text. Read it through
//! a [`Source`](crate::Source).
#![allow(missing_docs)]

include!(concat!(env!("OUT_DIR"), "/pairingd.v1.rs"));
