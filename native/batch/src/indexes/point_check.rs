//! Checking entries once, as they are added.

use std::ops::Range;

use pairingd_arithmetic::{Group, with_point};
use pairingd_encoding::{Options, PointCodec, PointError, PointFields, RawPoint, read};

use crate::{Answer, Class, ItemError, Outcome, Work};

/// What one point holds while it is checked: itself as text, and its outcome.
const POINT_BYTES: usize = 1024;

/// Checks points in full. Each outcome is the point uncompressed, in the standard format.
pub struct PointCheck {
    options: Options,
    group: Group,
    points: Vec<RawPoint>,
}

impl PointCheck {
    /// Infinity is refused whatever `options` says, since its tag would match every trapdoor.
    pub fn new(options: Options, group: Group, points: Vec<RawPoint>) -> Self {
        let point_fields = PointFields::Fixed;
        Self { options: Options { reject_infinity: true, point_fields, ..options }, group, points }
    }

    fn check<P: PointCodec>(&self, raws: &[RawPoint]) -> Vec<Outcome> {
        let (group, options) = (self.group, self.options);
        let points = read::points::<P>(&raws.iter().collect::<Vec<_>>(), group, options);
        let on_curve: Vec<P> = points.iter().flatten().flatten().copied().collect();
        let mut in_subgroup = P::in_subgroup(&on_curve).into_iter();
        let outcome = |(point, raw): (Result<Option<P>, PointError>, _)| match point {
            Ok(point) if in_subgroup.next() == Some(true) => {
                Ok(Answer::Value(P::standard_bytes(point.as_ref())))
            }
            Ok(_) => Err(ItemError::outside_subgroup(0, group)),
            Err(error) => Err(ItemError::at(read::with_hint(error, raw, group, options), 0, group)),
        };
        points.into_iter().zip(raws).map(outcome).collect()
    }
}

impl Work for PointCheck {
    fn class(&self) -> Class {
        let kind = if self.group == Group::G1 { "g1 entries" } else { "g2 entries" };
        Class { curve: self.options.curve, kind, on_cards: false }
    }

    fn units(&self) -> Vec<usize> {
        vec![1; self.points.len()]
    }

    fn memory_bytes(&self) -> usize {
        self.points.len() * POINT_BYTES
    }

    fn compute(&self, units: Range<usize>) -> Vec<Outcome> {
        with_point!(self.options.curve, self.group, P => self.check::<P>(&self.points[units]))
    }
}
