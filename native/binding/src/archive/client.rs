//! An archive's keys and operations.

use std::{
    num::NonZero,
    ops::Range,
    sync::{LazyLock, Mutex},
    thread,
};

use pairingd_schemes::{
    Secret,
    archive::{Archive, Key, Operation, Step},
};
use pyo3::prelude::*;

use super::refusal;

/// The pairings that fill the widest kernel's lanes. Fewer do not repay a thread.
const LANES: usize = 8;

/// Shares a client's own pairings among the machine's cores.
fn on_all_cores(
    count: usize,
    work: &(dyn Fn(Range<usize>) -> Vec<Secret<32>> + Sync),
) -> Vec<Secret<32>> {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    let share = count.div_ceil(*CORES).max(1).next_multiple_of(LANES);
    thread::scope(|scope| {
        let spawn = |start| scope.spawn(move || work(start..count.min(start + share)));
        let others: Vec<_> = (share..count).step_by(share).map(spawn).collect();
        let mut results = work(0..count.min(share));
        results.extend(others.into_iter().flat_map(|other| other.join().expect("it ended well")));
        results
    })
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct ArchiveKey(Key);

#[pymethods]
impl ArchiveKey {
    #[staticmethod]
    fn generate(now: u64) -> Self {
        Self(Key::generate(now))
    }

    #[staticmethod]
    fn from_text(text: &str) -> PyResult<Self> {
        Key::from_text(text).map(Self).map_err(refusal)
    }

    fn to_text<'py>(&self, py: Python<'py>) -> Bound<'py, pyo3::types::PyString> {
        pyo3::types::PyString::new(py, &self.0.to_text())
    }

    fn for_senders(&self) -> Self {
        Self(self.0.for_senders())
    }

    fn is_owner(&self) -> bool {
        self.0.is_owner()
    }

    fn fingerprint(&self) -> [u8; 32] {
        self.0.fingerprint()
    }
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct ArchiveClient(Archive);

#[pymethods]
impl ArchiveClient {
    #[new]
    fn new(key: &ArchiveKey) -> Self {
        Self(Archive::new(key.0.clone(), on_all_cores))
    }

    fn start(&self, order: &str, new_key: Option<&ArchiveKey>) -> PyResult<ArchiveOperation> {
        let operation = self.0.start(order, new_key.map(|key| key.0.clone())).map_err(refusal)?;
        Ok(ArchiveOperation(Mutex::new(operation)))
    }
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct ArchiveOperation(Mutex<Operation>);

/// Python tells the steps apart by their types.
#[derive(IntoPyObject)]
enum NextStep {
    Send(Vec<(&'static str, String)>),
    Write(Vec<u8>),
    Done(String),
}

#[pymethods]
impl ArchiveOperation {
    /// `None` asks for more of the input.
    fn resume(&self, py: Python<'_>, answer: Vec<Vec<u8>>, now: u64) -> PyResult<Option<NextStep>> {
        let resume = || self.0.lock().expect("it did not panic before").resume(answer, now);
        Ok(match py.detach(resume).map_err(refusal)? {
            Step::Send(all) => {
                Some(NextStep::Send(all.into_iter().map(|each| (each.route, each.body)).collect()))
            }
            Step::Read => None,
            Step::Write(bytes) => Some(NextStep::Write(bytes)),
            Step::Done(result) => Some(NextStep::Done(result)),
        })
    }
}
