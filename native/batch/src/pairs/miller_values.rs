//! Items, from their tables of points to their Miller values.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use pairingd_arithmetic::{
    Group,
    multiples::RandomScalar,
    pairing::{Checked, Miller, Mixed, PairingCurve, Point},
};

use super::tables::{ItemPlaces, PairPlaces, TablePoint, Tables};
use crate::ItemError;

/// How often a point must occur to be worth preparing, or combining checks around.
const FREQUENT: usize = 4;
/// The most frequent points of a group that are treated so. A prepared one takes up to 17 kB.
const MOST_FREQUENT: usize = 128;

/// Some items' points: G1 checked, and the shared and frequent points of G2 prepared. A point
/// outside its subgroup is `None`.
pub struct CheckedPoints<S: PairingCurve> {
    pub g1: Vec<Option<Checked<S::G1>>>,
    pub g2: Vec<S::G2>,
    pub frequent_g1: Vec<usize>,
    pub prepared: HashMap<usize, Option<Arc<S::Prepared>>>,
}

fn frequent<P, Ready>(table: &[TablePoint<P, Ready>]) -> impl Iterator<Item = usize> {
    (0..table.len()).filter(|&place| table[place].uses >= FREQUENT).take(MOST_FREQUENT)
}

impl<S: PairingCurve> CheckedPoints<S> {
    pub fn new(Tables { g1, g2 }: &Tables<S>) -> Self {
        let unchecked = g1.iter().filter(|entry| !entry.checked).map(|entry| entry.point);
        let mut verdicts = Checked::all(&unchecked.collect::<Vec<_>>()).into_iter();
        let verdict = |entry: &TablePoint<_, _>| match entry.checked {
            true => Some(Checked::assume(entry.point)),
            false => verdicts.next().flatten(),
        };

        let own: Vec<_> = frequent(g2).filter(|&place| g2[place].ready.is_none()).collect();
        let lines = S::prepare(&own.iter().map(|&place| g2[place].point).collect::<Vec<_>>());
        let own = own.into_iter().zip(lines.into_iter().map(|lines| lines.map(Arc::new)));
        let shared = g2.iter().map(|entry| entry.ready.clone()).enumerate();
        Self {
            g1: g1.iter().map(verdict).collect(),
            g2: g2.iter().map(|entry| entry.point).collect(),
            frequent_g1: frequent(g1).collect(),
            prepared: shared.filter(|(_, ready)| ready.is_some()).chain(own).collect(),
        }
    }

    /// Each item's Miller value, or its error. If there are `coefficients`, one for each item, the
    /// value is raised to that power.
    pub fn miller_values(
        &self,
        items: &[&ItemPlaces],
        coefficients: Option<&[RandomScalar]>,
    ) -> Vec<Result<Miller<S::Target>, ItemError>> {
        let factors = |(index, item): (usize, &&ItemPlaces)| {
            Some((index, self.factors(item.as_ref().ok()?)?))
        };
        let (owners, mut products): (Vec<_>, Vec<_>) =
            items.iter().enumerate().filter_map(factors).unzip();
        if let Some(coefficients) = coefficients {
            multiply::<S>(&mut products, owners.iter().map(|&index| coefficients[index]));
        }
        let mut values = vec![None; items.len()];
        for (index, value) in owners.into_iter().zip(S::mixed_miller_loops(&products)) {
            values[index] = value;
        }
        // A loop vouches for the points of G2 that it walked, but does not say which one failed.
        let doubtful = items.iter().zip(&values).flat_map(|(item, value)| {
            item.iter().flatten().filter(|term| value.is_none() || term.g1.is_none())
        });
        let outsiders = self.outsiders(doubtful);
        let outcome = |(item, value): (&&ItemPlaces, Option<_>)| {
            self.check_subgroups(item.as_ref().map_err(ItemError::clone)?, &outsiders)?;
            Ok(value.expect("only a point outside its subgroup fails a loop"))
        };
        items.iter().zip(values).map(outcome).collect()
    }

    /// The places of these terms' points of G2 that are not prepared, and are outside the subgroup.
    pub fn outsiders<'a>(&self, terms: impl Iterator<Item = &'a PairPlaces>) -> HashSet<usize> {
        let places = terms.filter_map(|term| term.g2);
        let places: Vec<_> = places.filter(|place| !self.prepared.contains_key(place)).collect();
        let good =
            Point::in_subgroup(&places.iter().map(|&place| self.g2[place]).collect::<Vec<_>>());
        places.into_iter().zip(good).filter_map(|(place, good)| (!good).then_some(place)).collect()
    }

    /// The error for an item's first point outside its subgroup, given its [`CheckedPoints::outsiders`].
    pub fn check_subgroups(
        &self,
        terms: &[PairPlaces],
        outsiders: &HashSet<usize>,
    ) -> Result<(), ItemError> {
        let bad_g2 =
            |place| outsiders.contains(&place) || matches!(self.prepared.get(&place), Some(None));
        for (pair, term) in terms.iter().enumerate() {
            if term.g1.is_some_and(|place| self.g1[place].is_none()) {
                return Err(ItemError::outside_subgroup(pair, Group::G1));
            } else if term.g2.is_some_and(bad_g2) {
                return Err(ItemError::outside_subgroup(pair, Group::G2));
            }
        }
        Ok(())
    }

    /// The pairs that have no point at infinity. `None` if one has a point that is known to be bad.
    fn factors(&self, terms: &[PairPlaces]) -> Option<Mixed<'_, S>> {
        let mut factors = Mixed::<S> { unprepared: Vec::new(), prepared: Vec::new() };
        for term in terms {
            let Some((place1, place2)) = term.g1.zip(term.g2) else { continue };
            let p = self.g1[place1]?.negated_if(term.negate);
            match self.prepared.get(&place2) {
                Some(lines) => factors.prepared.push((p, lines.as_deref()?)),
                None => factors.unprepared.push((p, self.g2[place2])),
            }
        }
        Some(factors)
    }
}

/// Multiplies every first point of each product by that product's coefficient.
fn multiply<S: PairingCurve>(
    products: &mut [Mixed<'_, S>],
    coefficients: impl Iterator<Item = RandomScalar>,
) {
    let mut points = Vec::new();
    for (product, coefficient) in products.iter_mut().zip(coefficients) {
        points.extend(product.unprepared.iter_mut().map(|(point, _)| (point, coefficient)));
        points.extend(product.prepared.iter_mut().map(|(point, _)| (point, coefficient)));
    }
    let terms: Vec<_> = points.iter().map(|(point, coefficient)| (**point, *coefficient)).collect();
    let multiples = Checked::sums(&terms.chunks(1).collect::<Vec<_>>());
    for ((point, _), multiple) in points.into_iter().zip(multiples) {
        *point = multiple.expect("no coefficient is zero");
    }
}
