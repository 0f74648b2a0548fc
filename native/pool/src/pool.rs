//! The pool's handle: it starts the threads, accepts bodies and takes an operator's orders.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, LazyLock};
use std::thread;

use pairingd_arithmetic::Curve;
use pairingd_card::Address;
use parking_lot::Mutex;

use crate::event::PoolEvent;
use crate::fault_record::FaultRecord;
use crate::request::{Failure, Submission};
use crate::scheduler::{Geometry, JobId, ProcessorKind, SMALL_BODY_BYTES, Scheduler, Seconds};
use crate::settings::PoolSettings;
use crate::stages::cpu;
use crate::state::{Bulk, Open, PoolState, Shared, ToCard, Unread};
use crate::status::{CardState, CardStatus, Status};
use crate::threads::background;
use crate::threads::card::CardThread;
use crate::threads::worker::Worker;

/// Reading a longer body could take a worker more than a chunk's time.
const BULK_BODY_BYTES: usize = 2 << 20;

static CALIBRATION: LazyLock<[(Curve, Seconds); Curve::ALL.len()]> =
    LazyLock::new(|| Curve::ALL.map(|curve| (curve, cpu::calibrate(curve))));

/// CPU workers and cards behind one queue. Dropping it stops them, each after its current step.
pub struct Pool {
    shared: Arc<Shared>,
    /// Each card's address, until its thread is started.
    unstarted: Mutex<Vec<Option<Address>>>,
}

impl Pool {
    /// Starts the workers. The cards are `starting` until [`Pool::start_card`].
    ///
    /// `listener` is called from any of the pool's threads. It must be quick, and not call the pool.
    pub fn new(
        settings: PoolSettings,
        cards: Vec<Address>,
        listener: impl Fn(PoolEvent) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let mut scheduler = Scheduler::new(settings.policy, settings.capacity);
        for _ in 0..settings.threads {
            let worker = scheduler.add_processor(ProcessorKind::Cpu);
            scheduler.enlist(worker, Geometry::SERIAL, &*CALIBRATION);
        }
        for _ in &cards {
            scheduler.add_processor(ProcessorKind::Card);
        }
        let status = |card| {
            let record = FaultRecord::load(&FaultRecord::path(&settings.fault_folder, card));
            CardStatus::new(card, record)
        };
        let (state, threads) =
            (PoolState::new(scheduler, cards.iter().map(status)), settings.threads);
        let shared = Arc::new(Shared::new(state, settings, Arc::new(listener)));
        let pool = Self { shared, unstarted: Mutex::new(cards.into_iter().map(Some).collect()) };
        for id in 0..threads {
            pool.spawn(format!("cpu{id}"), move |shared| Worker::new(&shared, id).run())?;
        }
        pool.spawn("bulk".into(), |shared| background::run_bulk(&shared))?;
        pool.spawn("deadlines".into(), |shared| background::watch_deadlines(&shared))?;
        Ok(pool)
    }

    fn spawn(
        &self,
        name: String,
        run: impl FnOnce(Arc<Shared>) + Send + 'static,
    ) -> io::Result<()> {
        let shared = self.shared.clone();
        thread::Builder::new().name(name).spawn(move || run(shared)).map(drop)
    }

    /// Begins to probe a card, once something should be at its address. Later calls do nothing.
    pub fn start_card(&self, index: usize) -> io::Result<()> {
        let Some(address) = self.unstarted.lock()[index].take() else { return Ok(()) };
        self.spawn(format!("card{index}"), move |shared| {
            CardThread::new(shared, address, index).run()
        })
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
        let stranded = state.scheduler.withdraw(self.shared.settings.card_processor(index));
        // Its image may be changed while it is out, so it starts afresh.
        self.shared
            .update_card(state, index, |status| (status.drained, status.condition) = (true, None));
        self.shared.fail_stranded(state, stranded);
    }

    /// Clears a card's record, and lets it be tested and take work again if it was drained or held.
    pub fn resume(&self, index: usize) {
        self.shared.update_card(&mut self.shared.state.lock(), index, |status| {
            status.drained = false;
            if std::mem::take(&mut status.record).hold.is_some() {
                status.condition = None;
            }
        });
    }

    /// Refuses a request by its size alone, where reading it would very likely be wasted.
    pub fn check_room(&self, tenant: &str, body_bytes: usize) -> Result<(), Failure> {
        Ok(self.shared.state.lock().scheduler.check_room(tenant, body_bytes)?)
    }

    /// Queues a body, under an id that no other job has had. [`PoolEvent::Ended`] tells of its end.
    pub fn submit(&self, id: JobId, submission: Submission) {
        let body_bytes = submission.body_bytes;
        let unread = Unread { id, submitted: self.shared.now(), submission };
        let mut state = self.shared.state.lock();
        state.open.insert(id, Open::default());
        if body_bytes > BULK_BODY_BYTES {
            return self.shared.push_bulk(&mut state, Bulk::Read(unread));
        }
        let is_small = body_bytes <= SMALL_BODY_BYTES;
        (if is_small { &mut state.small_bodies } else { &mut state.bodies }).push_back(unread);
        drop(state);
        self.shared.work_waits.notify_one();
    }

    /// Drops a job whose caller has gone. Its running chunks finish, and are billed.
    pub fn cancel(&self, id: JobId) {
        let state = &mut *self.shared.state.lock();
        if state.open.get(&id).is_some_and(|open| open.job.is_none()) {
            let forget = |bodies: &mut VecDeque<Unread>| bodies.retain(|unread| unread.id != id);
            forget(&mut state.small_bodies);
            forget(&mut state.bodies);
            let is_it = |step: &Bulk| matches!(step, Bulk::Read(unread) if unread.id == id);
            if let Some(step) =
                state.bulk.iter().position(is_it).and_then(|at| state.bulk.remove(at))
            {
                self.shared.push_bulk(state, Bulk::Free(Box::new(step)));
            }
        }
        self.shared.close(state, id);
    }

    /// The devices and the queue.
    pub fn status(&self) -> Status {
        let state = self.shared.state.lock();
        Status {
            threads: self.shared.settings.threads,
            cpu_answered: state.cpu_answered,
            cards: state.cards.iter().map(|slot| slot.status.clone()).collect(),
            batches: state.open.values().filter(|open| open.job.is_some()).count(),
            waiting_pairs: state.scheduler.waiting_pairs(),
            fullness: state.scheduler.fullness(),
            fallback_pairs: state.scheduler.fallback_pairs(),
        }
    }

    /// Tells every thread to stop after its current step.
    pub fn close(&self) {
        let Shared { work_waits, bulk_waits, deadline_added, card_changed, state, .. } =
            &*self.shared;
        let state = &mut *state.lock();
        state.closing = true;
        for handle in state.cards.iter().filter_map(|slot| slot.handle.as_ref()) {
            // This fails only if the thread has closed the card already.
            let _ = handle.to_thread.send(ToCard::Recheck);
        }
        for waiters in [work_waits, bulk_waits, deadline_added, card_changed] {
            waiters.notify_all();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.close();
    }
}
