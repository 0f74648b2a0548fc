//! What the pool's threads share: the scheduler, and the queues between the stages.
//!
//! Each queue is bounded. A body waits under its request's permit. A card is given only the chunks
//! that the scheduler lets it hold, and workers empty `answered` before they pack another.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Instant;

use pairingd_batch::Device;
use pairingd_card::{Frames, Manifest, Packer, Replies};
use parking_lot::{Condvar, Mutex};

use crate::assignment::{Assignment, Outcomes, Settled};
use crate::event::{Listener, PoolEvent};
use crate::job::Job;
use crate::request::{Failure, Submission};
use crate::scheduler::{Chunk, JobId, Rejection, Scheduler, Seconds};
use crate::settings::PoolSettings;
use crate::stages::audit::Audit;
use crate::status::{CardStatus, Outage};

/// A body that waits to be read.
pub struct Unread {
    pub id: JobId,
    pub submitted: Seconds,
    pub submission: Submission,
}

/// A request whose caller waits.
#[derive(Default)]
pub struct Open {
    /// Set while the scheduler holds it.
    pub job: Option<Arc<Job>>,
    pub deadline: Option<Instant>,
}

/// A step that takes too long for a worker, since small requests would wait behind it.
pub enum Bulk {
    Read(Unread),
    Write(Arc<Job>),
    Free(Box<dyn Send>),
}

/// A card from one self-test until it is closed.
#[derive(Clone)]
pub struct CardHandle {
    pub card: usize,
    /// The card's count of outages when this began. Its results are void once that changes.
    pub outages: u64,
    pub packer: Arc<Packer>,
    pub to_thread: Sender<ToCard>,
}

/// A message for a card's thread.
pub enum ToCard {
    /// A chunk, with its number in the order that the scheduler gave them.
    Chunk(u64, Frames, Box<PackedChunk>),
    /// The card's state has changed.
    Recheck,
}

/// The host's record of a chunk that is on a card.
pub struct PackedChunk {
    pub assignment: Assignment,
    pub settled: Settled,
    pub manifest: Manifest,
    /// The pairs that cost the card their full time.
    pub pairs: usize,
}

/// A chunk that a card has answered.
pub enum Answered {
    Unread(CardHandle, Box<PackedChunk>, Replies),
    /// Its results are held until the audit is done.
    Auditing(CardHandle, Assignment, Outcomes, Audit),
}

pub struct CardSlot {
    pub status: CardStatus,
    pub outages: u64,
    /// Outages since it last delivered a chunk. Passing the self-test alone does not clear them, so
    /// a card that fails only under load comes back ever more slowly.
    pub strikes: u32,
    pub handle: Option<CardHandle>,
    /// How many chunks it was given since it was opened.
    pub chunks: u64,
}

pub struct PoolState {
    pub scheduler: Scheduler,
    pub open: HashMap<JobId, Open>,
    /// The `timeout_ms` of each open job that has one.
    pub deadlines: BTreeMap<(Instant, JobId), u64>,
    /// When the thread that watches them will next look.
    pub next_look: Option<Instant>,
    pub small_bodies: VecDeque<Unread>,
    pub bodies: VecDeque<Unread>,
    pub answered: VecDeque<Answered>,
    pub bulk: VecDeque<Bulk>,
    pub cards: Vec<CardSlot>,
    pub cpu_answered: u64,
    pub closing: bool,
}

impl PoolState {
    pub fn new(scheduler: Scheduler, cards: impl Iterator<Item = CardStatus>) -> Self {
        let slot = |status| CardSlot { status, outages: 0, strikes: 0, handle: None, chunks: 0 };
        Self {
            scheduler,
            open: HashMap::new(),
            deadlines: BTreeMap::new(),
            next_look: None,
            small_bodies: VecDeque::new(),
            bodies: VecDeque::new(),
            answered: VecDeque::new(),
            bulk: VecDeque::new(),
            cards: cards.map(slot).collect(),
            cpu_answered: 0,
            closing: false,
        }
    }

    /// Joins a chunk that was just pulled to its jobs.
    pub fn assign(&self, chunk: Chunk, taken: Seconds) -> Assignment {
        let job = |id| self.open[id].job.clone().expect("the scheduler holds only running jobs");
        let parts = chunk.slices.iter().map(|slice| (job(&slice.job), slice.units.clone()));
        Assignment { parts: parts.collect(), chunk, taken }
    }
}

/// The state, and the means to wake each kind of thread.
pub struct Shared {
    pub state: Mutex<PoolState>,
    pub settings: PoolSettings,
    pub listener: Listener,
    pub work_waits: Condvar,
    pub bulk_waits: Condvar,
    pub deadline_added: Condvar,
    pub card_changed: Condvar,
    epoch: Instant,
}

impl Shared {
    pub fn new(state: PoolState, settings: PoolSettings, listener: Listener) -> Self {
        Self {
            state: Mutex::new(state),
            settings,
            listener,
            work_waits: Condvar::new(),
            bulk_waits: Condvar::new(),
            deadline_added: Condvar::new(),
            card_changed: Condvar::new(),
            epoch: Instant::now(),
        }
    }

    pub fn now(&self) -> Seconds {
        self.epoch.elapsed().as_secs_f64()
    }

    /// Steps that free memory go ahead of those that take more.
    pub fn push_bulk(&self, state: &mut PoolState, step: Bulk) {
        let is_read = |step: &Bulk| matches!(step, Bulk::Read(_));
        let first_read = state.bulk.iter().position(is_read).filter(|_| !is_read(&step));
        state.bulk.insert(first_read.unwrap_or(state.bulk.len()), step);
        self.bulk_waits.notify_one();
    }

    /// Forgets a job, and says whether its caller was still waiting.
    pub fn close(&self, state: &mut PoolState, id: JobId) -> bool {
        let Some(open) = state.open.remove(&id) else { return false };
        if let Some(deadline) = open.deadline {
            state.deadlines.remove(&(deadline, id));
        }
        if let Some(job) = open.job {
            state.scheduler.remove(id);
            if job.is_large() {
                self.push_bulk(state, Bulk::Free(Box::new(job)));
            }
        }
        true
    }

    pub fn fail(&self, state: &mut PoolState, id: JobId, failure: Failure) {
        if self.close(state, id) {
            (self.listener)(PoolEvent::Ended(id, Err(failure), Vec::new()));
        }
    }

    /// Fails jobs that only cards may compute, and that have none left.
    pub fn fail_stranded(&self, state: &mut PoolState, stranded: Vec<JobId>) {
        stranded.into_iter().for_each(|id| self.fail(state, id, Rejection::NoDevice.into()));
    }

    /// Edits a card's status, and reports any change of its state.
    pub fn update_card(
        &self,
        state: &mut PoolState,
        card: usize,
        edit: impl FnOnce(&mut CardStatus),
    ) {
        let CardSlot { status, handle, .. } = &mut state.cards[card];
        let before = (status.state(), status.needs_operator());
        edit(status);
        if (status.state(), status.needs_operator()) != before {
            let message = status.fault.as_ref().or(status.notice.as_ref()).cloned();
            (self.listener)(PoolEvent::Card(Device::Card(card), status.state(), message));
            if let Some(handle) = handle {
                // This fails only if the thread has closed the card already.
                let _ = handle.to_thread.send(ToCard::Recheck);
            }
            self.card_changed.notify_all();
            self.work_waits.notify_all();
        }
    }

    /// Takes a card out of service, and queues all that it holds again.
    pub fn take_out(&self, state: &mut PoolState, card: usize, outage: Outage) {
        let processor = self.settings.card_processor(card);
        let requeued = state.scheduler.held_pairs(processor);
        let stranded = state.scheduler.fail(processor);
        state.cards[card].outages += 1;
        state.cards[card].strikes += 1;
        self.update_card(state, card, |status| {
            status.requeued += requeued as u64;
            status.suffer(outage);
        });
        self.fail_stranded(state, stranded);
        self.work_waits.notify_all();
    }
}
