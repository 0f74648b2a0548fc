//! Which lane takes which pair, in which round.

use std::ops::Range;

/// The final exponentiation, in rounds. It is a little more than one on every curve.
const FINISH_ROUNDS: f64 = 1.2;

/// The lanes of one group. Where there are lanes to spare, a long product spreads over neighbours.
pub struct Layout {
    rounds: usize,
    /// The pairs of each item.
    lengths: Vec<usize>,
    /// Each item's lowest lane, which ends up with its result.
    first_lanes: Vec<usize>,
    /// The item of each lane that has one.
    owners: Vec<usize>,
}

impl Layout {
    /// The fewest rounds for items of these lengths, unless there are none or more than lanes.
    pub fn new(lengths: &[usize], lanes: usize) -> Option<Self> {
        if !(1..=lanes).contains(&lengths.len()) {
            return None;
        }
        let width = |length: usize, rounds| length.div_ceil(rounds).max(1);
        let fits =
            |&rounds: &usize| lengths.iter().map(|&n| width(n, rounds)).sum::<usize>() <= lanes;
        let rounds = (width(lengths.iter().sum(), lanes)..).find(fits)?;
        let (mut first_lanes, mut owners) = (Vec::new(), Vec::new());
        for (item, &length) in lengths.iter().enumerate() {
            first_lanes.push(owners.len());
            owners.resize(owners.len() + width(length, rounds), item);
        }
        Some(Self { rounds, lengths: lengths.to_vec(), first_lanes, owners })
    }

    /// Cuts items into groups, in order, and gives each group's items and layout.
    ///
    /// Any run of whole groups is cut again in the same way.
    pub fn groups(lengths: &[usize], lanes: usize) -> Vec<(Range<usize>, Self)> {
        let (mut groups, mut start) = (Vec::new(), 0);
        while let Some(layout) = Self::best_prefix(&lengths[start..], lanes) {
            let taken = start..start + layout.items();
            start = taken.end;
            groups.push((taken, layout));
        }
        groups
    }

    /// The group, made of the first few items, that does the most pairs in a cycle. So one long
    /// product does not keep a group of short ones waiting in the other lanes.
    fn best_prefix(lengths: &[usize], lanes: usize) -> Option<Self> {
        // Equal items in every lane leave nothing to gain.
        if let Some(full) = lengths.get(..lanes)
            && full.iter().all(|&length| length == full[0])
        {
            return Self::new(full, lanes);
        }
        let rate = |layout: &Self| {
            layout.lengths.iter().sum::<usize>() as f64 / (layout.rounds as f64 + FINISH_ROUNDS)
        };
        (1..=lanes.min(lengths.len()))
            .filter_map(|count| Self::new(&lengths[..count], lanes))
            .max_by(|a, b| rate(a).total_cmp(&rate(b)))
    }

    pub fn rounds(&self) -> usize {
        self.rounds
    }

    fn items(&self) -> usize {
        self.lengths.len()
    }

    /// Whether any item has more than one lane.
    pub fn is_spread(&self) -> bool {
        self.owners.len() > self.items()
    }

    /// The round and the lane of an item's pair.
    pub fn position(&self, item: usize, pair: usize) -> (usize, usize) {
        (pair % self.rounds, self.first_lanes[item] + pair / self.rounds)
    }

    /// The item and the pair that a lane takes in a round, if any.
    pub fn place(&self, round: usize, lane: usize) -> Option<(usize, usize)> {
        let item = *self.owners.get(lane)?;
        let pair = (lane - self.first_lanes[item]) * self.rounds + round;
        (pair < self.lengths[item]).then_some((item, pair))
    }

    /// Whether a lane has the same item as the lane `stride` below it.
    pub fn shares_item(&self, lane: usize, stride: usize) -> bool {
        self.owners.get(lane).is_some_and(|&item| lane >= self.first_lanes[item] + stride)
    }
}
