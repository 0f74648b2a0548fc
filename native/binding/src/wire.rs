//! Routes, limits and uploads, as the event loop sees them.

use std::collections::BTreeMap;

use pairingd_wire::{self as wire, choices};
use parking_lot::Mutex;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::failure::refused;

pub fn parse_route(name: &str) -> PyResult<&'static wire::Route> {
    wire::Route::named(name).ok_or_else(|| PyValueError::new_err("no such route"))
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
pub struct Upload(pub Mutex<wire::Upload>);

#[pymethods]
impl Upload {
    #[new]
    fn new(limits: &Limits, route: &str) -> PyResult<Self> {
        Ok(Self(Mutex::new(wire::Upload::new(parse_route(route)?, limits.0))))
    }

    fn feed(&self, data: &[u8]) -> PyResult<()> {
        self.0.lock().feed(data).map_err(refused)
    }
}

#[pyclass(frozen, get_all, module = "pairingd._native")]
pub struct Route {
    name: &'static str,
    method: Option<&'static str>,
    path: Option<&'static str>,
    service: &'static str,
    rpc: &'static str,
    streaming: bool,
    computes: bool,
}

#[pymethods]
impl Route {
    fn check(&self, py: Python<'_>, message: &[u8], limits: &Limits) -> PyResult<()> {
        let route = parse_route(self.name)?;
        py.detach(|| route.check(message, limits.0)).map_err(refused)
    }

    fn to_message(
        &self,
        py: Python<'_>,
        body: &Upload,
        limits: &Limits,
        parameters: BTreeMap<String, String>,
    ) -> PyResult<Vec<u8>> {
        let route = parse_route(self.name)?;
        let parameters: Vec<_> = parameters.iter().map(|(k, v)| (k.as_str(), v.as_str())).collect();
        let body = body.0.lock().take();
        py.detach(move || route.to_message(&body, &parameters, limits.0)).map_err(refused)
    }

    fn to_json(&self, py: Python<'_>, reply: &[u8], encoding: &str) -> PyResult<Vec<u8>> {
        let route = parse_route(self.name)?;
        py.detach(|| route.to_json(reply, choices::encoding(encoding)?)).map_err(refused)
    }
}

#[pyfunction]
pub fn routes() -> Vec<Route> {
    let describe = |route: &wire::Route| {
        let &wire::Route { name, method, path, service, rpc, streaming, .. } = route;
        Route { name, method, path, service, rpc, streaming, computes: route.computes() }
    };
    wire::Route::all().iter().map(describe).collect()
}

#[pyfunction]
pub fn openapi() -> String {
    wire::openapi::describe().to_string()
}
