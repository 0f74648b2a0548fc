//! The last stage: outcomes are filed with their jobs, and a finished job's reply is written.

use std::sync::Arc;

use pairingd_batch::Device;
use parking_lot::MutexGuard;

use crate::assignment::{Assignment, Outcomes, contained};
use crate::event::PoolEvent;
use crate::job::{Job, Results};
use crate::request::{Failure, Reply};
use crate::state::{Bulk, PoolState, Shared};

/// Files a chunk's outcomes, and returns how many pairs were answered.
pub fn record(
    shared: &Shared,
    state: &mut PoolState,
    assignment: &Assignment,
    outcomes: Outcomes,
    device: Device,
) -> usize {
    let during = assignment.taken..shared.now();
    let mut answered = 0;
    for ((job, units), outcomes) in assignment.parts.iter().zip(outcomes) {
        match outcomes.filter(|outcomes| outcomes.len() == units.len()) {
            Some(outcomes) => answered += job.record(units.start, outcomes, device, during.clone()),
            None => shared.fail(state, job.origin.id, Failure::panicked()),
        }
    }
    match device {
        Device::Cpu => state.cpu_answered += answered as u64,
        Device::Card(card) => state.cards[card].status.answered += answered as u64,
    }
    answered
}

/// Completes a recorded chunk, and writes the replies of the jobs that it finishes.
pub fn complete(shared: &Shared, mut state: MutexGuard<'_, PoolState>, assignment: Assignment) {
    let mut finished = Vec::new();
    for id in state.scheduler.complete(&assignment.chunk) {
        match state.open.get_mut(&id).and_then(|open| open.job.take()) {
            Some(job) if job.is_large() => shared.push_bulk(&mut state, Bulk::Write(job)),
            job => finished.extend(job),
        }
    }
    drop(state);
    drop(assignment);
    finished.into_iter().for_each(|job| write(shared, job));
}

pub fn write(shared: &Shared, job: Arc<Job>) {
    let (id, times, permit) = (job.origin.id, job.origin.times, job.origin.permit.clone());
    let Some(Results { items, usage, started, encode }) = contained(|| job.take_results()) else {
        return shared.fail(&mut shared.state.lock(), id, Failure::panicked());
    };
    // The points are freed before the reply takes their place.
    drop(job);
    let reply = contained(|| encode(items)).ok_or_else(Failure::panicked).map(|segments| {
        permit.set(segments.iter().map(Vec::len).sum());
        let (read, now) = (times.submitted + times.parse_seconds, shared.now());
        let started = started.unwrap_or(now).max(read);
        Reply {
            segments,
            parse_seconds: times.parse_seconds,
            queue_seconds: started - read,
            compute_seconds: now - started,
        }
    });
    drop(permit);
    let is_awaited = shared.close(&mut shared.state.lock(), id);
    (shared.listener)(if is_awaited {
        PoolEvent::Ended(id, reply, usage)
    } else {
        PoolEvent::Used(usage)
    });
}
