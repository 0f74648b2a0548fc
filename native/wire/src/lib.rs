//! Requests and replies, as Protocol Buffers and as JSON.
//!
//! `openapi/pairingd.proto` defines them. A JSON body is first rewritten as the gRPC message, so the
//! two protocols accept the same things and refuse them in the same words. No error repeats a value
//! that could be a point.
//!
//! A new route is an `rpc` in that file and a reader in `routes`, which makes the pool's work.

pub mod choices;
mod error;
mod json;
mod limits;
pub mod messages;
pub mod openapi;
mod protobuf;
mod reply;
mod request;
mod route;
mod routes;
mod schema;
mod source;

pub use error::{ErrorCode, RequestError};
pub use json::Upload;
pub use limits::Limits;
pub use reply::Envelope;
pub use request::Request;
pub use route::Route;
pub use source::{Protocol, Source};
