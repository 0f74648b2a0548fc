//! The work of the routes that take pairs: pairings, products, checks, tags and search.

use std::{ops::Range, sync::Arc};

use pairingd_arithmetic::Group;
use pairingd_encoding::{Code, GtFormat, RawPoint};

use crate::{
    Abilities, Answer, Backend, Class, Context, ItemError, Lowered, Outcome, Pair, Part, Reading,
    Search, TagHash, TagRequest, Want, Work, compute_together, tag_matches,
};

/// A longer product is cut, so that it holds a CPU worker for about one chunk's time.
const PIECE_PAIRS: usize = 64;
/// The same for work that only cards may take. They are faster, and each piece costs them a final
/// exponentiation.
const CARD_PIECE_PAIRS: usize = 1024;
/// The bookkeeping for one pair: its points' headers and its unit.
const PAIR_BYTES: usize = 256;
/// The bookkeeping for one outcome, or an error's message.
const OUTCOME_BYTES: usize = 256;

/// What the caller wants to know of each item.
pub enum Goal {
    /// Its value in GT.
    Values,
    /// Whether that value is 1.
    Verdicts,
    /// Whether that value hashes to the item's tag.
    Matches(Search),
    /// The start of that value's hash.
    Tags {
        /// The hash and its prefix.
        hash: TagHash,
        /// The tag's length, at most [`TagHash::BYTES`].
        bytes: usize,
    },
}

impl Goal {
    fn want(&self) -> Want {
        if matches!(self, Goal::Verdicts) { Want::Verdict } else { Want::Value }
    }

    fn hash(&self) -> Option<&TagHash> {
        match self {
            Goal::Matches(Search { hash, .. }) | Goal::Tags { hash, .. } => Some(hash),
            Goal::Values | Goal::Verdicts => None,
        }
    }

    /// Hashes an item's value, if the goal does, so that the value goes no further than the worker.
    fn conclude(&self, item: usize, outcome: Outcome) -> Outcome {
        match (self.hash(), outcome) {
            (Some(hash), Ok(Answer::Value(value))) => {
                self.conclude_digest(item, &hash.digest(&value))
            }
            (_, outcome) => outcome,
        }
    }

    fn conclude_digest(&self, item: usize, digest: &[u8; TagHash::BYTES]) -> Outcome {
        match self {
            Goal::Matches(search) => match &search.tags[item] {
                Ok(tag) => Ok(Answer::Verdict(tag_matches(digest, tag).into())),
                Err(cause) => {
                    let cause = format!("tag {cause}");
                    Err(ItemError { code: Code::BadEncoding, pair: 0, group: None, cause })
                }
            },
            Goal::Tags { bytes, .. } => Ok(Answer::Value(digest[..*bytes].to_vec())),
            Goal::Values | Goal::Verdicts => unreachable!("this goal has no hash"),
        }
    }
}

/// An item, or a piece of a long one.
struct ProductUnit {
    item: usize,
    pairs: Range<usize>,
    is_piece: bool,
}

/// A list of items, each a product of pairings.
pub struct Products {
    context: Arc<Context>,
    goal: Arc<Goal>,
    pairs: Vec<Pair>,
    units: Vec<ProductUnit>,
    checked: bool,
}

impl Products {
    /// `pairs` holds the pairs of all items, and `ends` the index at which each item ends.
    pub fn new(
        context: Arc<Context>,
        pairs: Vec<Pair>,
        ends: Vec<usize>,
        goal: Goal,
        backend: Backend,
    ) -> Self {
        let longest = if backend == Backend::Fpga { CARD_PIECE_PAIRS } else { PIECE_PAIRS };
        let mut units = Vec::with_capacity(ends.len());
        let mut start = 0;
        for (item, end) in ends.into_iter().enumerate() {
            let length = end - start;
            let count = length.div_ceil(longest).max(1);
            let edge = |piece: usize| start + length * piece / count;
            units.extend((0..count).map(|piece| ProductUnit {
                item,
                pairs: edge(piece)..edge(piece + 1),
                is_piece: count > 1,
            }));
            start = end;
        }
        Self { context, goal: Arc::new(goal), pairs, units, checked: false }
    }

    /// Says that the pairs' own points have passed the subgroup check before, so that they may
    /// skip it. Nothing in a request may lead to this.
    #[must_use]
    pub fn with_checked_points(self) -> Self {
        Self { checked: true, ..self }
    }

    /// The pairs of one or more units, and where they lie among all the pairs.
    pub(crate) fn pairs_in(&self, units: Range<usize>) -> (&[Pair], Range<usize>) {
        let span = self.units[units.start].pairs.start..self.units[units.end - 1].pairs.end;
        (&self.pairs[span.clone()], span)
    }

    /// Those units alone, with other pairs in the place of theirs.
    pub(crate) fn excerpt(&self, units: Range<usize>, pairs: Vec<Pair>, checked: bool) -> Self {
        let start = self.units[units.start].pairs.start;
        let moved = |unit: &ProductUnit| ProductUnit {
            pairs: unit.pairs.start - start..unit.pairs.end - start,
            ..*unit
        };
        let units = self.units[units].iter().map(moved).collect();
        Self { context: self.context.clone(), goal: self.goal.clone(), pairs, units, checked }
    }

    fn pairs_of(&self, unit: &ProductUnit) -> &[Pair] {
        &self.pairs[unit.pairs.clone()]
    }

    fn want(&self, unit: &ProductUnit) -> Want {
        if unit.is_piece { Want::Piece } else { self.goal.want() }
    }

    /// A point in the wrong layout often lands on the curve by chance, and fails only here.
    fn with_subgroup_hint(&self, unit: &ProductUnit, outcome: Outcome) -> Outcome {
        outcome.map_err(|error| {
            let pair = self.pairs_of(unit).get(error.pair);
            let raw = match error.group {
                Some(Group::G1) => pair.and_then(|pair| pair.g1.as_ref()),
                _ => pair.and_then(|pair| pair.g2.as_ref()),
            };
            error.with_subgroup_hint(raw, self.context.options())
        })
    }

    /// The hashing that a card can do in the host's place.
    fn tag_request(&self, card: Abilities) -> Option<Arc<TagRequest>> {
        let TagHash::Sha256(_, prefix) = self.goal.hash()? else { return None };
        let options = self.context.options();
        let is_layout = options.gt_format != GtFormat::Textbook && !options.curve.is_binary();
        (is_layout && prefix.len() <= card.tag_prefix_bytes?)
            .then(|| Arc::new(TagRequest { prefix: prefix.clone(), gt_format: options.gt_format }))
    }

    /// The outcome of a reading that [`Context::raise`] has too little to go on for.
    fn raise_alone(&self, unit: &ProductUnit, reading: &Reading) -> Option<Outcome> {
        // A card may have been sent compressed points, and the host's reading of them comes first.
        let host_error = || self.context.for_card(self.pairs_of(unit)).err();
        match *reading {
            Reading::Tag(ref digest) => {
                self.goal.hash().map(|_| self.goal.conclude_digest(unit.item, digest))
            }
            Reading::NotOnCurve { .. } => host_error().map(Err),
            Reading::OutsideSubgroup { pair, group } => {
                Some(Err(host_error().unwrap_or_else(|| ItemError::outside_subgroup(pair, group))))
            }
            Reading::Value(_) | Reading::Verdict(_) => None,
        }
    }
}

impl Work for Products {
    fn class(&self) -> Class {
        let kind = if matches!(*self.goal, Goal::Verdicts) { "checks" } else { "values" };
        Class { curve: self.context.options().curve, kind, on_cards: true }
    }

    fn units(&self) -> Vec<usize> {
        self.units.iter().map(|unit| unit.pairs.len()).collect()
    }

    fn memory_bytes(&self) -> usize {
        let size = |point: &Option<RawPoint>| point.as_ref().map_or(0, RawPoint::memory_bytes);
        let points: usize = self.pairs.iter().map(|pair| size(&pair.g1) + size(&pair.g2)).sum();
        let holds_values = matches!(*self.goal, Goal::Values);
        let value = if holds_values { self.context.options().curve.gt_bytes() } else { 0 };
        points + self.pairs.len() * PAIR_BYTES + self.units.len() * (OUTCOME_BYTES + value)
    }

    fn shares_g2(&self) -> bool {
        self.pairs.iter().all(|pair| pair.g2.is_none())
    }

    fn compute(&self, units: Range<usize>) -> Vec<Outcome> {
        let mut outcomes = Vec::with_capacity(units.len());
        for run in self.units[units].chunk_by(|a, b| a.is_piece == b.is_piece) {
            let items: Vec<_> = run.iter().map(|unit| self.pairs_of(unit)).collect();
            let (context, want, checked) = (&*self.context, self.want(&run[0]), self.checked);
            let computed = compute_together(&[Part { context, items: &items, want, checked }]);
            let concluded = |(unit, outcome): (&ProductUnit, _)| {
                self.goal.conclude(unit.item, self.with_subgroup_hint(unit, outcome))
            };
            outcomes.extend(run.iter().zip(computed.into_iter().flatten()).map(concluded));
        }
        outcomes
    }

    fn lower(&self, units: Range<usize>, card: Abilities) -> Vec<Lowered> {
        let units = &self.units[units];
        let items: Vec<_> = units.iter().map(|unit| self.pairs_of(unit)).collect();
        let mut lowered = if card.decompresses {
            self.context.lower_compressed(&items)
        } else {
            self.context.lower_whole(&items)
        };
        let tag = self.tag_request(card);
        for (unit, product) in units.iter().zip(&mut lowered) {
            let Ok(product) = product else { continue };
            let mut pairs = self.pairs_of(unit).iter().zip(&product.pairs);
            let shared = pairs.all(|(raw, affine)| raw.g2.is_none() && affine.g2.is_some());
            product.shared_g2 = shared.then_some(0);
            product.verdict = self.want(unit) == Want::Verdict;
            product.g1_checked = self.checked && card.skips_g1_check;
            product.tag = tag.clone().filter(|_| !unit.is_piece);
        }
        lowered
    }

    fn raise(&self, readings: Vec<(usize, Reading)>) -> Option<Vec<Outcome>> {
        let is_plain =
            |reading: &Reading| matches!(reading, Reading::Value(_) | Reading::Verdict(_));
        let mut outcomes = Vec::with_capacity(readings.len());
        let mut readings = readings.into_iter().map(|(unit, r)| (&self.units[unit], r)).peekable();
        while let Some((first, reading)) = readings.next() {
            if !is_plain(&reading) {
                outcomes.push(self.with_subgroup_hint(first, self.raise_alone(first, &reading)?));
                continue;
            }
            // Neighbours are converted together, so that they share the lanes.
            let (mut items, mut run) = (vec![first.item], vec![reading]);
            while let Some((unit, reading)) =
                readings.next_if(|(unit, next)| unit.is_piece == first.is_piece && is_plain(next))
            {
                items.push(unit.item);
                run.push(reading);
            }
            let raised = items.into_iter().zip(self.context.raise(run, self.want(first))?);
            outcomes.extend(raised.map(|(item, outcome)| self.goal.conclude(item, outcome)));
        }
        Some(outcomes)
    }

    fn item_of(&self, unit: usize) -> usize {
        self.units[unit].item
    }

    /// A long product fails with the error that it would have had uncut.
    fn join(&self, units: Range<usize>, outcomes: Vec<Outcome>) -> Outcome {
        let units = &self.units[units];
        let (mut pieces, mut errors) = (Vec::new(), Vec::new());
        for (unit, outcome) in units.iter().zip(outcomes) {
            match outcome {
                Ok(Answer::Piece(piece)) => pieces.push(piece),
                Ok(_) => unreachable!("a piece was asked for"),
                Err(mut error) => {
                    error.pair += unit.pairs.start - units[0].pairs.start;
                    errors.push(error);
                }
            }
        }
        match errors.into_iter().min_by_key(|error| error.code == Code::NotInSubgroup) {
            Some(error) => Err(error),
            None => {
                self.goal.conclude(units[0].item, Ok(self.context.join(&pieces, self.goal.want())))
            }
        }
    }
}
