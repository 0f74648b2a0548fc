//! The workers' share of a card's work: packing a chunk before it, and checking its answers after.

use pairingd_batch::{Abilities, Device, Product};
use pairingd_card::{FaultKind, Replies};

use crate::assignment::{self, Assignment, Outcomes, Part, contained};
use crate::audit::{Audit, Mismatch};
use crate::cpu_stage::thread_seconds;
use crate::state::{Answered, Core, Packed, Session, State, ToCard};
use crate::status::Outage;
use crate::write_stage;

/// Decodes a chunk's points, and hands its frames to the card's thread.
pub fn pack(core: &Core, session: &Session, number: u64, assignment: Assignment) {
    let (curve, parts) = (assignment.chunk.class.curve, &assignment.parts);
    // Each path through the engines takes rounds of its own, so short parts keep to the plain one.
    let abilities = |(_, units): &Part| {
        let is_long = parts.len() == 1 || units.len() >= session.packer.width(curve);
        if is_long { session.packer.abilities(curve) } else { Abilities::default() }
    };
    let (products, settled) = assignment::lower(parts, abilities);
    let pairs = products.iter().map(finite_pairs).sum();
    match contained(|| session.packer.pack(curve, products)) {
        Some(Ok((frames, manifest))) => {
            let packed = Box::new(Packed { assignment, settled, manifest, pairs });
            // This fails only after an outage, which has queued the chunk again.
            let _ = session.to_thread.send(ToCard::Chunk(number, frames, packed));
        }
        failed => {
            let outage = failed.and_then(Result::err).map_or_else(Outage::driver, Outage::from);
            take_out_once(core, &mut core.state.lock(), session, outage);
        }
    }
}

fn finite_pairs(product: &Product) -> usize {
    product.pairs.iter().filter(|pair| pair.g1.is_some() && pair.g2.is_some()).count()
}

/// Takes an answered chunk one step towards its jobs.
pub fn finish(core: &Core, answered: Answered) {
    match answered {
        Answered::Unread(session, packed, replies) => unpack(core, session, *packed, replies),
        Answered::Auditing(session, assignment, outcomes, rest) => {
            audit(core, session, assignment, outcomes, rest);
        }
    }
}

fn unpack(core: &Core, session: Session, packed: Packed, replies: Replies) {
    let Packed { assignment, settled, manifest, .. } = packed;
    let unreduced =
        || FaultKind::WrongAnswer.because("an engine sent a result that cannot be right");
    let outcomes = contained(|| {
        let readings = session.packer.unpack(manifest, replies)?;
        assignment::raise(&assignment.parts, settled, readings).ok_or_else(unreduced)
    });
    match outcomes {
        Some(Ok(outcomes)) => {
            let sample = Audit::sample(&assignment.parts, core.settings.audit_rate);
            audit(core, session, assignment, outcomes, sample);
        }
        failed => {
            let outage = failed.and_then(Result::err).map_or_else(Outage::driver, Outage::from);
            let state = &mut *core.state.lock();
            take_out_once(core, state, &session, outage);
            put_back(core, state, session.card, &assignment);
        }
    }
}

fn audit(
    core: &Core,
    session: Session,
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
    let (card, mut state) = (session.card, core.state.lock());
    let status = &mut state.cards[card].status;
    status.audit_seconds += seconds;
    match step {
        Some(Ok(agreed)) => status.audits_passed += agreed as u64,
        Some(Err(Mismatch)) => {
            status.audits_failed += 1;
            // This counts even if another fault came first, after which the card would return.
            core.take_out(&mut state, card, Outage::audit(assignment.chunk.class.curve));
        }
        None => take_out_once(core, &mut state, &session, Outage::driver()),
    }
    if state.cards[card].outages != session.outages {
        put_back(core, &mut state, card, &assignment);
    } else if rest.is_done() {
        state.cards[card].strikes = 0;
        write_stage::record(core, &mut state, &assignment, outcomes, Device::Card(card));
        write_stage::complete(core, state, assignment);
    } else {
        state.answered.push_front(Answered::Auditing(session, assignment, outcomes, rest));
    }
}

/// One fault may spoil several chunks, and counts once.
fn take_out_once(core: &Core, state: &mut State, session: &Session, outage: Outage) {
    if state.cards[session.card].outages == session.outages {
        core.take_out(state, session.card, outage);
    }
}

fn put_back(core: &Core, state: &mut State, card: usize, assignment: &Assignment) {
    state.cards[card].status.requeued += assignment.chunk.pairs as u64;
    let stranded = state.scheduler.put_back(&assignment.chunk);
    core.fail_stranded(state, stranded);
}
