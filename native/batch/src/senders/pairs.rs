//! Products whose pairs have messages or scalars. Each run of units becomes plain pairs first.
//!
//! A scalar multiplies its pair's point of G1. That is the cheapest of the three groups, and it
//! leaves a shared point of G2 prepared.

use std::{ops::Range, sync::Arc};

use pairingd_arithmetic::Group;
use pairingd_encoding::RawPoint;

use super::derivation::{self, Derivation, Derive, GroupSetup, Makings};
use crate::{
    Abilities, Backend, Class, Context, Goal, ItemError, Lowered, Outcome, Pair, Products, Reading,
    Work,
    inputs::{MISSING, SetupError},
};

/// As [`Products::new`], with a derivation for each pair. `shared_g1` is the context's.
///
/// # Errors
/// If the tag is empty, or if there are messages but no tag or no hash to the curve.
#[expect(clippy::too_many_arguments, reason = "those of `Products::new`, and three more")]
pub fn products(
    context: Arc<Context>,
    shared_g1: Option<&RawPoint>,
    pairs: Vec<Pair>,
    derivations: Vec<Derivation>,
    ends: Vec<usize>,
    goal: Goal,
    backend: Backend,
    dst: Option<Vec<u8>>,
) -> Result<Box<dyn Work>, SetupError> {
    let options = context.options();
    let dst = derivation::read_dst(options.curve, dst.as_deref(), derivations.iter())?;
    let multiples = pairs.iter().zip(&derivations).filter(|(pair, derivation)| {
        derivation.scalar.is_some() && pair.g1.is_none() && derivation.g1_message.is_none()
    });
    let in_g1 = GroupSetup {
        options,
        group: Group::G1,
        shared: shared_g1,
        dst: dst.as_ref(),
        compressed: !derivation::has_form(options, false),
        shared_multiples: multiples.count(),
    };
    let in_g2 = GroupSetup { group: Group::G2, shared: None, shared_multiples: 0, ..in_g1 };
    let derivers = [derivation::deriver(in_g1)?, derivation::deriver(in_g2)?];
    let given = Products::new(context, pairs, ends, goal, backend);
    Ok(Box::new(DerivedProducts { given, derivations, derivers }))
}

struct DerivedProducts {
    /// The pairs without their messages and scalars.
    given: Products,
    derivations: Vec<Derivation>,
    derivers: [Box<dyn Derive>; 2],
}

impl DerivedProducts {
    /// These units with plain pairs, and the error of each that could not be given them.
    fn plain(&self, units: Range<usize>) -> (Products, Vec<Option<ItemError>>) {
        let (given, span) = self.given.pairs_in(units.clone());
        let (mut pairs, derivations) = (given.to_vec(), &self.derivations[span.clone()]);
        let mut errors = vec![None; pairs.len()];
        for group in Group::ALL {
            let makings = given.iter().zip(derivations).map(|(pair, by)| source(pair, by, group));
            let (places, makings): (Vec<_>, Vec<_>) =
                makings.enumerate().filter_map(|(place, source)| Some((place, source?))).unzip();
            let derived = self.derivers[group as usize].derive(&makings);
            for (place, derived) in places.into_iter().zip(derived) {
                let pair = &mut pairs[place];
                let point = if group == Group::G1 { &mut pair.g1 } else { &mut pair.g2 };
                *point = Some(derived.map(RawPoint::Bytes).unwrap_or_else(|error| {
                    errors[place].get_or_insert(error);
                    MISSING.clone()
                }));
            }
        }
        let first_error = |unit: usize| {
            let own = self.given.pairs_in(unit..unit + 1).1;
            let mut errors = own.enumerate().map(|(pair, at)| (pair, &errors[at - span.start]));
            errors.find_map(|(pair, error)| Some(ItemError { pair, ..error.clone()? }))
        };
        let errors = units.clone().map(first_error).collect();
        let is_checked =
            |(pair, by): (&Pair, &Derivation)| pair.g1.is_none() || by.scalar.is_some();
        let checked = given.iter().zip(derivations).all(is_checked);
        (self.given.excerpt(units, pairs, checked), errors)
    }
}

/// `None` if the pair's point in this group needs no deriving.
fn source<'a>(pair: &'a Pair, derivation: &'a Derivation, group: Group) -> Option<Makings<'a>> {
    let (point, message, scalar) = match group {
        Group::G1 => (&pair.g1, derivation.g1_message.as_ref(), derivation.scalar.as_ref()),
        Group::G2 => (&pair.g2, derivation.g2_message.as_ref(), None),
    };
    (message.is_some() || scalar.is_some()).then_some(Makings {
        point: point.as_ref(),
        message,
        scalar,
    })
}

impl Work for DerivedProducts {
    fn class(&self) -> Class {
        let class = self.given.class();
        let kind = if class.kind == "checks" { "derived checks" } else { "derived values" };
        Class { kind, ..class }
    }

    fn units(&self) -> Vec<usize> {
        self.given.units()
    }

    fn memory_bytes(&self) -> usize {
        let tables = self.derivers.iter().map(|deriver| deriver.memory_bytes());
        let own: usize = self.derivations.iter().map(Derivation::memory_bytes).chain(tables).sum();
        self.given.memory_bytes() + own
    }

    fn shares_g2(&self) -> bool {
        self.given.shares_g2() && self.derivations.iter().all(|each| each.g2_message.is_none())
    }

    fn compute(&self, units: Range<usize>) -> Vec<Outcome> {
        let (plain, errors) = self.plain(units);
        let outcomes = plain.compute(0..errors.len());
        errors
            .into_iter()
            .zip(outcomes)
            .map(|(error, outcome)| error.map_or(outcome, Err))
            .collect()
    }

    fn lower(&self, units: Range<usize>, card: Abilities) -> Vec<Lowered> {
        let (plain, errors) = self.plain(units);
        // Explaining a card's refusal of a compressed point would mean deriving its pair again.
        let products = plain.lower(0..errors.len(), Abilities { decompresses: false, ..card });
        let lowered =
            |(error, product): (Option<ItemError>, _)| error.map_or(product, |e| Err(Err(e)));
        errors.into_iter().zip(products).map(lowered).collect()
    }

    fn raise(&self, readings: Vec<(usize, Reading)>) -> Option<Vec<Outcome>> {
        let (mut refusals, mut answers) = (Vec::new(), Vec::new());
        for (unit, reading) in readings {
            refusals.push(match reading {
                Reading::OutsideSubgroup { pair, group } => {
                    Some(Err(ItemError::outside_subgroup(pair, group)))
                }
                Reading::NotOnCurve { .. } => return None,
                answer => {
                    answers.push((unit, answer));
                    None
                }
            });
        }
        let mut answers = self.given.raise(answers)?.into_iter();
        refusals.into_iter().map(|refusal| refusal.or_else(|| answers.next())).collect()
    }

    fn item_of(&self, unit: usize) -> usize {
        self.given.item_of(unit)
    }

    fn join(&self, units: Range<usize>, outcomes: Vec<Outcome>) -> Outcome {
        self.given.join(units, outcomes)
    }
}
