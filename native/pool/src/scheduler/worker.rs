//! What the scheduler knows of one CPU thread or one card: its speed, and the chunks that it holds.

use std::collections::{BTreeMap, VecDeque};

use pairingd_arithmetic::Curve;

use super::{Chunk, Class, Seconds};
use crate::Backend;

/// How long a chunk should take, and so how long a small request may have to wait for a device.
pub const CHUNK_SECONDS: Seconds = 0.025;
/// A card follows each chunk with a known answer, which would double the cost of a chunk of one.
const FEWEST_CARD_PAIRS: usize = 4;
/// Preparing a G2 point pays from the third round on, and the round with the known answer is plain.
const FEWEST_PREPARED_ROUNDS: usize = 5;
/// The weight of a new measurement in a worker's pace.
const SMOOTHING: f64 = 0.3;

/// The two kinds of worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One CPU thread.
    Cpu,
    /// One card.
    Card,
}

/// How a worker's time grows with a chunk.
#[derive(Clone, Copy, Debug)]
pub struct Lanes {
    /// The pairs that it computes side by side: fewer take just as long.
    pub width: usize,
    /// The known answers that ride in every chunk.
    pub known: usize,
    /// Whether it prepares a shared G2 point anew for each chunk.
    pub prepares: bool,
}

impl Lanes {
    /// One pair after another, as on a CPU thread.
    pub const SERIAL: Self = Self { width: 1, known: 0, prepares: false };

    /// The lanes that a chunk of `pairs` takes up, filled or not.
    pub fn spent_on(self, pairs: usize) -> usize {
        (pairs + self.known).next_multiple_of(self.width)
    }

    /// The smallest chunk with a shared G2 point that is worth taking.
    pub fn fewest_shared(self) -> usize {
        if self.prepares { FEWEST_PREPARED_ROUNDS * self.width - self.known } else { 0 }
    }
}

pub struct Worker {
    pub kind: Kind,
    pub in_service: bool,
    pub lanes: Lanes,
    /// Seconds for one pair, in each class that it can compute.
    pub pace: BTreeMap<Class, Seconds>,
    pub held: VecDeque<Chunk>,
    /// When it began the oldest chunk that it holds.
    since: Seconds,
    /// The curve of its latest chunks, and how many of them ran in a row.
    pub streak: Option<(Curve, usize)>,
}

impl Worker {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            in_service: false,
            lanes: Lanes::SERIAL,
            pace: BTreeMap::new(),
            held: VecDeque::new(),
            since: 0.0,
            streak: None,
        }
    }

    pub fn serves(&self, class: Class, backend: Backend) -> bool {
        let allowed = match backend {
            Backend::Auto => true,
            Backend::Cpu => self.kind == Kind::Cpu,
            Backend::Fpga => self.kind == Kind::Card,
        };
        allowed && self.in_service && self.pace.contains_key(&class)
    }

    /// A card keeps one chunk ahead, so that it computes while the host talks to it.
    pub fn has_room(&self) -> bool {
        self.held.len() < if self.kind == Kind::Card { 2 } else { 1 }
    }

    /// The pairs in a full chunk.
    pub fn appetite(&self, class: Class) -> usize {
        let fewest = if self.kind == Kind::Card { FEWEST_CARD_PAIRS } else { 1 };
        let pairs = ((CHUNK_SECONDS / self.pace[&class]) as usize).max(fewest);
        self.lanes.spent_on(pairs) - self.lanes.known
    }

    fn duration(&self, class: Class, pairs: usize) -> Seconds {
        self.pace[&class] * self.lanes.spent_on(pairs) as f64
    }

    /// How long from `now` it would take to finish what it holds and `pairs` more.
    pub fn finishes_in(&self, class: Class, pairs: usize, now: Seconds) -> Seconds {
        let held: Seconds = self.held.iter().map(|c| self.duration(c.class, c.pairs)).sum();
        (self.since + held - now).max(0.0) + self.duration(class, pairs)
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

    /// Gives up its oldest chunk, of which `answered` pairs were valid, and learns from its time.
    pub fn finish(&mut self, answered: usize, now: Seconds) -> Option<Chunk> {
        let chunk = self.held.pop_front()?;
        // Bad points are refused in no time, and would make the next chunk far too long.
        if 2 * answered > chunk.pairs
            && let Some(pace) = self.pace.get_mut(&chunk.class)
        {
            let measured = (now - self.since) / self.lanes.spent_on(answered) as f64;
            *pace += SMOOTHING * (measured.max(1e-9) - *pace);
        }
        self.since = now;
        Some(chunk)
    }
}
