//! Decides what is admitted and which processor computes it. A processor is a CPU worker or a card.
//!
//! This is a pure state machine. It is told the time and sees only the sizes of things, so a test
//! can run it against hundreds of simulated cards.

mod admission;
mod fair;
mod policy;
mod processor;
mod queue;
mod terms;

use pairingd_arithmetic::Curve;
use pairingd_batch::{Backend, Class};

use admission::Admission;
pub use admission::Capacity;
pub use policy::Policy;
use policy::{Selector, dearer_classes};
use processor::{CPU_LANES, Processor};
pub use processor::{Geometry, ProcessorKind};
use queue::{Queue, QueuedJob};
pub use terms::{
    CHUNK_SECONDS, Chunk, Demand, JobId, ProcessorId, Rejection, SMALL_BODY_BYTES, SMALL_PAIRS,
    Seconds, Slice, Tenant,
};

/// A card changes its program for a job whose turn it is only after this many chunks on one curve.
const STREAK: usize = 4;
/// Fewer pairs than this share too little work to be worth cutting for a busy worker's sake.
const TAIL_PAIRS: usize = 2 * CPU_LANES;
/// Jobs that cannot fill the CPU's lanes alone are computed together, up to this many pairs.
const MERGED_PAIRS: usize = 4 * CPU_LANES;
/// What a pair counts for in a fair share, in a pool with no CPU worker to measure it.
const NOMINAL_PRICE: Seconds = 1e-3;

/// The queue and the processors that pull from it.
pub struct Scheduler {
    policy: Policy,
    admission: Admission,
    queue: Queue,
    processors: Vec<Processor>,
    fallback_pairs: u64,
}

impl Scheduler {
    /// A scheduler with no processors yet.
    pub fn new(policy: Policy, capacity: Capacity) -> Self {
        let (admission, queue) = (Admission::new(capacity), Queue::default());
        Self { policy, admission, queue, processors: Vec::new(), fallback_pairs: 0 }
    }

    /// Adds a processor, out of service.
    pub fn add_processor(&mut self, kind: ProcessorKind) -> ProcessorId {
        self.processors.push(Processor::new(kind));
        self.processors.len() - 1
    }

    /// Puts a processor that holds nothing into service, with its time for a pairing on each curve.
    pub fn enlist(&mut self, id: ProcessorId, geometry: Geometry, paces: &[(Curve, Seconds)]) {
        self.processors[id].enlist(geometry, paces);
    }

    /// Gives a processor no more chunks. Drops and returns the jobs that now have nowhere to run.
    pub fn withdraw(&mut self, id: ProcessorId) -> Vec<JobId> {
        self.processors[id].in_service = false;
        self.remove_stranded()
    }

    /// Withdraws a processor, and takes back the chunks that it holds.
    pub fn fail(&mut self, id: ProcessorId) -> Vec<JobId> {
        while let Some(chunk) = self.processors[id].held.pop_back() {
            self.requeue(&chunk);
        }
        self.withdraw(id)
    }

    /// Queues a job.
    pub fn admit(&mut self, job: JobId, demand: Demand, now: Seconds) -> Result<(), Rejection> {
        let rate = self.rate(demand.class, demand.backend);
        if rate == 0.0 {
            return Err(Rejection::NoDevice);
        }
        let pairs = demand.pairs() as f64;
        let load = (self.admission.admit(&demand, pairs / rate))
            .map_err(|retry_after| Rejection::Overloaded { retry_after })?;
        let turn = (pairs * self.price(demand.class)).min(CHUNK_SECONDS);
        self.queue.insert(job, demand, load, turn, now);
        Ok(())
    }

    /// Refuses a request by its size alone, where reading it would very likely be wasted.
    pub fn check_room(&self, tenant: &str, body_bytes: usize) -> Result<(), Rejection> {
        let room = self.admission.check_room(tenant, body_bytes);
        room.map_err(|retry_after| Rejection::Overloaded { retry_after })
    }

    /// Forgets a job. Chunks that are running finish, and complete nothing.
    pub fn remove(&mut self, job: JobId) {
        if let Some(entry) = self.queue.remove(job) {
            self.admission.release(&entry.demand, entry.load);
        }
    }

    /// The next chunk for a processor. One that gets none while pairs wait should ask again soon.
    pub fn pull(&mut self, id: ProcessorId, now: Seconds) -> Option<Chunk> {
        let processor = &self.processors[id];
        let loaded = processor
            .streak
            .filter(|&(_, run)| processor.kind == ProcessorKind::Card && run < STREAK);
        let dearer = match self.policy {
            Policy::Fastest => dearer_classes(processor.kind, &self.processors, &self.queue),
            Policy::CardsFirst => Vec::new(),
        };
        let suits = |demand: &Demand| {
            demand.backend != Backend::Auto || demand.is_small() || !dearer.contains(&demand.class)
        };
        let job = loaded
            .and_then(|(curve, _)| self.choose(id, now, |d| d.class.curve == curve && suits(d)))
            .or_else(|| self.choose(id, now, suits))
            .or_else(|| self.choose(id, now, |demand| !suits(demand)))?;
        Some(self.fill(id, job, now))
    }

    /// The next chunk for a CPU worker, of the work that no card in service could take.
    pub fn pull_cpu_only(&mut self, id: ProcessorId, now: Seconds) -> Option<Chunk> {
        let job = self.choose(id, now, |demand| {
            demand.backend == Backend::Cpu || self.rate(demand.class, Backend::Fpga) == 0.0
        })?;
        Some(self.fill(id, job, now))
    }

    /// Frees a processor of its oldest chunk, of which it `computed` so many pairs. The chunk must
    /// then be given to [`complete`](Self::complete) or to [`put_back`](Self::put_back).
    pub fn end_chunk(&mut self, id: ProcessorId, computed: usize, now: Seconds) {
        self.processors[id].end_chunk(computed, now);
    }

    /// Counts an ended chunk as done. Returns the jobs that this completes.
    pub fn complete(&mut self, chunk: &Chunk) -> Vec<JobId> {
        let done: Vec<JobId> = (chunk.slices.iter())
            .filter(|slice| self.queue.complete(slice))
            .map(|slice| slice.job)
            .collect();
        done.iter().for_each(|&job| self.remove(job));
        done
    }

    /// Queues an ended chunk again. Drops and returns the jobs that have nowhere to run.
    pub fn put_back(&mut self, chunk: &Chunk) -> Vec<JobId> {
        self.requeue(chunk);
        self.remove_stranded()
    }

    /// The pairs in the chunks that a processor holds.
    pub fn held_pairs(&self, id: ProcessorId) -> usize {
        self.processors[id].held.iter().map(|chunk| chunk.pairs).sum()
    }

    /// The pairs that no processor has taken yet.
    pub fn waiting_pairs(&self) -> usize {
        self.queue.waiting_pairs()
    }

    /// How full the queue is: 1 at its capacity.
    pub fn fullness(&self) -> f64 {
        self.admission.fullness()
    }

    /// The pairs that the CPU took because every card for their curve was out of service.
    pub fn fallback_pairs(&self) -> u64 {
        self.fallback_pairs
    }

    fn requeue(&mut self, chunk: &Chunk) {
        chunk.slices.iter().rev().for_each(|slice| self.queue.put_back(slice, 0.0));
    }

    fn remove_stranded(&mut self) -> Vec<JobId> {
        let stranded: Vec<JobId> = (self.queue.iter())
            .filter(|(_, entry)| self.rate(entry.demand.class, entry.demand.backend) == 0.0)
            .map(|(job, _)| job)
            .collect();
        stranded.iter().for_each(|&job| self.remove(job));
        stranded
    }

    /// The first wanted job in the fair order that the policy lets this processor take.
    fn choose(
        &self,
        id: ProcessorId,
        now: Seconds,
        wanted: impl Fn(&Demand) -> bool,
    ) -> Option<JobId> {
        if !self.processors[id].in_service || !self.processors[id].has_room() {
            return None;
        }
        let mut selector = Selector::new(self.policy, &self.processors, id, now);
        let mut jobs = self.queue.iter().filter(|(_, entry)| wanted(&entry.demand));
        jobs.find(|(_, entry)| selector.allows(&self.queue, entry, 0)).map(|(job, _)| job)
    }

    /// Gives a processor a chunk that starts with `job`. Other jobs fill the lanes that it leaves.
    fn fill(&mut self, id: ProcessorId, mut job: JobId, now: Seconds) -> Chunk {
        let (processor, first) = (&self.processors[id], self.queue.entry(job));
        let (kind, class) = (processor.kind, first.demand.class);
        let full = processor.chunk_pairs(class);
        let (size, shares) = match kind {
            // This lengthens only a slow card's chunks, so it is for work that cannot go elsewhere.
            ProcessorKind::Card
                if first.demand.shared_g2 && first.demand.backend == Backend::Fpga =>
            {
                (full.max(processor.geometry.fewest_shared()), true)
            }
            ProcessorKind::Card => (full, true),
            ProcessorKind::Cpu
                if merges_on_cpu(first) && self.waiting_pairs() > first.waiting_pairs =>
            {
                (full.min(MERGED_PAIRS), true)
            }
            ProcessorKind::Cpu => (full.min(self.cpu_share(first.waiting_pairs)), false),
        };
        let fits = |entry: &QueuedJob| match kind {
            ProcessorKind::Card => entry.demand.class == class,
            ProcessorKind::Cpu => entry.demand.class.curve == class.curve && merges_on_cpu(entry),
        };

        let mut chunk = Chunk { class, slices: Vec::new(), pairs: 0 };
        let mut selector = Selector::new(self.policy, &self.processors, id, now);
        loop {
            let Demand { class: own, backend, .. } = self.queue.entry(job).demand;
            let price = self.price(own);
            let slice = self.queue.take(job, size - chunk.pairs, price, now);
            if kind == ProcessorKind::Cpu && backend == Backend::Auto && self.cards_out(own) {
                self.fallback_pairs += slice.pairs as u64;
            }
            chunk.pairs += slice.pairs;
            chunk.slices.push(slice);
            if !shares || chunk.pairs >= size {
                break;
            }
            let mut others = self.queue.iter().filter(|(_, entry)| fits(entry));
            let next = others.find(|(_, entry)| selector.allows(&self.queue, entry, chunk.pairs));
            let Some((next, _)) = next else { break };
            job = next;
        }
        self.processors[id].take(chunk.clone(), now);
        chunk
    }

    /// Pairs a second, over all the processors that may compute them.
    fn rate(&self, class: Class, backend: Backend) -> f64 {
        let serving = self.processors.iter().filter(|processor| processor.serves(class, backend));
        serving.map(|processor| 1.0 / processor.cautious_pace(class)).sum()
    }

    /// What one pair counts for in a fair share: its time on the CPU, wherever it runs.
    fn price(&self, class: Class) -> Seconds {
        let cpu = self.processors.iter().find(|processor| processor.serves(class, Backend::Cpu));
        cpu.map_or(NOMINAL_PRICE, |processor| processor.cautious_pace(class))
    }

    /// A worker's part of a job's `waiting` pairs. Busy workers count too while the parts are
    /// large, so that a job's last chunks shrink and its workers finish together.
    fn cpu_share(&self, waiting: usize) -> usize {
        let workers =
            self.processors.iter().filter(|p| p.kind == ProcessorKind::Cpu && p.in_service);
        let (all, idle) = (workers.clone().count(), workers.filter(|p| p.has_room()).count());
        let shrinking = waiting.div_ceil(all).next_multiple_of(TAIL_PAIRS);
        shrinking.min(waiting.div_ceil(idle))
    }

    /// Whether some card has served this class, and none does now.
    fn cards_out(&self, class: Class) -> bool {
        let had_it = |p: &Processor| {
            p.kind == ProcessorKind::Card && p.calibration.contains_key(&class.curve)
        };
        class.on_cards
            && self.processors.iter().any(had_it)
            && self.rate(class, Backend::Fpga) == 0.0
    }
}

/// Whether a job is too short to fill the CPU's lanes, and can be lowered to pairs that share them.
/// The binary curves' kernels have no lanes.
fn merges_on_cpu(entry: &QueuedJob) -> bool {
    let class = entry.demand.class;
    entry.waiting_pairs < CPU_LANES && class.on_cards && !class.curve.is_binary()
}
