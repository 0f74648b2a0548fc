//! What the scheduler knows of one CPU worker or one card: its speed, and the chunks that it holds.

use std::collections::{BTreeMap, VecDeque};

use pairingd_arithmetic::Curve;
use pairingd_batch::{Backend, Class};

use super::terms::{CHUNK_SECONDS, Chunk, Seconds};

/// The longest that a CPU chunk takes if each of its pairs is a whole pairing. Some pairs cost far
/// less, and nothing tells which before they are computed, so no measured pace may lift this bound.
const LONGEST_CPU_CHUNK: Seconds = 0.1;
/// The lanes of the widest kernel. A CPU chunk is a multiple of this.
pub const CPU_LANES: usize = 8;
/// A card follows each chunk with a known answer, which would double the cost of a chunk of one.
const FEWEST_CARD_PAIRS: usize = 4;
/// One worker packs a card's whole chunk. A fast card holds many of this size in place of two long
/// ones, so that many workers can pack for it.
const MOST_CARD_PAIRS: usize = 1024;
/// A card with many engines takes more, since each engine's part ends in a known answer.
const PAIRS_FOR_EACH_KNOWN: usize = 64;
/// Preparing a G2 point is repaid well within this many rounds.
const FEWEST_PREPARED_ROUNDS: usize = 5;
/// The weight of a new measurement in a processor's pace.
const SMOOTHING: f64 = 0.3;

/// The two kinds of processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcessorKind {
    /// One worker thread.
    Cpu,
    /// One card.
    Card,
}

/// How a processor is built, which decides how its time grows with a chunk.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    /// The pairs that it computes side by side: fewer take just as long.
    pub width: usize,
    /// The known answers that follow every chunk.
    pub known: usize,
    /// Whether it prepares a shared G2 point anew for each chunk.
    pub prepares: bool,
    /// Whether it is a simulation of a card, which runs on a CPU itself.
    pub emulated: bool,
}

impl Geometry {
    /// Time in proportion to the pairs, as on a CPU worker.
    pub const SERIAL: Self = Self { width: 1, known: 0, prepares: false, emulated: false };

    /// The lanes that a chunk of `pairs` takes up, filled or not.
    pub fn spent_on(self, pairs: usize) -> usize {
        (pairs + self.known).next_multiple_of(self.width)
    }

    /// The smallest chunk with a shared G2 point that is worth taking.
    pub fn fewest_shared(self) -> usize {
        if self.prepares { FEWEST_PREPARED_ROUNDS * self.width - self.known } else { 0 }
    }

    fn most_pairs(self) -> usize {
        MOST_CARD_PAIRS.max(PAIRS_FOR_EACH_KNOWN * self.known) - self.known
    }
}

pub struct Processor {
    pub kind: ProcessorKind,
    pub in_service: bool,
    pub geometry: Geometry,
    /// Seconds for one whole pairing on each curve that it has, measured before it took any work.
    pub calibration: BTreeMap<Curve, Seconds>,
    /// Seconds for one pair of each class, as its chunks have taken.
    measured: BTreeMap<Class, Seconds>,
    pub held: VecDeque<Chunk>,
    /// When it began the oldest chunk that it holds.
    since: Seconds,
    /// The curve of its latest chunks, and how many of them ran in a row.
    pub streak: Option<(Curve, usize)>,
}

impl Processor {
    pub fn new(kind: ProcessorKind) -> Self {
        Self {
            kind,
            in_service: false,
            geometry: Geometry::SERIAL,
            calibration: BTreeMap::new(),
            measured: BTreeMap::new(),
            held: VecDeque::new(),
            since: 0.0,
            streak: None,
        }
    }

    pub fn enlist(&mut self, geometry: Geometry, calibration: &[(Curve, Seconds)]) {
        let calibration = calibration.iter().copied().collect();
        *self = Self { in_service: true, geometry, calibration, ..Self::new(self.kind) };
    }

    pub fn serves(&self, class: Class, backend: Backend) -> bool {
        let allowed = match self.kind {
            ProcessorKind::Cpu => backend != Backend::Fpga,
            ProcessorKind::Card => backend != Backend::Cpu && class.on_cards,
        };
        allowed && self.in_service && self.calibration.contains_key(&class.curve)
    }

    /// Seconds for one pair of a class that it serves.
    pub fn pace(&self, class: Class) -> Seconds {
        self.measured.get(&class).copied().unwrap_or_else(|| self.calibration[&class.curve])
    }

    /// A card holds about two chunks' time, so that it computes while the host packs.
    pub fn has_room(&self) -> bool {
        let is_long = |chunk: &Chunk| 2 * chunk.pairs >= self.geometry.most_pairs();
        match self.kind {
            ProcessorKind::Cpu => self.held.is_empty(),
            ProcessorKind::Card => {
                self.held.len() < 2
                    || (self.held.iter().rev().take(2).any(is_long)
                        && self.held_seconds() < 1.5 * CHUNK_SECONDS)
            }
        }
    }

    /// The pairs in a full chunk.
    pub fn chunk_pairs(&self, class: Class) -> usize {
        let pairs = (CHUNK_SECONDS / self.pace(class)) as usize;
        match self.kind {
            ProcessorKind::Cpu => {
                let most = (LONGEST_CPU_CHUNK / self.calibration[&class.curve]) as usize;
                let whole_lanes = pairs.min(most) / CPU_LANES * CPU_LANES;
                whole_lanes.max(CPU_LANES).min(most).max(1)
            }
            ProcessorKind::Card => {
                let pairs = pairs.clamp(FEWEST_CARD_PAIRS, self.geometry.most_pairs());
                self.geometry.spent_on(pairs) - self.geometry.known
            }
        }
    }

    /// The pace to plan with. On the CPU, cheap work in the past does not lower it without bound.
    pub fn cautious_pace(&self, class: Class) -> Seconds {
        let floor = self.calibration[&class.curve] * CHUNK_SECONDS / LONGEST_CPU_CHUNK;
        self.pace(class).max(if self.kind == ProcessorKind::Cpu { floor } else { 0.0 })
    }

    fn duration(&self, class: Class, pairs: usize) -> Seconds {
        self.pace(class) * self.geometry.spent_on(pairs) as f64
    }

    fn held_seconds(&self) -> Seconds {
        self.held.iter().map(|chunk| self.duration(chunk.class, chunk.pairs)).sum()
    }

    /// How long from `now` it would take to finish what it holds and `pairs` more.
    pub fn finishes_in(&self, class: Class, pairs: usize, now: Seconds) -> Seconds {
        (self.since + self.held_seconds() - now).max(0.0) + self.duration(class, pairs)
    }

    pub fn take(&mut self, chunk: Chunk, now: Seconds) {
        if self.held.is_empty() {
            self.since = now;
        }
        self.streak = match self.streak {
            Some((curve, run)) if curve == chunk.class.curve => Some((curve, run + 1)),
            _ => Some((chunk.class.curve, 1)),
        };
        self.held.push_back(chunk);
    }

    /// Gives up its oldest chunk, of which it `computed` so many pairs, and learns from its time.
    pub fn end_chunk(&mut self, computed: usize, now: Seconds) {
        let Some(chunk) = self.held.pop_front() else { return };
        // The time of a chunk that was mostly refused says little about a pair's.
        if 2 * computed > chunk.pairs {
            let latest = (now - self.since) / self.geometry.spent_on(computed) as f64;
            let pace = self.pace(chunk.class);
            self.measured.insert(chunk.class, pace + SMOOTHING * (latest.max(1e-9) - pace));
        }
        self.since = now;
    }
}
