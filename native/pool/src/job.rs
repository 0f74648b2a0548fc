//! An accepted batch: cut into units, computed in any order, and put back together.

use std::collections::BTreeMap;
use std::ops::Range;

use pairingd_batch::{Answer, Outcome, Want};
use pairingd_card::Task;
use pairingd_encoding::Code;
use parking_lot::Mutex;

use crate::scheduler::{Class, Demand, Seconds};
use crate::{Backend, Batch, Device, Goal};

/// A longer product is cut, so that it holds a CPU worker for about one chunk's time.
const PIECE_PAIRS: usize = 64;
/// The same for work that only cards may take. They are faster, and each piece costs them a final
/// exponentiation.
const CARD_PIECE_PAIRS: usize = 1024;
/// What a request costs in memory besides its pairs: its connection, its task and its buffers.
const REQUEST_BYTES: usize = 64 << 10;
/// The bookkeeping for one pair: its points' headers and its unit.
const PAIR_BYTES: usize = 256;
/// The bookkeeping for one result, or an error's message.
const RESULT_BYTES: usize = 256;

/// One item's outcome, and the device that finished it.
pub struct ItemResult {
    /// The answer, or why there is none.
    pub outcome: Outcome,
    /// Who finished it.
    pub device: Device,
}

/// What one device did for a batch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Pairs in items that got an answer.
    pub answered: usize,
    /// Pairs in items that got an error.
    pub failed: usize,
    /// Time spent on them.
    pub seconds: Seconds,
}

/// A batch's results, in the order of its items.
pub struct Finished {
    /// One for each item.
    pub results: Vec<ItemResult>,
    /// The work, by device.
    pub tallies: BTreeMap<Device, Tally>,
    /// How long the batch waited for its first device.
    pub queue_seconds: Seconds,
    /// About how much memory the results hold.
    pub memory_bytes: usize,
}

/// What a device takes whole: an item, or a piece of a long one.
struct Unit {
    item: usize,
    pairs: Range<usize>,
    is_piece: bool,
}

struct Progress {
    /// Each unit's result, with its place in the order of arrival.
    results: Vec<Option<(usize, ItemResult)>>,
    arrivals: usize,
    tallies: BTreeMap<Device, Tally>,
    started: Option<Seconds>,
}

pub(crate) struct Job {
    batch: Batch,
    units: Vec<Unit>,
    accepted: Seconds,
    progress: Mutex<Progress>,
}

impl Job {
    pub fn new(batch: Batch, now: Seconds) -> Self {
        let longest = if batch.backend == Backend::Fpga { CARD_PIECE_PAIRS } else { PIECE_PAIRS };
        let mut units = Vec::with_capacity(batch.ends.len());
        let mut start = 0;
        for (item, &end) in batch.ends.iter().enumerate() {
            let length = end - start;
            let count = length.div_ceil(longest).max(1);
            let edge = |piece: usize| start + length * piece / count;
            units.extend((0..count).map(|piece| Unit {
                item,
                pairs: edge(piece)..edge(piece + 1),
                is_piece: count > 1,
            }));
            start = end;
        }
        let progress = Progress {
            results: units.iter().map(|_| None).collect(),
            arrivals: 0,
            tallies: BTreeMap::new(),
            started: None,
        };
        Self { batch, units, accepted: now, progress: Mutex::new(progress) }
    }

    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    pub fn demand(&self, tenant: &str) -> Demand {
        let curve = self.batch.context.options().curve;
        Demand {
            tenant: tenant.into(),
            class: Class { curve, checks: matches!(self.batch.goal, Goal::Verdicts) },
            backend: self.batch.backend,
            shared_g2: self.batch.pairs.iter().all(|pair| pair.g2.is_none()),
            units: self.units.iter().map(|unit| unit.pairs.len().max(1)).collect(),
            body_bytes: self.batch.body_bytes,
            memory_bytes: REQUEST_BYTES
                + self.batch.body_bytes
                + self.batch.pairs.len() * PAIR_BYTES
                + self.result_bytes(),
        }
    }

    fn result_bytes(&self) -> usize {
        let value = match self.batch.goal {
            Goal::Values => self.batch.context.options().curve.gt_bytes(),
            Goal::Verdicts | Goal::Matches(_) => 0,
        };
        self.units.len() * (RESULT_BYTES + value)
    }

    /// The work in `units`, as one task for each run of whole items or of pieces.
    pub fn tasks(&self, units: Range<usize>) -> impl Iterator<Item = Task<'_>> {
        self.units[units].chunk_by(|a, b| a.is_piece == b.is_piece).map(|run| Task {
            context: self.batch.context.clone(),
            items: run.iter().map(|unit| &self.batch.pairs[unit.pairs.clone()]).collect(),
            want: if run[0].is_piece { Want::Piece } else { self.batch.goal.want() },
        })
    }

    /// Keeps the next outcomes as those of `units`, and returns how many pairs were answered.
    pub fn record(
        &self,
        units: Range<usize>,
        outcomes: &mut impl Iterator<Item = Outcome>,
        device: Device,
        during: Range<Seconds>,
    ) -> usize {
        let judged: Vec<Outcome> = self.units[units.clone()]
            .iter()
            .zip(outcomes)
            .map(|(unit, outcome)| match &self.batch.goal {
                Goal::Matches(search) => search.judge(unit.item, outcome?),
                _ => outcome,
            })
            .collect();
        let progress = &mut *self.progress.lock();
        progress.arrivals += 1;
        progress.started = Some(progress.started.unwrap_or(during.start).min(during.start));
        let tally = progress.tallies.entry(device).or_default();
        tally.seconds += during.end - during.start;
        let before = tally.answered;
        for (index, outcome) in units.zip(judged) {
            let count = if outcome.is_ok() { &mut tally.answered } else { &mut tally.failed };
            *count += self.units[index].pairs.len();
            progress.results[index] = Some((progress.arrivals, ItemResult { outcome, device }));
        }
        tally.answered - before
    }

    /// The results, once every unit is recorded.
    pub fn finish(&self) -> Finished {
        let progress = &mut *self.progress.lock();
        let mut recorded = std::mem::take(&mut progress.results)
            .into_iter()
            .map(|result| result.expect("the scheduler finishes a job after all its units"));
        let results = self
            .units
            .chunk_by(|a, b| a.item == b.item)
            .map(|units| match units {
                [_] => recorded.next().expect("one result for each unit").1,
                _ => self.join(units, recorded.by_ref()),
            })
            .collect();
        Finished {
            results,
            tallies: std::mem::take(&mut progress.tallies),
            queue_seconds: progress.started.map_or(0.0, |started| started - self.accepted),
            memory_bytes: self.result_bytes(),
        }
    }

    /// Joins a long product's pieces. It fails with the error that it would have had uncut.
    fn join(
        &self,
        units: &[Unit],
        recorded: impl Iterator<Item = (usize, ItemResult)>,
    ) -> ItemResult {
        let (mut pieces, mut errors) = (Vec::new(), Vec::new());
        let mut last = (0, Device::Cpu);
        for (unit, (arrival, result)) in units.iter().zip(recorded) {
            last = last.max((arrival, result.device));
            match result.outcome {
                Ok(Answer::Piece(piece)) => pieces.push(piece),
                Ok(_) => unreachable!("a piece was asked for"),
                Err(mut error) => {
                    error.pair += unit.pairs.start - units[0].pairs.start;
                    errors.push(error);
                }
            }
        }
        let outcome = match errors.into_iter().min_by_key(|e| e.code == Code::NotInSubgroup) {
            Some(error) => Err(error),
            None => Ok(self.batch.context.join(&pieces, self.batch.goal.want())),
        };
        ItemResult { outcome, device: last.1 }
    }
}
