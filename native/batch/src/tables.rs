//! Items, from their raw points to their Miller values.

use std::{collections::HashMap, sync::Arc};

use pairingd_arithmetic::{
    Group,
    field::Field,
    pairing::{Checked, Factors, Miller, PairingCurve, Point},
};
use pairingd_encoding::{Code, GtCodec, Options, PointCodec, PointError, RawPoint, read};

use crate::{error::ItemError, item::Pair};

/// The most pairs whose lines are held at once, at up to 13 kB each.
const BLOCK: usize = 128;
/// How often a point must occur among the items to be worth keeping, or combining around.
const FREQUENT: usize = 4;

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

    /// Checks a [`Table`]'s points, except for the shared one, whose result is `known`.
    pub fn extend_checks<T>(
        &self,
        points: &[P],
        known: impl FnOnce(&Ready) -> T,
        check: impl FnOnce(&[P]) -> Vec<T>,
    ) -> Vec<T> {
        match self {
            Self::Finite(_, ready) => {
                [known(ready)].into_iter().chain(check(&points[1..])).collect()
            }
            _ => check(points),
        }
    }
}

/// A pair, as places in the two tables. `None` is infinity.
#[derive(Clone, Copy)]
pub struct Term {
    pub g1: Option<usize>,
    pub g2: Option<usize>,
    pub negate: bool,
}

impl Term {
    pub fn check_subgroups(
        &self,
        pair: usize,
        good1: impl FnOnce(usize) -> bool,
        good2: impl FnOnce(usize) -> bool,
    ) -> Result<(), ItemError> {
        if !self.g1.is_none_or(good1) {
            Err(ItemError::outside_subgroup(pair, Group::G1))
        } else if !self.g2.is_none_or(good2) {
            Err(ItemError::outside_subgroup(pair, Group::G2))
        } else {
            Ok(())
        }
    }
}

/// An item whose points are all on the curve, or its first error.
pub type Terms = Result<Vec<Term>, ItemError>;

/// Some items' finite points in one group. A shared point comes first.
pub struct Table<P> {
    pub points: Vec<P>,
    uses: Vec<usize>,
}

/// Where a point lies in its [`Table`], unless it is infinity. An error has no hint yet.
type Place = Result<Option<usize>, PointError>;

impl<P: Point> Table<P> {
    /// Reads the points, and gives the place of each. If they are `public`, one that is repeated
    /// is read and checked only once.
    fn read<'a, Ready>(
        raws: impl Iterator<Item = Option<&'a RawPoint>>,
        shared: &SharedPoint<P, Ready>,
        (group, options): (Group, Options),
        public: bool,
    ) -> (Self, Vec<Place>)
    where
        P: PointCodec,
    {
        let (mut distinct, mut seen) = (Vec::new(), HashMap::new());
        let mut number = |raw| {
            let mut add = || {
                distinct.push(raw);
                distinct.len() - 1
            };
            if public { *seen.entry(raw).or_insert_with(add) } else { add() }
        };
        let numbers: Vec<_> = raws.map(|raw| raw.map(&mut number)).collect();

        let mut points = Vec::with_capacity(distinct.len() + 1);
        let mut push = |point| {
            points.push(point);
            points.len() - 1
        };
        let shared = match shared {
            SharedPoint::Absent => {
                let cause = format!("is missing, and the request has no shared {group}");
                Err(PointError::new(Code::MissingPoint, cause))
            }
            SharedPoint::Infinity => Ok(None),
            SharedPoint::Finite(point, _) => Ok(Some(push(*point))),
        };
        let read = read::points::<P>(&distinct, group, options).into_iter();
        let own: Vec<Place> = read.map(|point| Ok(point?.map(&mut push))).collect();
        let places: Vec<Place> =
            numbers.iter().map(|number| number.map_or(&shared, |i| &own[i]).clone()).collect();
        let mut uses = vec![0; points.len()];
        places.iter().flatten().flatten().for_each(|&place| uses[place] += 1);
        (Self { points, uses }, places)
    }

    fn frequent(&self) -> impl Iterator<Item = usize> {
        (0..self.uses.len()).filter(|&place| self.uses[place] >= FREQUENT).take(BLOCK)
    }
}

/// The points of some items, on the curve but not yet known to have order r.
pub struct Tables<S: PairingCurve> {
    pub g1: Table<S::G1>,
    pub g2: Table<S::G2>,
}

impl<S: GtCodec> Tables<S> {
    /// Reads the items' points, and gives each item's terms.
    pub fn read<A, B>(
        items: &[&[Pair]],
        options: Options,
        g1: &SharedPoint<S::G1, A>,
        g2: &SharedPoint<S::G2, B>,
        public: bool,
    ) -> (Self, Vec<Terms>) {
        let pairs = || items.iter().copied().flatten();
        let (g1, places1) =
            Table::read(pairs().map(|pair| pair.g1.as_ref()), g1, (Group::G1, options), public);
        let (g2, places2) =
            Table::read(pairs().map(|pair| pair.g2.as_ref()), g2, (Group::G2, options), public);
        let mut end = 0;
        let terms = |item: &&[Pair]| {
            let start = end;
            end += item.len();
            let term = |(i, pair): (usize, &Pair)| {
                let place = |places: &[Place], raw: &Option<RawPoint>, group| {
                    places[start + i]
                        .clone()
                        .map_err(|error| match raw {
                            Some(raw) => read::with_hint(error, raw, group, options),
                            None => error,
                        })
                        .map_err(|error| ItemError::at(error, i, group))
                };
                let g1 = place(&places1, &pair.g1, Group::G1)?;
                Ok(Term { g1, g2: place(&places2, &pair.g2, Group::G2)?, negate: pair.negate })
            };
            match item {
                [] => Err(ItemError::empty()),
                _ => item.iter().enumerate().map(term).collect(),
            }
        };
        (Self { g1, g2 }, items.iter().map(terms).collect())
    }
}

/// Prepared points by their places. `None` is a point outside the subgroup.
pub type PreparedPoints<S> = HashMap<usize, Option<Arc<<S as PairingCurve>::Prepared>>>;

/// Some items' points: G1 checked, and the shared and frequent points of G2 prepared.
pub struct Points<S: PairingCurve> {
    pub g1: Vec<Option<Checked<S::G1>>>,
    pub g2: Vec<S::G2>,
    pub frequent_g1: Vec<usize>,
    pub kept_g2: PreparedPoints<S>,
}

impl<S: PairingCurve> Points<S> {
    pub fn new(
        tables: Tables<S>,
        g1: &SharedPoint<S::G1, Checked<S::G1>>,
        g2: &SharedPoint<S::G2, Arc<S::Prepared>>,
        checked: bool,
    ) -> Self {
        let check = if checked { Checked::assume } else { Checked::all };
        let frequent_g2: Vec<usize> = tables.g2.frequent().collect();
        let mut points = Self {
            g1: g1.extend_checks(&tables.g1.points, |&checked| Some(checked), check),
            g2: tables.g2.points,
            frequent_g1: tables.g1.frequent().collect(),
            kept_g2: HashMap::new(),
        };
        if let SharedPoint::Finite(_, prepared) = g2 {
            points.kept_g2.insert(0, Some(Arc::clone(prepared)));
        }
        points.kept_g2 = points.with_prepared(frequent_g2);
        points
    }

    /// The kept points, and those at `places` too.
    fn with_prepared(&self, mut places: Vec<usize>) -> PreparedPoints<S> {
        places.retain(|place| !self.kept_g2.contains_key(place));
        places.sort_unstable();
        places.dedup();
        let points: Vec<S::G2> = places.iter().map(|&place| self.g2[place]).collect();
        let prepared = S::prepare(&points).into_iter().map(|prepared| prepared.map(Arc::new));
        places.into_iter().zip(prepared).chain(self.kept_g2.clone()).collect()
    }

    /// Each item's Miller value, or its error.
    pub fn miller_values(&self, items: &[&Terms]) -> Vec<Result<Miller<S::Target>, ItemError>> {
        let mut values = Vec::with_capacity(items.len());
        let mut terms = Vec::new();
        for (index, item) in items.iter().enumerate() {
            values.push(item.as_ref().map(|_| None).map_err(ItemError::clone));
            terms.extend(item.iter().flatten().enumerate().map(|(pair, term)| (index, pair, term)));
        }
        // Blocks of equal size, so that the last still has enough points to share inversions.
        let size = terms.len().div_ceil(terms.len().div_ceil(BLOCK).max(1)).max(1);
        for block in terms.chunks(size) {
            let g2 = self.with_prepared(block.iter().filter_map(|(_, _, term)| term.g2).collect());
            let (mut owners, mut products) = (Vec::new(), Vec::new());
            for run in block.chunk_by(|a, b| a.0 == b.0) {
                let index = run[0].0;
                match self.factors(run.iter().map(|&(_, pair, term)| (pair, term)), &g2) {
                    _ if values[index].is_err() => {}
                    Ok(factors) => {
                        owners.push(index);
                        products.push(factors);
                    }
                    Err(error) => values[index] = Err(error),
                }
            }
            for (index, Miller(factor)) in owners.into_iter().zip(S::miller_loops(&products)) {
                if let Ok(value) = &mut values[index] {
                    *value = Some(value.map_or(factor, |product| product * factor));
                }
            }
        }
        let miller = |value: Option<S::Target>| Miller(value.unwrap_or(S::Target::ONE));
        values.into_iter().map(|value| value.map(miller)).collect()
    }

    /// The numbered terms that have no point at infinity, once all have passed their checks.
    fn factors<'a, 't>(
        &self,
        terms: impl Iterator<Item = (usize, &'t Term)>,
        g2: &'a PreparedPoints<S>,
    ) -> Result<Factors<'a, S>, ItemError> {
        let mut factors = Vec::new();
        for (pair, term) in terms {
            let p = term.g1.and_then(|place| self.g1[place]);
            let q = term.g2.and_then(|place| g2[&place].as_deref());
            term.check_subgroups(pair, |_| p.is_some(), |_| q.is_some())?;
            factors.extend(p.map(|p| p.negated_if(term.negate)).zip(q));
        }
        Ok(factors)
    }
}
