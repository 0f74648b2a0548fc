//! An HTTP/2 connection, for the gRPC port.

use pairingd_http2::{Bytes, Connection, Event, Fields, StreamId};
use parking_lot::Mutex;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::reply::Reply;

#[pyclass(frozen, module = "pairingd._native")]
pub struct Http2(Mutex<Connection>);

#[pymethods]
impl Http2 {
    #[new]
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn receive(&self, data: PyBackedBytes) {
        self.0.lock().receive(Bytes::from_owner(data));
    }

    /// Each event's stream, its kind, and what it carries.
    fn poll(&self, py: Python<'_>) -> PyResult<Vec<(StreamId, &'static str, Py<PyAny>)>> {
        let events = self.0.lock().poll();
        let convert = |(id, event)| {
            Ok(match event {
                Event::Opened(path, headers) => (id, "opened", (path, headers).into_py_any(py)?),
                Event::Data(parts) => (id, "data", join(py, &parts)?.into_py_any(py)?),
                Event::Ended => (id, "ended", py.None()),
                Event::Drained => (id, "drained", py.None()),
                Event::Reset => (id, "reset", py.None()),
            })
        };
        events.into_iter().map(convert).collect()
    }

    fn take_output(&self) -> Vec<u8> {
        self.0.lock().take_output()
    }

    fn has_input(&self) -> bool {
        self.0.lock().has_input()
    }

    fn is_closed(&self) -> bool {
        self.0.lock().is_closed()
    }

    fn go_away(&self) {
        self.0.lock().go_away();
    }

    fn release(&self, stream: StreamId, size: usize) {
        self.0.lock().release(stream, size);
    }

    fn send_headers(&self, stream: StreamId, fields: Fields, end: bool) {
        self.0.lock().send_headers(stream, fields, end);
    }

    fn send_data(&self, stream: StreamId, data: PyBackedBytes) {
        self.0.lock().send_data(stream, Bytes::from_owner(data));
    }

    /// Sends all that has not been read of a reply, without copying it.
    fn send_reply(&self, stream: StreamId, reply: &mut Reply) {
        let mut connection = self.0.lock();
        reply.segments.drain(..).for_each(|segment| connection.send_data(stream, segment.into()));
    }

    fn sent(&self, stream: StreamId) -> u64 {
        self.0.lock().sent(stream)
    }

    fn reset(&self, stream: StreamId, is_late: bool) {
        self.0.lock().reset(stream, is_late);
    }

    fn forget(&self, stream: StreamId) {
        self.0.lock().forget(stream);
    }
}

fn join<'py>(py: Python<'py>, parts: &[Bytes]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, parts.iter().map(Bytes::len).sum(), |mut rest| {
        for part in parts {
            let place;
            (place, rest) = std::mem::take(&mut rest).split_at_mut(part.len());
            place.copy_from_slice(part);
        }
        Ok(())
    })
}
