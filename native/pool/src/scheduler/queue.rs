//! The units that wait for a device, in a fair order: between tenants, then between their jobs.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;

use pairingd_batch::Class;

use super::fair::FairQueue;
use super::terms::{CHUNK_SECONDS, Demand, JobId, Seconds, Slice, Tenant};

/// A tenant's small requests go first until they have had this much more than its share.
const SMALL_CREDIT: Seconds = 4.0 * CHUNK_SECONDS;

/// A tenant's small requests, or its large ones. Apart, the small do not wait for the large's turn.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Flow {
    large: bool,
    tenant: Tenant,
}

pub struct QueuedJob {
    pub demand: Demand,
    /// Its part of the queue's capacity.
    pub load: u64,
    /// When it was accepted, or last had a turn.
    pub waiting_since: Seconds,
    pub waiting_pairs: usize,
    flow: Flow,
    waiting: VecDeque<Range<usize>>,
    unfinished_units: usize,
}

/// What waits in one class.
#[derive(Clone, Copy, Default)]
pub struct Backlog {
    pub pairs: usize,
    pub jobs: usize,
}

#[derive(Default)]
pub struct Queue {
    entries: HashMap<JobId, QueuedJob>,
    flows: FairQueue<Flow>,
    jobs: HashMap<Flow, FairQueue<JobId>>,
    backlogs: BTreeMap<Class, Backlog>,
}

impl Queue {
    /// Adds a job, whose first turn will take about `turn`.
    pub fn insert(&mut self, job: JobId, demand: Demand, load: u64, turn: Seconds, now: Seconds) {
        let all = Slice { job, units: 0..demand.units.len(), pairs: demand.pairs() };
        let entry = QueuedJob {
            flow: Flow { large: !demand.is_small(), tenant: demand.tenant.clone() },
            demand,
            load,
            waiting_since: now,
            waiting_pairs: 0,
            waiting: VecDeque::new(),
            unfinished_units: all.units.len(),
        };
        self.entries.insert(job, entry);
        self.put_back(&all, turn);
    }

    /// Makes a slice wait, ahead of the rest of its job. That of a job that has gone is dropped.
    pub fn put_back(&mut self, slice: &Slice, turn: Seconds) {
        let Some(entry) = self.entries.get_mut(&slice.job) else { return };
        let backlog = self.backlogs.entry(entry.demand.class).or_default();
        backlog.pairs += slice.pairs;
        backlog.jobs += usize::from(entry.waiting.is_empty());
        entry.waiting.push_front(slice.units.clone());
        entry.waiting_pairs += slice.pairs;
        let credit = if entry.flow.large { 0.0 } else { SMALL_CREDIT / entry.demand.weight };
        self.flows.join(&entry.flow, -credit);
        self.jobs.entry(entry.flow.clone()).or_default().join(&slice.job, turn);
    }

    /// The jobs that have units waiting, in the order of their turns.
    pub fn iter(&self) -> impl Iterator<Item = (JobId, &QueuedJob)> {
        let jobs = self.flows.iter().flat_map(|flow| self.jobs[flow].iter());
        jobs.map(|job| (*job, &self.entries[job]))
    }

    /// Takes a waiting job's next unit, and more while they fit in `most` pairs. Each pair is
    /// charged at `price`.
    pub fn take(&mut self, job: JobId, most: usize, price: Seconds, now: Seconds) -> Slice {
        let entry = self.entries.get_mut(&job).expect("a waiting job");
        let Range { start, end } = entry.waiting.pop_front().expect("a waiting job");
        let (mut stop, mut pairs) = (start + 1, entry.demand.units[start]);
        while stop < end && pairs + entry.demand.units[stop] <= most {
            pairs += entry.demand.units[stop];
            stop += 1;
        }
        if stop < end {
            entry.waiting.push_front(stop..end);
        }
        entry.waiting_pairs -= pairs;
        entry.waiting_since = now;
        let (flow, exhausted) = (entry.flow.clone(), entry.waiting.is_empty());
        let backlog = self.backlogs.entry(entry.demand.class).or_default();
        backlog.pairs -= pairs;
        backlog.jobs -= usize::from(exhausted);

        let cost = price * pairs as f64;
        let weighted = cost / entry.demand.weight;
        self.flows.charge(&flow, weighted);
        let sibling = Flow { large: true, tenant: flow.tenant.clone() };
        if !flow.large && self.jobs.contains_key(&sibling) {
            // A tenant's two flows have one share between them, and the small get half at most.
            self.flows.postpone(&sibling, weighted);
            self.flows.postpone(&flow, weighted);
        }
        self.jobs.get_mut(&flow).expect("a waiting job's flow").charge(&job, cost);
        if exhausted {
            self.stop_waiting(&flow, job);
        }
        Slice { job, units: start..stop, pairs }
    }

    /// Counts a slice as computed, and says whether that completes its job.
    pub fn complete(&mut self, slice: &Slice) -> bool {
        self.entries.get_mut(&slice.job).is_some_and(|entry| {
            entry.unfinished_units -= slice.units.len();
            entry.unfinished_units == 0
        })
    }

    pub fn remove(&mut self, job: JobId) -> Option<QueuedJob> {
        let entry = self.entries.remove(&job)?;
        let backlog = self.backlogs.entry(entry.demand.class).or_default();
        backlog.pairs -= entry.waiting_pairs;
        backlog.jobs -= usize::from(!entry.waiting.is_empty());
        self.stop_waiting(&entry.flow, job);
        Some(entry)
    }

    fn stop_waiting(&mut self, flow: &Flow, job: JobId) {
        let Some(jobs) = self.jobs.get_mut(flow) else { return };
        jobs.leave(&job);
        if jobs.is_empty() {
            self.jobs.remove(flow);
            self.flows.pause(flow);
        }
    }

    pub fn entry(&self, job: JobId) -> &QueuedJob {
        &self.entries[&job]
    }

    pub fn backlog(&self, class: Class) -> Backlog {
        self.backlogs.get(&class).copied().unwrap_or_default()
    }

    pub fn waiting_classes(&self) -> impl Iterator<Item = Class> {
        self.backlogs.iter().filter(|(_, backlog)| backlog.pairs > 0).map(|(class, _)| *class)
    }

    pub fn waiting_pairs(&self) -> usize {
        self.backlogs.values().map(|backlog| backlog.pairs).sum()
    }
}
