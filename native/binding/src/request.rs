//! Joins the wire's readers and writers to the pool, whose workers run them.

use pairingd_pool::{Encode, Parse, Request};
use pairingd_wire::{self as wire, Envelope, Limits, Route, json, protobuf};
use pyo3::prelude::*;

use crate::failure::failure;
use crate::wire::Upload;

/// A result's text besides its value, or most errors'.
const RESULT_BYTES: usize = 128;

/// An upload is JSON, and bytes are Protocol Buffers. The reply is the same.
#[derive(FromPyObject)]
pub enum Body<'py> {
    Json(Bound<'py, Upload>),
    Protobuf(Bound<'py, pyo3::types::PyBytes>),
}

/// The body's size, and what reads it.
pub fn parser(route: Route, body: Body<'_>, limits: Limits) -> (usize, Parse) {
    let (body, is_json) = match body {
        Body::Json(upload) => (upload.get().0.lock().take(), true),
        Body::Protobuf(message) => (message.as_bytes().to_vec(), false),
    };
    let size = body.len();
    let parse = move || {
        let read = if is_json { json::read } else { protobuf::read };
        let wire::Request { work, backend, envelope, timeout_ms } =
            read(route, &body, limits).map_err(failure)?;
        let encode: Encode = Box::new(move |results| match is_json {
            true => json::Reply::new(envelope, results).collect(),
            false => vec![protobuf::write(envelope, results)],
        });
        let reply_bytes = work.units().len() * result_bytes(envelope, is_json);
        Ok(Request { work, backend, timeout_ms, reply_bytes, encode })
    };
    (size, Box::new(parse))
}

fn result_bytes(envelope: Envelope, is_json: bool) -> usize {
    let has_values = matches!(envelope.route, Route::Pairings | Route::Products);
    let value = if has_values { envelope.options.curve.gt_bytes() } else { 0 };
    RESULT_BYTES + value * if is_json { 2 } else { 1 }
}
