//! Limits and uploads, as the event loop sees them.

use pairingd_wire::{self as wire, Route, json};
use parking_lot::Mutex;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::failure::refused;

pub fn parse_route(name: &str) -> PyResult<Route> {
    Route::named(name).ok_or_else(|| PyValueError::new_err("no such route"))
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct Limits(pub wire::Limits);

#[pymethods]
impl Limits {
    #[new]
    fn new(max_pairs: usize, max_body_bytes: usize) -> Self {
        Self(wire::Limits { max_pairs, max_body_bytes })
    }

    fn check_bytes(&self, size: usize) -> PyResult<()> {
        self.0.check_bytes(size).map_err(refused)
    }
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct Upload(pub Mutex<json::Upload>);

#[pymethods]
impl Upload {
    #[new]
    fn new(limits: &Limits) -> Self {
        Self(Mutex::new(json::Upload::new(limits.0)))
    }

    fn feed(&self, data: &[u8]) -> PyResult<()> {
        self.0.lock().feed(data).map_err(refused)
    }
}
