//! A worker: one thread that takes the most urgent step of any stage.

use std::time::Duration;

use parking_lot::MutexGuard;

use crate::assignment::Assignment;
use crate::scheduler::{CHUNK_SECONDS, ProcessorId, Seconds};
use crate::stages::{card, cpu, read};
use crate::state::{Answered, CardHandle, PoolState, Shared, Unread};

/// How soon a worker asks again for waiting work that the policy kept from it.
const ASK_AGAIN: Duration = Duration::from_millis(5);
/// How long a worker has been idle when it zeroes the points that are left on its stack.
const WIPE_AFTER: Duration = Duration::from_millis(200);
/// More than the deepest kernel uses.
const STACK_BYTES: usize = 512 << 10;

enum Task {
    Read(Unread),
    Pack(CardHandle, u64, Assignment),
    Finish(Answered),
    Compute(Assignment),
}

pub struct Worker<'a> {
    shared: &'a Shared,
    id: ProcessorId,
    /// Since when it has done nothing but read bodies.
    reading_since: Seconds,
    /// When it last looked for work that only the CPU can do.
    looked_for_cpu_work: Seconds,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared, id: ProcessorId) -> Self {
        Self { shared, id, reading_since: 0.0, looked_for_cpu_work: 0.0 }
    }

    pub fn run(mut self) {
        let shared = self.shared;
        while let Some(step) = self.wait_for_step() {
            match step {
                Task::Read(unread) => {
                    read::read(shared, unread);
                    continue;
                }
                Task::Pack(handle, number, chunk) => card::pack(shared, &handle, number, chunk),
                Task::Finish(answered) => card::finish(shared, answered),
                Task::Compute(chunk) => {
                    cpu::compute(shared, self.id, chunk);
                    self.looked_for_cpu_work = shared.now();
                }
            }
            self.reading_since = shared.now();
        }
    }

    fn wait_for_step(&mut self) -> Option<Task> {
        let (mut state, mut is_wiped) = (self.shared.state.lock(), false);
        while !state.closing {
            let step = self.choose(&mut state);
            let pairs_wait = state.scheduler.waiting_pairs() > 0;
            if step.is_some() {
                let queued = state.small_bodies.len() + state.bodies.len() + state.answered.len();
                if pairs_wait || queued > 0 {
                    self.shared.work_waits.notify_one();
                }
                return step;
            }
            if pairs_wait {
                self.shared.work_waits.wait_for(&mut state, ASK_AGAIN);
            } else if is_wiped {
                self.shared.work_waits.wait(&mut state);
            } else if self.shared.work_waits.wait_for(&mut state, WIPE_AFTER).timed_out() {
                MutexGuard::unlocked(&mut state, zeroize::zeroize_stack::<STACK_BYTES>);
                is_wiped = true;
            }
            self.reading_since = self.shared.now();
        }
        None
    }

    /// Bodies are read first, so that the scheduler sees all that waits and small requests can
    /// share lanes. A card's work comes next, since a few microseconds of it buy a whole pairing.
    /// Each of the two gives way after a chunk's time, so that neither starves what comes after it.
    fn choose(&mut self, state: &mut PoolState) -> Option<Task> {
        let now = self.shared.now();
        let may_read = now - self.reading_since < CHUNK_SECONDS;
        if may_read && let Some(unread) = state.small_bodies.pop_front() {
            return Some(Task::Read(unread));
        }
        if now - self.looked_for_cpu_work >= CHUNK_SECONDS {
            self.looked_for_cpu_work = now;
            if let Some(chunk) = state.scheduler.pull_cpu_only(self.id, now) {
                return Some(Task::Compute(state.assign(chunk, now)));
            }
        }
        let read = |state: &mut PoolState| {
            state.small_bodies.pop_front().or_else(|| state.bodies.pop_front()).map(Task::Read)
        };
        (may_read.then(|| read(state)).flatten())
            .or_else(|| state.answered.pop_front().map(Task::Finish))
            .or_else(|| self.pull_for_a_card(state, now))
            .or_else(|| {
                let chunk = state.scheduler.pull(self.id, now)?;
                Some(Task::Compute(state.assign(chunk, now)))
            })
            .or_else(|| read(state))
    }

    /// The card that holds the least is served first.
    fn pull_for_a_card(&self, state: &mut PoolState, now: Seconds) -> Option<Task> {
        let processor = |card| self.shared.settings.card_processor(card);
        let mut cards: Vec<usize> = (0..state.cards.len()).collect();
        cards.sort_by_cached_key(|&card| state.scheduler.held_pairs(processor(card)));
        cards.into_iter().find_map(|card| {
            let chunk = state.scheduler.pull(processor(card), now)?;
            let slot = &mut state.cards[card];
            let handle = slot.handle.clone().expect("a card in service has a handle");
            let number = slot.chunks;
            slot.chunks += 1;
            Some(Task::Pack(handle, number, state.assign(chunk, now)))
        })
    }
}
