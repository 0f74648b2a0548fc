//! The pool's jobs for indexes.

use std::collections::BTreeSet;
use std::sync::Arc;

use pairingd_batch::{self as batch, Answer, Backend, ItemResult, StoredEntries};
use pairingd_pool::scheduler::JobId;
use parking_lot::Mutex;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::index_format::{IndexReader, Trapdoor};
use crate::memory::Permit;
use crate::outcome_slot::Slot;
use crate::pool::{Pool, Ticket};

/// A point as it is stored, or its error's code and cause.
#[derive(IntoPyObject)]
enum Checked {
    Good(Vec<u8>),
    Bad((&'static str, String)),
}

/// Checks the points of entries that are to be added. It may be submitted once.
#[pyclass(frozen, module = "pairingd._native")]
pub struct PointCheck {
    reader: Py<IndexReader>,
    fields: Mutex<Vec<Vec<u8>>>,
    slot: Slot<Vec<Checked>>,
}

#[pymethods]
impl PointCheck {
    #[new]
    fn new(reader: Py<IndexReader>, fields: Vec<Vec<u8>>) -> Self {
        Self { reader, fields: Mutex::new(fields), slot: Slot::new() }
    }

    fn submit(
        &self,
        pool: &Pool,
        tenant: &str,
        job: JobId,
        permit: &Permit,
        weight: f64,
        elapsed: f64,
    ) -> PyResult<()> {
        let (reader, fields) = (self.reader.get(), std::mem::take(&mut *self.fields.lock()));
        let (options, group, source) = (reader.options(), reader.format.group, reader.source);
        let size = fields.iter().map(Vec::len).sum();
        let work = move || {
            let points = fields.into_iter().map(|field| source.point(field)).collect();
            Ok(batch::PointCheck::new(options, group, points))
        };
        let checked = |result: ItemResult| match result.outcome {
            Ok(Answer::Value(point)) => Checked::Good(point),
            Ok(_) => unreachable!("a check gives its point"),
            Err(error) => Checked::Bad((error.code.name(), error.cause)),
        };
        let conclude = move |results: Vec<_>| results.into_iter().map(checked).collect();
        let parse = self.slot.job(Backend::Cpu, work, conclude);
        pool.enqueue(job, tenant, Ticket { permit, weight, elapsed }, size, parse)
    }

    fn outcomes(&self) -> PyResult<Vec<Checked>> {
        self.slot.take()
    }
}

/// The entries that match, the first that is damaged, and the devices that took part.
type Found = (Vec<usize>, Option<usize>, Vec<String>);

/// Tries one trapdoor on stored entries. It may be submitted again if it is refused.
#[pyclass(frozen, module = "pairingd._native")]
pub struct PageSearch {
    trapdoor: Trapdoor,
    entries: Arc<StoredEntries>,
    size: usize,
    slot: Slot<Found>,
}

#[pymethods]
impl PageSearch {
    #[new]
    fn new(trapdoor: &Trapdoor, points: &[u8], tags: &[u8], tag_counts: &[u8]) -> PyResult<Self> {
        let (format, columns) = (&trapdoor.format, [points, tags, tag_counts]);
        let entries = StoredEntries::new(format.options, format.group, format.tag_bytes, columns)
            .ok_or_else(|| PyValueError::new_err("the lengths disagree"))?;
        let (trapdoor, size) = (trapdoor.clone(), points.len() + tags.len());
        Ok(Self { trapdoor, entries: Arc::new(entries), size, slot: Slot::new() })
    }

    fn submit(
        &self,
        pool: &Pool,
        tenant: &str,
        job: JobId,
        permit: &Permit,
        weight: f64,
        elapsed: f64,
    ) -> PyResult<()> {
        let Trapdoor { format, context, backend } = self.trapdoor.clone();
        let (entries, compared) = (self.entries.clone(), self.entries.clone());
        let work = move || Ok(entries.tagging(context, format.hash(), backend));
        let conclude = move |results: Vec<ItemResult>| {
            let devices: BTreeSet<_> = results.iter().map(|result| result.device).collect();
            let devices = devices.iter().map(ToString::to_string).collect();
            match compared.matches(&results) {
                Ok(matches) => (matches, None, devices),
                Err(damaged) => (Vec::new(), Some(damaged), devices),
            }
        };
        let parse = self.slot.job(backend, work, conclude);
        pool.enqueue(job, tenant, Ticket { permit, weight, elapsed }, self.size, parse)
    }

    fn outcome(&self) -> PyResult<Found> {
        self.slot.take()
    }
}
