//! The search of a page of segments: the pool's jobs, and then the walk along the lists.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use pairingd_arithmetic::Curve;
use pairingd_batch::{
    Answer, Backend, Context, Goal, ItemError, ItemResult, Pair, Products, TagHash,
};
use pairingd_encoding::{Options, RawPoint};
use pairingd_pool::scheduler::JobId;
use pairingd_schemes::{
    Secret,
    archive::{
        layout::Point,
        lookup::{self, List, Segment},
        value_prefix,
    },
};
use pairingd_wire::{
    ErrorCode, RequestError,
    choices::{self, BACKENDS},
};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::{
    failure::{failure, refused},
    memory::Permit,
    outcome_slot::Slot,
    pool::{Pool, Ticket},
};

/// A trapdoor that meets this many segments repays a job of its own, in which it is prepared once.
/// The others share a job, so that they fill the lanes together.
const WORTH_PREPARING: usize = 16;

struct Trapdoor {
    clause: usize,
    point: RawPoint,
}

struct Job {
    /// The trapdoor that all its pairs have, if there is one.
    shared: Option<usize>,
    /// Each a trapdoor and a segment.
    pairs: Vec<(usize, usize)>,
    slot: Slot<Vec<ItemResult>>,
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct SegmentSearch {
    page: Vec<Segment>,
    trapdoors: Vec<Trapdoor>,
    backend: Backend,
    jobs: Vec<Job>,
    lists: Mutex<Vec<List>>,
}

fn bad_trapdoor(error: &ItemError) -> RequestError {
    RequestError::new(ErrorCode::Item(error.code), format!("a trapdoor {}", error.cause))
}

#[pymethods]
impl SegmentSearch {
    /// A trapdoor is its epoch, clause and point. A segment is its epoch, its point, its counts of
    /// buckets and records, and the bound on the numbers that are wanted.
    #[new]
    fn new(
        trapdoors: Vec<(u32, usize, Vec<u8>)>,
        segments: Vec<(u32, Point, u32, u32, u32)>,
        backend: &str,
    ) -> PyResult<Self> {
        let backend = choices::choose("backend", backend, BACKENDS).map_err(refused)?;
        let (mut page, mut of_epoch) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (epoch, point, buckets, records, below) in segments {
            of_epoch.entry(epoch).or_default().push(page.len());
            page.push(Segment { point, buckets, records, below });
        }
        let (mut jobs, mut mixed) = (Vec::new(), Vec::new());
        for (place, (epoch, clause, _)) in trapdoors.iter().enumerate() {
            let own = of_epoch.get(epoch).into_iter().flatten();
            let own = own.filter(|&&segment| page[segment].needs(*clause));
            let pairs: Vec<_> = own.map(|&segment| (place, segment)).collect();
            if pairs.len() >= WORTH_PREPARING {
                jobs.push(Job { shared: Some(place), pairs, slot: Slot::new() });
            } else {
                mixed.extend(pairs);
            }
        }
        if !mixed.is_empty() {
            jobs.push(Job { shared: None, pairs: mixed, slot: Slot::new() });
        }
        let trapdoor = |(_, clause, point)| Trapdoor { clause, point: RawPoint::Bytes(point) };
        let trapdoors = trapdoors.into_iter().map(trapdoor).collect();
        Ok(Self { page, trapdoors, backend, jobs, lists: Mutex::default() })
    }

    /// Each job's size in pairs.
    fn jobs(&self) -> Vec<usize> {
        self.jobs.iter().map(|job| job.pairs.len()).collect()
    }

    #[expect(clippy::too_many_arguments, reason = "the last four are those of every submission")]
    fn submit(
        &self,
        place: usize,
        pool: &Pool,
        tenant: &str,
        job: JobId,
        permit: &Permit,
        weight: f64,
        elapsed: f64,
    ) -> PyResult<()> {
        let (Job { shared, pairs, slot }, backend) = (&self.jobs[place], self.backend);
        let point = |trapdoor: usize| self.trapdoors[trapdoor].point.clone();
        let pair = |&(trapdoor, segment): &(usize, usize)| Pair {
            g1: Some(RawPoint::Bytes(self.page[segment].point.to_vec())),
            g2: shared.is_none().then(|| point(trapdoor)),
            ..Pair::default()
        };
        let (shared, pairs) = (shared.map(point), pairs.iter().map(pair).collect::<Vec<_>>());
        let size = pairs.len() * size_of::<Point>() * if shared.is_some() { 1 } else { 3 };
        let work = move || {
            let options = Options { reject_infinity: true, ..Options::new(Curve::Bls12_381) };
            let context = Context::new(options, None, shared.as_ref());
            let context = Arc::new(context.map_err(|error| failure(bad_trapdoor(&error)))?);
            let goal = Goal::Tags { hash: TagHash::sha256(&value_prefix()), bytes: TagHash::BYTES };
            let ends = (1..=pairs.len()).collect();
            let products = Products::new(context, pairs, ends, goal, backend);
            // A segment's point was checked when it arrived, but a pair's own trapdoor was not.
            Ok(if shared.is_some() { products.with_checked_points() } else { products })
        };
        let parse = slot.job(backend, work, |results| results);
        pool.enqueue(job, tenant, Ticket { permit, weight, elapsed }, size, parse)
    }

    /// Takes in the results of a job that has ended, and names the devices that computed them.
    fn collect(&self, place: usize) -> PyResult<Vec<String>> {
        let (job, mut devices) = (&self.jobs[place], BTreeSet::new());
        let mut lists = self.lists.lock();
        for (&(trapdoor, segment), result) in job.pairs.iter().zip(job.slot.take()?) {
            let hash = match result.outcome.map_err(|error| refused(bad_trapdoor(&error)))? {
                Answer::Value(hash) => Secret::from_slice(&hash).expect("a whole digest"),
                _ => unreachable!("tags were asked for"),
            };
            lists.push(List::new(&self.page, segment, self.trapdoors[trapdoor].clause, &hash));
            devices.insert(result.device);
        }
        Ok(devices.iter().map(ToString::to_string).collect())
    }

    /// See [`lookup::candidates`]. It may be called again.
    fn candidates(&self, most: usize, fetch: &Bound<'_, PyAny>) -> PyResult<Vec<(usize, u32)>> {
        let lists = self.lists.lock().clone();
        lookup::candidates(&self.page, lists, most, &mut |wanted| fetch.call1((wanted,))?.extract())
    }
}
