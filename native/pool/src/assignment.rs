//! A chunk with the jobs that it comes from, and its way to products of pairings and back.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use pairingd_batch::{Abilities, Outcome, Product, Reading};

use crate::job::Job;
use crate::scheduler::{Chunk, Seconds};

/// Some units of one job.
pub type JobPart = (Arc<Job>, Range<usize>);

/// For each part, its units' outcomes, or `None` if its job ran into a bug.
pub type Outcomes = Vec<Option<Vec<Outcome>>>;

/// What a processor was given.
pub struct Assignment {
    pub chunk: Chunk,
    /// One for each of the chunk's slices.
    pub parts: Vec<JobPart>,
    pub taken: Seconds,
}

/// Runs a job's own code. A bug in it costs that request, and not the thread or the other jobs.
pub fn contained<T>(step: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(step)).ok()
}

/// For each part, the outcomes of the units that needed no product.
pub struct Settled(Vec<Option<Vec<Option<Outcome>>>>);

/// The products of all the parts, in order.
pub fn lower(
    parts: &[JobPart],
    abilities: impl Fn(&JobPart) -> Abilities,
) -> (Vec<Product>, Settled) {
    let mut products = Vec::with_capacity(parts.iter().map(|(_, units)| units.len()).sum());
    let mut settled = Vec::with_capacity(parts.len());
    for (index, part @ (job, units)) in parts.iter().enumerate() {
        let lowered = contained(|| job.work.lower(units.clone(), abilities(part)));
        let lowered = lowered.filter(|lowered| lowered.len() == units.len());
        let file = |lowered: Result<Product, Outcome>| {
            lowered.map(|mut product| {
                // Each job numbers its own shared points.
                product.shared_g2 = product.shared_g2.map(|point| point * parts.len() + index);
                products.push(product);
            })
        };
        settled.push(lowered.map(|all| all.into_iter().map(file).map(Result::err).collect()));
    }
    (products, Settled(settled))
}

/// The parts' outcomes, from their products' readings. `None` if a reading means nothing.
pub fn raise(parts: &[JobPart], settled: Settled, readings: Vec<Reading>) -> Option<Outcomes> {
    let mut readings = readings.into_iter();
    let mut outcomes = Vec::with_capacity(parts.len());
    for ((job, units), settled) in parts.iter().zip(settled.0) {
        let Some(settled) = settled else {
            outcomes.push(None);
            continue;
        };
        let open = units.clone().zip(&settled).filter(|(_, outcome)| outcome.is_none());
        let own = open.map(|(unit, _)| unit).zip(readings.by_ref()).collect();
        outcomes.push(match contained(|| job.work.raise(own)) {
            None => None,
            Some(raised) => {
                let mut raised = raised?.into_iter();
                settled.into_iter().map(|outcome| outcome.or_else(|| raised.next())).collect()
            }
        });
    }
    Some(outcomes)
}
