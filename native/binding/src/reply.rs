//! A reply that a worker has written.

use std::collections::VecDeque;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

#[pyclass(module = "pairingd._native")]
pub struct Reply {
    /// What has not been read yet.
    pub segments: VecDeque<Vec<u8>>,
    #[pyo3(get)]
    size: usize,
    #[pyo3(get)]
    parse_seconds: f64,
    #[pyo3(get)]
    queue_seconds: f64,
    #[pyo3(get)]
    compute_seconds: f64,
}

impl From<pairingd_pool::Reply> for Reply {
    fn from(reply: pairingd_pool::Reply) -> Self {
        Self {
            size: reply.segments.iter().map(Vec::len).sum(),
            segments: reply.segments.into(),
            parse_seconds: reply.parse_seconds,
            queue_seconds: reply.queue_seconds,
            compute_seconds: reply.compute_seconds,
        }
    }
}

#[pymethods]
impl Reply {
    /// The next segment, and whether more follow.
    fn read(&mut self) -> (Vec<u8>, bool) {
        (self.segments.pop_front().unwrap_or_default(), !self.segments.is_empty())
    }

    /// All that has not been read.
    fn take<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        PyBytes::new_with(py, self.segments.iter().map(Vec::len).sum(), |mut rest| {
            for segment in self.segments.drain(..) {
                let (place, after) = std::mem::take(&mut rest).split_at_mut(segment.len());
                place.copy_from_slice(&segment);
                rest = after;
            }
            Ok(())
        })
    }
}
