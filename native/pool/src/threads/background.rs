//! The two threads beside the workers: one for very large requests, and one for deadlines.

use std::time::Instant;

use parking_lot::MutexGuard;

use crate::request::Failure;
use crate::stages::{read, write};
use crate::state::{Bulk, Shared};

/// There is one such thread, so only one large request at a time is held in two forms.
pub fn run_bulk(shared: &Shared) {
    let mut state = shared.state.lock();
    while !state.closing {
        let Some(step) = state.bulk.pop_front() else {
            shared.bulk_waits.wait(&mut state);
            continue;
        };
        MutexGuard::unlocked(&mut state, || match step {
            Bulk::Read(unread) => read::read(shared, unread),
            Bulk::Write(job) => write::write(shared, job),
            Bulk::Free(garbage) => drop(garbage),
        });
        shared.work_waits.notify_one();
    }
}

/// Fails each job at its `timeout_ms`, however busy the workers are.
pub fn watch_deadlines(shared: &Shared) {
    let mut state = shared.state.lock();
    while !state.closing {
        match state.deadlines.first_key_value() {
            Some((&(deadline, id), &timeout_ms)) if deadline <= Instant::now() => {
                shared.fail(&mut state, id, Failure::late(timeout_ms));
            }
            first => {
                // A look that is planned stands, even if its job has ended. Jobs that end in good
                // time then seldom wake this thread.
                let planned = state.next_look.filter(|look| *look > Instant::now());
                state.next_look = planned.or(first.map(|((deadline, _), _)| *deadline));
                match state.next_look {
                    Some(look) => _ = shared.deadline_added.wait_until(&mut state, look),
                    None => shared.deadline_added.wait(&mut state),
                }
            }
        }
    }
}
