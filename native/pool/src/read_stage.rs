//! The first stage: a body is read, and its work is admitted to the queue.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::assignment::contained;
use crate::event::Event;
use crate::job::{Job, Origin, Times};
use crate::request::{Failure, Request, Submission};
use crate::scheduler::Demand;
use crate::state::{Core, Open, Unread};
use crate::write_stage;

/// What a request costs in memory besides its work: its connection, its task and its buffers.
const REQUEST_BYTES: usize = 64 << 10;

pub fn read(core: &Core, unread: Unread) {
    let id = unread.id;
    if let Err(failure) = contained(|| admit(core, unread)).unwrap_or(Err(Failure::panicked())) {
        core.fail(&mut core.state.lock(), id, failure);
    }
}

fn admit(core: &Core, Unread { id, submitted, submission }: Unread) -> Result<(), Failure> {
    let Submission { tenant, weight, permit, began, body_bytes, parse } = submission;
    let reading = core.now();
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

    let now = core.now();
    let times = Times { submitted, parse_seconds: now - reading };
    let origin = Origin { id, tenant: tenant.clone(), permit, times };
    let job = Arc::new(Job::new(origin, work, encode, core.listener.clone()));
    let accepted = Event::Accepted(id, job.class.curve, job.pairs());
    if job.units.is_empty() {
        (core.listener)(accepted);
        write_stage::write(core, job);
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

    let state = &mut *core.state.lock();
    let Some(open) = state.open.get_mut(&id) else { return Ok(()) };
    state.scheduler.admit(id, demand, now)?;
    *open = Open { job: Some(job.clone()), deadline: deadline.map(|(deadline, _)| deadline) };
    if let Some((deadline, ms)) = deadline {
        state.deadlines.insert((deadline, id), ms);
        if state.next_look.is_none_or(|look| deadline < look) {
            state.next_look = Some(deadline);
            core.deadline_added.notify_one();
        }
    }
    (core.listener)(accepted);
    Ok(())
}
