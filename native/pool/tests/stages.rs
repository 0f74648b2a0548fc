//! The pool with its real threads, on work whose progress the test controls.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::{
    Abilities, Answer, Backend, Class, Context, Goal, Lowered, Outcome, Pair, Products, Reading,
    Work, samples,
};
use pairingd_encoding::{GtFormat, Options, RawPoint};
use pairingd_pool::scheduler::{Capacity, JobId, Policy};
use pairingd_pool::{Failure, Memory, Pool, PoolEvent, PoolSettings, Request, Submission, Usage};

const CURVE: Curve = Curve::Bls12_381;
const PATIENCE: Duration = Duration::from_secs(120);

/// A pool of one worker, and what it has told.
struct Rig {
    pool: Pool,
    memory: Arc<Memory>,
    events: Receiver<PoolEvent>,
    outcomes: Arc<Mutex<HashMap<JobId, Vec<Outcome>>>>,
    ended: HashMap<JobId, Result<(), Failure>>,
    usage: Vec<Usage>,
}

impl Rig {
    fn new() -> Self {
        let settings = PoolSettings {
            threads: 1,
            policy: Policy::Fastest,
            capacity: Capacity { seconds: 60.0, bytes: 1 << 30 },
            audit_rate: 0.0,
            probe_interval: Duration::ZERO,
            fault_folder: "unused, with no cards".into(),
        };
        let (sender, events) = mpsc::channel();
        let pool = Pool::new(settings, Vec::new(), move |event| _ = sender.send(event)).unwrap();
        let (outcomes, ended, usage) = Default::default();
        Self { pool, memory: Memory::new(1 << 30), events, outcomes, ended, usage }
    }

    fn submit(&self, id: JobId, work: impl Work + 'static, timeout_ms: Option<u64>) {
        let outcomes = self.outcomes.clone();
        let encode = Box::new(move |results: Vec<pairingd_batch::ItemResult>| {
            outcomes.lock().unwrap().insert(id, results.into_iter().map(|r| r.outcome).collect());
            vec![vec![0; 10]]
        });
        let (work, backend) = (Box::new(work), Backend::Auto);
        let submission = Submission {
            tenant: format!("tenant{id}").into(),
            weight: 1.0,
            permit: self.memory.permit(),
            began: Instant::now(),
            body_bytes: 100,
            parse: Box::new(move || {
                Ok(Request { work, backend, timeout_ms, reply_bytes: 10, encode })
            }),
        };
        self.pool.submit(id, submission);
    }

    fn wait_until(&mut self, done: impl Fn(&Self) -> bool) {
        while !done(self) {
            match self.events.recv_timeout(PATIENCE).expect("an event") {
                PoolEvent::Ended(id, reply, usage) => {
                    assert!(self.ended.insert(id, reply.map(drop)).is_none(), "{id} ended twice");
                    self.usage.extend(usage);
                }
                PoolEvent::Used(usage) => self.usage.extend(usage),
                PoolEvent::Accepted(..) | PoolEvent::Card(..) => {}
            }
        }
    }

    /// Submits work of `units` pairs, and waits until the worker is inside its first chunk.
    /// Gives that chunk's size, and a sender that lets the worker go on when it is dropped.
    fn occupy(&self, id: JobId, units: usize, timeout_ms: Option<u64>) -> (usize, Sender<()>) {
        let ((entered, chunks), (release, gate)) = (mpsc::channel(), mpsc::channel());
        self.submit(id, Gated { units, entered, gate: Mutex::new(gate) }, timeout_ms);
        (chunks.recv_timeout(PATIENCE).unwrap(), release)
    }
}

struct Gated {
    units: usize,
    entered: Sender<usize>,
    gate: Mutex<Receiver<()>>,
}

impl Work for Gated {
    fn class(&self) -> Class {
        Class { curve: CURVE, kind: "gated", on_cards: false }
    }

    fn units(&self) -> Vec<usize> {
        vec![1; self.units]
    }

    fn memory_bytes(&self) -> usize {
        1 << 20
    }

    fn compute(&self, units: Range<usize>) -> Vec<Outcome> {
        _ = self.entered.send(units.len());
        _ = self.gate.lock().unwrap().recv();
        vec![Ok(Answer::Verdict(true)); units.len()]
    }
}

/// Pairs that say when they are lowered, or else run into a bug however they are computed.
struct Watched(Products, Option<Sender<()>>);

impl Work for Watched {
    fn class(&self) -> Class {
        self.0.class()
    }

    fn units(&self) -> Vec<usize> {
        self.0.units()
    }

    fn memory_bytes(&self) -> usize {
        0
    }

    fn compute(&self, units: Range<usize>) -> Vec<Outcome> {
        assert!(self.1.is_some(), "a planted bug");
        self.0.compute(units)
    }

    fn lower(&self, units: Range<usize>, card: Abilities) -> Vec<Lowered> {
        self.1.as_ref().expect("a planted bug").send(()).unwrap();
        self.0.lower(units, card)
    }

    fn raise(&self, readings: Vec<(usize, Reading)>) -> Option<Vec<Outcome>> {
        self.0.raise(readings)
    }
}

/// One short request of each kind: good, degenerate and bad, in several formats.
fn short_request(kind: usize) -> Products {
    let raw = |bytes| Some(RawPoint::Bytes(bytes));
    let point = |group| samples::point(CURVE, group, kind as u64);
    let good = Pair { g1: raw(point(Group::G1)), g2: raw(point(Group::G2)), negate: false };
    let outside = |group| raw(samples::outside_subgroup(CURVE, group, 1).unwrap());
    let infinity = raw([&[0x40][..], &[0; 95]].concat());
    let (pairs, goal) = match kind % 8 {
        0 => (vec![Pair { g1: infinity, ..good }], Goal::Values),
        1 => (vec![Pair { g1: outside(Group::G1), ..good }], Goal::Values),
        2 => (vec![good.clone(), Pair { g2: outside(Group::G2), ..good }], Goal::Verdicts),
        3 => (vec![Pair { g2: raw(vec![1; 7]), ..good }], Goal::Values),
        4 => (vec![good.clone(), Pair { negate: true, ..good }], Goal::Verdicts),
        5 => (vec![good.clone(), good], Goal::Verdicts),
        _ => (vec![good], Goal::Values),
    };
    let gt_format = [GtFormat::Standard, GtFormat::Textbook, GtFormat::Gnark][kind % 3];
    let context = Context::new(Options { gt_format, ..Options::new(CURVE) }, None, None).unwrap();
    let ends = vec![pairs.len()];
    Products::new(Arc::new(context), pairs, ends, goal, Backend::Auto)
}

#[test]
fn waiting_requests_share_the_lanes_and_none_changes_anothers_result() {
    const CRASHES: JobId = 50;
    const CANCELLED: JobId = 51;
    let mut rig = Rig::new();
    let (_, release) = rig.occupy(99, 1, None);
    let (lowered, lowerings) = mpsc::channel();
    for id in (0..5).chain([CRASHES, CANCELLED]).chain(5..16) {
        let watcher = (id != CRASHES).then(|| lowered.clone());
        rig.submit(id, Watched(short_request(id as usize), watcher), None);
    }
    rig.pool.cancel(CANCELLED);
    drop(release);
    rig.wait_until(|rig| rig.ended.len() == 18);

    assert!(lowerings.try_iter().count() >= 8, "they were computed one by one");
    for id in 0..16 {
        assert_eq!(rig.outcomes.lock().unwrap()[&id], short_request(id as usize).compute(0..1));
    }
    assert_eq!(rig.ended[&CRASHES].as_ref().unwrap_err().code, Failure::INTERNAL);
    assert!(!rig.ended.contains_key(&CANCELLED));
}

#[test]
fn a_cancelled_request_is_billed_for_its_running_chunk_and_no_more() {
    let mut rig = Rig::new();
    let (running, release) = rig.occupy(0, 5000, None);
    rig.pool.cancel(0);
    assert!(rig.memory.held() >= 1 << 20, "the worker still holds its points");
    drop(release);
    rig.submit(1, short_request(6), None);
    rig.wait_until(|rig| rig.ended.contains_key(&1));
    let billed: Vec<_> = rig.usage.iter().map(|used| (&*used.tenant, used.answered)).collect();
    assert_eq!(billed, [("tenant0", running), ("tenant1", 1)]);
    assert!(running < 5000 && !rig.ended.contains_key(&0));
    assert_eq!(rig.memory.held(), 0);
}

#[test]
fn a_deadline_passes_while_every_worker_is_busy_and_the_work_is_still_billed() {
    let mut rig = Rig::new();
    let (running, release) = rig.occupy(0, 5000, Some(2000));
    rig.wait_until(|rig| rig.ended.contains_key(&0));
    assert_eq!(rig.ended[&0].as_ref().unwrap_err().code, "deadline_exceeded");
    drop(release);
    rig.wait_until(|rig| !rig.usage.is_empty());
    assert_eq!((rig.usage[0].answered, rig.pool.status().waiting_pairs), (running, 0));
}

#[test]
fn a_request_that_finds_no_memory_is_refused_with_a_time_to_retry() {
    let mut rig = Rig::new();
    let hog = rig.memory.permit();
    assert!(hog.resize(1 << 30));
    let (entered, gate) = (mpsc::channel().0, Mutex::new(mpsc::channel().1));
    rig.submit(0, Gated { units: 1, entered, gate }, None);
    rig.submit(1, short_request(6), None);
    rig.wait_until(|rig| rig.ended.len() == 2);
    let failure = rig.ended[&0].as_ref().unwrap_err();
    assert_eq!((failure.code, failure.retry_after), ("overloaded", Some(1)));
    assert_eq!(rig.ended[&1], Ok(()), "a small one fits in the reserve");
}
