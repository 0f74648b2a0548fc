//! The pool's handle: it starts the threads, accepts bodies and takes an operator's orders.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, LazyLock};
use std::thread;

use pairingd_arithmetic::Curve;
use pairingd_card::Address;
use parking_lot::Mutex;

use crate::card_thread::CardThread;
use crate::event::Event;
use crate::request::{Failure, Submission};
use crate::scheduler::{Geometry, JobId, Kind, SMALL_BODY_BYTES, Scheduler, Seconds};
use crate::settings::Settings;
use crate::state::{Bulk, Core, Open, State, ToCard, Unread};
use crate::status::{CardState, CardStatus, Status};
use crate::worker::Worker;
use crate::{background, cpu_stage};

/// Reading a longer body could take a worker more than a chunk's time.
const BULK_BODY_BYTES: usize = 2 << 20;

static CALIBRATION: LazyLock<[(Curve, Seconds); Curve::ALL.len()]> =
    LazyLock::new(|| Curve::ALL.map(|curve| (curve, cpu_stage::calibrate(curve))));

/// CPU workers and cards behind one queue. Dropping it stops them, each after its current step.
pub struct Pool {
    core: Arc<Core>,
    /// Each card's address, until its thread is started.
    unstarted: Mutex<Vec<Option<Address>>>,
}

impl Pool {
    /// Starts the workers. The cards are `starting` until [`Pool::start_card`].
    ///
    /// `listener` is called from any of the pool's threads. It must be quick, and not call the pool.
    pub fn new(
        settings: Settings,
        cards: Vec<Address>,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let mut scheduler = Scheduler::new(settings.policy, settings.capacity);
        for _ in 0..settings.threads {
            let worker = scheduler.add_processor(Kind::Cpu);
            scheduler.enlist(worker, Geometry::SERIAL, &*CALIBRATION);
        }
        for _ in &cards {
            scheduler.add_processor(Kind::Card);
        }
        let state = State::new(scheduler, cards.iter().map(CardStatus::new));
        let core = Arc::new(Core::new(state, settings, Arc::new(listener)));
        let pool = Self { core, unstarted: Mutex::new(cards.into_iter().map(Some).collect()) };
        for id in 0..settings.threads {
            pool.spawn(format!("cpu{id}"), move |core| Worker::new(&core, id).run())?;
        }
        pool.spawn("bulk".into(), |core| background::run_bulk(&core))?;
        pool.spawn("deadlines".into(), |core| background::watch_deadlines(&core))?;
        Ok(pool)
    }

    fn spawn(&self, name: String, run: impl FnOnce(Arc<Core>) + Send + 'static) -> io::Result<()> {
        let core = self.core.clone();
        thread::Builder::new().name(name).spawn(move || run(core)).map(drop)
    }

    /// Begins to probe a card, once something should be at its address. Later calls do nothing.
    pub fn start_card(&self, index: usize) -> io::Result<()> {
        let Some(address) = self.unstarted.lock()[index].take() else { return Ok(()) };
        self.spawn(format!("card{index}"), move |core| CardThread::new(core, address, index).run())
    }

    /// Reports that a card which was never started will not come.
    pub fn give_up_card(&self, index: usize, reason: String) {
        self.core.update_card(&mut self.core.state.lock(), index, |status| {
            (status.condition, status.fault) = (Some(CardState::Offline), Some(reason));
        });
    }

    /// Takes a card out of service. It finishes what it holds, and is then closed.
    pub fn drain(&self, index: usize) {
        let state = &mut *self.core.state.lock();
        let stranded = state.scheduler.withdraw(self.core.settings.card_processor(index));
        // Its image may be changed while it is out, so it starts afresh.
        self.core
            .update_card(state, index, |status| (status.drained, status.condition) = (true, None));
        self.core.fail_stranded(state, stranded);
    }

    /// Lets a card that was drained, or that failed an audit, be tested and take work again.
    pub fn resume(&self, index: usize) {
        self.core.update_card(&mut self.core.state.lock(), index, |status| {
            status.drained = false;
            if std::mem::take(&mut status.needs_operator) {
                status.condition = None;
            }
        });
    }

    /// Refuses a request by its size alone, where reading it would very likely be wasted.
    pub fn check_room(&self, tenant: &str, body_bytes: usize) -> Result<(), Failure> {
        Ok(self.core.state.lock().scheduler.check_room(tenant, body_bytes)?)
    }

    /// Queues a body, under an id that no other job has had. [`Event::Ended`] tells of its end.
    pub fn submit(&self, id: JobId, submission: Submission) {
        let body_bytes = submission.body_bytes;
        let unread = Unread { id, submitted: self.core.now(), submission };
        let mut state = self.core.state.lock();
        state.open.insert(id, Open::default());
        if body_bytes > BULK_BODY_BYTES {
            return self.core.push_bulk(&mut state, Bulk::Read(unread));
        }
        let is_small = body_bytes <= SMALL_BODY_BYTES;
        (if is_small { &mut state.small_bodies } else { &mut state.bodies }).push_back(unread);
        drop(state);
        self.core.work_waits.notify_one();
    }

    /// Drops a job whose caller has gone. Its running chunks finish, and are billed.
    pub fn cancel(&self, id: JobId) {
        let state = &mut *self.core.state.lock();
        if state.open.get(&id).is_some_and(|open| open.job.is_none()) {
            let forget = |bodies: &mut VecDeque<Unread>| bodies.retain(|unread| unread.id != id);
            forget(&mut state.small_bodies);
            forget(&mut state.bodies);
            let is_it = |step: &Bulk| matches!(step, Bulk::Read(unread) if unread.id == id);
            if let Some(step) =
                state.bulk.iter().position(is_it).and_then(|at| state.bulk.remove(at))
            {
                self.core.push_bulk(state, Bulk::Free(Box::new(step)));
            }
        }
        self.core.close(state, id);
    }

    /// The devices and the queue.
    pub fn status(&self) -> Status {
        let state = self.core.state.lock();
        Status {
            threads: self.core.settings.threads,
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
        let Core { work_waits, bulk_waits, deadline_added, card_changed, state, .. } = &*self.core;
        let state = &mut *state.lock();
        state.closing = true;
        for session in state.cards.iter().filter_map(|slot| slot.session.as_ref()) {
            // This fails only if the thread has closed the card already.
            let _ = session.to_thread.send(ToCard::Recheck);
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
