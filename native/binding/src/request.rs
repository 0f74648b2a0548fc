//! Joins the wire's readers and writers to the pool, whose workers run them.

use pairingd_pool::{Parse, Request};
use pairingd_wire::{self as wire, Limits, Protocol, Route};
use pyo3::prelude::*;

use crate::failure::failure;
use crate::wire::Upload;

/// An upload is JSON, and bytes are Protocol Buffers. The reply is the same.
#[derive(FromPyObject)]
pub enum Body<'py> {
    Json(Bound<'py, Upload>),
    Protobuf(Bound<'py, pyo3::types::PyBytes>),
}

/// The body's size, and what reads it.
pub fn parser(route: &'static Route, body: Body<'_>, limits: Limits) -> (usize, Parse) {
    let (body, protocol) = match body {
        Body::Json(upload) => (upload.get().0.lock().take(), Protocol::Json),
        Body::Protobuf(message) => (message.as_bytes().to_vec(), Protocol::Protobuf),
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
