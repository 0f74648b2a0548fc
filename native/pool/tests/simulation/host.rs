//! One CPU worker and perhaps a card, with callers who each send a request when their last is done.
//!
//! What a pair really costs is hidden from the scheduler, and may be anything up to a pairing.

use std::collections::{HashMap, VecDeque};

use pairingd_arithmetic::Curve;
use pairingd_batch::{Backend, Class};
use pairingd_pool::scheduler::{
    Capacity, Chunk, Demand, Geometry, JobId, Policy, ProcessorKind, Scheduler, Seconds,
};

const CLASS: Class = Class { curve: Curve::Bls12_381, kind: "values", on_cards: true };
const PAIRING: Seconds = 1e-3;
const TICK: Seconds = 1e-3;
const LONGEST_WAIT: Seconds = 0.25;

/// A request's pairs, and which of them cost a whole pairing. The others cost nothing.
#[derive(Clone, Copy)]
struct Request {
    pairs: usize,
    is_costly: fn(usize) -> bool,
}

const fn plain(pairs: usize) -> Request {
    Request { pairs, is_costly: |_| true }
}

const FREE: Request = Request { pairs: 65_536, is_costly: |_| false };

#[derive(Default)]
struct Caller {
    tenant: String,
    /// Sent in turn, again and again.
    requests: VecDeque<Request>,
    /// When it sends its next, unless it is waiting for a reply.
    due: Option<Seconds>,
    longest_wait: Seconds,
    answered: usize,
    refused: usize,
}

fn caller(tenant: impl ToString, requests: &[Request], first: Seconds) -> Caller {
    let (tenant, requests) = (tenant.to_string(), requests.iter().copied().collect());
    Caller { tenant, requests, due: Some(first), ..Caller::default() }
}

struct Processor {
    pace: Seconds,
    /// Each chunk with the time at which it ends, and its pairs that cost anything.
    held: VecDeque<(Chunk, Seconds, usize)>,
    /// The size of each job that it computed a part of.
    served: Vec<usize>,
}

struct Host {
    scheduler: Scheduler,
    processors: Vec<Processor>,
    callers: Vec<Caller>,
    /// Each job's caller, request and time of sending.
    jobs: HashMap<JobId, (usize, Request, Seconds)>,
    next_job: JobId,
    now: Seconds,
}

impl Host {
    fn run(callers: Vec<Caller>, card: Option<(Seconds, Geometry)>, seconds: Seconds) -> Self {
        let mut scheduler = Scheduler::new(Policy::Fastest, Capacity { seconds: 10.0, bytes: 1 });
        let mut processors = Vec::new();
        for (kind, build) in
            [(ProcessorKind::Cpu, Some((PAIRING, Geometry::SERIAL))), (ProcessorKind::Card, card)]
        {
            let Some((pace, geometry)) = build else { continue };
            let id = scheduler.add_processor(kind);
            scheduler.enlist(id, geometry, &[(CLASS.curve, pace)]);
            processors.push(Processor { pace, held: VecDeque::new(), served: Vec::new() });
        }
        let jobs = HashMap::new();
        let mut host = Self { scheduler, processors, callers, jobs, next_job: 0, now: 0.0 };
        while host.now < seconds {
            (0..host.callers.len()).for_each(|caller| host.call(caller));
            // The card asks first, as it does in the pool.
            (0..host.processors.len()).rev().for_each(|id| host.work(id));
            host.now += TICK;
        }
        for (caller, _, sent) in host.jobs.values() {
            let longest = &mut host.callers[*caller].longest_wait;
            *longest = longest.max(host.now - sent);
        }
        host
    }

    fn call(&mut self, index: usize) {
        let caller = &mut self.callers[index];
        if caller.due.is_none_or(|due| due > self.now) {
            return;
        }
        let request = caller.requests[0];
        let demand = Demand {
            tenant: caller.tenant.as_str().into(),
            weight: 1.0,
            class: CLASS,
            backend: Backend::Auto,
            shared_g2: false,
            units: vec![1; request.pairs],
            body_bytes: 600 * request.pairs,
            memory_bytes: 0,
        };
        let room = self.scheduler.check_room(&caller.tenant, demand.body_bytes);
        if room.and_then(|()| self.scheduler.admit(self.next_job, demand, self.now)).is_ok() {
            self.jobs.insert(self.next_job, (index, request, self.now));
            self.next_job += 1;
            caller.requests.rotate_left(1);
            caller.due = None;
        } else {
            caller.refused += 1;
            caller.due = Some(self.now + 0.1);
        }
    }

    fn work(&mut self, id: usize) {
        let processor = &mut self.processors[id];
        if processor.held.front().is_some_and(|(_, ends, _)| *ends <= self.now) {
            let (chunk, _, costly) = processor.held.pop_front().unwrap();
            // The host decodes a card's points, so it knows which pairs were at infinity.
            self.scheduler.end_chunk(id, if id == 0 { chunk.pairs } else { costly }, self.now);
            for job in self.scheduler.complete(&chunk) {
                let (caller, _, sent) = self.jobs.remove(&job).unwrap();
                let caller = &mut self.callers[caller];
                caller.longest_wait = caller.longest_wait.max(self.now - sent);
                caller.answered += 1;
                caller.due = Some(self.now + 0.05);
            }
        }
        while let Some(chunk) = self.scheduler.pull(id, self.now) {
            let begins = processor.held.back().map_or(self.now, |(_, ends, _)| *ends);
            let mut costly = 0;
            for slice in &chunk.slices {
                let request = self.jobs[&slice.job].1;
                costly += slice.units.clone().filter(|&unit| (request.is_costly)(unit)).count();
                processor.served.push(request.pairs);
            }
            processor.held.push_back((chunk, begins + costly as f64 * processor.pace, costly));
        }
    }

    /// The first caller sends small requests.
    fn assert_small_ones_are_quick(&self) {
        let Caller { longest_wait, answered, refused, .. } = self.callers[0];
        assert!(longest_wait <= LONGEST_WAIT, "one waited {longest_wait} s");
        assert!(answered > 50 && refused == 0, "{answered} answered and {refused} refused");
    }
}

#[test]
fn work_that_costs_nothing_does_not_lengthen_a_later_chunk() {
    let free_at_first = Request { pairs: 65_536, is_costly: |unit| unit > 50_000 };
    let free_by_turns = Request { pairs: 65_536, is_costly: |unit| unit / 4096 % 2 == 1 };
    for history in [&[FREE, FREE, FREE, plain(20_000)][..], &[free_at_first], &[free_by_turns]] {
        for sender in ["small", "other"] {
            let callers = vec![caller("small", &[plain(1)], 0.0), caller(sender, history, 0.0)];
            let host = Host::run(callers, None, 40.0);
            host.assert_small_ones_are_quick();
            assert!(host.callers[1].answered > 0);
        }
    }
}

#[test]
fn a_small_request_fits_beside_its_tenants_large_one_however_many_others_are_busy() {
    for (tenants, pairs) in [(1, 65_536), (4, 65_536), (30, 600)] {
        let mut callers = vec![caller(0, &[plain(1)], 1.0)];
        callers.extend((0..tenants).map(|tenant| caller(tenant, &[plain(pairs)], 0.0)));
        // This one is refused again and again, which must not count against the small ones.
        callers.extend([caller(0, &[plain(65_536)], 0.5), caller(0, &[plain(65_536)], 0.5)]);
        let host = Host::run(callers, None, 10.0);
        host.assert_small_ones_are_quick();
        assert!(host.callers.last().unwrap().refused > 0);
    }
}

#[test]
fn fastest_leaves_an_emulated_card_idle_and_gives_a_slow_one_only_long_jobs() {
    let run = |slowness: f64, emulated| {
        let callers = vec![caller("a", &[plain(1)], 0.0), caller("b", &[plain(65_536)], 0.0)];
        let mut host = Host::run(
            callers,
            Some((slowness * PAIRING, Geometry { emulated, ..Geometry::SERIAL })),
            10.0,
        );
        host.assert_small_ones_are_quick();
        host.processors.remove(1).served
    };
    assert_eq!(run(100.0, true), []);
    for served in [run(100.0, false), run(5.0, false)] {
        assert!(served.contains(&65_536) && !served.contains(&1));
    }
}

#[test]
fn no_random_history_makes_a_small_request_wait_long() {
    let costs: [fn(usize) -> bool; 4] =
        [|_| true, |_| false, |unit| unit > 1000, |unit| unit % 9 == 0];
    for seed in 0..12 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut callers = vec![caller(0, &[plain(1)], 0.0)];
        for _ in 0..random.usize(1..12) {
            let requests = [(); 5].map(|()| Request {
                pairs: 1 << random.u32(..=16),
                is_costly: costs[random.usize(..costs.len())],
            });
            callers.push(caller(random.u8(..6), &requests, random.f64()));
        }
        let card_pace = [None, Some(100.0), Some(6.0), Some(0.1)][random.usize(..4)];
        Host::run(callers, card_pace.map(|pace| (pace * PAIRING, Geometry::SERIAL)), 12.0)
            .assert_small_ones_are_quick();
    }
}
