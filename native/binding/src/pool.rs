//! The pool, for an event loop. Its threads never take the GIL: they queue an event, and make a
//! socket readable.

use std::io::{Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pairingd_pool::scheduler::{Capacity, JobId, Policy};
use pairingd_pool::{Parse, PoolEvent, PoolSettings, Submission, Usage};
use parking_lot::Mutex;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::catalogue::parse_address;
use crate::failure::exception;
use crate::memory::Permit;
use crate::reply::Reply;
use crate::request::{self, Body};
use crate::status::PoolStatus;
use crate::wire::{Limits, parse_route};

/// A request with no more pairs ends so soon that the news of its acceptance can wait for that.
const QUIET_PAIRS: usize = 64;

/// Accepted jobs, ended jobs, usage and cards' changes, as `_native.pyi` lays them out.
type Events = (
    Vec<(JobId, &'static str, usize)>,
    Vec<(JobId, Py<PyAny>)>,
    Vec<(String, &'static str, String, usize, usize, f64)>,
    Vec<(String, &'static str, Option<String>)>,
);

#[derive(Default)]
struct Inbox {
    events: Vec<PoolEvent>,
    /// Whether the socket has been written since the loop last took the events.
    signalled: bool,
}

/// What the server knows of a request before its body is read.
pub struct Ticket<'a> {
    pub permit: &'a Permit,
    pub weight: f64,
    /// Seconds since its first byte.
    pub elapsed: f64,
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct Pool {
    pool: pairingd_pool::Pool,
    inbox: Arc<Mutex<Inbox>>,
    signal: UnixStream,
}

impl Pool {
    /// Queues any kind of work. `parse` runs on a worker.
    pub fn enqueue(
        &self,
        job: JobId,
        tenant: &str,
        Ticket { permit, weight, elapsed }: Ticket<'_>,
        body_bytes: usize,
        parse: Parse,
    ) -> PyResult<()> {
        if !(weight.is_finite() && weight > 0.0) {
            return Err(PyValueError::new_err("a weight must be positive"));
        }
        let (now, elapsed) =
            (Instant::now(), Duration::try_from_secs_f64(elapsed).unwrap_or_default());
        let (tenant, permit, began) =
            (tenant.into(), permit.share()?, now.checked_sub(elapsed).unwrap_or(now));
        self.pool.submit(job, Submission { tenant, weight, permit, began, body_bytes, parse });
        Ok(())
    }
}

#[pymethods]
impl Pool {
    #[new]
    #[pyo3(signature = (*, threads, cards, cards_first, queue_seconds, queue_bytes, audit_rate, probe_interval, fault_folder))]
    #[expect(clippy::too_many_arguments, reason = "Python passes them by name")]
    fn new(
        threads: usize,
        cards: Vec<String>,
        cards_first: bool,
        queue_seconds: f64,
        queue_bytes: usize,
        audit_rate: f64,
        probe_interval: Duration,
        fault_folder: PathBuf,
    ) -> PyResult<Self> {
        let policy = if cards_first { Policy::CardsFirst } else { Policy::Fastest };
        let capacity = Capacity { seconds: queue_seconds, bytes: queue_bytes };
        let settings =
            PoolSettings { threads, policy, capacity, audit_rate, probe_interval, fault_folder };
        let cards = cards.iter().map(|card| parse_address(card)).collect::<PyResult<_>>()?;
        let (signal, writer) = UnixStream::pair()?;
        signal.set_nonblocking(true)?;
        writer.set_nonblocking(true)?;
        let inbox = Arc::new(Mutex::new(Inbox::default()));
        let shared = inbox.clone();
        let pool = pairingd_pool::Pool::new(settings, cards, move |event| {
            let is_urgent = !matches!(event, PoolEvent::Accepted(_, _, ..=QUIET_PAIRS));
            let mut inbox = shared.lock();
            inbox.events.push(event);
            if is_urgent && !std::mem::replace(&mut inbox.signalled, true) {
                drop(inbox);
                // This fails only if the socket is full, and so readable, or its reader has gone.
                let _ = (&writer).write(&[0]);
            }
        })?;
        Ok(Self { pool, inbox, signal })
    }

    fn fileno(&self) -> RawFd {
        self.signal.as_raw_fd()
    }

    fn events(&self, py: Python<'_>) -> PyResult<Events> {
        // A byte that comes later only causes another call.
        let _ = (&self.signal).read(&mut [0; 64]);
        let Inbox { events, .. } = std::mem::take(&mut *self.inbox.lock());
        let (mut accepted, mut ended, mut usage, mut cards) = Events::default();
        let row = |Usage { tenant, curve, device, answered, failed, seconds }| {
            (tenant.to_string(), curve.name(), device.to_string(), answered, failed, seconds)
        };
        for event in events {
            match event {
                PoolEvent::Accepted(job, curve, pairs) => accepted.push((job, curve.name(), pairs)),
                PoolEvent::Ended(job, outcome, used) => {
                    usage.extend(used.into_iter().map(row));
                    let outcome = match outcome {
                        Ok(reply) => Reply::from(reply).into_py_any(py),
                        Err(failure) => exception(failure).into_py_any(py),
                    };
                    ended.push((job, outcome?));
                }
                PoolEvent::Used(used) => usage.extend(used.into_iter().map(row)),
                PoolEvent::Card(card, state, why) => {
                    cards.push((card.to_string(), state.name(), why))
                }
            }
        }
        Ok((accepted, ended, usage, cards))
    }

    fn check_room(&self, tenant: &str, size: usize) -> PyResult<()> {
        self.pool.check_room(tenant, size).map_err(exception)
    }

    #[pyo3(signature = (job, tenant, route, body, limits, permit, weight=1.0, elapsed=0.0))]
    #[expect(clippy::too_many_arguments, reason = "an object for them would cost every request")]
    fn submit(
        &self,
        job: JobId,
        tenant: &str,
        route: &str,
        body: Body<'_>,
        limits: &Limits,
        permit: &Permit,
        weight: f64,
        elapsed: f64,
    ) -> PyResult<()> {
        let (body_bytes, parse) = request::parser(parse_route(route)?, body, limits.0);
        self.enqueue(job, tenant, Ticket { permit, weight, elapsed }, body_bytes, parse)
    }

    fn cancel(&self, job: JobId) {
        self.pool.cancel(job);
    }

    fn start_card(&self, index: usize) -> PyResult<()> {
        Ok(self.pool.start_card(index)?)
    }

    fn give_up_card(&self, index: usize, reason: String) {
        self.pool.give_up_card(index, reason);
    }

    fn drain(&self, index: usize) {
        self.pool.drain(index);
    }

    fn resume(&self, index: usize) {
        self.pool.resume(index);
    }

    fn status(&self) -> PoolStatus {
        self.pool.status().into()
    }

    fn close(&self) {
        self.pool.close();
    }
}
