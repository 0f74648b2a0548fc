//! Jobs that keep their outcome for Python, so that their reply is empty.

use std::sync::Arc;

use pairingd_batch::{Backend, ItemResult, Work};
use pairingd_pool::{Encode, Failure, Parse, Request};
use parking_lot::Mutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// Where a worker leaves a job's outcome.
pub struct Slot<T>(Arc<Mutex<Option<T>>>);

impl<T: Send + 'static> Slot<T> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    /// A job that fills the slot. Both closures run on workers.
    pub fn job<W: Work + 'static>(
        &self,
        backend: Backend,
        work: impl FnOnce() -> Result<W, Failure> + Send + 'static,
        conclude: impl FnOnce(Vec<ItemResult>) -> T + Send + 'static,
    ) -> Parse {
        let slot = self.0.clone();
        let encode: Encode = Box::new(move |results| {
            let outcome = conclude(results);
            *slot.lock() = Some(outcome);
            Vec::new()
        });
        Box::new(move || {
            let work = Box::new(work()?);
            Ok(Request { work, backend, timeout_ms: None, reply_bytes: 0, encode })
        })
    }

    pub fn take(&self) -> PyResult<T> {
        self.0.lock().take().ok_or_else(|| PyRuntimeError::new_err("the job has not ended"))
    }
}
