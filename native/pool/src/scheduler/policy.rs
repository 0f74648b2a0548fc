//! Whether a processor should take work that could also go elsewhere.

use pairingd_batch::{Backend, Class};

use super::processor::{Processor, ProcessorKind};
use super::queue::{Queue, QueuedJob};
use super::terms::{ProcessorId, Seconds};

/// What `backend: "auto"` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Each chunk goes where it will finish first. While several kinds of work wait, each goes to
    /// the devices on which it is cheapest.
    Fastest,
    /// Idle cards get work first, however slow. The CPU takes what they cannot take now.
    CardsFirst,
}

/// A class is left to other devices if theirs is at least this many times the better bargain.
const CLEAR_ADVANTAGE: f64 = 2.0;
/// But only while they can finish all of it that waits in this time.
const LONGEST_DETOUR: Seconds = 1.0;

/// The waiting classes that processors of one kind should leave to the other kind, as long as they
/// have anything else to do.
///
/// A class's cost on these processors is the time that they take over it, in units of the time that
/// the others would take. Combined checks, for one, are far cheaper on the CPU than values are.
pub fn dearer_classes(kind: ProcessorKind, processors: &[Processor], queue: &Queue) -> Vec<Class> {
    if queue.waiting_classes().nth(1).is_none() {
        return Vec::new();
    }
    let cost = |class| {
        let (mut ours, mut theirs) = (0.0, 0.0);
        let serves = |p: &&Processor| p.serves(class, Backend::Auto) && !p.geometry.emulated;
        for processor in processors.iter().filter(serves) {
            *(if processor.kind == kind { &mut ours } else { &mut theirs }) +=
                1.0 / processor.pace(class);
        }
        let detour = queue.backlog(class).pairs as f64 / theirs;
        (ours > 0.0 && theirs > 0.0).then_some((class, theirs / ours, detour))
    };
    let costs: Vec<_> = queue.waiting_classes().filter_map(cost).collect();
    let least = costs.iter().map(|(_, cost, _)| *cost).fold(f64::INFINITY, f64::min);
    let is_dearer = |&(_, cost, detour): &(Class, f64, Seconds)| {
        cost >= CLEAR_ADVANTAGE * least && detour <= LONGEST_DETOUR
    };
    costs.into_iter().filter(is_dearer).map(|(class, ..)| class).collect()
}

/// The other processors that could take some pairs.
#[derive(Clone, Copy)]
struct Rivals {
    /// When the quickest would finish them.
    soonest: Seconds,
    /// Pairs a second, over them all.
    rate: f64,
    any_idle_card: bool,
    any_cpu: bool,
}

/// The policy, as it applies to one processor at one moment.
pub struct Selector<'a> {
    policy: Policy,
    processors: &'a [Processor],
    asking: ProcessorId,
    now: Seconds,
    /// Finding the rivals takes a look at every processor, so like jobs share the answer.
    rivals: Vec<((Class, Backend, usize), Rivals)>,
}

impl<'a> Selector<'a> {
    pub fn new(
        policy: Policy,
        processors: &'a [Processor],
        asking: ProcessorId,
        now: Seconds,
    ) -> Self {
        Self { policy, processors, asking, now, rivals: Vec::new() }
    }

    /// Whether the processor may take from this job now, for a chunk that has `taken` pairs so far.
    pub fn allows(&mut self, queue: &Queue, entry: &QueuedJob, taken: usize) -> bool {
        let (class, backend) = (entry.demand.class, entry.demand.backend);
        let me = &self.processors[self.asking];
        if !me.serves(class, backend) {
            return false;
        }
        let pairs = me.chunk_pairs(class).min(entry.waiting_pairs);
        let rivals = self.rivals(class, backend, pairs);
        if self.policy == Policy::CardsFirst {
            // A busy card defers too, so that work spreads over the cards before it stacks up.
            return !(rivals.any_idle_card
                && (me.kind == ProcessorKind::Cpu || !me.held.is_empty()));
        }
        // An emulator is far slower than the workers whose cores it would take.
        if me.geometry.emulated && rivals.any_cpu {
            return false;
        }
        // A slow processor helps a job if it finishes before the others would finish that job.
        // Jobs share them evenly, so a long queue is no reason to hand a short job to a slow one.
        let backlog = queue.backlog(class);
        let ahead = backlog.pairs.min(entry.waiting_pairs * backlog.jobs);
        // A card fills its chunk from other jobs, and this one then waits for their pairs too.
        let is_filled = me.kind == ProcessorKind::Card && rivals.any_cpu;
        let filled = me.chunk_pairs(class).min(taken + backlog.pairs);
        let mine = me.finishes_in(class, if is_filled { filled } else { pairs }, self.now);
        // One that declines waits only as long as it would have worked, in case a rival has stalled.
        mine <= rivals.soonest.max(ahead as f64 / rivals.rate)
            || mine <= self.now - entry.waiting_since
    }

    fn rivals(&mut self, class: Class, backend: Backend, pairs: usize) -> Rivals {
        let key = (class, backend, pairs);
        if let Some((_, known)) = self.rivals.iter().find(|(known, _)| *known == key) {
            return *known;
        }
        let mut rivals =
            Rivals { soonest: Seconds::INFINITY, rate: 0.0, any_idle_card: false, any_cpu: false };
        for (id, rival) in self.processors.iter().enumerate() {
            if id != self.asking && rival.serves(class, backend) {
                rivals.soonest = rivals.soonest.min(rival.finishes_in(class, pairs, self.now));
                rivals.rate += 1.0 / rival.pace(class);
                match rival.kind {
                    ProcessorKind::Card => rivals.any_idle_card |= rival.held.is_empty(),
                    ProcessorKind::Cpu => rivals.any_cpu = true,
                }
            }
        }
        self.rivals.push((key, rivals));
        rivals
    }
}
