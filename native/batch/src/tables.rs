//! Items, from their raw points to tables of points on the curve.

use std::{collections::HashMap, sync::Arc};

use pairingd_arithmetic::{
    Group,
    pairing::{Checked, PairingCurve, Point},
};
use pairingd_encoding::{Code, GtCodec, Options, PointCodec, PointError, RawPoint, read};

use crate::{error::ItemError, item::Pair};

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
pub struct Settings<S: PairingCurve> {
    pub options: Options,
    pub g1: SharedPoint<S::G1, Checked<S::G1>>,
    pub g2: SharedPoint<S::G2, Arc<S::Prepared>>,
}

/// Some items of one request.
pub struct Source<'a, S: PairingCurve> {
    pub settings: &'a Settings<S>,
    pub items: &'a [&'a [Pair]],
    /// Whether the points may be compared, so that a repeated one is read and checked only once.
    pub public: bool,
    /// Whether the items' own points have passed the subgroup check before.
    pub checked: bool,
}

/// A pair, as places in the two tables. `None` is infinity.
#[derive(Clone, Copy)]
pub struct Term {
    pub g1: Option<usize>,
    pub g2: Option<usize>,
    pub negate: bool,
}

/// An item whose points are all on the curve, or its first error.
pub type Terms = Result<Vec<Term>, ItemError>;

/// Where a point lies in its table, unless it is infinity. An error has no hint yet.
type Place = Result<Option<usize>, PointError>;

/// A finite point of some items.
pub struct Entry<P, Ready> {
    pub point: P,
    /// How many pairs have it.
    pub uses: usize,
    /// What checking it gave, if it is a shared point.
    pub ready: Option<Ready>,
    /// As its [`Source::checked`].
    pub checked: bool,
}

/// The points of some items, on the curve but not yet known to have order r.
pub struct Tables<S: PairingCurve> {
    pub g1: Vec<Entry<S::G1, Checked<S::G1>>>,
    pub g2: Vec<Entry<S::G2, Arc<S::Prepared>>>,
}

impl<S: GtCodec> Tables<S> {
    /// Reads the points, and gives the terms of every source's items, one after the other. No
    /// entry belongs to two sources.
    pub fn read(sources: &[Source<'_, S>]) -> (Self, Vec<Terms>) {
        let (g1, places1) = read_group(sources, Group::G1, |settings| &settings.g1);
        let (g2, places2) = read_group(sources, Group::G2, |settings| &settings.g2);
        let mut places = places1.into_iter().zip(places2);
        let mut items = Vec::new();
        for source in sources {
            for item in source.items {
                let own = places.by_ref().take(item.len()).collect();
                items.push(terms(item, own, source.settings.options));
            }
        }
        (Self { g1, g2 }, items)
    }
}

fn terms(item: &[Pair], places: Vec<(Place, Place)>, options: Options) -> Terms {
    if item.is_empty() {
        return Err(ItemError::empty());
    }
    let term = |(i, (pair, (g1, g2))): (usize, (&Pair, (Place, Place)))| {
        let locate = |error, group| match own_point(pair, group) {
            Some(raw) => ItemError::at(read::with_hint(error, raw, group, options), i, group),
            None => ItemError::at(error, i, group),
        };
        let g1 = g1.map_err(|error| locate(error, Group::G1))?;
        Ok(Term { g1, g2: g2.map_err(|error| locate(error, Group::G2))?, negate: pair.negate })
    };
    item.iter().zip(places).enumerate().map(term).collect()
}

fn own_point(pair: &Pair, group: Group) -> Option<&RawPoint> {
    if group == Group::G1 { pair.g1.as_ref() } else { pair.g2.as_ref() }
}

/// One group's table, and the place there of every pair's point.
fn read_group<S: PairingCurve, P: PointCodec, Ready: Clone>(
    sources: &[Source<'_, S>],
    group: Group,
    shared: fn(&Settings<S>) -> &SharedPoint<P, Ready>,
) -> (Vec<Entry<P, Ready>>, Vec<Place>) {
    let mut table = Vec::new();
    let mut push = |point, ready, checked| {
        table.push(Entry { point, uses: 0, ready, checked });
        table.len() - 1
    };
    // Each source's shared point, and then each distinct point of its own, gets a number.
    let mut known: Vec<Place> = Vec::new();
    let (mut numbers, mut unread) = (Vec::new(), HashMap::<Options, Vec<_>>::new());
    for source in sources {
        let (shared_number, mut seen) = (known.len(), HashMap::new());
        known.push(match shared(source.settings) {
            SharedPoint::Absent => {
                let cause = format!("is missing, and the request has no shared {group}");
                Err(PointError::new(Code::MissingPoint, cause))
            }
            SharedPoint::Infinity => Ok(None),
            SharedPoint::Finite(point, ready) => Ok(Some(push(*point, Some(ready.clone()), true))),
        });
        let unread = unread.entry(source.settings.options).or_default();
        for pair in source.items.iter().copied().flatten() {
            numbers.push(own_point(pair, group).map_or(shared_number, |raw| {
                let mut add = || {
                    unread.push((raw, known.len(), source.checked));
                    known.push(Ok(None));
                    known.len() - 1
                };
                if source.public { *seen.entry(raw).or_insert_with(add) } else { add() }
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
