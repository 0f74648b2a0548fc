//! The workers' share of a card's work: packing a chunk before it, and checking its answers after.

use pairingd_batch::{Abilities, Device, Product};
use pairingd_card::{FaultKind, Replies};

use crate::assignment::{self, Assignment, JobPart, Outcomes, contained};
use crate::stages::audit::{Audit, Mismatch};
use crate::stages::cpu::thread_seconds;
use crate::stages::write;
use crate::state::{Answered, CardHandle, PackedChunk, PoolState, Shared, ToCard};
use crate::status::Outage;

/// Decodes a chunk's points, and hands its frames to the card's thread.
pub fn pack(shared: &Shared, handle: &CardHandle, number: u64, assignment: Assignment) {
    let (curve, parts) = (assignment.chunk.class.curve, &assignment.parts);
    // Each path through the engines takes rounds of its own, so short parts keep to the plain one.
    let abilities = |(_, units): &JobPart| {
        let is_long = parts.len() == 1 || units.len() >= handle.packer.width(curve);
        if is_long { handle.packer.abilities(curve) } else { Abilities::default() }
    };
    let (products, settled) = assignment::lower(parts, abilities);
    let pairs = products.iter().map(finite_pairs).sum();
    match contained(|| handle.packer.pack(curve, products)) {
        Some(Ok((mut frames, manifest))) => {
            if let [(job, _)] = &parts[..]
                && job.work.shares_g2()
            {
                frames.name_shared_point(job.origin.id);
            }
            let packed = Box::new(PackedChunk { assignment, settled, manifest, pairs });
            // This fails only after an outage, which has queued the chunk again.
            let _ = handle.to_thread.send(ToCard::Chunk(number, frames, packed));
        }
        failed => {
            let outage = failed.and_then(Result::err).map_or_else(Outage::driver, Outage::from);
            take_out_once(shared, &mut shared.state.lock(), handle, outage);
        }
    }
}

fn finite_pairs(product: &Product) -> usize {
    product.pairs.iter().filter(|pair| pair.g1.is_some() && pair.g2.is_some()).count()
}

/// Takes an answered chunk one step towards its jobs.
pub fn finish(shared: &Shared, answered: Answered) {
    match answered {
        Answered::Unread(handle, packed, replies) => unpack(shared, handle, *packed, replies),
        Answered::Auditing(handle, assignment, outcomes, rest) => {
            audit(shared, handle, assignment, outcomes, rest);
        }
    }
}

fn unpack(shared: &Shared, handle: CardHandle, packed: PackedChunk, replies: Replies) {
    let PackedChunk { assignment, settled, manifest, .. } = packed;
    let unreduced =
        || FaultKind::WrongAnswer.because("an engine sent a result that cannot be right");
    let outcomes = contained(|| {
        let readings = handle.packer.unpack(manifest, replies)?;
        assignment::raise(&assignment.parts, settled, readings).ok_or_else(unreduced)
    });
    match outcomes {
        Some(Ok(outcomes)) => {
            let sample = Audit::sample(&assignment.parts, shared.settings.audit_rate);
            audit(shared, handle, assignment, outcomes, sample);
        }
        failed => {
            let outage = failed.and_then(Result::err).map_or_else(Outage::driver, Outage::from);
            let state = &mut *shared.state.lock();
            take_out_once(shared, state, &handle, outage);
            put_back(shared, state, handle.card, &assignment);
        }
    }
}

fn audit(
    shared: &Shared,
    handle: CardHandle,
    assignment: Assignment,
    outcomes: Outcomes,
    mut rest: Audit,
) {
    let (mut step, mut seconds) = (Some(Ok(0)), 0.0);
    if !rest.is_done() {
        let before = thread_seconds();
        step = contained(|| rest.step(&assignment.parts, &outcomes));
        seconds = thread_seconds() - before;
    }
    let (card, mut state) = (handle.card, shared.state.lock());
    let status = &mut state.cards[card].status;
    status.audit_seconds += seconds;
    match step {
        Some(Ok(agreed)) => status.audits_passed += agreed as u64,
        Some(Err(Mismatch)) => {
            status.audits_failed += 1;
            // This counts even if another fault came first, after which the card would return.
            shared.take_out(&mut state, card, Outage::audit(assignment.chunk.class.curve));
        }
        None => take_out_once(shared, &mut state, &handle, Outage::driver()),
    }
    if state.cards[card].outages != handle.outages {
        put_back(shared, &mut state, card, &assignment);
    } else if rest.is_done() {
        state.cards[card].strikes = 0;
        write::record(shared, &mut state, &assignment, outcomes, Device::Card(card));
        write::complete(shared, state, assignment);
    } else {
        state.answered.push_front(Answered::Auditing(handle, assignment, outcomes, rest));
    }
}

/// One fault may spoil several chunks, and counts once.
fn take_out_once(shared: &Shared, state: &mut PoolState, handle: &CardHandle, outage: Outage) {
    if state.cards[handle.card].outages == handle.outages {
        shared.take_out(state, handle.card, outage);
    }
}

fn put_back(shared: &Shared, state: &mut PoolState, card: usize, assignment: &Assignment) {
    state.cards[card].status.requeued += assignment.chunk.pairs as u64;
    let stranded = state.scheduler.put_back(&assignment.chunk);
    shared.fail_stranded(state, stranded);
}
