//! The work of `/v1/points`.

use std::ops::Range;

use pairingd_arithmetic::Group;
use pairingd_encoding::{Code, Options, RawPoint};

use super::derivation::{self, Derivation, Derive, GroupSetup, Makings};
use crate::{
    Answer, Class, ItemError, Outcome, Work,
    inputs::{self, SetupError, refusal},
};

/// The bookkeeping for one item, with its point or its error.
const OUTCOME_BYTES: usize = 512;

/// What a request's points have in common.
pub struct PointsSetup {
    /// The shared point of G1.
    pub g1: Option<RawPoint>,
    /// The shared point of G2.
    pub g2: Option<RawPoint>,
    /// The tag under which messages are hashed.
    pub dst: Option<Vec<u8>>,
    /// Whether the results are compressed.
    pub compress: bool,
}

/// One point or message, or none for the shared point, and perhaps a scalar.
pub struct PointItem {
    /// A point of G1.
    pub g1: Option<RawPoint>,
    /// A point of G2.
    pub g2: Option<RawPoint>,
    /// The messages and the scalar.
    pub derivation: Derivation,
}

impl PointItem {
    fn source(&self, group: Group) -> Makings<'_> {
        let Derivation { g1_message, g2_message, scalar } = &self.derivation;
        let (point, message) = match group {
            Group::G1 => (&self.g1, g1_message),
            Group::G2 => (&self.g2, g2_message),
        };
        Makings { point: point.as_ref(), message: message.as_ref(), scalar: scalar.as_ref() }
    }

    fn has_own(&self, group: Group) -> bool {
        let Makings { point, message, .. } = self.source(group);
        point.is_some() || message.is_some()
    }

    /// `shared` says which groups have a shared point.
    fn group(&self, shared: [bool; 2]) -> Result<Group, ItemError> {
        let missing =
            |cause| Err(refusal(Code::MissingPoint, format!("the point is missing, {cause}")));
        match (Group::ALL.map(|group| self.has_own(group)), shared) {
            ([true, true], _) => Err(refusal(
                Code::BadEncoding,
                "g1 and g2 are both given, but an item is one point",
            )),
            ([true, _], _) | ([false, false], [true, false]) => Ok(Group::G1),
            ([_, true], _) | ([false, false], [false, true]) => Ok(Group::G2),
            (_, [true, true]) => missing("and could be either the shared g1 or the shared g2"),
            (_, [false, false]) => missing("and the request has no shared g1 or g2"),
        }
    }
}

/// The work of making each item's point.
///
/// # Errors
/// If a shared point or the tag is bad, or the format cannot write the results.
pub fn points(
    options: Options,
    setup: PointsSetup,
    items: Vec<PointItem>,
) -> Result<Box<dyn Work>, SetupError> {
    let (Options { curve, point_format, .. }, compressed) = (options, setup.compress);
    if !derivation::has_form(options, compressed) {
        let form = if compressed { "compressed" } else { "uncompressed" };
        let message = format!(
            "compress asks for the {form} form, which {point_format} points on {curve} lack"
        );
        return Err(SetupError::bad_request(message));
    }
    let derivations = items.iter().map(|item| &item.derivation);
    let dst = derivation::read_dst(curve, setup.dst.as_deref(), derivations)?;
    let shared = [setup.g1.is_some(), setup.g2.is_some()];
    let multiplies_shared = |item: &&PointItem| {
        item.derivation.scalar.is_some() && !Group::ALL.iter().any(|&group| item.has_own(group))
    };
    let multiples = items.iter().filter(multiplies_shared).count();
    let deriver = |group, shared: Option<&RawPoint>| {
        let (dst, shared_multiples) = (dst.as_ref(), shared.map_or(0, |_| multiples));
        derivation::deriver(GroupSetup {
            options,
            group,
            shared,
            dst,
            compressed,
            shared_multiples,
        })
    };
    let derivers = [deriver(Group::G1, setup.g1.as_ref())?, deriver(Group::G2, setup.g2.as_ref())?];
    Ok(Box::new(PointsWork { options, derivers, shared, items }))
}

struct PointsWork {
    options: Options,
    derivers: [Box<dyn Derive>; 2],
    shared: [bool; 2],
    items: Vec<PointItem>,
}

impl Work for PointsWork {
    fn class(&self) -> Class {
        Class { curve: self.options.curve, kind: "points", on_cards: false }
    }

    fn units(&self) -> Vec<usize> {
        vec![1; self.items.len()]
    }

    fn memory_bytes(&self) -> usize {
        let size = |item: &PointItem| {
            let points: usize = item.g1.iter().chain(&item.g2).map(inputs::point_bytes).sum();
            points + item.derivation.memory_bytes() + OUTCOME_BYTES
        };
        let tables = self.derivers.iter().map(|deriver| deriver.memory_bytes());
        self.items.iter().map(size).chain(tables).sum()
    }

    fn compute(&self, units: Range<usize>) -> Vec<Outcome> {
        let items = &self.items[units];
        let groups: Vec<_> = items.iter().map(|item| item.group(self.shared)).collect();
        let mut derived = Group::ALL.map(|group| {
            let own = items.iter().zip(&groups).filter(|(_, found)| **found == Ok(group));
            let makings: Vec<_> = own.map(|(item, _)| item.source(group)).collect();
            self.derivers[group as usize].derive(&makings).into_iter()
        });
        let outcome = |group: Result<Group, ItemError>| {
            derived[group? as usize].next().expect("one for each source").map(Answer::Value)
        };
        groups.into_iter().map(outcome).collect()
    }
}
