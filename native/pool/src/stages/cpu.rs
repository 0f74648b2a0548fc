//! The CPU's own pairings.

use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::{Abilities, Context, Device, Pair, Want, compute_products};
use pairingd_encoding::{Options, RawPoint, generator};

use crate::assignment::{self, Assignment, JobPart, Outcomes, contained};
use crate::scheduler::{ProcessorId, Seconds};
use crate::stages::write;
use crate::state::Shared;

/// Enough to fill the widest kernel's lanes.
const CALIBRATION_PAIRS: usize = 8;

pub fn compute(shared: &Shared, worker: ProcessorId, assignment: Assignment) {
    let Assignment { chunk, parts, .. } = &assignment;
    let merged = (parts.len() > 1).then(|| compute_merged(chunk.class.curve, parts)).flatten();
    let alone = |(job, units): &JobPart| contained(|| job.work.compute(units.clone()));
    let outcomes = merged.unwrap_or_else(|| parts.iter().map(alone).collect());
    let mut state = shared.state.lock();
    let answered = write::record(shared, &mut state, &assignment, outcomes, Device::Cpu);
    state.scheduler.end_chunk(worker, answered, shared.now());
    write::complete(shared, state, assignment);
}

/// Computes several jobs' units in one set of lanes. `None` if that ran into a bug.
fn compute_merged(curve: Curve, parts: &[JobPart]) -> Option<Outcomes> {
    let (products, settled) = assignment::lower(parts, |_| Abilities::default());
    let readings = contained(|| compute_products(curve, &products.iter().collect::<Vec<_>>()))?;
    assignment::raise(parts, settled, readings)
}

/// The time of one whole pairing, with both subgroup checks.
pub fn calibrate(curve: Curve) -> Seconds {
    let point = |group| Some(RawPoint::Bytes(generator(curve, group)));
    let item = [Pair { g1: point(Group::G1), g2: point(Group::G2), negate: false }];
    let items = vec![&item[..]; if curve.is_binary() { 1 } else { CALIBRATION_PAIRS }];
    let context = Context::new(Options::new(curve), None, None).expect("nothing is shared");
    let timed = |_| {
        let before = thread_seconds();
        std::hint::black_box(context.compute(&items, Want::Value));
        (thread_seconds() - before) / items.len() as f64
    };
    // The first round also pays for the curve's tables. A coarse clock may see no time at all.
    (0..2).map(timed).fold(Seconds::INFINITY, Seconds::min).max(1e-5)
}

/// This thread's CPU time, which other programs on the machine do not lengthen.
pub fn thread_seconds() -> Seconds {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}
