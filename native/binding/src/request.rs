//! Joins the wire's readers and writers to the pool, whose workers run them.

use pairingd_http2::Bytes;
use pairingd_pool::{Parse, Request};
use pairingd_wire::{self as wire, Limits, Protocol, Route};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::failure::failure;
use crate::wire::Upload;

/// An upload is JSON, and bytes are Protocol Buffers. The reply is the same.
#[derive(FromPyObject)]
pub enum Body<'py> {
    Json(Bound<'py, Upload>),
    Protobuf(PyBackedBytes),
}

/// The body's size, and what reads it.
pub fn parser(route: &'static Route, body: Body<'_>, limits: Limits) -> (usize, Parse) {
    let (body, protocol) = match body {
        Body::Json(upload) => (upload.get().0.lock().take().into(), Protocol::Json),
        // A worker that drops this leaves the freeing to the event loop, and takes no GIL.
        Body::Protobuf(message) => (Bytes::from_owner(message), Protocol::Protobuf),
    };
    let size = body.len();
    let parse = move || {
        let wire::Request { work, backend, envelope, timeout_ms } =
            route.read(protocol, body, limits).map_err(failure)?;
        let reply_bytes = envelope.reply_bytes(work.units().len());
        let encode = Box::new(move |results| envelope.write(results));
        Ok(Request { work, backend, timeout_ms, reply_bytes, encode })
    };
    (size, Box::new(parse))
}
