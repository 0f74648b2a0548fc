//! The state that the pool's threads share, and the steps that all its workers take.

use std::collections::HashMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use pairingd_arithmetic::Curve;
use pairingd_batch::Outcome;
use pairingd_card::Task;
use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::job::Job;
use crate::scheduler::{JobId, Scheduler, Seconds, WorkerId};
use crate::{CardState, CardStatus, Device, Finished};

/// How soon a worker asks again for waiting work that the policy kept from it.
const ASK_AGAIN: Duration = Duration::from_millis(5);

/// What the pool tells its owner. Every accepted job that is not cancelled gets one of the first three.
pub enum Event {
    /// A job is done.
    Finished(JobId, Finished),
    /// A job that only cards may compute has none left.
    Stranded(JobId),
    /// A job ran into a bug.
    Crashed(JobId),
    /// A card changed its state, and why.
    Card(Device, CardState, Option<String>),
}

pub(crate) struct State {
    pub scheduler: Scheduler,
    pub jobs: HashMap<JobId, Arc<Job>>,
    pub cards: Vec<CardStatus>,
    pub cpu_answered: u64,
    pub closing: bool,
}

/// A chunk, with the jobs that it comes from.
pub(crate) struct Work {
    pub curve: Curve,
    pub pairs: usize,
    slices: Vec<(JobId, Arc<Job>, Range<usize>)>,
    taken: Seconds,
}

impl Work {
    pub fn tasks(&self) -> Vec<Task<'_>> {
        self.slices.iter().flat_map(|(_, job, units)| job.tasks(units.clone())).collect()
    }
}

pub(crate) struct Shared {
    pub state: Mutex<State>,
    /// Signalled whenever a sleeping worker might find something to do.
    pub changed: Condvar,
    pub tell: Box<dyn Fn(Event) + Send + Sync>,
    pub epoch: Instant,
}

impl Shared {
    pub fn now(&self) -> Seconds {
        self.epoch.elapsed().as_secs_f64()
    }

    pub fn pull(&self, state: &mut State, worker: WorkerId) -> Option<Work> {
        let taken = self.now();
        let chunk = state.scheduler.pull(worker, taken)?;
        if state.scheduler.waiting_pairs() > 0 {
            self.changed.notify_all();
        }
        let slices = (chunk.slices.into_iter())
            .map(|slice| (slice.job, state.jobs[&slice.job].clone(), slice.units))
            .collect();
        Some(Work { curve: chunk.class.curve, pairs: chunk.pairs, slices, taken })
    }

    /// Sleeps until there may be work, or for `longest`.
    pub fn rest(&self, state: &mut MutexGuard<'_, State>, longest: Duration) {
        let waiting = state.scheduler.waiting_pairs() > 0;
        self.changed.wait_for(state, if waiting { ASK_AGAIN } else { longest });
    }

    /// Ends a worker's oldest chunk with the outcomes of its tasks.
    pub fn deliver(&self, worker: WorkerId, device: Device, work: &Work, done: Vec<Vec<Outcome>>) {
        let (mut outcomes, now) = (done.into_iter().flatten(), self.now());
        let answered = (work.slices.iter())
            .map(|(_, job, units)| {
                job.record(units.clone(), &mut outcomes, device, work.taken..now)
            })
            .sum();
        let mut state = self.state.lock();
        match device {
            Device::Cpu => state.cpu_answered += answered as u64,
            Device::Card(index) => state.cards[index].answered += answered as u64,
        }
        let complete = state.scheduler.complete(worker, answered, now);
        let jobs: Vec<_> = complete.iter().filter_map(|id| state.jobs.remove_entry(id)).collect();
        drop(state);
        for (id, job) in jobs {
            (self.tell)(match catch_unwind(AssertUnwindSafe(|| job.finish())) {
                Ok(finished) => Event::Finished(id, finished),
                Err(_) => Event::Crashed(id),
            });
        }
    }

    /// Ends a worker's oldest chunk by failing its jobs.
    pub fn abandon(&self, worker: WorkerId, work: &Work) {
        let state = &mut *self.state.lock();
        self.drop_jobs(state, work.slices.iter().map(|slice| slice.0), Event::Crashed);
        state.scheduler.complete(worker, 0, self.now());
    }

    pub fn drop_jobs(
        &self,
        state: &mut State,
        jobs: impl IntoIterator<Item = JobId>,
        why: fn(JobId) -> Event,
    ) {
        for job in jobs {
            state.scheduler.remove(job);
            if state.jobs.remove(&job).is_some() {
                (self.tell)(why(job));
            }
        }
    }

    /// Edits a card's status, and reports any change of its state.
    pub fn update_card(&self, state: &mut State, index: usize, edit: impl FnOnce(&mut CardStatus)) {
        let card = &mut state.cards[index];
        let before = card.state();
        edit(card);
        if card.state() != before {
            (self.tell)(Event::Card(Device::Card(index), card.state(), card.fault.clone()));
            self.changed.notify_all();
        }
    }
}
