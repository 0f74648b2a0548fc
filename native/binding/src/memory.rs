//! The budget for requests' memory.

use std::sync::Arc;

use parking_lot::Mutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

#[pyclass(frozen, module = "pairingd._native")]
pub struct Memory(Arc<pairingd_pool::Memory>);

#[pymethods]
impl Memory {
    #[new]
    fn new(limit: usize) -> Self {
        Self(pairingd_pool::Memory::new(limit))
    }

    #[getter]
    fn held(&self) -> usize {
        self.0.held()
    }

    fn permit(&self) -> Permit {
        Permit(Mutex::new(Some(self.0.permit())))
    }
}

/// It is `None` once the server has released it. The pool may hold it for longer.
#[pyclass(frozen, module = "pairingd._native")]
pub struct Permit(Mutex<Option<Arc<pairingd_pool::Permit>>>);

impl Permit {
    pub fn share(&self) -> PyResult<Arc<pairingd_pool::Permit>> {
        self.0.lock().clone().ok_or_else(|| PyRuntimeError::new_err("the permit was released"))
    }
}

#[pymethods]
impl Permit {
    #[getter]
    fn size(&self) -> usize {
        self.0.lock().as_ref().map_or(0, |permit| permit.size())
    }

    fn resize(&self, size: usize) -> bool {
        self.0.lock().as_ref().is_some_and(|permit| permit.resize(size))
    }

    fn release(&self) {
        self.0.lock().take();
    }
}
