//! 256 cards of mixed speeds that fail and return. Some fail in mid-chunk, and some when a chunk
//! that they have ended fails its known answers or its audit.
//!
//! A card's true speed is hidden from the scheduler, whose first guess is wrong by up to 3 times.
//! Throughput is the pairs delivered, over what the cards could have done while they were up,
//! so known answers, idle lanes and work lost to faults all count against it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

use pairingd_arithmetic::Curve;
use pairingd_batch::{Backend, Class};
use pairingd_pool::scheduler::{
    Capacity, Chunk, Demand, Geometry, JobId, Policy, ProcessorId, ProcessorKind, Scheduler,
    Seconds,
};

const CARDS: usize = 256;
const CLASS: Class = Class { curve: Curve::Bls12_381, kind: "values", on_cards: true };
const RUN: Seconds = 5.0;
/// A card fails this often, on average.
const UPTIME: Seconds = 5.0;
/// One chunk in this many is found to be wrong.
const WRONG_ONE_IN: u32 = 2000;
const OPEN_JOBS: usize = 96;
const TENANTS: u64 = 8;
/// How often a worker that the policy refused asks again, as in the real pool.
const ASK_AGAIN: Seconds = 0.005;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Happening {
    /// The card's oldest chunk ends, unless the card has failed since this was planned.
    ChunkEnds {
        life: u32,
    },
    Fails {
        life: u32,
    },
    Returns,
    AsksAgain,
}

struct Card {
    pace: Seconds,
    geometry: Geometry,
    up_since: Option<Seconds>,
    life: u32,
    asking: bool,
    held: VecDeque<Chunk>,
}

impl Card {
    /// The pairs that it could have computed since it last came up.
    fn potential(&self, now: Seconds) -> f64 {
        self.up_since.map_or(0.0, |since| (now - since) / self.pace)
    }
}

struct World {
    scheduler: Scheduler,
    random: fastrand::Rng,
    cards: Vec<Card>,
    agenda: BinaryHeap<Reverse<(u64, ProcessorId, Happening)>>,
    now: Seconds,
    /// For each open job, whether each of its units has been computed.
    jobs: HashMap<JobId, Vec<bool>>,
    next_job: JobId,
    computed: usize,
    wrong_chunks: usize,
    possible: f64,
}

impl World {
    fn new(policy: Policy, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut scheduler = Scheduler::new(policy, Capacity { seconds: 60.0, bytes: 1 });
        let cards = (0..CARDS).map(|_| {
            scheduler.add_processor(ProcessorKind::Card);
            // From 900 to 90,000 pairings a second.
            let pace = 1.0 / (900.0 * 100f64.powf(random.f64()));
            let (engines, each) = [(1, 1), (1, 8), (2, 8), (7, 8)][random.usize(..4)];
            let geometry =
                Geometry { width: engines * each, known: engines, prepares: true, emulated: false };
            Card { pace, geometry, up_since: None, life: 0, asking: false, held: VecDeque::new() }
        });
        let cards = cards.collect();
        Self {
            scheduler,
            random,
            cards,
            agenda: (0..CARDS).map(|card| Reverse((0, card, Happening::Returns))).collect(),
            now: 0.0,
            jobs: HashMap::new(),
            next_job: 0,
            computed: 0,
            wrong_chunks: 0,
            possible: 0.0,
        }
    }

    fn plan(&mut self, after: Seconds, card: ProcessorId, happening: Happening) {
        self.agenda.push(Reverse((((self.now + after) * 1e9) as u64, card, happening)));
    }

    fn start_chunk(&mut self, id: ProcessorId) {
        let card = &self.cards[id];
        if let Some(chunk) = card.held.front() {
            let jitter = 0.9 + 0.2 * self.random.f64();
            let seconds = card.geometry.spent_on(chunk.pairs) as f64 * card.pace * jitter;
            self.plan(seconds, id, Happening::ChunkEnds { life: card.life });
        }
    }

    /// Callers replace each finished job with another: a single pair, or up to the largest batch.
    fn call(&mut self) {
        while self.jobs.len() < OPEN_JOBS {
            let pairs = if self.random.u8(..4) == 0 { 1 } else { self.random.usize(1..=65_536) };
            let demand = Demand {
                shared_g2: false,
                tenant: (self.next_job % TENANTS).to_string().into(),
                class: CLASS,
                backend: Backend::Auto,
                weight: 1.0,
                units: vec![1; pairs],
                body_bytes: 0,
                memory_bytes: 0,
            };
            self.scheduler.admit(self.next_job, demand, self.now).unwrap();
            self.jobs.insert(self.next_job, vec![false; pairs]);
            self.next_job += 1;
        }
    }

    fn feed(&mut self, id: ProcessorId) {
        while let Some(chunk) = self.scheduler.pull(id, self.now) {
            assert!(self.cards[id].up_since.is_some(), "a card that is out was given work");
            self.cards[id].held.push_back(chunk);
            if self.cards[id].held.len() == 1 {
                self.start_chunk(id);
            }
        }
        let card = &mut self.cards[id];
        if card.up_since.is_some() && card.held.len() < 2 && !card.asking {
            card.asking = true;
            self.plan(ASK_AGAIN, id, Happening::AsksAgain);
        }
    }

    fn end_chunk(&mut self, id: ProcessorId) {
        let chunk = self.cards[id].held.pop_front().unwrap();
        self.scheduler.end_chunk(id, chunk.pairs, self.now);
        if self.random.u32(..WRONG_ONE_IN) == 0 {
            self.fail(id);
            assert!(self.scheduler.put_back(&chunk).is_empty());
            self.wrong_chunks += 1;
            return;
        }
        for slice in &chunk.slices {
            let units = &mut self.jobs.get_mut(&slice.job).unwrap()[slice.units.clone()];
            assert!(!units.contains(&true), "computed twice");
            units.fill(true);
        }
        self.computed += chunk.pairs;
        for job in self.scheduler.complete(&chunk) {
            assert!(!self.jobs.remove(&job).unwrap().contains(&false), "finished with a gap");
        }
        self.start_chunk(id);
    }

    fn fail(&mut self, id: ProcessorId) {
        let card = &mut self.cards[id];
        self.possible += card.potential(self.now);
        (card.up_since, card.life) = (None, card.life + 1);
        card.held.clear();
        assert!(self.scheduler.fail(id).is_empty());
        let repair = self.random.f64();
        self.plan(repair, id, Happening::Returns);
    }

    fn step(&mut self) {
        let Reverse((nanoseconds, id, happening)) = self.agenda.pop().unwrap();
        self.now = nanoseconds as f64 / 1e9;
        let card = &mut self.cards[id];
        match happening {
            Happening::ChunkEnds { life } if life == card.life => self.end_chunk(id),
            Happening::AsksAgain => card.asking = false,
            Happening::Fails { life } if life == card.life => self.fail(id),
            Happening::ChunkEnds { .. } | Happening::Fails { .. } => {}
            Happening::Returns => {
                card.up_since = Some(self.now);
                let guess = card.pace * 3f64.powf(2.0 * self.random.f64() - 1.0);
                self.scheduler.enlist(id, card.geometry, &[(CLASS.curve, guess)]);
                let uptime = -UPTIME * (1.0 - self.random.f64()).ln();
                self.plan(uptime, id, Happening::Fails { life: self.cards[id].life });
            }
        }
        self.feed(id);
    }
}

fn simulate(policy: Policy) {
    let mut world = World::new(policy, 2026);
    (0..CARDS).for_each(|_| world.step());
    while world.now < RUN {
        world.call();
        world.step();
    }
    let possible = world.possible + world.cards.iter().map(|c| c.potential(world.now)).sum::<f64>();
    let faults: u32 = world.cards.iter().map(|card| card.life).sum();
    let share = world.computed as f64 / possible;
    println!("{policy:?}: {:.1}% of {possible:.0} pairs, {faults} faults", 100.0 * share);
    assert!(share >= 0.95 && faults > 100 && world.wrong_chunks > 10);

    // With no more callers, every accepted job must end.
    while !world.jobs.is_empty() {
        assert!(world.now < 2.0 * RUN, "work was lost");
        world.step();
    }
}

#[test]
fn fastest_reaches_95_percent_of_the_cards_summed_throughput() {
    simulate(Policy::Fastest);
}

#[test]
fn cards_first_does_too() {
    simulate(Policy::CardsFirst);
}
