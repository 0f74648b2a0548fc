//! Decides what is admitted and which worker computes it.
//!
//! This is a pure state machine. It is told the time and sees only the sizes of things, so a test
//! can run it against hundreds of simulated cards.

mod admission;
mod fair;
mod policy;
mod queue;
mod worker;

use std::ops::Range;
use std::sync::Arc;

use pairingd_arithmetic::Curve;

use crate::Backend;
use admission::Admission;
pub use admission::Capacity;
use policy::Offer;
pub use policy::Policy;
use queue::{Entry, Queue};
use worker::{CHUNK_SECONDS, Worker};
pub use worker::{Kind, Lanes};

/// A duration, or the time since any fixed moment.
pub type Seconds = f64;
/// Names a job while the scheduler holds it.
pub type JobId = u64;
/// Counts workers in the order they were added.
pub type WorkerId = usize;
/// Whose share a job comes out of.
pub type Tenant = Arc<str>;

/// A CPU thread's seconds for one pair, until it has been measured.
pub const NOMINAL_PACE: Seconds = 1e-3;
/// A card changes its program for a more deserving job only after this many chunks on one curve.
const STREAK: usize = 8;
/// Fewer pairs than this share too little work to be worth cutting for a busy thread's sake.
const TAIL_PAIRS: usize = 12;

/// Work whose pairs cost about the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    /// The curve.
    pub curve: Curve,
    /// Checks can share most of their work, so they have a pace of their own.
    pub checks: bool,
}

/// A job, as far as the scheduler sees it.
#[derive(Clone, Debug)]
pub struct Demand {
    /// Who asks.
    pub tenant: Tenant,
    /// What kind of work it is.
    pub class: Class,
    /// Where it may run.
    pub backend: Backend,
    /// Whether its pairs all have the same G2 point.
    pub shared_g2: bool,
    /// The pairs in each unit that cannot be cut. There is at least one unit, and none is 0.
    pub units: Vec<usize>,
    /// The size of the request.
    pub body_bytes: usize,
    /// The memory that it holds until it is done.
    pub memory_bytes: usize,
}

/// Consecutive units of one job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    /// The job.
    pub job: JobId,
    /// Indexes into its [`Demand::units`].
    pub units: Range<usize>,
}

/// What a worker takes at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    /// The class of all of it.
    pub class: Class,
    /// On a card, small jobs share a chunk.
    pub slices: Vec<Slice>,
    /// Its size.
    pub pairs: usize,
}

/// Why a job is not accepted, or not finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// The queue, or the tenant's share of it, is full.
    Overloaded {
        /// When to come back.
        retry_after: Seconds,
    },
    /// No worker in service may compute it.
    NoDevice,
}

/// The queue and the workers that pull from it.
pub struct Scheduler {
    policy: Policy,
    admission: Admission,
    queue: Queue,
    workers: Vec<Worker>,
    fallback_pairs: u64,
}

impl Scheduler {
    /// A scheduler with no workers yet.
    pub fn new(policy: Policy, capacity: Capacity) -> Self {
        let admission = Admission::new(capacity);
        Self { policy, admission, queue: Queue::default(), workers: Vec::new(), fallback_pairs: 0 }
    }

    /// Adds a worker, out of service.
    pub fn add_worker(&mut self, kind: Kind) -> WorkerId {
        self.workers.push(Worker::new(kind));
        self.workers.len() - 1
    }

    /// Puts a worker that holds nothing into service, with a first guess at its pace on each curve.
    pub fn enlist(&mut self, worker: WorkerId, lanes: Lanes, paces: &[(Curve, Seconds)]) {
        let worker = &mut self.workers[worker];
        worker.in_service = true;
        worker.lanes = lanes;
        worker.pace = (paces.iter())
            .flat_map(|&(curve, pace)| [false, true].map(|checks| (Class { curve, checks }, pace)))
            .collect();
    }

    /// Gives a worker no more chunks. Returns the jobs that now have nowhere to run, and drops them.
    pub fn withdraw(&mut self, worker: WorkerId) -> Vec<JobId> {
        self.workers[worker].in_service = false;
        let stranded: Vec<JobId> = (self.queue.iter())
            .filter(|(_, entry)| self.rate(entry.demand.class, entry.demand.backend) == 0.0)
            .map(|(job, _)| job)
            .collect();
        stranded.iter().for_each(|&job| self.remove(job));
        stranded
    }

    /// Withdraws a worker, and takes back the chunks that it holds.
    pub fn fail(&mut self, worker: WorkerId) -> Vec<JobId> {
        while let Some(chunk) = self.workers[worker].held.pop_back() {
            chunk.slices.iter().rev().for_each(|slice| self.queue.put_back(slice, 0.0));
        }
        self.withdraw(worker)
    }

    /// Queues a job.
    pub fn admit(&mut self, job: JobId, demand: Demand, now: Seconds) -> Result<(), Refusal> {
        let rate = self.rate(demand.class, demand.backend);
        if rate == 0.0 {
            return Err(Refusal::NoDevice);
        }
        let pairs = demand.units.iter().sum::<usize>() as f64;
        let load = self.admission.load(pairs / rate, demand.memory_bytes);
        (self.admission.admit(&demand.tenant, load, demand.body_bytes))
            .map_err(|retry_after| Refusal::Overloaded { retry_after })?;
        let turn = (pairs * self.price(demand.class)).min(CHUNK_SECONDS);
        self.queue.insert(job, demand, load, turn, now);
        Ok(())
    }

    /// Refuses a request by its size alone, where reading it would very likely be wasted.
    pub fn foresee(&self, tenant: &str, body_bytes: usize) -> Result<(), Refusal> {
        let wait = self.admission.foresee_refusal(tenant, body_bytes);
        wait.map_or(Ok(()), |retry_after| Err(Refusal::Overloaded { retry_after }))
    }

    /// Forgets a job. Chunks that are running finish, and count for nothing.
    pub fn remove(&mut self, job: JobId) {
        if let Some(entry) = self.queue.remove(job) {
            self.admission.release(&entry.demand.tenant, entry.load);
        }
    }

    /// The next chunk for a worker. One that gets none while pairs wait should ask again soon.
    pub fn pull(&mut self, id: WorkerId, now: Seconds) -> Option<Chunk> {
        let worker = &self.workers[id];
        if !worker.in_service || !worker.has_room() {
            return None;
        }
        let kind = worker.kind;
        let favourite = worker.streak.filter(|&(_, run)| kind == Kind::Card && run < STREAK);
        let (mut job, first) = favourite
            .and_then(|(curve, _)| self.choose(id, now, |class| class.curve == curve))
            .or_else(|| self.choose(id, now, |_| true))?;
        let class = first.demand.class;
        let size = match kind {
            // This lengthens only a slow card's chunks, so it is for work that cannot go elsewhere.
            Kind::Card if first.demand.shared_g2 && first.demand.backend == Backend::Fpga => {
                worker.appetite(class).max(worker.lanes.fewest_shared())
            }
            Kind::Card => worker.appetite(class),
            Kind::Cpu => worker.appetite(class).min(self.cpu_share(first.waiting_pairs)),
        };

        let mut chunk = Chunk { class, slices: Vec::new(), pairs: 0 };
        loop {
            let (slice, pairs) = self.queue.take(job, size - chunk.pairs, self.price(class), now);
            chunk.slices.push(slice);
            chunk.pairs += pairs;
            if kind == Kind::Cpu || chunk.pairs >= size {
                break;
            }
            // The card's spare lanes cost nothing, so any job that may use them rides along.
            let rider = self.queue.iter().find(|(_, entry)| {
                entry.demand.class == class && entry.demand.backend != Backend::Cpu
            });
            let Some((rider, _)) = rider else { break };
            job = rider;
        }
        if kind == Kind::Cpu && self.queue.backend(job) == Backend::Auto && self.cards_out(class) {
            self.fallback_pairs += chunk.pairs as u64;
        }
        self.workers[id].take(chunk.clone(), now);
        Some(chunk)
    }

    /// Ends a worker's oldest chunk, of which `answered` pairs were valid. Returns the jobs that
    /// this completes.
    pub fn complete(&mut self, worker: WorkerId, answered: usize, now: Seconds) -> Vec<JobId> {
        let Some(chunk) = self.workers[worker].finish(answered, now) else { return Vec::new() };
        let done: Vec<JobId> = (chunk.slices.iter())
            .filter(|slice| self.queue.complete(slice))
            .map(|slice| slice.job)
            .collect();
        done.iter().for_each(|&job| self.remove(job));
        done
    }

    /// The pairs that no worker has taken yet.
    pub fn waiting_pairs(&self) -> usize {
        self.queue.all_waiting_pairs()
    }

    /// How full the queue is: 1 at its capacity.
    pub fn fullness(&self) -> f64 {
        self.admission.fullness()
    }

    /// The pairs that the CPU took because every card for their curve was out of service.
    pub fn fallback_pairs(&self) -> u64 {
        self.fallback_pairs
    }

    /// The most deserving job in a wanted class that the policy lets this worker take.
    fn choose(
        &self,
        id: WorkerId,
        now: Seconds,
        wanted: impl Fn(Class) -> bool,
    ) -> Option<(JobId, &Entry)> {
        // The policy looks at every worker, so it is asked once for all jobs of a kind.
        let mut asked: Vec<((Class, Backend), Seconds)> = Vec::new();
        self.queue.iter().find(|(_, entry)| {
            let Demand { class, backend, .. } = entry.demand;
            if !wanted(class) || !self.workers[id].serves(class, backend) {
                return false;
            }
            let known = asked.iter().find(|(kind, _)| *kind == (class, backend)).map(|a| a.1);
            let hesitation = known.unwrap_or_else(|| {
                let offer =
                    Offer { class, backend, waiting_pairs: self.queue.waiting_pairs(class) };
                let hesitation = self.policy.hesitation(&self.workers, id, &offer, now);
                asked.push(((class, backend), hesitation));
                hesitation
            });
            hesitation == 0.0 || now - entry.waiting_since >= hesitation
        })
    }

    /// Pairs a second, over all the workers that may compute them.
    fn rate(&self, class: Class, backend: Backend) -> f64 {
        let serving = self.workers.iter().filter(|worker| worker.serves(class, backend));
        serving.map(|worker| 1.0 / worker.pace[&class]).sum()
    }

    /// What one pair counts for in a fair share: its time on the CPU, wherever it runs.
    fn price(&self, class: Class) -> Seconds {
        let cpu = self.workers.iter().find(|worker| worker.serves(class, Backend::Cpu));
        cpu.map_or(NOMINAL_PACE, |worker| worker.pace[&class])
    }

    /// A thread's part of a job's `waiting` pairs. Busy threads count too while the parts are large,
    /// so that a job's last chunks shrink and its threads finish together.
    fn cpu_share(&self, waiting: usize) -> usize {
        let threads = self.workers.iter().filter(|w| w.kind == Kind::Cpu && w.in_service);
        let (all, idle) = (threads.clone().count(), threads.filter(|w| w.has_room()).count());
        let shrinking = waiting.div_ceil(all).next_multiple_of(TAIL_PAIRS);
        shrinking.min(waiting.div_ceil(idle))
    }

    /// Whether some card has served this class, and none does now.
    fn cards_out(&self, class: Class) -> bool {
        self.rate(class, Backend::Fpga) == 0.0
            && self.workers.iter().any(|w| w.kind == Kind::Card && w.pace.contains_key(&class))
    }
}
