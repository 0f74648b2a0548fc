//! Items, from their raw points to tables of points on the curve.

use std::{collections::HashMap, sync::Arc};

use pairingd_arithmetic::{
    Group,
    pairing::{Checked, PairingCurve, Point},
};
use pairingd_encoding::{Code, GtCodec, Options, PointCodec, PointError, RawPoint, read};

use crate::{ItemError, Pair};

/// A request's shared point, with what checking it gave.
pub enum SharedPoint<P, Ready> {
    Absent,
    Infinity,
    Finite(P, Ready),
}

impl<P: Point, Ready> SharedPoint<P, Ready> {
    pub fn new(
        point: Option<Option<P>>,
        group: Group,
        check: impl FnOnce(P) -> Option<Ready>,
    ) -> Result<Self, ItemError> {
        match point {
            None => Ok(Self::Absent),
            Some(None) => Ok(Self::Infinity),
            Some(Some(point)) => (check(point).map(|ready| Self::Finite(point, ready)))
                .ok_or_else(|| ItemError::outside_subgroup(0, group)),
        }
    }
}

/// A request's options and shared points.
pub struct CurveContext<S: PairingCurve> {
    pub options: Options,
    pub g1: SharedPoint<S::G1, Checked<S::G1>>,
    pub g2: SharedPoint<S::G2, Arc<S::Prepared>>,
}

/// Some items of one request.
pub struct RequestItems<'a, S: PairingCurve> {
    pub context: &'a CurveContext<S>,
    pub items: &'a [&'a [Pair]],
    /// Whether the points may be compared, so that a repeated one is read and checked only once.
    pub public: bool,
    /// Whether the items' own points have passed the subgroup check before.
    pub checked: bool,
}

/// A pair, as places in the two tables. `None` is infinity.
#[derive(Clone, Copy)]
pub struct PairPlaces {
    pub g1: Option<usize>,
    pub g2: Option<usize>,
    pub negate: bool,
}

/// An item whose points are all on the curve, or its first error.
pub type ItemPlaces = Result<Vec<PairPlaces>, ItemError>;

/// Where a point lies in its table, unless it is infinity. An error has no hint yet.
type Place = Result<Option<usize>, PointError>;

/// A finite point of some items.
pub struct TablePoint<P, Ready> {
    pub point: P,
    /// How many pairs have it.
    pub uses: usize,
    /// What checking it gave, if it is a shared point.
    pub ready: Option<Ready>,
    /// As its [`RequestItems::checked`].
    pub checked: bool,
}

/// The points of some items, on the curve but not yet known to have order r.
pub struct Tables<S: PairingCurve> {
    pub g1: Vec<TablePoint<S::G1, Checked<S::G1>>>,
    pub g2: Vec<TablePoint<S::G2, Arc<S::Prepared>>>,
}

impl<S: GtCodec> Tables<S> {
    /// Reads the points, and gives the terms of every request's items, one after the other. No
    /// entry belongs to two requests.
    pub fn read(requests: &[RequestItems<'_, S>]) -> (Self, Vec<ItemPlaces>) {
        let (g1, places1) = read_group(requests, Group::G1, |context| &context.g1);
        let (g2, places2) = read_group(requests, Group::G2, |context| &context.g2);
        let mut places = places1.into_iter().zip(places2);
        let mut items = Vec::new();
        for request in requests {
            for item in request.items {
                let own = places.by_ref().take(item.len()).collect();
                items.push(terms(item, own, request.context.options));
            }
        }
        (Self { g1, g2 }, items)
    }
}

fn terms(item: &[Pair], places: Vec<(Place, Place)>, options: Options) -> ItemPlaces {
    if item.is_empty() {
        return Err(ItemError::empty());
    }
    let term = |(i, (pair, (g1, g2))): (usize, (&Pair, (Place, Place)))| {
        let locate = |error, group| match own_point(pair, group) {
            Some(raw) => ItemError::at(read::with_hint(error, raw, group, options), i, group),
            None => ItemError::at(error, i, group),
        };
        let g1 = g1.map_err(|error| locate(error, Group::G1))?;
        Ok(PairPlaces {
            g1,
            g2: g2.map_err(|error| locate(error, Group::G2))?,
            negate: pair.negate,
        })
    };
    item.iter().zip(places).enumerate().map(term).collect()
}

fn own_point(pair: &Pair, group: Group) -> Option<&RawPoint> {
    if group == Group::G1 { pair.g1.as_ref() } else { pair.g2.as_ref() }
}

/// One group's table, and the place there of every pair's point.
fn read_group<S: PairingCurve, P: PointCodec, Ready: Clone>(
    requests: &[RequestItems<'_, S>],
    group: Group,
    shared: fn(&CurveContext<S>) -> &SharedPoint<P, Ready>,
) -> (Vec<TablePoint<P, Ready>>, Vec<Place>) {
    let mut table = Vec::new();
    let mut push = |point, ready, checked| {
        table.push(TablePoint { point, uses: 0, ready, checked });
        table.len() - 1
    };
    // Each request's shared point, and then each distinct point of its own, gets a number.
    let mut known: Vec<Place> = Vec::new();
    let (mut numbers, mut unread) = (Vec::new(), HashMap::<Options, Vec<_>>::new());
    for request in requests {
        let (shared_number, mut seen) = (known.len(), HashMap::new());
        known.push(match shared(request.context) {
            SharedPoint::Absent => {
                let cause = format!("is missing, and the request has no shared {group}");
                Err(PointError::new(Code::MissingPoint, cause))
            }
            SharedPoint::Infinity => Ok(None),
            SharedPoint::Finite(point, ready) => Ok(Some(push(*point, Some(ready.clone()), true))),
        });
        let unread = unread.entry(request.context.options).or_default();
        for pair in request.items.iter().copied().flatten() {
            numbers.push(own_point(pair, group).map_or(shared_number, |raw| {
                let mut add = || {
                    unread.push((raw, known.len(), request.checked));
                    known.push(Ok(None));
                    known.len() - 1
                };
                if request.public { *seen.entry(raw).or_insert_with(add) } else { add() }
            }));
        }
    }
    for (options, unread) in unread {
        let raws: Vec<_> = unread.iter().map(|&(raw, ..)| raw).collect();
        for ((_, number, checked), point) in
            unread.into_iter().zip(read::points(&raws, group, options))
        {
            known[number] = point.map(|point| point.map(|point| push(point, None, checked)));
        }
    }
    let places: Vec<Place> = numbers.into_iter().map(|number| known[number].clone()).collect();
    places.iter().flatten().flatten().for_each(|&place| table[place].uses += 1);
    (table, places)
}
