//! The first stage: a body is read, and its work is admitted to the queue.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::assignment::contained;
use crate::event::PoolEvent;
use crate::job::{Job, Origin, Times};
use crate::request::{Failure, Request, Submission};
use crate::scheduler::Demand;
use crate::stages::write;
use crate::state::{Open, Shared, Unread};

/// What a request costs in memory besides its work: its connection, its task and its buffers.
const REQUEST_BYTES: usize = 64 << 10;

pub fn read(shared: &Shared, unread: Unread) {
    let id = unread.id;
    if let Err(failure) = contained(|| admit(shared, unread)).unwrap_or(Err(Failure::panicked())) {
        shared.fail(&mut shared.state.lock(), id, failure);
    }
}

fn admit(shared: &Shared, Unread { id, submitted, submission }: Unread) -> Result<(), Failure> {
    let Submission { tenant, weight, permit, began, body_bytes, parse } = submission;
    let reading = shared.now();
    let Request { work, backend, timeout_ms, reply_bytes, encode } = parse()?;
    let deadline =
        timeout_ms.and_then(|ms| Some((began.checked_add(Duration::from_millis(ms))?, ms)));
    if let Some((_, ms)) = deadline.filter(|(deadline, _)| *deadline <= Instant::now()) {
        return Err(Failure::late(ms));
    }

    let memory_bytes = REQUEST_BYTES + work.memory_bytes();
    if !permit.resize(memory_bytes + reply_bytes) {
        return Err(Failure::overloaded("the service's memory for requests is in use", 1.0));
    }

    let now = shared.now();
    let times = Times { submitted, parse_seconds: now - reading };
    let origin = Origin { id, tenant: tenant.clone(), permit, times };
    let job = Arc::new(Job::new(origin, work, encode, shared.listener.clone()));
    let accepted = PoolEvent::Accepted(id, job.class.curve, job.pairs());
    if job.units.is_empty() {
        (shared.listener)(accepted);
        write::write(shared, job);
        return Ok(());
    }
    let demand = Demand {
        tenant,
        weight,
        class: job.class,
        backend,
        shared_g2: job.work.shares_g2(),
        units: job.units.iter().map(|&pairs| pairs.max(1)).collect(),
        body_bytes,
        memory_bytes,
    };

    let state = &mut *shared.state.lock();
    let Some(open) = state.open.get_mut(&id) else { return Ok(()) };
    state.scheduler.admit(id, demand, now)?;
    *open = Open { job: Some(job.clone()), deadline: deadline.map(|(deadline, _)| deadline) };
    if let Some((deadline, ms)) = deadline {
        state.deadlines.insert((deadline, id), ms);
        if state.next_look.is_none_or(|look| deadline < look) {
            state.next_look = Some(deadline);
            shared.deadline_added.notify_one();
        }
    }
    (shared.listener)(accepted);
    Ok(())
}
