//! The pool's handle: it starts the threads, accepts batches and takes an operator's orders.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use pairingd_arithmetic::Curve;
use pairingd_card::Address;
use parking_lot::{Condvar, Mutex};

use crate::card_worker::CardWorker;
use crate::job::Job;
use crate::scheduler::{
    Capacity, JobId, Kind, Lanes, NOMINAL_PACE, Policy, Refusal, Scheduler, WorkerId,
};
use crate::shared::{Event, Shared, State};
use crate::{Batch, CardState, CardStatus, Status, cpu_worker};

/// How a pool works.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// CPU workers.
    pub threads: usize,
    /// What `auto` means.
    pub policy: Policy,
    /// How much the queue holds.
    pub capacity: Capacity,
    /// The part of each card's items that the CPU recomputes.
    pub audit_rate: f64,
    /// The first pause before a failed card is probed.
    pub probe_interval: Duration,
}

impl Settings {
    /// The CPU's workers are added first, then the cards in order.
    pub(crate) fn card_worker(&self, index: usize) -> WorkerId {
        self.threads + index
    }
}

/// CPU workers and cards behind one queue. Dropping it stops them, each after its current step.
pub struct Pool {
    shared: Arc<Shared>,
    settings: Settings,
    /// Each card's address, until its thread is started.
    unstarted: Mutex<Vec<Option<Address>>>,
}

impl Pool {
    /// Starts the CPU workers. The cards are `starting` until [`Pool::start_card`].
    ///
    /// `tell` is called from any of the pool's threads. It must be quick, and not call the pool.
    pub fn new(
        settings: Settings,
        cards: Vec<Address>,
        tell: impl Fn(Event) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let mut scheduler = Scheduler::new(settings.policy, settings.capacity);
        let paces = Curve::ALL.map(|curve| (curve, NOMINAL_PACE));
        for _ in 0..settings.threads {
            let worker = scheduler.add_worker(Kind::Cpu);
            scheduler.enlist(worker, Lanes::SERIAL, &paces);
        }
        let mut statuses = Vec::new();
        for address in &cards {
            scheduler.add_worker(Kind::Card);
            statuses.push(CardStatus::new(address));
        }
        let state = State {
            scheduler,
            jobs: HashMap::new(),
            cards: statuses,
            cpu_answered: 0,
            closing: false,
        };
        let shared = Arc::new(Shared {
            state: Mutex::new(state),
            changed: Condvar::new(),
            tell: Box::new(tell),
            epoch: Instant::now(),
        });
        let unstarted = Mutex::new(cards.into_iter().map(Some).collect());
        let pool = Self { shared, settings, unstarted };
        for worker in 0..settings.threads {
            let shared = pool.shared.clone();
            thread::Builder::new()
                .name(format!("cpu{worker}"))
                .spawn(move || cpu_worker::run(&shared, worker))?;
        }
        Ok(pool)
    }

    /// Begins to probe a card, once something should be at its address. Later calls do nothing.
    pub fn start_card(&self, index: usize) -> io::Result<()> {
        if let Some(address) = self.unstarted.lock()[index].take() {
            let worker = CardWorker::new(self.shared.clone(), self.settings, address, index);
            thread::Builder::new().name(format!("card{index}")).spawn(move || worker.run())?;
        }
        Ok(())
    }

    /// Reports that a card which was never started will not come.
    pub fn give_up_card(&self, index: usize, reason: String) {
        self.shared.update_card(&mut self.shared.state.lock(), index, |status| {
            (status.condition, status.fault) = (Some(CardState::Offline), Some(reason));
        });
    }

    /// Takes a card out of service. It finishes what it holds, and is then closed.
    pub fn drain(&self, index: usize) {
        let state = &mut *self.shared.state.lock();
        let stranded = state.scheduler.withdraw(self.settings.card_worker(index));
        // Its image may be changed while it is out, so it starts afresh.
        self.shared.update_card(state, index, |status| {
            (status.drained, status.condition) = (true, None);
        });
        self.shared.drop_jobs(state, stranded, Event::Stranded);
    }

    /// Lets a drained card be tested and take work again.
    pub fn resume(&self, index: usize) {
        self.shared.update_card(&mut self.shared.state.lock(), index, |s| s.drained = false);
    }

    /// Refuses a request by its size alone, where reading it would very likely be wasted.
    pub fn foresee(&self, tenant: &str, body_bytes: usize) -> Result<(), Refusal> {
        self.shared.state.lock().scheduler.foresee(tenant, body_bytes)
    }

    /// Accepts a batch under an id that no unfinished job has. An [`Event`] tells of its end.
    pub fn submit(&self, id: JobId, tenant: &str, batch: Batch) -> Result<(), Refusal> {
        let now = self.shared.now();
        let job = Arc::new(Job::new(batch, now));
        if job.is_empty() {
            (self.shared.tell)(Event::Finished(id, job.finish()));
            return Ok(());
        }
        let demand = job.demand(tenant);
        let mut state = self.shared.state.lock();
        state.scheduler.admit(id, demand, now)?;
        state.jobs.insert(id, job);
        drop(state);
        self.shared.changed.notify_all();
        Ok(())
    }

    /// Drops a job whose caller has gone.
    pub fn cancel(&self, id: JobId) {
        let mut state = self.shared.state.lock();
        state.scheduler.remove(id);
        let job = state.jobs.remove(&id);
        // Freeing a large batch takes milliseconds, which the workers should not wait for.
        drop(state);
        drop(job);
    }

    /// The devices and the queue.
    pub fn status(&self) -> Status {
        let state = self.shared.state.lock();
        Status {
            threads: self.settings.threads,
            cpu_answered: state.cpu_answered,
            cards: state.cards.clone(),
            batches: state.jobs.len(),
            waiting_pairs: state.scheduler.waiting_pairs(),
            fullness: state.scheduler.fullness(),
            fallback_pairs: state.scheduler.fallback_pairs(),
        }
    }

    /// Tells every thread to stop after its current step.
    pub fn close(&self) {
        self.shared.state.lock().closing = true;
        self.shared.changed.notify_all();
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.close();
    }
}
