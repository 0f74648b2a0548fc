//! Items as the coordinates that a card is given.

use pairingd_arithmetic::{AffinePair, pairing::Point};
use pairingd_encoding::{GtCodec, PointCodec, RawPoint, read};

use super::{
    miller_values::CheckedPoints,
    tables::{CurveContext, ItemPlaces, RequestItems, SharedPoint, Tables},
};
use crate::{ItemError, Pair};

type CardPairs = Result<Vec<AffinePair>, ItemError>;

/// Most items have only whole, valid points, whose bytes need just be checked and put in order.
/// The others are read as the CPU reads them, so that they get the same errors.
pub fn affine_pairs<S: GtCodec>(context: &CurveContext<S>, items: &[&[Pair]]) -> Vec<CardPairs> {
    let (g1, g2) = (reader(context, &context.g1), reader(context, &context.g2));
    let plain = |item: &&[Pair]| {
        if item.is_empty() || item.iter().any(|pair| pair.negate) {
            return None;
        }
        let mut pairs = Vec::with_capacity(item.len());
        for pair in *item {
            pairs.push(AffinePair { g1: Some(g1(&pair.g1)?), g2: Some(g2(&pair.g2)?) });
        }
        Some(pairs)
    };
    let found: Vec<_> = items.iter().map(plain).collect();
    let others = items.iter().zip(&found).filter(|(_, pairs)| pairs.is_none());
    let others: Vec<_> = others.map(|(&item, _)| item).collect();
    let mut others = through_tables(context, &others).into_iter();
    found.into_iter().filter_map(|pairs| pairs.map(Ok).or_else(|| others.next())).collect()
}

/// Gives the coordinates of a pair's own point, or else of the shared one, if they are plain.
fn reader<S: GtCodec, P: PointCodec, Ready>(
    context: &CurveContext<S>,
    shared: &SharedPoint<P, Ready>,
) -> impl Fn(&Option<RawPoint>) -> Option<Vec<u8>> + use<S, P, Ready> {
    let options = context.options;
    let shared = match shared {
        SharedPoint::Finite(point, _) => Some(point.coordinates()),
        SharedPoint::Absent | SharedPoint::Infinity => None,
    };
    move |own| match own {
        Some(raw) => read::plain_coordinates::<P>(raw, options),
        None => shared.clone(),
    }
}

fn through_tables<S: GtCodec>(context: &CurveContext<S>, items: &[&[Pair]]) -> Vec<CardPairs> {
    let (tables, items) =
        Tables::read(&[RequestItems { context, items, public: false, checked: false }]);
    let checked = S::CURVE.is_binary().then(|| {
        let points = CheckedPoints::new(&tables);
        (points.outsiders(items.iter().flatten().flatten()), points)
    });
    let pairs = |terms: ItemPlaces| {
        let terms = terms?;
        if let Some((outsiders, points)) = &checked {
            points.check_subgroups(&terms, outsiders)?;
        }
        let pairs = terms.iter().map(|term| {
            let g1 = term.g1.map(|place| tables.g1[place].point);
            AffinePair {
                g1: g1.map(|point| if term.negate { point.neg() } else { point }.coordinates()),
                g2: term.g2.map(|place| tables.g2[place].point.coordinates()),
            }
        });
        Ok(pairs.collect())
    };
    items.into_iter().map(pairs).collect()
}
