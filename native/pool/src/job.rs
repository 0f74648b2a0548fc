//! A request that has been read: its units are computed in any order, and put back together.

use std::ops::Range;
use std::sync::Arc;

use pairingd_batch::{Class, Device, ItemResult, Outcome, Work};
use parking_lot::Mutex;

use crate::event::{Listener, PoolEvent, Usage};
use crate::memory::Permit;
use crate::request::Encode;
use crate::scheduler::{JobId, Seconds, Tenant};

/// Putting a job with more pairs together, or freeing it, takes too long for a worker.
const LARGE_PAIRS: usize = 8192;

/// When a job passed through its first stage, on the pool's clock.
#[derive(Clone, Copy)]
pub struct Times {
    pub submitted: Seconds,
    pub parse_seconds: Seconds,
}

/// What a job keeps of its request until its reply is written.
pub struct Origin {
    pub id: JobId,
    pub tenant: Tenant,
    pub permit: Arc<Permit>,
    pub times: Times,
}

struct Progress {
    /// The outcomes of runs of units, each with its first unit, in the order that they came.
    runs: Vec<(usize, Device, Vec<Outcome>)>,
    usage: Vec<Usage>,
    started: Option<Seconds>,
    encode: Option<Encode>,
}

pub struct Job {
    pub work: Box<dyn Work>,
    pub class: Class,
    /// The pairs in each unit.
    pub units: Vec<usize>,
    progress: Mutex<Progress>,
    listener: Listener,
    /// Last, so that the permit outlives the memory that it stands for.
    pub origin: Origin,
}

/// What a finished job leaves for its reply.
pub struct Results {
    pub items: Vec<ItemResult>,
    pub usage: Vec<Usage>,
    /// When its first device began.
    pub started: Option<Seconds>,
    pub encode: Encode,
}

impl Job {
    pub fn new(origin: Origin, work: Box<dyn Work>, encode: Encode, listener: Listener) -> Self {
        let progress =
            Progress { runs: Vec::new(), usage: Vec::new(), started: None, encode: Some(encode) };
        let (class, units) = (work.class(), work.units());
        Self { work, class, units, progress: Mutex::new(progress), listener, origin }
    }

    pub fn pairs(&self) -> usize {
        self.units.iter().sum()
    }

    pub fn is_large(&self) -> bool {
        self.units.len() > LARGE_PAIRS || self.pairs() > LARGE_PAIRS
    }

    /// Keeps the outcomes of the units from `first` on, and returns how many pairs were answered.
    pub fn record(
        &self,
        first: usize,
        outcomes: Vec<Outcome>,
        device: Device,
        during: Range<Seconds>,
    ) -> usize {
        let (mut answered, mut failed) = (0, 0);
        for (pairs, outcome) in self.units[first..].iter().zip(&outcomes) {
            *(if outcome.is_ok() { &mut answered } else { &mut failed }) += pairs;
        }
        let progress = &mut *self.progress.lock();
        progress.runs.push((first, device, outcomes));
        progress.started = Some(progress.started.unwrap_or(during.start).min(during.start));
        let seconds = during.end - during.start;
        match progress.usage.iter_mut().find(|usage| usage.device == device) {
            Some(usage) => {
                usage.answered += answered;
                usage.failed += failed;
                usage.seconds += seconds;
            }
            None => {
                let (tenant, curve) = (self.origin.tenant.clone(), self.class.curve);
                progress.usage.push(Usage { tenant, curve, device, answered, failed, seconds });
            }
        }
        answered
    }

    /// The items' results, once every unit is recorded.
    pub fn take_results(&self) -> Results {
        let progress = &mut *self.progress.lock();
        let mut runs: Vec<_> = std::mem::take(&mut progress.runs).into_iter().enumerate().collect();
        runs.sort_unstable_by_key(|(_, (first, ..))| *first);
        let mut recorded = runs.into_iter().flat_map(|(arrival, (_, device, outcomes))| {
            outcomes.into_iter().map(move |outcome| ((arrival, device), outcome))
        });
        let mut next = || recorded.next().expect("a job finishes after all its units");

        let (mut items, mut first) = (Vec::with_capacity(self.units.len()), 0);
        while first < self.units.len() {
            let item = self.work.item_of(first);
            let others =
                (first + 1..self.units.len()).take_while(|&u| self.work.item_of(u) == item);
            let units = first..first + 1 + others.count();
            first = units.end;
            items.push(if units.len() == 1 {
                let ((_, device), outcome) = next();
                ItemResult { outcome, device }
            } else {
                let (arrivals, outcomes): (Vec<_>, _) = units.clone().map(|_| next()).unzip();
                let (_, device) = arrivals.into_iter().max().expect("there are several");
                ItemResult { outcome: self.work.join(units, outcomes), device }
            });
        }
        Results {
            items,
            usage: std::mem::take(&mut progress.usage),
            started: progress.started,
            encode: progress.encode.take().expect("a job finishes once"),
        }
    }
}

impl Drop for Job {
    /// A job that was cancelled or timed out is billed here, after its last running chunk.
    fn drop(&mut self) {
        let usage = std::mem::take(&mut self.progress.get_mut().usage);
        if !usage.is_empty() {
            (self.listener)(PoolEvent::Used(usage));
        }
    }
}
